package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// vector starts a vector instruction. A source that it lacks is the zero view.
func vector(op isa.Op, dst, src0, src1 view) *Core {
	in := dst.k.instr(op)
	dst.put(&in.Dst)
	src0.put(&in.Src0)
	src1.put(&in.Src1)
	return dst.k
}

func withScalar(op isa.Op, dst, src view, s Scalar) *Core {
	k := vector(op, dst, src, view{})
	if src.buffer == nil {
		src = dst
	}
	k.setScalar(s, src.dtype)
	return k
}

// Add sets dst to src0 + src1.
func Add[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Add, dst.v, src0.v, src1.v), e)
}

// Sub sets dst to src0 - src1.
func Sub[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Sub, dst.v, src0.v, src1.v), e)
}

// Mul sets dst to src0 * src1.
func Mul[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Mul, dst.v, src0.v, src1.v), e)
}

// Div sets dst to src0 / src1.
func Div[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Div, dst.v, src0.v, src1.v), e)
}

// Max sets dst to the larger of src0 and src1, or NaN if either is.
func Max[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Max, dst.v, src0.v, src1.v), e)
}

// Min sets dst to the smaller of src0 and src1, or NaN if either is.
func Min[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Min, dst.v, src0.v, src1.v), e)
}

// And sets dst to src0 & src1.
func And[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.And, dst.v, src0.v, src1.v), e)
}

// Or sets dst to src0 | src1.
func Or[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.Or, dst.v, src0.v, src1.v), e)
}

// FusedMulAdd sets dst to src0 * dst + src1.
func FusedMulAdd[T Element, E Extent](dst, src0, src1 LocalTensor[T], e E) {
	run(vector(isa.FusedMulAdd, dst.v, src0.v, src1.v), e)
}

// MulAddDst adds src0 * src1 to dst, which may be float32 for half sources.
func MulAddDst[T, U Element, E Extent](dst LocalTensor[T], src0, src1 LocalTensor[U], e E) {
	run(vector(isa.MulAddDst, dst.v, src0.v, src1.v), e)
}

// Adds sets dst to src + scalar.
func Adds[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.Adds, dst.v, src.v, scalarOf(scalar)), e)
}

// Muls sets dst to src * scalar. The scalar is rounded to T first.
func Muls[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.Muls, dst.v, src.v, scalarOf(scalar)), e)
}

// Maxs sets dst to the larger of src and scalar.
func Maxs[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.Maxs, dst.v, src.v, scalarOf(scalar)), e)
}

// Mins sets dst to the smaller of src and scalar.
func Mins[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.Mins, dst.v, src.v, scalarOf(scalar)), e)
}

// LeakyRelu sets dst to src * scalar where src is negative or -0, and to src elsewhere.
func LeakyRelu[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.LeakyRelu, dst.v, src.v, scalarOf(scalar)), e)
}

// ShiftLeft sets dst to src << scalar, which is 0 to the bits of T. A signed element keeps its sign bit.
func ShiftLeft[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(shift(isa.ShiftLeft, dst.v, src.v, scalarOf(scalar)), e)
}

// ShiftRight sets dst to src >> scalar, which is 0 to the bits of T.
func ShiftRight[T Element, S ScalarArg, E Extent](dst, src LocalTensor[T], scalar S, e E) {
	run(shift(isa.ShiftRight, dst.v, src.v, scalarOf(scalar)), e)
}

func shift(op isa.Op, dst, src view, by Scalar) *Core {
	k := withScalar(op, dst, src, by)
	if n, bits := by.asInteger(), int64(8*dst.dtype.Size()); (n < 0 || n > bits) && !by.doubt.Unknown {
		k.fail(diag.Parameter, "", "%s: the shift is %d; for %s it must be 0 to %d", op, n, dst.dtype, bits)
	}
	return k
}

// Axpy adds src * scalar to dst, which may be float32 for a half source.
func Axpy[T, U Element, S ScalarArg, E Extent](dst LocalTensor[T], src LocalTensor[U], scalar S, e E) {
	run(withScalar(isa.Axpy, dst.v, src.v, scalarOf(scalar)), e)
}

// Exp sets dst to e to the power of src.
func Exp[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Exp, dst.v, src.v, view{}), e)
}

// Ln sets dst to the natural logarithm of src.
func Ln[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Ln, dst.v, src.v, view{}), e)
}

// Sqrt sets dst to the square root of src.
func Sqrt[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Sqrt, dst.v, src.v, view{}), e)
}

// Reciprocal sets dst to 1 / src, but only to 9 bits, in float32 too. Div is exact.
func Reciprocal[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Reciprocal, dst.v, src.v, view{}), e)
}

// Rsqrt sets dst to 1 / sqrt(src), but only to 9 bits, in float32 too.
func Rsqrt[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Rsqrt, dst.v, src.v, view{}), e)
}

// Abs sets dst to the absolute value of src.
func Abs[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Abs, dst.v, src.v, view{}), e)
}

// Relu sets dst to the larger of src and 0.
func Relu[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Relu, dst.v, src.v, view{}), e)
}

// Not sets dst to ^src.
func Not[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Not, dst.v, src.v, view{}), e)
}

// Duplicate fills dst with a scalar.
func Duplicate[T Element, S ScalarArg, E Extent](dst LocalTensor[T], scalar S, e E) {
	run(withScalar(isa.Duplicate, dst.v, view{}, scalarOf(scalar)), e)
}

// Copy moves elements within UB, with repeat strides of up to 4095. In counter mode its mask counts per repeat.
func Copy[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.Copy, dst.v, src.v, view{}), e)
}

// The rounding modes of Cast.
const (
	CAST_NONE  = isa.CastNone  // for exact conversions; otherwise as CAST_RINT
	CAST_RINT  = isa.CastRint  // to nearest, ties to even
	CAST_ROUND = isa.CastRound // to nearest, ties away from zero
	CAST_FLOOR = isa.CastFloor
	CAST_CEIL  = isa.CastCeil
	CAST_TRUNC = isa.CastTrunc
	CAST_ODD   = isa.CastOdd // truncates, then sets the last bit if inexact
)

// Cast converts src to the type of dst. The wider type decides the lanes of a repeat.
//
// From int32 to half, A2, A3 and 310P multiply by the scale of [SetDeqScale], and ignore the mode.
func Cast[T, U Element, E Extent](dst LocalTensor[T], src LocalTensor[U], mode RoundMode, e E) {
	run(cast(dst.v, src.v, mode), e)
}

func cast(dst, src view, mode RoundMode) *Core {
	k := vector(isa.Cast, dst, src, view{})
	k.in.Round = mode
	if src.dtype == tensor.Int32 && dst.dtype == tensor.Float16 && hasDeqScale(k.Chip()) {
		if k.deqScale == nil {
			k.fail(diag.Parameter, "call SetDeqScale first, with 1 for a plain conversion",
				"Cast from int32 to float16 multiplies by a scale that its kernel never set, so it gets whatever an earlier kernel left")
		}
		k.setScalar(*k.deqScale, tensor.Float16)
	}
	return k
}

// SetDeqScale sets the half by which [Cast] multiplies on the way from int32 to half.
func SetDeqScale[S ScalarArg](k *Core, scale S) { k.setDeqScale(scalarOf(scale)) }

func (k *Core) setDeqScale(scale Scalar) {
	k.needs("SetDeqScale", hasDeqScale)
	k.Scalar(1)
	k.deqScale = &scale
}

func hasDeqScale(c *chip.Chip) bool { return isa.Has(c, isa.DeqScale) }
