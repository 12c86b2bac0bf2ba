package kit

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
)

// rowsPerCall is the most repeats of a call, in whole blocks of results.
const rowsPerCall = isa.MaxRepeat / floatsPerBlock * floatsPerBlock

// hasRowStride reports whether a repeat stride reaches from row to row.
func (m Matrix) hasRowStride() bool { return m.Pitch/floatsPerBlock <= maxRepStride }

// A RowOp is a call with two sources, such as Sub[float32, Repeat].
type RowOp func(dst, src0, src1 LocalTensor[float32], r Repeat)

// ByRow sets each row of dst, which has m's pitch, to op of m's row and that row's block of blocks, as Brcb leaves them.
// It goes down the columns or along the rows, whichever takes fewer calls. m may have any number of rows.
func ByRow(op RowOp, dst LocalTensor[float32], m Matrix, blocks LocalTensor[float32]) {
	done := 0
	if !m.hasRowStride() || m.Rows < m.Cols/Lanes {
		if done = m.Cols; m.hasRowStride() {
			done -= done % Lanes
		}
		for row := range m.Rows {
			for col := 0; col < done; {
				at, lanes := row*m.Pitch+col, min(Lanes, done-col)
				times := min(isa.MaxRepeat, (done-col)/lanes)
				op(dst.At(at), m.At(at), blocks.At(row*floatsPerBlock), Repeat{Mask: lanes, Times: times, Src1: Stride(0, 0)})
				col += times * lanes
			}
		}
	}
	for col, lanes := range Steps(done, m.Cols, Lanes) {
		for row, rows := range Steps(0, m.Rows, rowsPerCall) {
			op(dst.At(row*m.Pitch+col), m.At(row*m.Pitch+col), blocks.At(row*floatsPerBlock),
				Repeat{Mask: lanes, Times: rows, Dst: m.rowByRow(), Src0: m.rowByRow(), Src1: Stride(0, 1)})
		}
	}
}

// ReduceRoom is the float32 that [ReduceByBlocks] needs for up to so many rows, whose pitch is their [Pitch]. It also
// holds a block for each row.
func ReduceRoom(rows, cols int) int {
	return rows*shrunkenRows(cols) + AlignUp(rows, floatsPerBlock)*floatsPerBlock
}

// shrunkenRows is the most that a row takes in all rounds but the last.
func shrunkenRows(cols int) int {
	if cols <= Lanes {
		return 0
	}
	blocks := CeilDiv(cols, floatsPerBlock)
	room := AlignUp(blocks, floatsPerBlock) + shrunkenRows(blocks)
	if cols%Lanes != 0 {
		return max(room, Lanes)
	}
	return room
}

// ReduceByBlocks is [ReduceRows] for chips with BlockReduceSum in float32, which is as fast as an Add. It leaves the rows
// as they are, and takes any number. dst needs whole blocks, and room [ReduceRoom] elements.
func ReduceByBlocks(how Reduction, dst LocalTensor[float32], m Matrix, room LocalTensor[float32]) {
	for m = m.shrink(how, room); m.Pitch > floatsPerBlock; {
		m = m.shrink(how, m.At(m.Rows*m.Pitch))
	}
	const everyBlock = 0x0101010101010101
	for row, rows := range Steps(0, m.Rows, rowsPerCall*floatsPerBlock) {
		reduceBlocks(how, dst.At(row), m.At(row*floatsPerBlock),
			Repeat{MaskBits: [2]uint64{(1<<m.Cols - 1) * everyBlock}, Times: CeilDiv(rows, floatsPerBlock)})
	}
}

// shrink leaves shorter rows with the same reduction in room.
func (m Matrix) shrink(how Reduction, room LocalTensor[float32]) Matrix {
	blocks := CeilDiv(m.Cols, floatsPerBlock)
	to := Matrix{room, m.Rows, blocks, AlignUp(blocks, floatsPerBlock)}
	switch {
	case m.Cols == m.Pitch && m.Cols%Lanes == 0:
		reduceBlocks(how, room, m.LocalTensor, m.Rows*m.Cols)
	case m.hasRowStride() && m.Cols <= Lanes:
		for row, rows := range Steps(0, m.Rows, rowsPerCall) {
			reduceBlocks(how, room.At(row*to.Pitch), m.At(row*m.Pitch), Repeat{Mask: m.Cols, Times: rows, Src0: m.rowByRow()})
		}
	case m.hasRowStride() && m.Cols <= 2*m.Rows*Lanes:
		to.Cols, to.Pitch = Lanes, Lanes
		for row, rows := range Steps(0, m.Rows, rowsPerCall) {
			Matrix{m.At(row * m.Pitch), rows, m.Cols, m.Pitch}.foldInto(how, room.At(row*Lanes))
		}
	default:
		for row := range m.Rows {
			reduceBlocks(how, room.At(row*to.Pitch), m.At(row*m.Pitch), m.Cols)
		}
	}
	return to
}

// foldInto combines each row's columns into a repeat of dst.
func (m Matrix) foldInto(how Reduction, dst LocalTensor[float32]) {
	done, first := 2*Lanes, Repeat{Mask: Lanes, Times: m.Rows, Src0: m.rowByRow(), Src1: m.rowByRow()}
	if m.Cols < done {
		done = Lanes
		Max(dst, m.LocalTensor, m.LocalTensor, first) // a copy, on any chip
	} else {
		combine(how, dst, m.LocalTensor, m.At(Lanes), first)
	}
	for col, lanes := range Steps(done, m.Cols, Lanes) {
		Combine(how, dst, m.At(col), Repeat{Mask: lanes, Times: m.Rows, Src0: m.rowByRow()})
	}
}

func reduceBlocks[E Extent](how Reduction, dst, src LocalTensor[float32], e E) {
	switch how {
	case Sum:
		BlockReduceSum(dst, src, e)
	case Greatest:
		BlockReduceMax(dst, src, e)
	case Least:
		BlockReduceMin(dst, src, e)
	}
}
