package maskedsoftmax

import (
	"math"
	"sort"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// maxTileRows is what one Brcb spreads.
const maxTileRows = isa.MaxRepeat * 8

// A tiling cuts the rows of x into stripes, which all have the same mask and bias, and each stripe into tiles. A stripe
// is one batch, or several if they fit in one tile.
type tiling struct {
	dims
	footprint
	scale float32
	pitch int // a row's length in UB

	stripeRows, tileRows, buffers int
	byRows, pack, bypassL2        bool
}

// A tile is some adjacent rows of x. place is the number of the first within its stripe.
type tile struct{ first, rows, place int }

func (t *tiling) batchRows() int      { return t.rows() / t.b }
func (t *tiling) stripes() int        { return CeilDiv(t.rows(), t.stripeRows) }
func (t *tiling) tilesPerStripe() int { return CeilDiv(t.stripeRows, t.tileRows) }
func (t *tiling) tiles() int          { return t.stripes() * t.tilesPerStripe() }

// tile finds one by its number. Cores take runs of numbers, so the order is the split.
func (t *tiling) tile(i int) tile {
	stripe, place := i%t.stripes(), i/t.stripes()*t.tileRows
	if t.byRows {
		stripe, place = i/t.tilesPerStripe(), i%t.tilesPerStripe()*t.tileRows
	}
	first := stripe*t.stripeRows + place
	return tile{first, min(t.tileRows, t.stripeRows-place, t.rows()-first), place}
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c); err != nil {
		return sim.Plan{}, err
	}
	t := &tiling{dims: dimsOf(c.Call), footprint: footprint{c.Tensors["x"].DType(), c.Tensors["mask"] != nil},
		scale: float32(c.Float("scale")), byRows: tuning.On(c, "split", false)}
	t.pitch = kit.Pitch(t.dtype, t.s2)
	cores := c.Cores(sim.VectorKernel)
	if tuning.On(c, "library", c.LikeVendor) {
		return sim.Plan{Kernel: t.planLibrary(c, cores)}, nil
	}
	blocks := t.choose(c, cores)
	main := kit.ForType(t.dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { main(k, t) }}}, nil
}

func (t *tiling) cut(rows int) {
	t.tileRows, t.stripeRows = rows, max(1, rows/t.batchRows())*t.batchRows()
}

// evenRows is the rows of a tile, up to most, that leave no stripe a short one.
func (t *tiling) evenRows(most int) int {
	if most >= t.batchRows() {
		return most - most%t.batchRows()
	}
	return CeilDiv(t.batchRows(), CeilDiv(t.batchRows(), most))
}

// choose completes the tiling with the quickest design, and returns the blocks.
func (t *tiling) choose(c *sim.TilingContext, mostCores int) (blocks int) {
	costs, least, best := estimate.On(c), math.Inf(1), *t
	_, rowsTuned := c.Tune["rows"]
	packs := tuning.Either(c, "pack", 0, 1)
	if !kit.CanPack(c.Chip, t.dtype, t.s2) {
		packs = []int{0}
	}
	for _, t.buffers = range tuning.Either(c, "buffers", 1, 2) {
		for _, pack := range packs {
			t.pack = pack == 1
			most := t.mostRows(c.Chip)
			cycles := func(cores, rows int) float64 {
				if !rowsTuned {
					rows = t.evenRows(rows)
				}
				t.cut(rows)
				return t.cycles(costs, min(cores, t.tiles()))
			}
			cores, rows := estimate.Best(mostCores, estimate.Sizes(c, "rows", most, 1), cycles)
			if took := cycles(cores, rows); blocks == 0 || estimate.Quicker(took, least) && rows <= most {
				least, best, blocks = took, *t, min(cores, t.tiles())
			}
		}
	}
	*t = best
	c.Tuning("buffers", t.buffers)
	c.Tuning("rows", t.tileRows)
	if kit.CanPack(c.Chip, t.dtype, t.s2) {
		tuning.On(c, "pack", t.pack)
	}
	bytes := t.dtype.Bytes(t.rows() * t.s2)
	t.bypassL2 = tuning.On(c, "bypass-l2", costs.BypassPays(bytes, bytes, t.dtype.Bytes(t.tileRows*t.s2)))
	return blocks
}

// mostRows is the rows of the largest tile that fits UB, and perhaps 0.
func (t *tiling) mostRows(c *chip.Chip) int {
	ubBytes := c.UBTilingBytes
	if isa.Has(c, isa.SoftwareBrcb) {
		ubBytes = min(ubBytes, c.UBScratchOffset)
	}
	return sort.Search(min(t.rows(), maxTileRows), func(rows int) bool { return t.layout(rows+1).bytes(t.buffers) > ubBytes })
}

// A layout is the bytes of the kernel's buffers.
type layout struct{ queue, floats, room, values, pattern int }

func (t *tiling) layout(rows int) layout {
	n := AlignUp(rows*t.pitch, 2*kit.Lanes)
	// One more repeat puts the two sources of Add in different banks.
	l := layout{queue: t.dtype.Bytes(n), floats: (n + kit.Lanes) * 4, room: kit.ReduceRoom(rows, t.s2) * 4,
		values: AlignUp(rows*4, isa.BlockBytes)}
	if t.pack {
		l.pattern = AlignUp(n/8, isa.BlockBytes)
	}
	return l
}

func (l layout) bytes(buffers int) int {
	return 2*buffers*l.queue + 2*l.floats + l.room + l.values + l.pattern
}

func (t *tiling) cycles(costs estimate.Chip, cores int) float64 {
	rowBytes, tiles := t.dtype.Bytes(t.s2), CeilDiv(t.tiles(), cores)
	rows := CeilDiv(t.stripeRows, t.tilesPerStripe())
	addends, sources, casts := min(tiles, CeilDiv(tiles-1, t.stripes())+1), 1, 1
	if t.byRows {
		addends = tiles
	}
	if t.hasMask {
		sources++
	}
	if t.dtype == tensor.Float32 {
		casts = 0
	}
	n, loads := rows*t.pitch, float64(sources*addends)/float64(tiles) // of mask and bias, for each of x

	vector := costs.Passes(2+2*casts, n, float64(3+2*casts)) + 2*(costs.Reduce(rows, t.s2)+costs.ByRow(rows, t.s2)) +
		costs.Passes(4, rows, 24) + loads*costs.Passes(2, n, 2)
	ragged := 0.0
	switch {
	case t.pack:
		vector += costs.Pack(t.dtype.Bytes(n))
	case t.s2 != t.pitch:
		ragged = costs.RaggedRow(cores, rowBytes)
	}
	if t.buffers == 1 { // each load of mask or bias waits for the one before to be used
		vector += loads * (costs.MissLatency(0.5) + float64(rows*rowBytes)/costs.ReadMissBpc)
	}
	return costs.Start(cores) + costs.Stream(estimate.Stream{
		Cores: cores, Buffers: t.buffers, Items: t.rows(), Share: tiles * rows, Tile: rows,
		LoadBytes: float64(rowBytes) * (1 + loads/2), StoreBytes: float64(rowBytes), Ragged: ragged, Held: 0.1,
		Vector: func(int) float64 { return vector },
	})
}
