package reduce

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// RowsParams are SumParams and MeanParams: Outter rows of N elements, which are padded to Inner.
type RowsParams struct{ Outter, Inner, N int }

// ToOneRepeat sums the repeats of n elements, and the repeats of those sums, until they fit one. It returns where
// they are and how many. work takes an element for each repeat of src, and may be src.
func ToOneRepeat(c *frame.Call, work, src devkit.View, n int) (devkit.View, int) {
	for lanes := frame.PerRepeat(src); n > lanes; n, src = devkit.CeilDiv(n, lanes), work {
		c.Over(n).Unary(isa.WholeReduceSum, work, src)
	}
	return src, n
}

// sumRow sums n elements into the first of dst, as a tree of neighbours.
func sumRow(c *frame.Call, dst, work, src devkit.View, n int) {
	terms, n := ToOneRepeat(c, work, src, n)
	c.Over(n).Unary(isa.WholeReduceSum, dst, terms)
}

func beginRows(name string, dst, src devkit.View, p RowsParams) (*frame.Call, frame.Rows) {
	c := frame.Begin(name, dst, src.DType())
	c.Operands(frame.Out("dst", dst, max(p.Outter, 0)), frame.In("src", src, c.Elements(p.Outter, p.Inner)))
	c.NeedsWholeBlocks("inner", src, p.Inner)
	if p.N < 1 || p.N > p.Inner {
		c.Refuse("", "n is %d; it must be 1 to inner, which is %d", p.N, p.Inner)
	}
	return c, frame.Rows{View: src, Pitch: p.Inner}
}

func sumEach(c *frame.Call, dst devkit.View, src frame.Rows, p RowsParams, tmp frame.Tmp) {
	repeats := devkit.CeilDiv(p.N, frame.PerRepeat(dst))
	if repeats == 1 {
		for row := range p.Outter {
			c.Over(p.N).NoBarrier().Unary(isa.WholeReduceSum, dst.At(row), src.Element(row, 0))
		}
		return
	}
	scratch := c.Scratch(tmp)
	work := scratch.Take(dst.DType(), repeats)
	for row := range p.Outter {
		sumRow(c, dst.At(row), work, src.Element(row, 0), p.N)
	}
}

// SumRows is the library's Sum, which gives the sum of each row.
func SumRows(dst, src devkit.View, p RowsParams, tmp frame.Tmp) {
	c, rows := beginRows("Sum", dst, src, p)
	sumEach(c, dst, rows, p, tmp)
	last := p.N
	for last > frame.PerRepeat(dst) {
		last = devkit.CeilDiv(last, frame.PerRepeat(dst))
	}
	endRows(c, dst, p, last)
}

// endRows leaves the last count in the mask if a row is longer than a repeat, as the vendor's does.
func endRows(c *frame.Call, dst devkit.View, p RowsParams, lastCount int) {
	if p.N > frame.PerRepeat(dst) {
		c.EndWithMask(0, uint64(lastCount))
	} else {
		c.End()
	}
}

// MeanRows is Mean. With inFloat32, it sums halves in float32.
func MeanRows(dst, src devkit.View, p RowsParams, inFloat32 bool, tmp frame.Tmp) {
	c, rows := beginRows("Mean", dst, src, p)
	share := float64(1 / float32(p.N))
	if !inFloat32 || src.DType() == tensor.Float32 {
		sumEach(c, dst, rows, p, tmp)
		c.Barrier()
		c.Over(p.Outter).NoBarrier().Muls(dst, dst, share)
		endRows(c, dst, p, p.Outter)
		return
	}
	scratch := c.Scratch(tmp)
	wide := scratch.Take(tensor.Float32, p.Inner)
	sum, narrow := scratch.Take(tensor.Float32, devkit.CeilDiv(p.N, frame.PerRepeat(wide))), wide.As(tensor.Float16)
	for row := range p.Outter {
		c.Over(p.N).Convert(wide, rows.Element(row, 0))
		sumRow(c, sum, sum, wide, p.N)
		c.Over(1).Muls(sum, sum, share)
		c.Over(1).Convert(narrow, sum)
		sumRow(c, dst.At(row), narrow, narrow, 1) // only a reduction can write within a block
	}
	c.End()
}

// SumSizes is the scratch of [SumRows] for rows of n.
func SumSizes(n, elementBytes int) frame.Sizes {
	if !frame.IsShape(tensor.Shape{n}, 1, elementBytes) {
		return frame.Sizes{}
	}
	return frame.Exactly(devkit.AlignUp(devkit.CeilDiv(n*elementBytes, isa.RepeatBytes)*elementBytes, isa.BlockBytes))
}

// MeanSizes is the vendor's figure for [MeanRows]. It allows each repeat's sum one byte, which is too little for more
// than 8 repeats of float32 or 16 of half.
func MeanSizes(n, elementBytes, sumBytes int) frame.Sizes {
	if !frame.IsShape(tensor.Shape{n}, 1, elementBytes) {
		return frame.Sizes{}
	}
	bytes := devkit.AlignUp(devkit.CeilDiv(n*max(elementBytes, sumBytes), isa.RepeatBytes), isa.BlockBytes)
	if sumBytes > elementBytes {
		bytes += devkit.AlignUp(n, isa.BlockBytes/elementBytes) * sumBytes
	}
	sizes := frame.Exactly(bytes)
	sizes.LiveNodes = 1
	return sizes
}
