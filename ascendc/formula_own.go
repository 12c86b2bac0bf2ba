package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
	"github.com/aicoresim/aicoresim/tensor"
)

// The activations and maths functions whose calls have a shape of their own. The rest are generated.

// Swish sets dst to x * sigmoid(beta * x). Like [Silu], it needs no scratch.
func Swish[T Element, S ScalarArg](dst, src LocalTensor[T], beta S, count int) {
	formula.Run("Swish", formula.Args{Dst: dst.view, Src0: src.view, Scalar: scalarOf(beta), Count: count}, formula.Params{})
}

// SwiGLU sets dst to src0 * Swish(src1).
func SwiGLU[T Element, S ScalarArg](dst, src0, src1 LocalTensor[T], beta S, count int, p ...LibraryParams) {
	runFormula("SwiGLU", formula.Args{Dst: dst.view, Src0: src0.view, Src1: src1.view, Scalar: scalarOf(beta), Count: count}, p)
}

// ClampMax sets dst to min(x, scalar). It needs no scratch.
func ClampMax[T Element, S ScalarArg](dst, src LocalTensor[T], scalar S, count int) {
	formula.Run("ClampMax", formula.Args{Dst: dst.view, Src0: src.view, Scalar: scalarOf(scalar), Count: count}, formula.Params{})
}

// ClampMin sets dst to max(x, scalar). It needs no scratch.
func ClampMin[T Element, S ScalarArg](dst, src LocalTensor[T], scalar S, count int) {
	formula.Run("ClampMin", formula.Args{Dst: dst.view, Src0: src.view, Scalar: scalarOf(scalar), Count: count}, formula.Params{})
}

// Power sets dst to base to the power of exponent. For int32, its time grows with the largest exponent.
func Power[T Element](dst, base, exponent LocalTensor[T], count int, p ...LibraryParams) {
	runFormula("Power", formula.Args{Dst: dst.view, Src0: base.view, Src1: exponent.view, Count: count}, p)
}

// PowerScalar is [Power] with one exponent for all.
func PowerScalar[T Element, S ScalarArg](dst, base LocalTensor[T], exponent S, count int, p ...LibraryParams) {
	a := formula.Args{Dst: dst.view, Src0: base.view, Scalar: scalarOf(exponent), Count: count, ScalarIsSource: true}
	runFormula("Power", a, p)
}

// PowerOfScalar is [Power] with one base for all.
func PowerOfScalar[T Element, S ScalarArg](dst LocalTensor[T], base S, exponent LocalTensor[T], count int, p ...LibraryParams) {
	a := formula.Args{Dst: dst.view, Src1: exponent.view, Scalar: scalarOf(base), Count: count, ScalarIsSource: true}
	runFormula("Power", a, p)
}

// ExpHighPrecision is the library's overload of [Exp]. It takes that many terms of a Taylor series for the fraction of x.
func ExpHighPrecision[T Element](dst, src LocalTensor[T], taylorExpandLevel, count int, p ...LibraryParams) {
	params := optional(dst.view, p).formula()
	params.TaylorExpandLevel = taylorExpandLevel
	formula.Run("Exp", formula.Args{Dst: dst.view, Src0: src.view, Count: count}, params)
}

// AxpyHighPrecision is the library's overload of [Axpy], which computes half in float32.
func AxpyHighPrecision[T, U Element, S ScalarArg](dst LocalTensor[T], src LocalTensor[U], scalar S, count int, p ...LibraryParams) {
	runFormula("Axpy", formula.Args{Dst: dst.view, Src0: src.view, Scalar: scalarOf(scalar), Count: count}, p)
}

// GetGeluMaxMinTmpSize gives the most and the fewest bytes of scratch for [Gelu] and its faster forms.
func GetGeluMaxMinTmpSize(srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return formulaSizes("Gelu", srcShape, typeSize, false).MaxMin()
}

// GetSwiGLUMaxMinTmpSize gives the most and the fewest bytes of scratch for [SwiGLU].
func GetSwiGLUMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	return formulaSizes("SwiGLU", srcShape, typeSize, isReuseSource).MaxMin()
}

// GetSwiGLUTmpBufferFactorSize gives the scratch of [SwiGLU] as a multiple of a source, and the bytes beside that.
func GetSwiGLUTmpBufferFactorSize(typeSize int) (maxLiveNodeCount, extraBuf int) {
	return formulaSizes("SwiGLU", nil, typeSize, false).Factor()
}

// GetExpMaxMinTmpSize gives the most and the fewest bytes of scratch for [ExpHighPrecision].
func GetExpMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	return formulaSizes("Exp", srcShape, typeSize, isReuseSource).MaxMin()
}

// GetExpTmpBufferFactorSize gives the scratch of [ExpHighPrecision] as a multiple of its source, and the bytes beside that.
func GetExpTmpBufferFactorSize(typeSize int) (maxLiveNodeCount, extraBuf int) {
	return formulaSizes("Exp", nil, typeSize, false).Factor()
}

// GetRoundMaxMinTmpSize gives the most and the fewest bytes of scratch for [Round] on a chip.
func GetRoundMaxMinTmpSize(c *chip.Chip, srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return formula.Sizes("Round", formula.Query{Chip: c, Elements: srcShape.Elements(), TypeSize: typeSize}).MaxMin()
}

// GetRoundTmpBufferFactorSize gives the scratch of [Round] as a multiple of its source, and the bytes beside that.
func GetRoundTmpBufferFactorSize(c *chip.Chip, typeSize int) (maxLiveNodeCount, extraBuf int) {
	return formula.Sizes("Round", formula.Query{Chip: c, TypeSize: typeSize}).Factor()
}

// GetPowerMaxMinTmpSize gives the most and the fewest bytes of scratch for [Power] on a chip. hasScalar is for
// [PowerScalar] and [PowerOfScalar].
func GetPowerMaxMinTmpSize(c *chip.Chip, srcShape tensor.Shape, dtype tensor.DType, hasScalar bool) (maxValue, minValue int) {
	q := formula.Query{Chip: c, Elements: srcShape.Elements(), TypeSize: dtype.Size()}
	return formula.PowerSizes(q, !dtype.IsFloat(), hasScalar).MaxMin()
}

// GetPowerTmpBufferFactorSize gives the scratch of [Power] as a multiple of a source, and the bytes beside that.
func GetPowerTmpBufferFactorSize(c *chip.Chip, dtype tensor.DType, hasScalar bool) (maxLiveNodeCount, extraBuf int) {
	return formula.PowerSizes(formula.Query{Chip: c, TypeSize: dtype.Size()}, !dtype.IsFloat(), hasScalar).Factor()
}
