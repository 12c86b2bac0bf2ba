package main

import . "github.com/aicoresim/aicoresim/ascendc"

// blockBytes is the unit in which DataCopy moves data.
const blockBytes = 32

// copyElements is DataCopy for any number of elements.
func copyElements[T Element, D, S Tensor[T]](dst D, src S, n int) {
	if bytes := n * SizeOf[T](); bytes%blockBytes != 0 {
		DataCopyPad(dst, src, DataCopyExtParams{BlockCount: 1, BlockLen: bytes})
	} else {
		DataCopy(dst, src, n)
	}
}
