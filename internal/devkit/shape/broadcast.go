// Package shape is the library calls that move elements about: Broadcast and padding, with CumSum and Arange.
//
// The steps and the scratch follow the vendor's libraries, in github.com/cannmirror/asc-devkit.
package shape

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A broadcast makes rows x columns of one row, one column or one element.
type broadcast struct {
	*frame.Call
	scratch       frame.Scratch
	rows, columns int
}

// Broadcast repeats src along an axis on which it has one element. The shapes have one or two dimensions.
func Broadcast(dst, src devkit.View, dstShape, srcShape tensor.Shape, axis int, tmp frame.Tmp) {
	c := frame.Begin("Broadcast", dst, src.DType())
	dims := len(dstShape)
	if dims < 1 || dims > 2 || len(srcShape) != dims || axis < 0 || axis > 1 {
		c.Refuse("", "the shapes are %v and %v, and the axis %d; there must be 1 or 2 dimensions, and the axis 0 or 1",
			[]int(dstShape), []int(srcShape), axis)
	}
	to, from := c.Elements(dstShape...), c.Elements(srcShape...)
	isCopy := slices.Equal(dstShape, srcShape)
	if !isCopy && from > 1 && (dims == 1 || srcShape[axis] != 1 || srcShape[1-axis] != dstShape[1-axis]) {
		c.Refuse("", "%v cannot become %v along axis %d", []int(srcShape), []int(dstShape), axis)
	}
	isFirstRow := axis == 0 && from > 1 && !isCopy && src.IsSet() && src.Buffer() == dst.Buffer() && src.Addr() == dst.Addr()
	if isFirstRow { // the vendor's manual forbids this, but its RmsNorm relies on it
		c.Operands(frame.Out("dst", dst, to))
	} else {
		c.Operands(frame.Out("dst", dst, to).InPlace(true), frame.In("src", src, from))
	}

	b := broadcast{Call: c, rows: to / dstShape[dims-1], columns: dstShape[dims-1]}
	isBytes := src.DType().Size() == 1
	if isBytes || from > 1 && !isCopy {
		b.scratch = c.Scratch(tmp)
	}
	y, x := dst, src
	if isBytes { // no instruction spreads bytes
		x, y = b.scratch.Take(tensor.Float16, from), b.scratch.Take(tensor.Float16, to)
		c.Over(from).Convert(x, src)
	}
	switch {
	case isCopy:
		b.copy(y, x, to)
	case from == 1:
		c.Handshake(isa.V, isa.S, c.Name)
		value := x.GetValue()
		c.Handshake(isa.S, isa.V, c.Name)
		c.Over(to).Duplicate(y, value)
	case isFirstRow && !isBytes:
		b.rows--
		b.repeatRow(y.At(b.columns), x)
	case axis == 0:
		b.repeatRow(y, x)
	case c.CanPackRows():
		b.repeatColumn(y, x)
	default:
		b.repeatColumnByScalars(y, x)
	}
	if isBytes {
		c.Over(to).Convert(dst, y)
	}
	c.End()
}

// words views elements as what Or takes, and counts them so.
func words(v devkit.View, elements int) (devkit.View, int) {
	return v.As(tensor.Uint16), elements * v.DType().Size() / tensor.Uint16.Size()
}

func (b *broadcast) copy(dst, src devkit.View, count int) {
	if isa.Supports(b.Chip(), isa.Copy, src.DType()) {
		b.Over(count).Unary(isa.Copy, dst, src)
		return
	}
	from, n := words(src, count)
	b.Over(n).Or(dst.As(tensor.Uint16), from, from)
}

// repeatRow takes the Or of the row and a block of zeros, which unlike Copy every chip has.
func (b *broadcast) repeatRow(dst, src devkit.View) {
	const rowsAtOnce = isa.RepeatBytes / isa.BlockBytes
	b.NeedsWholeBlocks("along axis 0, the length of a row", src, b.columns)
	row, n := words(src, b.columns)
	to, unit := frame.Rows{View: dst.As(tensor.Uint16), Pitch: n}, frame.PerBlock(row)
	zeros, same := b.scratch.Take(tensor.Uint16, unit), devkit.Stride(0, 0)
	b.Over(unit).Fill(zeros, 0)
	if to.RowBlocks() >= isa.MaxRepeat {
		for i := range b.rows {
			b.Counted(devkit.Repeat{Mask: n, Src1: same}, func(e devkit.Extent) {
				devkit.Binary(isa.Or, to.Element(i, 0), row, zeros, e)
			})
		}
	} else { // a repeat is the same block of eight rows
		for first, rows := range frame.Pieces(b.rows, rowsAtOnce) {
			r := devkit.Repeat{Mask: rows * unit, Times: to.RowBlocks(),
				Dst: devkit.Stride(to.RowBlocks(), 1), Src0: devkit.Stride(0, 1), Src1: same}
			devkit.Binary(isa.Or, to.Element(first, 0), row, zeros, devkit.Repeats(&r))
		}
	}
	b.Barrier()
}

// spread fills a block of dst from each of count elements, which it takes in eights.
func spread(dst, src devkit.View, count int) {
	const mostRepeats = isa.MaxRepeat - 1 // an even number, so that halves go on from a block
	for first, times := range frame.Pieces(devkit.CeilDiv(count, 8), mostRepeats) {
		devkit.Brcb(dst.AtBlock(8*first), src.At(8*first), times, devkit.Strides{})
	}
}

// repeatColumn gives each element a block, and copies that along its row. Rows that do not fill their blocks are made
// in the scratch, and then packed.
func (b *broadcast) repeatColumn(dst, src devkit.View) {
	unit := frame.PerBlock(src)
	pitch, rowBytes := devkit.AlignUp(b.columns, unit), isa.BlockBytes
	if pitch != b.columns {
		rowBytes += pitch * src.DType().Size()
	}
	b.scratch.Need(unit * rowBytes)
	for first, rows := range frame.Pieces(b.rows, b.scratch.Bytes()/(unit*rowBytes)*unit) {
		scratch, packed := b.scratch, dst.At(first*b.columns)
		blocks, wide := scratch.Take(src.DType(), devkit.AlignUp(rows, 8)*unit), frame.Rows{View: packed, Pitch: pitch}
		if pitch != b.columns {
			wide.View = scratch.Take(src.DType(), rows*pitch)
		}
		spread(blocks, src.At(first), rows)
		b.Barrier()
		for row, times := range frame.Pieces(rows, isa.MaxRepeat) {
			r := devkit.Repeat{Mask: pitch, Times: times, Dst: devkit.Stride(1, wide.RowBlocks()), Src0: devkit.Stride(0, 1)}
			b.Counted(r, func(e devkit.Extent) { devkit.Unary(isa.Copy, wide.Element(row, 0), blocks.AtBlock(row), e) })
		}
		b.Barrier()
		if pitch != b.columns {
			b.PackRows(packed, wide, rows, b.columns)
			b.Barrier()
		}
	}
}

// repeatColumnByScalars is for chips without Copy. It fills the last row first, so that each can start on a block
// and leave what it writes too early to the row before.
func (b *broadcast) repeatColumnByScalars(dst, src devkit.View) {
	b.NeedsWholeBlocks("along axis 1 on this chip, the number of rows", src, b.rows)
	// The vendor's makes dst in the scratch, transposed. With less room it takes fewer rows, but still too many.
	b.scratch.Need(isa.BlockBytes + src.DType().Bytes(b.rows*b.columns))
	b.Handshake(isa.V, isa.S, b.Name)
	for row := b.rows - 1; row >= 0; row-- {
		early := row * b.columns % frame.PerBlock(dst)
		b.Over(early+b.columns).Duplicate(dst.At(row*b.columns-early), src.At(row).GetValue())
	}
}

// BroadcastSizes is the scratch of [Broadcast].
func BroadcastSizes(c *chip.Chip, srcShape, dstShape tensor.Shape, elementBytes int) frame.Sizes {
	dims := len(srcShape)
	if dims < 1 || dims > 2 || !frame.IsShape(srcShape, dims, elementBytes) || !frame.IsShape(dstShape, dims, elementBytes) {
		return frame.Sizes{}
	}
	from, to, halves := srcShape.Elements(), dstShape.Elements(), 0
	if elementBytes == 1 {
		elementBytes, halves = 2, devkit.AlignUp(2*from, isa.BlockBytes)+devkit.AlignUp(2*to, isa.BlockBytes)
	}
	isTrivial := from == to || from == 1
	if isTrivial && halves == 0 {
		return frame.Sizes{}
	}
	if isTrivial || dims == 1 || srcShape[1] != 1 {
		return frame.Exactly(halves + isa.BlockBytes)
	}
	rows, rowBytes, unit := dstShape[0], dstShape[1]*elementBytes, isa.BlockBytes/elementBytes
	if !isa.Has(c, isa.GatherMaskPerRepeat) {
		return frame.Sizes{MaxBytes: halves + isa.BlockBytes + rows*rowBytes,
			MinBytes: halves + isa.BlockBytes*(1+devkit.CeilDiv(dstShape[1], 8))}
	}
	wideBytes := 0
	if rowBytes%isa.BlockBytes != 0 {
		wideBytes = devkit.AlignUp(rowBytes, isa.BlockBytes)
	}
	return frame.Sizes{MaxBytes: halves + devkit.AlignUp(rows, 8)*isa.BlockBytes + rows*wideBytes,
		MinBytes: halves + unit*(isa.BlockBytes+wideBytes)}
}
