package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// brcbForm spreads eight elements over eight blocks in each repeat.
type brcbForm struct{}

// Brcb is the instruction of [FormBrcb].
const Brcb = Op(FormBrcb) * opsPerForm

func (brcbForm) rows() []row {
	return []row{
		{op: Brcb, name: "Brcb", effect: "fills one block from each element", sources: 1, cost: fullRate},
	}
}

func (brcbForm) validate(v validator) *diag.Finding {
	if !v.vectorOperands(8) {
		return v.finding
	}
	if v.in.Dst.BlkStride == 0 {
		v.destinationStands()
	}
	v.strides(16, 16)
	v.inUB(BlockBytes)
	return v.finding
}

func (brcbForm) footprint(f footprint) []Access {
	in, size := f.in, f.in.Dst.Type.Size()
	f.add(&in.Src0, Read, 0, in.Repeat*blocksPerRepeat*size, 1, 0)
	f.lanes(&in.Dst, Write, Pass{Repeats: in.Repeat}, 0, RepeatBytes/size)
	return f.list
}

func (brcbForm) repeats(in *Instr) int { return in.Repeat }

func (brcbForm) sizes(in *Instr) string { return fmt.Sprintf("repeat=%d", in.Repeat) }
