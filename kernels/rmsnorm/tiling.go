package rmsnorm

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// shortRow is the longest row of which the vendor puts several in a tile.
	shortRow = 2000
	// maxRows is the most rows in a tile: a repeat each, and whole groups of 8 for Brcb.
	maxRows = 248
	// The float32 that hold each row's sum, and the block over which Brcb spreads its inverse RMS.
	sumsBytes, inversesBytes = maxRows * 4, maxRows * isa.BlockBytes
)

type tiling struct {
	rows, cols, pitch int
	grain             int // rows that must stay on one core
	tile, buffers     int
	// tileRows is the number of whole rows in a tile, or 0 if not even one fits.
	tileRows int
	// broadcast says that a tile's scales stay in the vector unit.
	broadcast bool
	// likeVendor adds the passes in which the vendor's kernel differs where it broadcasts: see vendor.go.
	likeVendor bool
	// saturates says that a sum of squares may stop at the largest float32, so a second one is taken of a shrunken x.
	saturates bool
	bypassL2  bool
	epsilon   float64
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	x := c.Tensors["x"]
	if err := validate(c); err != nil || x.Elements() == 0 {
		return sim.Plan{}, err
	}
	dtype, cols := x.DType(), c.Tensors["gamma"].Elements()
	t := tiling{rows: x.Elements() / cols, cols: cols, pitch: kit.Pitch(dtype, cols), grain: kit.RowGrain(c.Chip, dtype, cols)}
	t.buffers, t.bypassL2, t.epsilon = c.Tuning("buffers", 1), c.Tuning("bypass-l2", 0) == 1, c.Float("epsilon")
	t.saturates = kit.SaturatesFloat32(c.Chip, dtype)
	blocks := kit.Blocks(t.rows, t.grain, c.Cores(sim.VectorKernel))
	share := CeilDiv(CeilDiv(t.rows, t.grain), blocks) * t.grain

	canBroadcast := t.pitch <= shortRow && !t.saturates &&
		isa.Supports(c.Chip, isa.Brcb, tensor.Float32) && !isa.Has(c.Chip, isa.SoftwareBrcb)
	t.likeVendor = c.LikeVendor && canBroadcast
	t.tile = tuning.WholeBlocks(dtype, c.Tuning("tile", defaultTile(c, &t, share)))
	t.tileRows = min(t.tile/t.pitch, maxRows, share)
	t.broadcast = canBroadcast && t.tileRows > 1
	t.likeVendor = t.likeVendor && t.broadcast

	main := kit.ForType(dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}

// defaultTile is for a core that has share rows.
func defaultTile(c *sim.TilingContext, t *tiling, share int) int {
	dtype := c.Tensors["x"].DType()
	bytesPerElement := 2*t.buffers*dtype.Size() + 2*4 // the queues, gamma and the squares
	if dtype != tensor.Float32 {
		bytesPerElement += 4
	}
	reserved := sumsBytes
	if t.saturates {
		reserved += sumsBytes
	}
	if t.pitch > shortRow {
		return min(t.pitch, tuning.LargestTile(c.Chip, dtype, bytesPerElement, reserved))
	}
	if t.likeVendor {
		bytesPerElement += CeilDiv(partialBytes, t.pitch)
	}
	largest := tuning.LargestTile(c.Chip, dtype, bytesPerElement, reserved+inversesBytes)
	return min(largest, max(tuning.MinTile, min(share, maxRows)*t.pitch))
}
