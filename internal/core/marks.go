package core

import (
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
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
}

type origin struct {
	at *diag.Site
	op isa.Op
	// bytes names the first bytes that got the mark.
	bytes string
	space isa.Space
	// repeatsData is for padding that repeats an element of its row, and so changes no maximum or minimum.
	repeatsData bool
}

// number returns the origin for marks that an instruction makes.
func (t *tracker) number(in *isa.Instr, b *isa.Buffer, r isa.Region) shadow.Origin {
	n, ok := t.numbers[in.Site]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[*diag.Site]shadow.Origin{}
		}
		t.origins = append(t.origins, origin{in.Site, in.Op, span(b, r), b.Space, in.Copy.LeftPad|in.Copy.RightPad == 0})
		n = shadow.Origin(min(len(t.origins), math.MaxUint16))
		t.numbers[in.Site] = n
	}
	return n
}

func (t *tracker) origin(n shadow.Origin) *origin { return &t.origins[n-1] }

// mark sets marks, and counts that. Whatever else gives a plane marks must count it too.
func (h *hardware) mark(plane int, space isa.Space, r isa.Region, n shadow.Origin) {
	h.marked[plane]++
	h.marks[plane][space].Set(r, n)
}

// moveMarks runs before the values change. doubt is that of the scalar operand.
func (c *Core) moveMarks(in *isa.Instr, d *decoded, computed bool, doubt Doubt) {
	// Most instructions meet no mark, and then meet none again until their plane gains some.
	unmarked := new([numPlanes]uint32)
	if d.unmarked != nil {
		unmarked = &d.unmarked[c.index]
	}
	if c.unread.on {
		c.checkDeadStores(in)
	}
	if c.uninit.on {
		if unmarked[uninitPlane] != c.marked[uninitPlane] && !c.spreadMarks(&c.uninit, in, computed) {
			unmarked[uninitPlane] = c.marked[uninitPlane]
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
	if c.infinite.on && c.marked[infinitePlane] > 0 {
		c.spreadMarks(&c.infinite, in, computed)
	}
}

// markUninit marks the results that are arbitrary for reasons other than a marked source.
func (c *Core) markUninit(in *isa.Instr, doubt Doubt) {
	if in.Dst.Buffer == nil {
		return
	}
	switch space := in.Dst.Buffer.Space; {
	case doubt.uninit != 0 && space == isa.GM:
		c.reachesGM(&c.uninit, in, in.Dst.Addr, doubt.uninit)
	case doubt.uninit != 0:
		for _, a := range c.writes() {
			c.mark(uninitPlane, space, a.Region, doubt.uninit)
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

// markInfinite runs after the values have changed. It keeps the marks of the results that are not finite, and gives
// a new one to those that have none.
func (c *Core) markInfinite(in *isa.Instr, finite bool) {
	if in.Dst.Buffer == nil || !in.Dst.Type.IsFloat() {
		return
	}
	plane := &c.marks[infinitePlane][in.Dst.Buffer.Space]
	form := in.Op.Form()
	if finite {
		calculates := form == isa.FormReduce || form == isa.FormElementwise && in.Op != isa.Copy
		if calculates && !plane.Untouched() {
			for _, a := range c.writes() {
				plane.Clear(a.Region)
			}
		}
		return
	}
	if !c.allInputsFinite() {
		c.infinite.on = false
		return
	}
	t := num.Type(in.Dst.Type)
	c.eachResult(in, func(addr int, element []byte) {
		switch r := isa.Span(addr, t.Size()); {
		case num.AllFinite(t, element[:r.Bytes]):
			plane.Clear(r)
		case in.Dst.Buffer.Space == isa.GM:
			c.reachesGM(&c.infinite, in, addr, c.infinite.number(in, in.Dst.Buffer, r))
		case !plane.Any(r):
			c.mark(infinitePlane, in.Dst.Buffer.Space, r, c.infinite.number(in, in.Dst.Buffer, r))
		}
	})
}

// allInputsFinite is asked only once something is not finite. If an input has such values, there is no telling them
// from those that the kernel made.
func (l *Launch) allInputsFinite() bool {
	if l.inputsFinite == nil {
		l.inputsFinite = new(!slices.ContainsFunc(l.GM.Tensors, func(t *memory.Tensor) bool {
			return (t.Role == memory.Input || t.Role == memory.InOut) && t.Type.IsFloat() && !num.AllFinite(num.Type(t.Type), t.Data)
		}))
	}
	return *l.inputsFinite
}

// reachesGM reports a mark that a store takes to an address in GM, if that is within an output.
func (c *Core) reachesGM(t *tracker, in *isa.Instr, addr int, n shadow.Origin) {
	out := c.GM.Tensors[in.Dst.Buffer.Index]
	if out.Role == memory.Workspace || addr >= out.Addr+out.Bytes || t == &c.padding || c.reported {
		return
	}
	c.reported = true // once an instruction is enough
	element := fmt.Sprintf("element %d of %q", (addr-out.Addr)/out.Type.Size(), out.Name)
	if t == &c.uninit {
		c.reportEscape(about(in, ""), element, n)
		return
	}
	made := t.origin(n)
	c.Report(diag.Finding{Kind: diag.NotFinite, Site: made.at, Instruction: made.op.String()}, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s makes Inf or NaN from finite inputs, and it reaches %s", made.op, element)
		if made.op == isa.Fixpipe {
			f.Message = "Inf or NaN from finite inputs, made by the Mmads before or by this Fixpipe, reaches " + element
		}
		f.Related = []diag.Related{{Message: "stored here", Site: in.Site}}
		f.Remedy = "compute in float32, subtract the maximum before Exp, or keep divisors from 0"
	})
}

func (c *Core) reportEscape(f diag.Finding, into string, n shadow.Origin) {
	f.Kind = diag.UninitEscapes
	c.Report(f, func(f *diag.Finding) {
		o := c.uninit.origin(n)
		f.Message = fmt.Sprintf("%s depends on %s, which was never written", into, o.bytes)
		f.Related = []diag.Related{{Message: fmt.Sprintf("%s first reads those bytes here", o.op), Site: o.at}}
		f.Remedy = "write them first, or mask them off; multiplying by 0 is not enough, since they may hold a NaN"
		switch {
		case o.op == isa.DataCopyPad && !o.repeatsData:
			f.Related[0].Message = "DataCopyPad leaves that padding arbitrary here, since IsPad is off"
		case o.op == isa.Mmad && o.space == isa.L0C:
			f.Remedy = "set CmatrixInitVal on the first Mmad of a result"
		}
	})
}

func (c *Core) checkDeadStores(in *isa.Instr) {
	for _, a := range c.accesses {
		plane := &c.marks[unreadPlane][a.Buffer.Space]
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

// firstRun returns the first marked bytes of a region.
func firstRun(plane *shadow.Plane, r isa.Region) (run isa.Region, n shadow.Origin, ok bool) {
	for i := 0; i < r.Count && !ok; i++ {
		plane.Runs(r.Addr+i*r.Stride, r.Addr+i*r.Stride+r.Bytes, func(addr, bytes int, origin shadow.Origin) {
			if !ok {
				run, n, ok = isa.Span(addr, bytes), origin, true
			}
		})
	}
	return run, n, ok
}
