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
	first, rows int
	// values has 8 floats of scratch for each row, and ends up with one result for each. lanes has 64: rows are folded
	// into it, and then it has one block for each, filled with the row's result. copied is for a half source.
	// In NZ, values and lanes are the halves of 16 floats a row, rows are folded into both, and any source is copied.
	values, lanes, copied devkit.View
}

func (s *call) newPass(first, rows int, scratch devkit.View) pass {
	p := pass{call: *s, first: first, rows: rows, values: scratch.As(tensor.Float32)}
	if s.IsDataFormatNZ {
		p.lanes = p.values.At(rows * floatsPerBlock)
		p.copied = p.values.At(rows * slabColumns)
	} else {
		p.lanes = p.values.At(rows * s.statsPerRow())
		p.copied = p.lanes.At(rows * floatsPerRepeat)
	}
	return p
}

func (p *pass) run() {
	src, dst := p.rowsOf(p.src), p.rowsOf(p.dst)
	// Where the float32 source, its exponentials and their quotients by the sum are kept.
	x, exps, quotient := src, dst, dst
	p.barrier()
	copied := slabs{p.copied, src.width, p.rows * src.width}
	switch {
	case src.DType() == tensor.Float16:
		x, exps, quotient = copied, copied, copied
		p.everyElement(isa.Cast, x, src, isa.CastNone)
		p.barrier()
	case p.IsDataFormatNZ:
		x, exps = copied, copied
		for column := 0; column < p.ShapeInfo.SrcK; column += slabColumns {
			p.lanewise(p.move(), x.from(column), src.from(column), slabs{}, slabColumns)
		}
		p.barrier()
	case p.IsReuseSource:
		exps = src
	}

	p.spread(p.reduce(rowMax, x), p.max)
	p.withRowValue(isa.Sub, exps, x)
	p.barrier()
	p.everyElement(isa.Exp, exps, exps, isa.CastNone)
	p.barrier()
	p.spread(p.reduce(rowSum, exps), p.sum)
	p.divide(quotient, exps)

	if dst.DType() == tensor.Float16 {
		p.barrier()
		p.everyElement(isa.Cast, dst, quotient, p.toHalf)
	}
}

func (p *pass) rowsOf(operand devkit.View) slabs {
	width := p.ShapeInfo.SrcK
	if p.IsDataFormatNZ {
		width = slabColumns
	}
	return slabs{operand.At(p.first * width), width, p.ShapeInfo.SrcM * width}
}

func (p *pass) barrier() { p.core.VectorBarrier("SoftMax") }

// everyElement is one instruction, or one for each slab if other rows lie between them.
func (p *pass) everyElement(op isa.Op, dst, src slabs, mode isa.RoundMode) {
	columns := dst.width
	dense := p.rows * dst.width
	if dst.step == dense && src.step == dense {
		columns = p.ShapeInfo.SrcK
	}
	for column := 0; column < p.ShapeInfo.SrcK; column += columns {
		to, from := dst.element(0, column), src.element(0, column)
		if op == isa.Cast {
			devkit.Cast(to, from, mode, devkit.Count(p.rows*columns))
		} else {
			devkit.Unary(op, to, from, devkit.Count(p.rows*columns))
		}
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

// spread fills a block of lanes with each row's result, and stores those in stats if the call has them.
func (p *pass) spread(pitch int, stats devkit.View) {
	eights := 0
	if p.brcb {
		eights = devkit.CeilDiv(p.rows, floatsPerBlock)
		if p.IsDataFormatNZ { // the scratch has no room for blocks past the last row
			eights = p.rows / floatsPerBlock
		}
		p.barrier()
		devkit.Brcb(p.lanes, p.values, eights, devkit.Strides{})
	}
	done := eights * floatsPerBlock
	if done < p.rows {
		p.core.Handshake(isa.V, isa.S, "SoftMax")
		for row := done; row < p.rows; row++ {
			value := p.values.At(row * pitch).GetValue()
			devkit.Duplicate(p.lanes.At(row*floatsPerBlock), value, devkit.Count(floatsPerBlock))
		}
	}
	p.barrier()
	if p.hasStats {
		p.store(stats.At(p.first * p.statsPerRow()))
	}
}

func (p *pass) store(stats devkit.View) {
	if stats.DType() == tensor.Float32 {
		to, from := slabs{View: stats, width: floatsPerBlock}, slabs{View: p.lanes, width: floatsPerBlock}
		p.lanewise(p.move(), to, from, slabs{}, floatsPerBlock)
		return
	}
	// A block of halves takes its block of floats twice.
	perRow := p.statsPerRow()
	p.everyRow(func(row, times int) {
		rows := devkit.Repeat{Mask: perRow, Times: times, Dst: devkit.Stride(1, 1), Src0: devkit.Stride(0, 1)}
		devkit.Cast(stats.At(row*perRow), p.lanes.At(row*floatsPerBlock), p.toHalf, devkit.Repeats(&rows))
	})
}

func (p *pass) divide(dst, exps slabs) {
	if !p.inverts {
		p.withRowValue(isa.Div, dst, exps)
		return
	}
	ones, sums := p.values, p.lanes
	all := devkit.Count(p.rows * floatsPerBlock)
	devkit.Duplicate(ones, devkit.Int(1), all)
	p.barrier()
	devkit.Binary(isa.Div, sums, ones, sums, all)
	p.barrier()
	p.withRowValue(isa.Mul, dst, exps)
}

// withRowValue sets dst to x op the value that was spread for its row.
func (p *pass) withRowValue(op isa.Op, dst, x slabs) {
	const longRow = 192
	k, rowBlocks := p.ShapeInfo.SrcK, x.rowBlocks()
	issue := func(row, column int, r devkit.Repeat) {
		r.Src0 = r.Dst
		value := p.lanes.At(row * floatsPerBlock)
		devkit.Binary(op, dst.element(row, column), x.element(row, column), value, devkit.Repeats(&r))
	}
	if p.IsBasicBlock {
		for column := 0; column < k; column += floatsPerRepeat {
			p.everyRow(func(row, times int) {
				issue(row, column, devkit.Repeat{
					Mask: floatsPerRepeat, Times: times,
					Dst: devkit.Stride(1, rowBlocks), Src1: devkit.Stride(0, 1),
				})
			})
		}
		return
	}

	p.core.SetMaskCount()
	if x.width < longRow { // a repeat is the same eight columns of eight rows
		for column := 0; column < k; column += floatsPerBlock {
			downRows := devkit.Stride(rowBlocks, floatsPerBlock*rowBlocks)
			issue(0, column, devkit.Repeat{Mask: p.rows * floatsPerBlock, Dst: downRows})
		}
	} else {
		for row := range p.rows {
			issue(row, 0, devkit.Repeat{Mask: k, Src1: devkit.Stride(0, 0)})
		}
	}
	p.core.SetMaskNorm()
}
