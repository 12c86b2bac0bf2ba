package softmax

import (
	"fmt"
	"sort"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// queueBytes is what one row takes in one buffer of every queue: src, dst, and a block each of max and sum.
func queueBytes(dtype tensor.DType, pitch int) int { return 2*pitch*dtype.Size() + 2*isa.BlockBytes }

// scratchBytes is what SoftMax needs for one row in ND. Only half needs room for a copy of it.
func scratchBytes(dtype tensor.DType, pitch int) int {
	if dtype == tensor.Float32 {
		pitch = 0
	}
	return GetSoftMaxMinTmpSize(tensor.Shape{pitch}, dtype.Size())
}

func leastBytes(dtype tensor.DType, cols int) int {
	pitch := kit.Pitch(dtype, cols)
	return queueBytes(dtype, pitch) + scratchBytes(dtype, pitch)
}

func longestRow(c *chip.Chip, dtype tensor.DType) int {
	return sort.Search(c.UBTilingBytes, func(cols int) bool { return leastBytes(dtype, cols+1) > c.UBTilingBytes })
}

func checkFits(c *sim.TilingContext, dtype tensor.DType, cols int) error {
	longest, pitch := longestRow(c.Chip, dtype), kit.Pitch(dtype, cols)
	if cols <= longest || c.PastLimits {
		return nil
	}
	return sim.RefuseForUB(fmt.Sprintf("a row of %d", cols), []diag.Buffer{
		{Name: "src", Count: 1, Bytes: pitch * dtype.Size()},
		{Name: "dst", Count: 1, Bytes: pitch * dtype.Size()},
		{Name: "max and sum", Count: 1, Bytes: 2 * isa.BlockBytes},
		{Name: "scratch", Count: 1, Bytes: scratchBytes(dtype, pitch)},
	}, c.Chip.UBTilingBytes, fmt.Sprintf("a row of %d", longest))
}

func limits(c *chip.Chip) (all []sim.Limit) {
	for _, dtype := range dtypes() {
		longest, fixed := longestRow(c, dtype), leastBytes(dtype, 0)
		all = append(all, sim.Limit{
			DType: dtype, Dimension: "row length", Largest: longest,
			Formula: fmt.Sprintf("8 * srcK + %d", fixed), FormulaBytes: leastBytes(dtype, longest),
			Call: sim.Call{Tensors: map[string]*tensor.Tensor{"src": tensor.Must(tensor.Placeholder(dtype, 2, longest))}},
		})
	}
	return all
}
