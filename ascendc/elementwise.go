package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Add sets dst to src0 + src1.
func Add[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Add, dst.view, src0.view, src1.view, extentOf(&e))
}

// Sub sets dst to src0 - src1.
func Sub[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Sub, dst.view, src0.view, src1.view, extentOf(&e))
}

// Mul sets dst to src0 * src1.
func Mul[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Mul, dst.view, src0.view, src1.view, extentOf(&e))
}

// Div sets dst to src0 / src1.
func Div[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Div, dst.view, src0.view, src1.view, extentOf(&e))
}

// Max sets dst to the larger of src0 and src1, or NaN if either is.
func Max[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Max, dst.view, src0.view, src1.view, extentOf(&e))
}

// Min sets dst to the smaller of src0 and src1, or NaN if either is.
func Min[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Min, dst.view, src0.view, src1.view, extentOf(&e))
}

// And sets dst to src0 & src1.
func And[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.And, dst.view, src0.view, src1.view, extentOf(&e))
}

// Or sets dst to src0 | src1.
func Or[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.Or, dst.view, src0.view, src1.view, extentOf(&e))
}

// FusedMulAdd sets dst to src0 * dst + src1.
func FusedMulAdd[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	devkit.Binary(isa.FusedMulAdd, dst.view, src0.view, src1.view, extentOf(&e))
}

// MulAddDst adds src0 * src1 to dst, which may be float32 for half sources.
func MulAddDst[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	devkit.Binary(isa.MulAddDst, dst.view, src0.view, src1.view, extentOf(&e))
}

// Adds sets dst to src + scalar.
func Adds[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.Adds, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Muls sets dst to src * scalar. The scalar is rounded to T first.
func Muls[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.Muls, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Maxs sets dst to the larger of src and scalar.
func Maxs[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.Maxs, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Mins sets dst to the smaller of src and scalar.
func Mins[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.Mins, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// LeakyRelu sets dst to src * scalar where src is negative or -0, and to src elsewhere.
func LeakyRelu[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.LeakyRelu, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// ShiftLeft sets dst to src << scalar, which is 0 to the bits of T. A signed element keeps its sign bit.
func ShiftLeft[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.ShiftLeft, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// ShiftRight sets dst to src >> scalar, which is 0 to the bits of T.
func ShiftRight[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	devkit.WithScalar(isa.ShiftRight, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Axpy adds src * scalar to dst, which may be float32 for a half source.
func Axpy[T, U Element, S ScalarArg, E Extent](dst LocalTensor[T], src LocalTensor[U], scalar S, e E) {
	devkit.WithScalar(isa.Axpy, dst.view, src.view, scalarOf(scalar), extentOf(&e))
}

// Exp sets dst to e to the power of src.
func Exp[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Exp, dst.view, src.view, extentOf(&e))
}

// Ln sets dst to the natural logarithm of src.
func Ln[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Ln, dst.view, src.view, extentOf(&e))
}

// Sqrt sets dst to the square root of src.
func Sqrt[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Sqrt, dst.view, src.view, extentOf(&e))
}

// Reciprocal sets dst to 1 / src, but only to 9 bits, in float32 too. Div is exact.
func Reciprocal[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Reciprocal, dst.view, src.view, extentOf(&e))
}

// Rsqrt sets dst to 1 / sqrt(src), but only to 9 bits, in float32 too.
func Rsqrt[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Rsqrt, dst.view, src.view, extentOf(&e))
}

// Abs sets dst to the absolute value of src.
func Abs[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Abs, dst.view, src.view, extentOf(&e))
}

// Relu sets dst to the larger of src and 0.
func Relu[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Relu, dst.view, src.view, extentOf(&e))
}

// Not sets dst to ^src.
func Not[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Not, dst.view, src.view, extentOf(&e))
}

// Copy moves elements within UB, with repeat strides of up to 4095. In counter mode its mask counts per repeat.
func Copy[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.Copy, dst.view, src.view, extentOf(&e))
}
