package softmax

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	maxTileRows = 1<<12 - 1 // the bursts of one copy
	slabCols    = 16        // the width of NZ's slabs
)

type tiling struct {
	dtype      tensor.DType
	rows, cols int
	pitch      int // a row's length for SoftMax, with its padding
	grain      int // cores share out rows so many at a time

	tileRows, buffers, scratchBytes int
	basicBlock, nz                  bool
	softMax                         SoftMaxTiling
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c); err != nil {
		return sim.Plan{}, err
	}
	t := &tiling{dtype: c.Tensors["src"].DType(), nz: c.Tuning("nz", 0) == 1}
	t.rows, t.cols = flatten(c.Tensors["src"])
	if err := checkFits(c, t.dtype, t.cols); err != nil {
		return sim.Plan{}, err
	}
	if t.pitch = kit.Pitch(t.dtype, t.cols); t.nz {
		t.pitch = AlignUp(t.cols, slabCols)
	}
	t.grain = kit.RowGrain(c.Chip, t.dtype, 1) // that of max and sum, which suits dst too
	blocks := kit.Blocks(t.rows, t.grain, c.Cores(sim.VectorKernel))
	t.cut(c, CeilDiv(t.rows, blocks))

	main := kernel[float32]
	if t.dtype == tensor.Float16 {
		main = kernel[Half]
	}
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, t) }}}, nil
}

// cut makes tiles of a core's share of the rows.
func (t *tiling) cut(c *sim.TilingContext, share int) {
	t.buffers = c.Tuning("buffers", min(2, 1+t.rowsThatFit(c, 2)))
	rows := max(1, min(t.rowsThatFit(c, t.buffers), CeilDiv(share, t.buffers), maxTileRows))
	if rows > kit.PerBlock[float32]() { // SoftMax works on rows in eights
		rows = tuning.WholeBlocks(tensor.Float32, rows)
	}
	t.tileRows = c.Tuning("rows", rows)
	t.scratchBytes = c.Tuning("scratch", t.tileRows*t.scratchPerRow())
	// The host function allows a row more than it may need, so it is told of the size at which it takes the rows that fit.
	shape, size := tensor.Shape{t.tileRows, t.pitch}, t.dtype.Size()
	t.softMax = SoftMaxTilingFunc(shape, size, t.scratchBytes/t.scratchPerRow()*GetSoftMaxMinTmpSize(shape, size))

	// That path divides with an instruction for every 64 columns, where long rows otherwise take one each.
	basicBlock := 0
	if !t.nz && t.tileRows%8 == 0 && IsBasicBlockInSoftMax(t.softMax) && t.pitch/64 <= t.softMax.SplitM {
		basicBlock = 1
	}
	t.basicBlock = c.Tuning("basic-block", basicBlock) == 1
}

func (t *tiling) rowsThatFit(c *sim.TilingContext, buffers int) int {
	free, perRow := c.Chip.UBTilingBytes, buffers*queueBytes(t.dtype, t.pitch)
	if tuned, ok := c.Tune["scratch"]; ok {
		return max(0, free-tuned) / perRow
	}
	return free / (perRow + t.scratchPerRow())
}

func (t *tiling) scratchPerRow() int {
	if t.nz {
		return SizeOf[float32]() * (t.pitch + slabCols)
	}
	return scratchBytes(t.dtype, t.pitch)
}
