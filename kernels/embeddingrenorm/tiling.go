package embeddingrenorm

import (
	"math"
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// maxPeriodBits keeps stripes thin enough to spread the frequent tokens, which have neighbouring rows.
	maxPeriodBits = 10
	// maxRows is the most rows in a tile: their norms fill one repeat.
	maxRows = kit.Lanes
	// An index that is being scanned takes its own bytes, and two int32 temporaries.
	maxScanChunk, bytesPerIndex = 1024, 8 + 2*4
	// maxSeenBytes bounds the bitmap of the rows that a core has met.
	maxSeenBytes = 16 << 10
	// smallBytes is room for the buffers that grow with none of the tile, the scan and the bitmap.
	smallBytes = 2048
	// perRowBytes is the five float32 that any but the plain method may take for each row.
	perRowBytes = 5 * maxRows * 4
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
	rows, cols, pitch int
	indices           int
	wideIndices       bool
	periodBits, grain int
	// A core's bitmap covers so many periods, and it scans the indices once for each such window of the table.
	windowPeriods, seenBytes int
	// scanChunk is the number of indices that a core looks at in one go.
	scanChunk int
	// vectorScan says that the vector unit picks out a core's indices.
	vectorScan    bool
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
	t.rows, t.cols = self.Shape()[0], self.Shape()[1]
	t.pitch, t.grain = kit.Pitch(dtype, t.cols), kit.RowGrain(c.Chip, dtype, t.cols)
	t.indices, t.wideIndices = indices.Elements(), indices.DType() == tensor.Int64
	t.vectorScan = t.rows <= math.MaxInt32 && isa.Supports(c.Chip, isa.Compare, tensor.Int32)

	t.periodBits = min(maxPeriodBits, bits.Len(uint(t.rows-1)))
	blocks := min(t.indices, kit.Blocks(t.stripedRows(), t.grain, c.Cores(sim.VectorKernel)))
	stripe := CeilDiv(CeilDiv(t.stripedRows(), t.grain), blocks) * t.grain
	eighth := c.Chip.UBTilingBytes / 8 // the most that the scan, and the bitmap, may take of a small UB
	t.scanChunk = max(kit.Lanes, min(maxScanChunk, eighth/bytesPerIndex/kit.Lanes*kit.Lanes))
	t.windowPeriods = max(1, min(CeilDiv(t.rows, 1<<t.periodBits), min(maxSeenBytes, eighth)*8/stripe))
	t.seenBytes = AlignUp(CeilDiv(t.windowPeriods*stripe, 8), isa.BlockBytes)

	t.buffers = c.Tuning("buffers", 2)
	t.method = t.cheapestMethod(dtype)
	reserved := smallBytes + t.scanChunk*bytesPerIndex + t.seenBytes
	if t.method != plainMethod {
		reserved += perRowBytes
	}
	largest := tuning.LargestTile(c.Chip, dtype, t.bytesPerElement(dtype), reserved)
	t.tile = tuning.WholeBlocks(dtype, c.Tuning("tile", min(largest, maxRows*t.pitch)))
	t.tileRows = min(t.tile/t.pitch, maxRows)

	main := kit.ForType(dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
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

func (t *tiling) bytesPerElement(dtype tensor.DType) int {
	bytes := 2*t.buffers*dtype.Size() + 4
	if dtype != tensor.Float32 {
		bytes += 4
	}
	if t.p == 0 {
		bytes += 4
	}
	return bytes
}
