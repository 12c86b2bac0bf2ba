package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
)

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
	// below 2048. The tiling's passes must suit it: see docs/libraries.md. It has no effect in NZ, or on 310B.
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

// SimpleSoftMax is [SoftMax] with each row's sum and maximum given, a block of each.
func SimpleSoftMax[T, U Element](dst LocalTensor[T], sum, max LocalTensor[U], src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.Simple(dst.view, sum.view, max.view, src.view, softmax.Tiling(tiling), p.kit())
}

// LogSoftMax is the logarithm of [SoftMax] to the base 10, as the vendor's is. It always tiles on the core.
func LogSoftMax[T Element](dst, sum, max, src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.Log(dst.view, sum.view, max.view, src.view, softmax.Tiling(tiling), p.kit())
}

// SoftmaxGrad sets dst to (grad - sum(grad * src)) * src, with the sum taken over each row.
func SoftmaxGrad[T Element](dst, grad, src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.Grad(dst.view, grad.view, src.view, softmax.Tiling(tiling), p.kit())
}

// SoftmaxGradFront gives only those sums, a block for each row.
func SoftmaxGradFront[T Element](dst, grad, src LocalTensor[T], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.GradFront(dst.view, grad.view, src.view, softmax.Tiling(tiling), p.kit())
}

// AdjustSoftMaxRes sets to the rows of result whose maximum has the bits from, as a row that was all masked out has. It
// reports whether there was one. The maxima are a block apart or, with isPacked, adjacent.
func AdjustSoftMaxRes[T, U Element, S ScalarArg](result LocalTensor[T], max LocalTensor[U], from uint32, to S, isPacked bool, p SoftMaxParams) bool {
	return softmax.Adjust(result.view, max.view, from, scalarOf(to), isPacked, p.kit())
}

// A SoftmaxFlashState is what an online softmax carries from one stretch of its rows to the next. Each tensor has a block
// for each row. ExpSum may be InExpSum, and Max may be InMax.
type SoftmaxFlashState[T, U Element] struct {
	// IsUpdate is false for the first stretch, which has no use for the last three.
	IsUpdate        bool
	ExpSum, Max     LocalTensor[U]
	InExpSum, InMax LocalTensor[U]
	// ExpMax gets exp(InMax - Max), by which earlier results must be scaled.
	ExpMax LocalTensor[T]
}

func (f SoftmaxFlashState[T, U]) kit() softmax.Flash {
	return softmax.Flash{IsUpdate: f.IsUpdate, ExpSum: f.ExpSum.view, Max: f.Max.view,
		InExpSum: f.InExpSum.view, InMax: f.InMax.view, ExpMax: f.ExpMax.view}
}

// SoftmaxFlashV2 is a step of flash attention's softmax. Max is the largest of InMax and the row, dst is exp(src - Max),
// and ExpSum is ExpMax * InExpSum plus dst's sum. dst may be src. With IsBasicBlock, a first step overwrites a float32
// src, and an update may overwrite InExpSum.
func SoftmaxFlashV2[T, U Element](dst, src LocalTensor[T], f SoftmaxFlashState[T, U], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.FlashV2(dst.view, src.view, f.kit(), false, devkit.View{}, softmax.Tiling(tiling), p.kit())
}

// SoftmaxFlashV2WithoutBrc is SOFTMAX_OUTPUT_WITHOUT_BRC: the state has one element for each row. An update also gives
// the maxima of src alone, unless outReduceMax is the zero tensor.
func SoftmaxFlashV2WithoutBrc[T, U Element](dst LocalTensor[T], outReduceMax LocalTensor[U], src LocalTensor[T], f SoftmaxFlashState[T, U], tiling SoftMaxTiling, p SoftMaxParams) {
	softmax.FlashV2(dst.view, src.view, f.kit(), true, outReduceMax.view, softmax.Tiling(tiling), p.kit())
}

// A SoftmaxFlashShift is the running mean of [SoftmaxFlashV3], a block for each row.
type SoftmaxFlashShift struct {
	Mean, InMean LocalTensor[float32]
	// LoopCnt is the number of this stretch, from 1. Ascend C's default for Alpha is 0.9375.
	LoopCnt int
	Alpha   float32
}

// SoftmaxFlashV3 is [SoftmaxFlashV2] for scores from which Alpha times the mean of each eighth of a row was taken, to keep
// them within half's range. It puts that back. A row is a multiple of 64 elements, from 512 on.
func SoftmaxFlashV3(dst, src LocalTensor[Half], f SoftmaxFlashState[Half, float32], s SoftmaxFlashShift, tiling SoftMaxTiling, p SoftMaxParams) {
	shift := softmax.Shift{Mean: s.Mean.view, InMean: s.InMean.view, LoopCnt: s.LoopCnt, SplitMeanCnt: 8, Alpha: s.Alpha}
	softmax.FlashV3(dst.view, src.view, f.kit(), shift, softmax.Tiling(tiling), p.kit())
}
