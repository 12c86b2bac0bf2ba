package host

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit/softmax"
	"github.com/aicoresim/aicoresim/isa"
)

// A SoftMaxPlan answers all of SoftMax's tiling calls.
type SoftMaxPlan struct {
	Tiling                   softmax.Tiling
	MinTmpBytes, MaxTmpBytes int
}

// PlanSoftMax takes a shape of 8 bytes for each dimension.
func (c *Calls) PlanSoftMax(dims []byte, sizing softmax.Sizing, scratchBytes int) SoftMaxPlan {
	shape := shapeOf(dims)
	if len(shape) == 0 || !isCountable(shape) || !sizing.HasFloatSizes() {
		c.RefuseCall(invalidParam, fmt.Sprintf("SoftMax cannot be tiled for the shape %v, in elements of %d B", []int(shape), sizing.ElementBytes),
			"give a shape of 1 to 2^32 - 1 elements, of 2 or 4 B")
		return SoftMaxPlan{}
	}
	return SoftMaxPlan{
		Tiling:      sizing.Tiling(shape, scratchBytes),
		MinTmpBytes: min(sizing.MinTmpSize(shape), math.MaxUint32),
		MaxTmpBytes: min(sizing.MaxTmpSize(shape), math.MaxUint32),
	}
}

// IsBasicBlockInSoftMax reports whether a tiling suits the basic-block path.
func (c *Calls) IsBasicBlockInSoftMax(tiling softmax.Tiling, elementBytes int) bool {
	tiling.OutMaxK = isa.BlockBytes / max(1, elementBytes)
	return softmax.IsBasicBlock(tiling)
}
