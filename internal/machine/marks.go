package machine

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// Bytes on the chip can bear several kinds of mark. The first three spread from sources to results; a fault is a mark
// that reaches a place where it matters.
const (
	uninitPlane   = iota // never written, or computed from such bytes
	paddingPlane         // filled in by DataCopyPad, or computed from such bytes
	infinitePlane        // an Inf or NaN that an instruction made
	unreadPlane          // written, and not read since
	knownPlane           // computed, in a timing-only run
	numPlanes
)

type planes [isa.NumSpaces]shadow.Plane

// A tracker follows one kind of mark through a launch.
type tracker struct {
	plane int
	on    bool
	// origins are numbered from 1. Origin 0 is memory that nothing has touched yet.
	origins []origin
	numbers map[*diag.Site]shadow.Origin
	// gm has the marks in GM. Those in outputs have origins that also name their store.
	gm     shadow.Paged
	stores map[storedOrigin]shadow.Origin
	// outputBytes counts the marked bytes that have been stored to outputs.
	outputBytes int
}

type storedOrigin struct {
	made *diag.Site
	by   store
}

// A plane is the marks of one kind in one memory. It is no interface, since that would move its callers to the heap.
type plane struct {
	local  *shadow.Plane
	global *shadow.Paged
	// unstored, if set, has more marks for Runs.
	unstored *shadow.Paged
}

func (c *Core) planeOf(t *tracker, b *isa.Buffer) plane {
	if b.Space == isa.GM {
		return plane{global: &t.gm}
	}
	return plane{local: &c.marks[t.plane][b.Space]}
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

type origin struct {
	at *diag.Site
	op isa.Op
	// bytes names the first bytes that got the mark.
	bytes string
	space isa.Space
	// repeatsData is for padding that repeats an element of its row, and so changes no maximum or minimum.
	repeatsData bool
	// atomic is for the bytes that an atomic store found, and pastEnd for those behind a tensor.
	atomic, pastEnd bool
	stored          store
}

// number returns the origin for marks that an instruction makes.
func (t *tracker) number(in *isa.Instr, b *isa.Buffer, r isa.Region) shadow.Origin {
	n, ok := t.numbers[in.Site]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[*diag.Site]shadow.Origin{}
		}
		n = t.add(origin{at: in.Site, op: in.Op, bytes: span(b, r), space: b.Space,
			repeatsData: in.Copy.LeftPad|in.Copy.RightPad == 0, atomic: in.Atomic != isa.AtomicNone && b.Space == isa.GM,
			pastEnd: r.Addr >= b.Addr+b.Bytes})
		t.numbers[in.Site] = n
	}
	return n
}

func (t *tracker) add(o origin) shadow.Origin {
	t.origins = append(t.origins, o)
	return shadow.Origin(min(len(t.origins), math.MaxUint16))
}

// storedBy returns the origin for a mark that a store takes to an output.
func (t *tracker) storedBy(n shadow.Origin, by store) shadow.Origin {
	o := *t.origin(n)
	key := storedOrigin{o.at, by}
	if t.stores[key] == 0 {
		if t.stores == nil {
			t.stores = map[storedOrigin]shadow.Origin{}
		}
		o.stored = by
		t.stores[key] = t.add(o)
	}
	return t.stores[key]
}

func (t *tracker) origin(n shadow.Origin) *origin { return &t.origins[n-1] }

// mark sets marks, and counts that. Whatever else gives a plane marks must count it too.
func (h *hardware) mark(plane int, space isa.Space, r isa.Region, n shadow.Origin) {
	h.marked[plane]++
	h.marks[plane][space].Set(r, n)
}

// moveMarks runs before the values change. doubt is that of the scalar operand.
func (c *Core) moveMarks(in *isa.Instr, unmarked *[numPlanes]uint32, computed bool, doubt Doubt) {
	// Most instructions meet no mark, and then meet none again until their plane gains some.
	if unmarked == nil {
		unmarked = &[numPlanes]uint32{uninitPlane: math.MaxUint32, paddingPlane: math.MaxUint32}
	}
	if c.unread.on {
		c.checkDeadStores(in)
	}
	if c.uninit.on {
		if len(c.partlyMarked) > 0 {
			c.takePartlyMarked(in)
		}
		if unmarked[uninitPlane] != c.marked[uninitPlane] && !c.spreadMarks(&c.uninit, in, computed) {
			unmarked[uninitPlane] = c.marked[uninitPlane]
		}
		if len(c.undecidedLanes) > 0 {
			c.markUndecidedLanes(in)
		}
		if doubt.uninit != 0 || in.Op == isa.DataCopyPad || c.overrun {
			c.markUninit(in, doubt)
		}
	}
	if c.padding.on {
		if unmarked[paddingPlane] != c.marked[paddingPlane] && !c.spreadMarks(&c.padding, in, computed) {
			unmarked[paddingPlane] = c.marked[paddingPlane]
		}
		c.markPadding(&c.padding, in, in.Copy.IsPad || in.Copy.LeftPad|in.Copy.RightPad == 0)
	}
	if !c.infinite.on {
		return
	}
	c.markedSources = c.markedSources[:0]
	if c.marked[infinitePlane] > 0 || !c.infinite.gm.Empty() {
		if (c.givenInfinite || !c.Chip.InfNaN || in.Atomic != isa.AtomicNone) && calculates(in) {
			c.findMarkedSources(in)
		}
		c.spreadMarks(&c.infinite, in, computed)
	}
}

// markUninit marks the results that are arbitrary for reasons other than a marked source.
func (c *Core) markUninit(in *isa.Instr, doubt Doubt) {
	if in.Dst.Buffer == nil {
		return
	}
	switch space := in.Dst.Buffer.Space; {
	case doubt.uninit != 0:
		for _, a := range c.writes() {
			c.markIn(&c.uninit, in, a.Region, doubt.uninit)
		}
	case in.Op == isa.DataCopyPad:
		c.markPadding(&c.uninit, in, !in.Copy.IsPad && in.Copy.LeftPad|in.Copy.RightPad != 0)
	case in.Op == isa.DataCopy && in.Src0.Buffer.Space == isa.GM:
		read, b := c.accesses[0], in.Src0.Buffer
		if over := read.End() - b.Addr - b.Bytes; over > 0 {
			c.mark(uninitPlane, space, isa.Span(c.accesses[1].End()-over, over), c.uninit.number(in, b, isa.Span(b.Addr+b.Bytes, over)))
		}
	}
}

// markPadding marks what a DataCopyPad loads around its data, if that is of the tracker's kind.
func (c *Core) markPadding(t *tracker, in *isa.Instr, ofThatKind bool) {
	if in.Op != isa.DataCopyPad || !ofThatKind || in.Dst.Buffer.Space != isa.UB {
		return
	}
	b, left := in.Bursts(), in.Copy.LeftPad*in.Dst.Type.Size()
	for _, pad := range [...]isa.Region{isa.Span(0, left), isa.Span(left+b.SrcBytes, b.DstBytes-left-b.SrcBytes)} {
		pad.Addr += in.Dst.Addr
		if pad.Bytes > 0 {
			rows := isa.Region{Addr: pad.Addr, Bytes: pad.Bytes, Count: b.Count, Stride: b.DstStride} // even one has a stride
			c.mark(t.plane, isa.UB, rows, t.number(in, in.Dst.Buffer, pad))
		}
	}
}

// clearResults takes one kind of mark off all that an instruction writes.
func (c *Core) clearResults(t *tracker, in *isa.Instr) {
	if space := in.Dst.Buffer.Space; space == isa.GM {
		for i := 0; !t.gm.Empty() && i < len(c.writes()); i++ {
			t.gm.Clear(c.writes()[i].Region)
		}
	} else if plane := &c.marks[t.plane][space]; !plane.Untouched() {
		for _, a := range c.writes() {
			plane.Clear(a.Region)
		}
	}
}

func (c *Core) reportEscape(f diag.Finding, into string, n shadow.Origin) {
	f.Kind = diag.UninitEscapes
	c.Report(f, func(f *diag.Finding) { c.describeEscape(f, into, c.uninit.origin(n)) })
}

func (l *Launch) describeEscape(f *diag.Finding, into string, o *origin) {
	f.Message = fmt.Sprintf("%s depends on %s, which was never written", into, o.bytes)
	f.Related = []diag.Related{{Message: fmt.Sprintf("%s first reads those bytes here", o.op), Site: o.at}}
	f.Remedy = "write them first, or mask them off; multiplying by 0 is not enough, since they may hold a NaN"
	switch {
	case o.atomic:
		f.Related[0].Message = "this atomic store combines with those bytes"
		f.Remedy = "clear them first, in an order that all cores keep; or declare the tensor as updated in place, and clear it on the host"
	case o.space == isa.GM && !o.pastEnd:
		f.Remedy = "write them first; a tensor whose contents count must be declared as updated in place"
	case o.op == isa.DataCopyPad && !o.repeatsData:
		f.Related[0].Message = "DataCopyPad leaves that padding arbitrary here, since IsPad is off"
	case o.op == isa.Mmad && o.space == isa.L0C:
		f.Remedy = "set CmatrixInitVal on the first Mmad of a result"
	case l.counterSlip != nil:
		f.Related = append(f.Related, *l.counterSlip)
		f.Remedy = "a call that was meant to write them may have run in counter mode: " + counterRemedy
	}
}

func (c *Core) checkDeadStores(in *isa.Instr) {
	for _, a := range c.accesses {
		plane := c.planeOf(&c.unread, a.Buffer)
		switch {
		case a.Buffer.Space == isa.GM:
		case a.Mode == isa.Read:
			plane.Clear(a.Region)
		default:
			if run, n, ok := firstRun(plane, a.Region); ok {
				c.Report(diag.Finding{Kind: diag.DeadStore, Site: c.unread.origin(n).at}, func(f *diag.Finding) {
					f.Message = fmt.Sprintf("%s, written here, is overwritten before anything reads it", span(a.Buffer, run))
					f.Related = []diag.Related{{Message: "overwritten here", Site: in.Site}}
					f.Remedy = "drop the first write, or read it in time"
				})
			}
			c.mark(unreadPlane, a.Buffer.Space, a.Region, c.unread.number(in, a.Buffer, a.Region))
		}
	}
}

// eachRun visits the marked bytes of a region.
func eachRun(p plane, r isa.Region, visit func(run isa.Region, n shadow.Origin)) {
	for i := range r.Count {
		p.Runs(r.Addr+i*r.Stride, r.Addr+i*r.Stride+r.Bytes, func(addr, bytes int, n shadow.Origin) { visit(isa.Span(addr, bytes), n) })
	}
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
