package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/isa"
)

// What WholeReduceMax and WholeReduceMin write for each repeat. An index is the lane within the repeat, the lowest on
// ties, as integer bits.
const (
	ORDER_VALUE_INDEX = isa.OrderValueIndex
	ORDER_INDEX_VALUE = isa.OrderIndexValue
	ORDER_ONLY_VALUE  = isa.OrderOnlyValue
	ORDER_ONLY_INDEX  = isa.OrderOnlyIndex
)

// WholeReduceSum writes one sum for each repeat. Sums are a binary tree of neighbours, rounded to T at every level.
func WholeReduceSum[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.WholeReduceSum, dst.view, src.view, extentOf(&e))
}

// WholeReduceMax writes each repeat's maximum, its index, or both.
func WholeReduceMax[T Element, E Extent](dst, src LocalTensor[T], e E, order ReduceOrder) {
	devkit.Ordered(isa.WholeReduceMax, dst.view, src.view, order, extentOf(&e))
}

// WholeReduceMin writes each repeat's minimum, its index, or both.
func WholeReduceMin[T Element, E Extent](dst, src LocalTensor[T], e E, order ReduceOrder) {
	devkit.Ordered(isa.WholeReduceMin, dst.view, src.view, order, extentOf(&e))
}

// BlockReduceSum writes eight sums for each repeat, one per block.
func BlockReduceSum[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.BlockReduceSum, dst.view, src.view, extentOf(&e))
}

// BlockReduceMax writes eight maxima for each repeat, one per block.
func BlockReduceMax[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.BlockReduceMax, dst.view, src.view, extentOf(&e))
}

// BlockReduceMin writes eight minima for each repeat, one per block.
func BlockReduceMin[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.BlockReduceMin, dst.view, src.view, extentOf(&e))
}

// PairReduceSum writes the sum of each two neighbours.
func PairReduceSum[T Element, E Extent](dst, src LocalTensor[T], e E) {
	devkit.Unary(isa.PairReduceSum, dst.view, src.view, extentOf(&e))
}

// ReduceSum sets dst[0] to the sum of any number of elements. A [Repeat] may have more than 255 repeats. work needs one
// element for each repeat, rounded up to a block, and may be src. The call stalls the scalar unit until the vector unit
// has drained, unless a Repeat has more repeats than lanes.
//
// On A2 and A3 a count adds the repeats' sums in turn, and leaves work unused. Otherwise the whole repeats are summed as
// a tree and a count's tail is added last, for which the mask must be in normal mode.
func ReduceSum[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	reduce.Sum(dst.view, src.view, work.view, extentOf(&e))
}

// ReduceMax sets dst[0] to the largest of any number of elements. A [Repeat] may have more than 255 repeats. work needs
// two elements for each repeat, rounded up to a block. The mask must be in normal mode, and is not restored.
//
// The call stalls the scalar unit until the vector unit has drained.
func ReduceMax[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	reduce.Max(dst.view, src.view, work.view, false, extentOf(&e))
}

// ReduceMin is [ReduceMax] for the smallest element.
func ReduceMin[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	reduce.Min(dst.view, src.view, work.view, false, extentOf(&e))
}

// ReduceMaxWithIndex is [ReduceMax] with Ascend C's calIndex: dst[1] gets the element's lowest index in src as integer
// bits, which for half end at 65535. work needs as much again for every further round.
//
// A single repeat is one vector instruction, which needs no work and sets no flag.
func ReduceMaxWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	reduce.Max(dst.view, src.view, work.view, true, extentOf(&e))
}

// ReduceMinWithIndex is [ReduceMaxWithIndex] for the smallest element.
func ReduceMinWithIndex[T Element, E Extent](dst, src, work LocalTensor[T], e E) {
	reduce.Min(dst.view, src.view, work.view, true, extentOf(&e))
}
