package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// What Gather reads, and Scatter and GatherMask write, depends on values. Their footprints begin as the worst case, and
// are narrowed here once those values are known.

// Offsets are the bytes that hold the offsets of an instruction of [isa.FormGather].
func (s *Step) Offsets() isa.Region {
	return s.Accesses[slices.IndexFunc(s.Accesses, func(a isa.Access) bool { return a.Operand == &s.Src1 })].Region
}

// NarrowGather checks the offsets. It makes a gather's source the range that they span, and Scatter's destination the
// very elements.
func (c *Core) NarrowGather(in *Step) {
	indexed, size := in.Indexed()
	if c.narrowIfSound(in) {
		return
	}
	lo, hi := math.MaxInt, 0
	var scattered []int
	in.EachOffset(func(number, _ int) {
		offset := c.checkedOffset(in, number, size)
		lo, hi = min(lo, offset), max(hi, offset+size)
		if in.Op == isa.Scatter {
			scattered = append(scattered, offset)
		}
	})
	if in.Op == isa.Scatter {
		c.narrowScatter(in, scattered)
	} else {
		in.Accesses[0].Region = isa.Span(indexed.Addr+lo, hi-lo)
	}
}

// narrowIfSound is NarrowGather for offsets of which, taken together, it is plain that none is at fault.
func (c *Core) narrowIfSound(in *Step) (done bool) {
	indexed, size := in.Indexed()
	least, largest, bits, ok := c.unit.GatherRange(in.Instr)
	if !ok || bits&(size-1) != 0 || largest >= size<<16 {
		return false
	}
	if in.Op != isa.Scatter {
		in.Accesses[0].Region = isa.Span(indexed.Addr+least, largest+size-least)
		return true
	}
	runs, differ := c.unit.ScatteredRuns(in.Instr, least, largest)
	if !differ {
		return false
	}
	write := in.Accesses[len(in.Accesses)-1]
	in.Accesses = in.Accesses[:len(in.Accesses)-1]
	for _, run := range runs {
		in.Accesses = append(in.Accesses, write)
		in.Accesses[len(in.Accesses)-1].Region = run // in place, which is much faster
	}
	return true
}

func (c *Core) checkedOffset(in *Step, number, size int) int {
	offset := c.unit.GatherOffset(in.Instr, number)
	if offset&(size-1) != 0 {
		f := about(in.Instr, diag.Misaligned)
		f.Message = fmt.Sprintf("%s: offset %d is %d B, which is no multiple of the %d B that it stands for", in.Op, number, offset, size)
		f.Remedy = "write every offset, and give it in bytes"
		c.fail(f)
	}
	// Narrow elements get an index of 16 bits.
	if given, reach := offset-in.BaseBytes, size<<16; given >= reach && size < 4 && isa.Has(c.Chip, isa.RegisterLoops) {
		f := about(in.Instr, diag.FieldOverflow)
		f.Message = fmt.Sprintf("%s: offset %d is %d B, which exceeds %d and would act as %d", in.Op, number, given, reach-1, given%reach)
		f.Remedy = "move the tensor or the base closer to the elements"
		c.fail(f)
	}
	return offset
}

func (c *Core) narrowScatter(in *Step, offsets []int) {
	size, last := in.Dst.Type.Size(), len(in.Accesses)-1
	write := in.Accesses[last]
	in.Accesses = in.Accesses[:last]
	slices.Sort(offsets)
	for i, offset := range offsets {
		switch {
		case i > 0 && offset == offsets[i-1]:
			f := about(in.Instr, diag.OperandOverlap)
			f.Message = fmt.Sprintf("Scatter has the offset %d twice, and the chip does not define which element stays", offset)
			f.Remedy = "make the offsets differ"
			c.Report(f, nil)
		case i > 0 && offset == offsets[i-1]+size:
			run := &in.Accesses[len(in.Accesses)-1]
			run.Region = isa.Span(run.Addr, run.Bytes+size)
		default:
			write.Region = isa.Span(in.Dst.Addr+offset, size)
			in.Accesses = append(in.Accesses, write)
		}
	}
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
	return isa.Span(in.Dst.Addr, unit.KeptBytes(in))
}
