package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
	"github.com/aicoresim/aicoresim/tensor"
)

// A SoftMaxTiling says how [SoftMax] goes through M rows of K elements in passes. Sizes count elements.
type SoftMaxTiling struct {
	SrcM, SrcK, SrcSize int
	// The shape of max and of sum.
	OutMaxM, OutMaxK, OutMaxSize int
	// One pass's part of the source, and of max and sum.
	SplitM, SplitK, SplitSize    int
	ReduceM, ReduceK, ReduceSize int
	// RangeM whole passes leave TailM rows for a last one.
	RangeM, TailM, TailSplitSize, TailReduceSize int
}

// GetSoftMaxMinTmpSize is the scratch, in bytes, with which [SoftMax] takes one row a pass. It also serves
// [SimpleSoftMax] and [LogSoftMax], as do the other two. The last axis of srcShape is the row as stored. As the
// vendor's does, it gives more than float32 needs in ND, which is 288 B for any row.
func GetSoftMaxMinTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	return sizingOf(softmax.OfSoftMax, dataTypeSize).MinTmpSize(srcShape)
}

// GetSoftMaxMaxTmpSize is the scratch, in bytes, beyond which [SoftMax] gets no faster. It may well exceed UB.
func GetSoftMaxMaxTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	return sizingOf(softmax.OfSoftMax, dataTypeSize).MaxTmpSize(srcShape)
}

// SoftMaxTilingFunc tiles [SoftMax] for a scratch of localWorkSpaceSize bytes, of which it allows a row
// [GetSoftMaxMinTmpSize]. dataTypeSize is that of sum and max. SplitM is 0 if the scratch holds no row.
func SoftMaxTilingFunc(srcShape tensor.Shape, dataTypeSize, localWorkSpaceSize int) SoftMaxTiling {
	return SoftMaxTiling(sizingOf(softmax.OfSoftMax, dataTypeSize).Tiling(srcShape, localWorkSpaceSize))
}

// IsBasicBlockInSoftMax reports whether a tiling has the row length of the basic-block path, and no last pass of fewer
// rows. The path also needs a multiple of 8 rows.
func IsBasicBlockInSoftMax(t SoftMaxTiling) bool { return softmax.IsBasicBlock(softmax.Tiling(t)) }

// A SoftMaxFlashV2Sizing is what the scratch and the tiling of [SoftmaxFlashV2] depend on, apart from the shape.
type SoftMaxFlashV2Sizing struct {
	// DataTypeSize1 is the size of the source's elements, and DataTypeSize2 that of the sum's and the maximum's.
	DataTypeSize1, DataTypeSize2 int
	IsBasicBlock                 bool
	// IsFlashOutputBrc is for [SoftmaxFlashV2WithoutBrc].
	IsFlashOutputBrc bool
}

func (z SoftMaxFlashV2Sizing) kit() softmax.Sizing {
	return softmax.Sizing{Call: softmax.OfFlashV2, ElementBytes: z.DataTypeSize1, StatBytes: z.DataTypeSize2,
		IsBasicBlock: z.IsBasicBlock, IsFlashOutputBrc: z.IsFlashOutputBrc}
}

// GetSoftMaxFlashV2MaxMinTmpSize is the most scratch, in bytes, that speeds [SoftmaxFlashV2] up, and the least it needs.
func GetSoftMaxFlashV2MaxMinTmpSize(srcShape tensor.Shape, z SoftMaxFlashV2Sizing) (maxValue, minValue int) {
	return z.kit().MaxTmpSize(srcShape), z.kit().MinTmpSize(srcShape)
}

// SoftMaxFlashV2TilingFunc tiles [SoftmaxFlashV2] for a scratch of localWorkSpaceSize bytes.
func SoftMaxFlashV2TilingFunc(srcShape tensor.Shape, z SoftMaxFlashV2Sizing, localWorkSpaceSize int) SoftMaxTiling {
	return SoftMaxTiling(z.kit().Tiling(srcShape, localWorkSpaceSize))
}

// GetSoftMaxFlashV3MaxMinTmpSize is the most scratch, in bytes, that speeds [SoftmaxFlashV3] up, and the least it needs.
func GetSoftMaxFlashV3MaxMinTmpSize(srcShape tensor.Shape) (maxValue, minValue int) {
	return flashV3Sizing().MaxTmpSize(srcShape), flashV3Sizing().MinTmpSize(srcShape)
}

// SoftMaxFlashV3TilingFunc tiles [SoftmaxFlashV3] for a scratch of localWorkSpaceSize bytes.
func SoftMaxFlashV3TilingFunc(srcShape tensor.Shape, localWorkSpaceSize int) SoftMaxTiling {
	return SoftMaxTiling(flashV3Sizing().Tiling(srcShape, localWorkSpaceSize))
}

// GetSoftMaxGradMaxMinTmpSize is the most scratch, in bytes, that speeds [SoftmaxGrad] up, and the least it needs. With
// isFront, it is that of [SoftmaxGradFront].
func GetSoftMaxGradMaxMinTmpSize(srcShape tensor.Shape, dataTypeSize int, isFront bool) (maxValue, minValue int) {
	z := gradSizing(dataTypeSize, isFront)
	return z.MaxTmpSize(srcShape), z.MinTmpSize(srcShape)
}

// SoftMaxGradTilingFunc tiles [SoftmaxGrad], or with isFront [SoftmaxGradFront], for localWorkSpaceSize bytes.
func SoftMaxGradTilingFunc(srcShape tensor.Shape, dataTypeSize, localWorkSpaceSize int, isFront bool) SoftMaxTiling {
	return SoftMaxTiling(gradSizing(dataTypeSize, isFront).Tiling(srcShape, localWorkSpaceSize))
}

func sizingOf(call softmax.Call, dataTypeSize int) softmax.Sizing {
	return softmax.Sizing{Call: call, ElementBytes: dataTypeSize, StatBytes: dataTypeSize}
}

func flashV3Sizing() softmax.Sizing {
	return softmax.Sizing{Call: softmax.OfFlashV3, ElementBytes: SizeOf[Half](), StatBytes: SizeOf[float32]()}
}

func gradSizing(dataTypeSize int, isFront bool) softmax.Sizing {
	if isFront {
		return sizingOf(softmax.OfGradFront, dataTypeSize)
	}
	return sizingOf(softmax.OfGrad, dataTypeSize)
}
