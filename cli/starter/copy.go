package main

import . "github.com/aicoresim/aicoresim/ascendc"

// copyElements is DataCopy for any number of elements.
func copyElements[T Element, D, S Tensor[T]](dst D, src S, n int) {
	if bytes := n * SizeOf[T](); bytes%BlockBytes != 0 {
		DataCopyPad(dst, src, DataCopyExtParams{BlockCount: 1, BlockLen: bytes})
	} else {
		DataCopy(dst, src, n)
	}
}
