package rmsnorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// maxRows is the most rows in a tile: a repeat each, and whole groups of 8 for Brcb.
	maxRows = 248
	// sumsBytes holds each row's sum.
	sumsBytes = maxRows * 4
)

type tiling struct {
	dtype             tensor.DType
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
	t.dtype, t.epsilon, t.saturates = dtype, c.Float("epsilon"), kit.SaturatesFloat32(c.Chip, dtype)
	t.broadcast = !t.saturates && isa.Supports(c.Chip, isa.Brcb, tensor.Float32) && !isa.Has(c.Chip, isa.SoftwareBrcb)
	choose := t.choose
	if c.LikeVendor {
		choose = t.tileLikeVendor
	}
	blocks := choose(c, kit.Blocks(t.rows, t.grain, c.Cores(sim.VectorKernel)))
	main := kit.ForType(dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, &t) }}}, nil
}

func (t *tiling) share(cores int) int { return CeilDiv(CeilDiv(t.rows, t.grain), cores) * t.grain }

// cut takes a tile of some elements, on so many cores.
func (t *tiling) cut(tile, cores int) {
	t.tile = tuning.WholeBlocks(t.dtype, tile)
	t.tileRows = min(t.tile/t.pitch, maxRows, t.share(cores))
}

// choose completes the tiling with the quickest design, and returns the blocks.
func (t *tiling) choose(c *sim.TilingContext, mostCores int) (blocks int) {
	costs, least, best, broadcasts := estimate.On(c), math.Inf(1), *t, []int{0}
	cycles := func(cores, tile int) float64 {
		t.cut(tile, cores)
		return t.cycles(costs, cores)
	}
	canBroadcast := t.broadcast
	if canBroadcast {
		broadcasts = tuning.Either(c, "broadcast", 0, 1)
	}
	for _, t.buffers = range tuning.Either(c, "buffers", 1, 2) {
		for _, broadcast := range broadcasts {
			t.broadcast = broadcast == 1
			largest := t.largestTile(c)
			most := min(largest, maxRows*t.pitch, max(t.pitch, largest-3*kit.Lanes)) // which leaves room to keep banks apart
			cores, tile := estimate.Best(mostCores, estimate.Sizes(c, "tile", most, t.pitch), cycles)
			if took := cycles(cores, tile); blocks == 0 || estimate.Quicker(took, least) && tile <= largest {
				least, best, blocks = took, *t, cores
			}
		}
	}
	*t = best
	if t.broadcast = t.broadcast && t.tileRows > 0; t.tileRows > 0 {
		// One more repeat puts the two sources of Mul in different banks.
		t.tile = min(t.largestTile(c), AlignUp(t.tileRows*t.pitch, 2*kit.Lanes)+kit.Lanes)
	}
	// The cores and the rows must follow from the tunings alone, or a report's would not give its run again.
	blocks, tile := estimate.Best(mostCores, []int{c.Tuning("tile", t.tile)}, cycles)
	t.cut(tile, blocks)
	c.Tuning("buffers", t.buffers)
	if canBroadcast && t.tileRows > 0 {
		tuning.On(c, "broadcast", t.broadcast)
	}
	bytes := t.dtype.Bytes(t.rows * t.cols)
	t.bypassL2 = tuning.On(c, "bypass-l2", t.tileRows > 0 && costs.BypassPays(bytes, bytes, t.dtype.Bytes(t.tileRows*t.cols)))
	return blocks
}

func (t *tiling) bytesPerElement() int {
	bytes := 2*t.buffers*t.dtype.Size() + 2*4 // the queues, gamma and the squares
	if t.dtype != tensor.Float32 {
		bytes += 4
	}
	return bytes
}

func (t *tiling) largestTile(c *sim.TilingContext) int {
	largest := func(reserved int) int {
		return tuning.LargestTile(c.Chip, t.dtype, t.bytesPerElement(), sumsBytes+reserved)
	}
	switch {
	case t.saturates:
		return largest(sumsBytes)
	case t.broadcast:
		return largest(4 * kit.ReduceRoom(min(maxRows, largest(0)/t.pitch), t.cols))
	}
	return largest(0)
}

func (t *tiling) cycles(costs estimate.Chip, cores int) float64 {
	casts := 2
	if t.dtype == tensor.Float32 {
		casts = 0
	}
	// A sum by halving, the wait for it, and the scalar unit's arithmetic.
	scaleByScalar := func(rows, cols int) float64 {
		return costs.ReduceRows(rows, cols) + costs.Issue() +
			max(float64(rows)*(costs.Issue()+5*costs.ScalarOpCycles), costs.Passes(rows, rows*cols, 1))
	}
	rowBytes := float64(t.dtype.Bytes(t.cols))
	s := estimate.Stream{Cores: cores, Buffers: t.buffers, Items: t.rows, Share: t.share(cores), Tile: t.tileRows,
		LoadBytes: rowBytes, StoreBytes: rowBytes, Held: 0.8 - 0.35*float64(casts)}
	s.Vector = func(rows int) float64 {
		flat := costs.Passes(2+casts, rows*t.pitch, float64(2+casts))
		if t.broadcast {
			return flat + costs.Reduce(rows, t.cols) + costs.Passes(6, rows, 17) + costs.ByRow(rows, t.cols)
		}
		return flat + scaleByScalar(rows, t.cols)
	}
	if t.tileRows == 0 { // each piece is loaded twice, and the first time the scalar unit waits for it
		pieces := float64(CeilDiv(t.cols, t.tile))
		s.Tile, s.LoadBytes, s.Vector = 1, 2*rowBytes, func(int) float64 {
			return rowBytes/costs.ReadMissBpc + pieces*(costs.MissLatency(0.5)+costs.Passes(5, t.tile, 5)+scaleByScalar(1, t.tile))
		}
	} else if t.buffers == 1 && !t.broadcast { // no load is issued while the scalar unit waits
		s.Held = 0.7
	}
	gamma := 0.0
	if t.buffers == 1 { // x waits for its buffer
		gamma = costs.MissLatency(0) + costs.Passes(1, t.cols, 1)
	}
	return costs.Start(cores) + gamma + costs.Stream(s)
}
