package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

func (v *validator) vector(form Form) {
	in := v.in
	in.Pipe = V
	if n := in.sources(); n > 0 && in.Src0.Buffer == nil || n > 1 && in.Src1.Buffer == nil || form == FormSelect && in.Src2.Buffer == nil {
		v.unassigned()
		return
	}
	t := in.Src0.Type
	if in.Src0.Buffer == nil {
		t = in.Dst.Type
	}
	v.typed(t)
	v.mask()
	if in.Mask.Form == MaskBitwise && in.Mask.Bits[1] != 0 && in.Lanes() <= 64 {
		v.fail(diag.Parameter, "", "%s: the mask's high word must be 0 for elements of 32 bits or more", in.Op)
	}
	if in.Mask.Form != MaskCounter {
		v.field("repeat count", in.Repeat, v.repeatBits())
	}

	dstAlign := BlockBytes
	switch form {
	case FormElementwise:
		v.elementwise()
		v.destinationMoves()
	case FormBrcb:
		v.destinationMoves()
	case FormReduce:
		dstAlign = v.reduce()
	case FormCompare:
		v.within("the comparison", int(in.Cmp), 0, int(NE))
		if t == tensor.Int32 && in.Cmp != EQ && !Has(v.chip, RegisterLoops) {
			v.fail(diag.Parameter, "cast to float32 first", "%s has only EQ for int32", in.Op)
		}
	case FormSelect:
		v.within("the mode", int(in.Sel), 0, int(SelTensorTensor))
		if in.Sel != SelCmpMask {
			v.needs(SelectStreams)
		}
		v.destinationMoves()
	case FormGather:
		v.gather()
	case FormGatherMask:
		v.gatherMask()
	case FormTranspose:
		for i := 0; in.Trans != nil && i < FractalRows; i++ {
			v.placed("destination", &in.Trans.Dst[i], UB, BlockBytes)
			v.placed("source", &in.Trans.Src[i], UB, BlockBytes)
		}
	}
	v.strides(form)
	v.placed("destination", &in.Dst, UB, dstAlign)
	v.placed("source", &in.Src0, UB, BlockBytes)
	v.placed("second source", &in.Src1, UB, BlockBytes)
	v.placed("selection", &in.Src2, UB, BlockBytes)
}

func (v *validator) repeatBits() uint {
	if v.in.Op == GatherMask && Has(v.chip, LongGatherMask) {
		return 16
	}
	return 8
}

func (v *validator) gather() {
	in := v.in
	v.field("base address", in.BaseBytes, 32)
	count, lanes := in.Mask.Count, in.Lanes()
	if repeats := count / lanes; repeats > MaxRepeat && !Has(v.chip, RegisterLoops) {
		v.fail(diag.FieldOverflow, fmt.Sprintf("gather at most %d elements a call", MaxRepeat*lanes),
			"Gather: a count of %d is %d whole repeats, which exceeds %d and would act as %d", count, repeats, MaxRepeat, repeats&MaxRepeat)
	}
}

func (v *validator) gatherMask() {
	in := v.in
	v.field("source block stride", in.Src0.BlkStride, 8)
	v.field("pattern's repeat stride", in.Src1.RepStride, 8)
	if in.Pattern == 7 {
		v.needs(GatherMaskPerRepeat)
	}
	if in.Src1.Buffer == nil {
		v.within("the pattern", in.Pattern, 1, 7)
		return
	}
	want := tensor.Uint32
	if in.Src0.Type.Size() == 2 {
		want = tensor.Uint16
	}
	if in.Src1.Type != want {
		v.fail(diag.Parameter, fmt.Sprintf("pass ReinterpretCast[%s](pattern)", want),
			"GatherMask on %s takes a pattern of %s, not %s", in.Src0.Type, want, in.Src1.Type)
	}
}

func (v *validator) mask() {
	m := &v.in.Mask
	if m.Form == MaskContinuous {
		v.within("the mask", m.Count, 0, RepeatBytes/2)
	} else {
		// Only strides of 0 let a count pass the size of UB, and then never by much.
		v.within("the count", m.Count, 0, 16*v.chip.UBBytes)
	}
	if m.Form == MaskCounter {
		v.needs(CounterMask)
	}
}

func (v *validator) strides(form Form) {
	in := v.in
	var blkBits, repBits uint = 16, 8
	switch {
	case in.Op == Copy:
		repBits = 12
	case form == FormReduce, form == FormBrcb, form == FormTranspose, form == FormGatherMask:
		repBits = 16
	case in.Src1.Buffer != nil:
		blkBits = 8
	}
	if uint(in.Dst.BlkStride|in.Src0.BlkStride|in.Src1.BlkStride)>>blkBits == 0 &&
		uint(in.Dst.RepStride|in.Src0.RepStride|in.Src1.RepStride)>>repBits == 0 {
		return
	}
	for i, o := range [...]*Operand{&in.Dst, &in.Src0, &in.Src1} {
		role := [...]string{"destination", "source", "second source"}[i]
		v.field(role+" block stride", o.BlkStride, blkBits)
		v.field(role+" repeat stride", o.RepStride, repBits)
	}
}

func (v *validator) elementwise() {
	in := v.in
	to, from, mode := in.Dst.Type, in.Src0.Type, in.Round
	switch {
	case in.Op == Cast:
		if !SupportsCast(v.chip, to, from, mode) {
			v.lacksCast(to, from, mode)
		}
	case in.Src0.Buffer == nil || to == from:
	case to != tensor.Float32 || from != tensor.Float16:
		v.fail(diag.Parameter, "", "%s cannot add %s to %s", in.Op, from, to)
	case in.Op == MulAddDst:
		v.needs(WideningMulAddDst)
	}
}

func (v *validator) destinationMoves() {
	in := v.in
	if in.Dst.BlkStride == 0 && v.finding == nil && (in.Op == Brcb || in.Passes()[0].Lanes*in.Dst.Type.Size() > BlockBytes) {
		v.fail(diag.Parameter, "", "%s: a destination block stride of 0 is undefined", in.Op)
	}
}

func (v *validator) lacksCast(to, from tensor.DType, mode RoundMode) {
	if v.finding != nil {
		return
	}
	v.lacks(fmt.Sprintf("Cast from %s to %s with %s", from, to, mode),
		func(c *chip.Chip) bool { return SupportsCast(c, to, from, mode) })
	var modes []RoundMode
	for m := range CastOdd + 1 {
		if SupportsCast(v.chip, to, from, m) {
			modes = append(modes, m)
		}
	}
	if len(modes) > 0 {
		v.finding.Remedy = fmt.Sprintf("here that conversion takes %v", modes)
	}
}

// reduce returns the alignment that the destination needs.
func (v *validator) reduce() int {
	in := v.in
	if v.within("the order", int(in.Order), 0, int(OrderOnlyIndex)); v.finding != nil {
		return 1
	}
	if in.Order != OrderValueIndex {
		v.needs([...]Feature{OrderIndexValue: ReduceIndexValue, OrderOnlyValue: ReduceOnlyValue, OrderOnlyIndex: ReduceOnlyIndex}[in.Order])
	}
	if in.Dst.RepStride == 0 && in.Op != ReduceSum {
		v.needs(ReduceInPlaceRepeats)
	}
	_, _, unitBytes := in.Reduction()
	return min(unitBytes, BlockBytes)
}
