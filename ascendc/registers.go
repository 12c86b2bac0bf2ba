package ascendc

import "github.com/aicoresim/aicoresim/tensor"

// SetPadValue sets what [DataCopyPad] pads with while IsPad is off. A load with IsPad on sets it anew.
func SetPadValue[T Element, S ScalarArg](k *Core, value S) {
	k.kit().SetPadValue(scalarOf(value), tensor.DTypeOf[T]())
}

// SetOverflow makes results that are too large Inf, or else saturates them, for the rest of the kernel. On A2 and A3,
// float32 never saturates.
func (k *Core) SetOverflow(infNaN bool) { k.kit().SetOverflow(infNaN) }

// GetReduceRepeatSumSpr (once GetAccVal) gives the result of the last [ReduceSum] by count without a read of UB.
func GetReduceRepeatSumSpr[T Element](k *Core) Scalar {
	return Scalar(k.kit().AccVal(tensor.DTypeOf[T]()))
}

// GetReduceRepeatMaxMinSpr (once GetReduceMaxMinCount) waits for pipe V and gives the winner of all the repeats of the
// last [WholeReduceMax] or [WholeReduceMin], which must be contiguous and have a mask in normal mode. After [ReduceMax]
// or [ReduceMin] it gives their result.
func GetReduceRepeatMaxMinSpr[T Element](k *Core) Scalar {
	value, _ := k.kit().Extreme(tensor.DTypeOf[T](), false)
	return Scalar(value)
}

// GetReduceRepeatMaxMinSprWithIndex also gives the winner's lowest index in the instruction's source.
func GetReduceRepeatMaxMinSprWithIndex[T Element](k *Core) (value, index Scalar) {
	v, i := k.kit().Extreme(tensor.DTypeOf[T](), true)
	return Scalar(v), Scalar(i)
}
