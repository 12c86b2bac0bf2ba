package softmax

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// slabColumns is the width of NZ's slabs.
const slabColumns = 16

// slabs are some rows of a matrix that is cut into slabs of columns. ND is a single slab.
type slabs struct {
	devkit.View
	// Rows are width elements apart, and slabs step elements.
	width, step int
}

func (m slabs) element(row, column int) devkit.View {
	return m.At(column/m.width*m.step + row*m.width + column%m.width)
}

func (m slabs) from(column int) slabs { return slabs{m.element(0, column), m.width, m.step} }

// rowBlocks is the stride from one row of float32 to the next.
func (m slabs) rowBlocks() int { return m.width / floatsPerBlock }

// A pass is as many rows of a call as the scratch holds.
type pass struct {
	call
	first, rows, mostRows int
	// values has 8 floats of scratch for each row, and ends up with one result for each. lanes has 64: rows are folded
	// into it, and then it has one block for each, filled with the row's result. copied is for a half source.
	// In NZ, values and lanes are the halves of 16 floats a row, rows are folded into both, and any source is copied.
	values, lanes, copied devkit.View
}

// next goes on to the following rows, or ends the call.
func (p *pass) next() bool {
	p.first += p.rows
	if p.rows = min(p.mostRows, p.ShapeInfo.SrcM-p.first); p.rows == 0 {
		p.core.End()
		return false
	}
	if p.IsDataFormatNZ {
		p.lanes = p.values.At(p.rows * floatsPerBlock)
		p.copied = p.values.At(p.rows * slabColumns)
	} else {
		p.lanes = p.values.At(p.rows * p.sizing.statsPerRow())
		p.copied = p.lanes.At(p.rows * floatsPerRepeat)
	}
	return true
}

// matrix is one of the copies of the pass's rows that the scratch has room for.
func (p *pass) matrix(i int) slabs {
	width := p.rowsOf(p.src).width
	return slabs{p.copied.At(i * p.rows * p.ShapeInfo.SrcK), width, p.rows * width}
}

// start returns where the float32 source is, and where its exponentials and their quotients by the sum are to be kept.
func (p *pass) start() (x, exps, quotient slabs) {
	src, dst, copied := p.rowsOf(p.src), p.rowsOf(p.dst), p.matrix(0)
	p.barrier()
	switch {
	case src.DType() == tensor.Float16:
		p.everyElement(isa.Cast, copied, src, isa.CastNone)
		p.barrier()
		return copied, copied, copied
	case p.IsDataFormatNZ:
		p.moveSlabs(copied, src)
		p.barrier()
		return copied, copied, dst
	case p.IsReuseSource:
		return src, src, dst
	}
	return src, dst, dst
}

// finish brings the float32 results to dst, unless they are there.
func (p *pass) finish(results slabs) {
	dst := p.rowsOf(p.dst)
	switch {
	case dst.DType() == tensor.Float16:
		p.barrier()
		p.everyElement(isa.Cast, dst, results, p.toHalf)
	case dst != results:
		p.moveSlabs(dst, results)
	}
}

func (p *pass) moveSlabs(dst, src slabs) {
	for column := 0; column < p.ShapeInfo.SrcK; column += slabColumns {
		p.lanewise(p.move(), dst.from(column), src.from(column), slabs{}, slabColumns)
	}
}

// exponentials sets lowered to x less its row's block of largest, and then exps to the exponentials of that.
func (p *pass) exponentials(exps, lowered, x slabs, largest devkit.View) {
	p.withRowValue(isa.Sub, lowered, x, largest)
	p.barrier()
	p.everyElement(isa.Exp, exps, lowered, isa.CastNone)
	p.barrier()
}

func (p *pass) rowsOf(operand devkit.View) slabs {
	width := p.ShapeInfo.SrcK
	if p.IsDataFormatNZ {
		width = slabColumns
	}
	return slabs{operand.At(p.first * width), width, p.ShapeInfo.SrcM * width}
}

func (p *pass) barrier() { p.core.Barrier() }

// stretch is the columns that one instruction can take: all, or a slab's if other rows lie between the slabs.
func (p *pass) stretch(operands ...slabs) int {
	for _, m := range operands {
		if m.step != p.rows*m.width {
			return m.width
		}
	}
	return p.ShapeInfo.SrcK
}

func (p *pass) everyElement(op isa.Op, dst, src slabs, mode isa.RoundMode) {
	columns := p.stretch(dst, src)
	for column := 0; column < p.ShapeInfo.SrcK; column += columns {
		to, from := dst.element(0, column), src.element(0, column)
		if op == isa.Cast {
			devkit.Cast(to, from, mode, devkit.Count(p.rows*columns))
		} else {
			devkit.Unary(op, to, from, devkit.Count(p.rows*columns))
		}
	}
}

func (p *pass) everyPair(op isa.Op, dst, a, b slabs) {
	columns := p.stretch(dst, a, b)
	for column := 0; column < p.ShapeInfo.SrcK; column += columns {
		devkit.Binary(op, dst.element(0, column), a.element(0, column), b.element(0, column), devkit.Count(p.rows*columns))
	}
}

// everyRow issues an instruction with a repeat for each row, in as many pieces as its repeat count needs.
func (p *pass) everyRow(issue func(row, times int)) {
	for row := 0; row < p.rows; row += isa.MaxRepeat {
		issue(row, min(isa.MaxRepeat, p.rows-row))
	}
}

// move is the instruction that copies floats. Where there is no Copy, the larger of a value and itself serves.
func (p *pass) move() isa.Op {
	if isa.Supports(p.core.Chip(), isa.Copy, tensor.Float32) {
		return isa.Copy
	}
	return isa.Max
}

// lanewise combines the first columns of each row of a and b. For a move, b is absent.
func (p *pass) lanewise(op isa.Op, dst, a, b slabs, columns int) {
	if !b.IsSet() && op != isa.Copy {
		b = a
	}
	issue := func(row int, e devkit.Extent) {
		second := b.View
		if b.IsSet() {
			second = b.element(row, 0)
		}
		devkit.Binary(op, dst.element(row, 0), a.element(row, 0), second, e)
	}
	widest := max(dst.width, a.width, b.width)
	switch {
	case widest == columns:
		issue(0, devkit.Count(p.rows*columns))
	case widest/floatsPerBlock > isa.MaxRepeat: // too wide for a repeat stride
		for row := range p.rows {
			issue(row, devkit.Repeats(&devkit.Repeat{Mask: columns, Times: 1}))
		}
	default:
		p.everyRow(func(row, times int) {
			issue(row, devkit.Repeats(&devkit.Repeat{
				Mask:  columns,
				Times: times,
				Dst:   devkit.Stride(1, dst.rowBlocks()),
				Src0:  devkit.Stride(1, a.rowBlocks()),
				Src1:  devkit.Stride(1, b.rowBlocks()),
			}))
		})
	}
}

// divide sets dst to exps over its row's block of sums.
func (p *pass) divide(dst, exps slabs, sums devkit.View) {
	if !p.inverts {
		p.withRowValue(isa.Div, dst, exps, sums)
		return
	}
	ones := p.values
	devkit.Duplicate(ones, devkit.Int(1), p.everyStat())
	p.barrier()
	p.onStats(isa.Div, p.lanes, ones, sums)
	p.withRowValue(isa.Mul, dst, exps, p.lanes)
}

// withRowValue sets dst to x op its row's block of values.
func (p *pass) withRowValue(op isa.Op, dst, x slabs, values devkit.View) {
	issue := func(row, column int, r devkit.Repeat) {
		devkit.Binary(op, dst.element(row, column), x.element(row, column), values.AtBlock(row), devkit.Repeats(&r))
	}
	if !p.IsBasicBlock {
		p.everyPiece(x, issue)
		return
	}
	along := devkit.Stride(1, x.rowBlocks())
	for column := 0; column < p.ShapeInfo.SrcK; column += floatsPerRepeat {
		p.everyRow(func(row, times int) {
			issue(row, column, devkit.Repeat{
				Mask: floatsPerRepeat, Times: times, Dst: along, Src0: along, Src1: devkit.Stride(0, 1),
			})
		})
	}
}

// everyPiece cuts x into rows or, if those are short, into strips of eight columns. A piece's second source is a block
// for each row.
func (p *pass) everyPiece(x slabs, issue func(row, column int, r devkit.Repeat)) {
	const longRow = 192
	k, rowBlocks := p.ShapeInfo.SrcK, x.rowBlocks()
	p.core.SetMaskCount()
	if x.width < longRow { // a repeat is the same eight columns of eight rows
		down := devkit.Stride(rowBlocks, floatsPerBlock*rowBlocks)
		for column := 0; column < k; column += floatsPerBlock {
			issue(0, column, devkit.Repeat{Mask: p.rows * floatsPerBlock, Dst: down, Src0: down})
		}
	} else {
		for row := range p.rows {
			issue(row, 0, devkit.Repeat{Mask: k, Src1: devkit.Stride(0, 0)})
		}
	}
	p.core.SetMaskNorm()
}
