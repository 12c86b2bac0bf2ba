package ascendc

import "github.com/aicoresim/aicoresim/isa"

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
	run(vector(isa.WholeReduceSum, dst.v, src.v, view{}), e)
}

// WholeReduceMax writes each repeat's maximum, its index, or both.
func WholeReduceMax[T Element, E Extent](dst, src LocalTensor[T], e E, order ReduceOrder) {
	run(ordered(isa.WholeReduceMax, dst.v, src.v, order), e)
}

// WholeReduceMin writes each repeat's minimum, its index, or both.
func WholeReduceMin[T Element, E Extent](dst, src LocalTensor[T], e E, order ReduceOrder) {
	run(ordered(isa.WholeReduceMin, dst.v, src.v, order), e)
}

func ordered(op isa.Op, dst, src view, order ReduceOrder) *Core {
	k := vector(op, dst, src, view{})
	k.in.Order = order
	return k
}

// BlockReduceSum writes eight sums for each repeat, one per block.
func BlockReduceSum[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.BlockReduceSum, dst.v, src.v, view{}), e)
}

// BlockReduceMax writes eight maxima for each repeat, one per block.
func BlockReduceMax[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.BlockReduceMax, dst.v, src.v, view{}), e)
}

// BlockReduceMin writes eight minima for each repeat, one per block.
func BlockReduceMin[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.BlockReduceMin, dst.v, src.v, view{}), e)
}

// PairReduceSum writes the sum of each two neighbours.
func PairReduceSum[T Element, E Extent](dst, src LocalTensor[T], e E) {
	run(vector(isa.PairReduceSum, dst.v, src.v, view{}), e)
}
