package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/fill"
)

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

// InitGlobalMemory sets count elements of GM to a value, as Fill does in Ascend C. A cube core does nothing.
//
// It stores from the UB above the kernel's buffers. So whatever uses those bytes next must wait for MTE3: a buffer that is
// made later, or a fill with another value.
func InitGlobalMemory[T Element, S ScalarArg](dst GlobalTensor[T], count int, value S) {
	fill.InitGlobalMemory(dst.view, count, scalarOf(value))
}

// InitOutput is the older [InitGlobalMemory], which stores smaller pieces and ends without a barrier on MTE3.
func InitOutput[T Element, S ScalarArg](dst GlobalTensor[T], count int, value S) {
	fill.InitOutput(dst.view, count, scalarOf(value))
}
