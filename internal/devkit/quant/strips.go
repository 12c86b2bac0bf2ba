package quant

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A matrix is rows that start pitch elements apart, on blocks.
type matrix struct {
	devkit.View
	pitch int
}

func (m matrix) at(row, column int) devkit.View { return m.At(row*m.pitch + column) }

// down is the strides of an instruction that has a repeat for each row.
func (m matrix) down() devkit.Strides {
	return devkit.Stride(1, m.DType().Bytes(m.pitch)/isa.BlockBytes)
}

// A strip is as much of a matrix as one such instruction reaches.
type strip struct{ row, rows, column, columns int }

// stripsOf cuts a matrix into strips of that many lanes.
func stripsOf(rows, columns, lanes int) (strips []strip) {
	for row := 0; row < rows; row += isa.MaxRepeat {
		for column := 0; column < columns; column += lanes {
			strips = append(strips, strip{row, min(isa.MaxRepeat, rows-row), column, min(lanes, columns-column)})
		}
	}
	return strips
}

func (s strip) of(m matrix) matrix { return matrix{m.at(s.row, s.column), m.pitch} }

// cast converts the strip that starts at src.
func (s strip) cast(dst, src matrix, mode isa.RoundMode) {
	r := devkit.Repeat{Mask: s.columns, Times: s.rows, Dst: dst.down(), Src0: src.down()}
	devkit.Cast(dst.View, src.View, mode, devkit.Repeats(&r))
}

// byColumn combines the strip that starts at x, in place, with a value for each column.
func (s strip) byColumn(op isa.Op, x matrix, values devkit.View) {
	s.combine(op, x, values.At(s.column), devkit.Stride(1, 0))
}

// byRow does so with a value for each row, which fills a block.
func (s strip) byRow(op isa.Op, x matrix, blocks devkit.View) {
	s.combine(op, x, blocks.AtBlock(s.row), devkit.Stride(0, 1))
}

func (s strip) combine(op isa.Op, x matrix, values devkit.View, strides devkit.Strides) {
	r := devkit.Repeat{Mask: s.columns, Times: s.rows, Dst: x.down(), Src0: x.down(), Src1: strides}
	devkit.Binary(op, x.View, x.View, values, devkit.Repeats(&r))
}
