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

// GetSoftMaxMinTmpSize is the scratch, in bytes, with which [SoftMax] takes one row a pass. The last axis of srcShape
// is the row as stored. As the vendor's does, it gives more than float32 needs in ND, which is 288 B for any row.
func GetSoftMaxMinTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	return softmax.MinTmpSize(srcShape, dataTypeSize)
}

// GetSoftMaxMaxTmpSize is the scratch, in bytes, beyond which [SoftMax] gets no faster. It may well exceed UB.
func GetSoftMaxMaxTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	return softmax.MaxTmpSize(srcShape, dataTypeSize)
}

// SoftMaxTilingFunc tiles [SoftMax] for a scratch of localWorkSpaceSize bytes, of which it allows a row
// [GetSoftMaxMinTmpSize]. SplitM is 0 if that holds no row.
func SoftMaxTilingFunc(srcShape tensor.Shape, dataTypeSize, localWorkSpaceSize int) SoftMaxTiling {
	return SoftMaxTiling(softmax.NewTiling(srcShape, dataTypeSize, localWorkSpaceSize))
}

// IsBasicBlockInSoftMax reports whether a tiling has the row length of the basic-block path, and no last pass of fewer
// rows. The path also needs a multiple of 8 rows.
func IsBasicBlockInSoftMax(t SoftMaxTiling) bool { return softmax.IsBasicBlock(softmax.Tiling(t)) }
