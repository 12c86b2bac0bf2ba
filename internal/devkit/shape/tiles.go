package shape

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// tileSide is the rows that TransDataTo5HD takes, and the columns of a slab of NZ.
const tileSide = isa.FractalRows

// transposeTiles is one TransDataTo5HD, whose lists are given entry by entry. The strides count blocks.
func transposeTiles(dst, src func(i int) devkit.View, times, dstStride, srcStride int) {
	var dstList, srcList [tileSide]devkit.View
	for i := range tileSide {
		dstList[i], srcList[i] = dst(i), src(i)
	}
	if times == 1 { // a single repeat would add its strides too
		dstStride, srcStride = 0, 0
	}
	devkit.TransDataTo5HD(dstList, srcList,
		devkit.TransDataTo5HDParams{RepeatTimes: times, DstRepStride: dstStride, SrcRepStride: srcStride})
}

// transpose turns rows x columns of src, which are whole tiles. The rows from stored on repeat the last that there is.
//
// A tile is 16 rows of a block. For elements of 32 bits it can also be 8 rows of two blocks.
func transpose(dst, src frame.Rows, rows, columns, stored int) {
	unit := frame.PerBlock(src.View)
	height, width := tileSide, unit
	if rows%tileSide != 0 {
		height, width = unit, tileSide
	}
	issue := func(row, column, times, dstStride, srcStride int) {
		from := func(i int) devkit.View { return src.Element(min(row+i%height, stored-1), column+i/height*unit) }
		to := func(i int) devkit.View {
			switch {
			case unit == tileSide:
				return dst.Element(column+i, row)
			case height == tileSide:
				return dst.Element(column+i/2, row+i%2*unit)
			}
			return dst.Element(column+i/2+i%2*unit, row)
		}
		transposeTiles(to, from, times, dstStride, srcStride)
	}
	if stored == rows && rows > columns {
		for column := 0; column < columns; column += width {
			for tile, times := range frame.Pieces(rows/height, isa.MaxRepeat) {
				issue(tile*height, column, times, height/unit, height*src.RowBlocks())
			}
		}
		return
	}
	for row := 0; row < rows; row += height {
		for tile, times := range frame.Pieces(columns/width, isa.MaxRepeat) {
			issue(row, tile*width, times, width*dst.RowBlocks(), width/unit)
		}
	}
}
