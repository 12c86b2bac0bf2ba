package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit/softmax"

// SoftMaxShapeInfo is the source as rows. Sizes that are 0 are the tiling's, with no padding.
type SoftMaxShapeInfo struct {
	// SrcM and SrcK are as stored. A row is a multiple of 32 B, and in NZ of 16 elements.
	SrcM, SrcK int
	// OriSrcM and OriSrcK leave out the padding. It takes no part in a row's maximum or sum, but is computed on like
	// the rest, so that dst's padding is overwritten with values of no use.
	OriSrcM, OriSrcK int
}

// SoftMaxParams stand for what Ascend C's overloads and template flags add to a call. Each may be left out.
type SoftMaxParams struct {
	ShapeInfo SoftMaxShapeInfo
	// SharedTmpBuffer is the scratch. Without it, the call takes the UB that the kernel has left free.
	SharedTmpBuffer LocalTensor[uint8]
	// IsReuseSource lets [SoftMaxDstOnly] overwrite a float32 source. Elsewhere it has no effect.
	IsReuseSource bool
	// IsBasicBlock takes a faster path, for a multiple of 8 rows whose length is a multiple of 64, at least 256 B and
	// below 2048. It has no effect in NZ, or on 310B.
	IsBasicBlock bool
	// IsDataFormatNZ says that src and dst are slabs of 16 columns: element (i, j) is at (j/16*SrcM + i)*16 + j%16.
	// A row then takes 4 * (SrcK + 16) B of scratch.
	IsDataFormatNZ bool
}

// SoftMax sets each row of dst to exp(src - max) / sum, computed in float32. dst may be src. sum and max get one block
// for each row, filled with its value. T is half or float32, and U is T or float32.
//
// A tiling that was made for another shape, such as the zero one, is made afresh on the core. The call begins with a
// barrier on pipe V, and does not end with one.
func SoftMax[T, U Element](dst LocalTensor[T], sum, max LocalTensor[U], src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.Run(dst.view, sum.view, max.view, src.view, softmax.Tiling(tiling), p.kit())
}

// SoftMaxDstOnly is the overload of [SoftMax] without sum and max. It has no NZ form.
func SoftMaxDstOnly[T Element](dst, src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.RunDstOnly(dst.view, src.view, softmax.Tiling(tiling), p.kit())
}
