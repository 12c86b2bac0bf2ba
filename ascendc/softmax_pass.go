package ascendc

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// slabColumns is the width of NZ's slabs.
const slabColumns = 16

// slabs are some rows of a matrix that is cut into slabs of columns. ND is a single slab.
type slabs struct {
	view
	// Rows are width elements apart, and slabs step elements.
	width, step int
}

func (m slabs) element(row, column int) view {
	return m.at(column/m.width*m.step + row*m.width + column%m.width)
}

// rowBlocks is the stride from one row of float32 to the next.
func (m slabs) rowBlocks() int { return m.width / floatsPerBlock }

// A softMaxPass is as many rows of a call as the scratch holds.
type softMaxPass struct {
	softMax
	first, rows int
	// values has 8 floats of scratch for each row, and ends up with one result for each. lanes has 64: rows are folded
	// into it, and then it has one block for each, filled with the row's result. copied is for a half source.
	// In NZ, values and lanes are the halves of 16 floats a row, rows are folded into both, and any source is copied.
	values, lanes, copied view
}

func (s *softMax) newPass(first, rows int, scratch view) softMaxPass {
	values := scratch.as(tensor.Float32)
	if s.IsDataFormatNZ {
		return softMaxPass{*s, first, rows, values, values.at(rows * floatsPerBlock), values.at(rows * slabColumns)}
	}
	lanes := values.at(rows * s.statsPerRow())
	return softMaxPass{*s, first, rows, values, lanes, lanes.at(rows * floatsPerRepeat)}
}

func (p *softMaxPass) run() {
	src, dst := p.rowsOf(p.src), p.rowsOf(p.dst)
	x, e, quotient := src, dst, dst
	p.barrier()
	copied := slabs{p.copied, src.width, p.rows * src.width}
	switch {
	case src.dtype == tensor.Float16:
		x, e, quotient = copied, copied, copied
		p.everyElement(isa.Cast, x, src, CAST_NONE)
		p.barrier()
	case p.IsDataFormatNZ:
		x, e = copied, copied
		for column := 0; column < p.ShapeInfo.SrcK; column += slabColumns {
			p.lanewise(p.move(), x.from(column), src.from(column), slabs{}, slabColumns)
		}
		p.barrier()
	case p.IsReuseSource:
		e = src
	}

	p.spread(p.reduce(rowMax, x), p.max)
	p.withRowValue(isa.Sub, e, x)
	p.barrier()
	p.everyElement(isa.Exp, e, e, CAST_NONE)
	p.barrier()
	p.spread(p.reduce(rowSum, e), p.sum)
	p.divide(quotient, e)

	if dst.dtype == tensor.Float16 {
		p.barrier()
		p.everyElement(isa.Cast, dst, quotient, p.toHalf)
	}
}

func (p *softMaxPass) rowsOf(operand view) slabs {
	width := p.ShapeInfo.SrcK
	if p.IsDataFormatNZ {
		width = slabColumns
	}
	return slabs{operand.at(p.first * width), width, p.ShapeInfo.SrcM * width}
}

func (p *softMaxPass) barrier() { p.k.core.PipeBarrier(isa.V, "SoftMax", p.k.core.Here()) }

// everyElement is one instruction, or one for each slab if other rows lie between them.
func (p *softMaxPass) everyElement(op isa.Op, dst, src slabs, mode isa.RoundMode) {
	columns := dst.width
	if dense := p.rows * dst.width; dst.step == dense && src.step == dense {
		columns = p.ShapeInfo.SrcK
	}
	for column := 0; column < p.ShapeInfo.SrcK; column += columns {
		k := vector(op, dst.element(0, column), src.element(0, column), view{})
		k.in.Round = mode
		k.runCount(p.rows * columns)
	}
}

// everyRow issues an instruction with a repeat for each row, in as many pieces as its repeat count needs.
func (p *softMaxPass) everyRow(issue func(row, times int)) {
	for row := 0; row < p.rows; row += isa.MaxRepeat {
		issue(row, min(isa.MaxRepeat, p.rows-row))
	}
}

// A rowReduction is the instructions that give a row's maximum, or its sum.
type rowReduction struct{ combine, block, whole isa.Op }

var (
	rowMax = rowReduction{isa.Max, isa.BlockReduceMax, isa.WholeReduceMax}
	rowSum = rowReduction{isa.Add, isa.BlockReduceSum, isa.WholeReduceSum}
)

// reduce leaves each row's result in values, and returns the elements from one to the next.
func (p *softMaxPass) reduce(r rowReduction, x slabs) (pitch int) {
	k, folded := p.ShapeInfo.OriSrcK, slabs{view: p.lanes, width: floatsPerRepeat}
	if p.IsDataFormatNZ {
		folded = slabs{view: p.values, width: slabColumns}
	}
	if k < folded.width {
		return p.reduceShortRows(r, x, k)
	}
	p.fold(r, folded, x)
	if p.IsDataFormatNZ {
		return p.reduceShortRows(r, folded, slabColumns)
	}
	vector(r.block, p.values, folded.view, view{}).runCount(p.rows * floatsPerRepeat)
	p.barrier()
	vector(r.block, p.values, p.values, view{}).runCount(p.rows * floatsPerBlock)
	return 1
}

func (p *softMaxPass) reduceShortRows(r rowReduction, x slabs, columns int) (pitch int) {
	order, pitch := ORDER_VALUE_INDEX, 1
	if r == rowMax {
		if order = ORDER_ONLY_VALUE; !isa.Has(p.k.Chip(), isa.ReduceOnlyValue) {
			order, pitch = ORDER_VALUE_INDEX, 2
		}
	}
	p.everyRow(func(row, times int) {
		run(ordered(r.whole, p.values.at(row*pitch), x.element(row, 0), order),
			Repeat{Mask: columns, Times: times, Src0: Stride(1, x.rowBlocks())})
	})
	return pitch
}

// fold combines each row's chunks, which are as wide as folded, into one.
func (p *softMaxPass) fold(r rowReduction, folded, x slabs) {
	k, chunk := p.ShapeInfo.OriSrcK, folded.width
	done := chunk
	switch {
	case k < 2*chunk:
		p.lanewise(p.move(), folded, x, slabs{}, chunk)
	case k < floatsPerBlock*chunk || p.IsDataFormatNZ:
		p.lanewise(r.combine, folded, x, x.from(chunk), chunk)
		done = 2 * chunk
	default:
		p.foldLongRows(r, folded, x)
		done = k - k%chunk
	}
	for p.barrier(); done < k; done += chunk {
		p.lanewise(r.combine, folded, folded, x.from(done), min(chunk, k-done))
		p.barrier()
	}
}

func (m slabs) from(column int) slabs { return slabs{m.element(0, column), m.width, m.step} }

// foldLongRows takes the first eight chunks of a row in one block reduction, and accumulates the other whole ones.
func (p *softMaxPass) foldLongRows(r rowReduction, folded, x slabs) {
	chunks, inPlace := p.ShapeInfo.OriSrcK/floatsPerRepeat, Stride(1, 0)
	for row := range p.rows {
		run(vector(r.block, folded.element(row, 0), x.element(row, 0), view{}), Repeat{Mask: floatsPerRepeat, Times: floatsPerBlock})
	}
	for done := floatsPerBlock; done < chunks; done += isa.MaxRepeat {
		p.barrier()
		for row := range p.rows {
			into := folded.element(row, 0)
			run(vector(r.combine, into, x.element(row, done*floatsPerRepeat), into),
				Repeat{Mask: floatsPerRepeat, Times: min(isa.MaxRepeat, chunks-done), Dst: inPlace, Src1: inPlace})
		}
	}
}

// move is the instruction that copies floats. Where there is no Copy, the larger of a value and itself serves.
func (p *softMaxPass) move() isa.Op {
	if isa.Supports(p.k.Chip(), isa.Copy, tensor.Float32) {
		return isa.Copy
	}
	return isa.Max
}

// lanewise combines the first columns of each row of a and b. For a move, b is absent.
func (p *softMaxPass) lanewise(op isa.Op, dst, a, b slabs, columns int) {
	if b.buffer == nil && op != isa.Copy {
		b = a
	}
	issue := func(row int) *Core {
		second := b.view
		if b.buffer != nil {
			second = b.element(row, 0)
		}
		return vector(op, dst.element(row, 0), a.element(row, 0), second)
	}
	switch widest := max(dst.width, a.width, b.width); {
	case widest == columns:
		issue(0).runCount(p.rows * columns)
	case widest/floatsPerBlock > isa.MaxRepeat: // too wide for a repeat stride
		for row := range p.rows {
			run(issue(row), Repeat{Mask: columns, Times: 1})
		}
	default:
		p.everyRow(func(row, times int) {
			run(issue(row), Repeat{Mask: columns, Times: times,
				Dst: Stride(1, dst.rowBlocks()), Src0: Stride(1, a.rowBlocks()), Src1: Stride(1, b.rowBlocks())})
		})
	}
}

// spread fills a block of lanes with each row's result, and stores those in stats if the call has them.
func (p *softMaxPass) spread(pitch int, stats view) {
	blocks := LocalTensor[float32]{p.lanes}
	eights := 0
	if p.brcb {
		eights = CeilDiv(p.rows, floatsPerBlock)
		if p.IsDataFormatNZ { // the scratch has no room for blocks past the last row
			eights = p.rows / floatsPerBlock
		}
		p.barrier()
		brcb(p.lanes, p.values, eights, Strides{})
	}
	if done := eights * floatsPerBlock; done < p.rows {
		p.k.core.Handshake(isa.V, isa.S, "SoftMax", p.k.core.Here())
		for row := done; row < p.rows; row++ {
			Duplicate(blocks.At(row*floatsPerBlock), p.values.at(row*pitch).get(), floatsPerBlock)
		}
	}
	p.barrier()
	if p.hasStats {
		p.store(stats.at(p.first * p.statsPerRow()))
	}
}

func (p *softMaxPass) store(stats view) {
	if stats.dtype == tensor.Float32 {
		to, from := slabs{view: stats, width: floatsPerBlock}, slabs{view: p.lanes, width: floatsPerBlock}
		p.lanewise(p.move(), to, from, slabs{}, floatsPerBlock)
		return
	}
	// A block of halves takes its block of floats twice.
	perRow := p.statsPerRow()
	p.everyRow(func(row, times int) {
		Cast(LocalTensor[Half]{stats.at(row * perRow)}, LocalTensor[float32]{p.lanes.at(row * floatsPerBlock)}, p.toHalf,
			Repeat{Mask: perRow, Times: times, Dst: Stride(1, 1), Src0: Stride(0, 1)})
	})
}

func (p *softMaxPass) divide(dst, e slabs) {
	if !p.inverts {
		p.withRowValue(isa.Div, dst, e)
		return
	}
	ones, sums := LocalTensor[float32]{p.values}, LocalTensor[float32]{p.lanes}
	Duplicate(ones, 1, p.rows*floatsPerBlock)
	p.barrier()
	Div(sums, ones, sums, p.rows*floatsPerBlock)
	p.barrier()
	p.withRowValue(isa.Mul, dst, e)
}

// withRowValue sets dst to x op the value that was spread for its row.
func (p *softMaxPass) withRowValue(op isa.Op, dst, x slabs) {
	const longRow = 192
	k, rowBlocks := p.ShapeInfo.SrcK, x.rowBlocks()
	issue := func(row, column int, r Repeat) {
		r.Src0 = r.Dst
		run(vector(op, dst.element(row, column), x.element(row, column), p.lanes.at(row*floatsPerBlock)), r)
	}
	if p.IsBasicBlock {
		for column := 0; column < k; column += floatsPerRepeat {
			p.everyRow(func(row, times int) {
				issue(row, column, Repeat{Mask: floatsPerRepeat, Times: times, Dst: Stride(1, rowBlocks), Src1: Stride(0, 1)})
			})
		}
		return
	}

	p.k.SetMaskCount()
	if x.width < longRow { // a repeat is the same eight columns of eight rows
		for column := 0; column < k; column += floatsPerBlock {
			issue(0, column, Repeat{Mask: p.rows * floatsPerBlock, Dst: Stride(rowBlocks, floatsPerBlock*rowBlocks)})
		}
	} else {
		for row := range p.rows {
			issue(row, 0, Repeat{Mask: k, Src1: Stride(0, 0)})
		}
	}
	p.k.SetMaskNorm()
}
