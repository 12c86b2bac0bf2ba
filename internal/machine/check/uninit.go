package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// uninit finds never-written bytes that reach an output, an address or a branch.
type uninit struct {
	trail
	partlyMarked []markedBits
	// undecidedLanes are those of the Select in progress that such bits decide.
	undecidedLanes []spreadMark
	cmpMask        cmpMaskMarks
}

// prepare runs before an access to a writable tensor is logged. A read of one brings unstored up to date, for good.
func (c *uninit) prepare(in *Step) {
	b := in.Src0.Buffer
	if in.Atomic != isa.AtomicNone {
		b = in.Dst.Buffer
	}
	if c.on && c.Writable(b) && c.startsUnwritten(b) && !c.followed[b.Index] {
		c.followed[b.Index] = true
		c.hazards.EachStore(b, c.unstored.Clear)
	}
}

func (c *uninit) move(in *Step) {
	if len(c.partlyMarked) > 0 {
		c.takePartlyMarked(in)
	}
	in.NeverRoutine = in.NeverRoutine || in.FromRegister || in.Op == isa.CompareToRegister
	switch {
	case in.Op == isa.SetCmpMask:
		c.loadCmpMask(in)
		return // bytes that it has no use for are no read of them
	case in.Op == isa.CompareToRegister:
		c.compareToCmpMask(in)
	case in.FromRegister:
		c.selectByCmpMask(in)
	case in.Op == isa.GetCmpMask:
		c.storeCmpMask(in)
	}
	c.spreader.partlyMarked = &c.partlyMarked
	c.spreadUnlessKnownClean(in)
	if len(c.undecidedLanes) > 0 {
		c.markUndecidedLanes(in)
	}
	// Some results are arbitrary for other reasons than a marked source.
	switch {
	case in.Dst.Buffer == nil:
	case in.Operand.uninit != 0:
		for _, a := range in.Writes() {
			c.markResult(in, a.Region, in.Operand.uninit)
		}
	case in.Op == isa.DataCopyPad && !in.Copy.IsPad && in.Copy.LeftPad|in.Copy.RightPad != 0:
		c.markPadding(in)
	case in.pastTensorEnd && in.Op == isa.DataCopy && in.Src0.Buffer.Space == isa.GM:
		b := in.Src0.Buffer
		if over := in.Accesses[0].End() - b.Addr - b.Bytes; over > 0 {
			c.markResult(in, isa.Span(in.Accesses[1].End()-over, over), c.tracker.number(in, b, isa.Span(b.Addr+b.Bytes, over)))
		}
	}
}

// afterStore marks the bytes that an atomic store found unwritten, and notes all as stored.
func (c *uninit) afterStore(in *Step) {
	b := in.Dst.Buffer
	if in.Atomic == isa.AtomicNone && !c.followed[b.Index] {
		return
	}
	for _, a := range in.Writes() {
		if a.Mode == isa.Atomic && c.on && c.startsUnwritten(b) && c.unstored.Any(a.Region) {
			for i := range a.Count {
				lo := a.Addr + i*a.Stride
				c.unstored.Runs(lo, lo+a.Bytes, func(addr, bytes int, _ shadow.Origin) {
					c.markResult(in, isa.Span(addr, bytes), c.tracker.number(in, b, isa.Span(addr, bytes)))
				})
			}
		}
		if c.followed[b.Index] {
			c.unstored.Clear(a.Region)
		}
	}
}

func (t *trail) reportEscape(f diag.Finding, into string, n shadow.Origin) {
	f.Kind = diag.UninitEscapes
	t.Report(f, func(f *diag.Finding) { describeEscape(t.env, f, into, t.tracker.origin(n)) })
}

func reportUninitOutput(e *env, element func() string, o *origin) {
	if o.space == isa.GM && e.racedAt[o.at] {
		return // somebody does write those bytes, and the race is the cause
	}
	by := &o.stored
	f := diag.Finding{Kind: diag.UninitEscapes, Site: by.at, Pipe: by.pipe.String(), Instruction: by.op.String(), Core: by.core}
	e.Log.Add(f, func(f *diag.Finding) { describeEscape(e, f, element(), o) })
}

func describeEscape(e *env, f *diag.Finding, into string, o *origin) {
	f.Message = fmt.Sprintf("%s depends on %s, which was never written", into, o.bytes)
	f.Related = []diag.Related{{Message: fmt.Sprintf("%s first reads those bytes here", o.op), Site: o.at}}
	f.Remedy = "write them first, or mask them off; multiplying by 0 is not enough, since they may hold a NaN"
	switch {
	case o.atomic && e.Residents != nil:
		f.Related[0].Message = "this atomic store combines with those bytes"
		f.Remedy = "clear them first, in an order that all cores keep, or with aclrtMemset: aclrtMalloc does not clear memory"
	case o.space == isa.GM && !o.pastEnd && e.Residents != nil:
		f.Remedy = "write them first, with a kernel, aclrtMemcpy or aclrtMemset: aclrtMalloc does not clear memory"
	case o.atomic:
		f.Related[0].Message = "this atomic store combines with those bytes"
		f.Remedy = "clear them first, in an order that all cores keep; or declare the tensor as updated in place, and clear it on the host"
	case o.space == isa.GM && !o.pastEnd:
		f.Remedy = "write them first; a tensor whose contents count must be declared as updated in place"
	case o.op == isa.DataCopyPad && !o.repeatsData:
		f.Related[0].Message = "DataCopyPad leaves that padding arbitrary here, since IsPad is off"
	case o.op == isa.Mmad && o.space == isa.L0C:
		f.Remedy = "set CmatrixInitVal on the first Mmad of a result"
	case e.counterSlip != nil:
		f.Related = append(f.Related, *e.counterSlip)
		f.Remedy = "a call that was meant to write them may have run in counter mode: " + counterRemedy
	}
}

// markedBits are the lanes in one byte of Compare's result that have a mark. Only Select looks at single bits.
type markedBits struct {
	addr   int
	lanes  uint8
	origin shadow.Origin
}

// takePartlyMarked runs before the marks move. It finds the lanes of a Select that such bits decide, and forgets the
// bits that are overwritten.
func (c *uninit) takePartlyMarked(in *Step) {
	if in.Op == isa.Select && in.Src2.Buffer != nil {
		decides := map[int]markedBits{}
		for _, m := range c.partlyMarked {
			decides[m.addr] = markedBits{m.addr, m.lanes | decides[m.addr].lanes, m.origin}
		}
		in.EachLane(func(repeat, lane int) {
			bit := in.SelectBit(repeat, lane)
			if m := decides[in.Src2.Addr+bit/8]; m.lanes>>(bit%8)&1 == 1 {
				c.undecidedLanes = append(c.undecidedLanes, spreadMark{isa.Span(in.Dst.LaneAddr(repeat, lane), in.Dst.Type.Size()), m.origin})
			}
		})
	}
	for _, a := range in.Writes() {
		c.partlyMarked = slices.DeleteFunc(c.partlyMarked, func(m markedBits) bool {
			_, overwritten := a.Overlap(isa.Span(m.addr, 1))
			return overwritten && a.Buffer.Space == isa.UB
		})
	}
}

func (c *uninit) markUndecidedLanes(in *Step) {
	for _, m := range c.undecidedLanes {
		c.markResult(in, m.Region, m.origin)
	}
	c.undecidedLanes = c.undecidedLanes[:0]
}
