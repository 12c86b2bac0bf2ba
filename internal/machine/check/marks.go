package check

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// Bytes can bear several kinds of mark. The first three spread from sources to results; a fault is a mark that reaches
// a place where it matters. Each kind has a file.
type markKind uint8

const (
	uninitMark   markKind = iota // never written, or computed from such bytes
	paddingMark                  // filled in by DataCopyPad, or computed from such bytes
	infiniteMark                 // an Inf or NaN that an instruction made
	unreadMark                   // written, and not read since
)

// A Taint is what the checks know of a scalar. The zero value is for a constant.
type Taint struct {
	fromData bool
	// saturated says that the chip has clamped it to the range of an element.
	saturated bool
	// uninit and infinite are its marks.
	uninit, infinite shadow.Origin
}

// And is the taint of a value computed from two others.
func (t Taint) And(o Taint) Taint {
	return Taint{t.fromData || o.fromData, t.saturated || o.saturated, max(t.uninit, o.uninit), max(t.infinite, o.infinite)}
}

// AsDivisor is what a quotient keeps of its divisor's taint: an overflow there gives 0.
func (t Taint) AsDivisor() Taint {
	t.infinite = 0
	return t
}

// Saturated is the taint of a value that has been clamped. A constant that is too large is the author's choice.
func (t Taint) Saturated() Taint {
	t.saturated = t.fromData
	return t
}

// Overflowed reports whether the value has saturated, or is marked as not finite.
func (t Taint) Overflowed() bool { return t.saturated || t.infinite != 0 }

// launchMarks has a tracker for each kind.
type launchMarks struct {
	uninit, padding, infinite, unread tracker
	// given says that Inf or NaN has been loaded from an input.
	given bool
	// cores keep their planes from one block to the next.
	cores []*coreMarks
}

func newLaunchMarks(e *env) *launchMarks {
	if !e.Values {
		e.skip(diag.PaddingReduced, diag.NotFinite)
	}
	return &launchMarks{
		uninit:   tracker{env: e, kind: uninitMark, on: e.Log.On(diag.UninitEscapes, diag.Uninit), reportInOutput: reportUninitOutput},
		padding:  tracker{env: e, kind: paddingMark, on: e.Log.On(diag.PaddingReduced) && e.Values},
		infinite: tracker{env: e, kind: infiniteMark, on: e.Log.On(diag.NotFinite) && e.Values, reportInOutput: reportInfiniteOutput},
		unread:   tracker{env: e, kind: unreadMark, on: e.Log.On(diag.DeadStore)},
		cores:    make([]*coreMarks, len(e.Cores)),
	}
}

func (l *launchMarks) finish() {
	l.uninit.reportOutputs()
	l.infinite.reportOutputs()
}

type coreMarks struct {
	uninit   uninit
	padding  padding
	infinite infinite
	unread   deadStores
}

func (l *launchMarks) newCore(index int, s *scope) *coreMarks {
	if l.cores[index] == nil {
		l.cores[index] = &coreMarks{infinite: infinite{given: &l.given}}
	}
	c := l.cores[index]
	c.uninit.begin(&l.uninit, s)
	c.padding.begin(&l.padding, s)
	c.infinite.begin(&l.infinite, s)
	c.unread.begin(&l.unread, s)
	c.uninit.partlyMarked = nil
	return c
}

// move runs before the values change.
func (c *coreMarks) move(in *Step) {
	in.Result = Taint{fromData: true}
	if c.unread.on {
		c.unread.check(in)
	}
	if c.uninit.on {
		c.uninit.move(in)
	}
	if c.padding.on {
		c.padding.move(in)
	}
	if c.infinite.on {
		c.infinite.move(in)
	}
}

// A trail is the marks of one kind on one core.
type trail struct {
	*scope
	tracker *tracker
	kind    markKind
	on      bool
	local   [isa.NumSpaces]shadow.Plane
	// gained counts the times that it has gained marks. Whatever sets some must count that.
	gained uint32
	// spreader is working memory.
	spreader spreader
}

func (t *trail) begin(of *tracker, s *scope) {
	t.scope, t.tracker, t.kind, t.on = s, of, of.kind, of.on
	fresh := t.kind == uninitMark && t.on
	if fresh {
		t.gained++
	}
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		t.local[space].Size = memory.Capacity(s.Chip, space)
		t.local[space].Reset(fresh && s.id.Kind.HasSpace(space))
	}
}

func (t *trail) planeOf(b *isa.Buffer) plane {
	if b.Space == isa.GM {
		return plane{global: &t.tracker.gm}
	}
	return plane{local: &t.local[b.Space]}
}

func (t *trail) mark(space isa.Space, r isa.Region, n shadow.Origin) {
	t.gained++
	t.local[space].Set(r, n)
}

// markResult sets a mark in the destination of an instruction.
func (t *trail) markResult(in *Step, r isa.Region, n shadow.Origin) {
	if b := in.Dst.Buffer; b.Space == isa.GM {
		t.tracker.markInGM(b, r, n, store{in.Site, in.Op, in.Pipe, t.name})
	} else {
		t.mark(b.Space, r, n)
	}
}

// clearResults takes the marks off all that an instruction writes.
func (t *trail) clearResults(in *Step) {
	p := t.planeOf(in.Dst.Buffer)
	if p.local != nil && p.local.Untouched() || p.global != nil && p.global.Empty() {
		return
	}
	for _, a := range in.Writes() {
		p.Clear(a.Region)
	}
}

// A plane is the marks of one kind in one memory. It is no interface, since that would move its callers to the heap.
type plane struct {
	local  *shadow.Plane
	global *shadow.Sparse
	// unstored, if set, has more marks for Runs.
	unstored *shadow.Paged
}

func (p plane) Any(r isa.Region) bool {
	if p.local != nil {
		return p.local.Any(r)
	}
	return p.global.Any(r)
}

func (p plane) Clear(r isa.Region) {
	if p.local != nil {
		p.local.Clear(r)
	} else {
		p.global.Clear(r)
	}
}

func (p plane) Runs(lo, hi int, yield func(addr, bytes int, n shadow.Origin)) {
	if p.local != nil {
		p.local.Runs(lo, hi, yield)
		return
	}
	if p.unstored != nil {
		p.unstored.Runs(lo, hi, yield)
	}
	p.global.Runs(lo, hi, yield)
}

// firstRun returns the first marked bytes of a region.
func firstRun(p plane, r isa.Region) (run isa.Region, n shadow.Origin, ok bool) {
	for i := 0; i < r.Count && !ok; i++ {
		p.Runs(r.Addr+i*r.Stride, r.Addr+i*r.Stride+r.Bytes, func(addr, bytes int, origin shadow.Origin) {
			if !ok {
				run, n, ok = isa.Span(addr, bytes), origin, true
			}
		})
	}
	return run, n, ok
}
