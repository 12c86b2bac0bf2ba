package add

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// leastPerCore keeps a small input on few cores, since each one adds to the launch.
const leastPerCore = 1024

type tiling struct {
	elements      int
	grain         int // a line of GM: the cores' parts and the default tile are multiples of it
	tile, buffers int
	bypassL2      bool
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	x := c.Tensors["x"]
	if err := validate(c); err != nil || x.Elements() == 0 {
		return sim.Plan{}, err
	}
	dtype := x.DType()
	t := tiling{elements: x.Elements(), grain: kit.LineBytes / dtype.Size()}
	t.buffers, t.bypassL2 = c.Tuning("buffers", 2), c.Tuning("bypass-l2", 0) == 1
	blocks := kit.Blocks(t.elements, leastPerCore, c.Cores(sim.VectorKernel))

	bytesPerElement := 3 * t.buffers * dtype.Size()
	if dtype == tensor.BFloat16 {
		bytesPerElement += 2 * 4
	}
	largest := tuning.LargestTile(c.Chip, dtype, bytesPerElement, 0)
	if largest > t.grain {
		largest -= largest % t.grain
	}
	t.tile = tuning.WholeBlocks(dtype, c.Tuning("tile", min(largest, AlignUp(CeilDiv(t.elements, blocks), t.grain))))

	main := kit.ForType(dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}
