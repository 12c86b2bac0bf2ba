package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// These element-wise calls differ from the generated ones in their types, or in what a mask means.

// MulAddDst adds src0 * src1 to dst, which may be float32 for half sources.
func MulAddDst[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	devkit.Binary(isa.MulAddDst, dst.view, src0.view, src1.view, extentOf(&e))
}

// Axpy adds src * scalar to dst, which may be float32 for a half source.
func Axpy[T, U Element, S ScalarArg, E Extent](dst LocalTensor[T], src LocalTensor[U], scalar S, e E) {
	devkit.WithScalar(isa.Axpy, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// ShiftRightRound is [ShiftRight] with roundEn, for signed elements: it rounds to nearest, and ties upwards.
func ShiftRightRound[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.ShiftRightRound, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Copy moves elements within UB, with repeat strides of up to 4095. In counter mode its mask counts per repeat.
func Copy[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Copy, dst.view, src.view, extentOf(&e))
}

// AddReluCast is [AddRelu] into half from float32, or into int8 from half or int16. It rounds to nearest even.
func AddReluCast[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	devkit.Binary(isa.AddReluCast, dst.view, src0.view, src1.view, extentOf(&e))
}

// SubReluCast is [AddReluCast] of src0 - src1.
func SubReluCast[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	devkit.Binary(isa.SubReluCast, dst.view, src0.view, src1.view, extentOf(&e))
}

// MulCast is [Mul] of halves into int8 or uint8. It rounds to nearest even, and saturates.
func MulCast[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	devkit.Binary(isa.MulCast, dst.view, src0.view, src1.view, extentOf(&e))
}
