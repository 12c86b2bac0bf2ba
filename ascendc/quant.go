package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/quant"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Factor is a scale or an offset: [PerTensor] or [PerChannel].
type Factor struct{ kit quant.Factor }

// PerTensor is one value for all elements.
func PerTensor[S ScalarArg](value S) Factor { return Factor{quant.Factor{Value: scalarOf(value)}} }

// PerChannel is a value for each channel.
func PerChannel[T Element](values LocalTensor[T]) Factor {
	return Factor{quant.Factor{Channels: values.view, IsTensor: true}}
}

// QuantParams are the rest of a call of [AscendQuant].
type QuantParams struct {
	SharedTmpBuffer LocalTensor[uint8]
	// ScaleCount is the number of channels, and so the length of a row, if the scale is PerChannel. It is a multiple of 32.
	ScaleCount int
}

// AscendQuant sets dst to src * scale + offset, computed in half and rounded to nearest. Channels of float32 are left
// as half, as on a chip, so load them again for the next call.
func AscendQuant[T Element](dst LocalTensor[int8], src LocalTensor[T], scale, offset Factor, count int, p ...QuantParams) {
	params := optional(dst.view, p)
	quant.Quant(quant.Args{
		Dst: dst.view, Src: src.view, Scale: scale.kit, Offset: offset.kit,
		ScaleCount: params.ScaleCount, OffsetCount: params.ScaleCount, Count: count,
	}, tmpOf(params.SharedTmpBuffer))
}

// DequantParams give the source of [AscendDequant] as rows.
type DequantParams struct {
	// There are M rows of N elements, a multiple of 8. The first CalCount of each are scaled.
	M, N, CalCount  int
	SharedTmpBuffer LocalTensor[uint8]
	// MultiRow is DEQUANT_WITH_MULTI_ROW. Without it, a single row that is a multiple of CalCount is cut into rows of
	// that length, if they are whole blocks of dst.
	MultiRow bool
}

// AscendDequant sets dst to src * deqScale, computed in float32. Each row of dst starts on a block.
//
// float32 and bfloat16 take a scale of either of those types. half takes channels of uint64, each with a float32 in its
// low half.
func AscendDequant[T Element](dst LocalTensor[T], src LocalTensor[int32], deqScale Factor, p DequantParams) {
	quant.Dequant(quant.DequantArgs{
		Dst: dst.view, Src: src.view, Scale: deqScale.kit, M: p.M, N: p.N, CalCount: p.CalCount, MultiRow: p.MultiRow,
	}, tmpOf(p.SharedTmpBuffer))
}

// AntiQuantParams give the source of [AscendAntiQuant] as a matrix.
type AntiQuantParams struct {
	// The source is K rows of N channels or, with IsTranspose, N rows of K.
	K, N        int
	IsTranspose bool
	// Groups divides K into stretches with factors of their own, which are laid out like the source. 0 is 1.
	Groups          int
	SharedTmpBuffer LocalTensor[uint8]
}

// AscendAntiQuant sets dst, of half or bfloat16, to (src + offset) * scale. Channels have the type of dst. The zero
// Factor is no offset.
func AscendAntiQuant[T, U Element](dst LocalTensor[T], src LocalTensor[U], offset, scale Factor, p AntiQuantParams) {
	quant.AntiQuant(quant.AntiQuantArgs{
		Dst: dst.view, Src: src.view, Offset: offset.kit, Scale: scale.kit, HasOffset: offset != Factor{},
		Count: p.K * p.N, K: p.K, Groups: p.Groups, IsTranspose: p.IsTranspose,
	}, tmpOf(p.SharedTmpBuffer))
}

// GetAscendQuantMaxMinTmpSize gives the most bytes of scratch that are of use to [AscendQuant], and the fewest.
func GetAscendQuantMaxMinTmpSize(srcShape tensor.Shape) (maxValue, minValue int) {
	return quant.Sizes(srcShape.Elements()).MaxMin()
}

// GetAscendDequantMaxMinTmpSize does so for [AscendDequant], with a source of one or two dimensions.
func GetAscendDequantMaxMinTmpSize(srcShape tensor.Shape) (maxValue, minValue int) {
	return quant.DequantSizes(srcShape).MaxMin()
}

// GetAscendAntiQuantMaxMinTmpSize does so for [AscendAntiQuant]. A scale that is [PerTensor] has the shape {1}.
func GetAscendAntiQuantMaxMinTmpSize(srcShape, scaleShape tensor.Shape, isTranspose bool, output tensor.DType) (maxValue, minValue int) {
	return quant.AntiQuantSizes(srcShape, scaleShape, isTranspose, output).MaxMin()
}
