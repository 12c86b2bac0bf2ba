package swiglu

import (
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
)

// tileLikeVendor makes the choices of the vendor's tiling function, and returns the blocks.
func (t *tiling) tileLikeVendor(c *sim.TilingContext, cores int) int {
	// It drops the second buffer where the room that this frees leaves each core a single tile, and none idle.
	buffers := 2
	if single, double := t.widest(c, 1, cores), t.widest(c, 2, cores); single.tiles() == cores && double.tiles() > cores {
		buffers = 1
	}
	*t = t.widest(c, c.Tuning("buffers", buffers), cores)

	// It keeps x out of L2 where that would push out an output that fits. Halves that share lines do need L2.
	halfBytes := t.cols * t.dtype.Size()
	outBytes := t.rows * halfBytes
	t.bypassL2 = tuning.On(c, "bypass-l2", outBytes <= c.Chip.L2Bytes && 3*outBytes > c.Chip.L2Bytes && halfBytes%kit.LineBytes == 0)
	return min(cores, t.tiles())
}

// widest tries widths downward in steps of 512 B, each with as many rows as fit, until all do. It keeps the rectangle
// that uses the most cores, and then the fewest tiles.
func (t tiling) widest(c *sim.TilingContext, buffers, cores int) (best tiling) {
	t.buffers = buffers
	t.tile = c.Tuning("tile", t.largestTile(c))

	step, width := kit.LineBytes/t.dtype.Size(), min(t.cols, tuning.WholeBlocks(t.dtype, t.tile))
	if step < width && width < t.cols {
		width -= width % step
	}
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
