package add

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// vendorLeastPerCore is the part that the stand-in for the vendor's kernel gives a core before it takes another.
const vendorLeastPerCore = 1024

type tiling struct {
	dtype         tensor.DType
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
	t := tiling{dtype: x.DType(), elements: x.Elements(), grain: kit.LineBytes / x.DType().Size(), buffers: c.Tuning("buffers", 2)}
	costs, bytes := estimate.On(c), t.dtype.Bytes(t.elements)
	t.bypassL2 = tuning.On(c, "bypass-l2", !c.LikeVendor && costs.BypassPays(2*bytes, bytes, kit.LineBytes))

	blocks, tile := kit.Blocks(t.elements, vendorLeastPerCore, c.Cores(sim.VectorKernel)), t.largestTile(c)
	if !c.LikeVendor {
		blocks, tile = estimate.Best(kit.Blocks(t.elements, t.grain, c.Cores(sim.VectorKernel)), estimate.Sizes(c, "tile", tile, t.grain),
			func(cores, tile int) float64 { return t.cycles(costs, cores, tile) })
	}
	t.tile = tuning.WholeBlocks(t.dtype, c.Tuning("tile", min(tile, t.share(blocks))))

	main := kit.ForType(t.dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}

func (t *tiling) share(cores int) int { return AlignUp(CeilDiv(t.elements, cores), t.grain) }

func (t *tiling) largestTile(c *sim.TilingContext) int {
	bytesPerElement := 3 * t.buffers * t.dtype.Size()
	if t.dtype == tensor.BFloat16 {
		bytesPerElement += 2 * 4
	}
	largest := tuning.LargestTile(c.Chip, t.dtype, bytesPerElement, 0)
	if largest > t.grain {
		largest -= largest % t.grain
	}
	return largest
}

func (t *tiling) cycles(costs estimate.Chip, cores, tile int) float64 {
	size := float64(t.dtype.Size())
	calls, perRepeat := 1, size/2 // the sources share their banks
	if t.dtype == tensor.BFloat16 {
		calls, perRepeat = 4, 5
	}
	return costs.Launch(cores) + costs.Stream(estimate.Stream{
		Cores: cores, Buffers: t.buffers, Items: t.elements, Share: t.share(cores), Tile: tile,
		LoadBytes: 2 * size, StoreBytes: size, Held: 1,
		Vector: func(n int) float64 { return max(float64(calls+4)*costs.Issue(), costs.Passes(calls, n, perRepeat)) },
	})
}
