package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// gatherForm fetches elements of Src0 by the byte offsets in Src1.
type gatherForm struct{}

// Gather is the instruction of [FormGather].
const Gather = Op(FormGather) * opsPerForm

func (gatherForm) rows() []row {
	return []row{
		{op: Gather, name: "Gather", effect: "takes the elements at byte offsets", sources: 2, cost: vectorCost{StartupPlain, 24, 12}},
	}
}

func (gatherForm) validate(v validator) *diag.Finding {
	in := v.in
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.field("base address", in.BaseBytes, 32)
	count, lanes := in.Mask.Count, in.Lanes()
	if repeats := count / lanes; repeats > MaxRepeat && !Has(v.chip, RegisterLoops) {
		v.fail(diag.FieldOverflow, fmt.Sprintf("gather at most %d elements a call", MaxRepeat*lanes),
			"Gather: a count of %d is %d whole repeats, which exceeds %d and would act as %d", count, repeats, MaxRepeat, repeats&MaxRepeat)
	}
	v.strides(8, 8)
	v.inUB(BlockBytes)
	return v.finding
}

// footprint has the worst case of the source: the rest of its buffer.
func (gatherForm) footprint(f footprint) []Access {
	in, size := f.in, f.in.Dst.Type.Size()
	if in.maskedRepeats() == 0 {
		return f.list
	}
	rest := in.Src0.Buffer.Addr + in.Src0.Buffer.Bytes - in.Src0.Addr - in.BaseBytes
	f.add(&in.Src0, Read, in.BaseBytes, max(size, rest), 1, 0)
	f.add(&in.Src1, Read, 0, in.Mask.Count*4, 1, 0)
	f.add(&in.Dst, Write, 0, in.Mask.Count*size, 1, 0)
	return f.list
}

func (gatherForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (gatherForm) sizes(in *Instr) string { return in.maskedSizes() }
