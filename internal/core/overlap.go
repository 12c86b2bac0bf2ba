package core

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// checkOverlap reports a vector instruction whose result depends on how the hardware pipelines its repeats.
func (c *Core) checkOverlap(in *isa.Instr) (harmless bool) {
	if !c.checks.overlap || in.Pipe != isa.V || in.Dst.Buffer == nil {
		return true
	}
	shared, ok := c.readAndWritten()
	if !ok {
		return true
	}
	var problem string
	switch form := in.Op.Form(); {
	case in.Trans != nil:
	case form == isa.FormBrcb, form == isa.FormGather:
		problem = "may not overlap"
	case form == isa.FormElementwise || form == isa.FormSelect:
		if problem = c.laneOverlap(in, &in.Src0, false); problem == "" {
			accumulates := slices.Contains([]isa.Op{isa.Add, isa.Sub, isa.Mul, isa.Max, isa.Min}, in.Op) &&
				in.Dst.Type != tensor.Int16 && (in.Dst.RepStride == 0 || in.Src1.RepStride == 0)
			problem = c.laneOverlap(in, &in.Src1, accumulates)
		}
	case in.Dst.Addr != in.Src0.Addr && in.Dst.Addr != in.Src1.Addr:
		problem = "overlap, but start at different addresses"
	}
	if problem != "" {
		c.Report(about(in, diag.OperandOverlap), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s's source and destination %s, at %s", in.Op, problem, span(in.Dst.Buffer, shared))
			f.Remedy = "make them the same bytes or separate bytes, and let no repeat read what an earlier one wrote"
		})
	}
	return problem == ""
}

func (c *Core) readAndWritten() (isa.Region, bool) {
	for i := len(c.accesses) - 1; i > 0 && c.accesses[i].Mode != isa.Read; i-- {
		written := &c.accesses[i]
		for j := 0; j < i && c.accesses[j].Mode == isa.Read; j++ {
			if read := &c.accesses[j]; read.Buffer.Space == isa.UB {
				if shared, ok := read.Overlap(written.Region); ok {
					return shared, true
				}
			}
		}
	}
	return isa.Region{}, false
}

// laneOverlap says what is wrong between the destination and one source of an element-wise instruction, if anything.
func (c *Core) laneOverlap(in *isa.Instr, src *isa.Operand, accumulates bool) string {
	if src.Buffer == nil {
		return ""
	}
	dst, passes := &in.Dst, in.Passes()
	repeats, lanes := passes[0].Repeats+passes[1].Repeats, passes[0].Lanes
	if passes[0].Repeats == 0 {
		lanes = passes[1].Lanes
	}
	dstLast, srcLast := dst.LaneAddr(repeats-1, lanes-1), src.LaneAddr(repeats-1, lanes-1)
	inPlace := dst.Addr == src.Addr && dst.BlkStride == src.BlkStride
	switch {
	case dst.Addr > srcLast || src.Addr > dstLast:
		return ""
	case dst.Addr == src.Addr && dst.Type.Size() > src.Type.Size():
		return "may not overlap when it widens"
	case inPlace && dst.Type.Size() < src.Type.Size() && dst.RepStride <= src.RepStride:
		return "" // the writes stay behind the reads
	case inPlace && dst.RepStride == src.RepStride && repeatsAreApart(dst, repeats, lanes):
		return ""
	}

	blocks := (dstLast-dst.Addr)/isa.BlockBytes + 1
	c.written = slices.Grow(c.written[:0], blocks)[:blocks]
	clear(c.written)
	for _, p := range passes {
		for repeat := p.First; repeat < p.First+p.Repeats; repeat++ {
			if problem := c.repeatOverlap(dst, src, repeat, p.Lanes, accumulates); problem != "" {
				return problem
			}
		}
	}
	return ""
}

func blocksOf(o *isa.Operand, lanes int) int {
	return (lanes*o.Type.Size() + isa.BlockBytes - 1) / isa.BlockBytes
}

// repeatsAreApart reports whether an operand's repeats follow one another, or interleave without meeting.
func repeatsAreApart(o *isa.Operand, repeats, lanes int) bool {
	follow := o.RepStride > (blocksOf(o, lanes)-1)*o.BlkStride
	interleave := o.RepStride > 0 && o.BlkStride > (repeats-1)*o.RepStride
	return repeats == 1 || follow || interleave
}

// repeatOverlap checks one repeat against itself and against c.written, the blocks of dst that earlier ones wrote.
func (c *Core) repeatOverlap(dst, src *isa.Operand, repeat, lanes int, accumulates bool) string {
	region := func(o *isa.Operand) isa.Region {
		return isa.Strided(o.LaneAddr(repeat, 0), isa.BlockBytes, blocksOf(o, lanes), o.BlkStride*isa.BlockBytes)
	}
	writes, reads := region(dst), region(src)
	if _, ok := writes.Overlap(reads); ok && writes != reads {
		return "overlap in part"
	}
	for i := range blocksOf(src, lanes) {
		block := (reads.Addr-dst.Addr)/isa.BlockBytes + i*src.BlkStride
		if !accumulates && block >= 0 && block < len(c.written) && c.written[block] {
			return fmt.Sprintf("overlap so that repeat %d reads what an earlier one wrote", repeat)
		}
	}
	for i := range blocksOf(dst, lanes) {
		c.written[repeat*dst.RepStride+i*dst.BlkStride] = true
	}
	return ""
}
