package matmul

import (
	"slices"

	"github.com/aicoresim/aicoresim/tensor"
)

// batchOf is the axes that count a tensor's matrices.
func batchOf(t *tensor.Tensor) tensor.Shape {
	if t == nil || t.Rank() < 2 {
		return nil
	}
	return slices.Clone(t.Shape()[:t.Rank()-2])
}

// broadcast joins two batches as NumPy does, from the last axis on, and reports whether they agree.
func broadcast(a, b tensor.Shape) (both tensor.Shape, agree bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	both, agree = slices.Clone(a), true
	for i, size := range b {
		if axis := &both[len(a)-len(b)+i]; *axis == 1 {
			*axis = size
		} else if size != 1 && size != *axis {
			agree = false
		}
	}
	return both, agree
}

// matrixFor is the matrix of an input's batch that one matrix of the result takes.
func matrixFor(product int, input, result tensor.Shape) (matrix int) {
	for back, stride := 1, 1; back <= len(input); back++ {
		own, all := input[len(input)-back], result[len(result)-back]
		matrix += product % all % own * stride
		product, stride = product/all, stride*own
	}
	return matrix
}
