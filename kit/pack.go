package kit

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Packer takes the padding out of rows in UB, so that they can be stored as one [Span]. Stored one by one, rows that
// are no whole blocks queue with those of all other cores, to be merged with what GM holds.
type Packer[T Element] struct {
	pattern LocalTensor[uint8]
	pitch   int
}

// CanPack reports whether rows of cols floats have padding that a [Packer] can take out on a chip.
func CanPack(c *chip.Chip, dtype tensor.DType, cols int) bool {
	pitch := Pitch(dtype, cols)
	return c.DataCopyPad && isa.Supports(c, isa.GatherMask, tensor.Float16) && !isa.Has(c, isa.RegisterLoops) &&
		pitch != cols && dtype.Bytes(pitch) <= maxRepStride*isa.BlockBytes
}

// NewPacker reserves a bit for each element of up to rows x cols, in whole repeats. To set those bits it spoils spare,
// which holds such a tile, also in whole repeats.
func NewPacker[T Element](pipe *TPipe, spare LocalTensor[T], rows, cols int) Packer[T] {
	pitch := AlignUp(cols, PerBlock[T]())
	n := AlignUp(rows*pitch, isa.RepeatBytes/SizeOf[T]())
	p := Packer[T]{NewTBuf[uint8](pipe, "pack pattern", VECCALC, n/8).Get(), pitch}
	if SizeOf[T]() == 2 {
		markColumns(p.pattern, ReinterpretCast[Half](spare), rows, cols, n)
	} else {
		markColumns(p.pattern, ReinterpretCast[float32](spare), rows, cols, n)
	}
	return p
}

func markColumns[T Half | float32](bits LocalTensor[uint8], tile LocalTensor[T], rows, cols, n int) {
	block := PerBlock[T]()
	pitch, padding := AlignUp(cols, block), uint64(1<<block-1<<(cols%block))
	Duplicate(tile, 1, n)
	for row, times := range Steps(0, rows, isa.MaxRepeat) {
		Duplicate(tile.At((row+1)*pitch-block), 0, Repeat{MaskBits: [2]uint64{padding}, Times: times, Dst: Stride(1, pitch/block)})
	}
	CompareScalar(bits, tile, 0, GT, n)
}

// Pack moves the first rows of t together, on pipe V.
func (p Packer[T]) Pack(t LocalTensor[T], rows int) {
	once := GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1}
	if SizeOf[T]() == 2 {
		GatherMask(t, t, ReinterpretCast[uint16](p.pattern), true, rows*p.pitch, once)
	} else {
		GatherMask(t, t, ReinterpretCast[uint32](p.pattern), true, rows*p.pitch, once)
	}
}
