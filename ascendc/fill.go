package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// Duplicate fills dst with a scalar.
func Duplicate[T Element, S ScalarArg, E Extent](dst LocalTensor[T], scalar S, e E) {
	devkit.Duplicate(dst.view, scalarOf(scalar), extentOf(&e))
}

// CreateVecIndex fills dst with first, first + 1, and so on.
//
// Except on 310B it is a library sequence, which needs the mask in normal mode: the scalar unit writes the first block,
// and each further block and repeat is an Adds on the one before.
func CreateVecIndex[T Element, S ScalarArg, E Extent](dst LocalTensor[T], first S, e E) {
	devkit.CreateVecIndex(dst.view, scalarOf(first), extentOf(&e))
}
