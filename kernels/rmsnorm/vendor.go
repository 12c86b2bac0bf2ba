package rmsnorm

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// The design that stands in for the vendor's kernel has that one's tiles, and passes over short rows more often than ours.

const (
	// shortRow is the longest row of which the vendor puts several in a tile.
	shortRow = 2000
	// partialBytes is the room for one row's partial sums, and inversesBytes that for a block of each row's inverse RMS.
	partialBytes, inversesBytes = isa.RepeatBytes, maxRows * isa.BlockBytes
)

// tileLikeVendor completes the tiling, and returns the blocks.
func (t *tiling) tileLikeVendor(c *sim.TilingContext, cores int) int {
	t.buffers, t.bypassL2 = c.Tuning("buffers", 1), tuning.On(c, "bypass-l2", false)
	t.broadcast = t.broadcast && t.pitch <= shortRow
	bytesPerElement, reserved, wanted := t.bytesPerElement(), sumsBytes, t.pitch
	if t.saturates {
		reserved += sumsBytes
	}
	if t.broadcast {
		bytesPerElement += CeilDiv(partialBytes, t.pitch)
	}
	if t.pitch <= shortRow {
		reserved, wanted = reserved+inversesBytes, max(tuning.MinTile, min(t.share(cores), maxRows)*t.pitch)
	}
	t.cut(c.Tuning("tile", min(wanted, tuning.LargestTile(c.Chip, t.dtype, bytesPerElement, reserved))), cores)
	t.broadcast = t.broadcast && t.tileRows > 1 && tuning.On(c, "broadcast", true)
	t.likeVendor = t.broadcast
	return cores
}

// sumThroughPartials adds the squares up in a zeroed buffer, rather than where they lie.
func (n *rmsNorm[T]) sumThroughPartials(rows int) {
	Duplicate(n.partials, 0, rows*kit.Lanes)
	for col, lanes := range kit.Steps(0, n.cols, kit.Lanes) {
		Add(n.partials, n.work.At(col), n.partials, Repeat{Mask: lanes, Times: rows, Src0: Stride(1, n.pitch*4/isa.BlockBytes)})
	}
	WholeReduceSum(n.sums, n.partials, Repeat{Mask: kit.Lanes, Times: rows})
}

// scaleByWholeTile spreads each row's scale over the row, rather than over one block that every repeat reads.
func (n *rmsNorm[T]) scaleByWholeTile(x LocalTensor[float32], rows int) {
	scratch := LibraryParams{SharedTmpBuffer: ReinterpretCast[uint8](n.inverses)}
	Broadcast(n.work, n.sums, tensor.Shape{rows, n.pitch}, tensor.Shape{rows, 1}, 1, scratch)
	Mul(n.work, x, n.work, rows*n.pitch)
}
