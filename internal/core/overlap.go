package core

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// checkOverlap finds vector instructions whose result depends on how the hardware pipelines their repeats.
func (c *Core) checkOverlap(in *isa.Instr) {
	if !c.checks.overlap || in.Pipe != isa.V || in.Dst.Buffer == nil {
		return
	}
	shared, ok := c.readAndWritten()
	if !ok {
		return
	}
	var problem string
	switch form := in.Op.Form(); {
	case in.Trans != nil:
	case form == isa.FormBrcb, form == isa.FormGather:
		problem = "may not overlap"
	case form == isa.FormElementwise || form == isa.FormSelect:
		if problem = c.laneOverlap(in, &in.Src0, false); problem == "" {
			accumulates := slices.Contains([]isa.Op{isa.Add, isa.Sub, isa.Mul, isa.Max, isa.Min}, in.Op) &&
				(in.Dst.RepStride == 0 || in.Src1.RepStride == 0)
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
	repeats, lanes := passes[0].Repeats+passes[1].Repeats, max(passes[0].Lanes*min(1, passes[0].Repeats), passes[1].Lanes)
	blocks := func(o *isa.Operand) int { return (lanes*o.Type.Size() + isa.BlockBytes - 1) / isa.BlockBytes }
	end := func(o *isa.Operand) int { return o.LaneAddr(repeats-1, lanes-1) + 1 }
	repeat := func(o *isa.Operand, r int) isa.Region {
		return isa.Strided(o.LaneAddr(r, 0), isa.BlockBytes, blocks(o), o.BlkStride*isa.BlockBytes)
	}

	sameStart, narrows := dst.Addr == src.Addr, dst.Type.Size() < src.Type.Size()
	switch {
	case dst.Addr >= end(src) || src.Addr >= end(dst):
		return ""
	case sameStart && dst.Type.Size() > src.Type.Size():
		return "may not overlap when it widens"
	case sameStart && narrows && dst.BlkStride == src.BlkStride && dst.RepStride <= src.RepStride:
		return ""
	case sameStart && dst.BlkStride == src.BlkStride && dst.RepStride == src.RepStride &&
		(repeats == 1 || dst.RepStride > (blocks(dst)-1)*dst.BlkStride || dst.RepStride > 0 && dst.BlkStride > (repeats-1)*dst.RepStride):
		return ""
	}

	spanned := (end(dst)-dst.Addr)/isa.BlockBytes + 1
	c.written = slices.Grow(c.written[:0], spanned)[:spanned]
	written := c.written
	clear(written)
	for r := range repeats {
		if r == passes[0].Repeats {
			lanes = passes[1].Lanes
		}
		if _, ok := repeat(dst, r).Overlap(repeat(src, r)); ok && repeat(dst, r) != repeat(src, r) {
			return "overlap in part"
		}
		for i := range blocks(src) {
			block := (src.LaneAddr(r, 0)-dst.Addr)/isa.BlockBytes + i*src.BlkStride
			if !accumulates && block >= 0 && block < len(written) && written[block] {
				return fmt.Sprintf("overlap so that repeat %d reads what an earlier one wrote", r)
			}
		}
		for i := range blocks(dst) {
			written[r*dst.RepStride+i*dst.BlkStride] = true
		}
	}
	return ""
}
