package layout

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// A Slice is SliceInfo: what is taken of one dimension, in elements. From StartIndex to EndIndex, which is included, pieces
// alternate with gaps of Stride. A piece is BurstLen blocks in the first dimension, and one element in the others.
type Slice struct{ StartIndex, EndIndex, Stride, BurstLen, ShapeValue int }

// MaxDims is the most that a slice has.
const MaxDims = 8

// A slicing is one side of a copy.
type slicing struct {
	// rows has the element at which each row's first piece starts.
	rows []int
	// A row has so many pieces, of a length and with a gap in elements.
	pieces, length, gap int
}

// CopySlices copies between GM and UB, with the innermost dimension first. Each row is one copy, or one for each piece
// if the gaps in GM are no whole blocks.
func CopySlices(dst, src devkit.View, dstSlices, srcSlices []Slice) {
	c := frame.BeginUnmasked("DataCopySlice", dst, src.DType())
	if len(dstSlices) != len(srcSlices) || len(srcSlices) == 0 || len(srcSlices) > MaxDims {
		c.Refuse("", "the slices have %d and %d dimensions; both must have the same 1 to %d", len(dstSlices), len(srcSlices), MaxDims)
	}
	to, from := slice(c, "dst", dst, dstSlices), slice(c, "src", src, srcSlices)
	if len(to.rows) != len(from.rows) || to.pieces != from.pieces || to.length != from.length {
		c.Refuse("", "src has %d rows of %d pieces of %d elements, and dst %d of %d of %d",
			len(from.rows), from.pieces, from.length, len(to.rows), to.pieces, to.length)
	}
	perBlock := isa.BlockBytes / src.DType().Size()
	for i := range from.rows {
		dst, src := dst.At(to.rows[i]), src.At(from.rows[i])
		if to.gap%perBlock == 0 && from.gap%perBlock == 0 {
			devkit.DataCopy(dst, src, devkit.DataCopyParams{
				BlockCount: from.pieces, BlockLen: from.length / perBlock, SrcGap: from.gap / perBlock, DstGap: to.gap / perBlock,
			})
			continue
		}
		for piece := range from.pieces {
			devkit.DataCopyCount(dst.At(piece*(to.length+to.gap)), src.At(piece*(from.length+from.gap)), from.length)
		}
	}
}

func slice(c *frame.Call, role string, v devkit.View, dims []Slice) slicing {
	const mostRows = 6 << 8 // the vendor's call lists them in an array of this length
	s, step := slicing{rows: []int{0}}, 1
	for i, d := range dims {
		length := 1
		if i == 0 {
			length = d.BurstLen * isa.BlockBytes / v.DType().Size()
		}
		isOuter := i == len(dims)-1 // whose size places nothing
		switch {
		case min(d.StartIndex, d.Stride, d.BurstLen-1, d.ShapeValue) < 0 || max(d.EndIndex, d.Stride, d.BurstLen, d.ShapeValue) >= 1<<32 ||
			i > 0 && d.BurstLen != 1 || !isOuter && d.EndIndex > d.ShapeValue:
			c.Refuse("keep the indices within shapeValue, and burstLen at 1 beyond the first dimension",
				"dimension %d of %s is %+v", i, role, d)
		case d.EndIndex-d.StartIndex+1 < length:
			c.Refuse("", "dimension %d of %s is %+v, which is shorter than one piece of %d elements", i, role, d, length)
		}
		pieces := (d.EndIndex - d.StartIndex + 1 + d.Stride) / (length + d.Stride)
		if i == 0 {
			s.rows[0], s.pieces, s.length, s.gap = d.StartIndex, pieces, length, d.Stride
		} else {
			if pieces*len(s.rows) > mostRows {
				c.Refuse("split the copy", "%s has more than %d rows", role, mostRows)
			}
			s.rows = repeated(s.rows, pieces, d.StartIndex*step, (1+d.Stride)*step)
		}
		step *= d.ShapeValue
	}
	return s
}

// repeated is the offsets several times over, first moved by start and each time by a further stride.
func repeated(offsets []int, times, start, stride int) []int {
	all := slices.Repeat(offsets, times)
	for i := range all {
		all[i] += start + i/len(offsets)*stride
	}
	return all
}
