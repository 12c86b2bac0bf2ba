package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/formula"
	"github.com/aicoresim/aicoresim/tensor"
)

// Sigmoid sets dst to 1 / (1 + exp(-x)).
func Sigmoid[T Element](dst, src LocalTensor[T], count int, p ...LibraryParams) {
	formula.Run("Sigmoid", dst.view, src.view, count, optional(dst.view, p).formula())
}

// GetSigmoidMaxMinTmpSize gives the bytes of scratch beyond which [Sigmoid] gets no faster, and the fewest that it needs.
func GetSigmoidMaxMinTmpSize(srcShape tensor.Shape, typeSize int, isReuseSource bool) (maxValue, minValue int) {
	s := formula.Sizes("Sigmoid", srcShape.Elements(), typeSize)
	return s.MaxBytes, s.MinBytes
}
