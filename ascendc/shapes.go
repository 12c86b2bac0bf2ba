package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit/filter"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/shape"
	"github.com/aicoresim/aicoresim/tensor"
)

// Broadcast repeats src along an axis on which it has one element. The shapes have one or two dimensions. Along axis 0 a
// row fills whole blocks; along axis 1 it need not, and dst has no padding.
func Broadcast[T Element](dst, src LocalTensor[T], dstShape, srcShape tensor.Shape, axis int, p ...LibraryParams) {
	shape.Broadcast(dst.view, src.view, dstShape, srcShape, axis, scratchOf(dst, p))
}

// GetBroadCastMaxMinTmpSize gives the bytes of scratch beyond which [Broadcast] gets no faster, and the fewest it needs.
// These are the vendor's figures, of which the first is below the second for a short column.
func GetBroadCastMaxMinTmpSize(c *chip.Chip, srcShape, dstShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return shape.BroadcastSizes(c, srcShape, dstShape, typeSize).MaxMin()
}

// Arange sets dst to first, first + step, and so on. Beyond one block, it writes whole ones. It takes no scratch.
func Arange[T Element, S ScalarArg](dst LocalTensor[T], first, step S, count int) {
	shape.Arange(dst.view, scalarOf(first), scalarOf(step), count)
}

// CumSumInfo is Outter rows of Inner elements, which fill whole blocks.
type CumSumInfo struct {
	Outter, Inner int
	// IsLastAxis sums along the rows, and not down the columns.
	IsLastAxis bool
}

// CumSum gives running sums, computed in float32. lastRow, unless it is the zero tensor, gets dst's last row too.
func CumSum[T Element](dst, lastRow, src LocalTensor[T], info CumSumInfo, p ...LibraryParams) {
	shape.CumSum(dst.view, src.view, shape.CumSumParams{Outter: info.Outter, Inner: info.Inner, IsLastAxis: info.IsLastAxis,
		LastRow: lastRow.view, Tmp: scratchOf(dst, p)})
}

// GetCumSumMaxMinTmpSize gives the scratch of [CumSum].
func GetCumSumMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isLastAxis bool) (maxValue, minValue int) {
	return shape.CumSumSizes(srcShape, typeSize, isLastAxis).MaxMin()
}

// The tilings of [Pad] and [UnPad] have Ascend C's fields.
type (
	PadTiling   = shape.PadTiling
	UnPadTiling = shape.UnPadTiling
)

// Pad fills up each row to whole blocks, with leftPad and rightPad elements of a value. Rows that are stored in whole
// blocks already stay in place, and take only rightPad, from their original length on.
func Pad[T Element, S ScalarArg](dst, src LocalTensor[T], leftPad, rightPad int, value S, tiling PadTiling, p ...LibraryParams) {
	shape.Pad(dst.view, src.view, leftPad, rightPad, scalarOf(value), tiling, scratchOf(dst, p))
}

// GetPadMaxMinTmpSize gives the scratch of [Pad].
func GetPadMaxMinTmpSize(srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return shape.PadSizes(srcShape, typeSize).MaxMin()
}

// PadTilingFunc tiles [Pad] for the source as stored, and without its padding.
func PadTilingFunc(srcShape, oriSrcShape tensor.Shape, stackBufferSize, typeSize int) PadTiling {
	return shape.TilePad(srcShape, oriSrcShape, stackBufferSize, typeSize)
}

// UnPad drops the last rightPad elements of each row, and closes the gaps. On the 310P it writes whole blocks.
func UnPad[T Element](dst, src LocalTensor[T], rightPad int, tiling UnPadTiling, p ...LibraryParams) {
	shape.UnPad(dst.view, src.view, rightPad, tiling, scratchOf(dst, p))
}

// GetUnPadMaxMinTmpSize gives the scratch of [UnPad].
func GetUnPadMaxMinTmpSize(c *chip.Chip, srcShape tensor.Shape, typeSize int) (maxValue, minValue int) {
	return shape.UnPadSizes(c, srcShape, typeSize).MaxMin()
}

// UnPadTilingFunc tiles [UnPad].
func UnPadTilingFunc(srcShape tensor.Shape, stackBufferSize, typeSize int) UnPadTiling {
	return shape.TileUnPad(srcShape, stackBufferSize, typeSize)
}

// A MaskShapeInfo is FirstAxis rows of a source and of its mask. If the mask's rows are longer than the source needs,
// they fill whole blocks.
type MaskShapeInfo struct{ FirstAxis, SrcLastAxis, MaskLastAxis int }

// SelectWithBytesMaskParams are [LibraryParams] for [SelectWithBytesMask].
type SelectWithBytesMaskParams struct {
	SharedTmpBuffer LocalTensor[uint8]
	// IsScalarFirst takes the scalar where the mask is 0, and src where it is not.
	IsScalarFirst bool
	// IsReuseMask lets the call overwrite a mask whose rows are longer than the source's.
	IsReuseMask bool
}

// SelectWithBytesMask takes src where an element of the mask is 0, and the scalar elsewhere. U is an integer type.
func SelectWithBytesMask[T, U Element, S ScalarArg](dst, src LocalTensor[T], scalar S, mask LocalTensor[U], info MaskShapeInfo, params ...SelectWithBytesMaskParams) {
	p := optional(dst.view, params)
	filter.Select(dst.view, src.view, scalarOf(scalar), mask.view, filter.SelectParams{Info: filter.ShapeInfo(info),
		IsScalarFirst: p.IsScalarFirst, IsReuseMask: p.IsReuseMask, Tmp: tmpOf(p.SharedTmpBuffer)})
}

// GetSelectMaxMinTmpSize gives the scratch of [SelectWithBytesMask].
func GetSelectMaxMinTmpSize(srcShape, maskShape tensor.Shape, maskTypeSize int, isReuseMask bool) (maxValue, minValue int) {
	return filter.SelectSizes(srcShape, maskShape, maskTypeSize, isReuseMask).MaxMin()
}

// DropOut sets dst to src / keepProb where the mask is 1, and to 0 elsewhere. The mask has a byte for each element if its
// rows are long enough for that, and otherwise a bit. One with longer rows than it needs may be overwritten.
func DropOut[T Element](dst, src LocalTensor[T], mask LocalTensor[uint8], keepProb float32, info MaskShapeInfo, p ...LibraryParams) {
	filter.DropOut(dst.view, src.view, mask.view, keepProb, filter.ShapeInfo(info), filter.ByShape, scratchOf(dst, p))
}

// GetDropOutMaxMinTmpSize gives the scratch of [DropOut].
func GetDropOutMaxMinTmpSize(srcShape tensor.Shape) (maxValue, minValue int) {
	return filter.DropOutSizes(srcShape.Elements()).MaxMin()
}

func scratchOf[T Element](dst LocalTensor[T], p []LibraryParams) frame.Tmp {
	return tmpOf(optional(dst.view, p).SharedTmpBuffer)
}
