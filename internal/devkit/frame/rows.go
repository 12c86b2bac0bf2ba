package frame

import (
	"iter"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Rows are a matrix whose rows start Pitch elements apart. With a Pitch of 0, one row stands for all.
type Rows struct {
	devkit.View
	Pitch int
}

// Element is the view from an element on.
func (m Rows) Element(row, column int) devkit.View { return m.At(row*m.Pitch + column) }

// From is the matrix from an element on.
func (m Rows) From(row, column int) Rows { return Rows{m.Element(row, column), m.Pitch} }

// RowBlocks is the pitch in blocks.
func (m Rows) RowBlocks() int { return m.Pitch * m.DType().Size() / isa.BlockBytes }

// PerBlock is the elements of v that fill a block.
func PerBlock(v devkit.View) int { return isa.BlockBytes / v.DType().Size() }

// PerRepeat is the elements of v that fill a repeat.
func PerRepeat(v devkit.View) int { return isa.RepeatBytes / v.DType().Size() }

// Pieces cuts a count into pieces of at most that many, and gives each one's start and size.
func Pieces(count, most int) iter.Seq2[int, int] {
	return func(yield func(first, n int) bool) {
		for first := 0; first < count && yield(first, min(most, count-first)); first += most {
			continue
		}
	}
}

// Elements is the product of a shape's sizes. It must have some, and no more than the libraries' 32 bits count.
func (c *Call) Elements(sizes ...int) int {
	elements := 1
	for _, size := range sizes {
		if size < 1 || size > math.MaxUint32/elements {
			c.Refuse("", "the shape is %v; each size must be 1 or more, and their product below 2^32", slices.Clone(sizes))
		}
		elements *= size
	}
	return elements
}

// NeedsWholeBlocks wants that many elements of v, which the call knows by a name, to fill whole blocks.
func (c *Call) NeedsWholeBlocks(name string, v devkit.View, elements int) {
	if unit := PerBlock(v); elements%unit != 0 {
		c.Refuse("pad the rows to whole blocks of 32 B", "%s is %d; it must be a multiple of %d", name, elements, unit)
	}
}

// Counted issues an instruction in counter mode, which the vendor's libraries enter once for all their steps. The
// count is the Mask of r.
func (c *Call) Counted(r devkit.Repeat, issue func(devkit.Extent)) {
	c.KeepingMask(func() {
		c.Machine().Mask = machine.MaskRegister{Mask: isa.Mask{Count: r.Mask}, Counter: true}
		c.Machine().MaskAt = c.Here()
		r.KeepMask, r.Times = true, max(r.Times, 1)
		issue(devkit.Repeats(&r))
	})
}

// DownRows combines the first columns of each row of a and b, at most a repeat's worth, with a repeat for each row.
func DownRows(op isa.Op, dst, a, b Rows, rows, columns int) {
	most, strides := isa.MaxRepeat, func(m Rows) devkit.Strides { return devkit.Stride(1, m.RowBlocks()) }
	r := devkit.Repeat{Mask: columns, Dst: strides(dst), Src0: strides(a), Src1: strides(b)}
	if max(dst.RowBlocks(), a.RowBlocks(), b.RowBlocks()) > isa.MaxRepeat { // too far for a repeat stride
		most, r = 1, devkit.Repeat{Mask: columns}
	}
	for row, times := range Pieces(rows, most) {
		r.Times = times
		devkit.Binary(op, dst.Element(row, 0), a.Element(row, 0), b.Element(row, 0), devkit.Repeats(&r))
	}
}

// ReduceRows gives the sum, the maximum or the minimum of the first columns of each row, at most a repeat's worth.
func ReduceRows(op isa.Op, dst devkit.View, src Rows, rows, columns int) {
	const most = isa.MaxRepeat &^ 7
	order := isa.OrderOnlyValue
	if op == isa.WholeReduceSum {
		order = isa.OrderValueIndex
	}
	for row, times := range Pieces(rows, most) {
		r := devkit.Repeat{Mask: columns, Times: times, Src0: devkit.Stride(1, src.RowBlocks())}
		devkit.Ordered(op, dst.At(row), src.Element(row, 0), order, devkit.Repeats(&r))
	}
}

// CopyRows copies the first columns of each row, which fill whole blocks.
func CopyRows(dst, src Rows, rows, columns int) {
	const mostBursts = 4095
	blocks := columns / PerBlock(src.View)
	for row, n := range Pieces(rows, mostBursts) {
		devkit.DataCopy(dst.Element(row, 0), src.Element(row, 0), devkit.DataCopyParams{
			BlockCount: n, BlockLen: blocks, SrcGap: src.RowBlocks() - blocks, DstGap: dst.RowBlocks() - blocks,
		})
	}
}

// CanPackRows reports whether the chip has what [Call.PackRows] takes.
func (c *Call) CanPackRows() bool { return isa.Has(c.Chip(), isa.GatherMaskPerRepeat) }

// PackRows puts the first columns of each row one after another, with no gaps.
func (c *Call) PackRows(dst devkit.View, src Rows, rows, columns int) {
	const everyElement = 7
	devkit.GatherMask(dst, src.View, devkit.GatherPattern{BuiltIn: everyElement}, true, columns,
		devkit.GatherMaskParams{Src0BlockStride: 1, RepeatTimes: rows, Src0RepeatStride: src.RowBlocks()})
	c.RestoreMask(c.Here())
}

// Pairwise combines the first columns of each row of a and b: row by row, or in strips down the rows if those are fewer.
func Pairwise(op isa.Op, dst, a, b Rows, rows, columns int) {
	if lanes := PerRepeat(dst.View); devkit.CeilDiv(columns, lanes) < rows {
		for column, n := range Pieces(columns, lanes) {
			DownRows(op, dst.From(0, column), a.From(0, column), b.From(0, column), rows, n)
		}
		return
	}
	RowByRow(op, dst, a, b, rows, columns)
}

// RowByRow is [Pairwise] with an instruction for each row.
func RowByRow(op isa.Op, dst, a, b Rows, rows, columns int) {
	for row := range rows {
		devkit.Binary(op, dst.Element(row, 0), a.Element(row, 0), b.Element(row, 0), devkit.Count(columns))
	}
}

// SelectWith is the step that takes a where the bit is 1, and a scalar where it is 0.
func (v Vector) SelectWith(dst, bits, a devkit.View, b devkit.Scalar) {
	v.counting(func(e devkit.Extent) { devkit.SelectInLibrary(dst, bits, a, devkit.View{}, b, e) })
}

// Exactly is the sizes of a call that has one use for its scratch.
func Exactly(bytes int) Sizes { return Sizes{MaxBytes: bytes, MinBytes: bytes} }

// IsShape reports whether a scratch-size or tiling call can work with a shape, which must have that many sizes, and
// with elements of that many bytes.
func IsShape(shape tensor.Shape, dims, elementBytes int) bool {
	isOutOfRange := func(size int) bool { return size < 1 || size > math.MaxUint32 }
	return len(shape) == dims && !slices.ContainsFunc(shape, isOutOfRange) &&
		(elementBytes == 1 || elementBytes == 2 || elementBytes == 4)
}
