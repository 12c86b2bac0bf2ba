package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Unary runs a vector instruction with one source, such as Exp or BlockReduceSum.
func Unary(op isa.Op, dst, src View, e Extent) {
	Begin(op, dst, src, View{})
	dst.core.run(e)
}

// Binary runs a vector instruction with two sources, such as Add.
func Binary(op isa.Op, dst, src0, src1 View, e Extent) {
	Begin(op, dst, src0, src1)
	dst.core.run(e)
}

// WithScalar runs a vector instruction with a source and a scalar, such as Adds. The scalar takes the source's type.
func WithScalar(op isa.Op, dst, src View, scalar Scalar, e Extent) {
	beginWithScalar(op, dst, src, scalar)
	if op >= isa.ShiftLeft && op <= isa.ShiftRightRound {
		dst.core.checkShift(op, scalar, dst.dtype)
	}
	dst.core.run(e)
}

// Unmasked runs a vector instruction that takes a bare count of repeats, and neither a mask nor strides. A source that
// it lacks is the zero View.
func Unmasked(op isa.Op, dst, src0, src1 View, repeatTimes int) {
	in := Begin(op, dst, src0, src1)
	in.Repeat = repeatTimes
	dst.core.Exec()
}

// Duplicate fills dst with a scalar.
func Duplicate(dst View, scalar Scalar, e Extent) {
	beginWithScalar(isa.Duplicate, dst, View{}, scalar)
	dst.core.run(e)
}

// Ordered runs a reduction that can write a value, its index or both, such as WholeReduceMax.
func Ordered(op isa.Op, dst, src View, order isa.ReduceOrder, e Extent) {
	in := Begin(op, dst, src, View{})
	in.Order = order
	dst.core.run(e)
}

// Accumulate sums count elements in the accumulator register, on chips that have [isa.ReduceSum]. The scalar unit must
// wait for pipe V before it uses the result.
func (k *Core) Accumulate(src View, count int) Scalar { return k.accumulate(src, Count(count)) }

// AccumulateUnderMask is [Core.Accumulate] of what the core's mask picks: its count, or the lanes of one repeat.
func (k *Core) AccumulateUnderMask(src View) Scalar {
	return k.accumulate(src, Repeats(&Repeat{KeepMask: true, Times: 1}))
}

func (k *Core) accumulate(src View, e Extent) Scalar {
	in := k.begin(isa.ReduceSum)
	src.put(&in.Src0)
	k.run(e)
	k.registers.sum = element{k.scalarResult(src.dtype), src.dtype}
	return k.registers.sum.value
}

// beginWithScalar gives the scalar the type of src, or of dst for an instruction without a source.
func beginWithScalar(op isa.Op, dst, src View, scalar Scalar) *isa.Instr {
	in := Begin(op, dst, src, View{})
	dtype := dst.dtype
	if src.IsSet() {
		dtype = src.dtype
	}
	dst.core.setScalar(scalar, dtype)
	return in
}

func (k *Core) checkShift(op isa.Op, by Scalar, dtype tensor.DType) {
	shift := by.asInteger()
	bits := int64(8 * dtype.Size())
	if (shift < 0 || shift > bits) && !by.doubt.Unknown {
		k.Fail(diag.Parameter, "", "%s: the shift is %d; for %s it must be 0 to %d", op, shift, dtype, bits)
	}
}
