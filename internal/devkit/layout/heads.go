package layout

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
)

// Transpose is the library's Transpose, once ConfusionTranspose. It ends without a barrier, and leaves the mask alone.
func Transpose(dst, src devkit.View, tmp frame.Tmp, how TransposeType, tiling Tiling) {
	c := frame.BeginUnmasked("ConfusionTranspose", dst, src.DType())
	h, err := tiling.heads(how, src.DType().Size())
	if err != nil {
		c.Refuse("give GetTransposeTilingInfo the call's transposeType, and the size of its elements", "%v", err)
	}
	switch how {
	case ND2NDOnly:
		c.Operands(frame.Out("dst", dst, h.s*h.d), frame.In("src", src, h.s*h.d))
		perBlock := frame.PerBlock(src)
		for row := 0; row < h.s; row += side {
			transposeBlocks(rowsOf(dst.At(row), h.s, perBlock*h.s), rowsOf(src.At(row*h.d), h.d, perBlock), h.d/perBlock)
		}
	case NZ2ND0213, NZ2NZ0213:
		h.exchange(c, dst, src, tmp, how == NZ2NZ0213)
	case NZ2NZ012WithN, NZ2ND012WithN:
		h.regroup(c, h.apart(dst, how == NZ2NZ012WithN), h.joined(src, true), tmp)
	default:
		if h.n*h.d < side {
			c.Refuse("pad the heads", "the joined heads have %d columns, and a chip writes nothing for fewer than %d", h.n*h.d, side)
		}
		h.regroup(c, h.joined(dst, how == NZ2NZ012WithoutN), h.apart(src, true), tmp)
	}
}

// Matrices follow one another, with count of them in a batch. Their rows and columns are padded to whole tiles.
type matrices struct {
	devkit.View
	count, rows, columns int
	isNZ                 bool
}

func (h heads) apart(v devkit.View, isNZ bool) matrices  { return matrices{v, h.n, h.s, h.d, isNZ} }
func (h heads) joined(v devkit.View, isNZ bool) matrices { return matrices{v, 1, h.s, h.n * h.d, isNZ} }

func (m matrices) pitch() int { return devkit.AlignUp(m.columns, side) }

func (m matrices) elements(batches int) int { return batches * m.count * m.rows * m.pitch() }

// tile is the one at a row and a column. Repeats go down.
func (m matrices) tile(matrix, row, column int) walk {
	start := m.At(matrix * m.rows * m.pitch())
	if m.isNZ {
		return rowsOf(start.At(column*m.rows+row*side), side, tileElements)
	}
	return rowsOf(start.At(row*m.pitch()+column), m.pitch(), side*m.pitch())
}

// exchange swaps N and S. Each strip of 16 columns is transposed into the scratch and back out, to rows that lie further apart.
func (h heads) exchange(c *frame.Call, dst, src devkit.View, tmp frame.Tmp, toNZ bool) {
	from := h.apart(src, true)
	c.Operands(frame.Out("dst", dst, from.elements(h.b)), frame.In("src", src, from.elements(h.b)))
	scratch := c.Scratch(tmp)
	rowsAtOnce := min(h.s, h.scratchRows)
	turned := rowsOf(scratch.Take(src.DType(), rowsAtOnce*side), rowsAtOnce, side)
	pitch := h.n * h.d
	for matrix := range h.b * h.n {
		batch, head := matrix/h.n, matrix%h.n
		for column := 0; column < h.d; column += side {
			place := head*h.d + column
			if toNZ {
				place = column*h.n + head*side
			}
			for row, rows := range frame.Pieces(h.s, rowsAtOnce) {
				transposeTiles(c, turned, from.tile(matrix, row, column), rows/side)
				transposeTiles(c, rowsOf(dst.At((batch*h.s+row)*pitch+place), pitch, side*pitch), turned, rows/side)
			}
		}
	}
}

// regroup cuts the same columns into other matrices. A tile's columns become rows in the scratch, where copies can move any
// number of them to a second tile, which is transposed back when it is full.
func (h heads) regroup(c *frame.Call, dst, src matrices, tmp frame.Tmp) {
	c.Operands(frame.Out("dst", dst.View, dst.elements(h.b)), frame.In("src", src.View, src.elements(h.b)))
	scratch := c.Scratch(tmp)
	scratch.Need(2 * tileElements * src.DType().Size())
	read := rowsOf(scratch.Take(src.DType(), tileElements), side, 0)
	gathered := rowsOf(scratch.Take(src.DType(), tileElements), side, 0)
	for batch := range h.b {
		for row := 0; row < h.s; row += side {
			for done := 0; done < h.n*h.d; {
				from, to := done%src.columns, done%dst.columns
				if from%side == 0 {
					transposeTiles(c, read, src.tile(batch*src.count+done/src.columns, row, from), 1)
				}
				room := min(side-to%side, dst.columns-to)
				columns := min(room, side-from%side, src.columns-from)
				c.Barrier()
				devkit.DataCopyCount(gathered.row(to%side), read.row(from%side), columns*side)
				if columns == room {
					transposeTiles(c, dst.tile(batch*dst.count+done/dst.columns, row, to-to%side), gathered, 1)
				}
				done += columns
			}
		}
	}
}
