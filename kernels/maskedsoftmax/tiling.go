package maskedsoftmax

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A tiling cuts the rows of x into stripes, which all have the same mask and bias, and each stripe into tiles. A stripe
// is one batch, or several if they fit in one tile.
type tiling struct {
	dims
	footprint
	scale float32
	pitch int // a row's length in UB

	stripeRows, tileRows, buffers int
	byRows, basicBlock            bool
	softMax                       SoftMaxTiling
}

// A tile is some adjacent rows of x. place is the number of the first within its stripe.
type tile struct{ first, rows, place int }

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
		scale: float32(c.Float("scale")), buffers: c.Tuning("buffers", 2), byRows: c.Tuning("split", 0) == 1}
	cores, batchRows := c.Cores(sim.VectorKernel), t.rows()/t.b
	t.pitch = kit.Pitch(t.dtype, t.s2)
	t.tileRows = c.Tuning("rows", t.defaultRows(c.Chip.UBTilingBytes, cores))
	t.stripeRows = max(1, t.tileRows/batchRows) * batchRows

	// The host function allows a row more than scratchPerRow, so it is told of the size at which it takes a whole tile.
	shape := tensor.Shape{min(t.tileRows, t.stripeRows), t.pitch}
	t.softMax = SoftMaxTilingFunc(shape, 4, GetSoftMaxMaxTmpSize(shape, 4))
	// That path divides with an instruction for every 64 columns, where long rows otherwise take one each.
	t.basicBlock = IsBasicBlockInSoftMax(t.softMax) && t.pitch/64 <= t.softMax.SplitM

	main := kit.ForType(t.dtype, kernel[Half], kernel[BFloat16], kernel[float32])
	return sim.Plan{Kernel: sim.Kernel{BlockDim: min(cores, t.tiles()), Main: func(k *Core) { main(k, t) }}}, nil
}

// defaultRows leaves each core two tiles or more, so that copies overlap the arithmetic, and keeps the tiles even.
func (t *tiling) defaultRows(ubBytes, cores int) int {
	const eights = 8 // SoftMax works on rows so many at a time
	most := max(1, min(ubBytes/t.bytesPerRow(), CeilDiv(t.rows(), 2*cores)))
	batchRows := t.rows() / t.b
	switch {
	case most >= batchRows:
		return most - most%batchRows
	case most < 4*eights:
		return CeilDiv(batchRows, CeilDiv(batchRows, most))
	default:
		return AlignUp(CeilDiv(batchRows, CeilDiv(batchRows, most-most%eights)), eights)
	}
}

// bytesPerRow is the UB that the kernel reserves for each row of a tile.
func (t *tiling) bytesPerRow() int {
	copies, floatCopies := 2*t.buffers+1, 1 // x, out and bias; the addend
	if t.hasMask {
		copies++
	}
	if t.dtype != tensor.Float32 {
		floatCopies++
	}
	return t.pitch*(copies*t.dtype.Size()+floatCopies*4) + scratchPerRow
}
