package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/filter"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/shape"
)

// The libraries of packages shape and filter, which describe each.

func (*Block) Broadcast(dst, src devkit.View, dims, axis int, dstShape, srcShape [2]int, tmp frame.Tmp) {
	dims = min(max(dims, 0), len(dstShape))
	shape.Broadcast(dst, src, dstShape[:dims], srcShape[:dims], axis, tmp)
}

func (*Block) Arange(dst devkit.View, first, step devkit.Scalar, count int) {
	shape.Arange(dst, first, step, count)
}

func (*Block) CumSum(dst, src devkit.View, p shape.CumSumParams) { shape.CumSum(dst, src, p) }

func (*Block) Pad(dst, src devkit.View, left, right int, value devkit.Scalar, tiling shape.PadTiling, tmp frame.Tmp) {
	shape.Pad(dst, src, left, right, value, tiling, tmp)
}

func (*Block) UnPad(dst, src devkit.View, right int, tiling shape.UnPadTiling, tmp frame.Tmp) {
	shape.UnPad(dst, src, right, tiling, tmp)
}

func (*Block) SelectWithBytesMask(dst, src devkit.View, scalar devkit.Scalar, mask devkit.View, p filter.SelectParams) {
	filter.Select(dst, src, scalar, mask, p)
}

func (*Block) DropOut(dst, src, mask devkit.View, keepProb float32, info filter.ShapeInfo, mode filter.DropOutMode, tmp frame.Tmp) {
	filter.DropOut(dst, src, mask, keepProb, info, mode, tmp)
}
