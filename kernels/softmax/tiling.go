package softmax

import (
	"cmp"
	"math"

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
	maxTileRows = 1<<12 - 1 // the bursts of one copy
	slabCols    = 16        // the width of NZ's slabs
)

type tiling struct {
	dtype      tensor.DType
	rows, cols int
	pitch      int // a row's length for SoftMax, with its padding
	grain      int // cores share out rows so many at a time

	tileRows, buffers, scratchBytes int
	basicBlock, nz, pack, bypassL2  bool
	softMax                         SoftMaxTiling
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c); err != nil {
		return sim.Plan{}, err
	}
	t := &tiling{dtype: c.Tensors["src"].DType(), nz: c.Tune["nz"] == 1}
	t.rows, t.cols = flatten(c.Tensors["src"])
	if err := checkFits(c, t.dtype, t.cols); err != nil {
		return sim.Plan{}, err
	}
	if t.pitch = kit.Pitch(t.dtype, t.cols); t.nz {
		t.pitch = AlignUp(t.cols, slabCols)
	}
	t.grain = kit.RowGrain(c.Chip, t.dtype, 1) // that of max and sum, which suits dst too
	blocks := kit.Blocks(t.rows, t.grain, c.Cores(sim.VectorKernel))
	if c.LikeVendor {
		t.halveShares(c, CeilDiv(t.rows, blocks))
	} else {
		blocks = t.choose(c, blocks)
	}
	t.complete(c)

	main := kernel[float32]
	if t.dtype == tensor.Float16 {
		main = kernel[Half]
	}
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, t) }}}, nil
}

// halveShares is the tiling of the stand-in for the vendor's kernel: two tiles or more for each core.
func (t *tiling) halveShares(c *sim.TilingContext, share int) {
	t.buffers = cmp.Or(c.Tune["buffers"], min(2, 1+t.rowsThatFit(c, 2)))
	rows := max(1, min(t.rowsThatFit(c, t.buffers), CeilDiv(share, t.buffers), maxTileRows))
	t.tileRows, t.pack = inEights(rows), t.canPack(c) && c.Tune["pack"] == 1
}

// inEights rounds rows down as SoftMax does.
func inEights(rows int) int {
	if rows > 8 {
		return rows - rows%8
	}
	return rows
}

func (t *tiling) canPack(c *sim.TilingContext) bool {
	return kit.CanPack(c.Chip, t.dtype, t.cols) && t.pitch == kit.Pitch(t.dtype, t.cols)
}

// choose finds the quickest tiles, and returns the blocks.
func (t *tiling) choose(c *sim.TilingContext, mostCores int) (blocks int) {
	costs, least, best, packs := estimate.On(c), math.Inf(1), *t, []int{0}
	if t.canPack(c) {
		packs = tuning.Either(c, "pack", 0, 1)
	}
	forms := tuning.Either(c, "nz", 0)
	if t.pitch%slabCols == 0 && c.Chip.Arch == chip.Arch2201 && c.Tune["basic-block"]+c.Tune["scratch"] == 0 {
		forms = tuning.Either(c, "nz", 0, 1)
	}
	for _, t.buffers = range tuning.Either(c, "buffers", 1, 2) {
		for i := range len(packs) * len(forms) {
			t.pack, t.nz = packs[i%len(packs)] == 1, forms[i/len(packs)] == 1
			most := min(t.rowsThatFit(c, t.buffers), maxTileRows, t.rows)
			cycles := func(cores, rows int) float64 {
				t.tileRows = cmp.Or(c.Tune["rows"], inEights(rows))
				return t.cycles(costs, cores)
			}
			cores, rows := estimate.Best(mostCores, estimate.Sizes(c, "rows", most, 1), cycles)
			if took := cycles(cores, rows); blocks == 0 || estimate.Quicker(took, least) && rows <= most {
				least, best, blocks = took, *t, cores
			}
		}
	}
	*t = best
	bytes := t.dtype.Bytes(t.rows * t.cols)
	t.bypassL2 = costs.BypassPays(bytes, bytes, t.dtype.Bytes(t.tileRows*t.cols))
	return blocks
}

// complete settles the tunings, and SoftMax's own tiling.
func (t *tiling) complete(c *sim.TilingContext) {
	t.buffers, t.tileRows = c.Tuning("buffers", t.buffers), c.Tuning("rows", t.tileRows)
	t.bypassL2, t.nz = tuning.On(c, "bypass-l2", t.bypassL2), tuning.On(c, "nz", t.nz)
	if t.canPack(c) {
		tuning.On(c, "pack", t.pack)
	}
	t.scratchBytes = c.Tuning("scratch", t.tileRows*t.scratchPerRow())
	// The host function allows a row more than it may need, so it is told of the size at which it takes the rows that fit.
	shape, size := tensor.Shape{t.tileRows, t.pitch}, t.dtype.Size()
	t.softMax = SoftMaxTilingFunc(shape, size, t.scratchBytes/t.scratchPerRow()*GetSoftMaxMinTmpSize(shape, size))

	// That path divides with an instruction for every 64 columns, where long rows otherwise take one each.
	t.basicBlock = tuning.On(c, "basic-block",
		!t.nz && t.tileRows%8 == 0 && IsBasicBlockInSoftMax(t.softMax) && t.softMax.ReduceSize%64 == 0 &&
			t.pitch/64 <= t.softMax.SplitM)
}

// cycles follows the calls of the library's SoftMax.
func (t *tiling) cycles(costs estimate.Chip, cores int) float64 {
	const shortRow, longRow = 192, 512
	rowBytes, pieces, casts := t.dtype.Bytes(t.cols), CeilDiv(t.cols, kit.Lanes), 0
	if t.dtype == tensor.Float16 {
		casts = 2
	}
	vector := func(rows int) float64 {
		n, byRow := rows*t.pitch, rows
		if t.pitch%kit.Lanes == 0 && rows%8 == 0 {
			byRow = min(rows, pieces)
		} else if t.pitch < shortRow {
			byRow = t.pitch / 8
		}
		reduce := costs.Calls(max(1, pieces-1), float64(2*rows*(pieces-1))) + costs.Reduce(rows, kit.Lanes)
		if t.cols >= longRow {
			reduce = float64(rows)*costs.BlockReduceStartupCycles + costs.Passes(rows, n, 2) + costs.Reduce(rows, kit.Lanes)
		}
		whole := rows * pieces * kit.Lanes
		rowWise := costs.Passes(byRow, whole, 2) + costs.Passes(byRow, whole, 4)
		if byRow == rows && t.pitch%kit.Lanes != 0 {
			rowWise += float64(rows) * costs.VecPartialRepeatCycles
		}
		if t.nz { // each slab is copied there and back, folded twice, and has two strips for Sub and for Div
			slabs := t.pitch / slabCols
			reduce = costs.Passes(slabs, n, 1.5) + costs.ReduceRows(rows, slabCols)
			rowWise = costs.Calls(2*slabs, float64(2*slabs*rows)) + costs.Passes(4*slabs, n, float64(8-casts))
		}
		const smallCalls = 14
		took := costs.Passes(1+casts, n, float64(2+casts)) + 2*reduce + rowWise + costs.Passes(smallCalls, rows, 64)
		if t.pack {
			return took + costs.Pack(t.dtype.Bytes(n))
		}
		return took
	}
	ragged := 0.0
	if !t.pack && rowBytes%BlockBytes != 0 {
		ragged = costs.RaggedRow(cores, rowBytes)
	}
	return costs.Start(cores) + costs.Stream(estimate.Stream{Cores: cores, Buffers: t.buffers, Items: t.rows,
		Share: CeilDiv(CeilDiv(t.rows, t.grain), cores) * t.grain, Tile: t.tileRows,
		LoadBytes: float64(rowBytes), StoreBytes: float64(rowBytes), Ragged: ragged, Vector: vector, Held: 1})
}

func (t *tiling) rowsThatFit(c *sim.TilingContext, buffers int) int {
	free, perRow := c.Chip.UBTilingBytes, buffers*queueBytes(t.dtype, t.pitch)
	if t.pack { // a bit for each element, and whole repeats for dst
		free, perRow = free-(buffers+1)*isa.RepeatBytes, perRow+t.pitch/8
	}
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
