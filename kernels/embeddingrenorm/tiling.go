package embeddingrenorm

import (
	"math"
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// maxPeriodBits keeps stripes thin enough to spread the frequent tokens, which have neighbouring rows.
	maxPeriodBits = 10
	// maxRows is the most rows in a tile: their norms fill one repeat. With broadcast they are a repeat each.
	maxRows, maxBroadcastRows = kit.Lanes, 248
	// An index that is being scanned takes its own bytes, and two int32 temporaries.
	maxScanChunk, bytesPerIndex = 1024, 8 + 2*4
	// maxSeenBytes bounds the bitmap of the rows that a core has met.
	maxSeenBytes = 16 << 10
	// smallBytes is room for the buffers that grow with none of the tile, the scan and the bitmap.
	smallBytes = 2048
)

// A method keeps the intermediates of the formula within float32's range. Each costs more than the one before.
type method int

const (
	// plainMethod is the formula as it stands.
	plainMethod method = iota
	// fixedMethod counts all norms in fixedUnit.
	fixedMethod
	// extendedMethod gives each row's norm a unit of its own, and serves any call.
	extendedMethod
)

// The table is cut into periods of 2^periodBits rows, and each core owns the same stripe of every period.
type tiling struct {
	dtype             tensor.DType
	rows, cols, pitch int
	indices           int
	wideIndices       bool
	periodBits, grain int
	// A core's bitmap covers so many periods, and it scans the indices once for each such window of the table.
	windowPeriods, seenBytes int
	// scanChunk is the number of indices that a core looks at in one go.
	scanChunk int
	// vectorScan says that the vector unit picks out a core's indices.
	vectorScan bool
	// kept is the rows that a [sorter] keeps, or 0 if the bitmap finds the repeats.
	kept int
	// broadcast says that a tile's factors stay in the vector unit.
	broadcast     bool
	tile, buffers int
	// tileRows is the number of whole rows in a tile, or 0 if not even one fits.
	tileRows   int
	maxNorm, p float64
	method     method
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	self, indices := c.Tensors["self"], c.Tensors["indices"]
	t := tiling{maxNorm: c.Float("max-norm"), p: c.Float("norm-type")}
	// A comparison with NaN is false.
	changesNothing := self.Elements() == 0 || indices.Elements() == 0 || math.IsNaN(t.maxNorm) || math.IsNaN(t.p)
	if err := validate(c); err != nil || changesNothing {
		return sim.Plan{}, err
	}
	dtype := self.DType()
	t.dtype = dtype
	t.rows, t.cols = self.Shape()[0], self.Shape()[1]
	t.pitch, t.grain = kit.Pitch(dtype, t.cols), kit.RowGrain(c.Chip, dtype, t.cols)
	t.indices, t.wideIndices = indices.Elements(), indices.DType() == tensor.Int64
	t.vectorScan = t.rows <= math.MaxInt32 && isa.Supports(c.Chip, isa.Compare, tensor.Int32)

	t.periodBits = min(maxPeriodBits, bits.Len(uint(t.rows-1)))
	blocks := min(t.indices, kit.Blocks(t.stripedRows(), t.grain, c.Cores(sim.VectorKernel)))
	t.buffers, t.method = c.Tuning("buffers", 2), t.cheapestMethod(dtype)
	if c.LikeVendor { // the vendor has no one kernel, so the stand-in is the plainest design
		t.choose(c, blocks, []int{0}, []int{0})
		t.planScan(c.Chip, blocks)
		t.tile = min(t.largestTile(c.Chip), t.mostRows()*t.pitch)
	} else {
		blocks = t.choose(c, blocks, []int{0, t.enoughToKeep(c.Chip, blocks)}, []int{0, 1})
	}
	t.tile = tuning.WholeBlocks(dtype, c.Tuning("tile", t.tile))
	t.tileRows = t.rowsIn(t.tile)
	t.broadcast = t.broadcast && t.tileRows > 0
	if t.canSort(c.Chip) {
		c.Tuning("sort", t.kept)
	}
	if t.canBroadcast(c.Chip) && t.tileRows > 0 {
		tuning.On(c, "broadcast", t.broadcast)
	}

	main := kit.ForType(dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}

func (t *tiling) canSort(c *chip.Chip) bool {
	return t.vectorScan && t.rows <= maxSortedRows && isa.Supports(c, isa.Sort32, tensor.Float32)
}

func (t *tiling) canBroadcast(c *chip.Chip) bool {
	return t.method != extendedMethod && isa.Supports(c, isa.Brcb, tensor.Float32) && isa.Has(c, isa.SelectStreams)
}

// choose takes the quickest of some values of "sort" and "broadcast" that the chip allows, and returns the blocks.
func (t *tiling) choose(c *sim.TilingContext, mostCores int, sorts, broadcasts []int) (blocks int) {
	sorts, broadcasts = tuning.Either(c, "sort", sorts...), tuning.Either(c, "broadcast", broadcasts...)
	if !t.canSort(c.Chip) {
		sorts = []int{0}
	}
	if !t.canBroadcast(c.Chip) {
		broadcasts = []int{0}
	}
	costs, least, best := estimate.On(c), math.Inf(1), *t
	for _, kept := range sorts {
		for _, broadcast := range broadcasts {
			t.kept, t.broadcast = AlignUp(kept, kit.Lanes), broadcast == 1
			t.planScan(c.Chip, mostCores)
			largest := t.largestTile(c.Chip)
			cycles := func(cores, tile int) float64 { return t.cycles(costs, cores, tile) }
			cores, tile := estimate.Best(mostCores, estimate.Sizes(c, "tile", min(largest, t.mostRows()*t.pitch), t.pitch), cycles)
			if took := cycles(cores, tile); blocks == 0 || estimate.Quicker(took, least) && tile <= largest && largest > tuning.MinTile {
				least, best, blocks = took, *t, cores
				best.tile = tile
			}
		}
	}
	*t = best
	if t.kept > 0 && len(sorts) > 1 {
		t.kept = t.enoughToKeep(c.Chip, blocks)
	}
	t.planScan(c.Chip, blocks)
	if t.tile = min(t.tile, t.largestTile(c.Chip)); t.tile >= t.pitch {
		t.tile = max(t.rowsIn(t.tile)*t.pitch, tuning.MinTile)
	}
	return blocks
}

func wholeRepeats(n int) int { return max(kit.Lanes, n/kit.Lanes*kit.Lanes) }

// enoughToKeep is room for a core's rows, and some more.
func (t *tiling) enoughToKeep(c *chip.Chip, blocks int) int {
	return wholeRepeats(min(maxKept, c.UBTilingBytes/40, t.share(blocks)*9/8+2*kit.Lanes))
}

// planScan sizes the search for a core's rows.
func (t *tiling) planScan(c *chip.Chip, blocks int) {
	eighth := c.UBTilingBytes / 8 // the most that the scan, and the bitmap, may take of a small UB
	if t.kept > 0 {
		t.scanChunk = wholeRepeats(min(maxSortChunk, eighth/11, AlignUp(t.indices, kit.Lanes)))
		return
	}
	stripe := CeilDiv(CeilDiv(t.stripedRows(), t.grain), blocks) * t.grain
	t.scanChunk = wholeRepeats(min(maxScanChunk, eighth/bytesPerIndex))
	t.windowPeriods = max(1, min(CeilDiv(t.rows, 1<<t.periodBits), min(maxSeenBytes, eighth)*8/stripe))
	t.seenBytes = AlignUp(CeilDiv(t.windowPeriods*stripe, 8), isa.BlockBytes)
}

func (t *tiling) mostRows() int {
	if t.broadcast {
		return maxBroadcastRows
	}
	return maxRows
}

func (t *tiling) rowsIn(tile int) int { return min(tile/t.pitch, t.mostRows()) }

// perRowBytes is the five float32 that any but the plain method may take for each row.
func (t *tiling) perRowBytes() int { return 5 * t.mostRows() * 4 }

func (t *tiling) largestTile(c *chip.Chip) int {
	reserved, perElement := smallBytes, t.bytesPerElement()
	if t.method != plainMethod {
		reserved += t.perRowBytes()
	}
	if t.broadcast { // a bit for each element, room and two values for each row, and the scratch of Select
		most := c.UBTilingBytes / perElement
		reserved += most/8 + 4*kit.ReduceRoom(t.rowsIn(most), t.cols) + 2*4*t.mostRows() + max(0, c.UBTilingBytes-c.UBScratchOffset)
	}
	if t.kept == 0 {
		return tuning.LargestTile(c, t.dtype, perElement, reserved+t.scanChunk*bytesPerIndex+t.seenBytes)
	}
	// The sort takes turns with the rows' float32 copies.
	reserved += 2*t.scanChunk*8 + t.capacity()*4
	return min(tuning.LargestTile(c, t.dtype, perElement, reserved),
		tuning.LargestTile(c, t.dtype, perElement-4*t.floatCopies(), reserved+t.sortBytes()))
}

// cheapestMethod picks one that is right whatever the table holds, so that the kernel need not branch on values.
func (t *tiling) cheapestMethod(dtype tensor.DType) method {
	switch limit := math.Abs(t.maxNorm); {
	case limit < leastOrdinaryNorm || limit > fixedUnit || t.needsPow():
		return extendedMethod
	case t.p == 0 || dtype == tensor.Float16:
		return plainMethod
	case t.p > 0:
		return fixedMethod
	}
	return extendedMethod
}

// stripedRows is the rows of one period that exist.
func (t *tiling) stripedRows() int { return min(t.rows, 1<<t.periodBits) }

// floatCopies counts work and wide.
func (t *tiling) floatCopies() int {
	if t.dtype == tensor.Float32 {
		return 1
	}
	return 2
}

func (t *tiling) bytesPerElement() int {
	bytes := 2*t.buffers*t.dtype.Size() + 4*t.floatCopies()
	if t.p == 0 {
		bytes += 4
	}
	return bytes
}
