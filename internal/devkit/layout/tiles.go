package layout

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// A tile is side x side elements.
const (
	side         = isa.FractalRows
	tileElements = side * side
)

// A walk is the rows that a transposition reads or writes, which each repeat moves on by step elements.
type walk struct {
	frame.Rows
	step int
	// If spare is set, it stands for each row from real on.
	real  int
	spare devkit.View
}

func rowsOf(v devkit.View, pitch, step int) walk {
	return walk{Rows: frame.Rows{View: v, Pitch: pitch}, step: step}
}

func (w walk) from(row, column int) walk {
	w.Rows = w.From(row, column)
	return w
}

// only keeps the first rows.
func (w walk) only(real int, spare devkit.View) walk {
	w.real, w.spare = real, spare
	return w
}

func (w walk) row(i int) devkit.View {
	if w.spare.IsSet() && i >= w.real {
		return w.spare
	}
	return w.Element(i, 0)
}

// transposeBlocks is one instruction. Each repeat turns 16 rows of one block into rows of 16 elements.
func transposeBlocks(dst, src walk, repeats int) {
	perBlock := frame.PerBlock(src.View)
	rowBlocks := side / perBlock
	var dstList, srcList [side]devkit.View
	for i := range side {
		dstList[i], srcList[i] = dst.row(i/rowBlocks).AtBlock(i%rowBlocks), src.row(i)
	}
	p := devkit.TransDataTo5HDParams{RepeatTimes: repeats}
	if repeats > 1 {
		p.DstRepStride, p.SrcRepStride = dst.step/perBlock, src.step/perBlock
	}
	devkit.TransDataTo5HD(dstList, srcList, p)
}

// transposeTiles turns a tile in each repeat. One of 32-bit elements takes two instructions. A barrier comes before each.
func transposeTiles(c *frame.Call, dst, src walk, repeats int) {
	for first := range frame.Pieces(side, frame.PerBlock(src.View)) {
		c.Barrier()
		transposeBlocks(dst.from(first, 0), src.from(0, first), repeats)
	}
}
