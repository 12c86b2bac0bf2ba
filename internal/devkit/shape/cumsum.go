package shape

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/tensor"
)

// CumSumParams are CumSumInfo, and what CumSumConfig and the overloads add.
type CumSumParams struct {
	Outter, Inner int
	IsLastAxis    bool
	// LastRow, if set, gets a copy of the last row of dst.
	LastRow devkit.View
	Tmp     frame.Tmp
}

// CumSum gives the running sums along the rows or down the columns, in float32.
func CumSum(dst, src devkit.View, p CumSumParams) {
	c := frame.Begin("CumSum", dst, src.DType())
	count := c.Elements(p.Outter, p.Inner)
	c.NeedsWholeBlocks("inner", src, p.Inner)
	c.Operands(frame.Out("dst", dst, count).InPlace(true), frame.In("src", src, count))
	if p.LastRow.IsSet() {
		c.Operands(frame.Out("lastRow", p.LastRow, p.Inner))
	}
	to, from := frame.Rows{View: dst, Pitch: p.Inner}, frame.Rows{View: src, Pitch: p.Inner}
	switch {
	case p.IsLastAxis:
		sumAlong(c, to, from, p.Outter, c.Scratch(p.Tmp))
	case src.DType() == tensor.Float16:
		scratch := c.Scratch(p.Tmp)
		sumDown(c, to, from, p.Outter, scratch.Take(tensor.Float32, count))
	default:
		sumDown(c, to, from, p.Outter, devkit.View{})
	}
	if p.LastRow.IsSet() {
		c.Over(p.Inner).Adds(p.LastRow, to.Element(p.Outter-1, 0), 0)
	}
	c.End()
}

// sumDown adds each row to the next. Halves go through wide.
func sumDown(c *frame.Call, dst, src frame.Rows, rows int, wide devkit.View) {
	row, all := c.Over(src.Pitch), c.Over(rows*src.Pitch)
	switch {
	case src.DType() == tensor.Float16:
		sums := frame.Rows{View: wide, Pitch: src.Pitch}
		all.Convert(wide, src.View)
		sumDown(c, sums, sums, rows, devkit.View{})
		all.Convert(dst.View, wide)
		return
	case dst != src:
		row.Adds(dst.View, src.View, 0)
	}
	for i := 1; i < rows; i++ {
		row.Add(dst.Element(i, 0), dst.Element(i-1, 0), src.Element(i, 0))
	}
}

// sumAlong turns as many rows as the scratch holds into columns, sums down those, and turns them back.
func sumAlong(c *frame.Call, dst, src frame.Rows, rows int, whole frame.Scratch) {
	columns, dtype := src.Pitch, src.DType()
	least := tileSide * columns * alongBytes(dtype.Size())
	whole.Need(least)
	for first, n := range frame.Pieces(rows, whole.Bytes()/least*tileSide) {
		scratch, padded := whole, devkit.AlignUp(n, tileSide)
		turned := frame.Rows{View: scratch.Take(dtype, padded*columns), Pitch: padded}
		wide := scratch.Take(tensor.Float32, padded*columns)
		transpose(turned, src.From(first, 0), padded, columns, n)
		c.Barrier()
		sumDown(c, turned, turned, columns, wide)
		transpose(frame.Rows{View: wide.As(dtype), Pitch: columns}, turned, columns, padded, columns)
		c.Barrier()
		c.Over(n*columns).Adds(dst.Element(first, 0), wide.As(dtype), 0)
	}
}

// alongBytes is the scratch of an element: itself, turned, and a float32.
func alongBytes(elementBytes int) int { return elementBytes + tensor.Float32.Size() }

// CumSumSizes is the scratch of [CumSum].
func CumSumSizes(shape tensor.Shape, elementBytes int, isLastAxis bool) frame.Sizes {
	switch {
	case !frame.IsShape(shape, 2, elementBytes):
	case isLastAxis:
		rowBytes := shape[1] * alongBytes(elementBytes)
		return frame.Sizes{MaxBytes: devkit.AlignUp(shape[0], tileSide) * rowBytes, MinBytes: tileSide * rowBytes}
	case elementBytes < tensor.Float32.Size():
		return frame.Exactly(shape.Elements() * tensor.Float32.Size())
	}
	return frame.Sizes{}
}
