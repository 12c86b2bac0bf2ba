package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/layout"
)

// The calls on tensors of several dimensions. Package layout describes each.

func (*Block) Transpose4D(dst, src devkit.View, tmp frame.Tmp, shape layout.Images, toNHWC bool) {
	layout.Transpose4D(dst, src, tmp, shape, toNHWC)
}

func (*Block) CopySlices(dst, src devkit.View, dstSlices, srcSlices [layout.MaxDims]layout.Slice, dims int) {
	if dims < 0 || dims > layout.MaxDims {
		dims = 0 // which gets its finding
	}
	layout.CopySlices(dst, src, dstSlices[:dims], srcSlices[:dims])
}

func (*Block) CopyNZ2ND(dst, src devkit.View, params layout.Nz2NdParams) {
	layout.CopyNZ2ND(dst, src, params)
}

// TransData takes shapes that are filled up with zeros.
func (*Block) TransData(dst, src devkit.View, tmp frame.Tmp, how int, srcShape, dstShape [7]int) {
	trimmed := func(shape []int) []int {
		for len(shape) > 0 && shape[len(shape)-1] == 0 {
			shape = shape[:len(shape)-1]
		}
		return shape
	}
	layout.TransData(dst, src, tmp, layout.Conversion(how), trimmed(srcShape[:]), trimmed(dstShape[:]))
}

func (*Block) ConfusionTranspose(dst, src devkit.View, tmp frame.Tmp, how int, tiling [18]int) {
	layout.Transpose(dst, src, tmp, layout.TransposeType(how), tiling)
}
