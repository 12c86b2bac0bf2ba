package swiglu

import (
	. "github.com/aicoresim/aicoresim/ascendc"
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
	cores := c.Cores(sim.VectorKernel)
	t := cut(c, c.Tuning("buffers", defaultBuffers(c, cores)), cores)
	t.bypassL2 = c.Tuning("bypass-l2", defaultBypass(c, &t)) == 1
	main := kit.ForType(t.dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: min(cores, t.tiles()), Main: func(k *Core) { main(k, &t) }}}, nil
}

// defaultBuffers drops the second buffer where the room that it frees leaves each core a single tile, and none idle.
func defaultBuffers(c *sim.TilingContext, cores int) int {
	if single, double := cut(c, 1, cores), cut(c, 2, cores); single.tiles() == cores && double.tiles() > cores {
		return 1
	}
	return 2
}

// defaultBypass keeps x out of L2 where it would push out an output that fits. Halves that share lines do need L2.
func defaultBypass(c *sim.TilingContext, t *tiling) int {
	halfBytes := t.cols * t.dtype.Size()
	outBytes := t.rows * halfBytes
	if outBytes <= c.Chip.L2Bytes && 3*outBytes > c.Chip.L2Bytes && halfBytes%kit.LineBytes == 0 {
		return 1
	}
	return 0
}

// cut tries widths downward in steps of 512 B, each with as many rows as fit, until all do. It keeps the rectangle that
// uses the most cores, and then the fewest tiles. So a small input stays on few cores, which start sooner.
func cut(c *sim.TilingContext, buffers, cores int) tiling {
	t := tiling{dtype: c.Tensors["x"].DType(), buffers: buffers}
	t.rows, t.cols = flatten(c.Call)
	t.tile = c.Tuning("tile", tuning.LargestTile(c.Chip, t.dtype, bytesPerElement(t.dtype, buffers), 0))

	step, width := kit.LineBytes/t.dtype.Size(), min(t.cols, tuning.WholeBlocks(t.dtype, t.tile))
	if step < width && width < t.cols {
		width -= width % step
	}
	var best tiling
	for ; width > 0 && t.tileRows < t.rows; width = (width - 1) / step * step {
		t.tileCols, t.tileRows = width, min(t.rows, t.tile/kit.Pitch(t.dtype, width))
		if best.tile == 0 || better(t.tiles(), best.tiles(), cores) {
			best = t
		}
	}
	return best
}

func better(tiles, than, cores int) bool {
	if min(tiles, than) < cores {
		return tiles > than
	}
	return tiles < than
}

// bytesPerElement is the UB that one output element takes: three queues, and the float32 temporaries.
func bytesPerElement(dtype tensor.DType, buffers int) int {
	if dtype == tensor.Float32 {
		return 3*buffers*4 + 4
	}
	return 3*buffers*2 + 2*4
}
