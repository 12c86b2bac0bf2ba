package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// overlap finds instructions whose own operands meet in a way that the chip does not define.
type overlap struct {
	*scope
	on bool
	// written has the blocks of the destination that earlier repeats wrote.
	written []bool
}

// check reports a vector instruction whose result depends on how the hardware pipelines its repeats.
func (c *overlap) check(in *Step) (harmless bool) {
	if !c.on || in.Pipe != isa.V || in.Dst.Buffer == nil || in.Dst.Buffer.Space != isa.UB {
		return true
	}
	read, shared, ok := c.readAndWritten(in)
	if !ok {
		return true
	}
	var problem string
	switch form := in.Op.Form(); {
	case in.Trans != nil:
	case form == isa.FormBrcb, form == isa.FormGather, form == isa.FormMerge:
		problem = "may not overlap"
	case form == isa.FormElementwise || form == isa.FormSelect:
		problem = c.laneOverlap(in, &in.Src0, false)
		if problem == "" {
			accumulates := slices.Contains([]isa.Op{isa.Add, isa.Sub, isa.Mul, isa.Max, isa.Min}, in.Op) &&
				in.Dst.Type != tensor.Int16 && (in.Dst.RepStride == 0 || in.Src1.RepStride == 0)
			problem = c.laneOverlap(in, &in.Src1, accumulates)
		}
	case in.Dst.Addr != in.Src0.Addr && in.Dst.Addr != in.Src1.Addr:
		problem = "overlap, but start at different addresses"
	}
	if problem != "" {
		c.Report(about(in.Instr, diag.OperandOverlap), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s's source and destination %s: it writes %s and reads %s, which share %s",
				in.Op, problem, span(in.Dst.Buffer, extent(c.reallyWritten(in))), span(read.Buffer, extent(accessesOf(in, read))), span(in.Dst.Buffer, shared))
			f.Remedy = "make them the same bytes or separate bytes, and let no repeat read what an earlier one wrote"
		})
	}
	return problem == ""
}

// readAndWritten returns a read that shares bytes with what the instruction writes.
func (c *overlap) readAndWritten(in *Step) (read *isa.Access, shared isa.Region, ok bool) {
	writes := c.reallyWritten(in)
	for w := range writes {
		written := &writes[w]
		for i, end := 0, written.End(); i < len(in.Accesses) && in.Accesses[i].Mode == isa.Read; i++ {
			if read = &in.Accesses[i]; read.Addr >= end || read.End() <= written.Addr {
				continue
			}
			if shared, ok = read.Overlap(written.Region); ok && read.Buffer.Space == isa.UB && written.Bytes > 0 && read.Operand != written.Operand {
				return read, shared, true
			}
		}
	}
	return nil, shared, false
}

// reallyWritten is the footprint's writes, unless those are the worst case of a GatherMask whose pattern is known.
func (c *overlap) reallyWritten(in *Step) []isa.Access {
	if in.Op != isa.GatherMask || in.Src1.Buffer == nil || len(in.Accesses) == 0 || !in.Computed {
		return in.Writes()
	}
	return []isa.Access{{Region: keptBy(c.unit, in.Instr), Operand: &in.Dst, Buffer: in.Dst.Buffer, Mode: isa.Write}}
}

func accessesOf(in *Step, read *isa.Access) []isa.Access {
	return slices.DeleteFunc(slices.Clone(in.Accesses), func(a isa.Access) bool { return a.Operand != read.Operand })
}

// laneOverlap says what is wrong between the destination and one source of an element-wise instruction, if anything.
func (c *overlap) laneOverlap(in *Step, src *isa.Operand, accumulates bool) string {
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
	case in.Op == isa.Cast && widensBehind(in, repeats, lanes):
		return ""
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

// widensBehind reports whether a widening Cast writes each result where only sources of earlier lanes lay, or its own.
// So it does when the source is the upper half of the destination.
func widensBehind(in *Step, repeats, lanes int) bool {
	dst, src := &in.Dst, &in.Src0
	if dst.Type.Size() <= src.Type.Size() || dst.BlkStride != 1 || src.BlkStride != 1 || repeats > 1 && src.RepStride*isa.BlockBytes < src.Type.Bytes(lanes) {
		return false
	}
	for _, p := range in.Passes() {
		if p.Repeats == 0 {
			continue
		}
		for _, repeat := range [...]int{p.First, p.First + p.Repeats - 1} {
			if dst.LaneAddr(repeat, p.Lanes-1)+dst.Type.Size() > src.LaneAddr(repeat, p.Lanes-1)+src.Type.Size() {
				return false
			}
		}
	}
	return true
}

func blocksOf(o *isa.Operand, lanes int) int {
	return (o.Type.Bytes(lanes) + isa.BlockBytes - 1) / isa.BlockBytes
}

// repeatsAreApart reports whether an operand's repeats follow one another, or interleave without meeting.
func repeatsAreApart(o *isa.Operand, repeats, lanes int) bool {
	follow := o.RepStride > (blocksOf(o, lanes)-1)*o.BlkStride
	interleave := o.RepStride > 0 && o.BlkStride > (repeats-1)*o.RepStride
	return repeats == 1 || follow || interleave
}

// repeatOverlap checks one repeat against itself and against c.written, the blocks of dst that earlier ones wrote.
func (c *overlap) repeatOverlap(dst, src *isa.Operand, repeat, lanes int, accumulates bool) string {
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
