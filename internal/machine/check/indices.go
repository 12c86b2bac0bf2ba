package check

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// What Gather reads and GatherMask writes depends on values. Their footprints begin as the worst case, and are
// narrowed here once those values are known.

// NarrowGather checks Gather's offsets, and makes its source the range that they span.
func (c *Core) NarrowGather(in *Step) {
	size, reach := in.Src0.Type.Size(), math.MaxInt
	if size < 4 && isa.Has(c.Chip, isa.RegisterLoops) {
		reach = size << 16 // narrow elements get an index of 16 bits
	}
	lo, hi := math.MaxInt, 0
	for i := range in.Mask.Count {
		offset := c.unit.GatherOffset(in.Instr, i)
		if offset%size != 0 {
			f := about(in.Instr, diag.Misaligned)
			f.Message = fmt.Sprintf("Gather: offset %d is %d B, which is no multiple of the element's %d B", i, offset, size)
			f.Remedy = "write every offset, and give it in bytes"
			c.fail(f)
		}
		if given := offset - in.BaseBytes; given >= reach {
			f := about(in.Instr, diag.FieldOverflow)
			f.Message = fmt.Sprintf("Gather: offset %d is %d B, which exceeds %d and would act as %d", i, given, reach-1, given%reach)
			f.Remedy = "move the source or the base closer to the elements"
			c.fail(f)
		}
		lo, hi = min(lo, offset), max(hi, offset+size)
	}
	in.Accesses[0].Region = isa.Span(in.Src0.Addr+lo, hi-lo)
}

// NarrowGatherMask makes the destination what a pattern tensor keeps, and checks that this fits. Order has been judged
// by the worst case, which is the same with values and without.
func (c *Core) NarrowGatherMask(in *Step) {
	b, size := in.Dst.Buffer, in.Dst.Type.Size()
	written := keptBy(c.unit, in.Instr)
	for _, end := range [...]int{b.Addr + b.Bytes, memory.Capacity(c.Chip, b.Space)} {
		if written.Bytes > 0 && written.End() > end {
			firstOutside := isa.Span(max(written.Addr, end-(end-written.Addr)%size), size)
			c.bounds.reportOutside(in, &isa.Access{Region: firstOutside, Buffer: b, Mode: isa.Write})
		}
	}
	in.Accesses[len(in.Accesses)-1].Region = written
}

// keptBy is what a GatherMask writes.
func keptBy(unit *exec.Unit, in *isa.Instr) isa.Region {
	kept := 0
	unit.EachMove(in, func(_, _, bytes int) { kept += bytes })
	return isa.Span(in.Dst.Addr, kept)
}
