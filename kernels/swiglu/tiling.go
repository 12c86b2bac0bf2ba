package swiglu

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A tiling covers out, which is rows x cols, with rectangles of tileRows x tileCols.
type tiling struct {
	dtype              tensor.DType
	rows, cols         int
	tileRows, tileCols int
	tile               int // elements in a buffer
	buffers            int
	bypassL2           bool
}

func (t *tiling) tilesAcross() int { return CeilDiv(t.cols, t.tileCols) }
func (t *tiling) tiles() int       { return CeilDiv(t.rows, t.tileRows) * t.tilesAcross() }

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c); err != nil || c.Tensors["x"].Elements() == 0 {
		return sim.Plan{}, err
	}
	t := tiling{dtype: c.Tensors["x"].DType()}
	t.rows, t.cols = flatten(c.Call)
	choose := t.choose
	if c.LikeVendor {
		choose = t.tileLikeVendor
	}
	blocks := choose(c, c.Cores(sim.VectorKernel))
	main := kit.ForType(t.dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}

// choose completes the tiling, and returns the blocks.
func (t *tiling) choose(c *sim.TilingContext, mostCores int) int {
	t.buffers = c.Tuning("buffers", 2)
	costs, largest, size := estimate.On(c), t.largestTile(c), t.dtype.Size()
	cores, tile := estimate.Best(mostCores, estimate.Sizes(c, "tile", largest, kit.LineBytes/size), func(cores, tile int) float64 {
		t.cut(tile)
		return t.cycles(costs, min(cores, t.tiles()))
	})
	t.cut(tile)
	// One more repeat puts the two sources of Mul in different banks.
	t.tile = c.Tuning("tile", min(largest, AlignUp(t.tileElements(), 2*kit.Lanes)+kit.Lanes))
	outBytes := t.rows * t.cols * size
	burstBytes := t.tileCols * size
	if t.cols*size%kit.LineBytes != 0 {
		burstBytes |= 1 // it starts within a line
	}
	t.bypassL2 = tuning.On(c, "bypass-l2", costs.BypassPays(2*outBytes, outBytes, burstBytes))
	return min(cores, t.tiles())
}

// cut makes even tiles of up to some elements: whole rows, or else pieces in whole lines.
func (t *tiling) cut(tile int) {
	width, unit := tuning.WholeBlocks(t.dtype, tile), kit.LineBytes/t.dtype.Size()
	if pitch := kit.Pitch(t.dtype, t.cols); pitch <= width {
		t.tileRows, t.tileCols = CeilDiv(t.rows, CeilDiv(t.rows, width/pitch)), t.cols
		return
	}
	unit = min(unit, width)
	// Narrower pieces of several rows may fill a tile better.
	const tries = 4
	best, fewest := *t, math.MaxInt
	for more := range tries {
		t.tileCols = AlignUp(CeilDiv(t.cols, CeilDiv(t.cols, width-width%unit)+more), unit)
		t.tileRows = CeilDiv(t.rows, CeilDiv(t.rows, width/t.tileCols))
		if t.tiles() < fewest {
			best, fewest = *t, t.tiles()
		}
	}
	*t = best
}

func (t *tiling) tileElements() int { return t.tileRows * kit.Pitch(t.dtype, t.tileCols) }

func (t *tiling) cycles(costs estimate.Chip, cores int) float64 {
	size, calls, perRepeat := float64(t.dtype.Size()), 8, 13.0
	if t.dtype == tensor.Float32 {
		calls, perRepeat = 5, 9.5
	}
	merging := 0.0
	if rowBytes := t.dtype.Bytes(t.cols); rowBytes%BlockBytes != 0 {
		merging = float64(t.tileRows) * costs.RaggedRow(cores, rowBytes)
	}
	return costs.Start(cores) + costs.Stream(estimate.Stream{
		Cores: cores, Buffers: t.buffers, Items: t.rows * t.cols, Tile: t.tileElements(),
		Share:     CeilDiv(t.tiles(), cores) * t.tileElements(),
		LoadBytes: 2 * size, StoreBytes: size, Held: 0.5,
		Vector: func(n int) float64 {
			return max(float64(calls+6)*costs.Issue(), costs.Passes(calls, n, perRepeat), merging)
		},
	})
}

// largestTile leaves room for three queues, and the float32 temporaries.
func (t *tiling) largestTile(c *sim.TilingContext) int {
	temporaries := 2
	if t.dtype == tensor.Float32 {
		temporaries = 1
	}
	return tuning.LargestTile(c.Chip, t.dtype, 3*t.buffers*t.dtype.Size()+temporaries*4, 0)
}
