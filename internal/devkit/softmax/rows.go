package softmax

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A rowReduction is the instructions that give a row's maximum, or its sum.
type rowReduction struct{ combine, block, whole isa.Op }

var (
	rowMax = rowReduction{isa.Max, isa.BlockReduceMax, isa.WholeReduceMax}
	rowSum = rowReduction{isa.Add, isa.BlockReduceSum, isa.WholeReduceSum}
)

// reduce leaves each row's result in values, and returns the elements from one to the next.
func (p *pass) reduce(r rowReduction, x slabs) (pitch int) {
	k, folded := p.ShapeInfo.OriSrcK, slabs{View: p.lanes, width: floatsPerRepeat}
	if p.IsDataFormatNZ {
		folded = slabs{View: p.values, width: slabColumns}
	}
	if k < folded.width {
		return p.reduceShortRows(r, x, k)
	}
	p.fold(r, folded, x)
	if p.IsDataFormatNZ {
		return p.reduceShortRows(r, folded, slabColumns)
	}
	devkit.Unary(r.block, p.values, folded.View, devkit.Count(p.rows*floatsPerRepeat))
	p.barrier()
	devkit.Unary(r.block, p.values, p.values, devkit.Count(p.rows*floatsPerBlock))
	return 1
}

func (p *pass) reduceShortRows(r rowReduction, x slabs, columns int) (pitch int) {
	order, pitch := isa.OrderValueIndex, 1
	if r == rowMax {
		if isa.Has(p.core.Chip(), isa.ReduceOnlyValue) {
			order = isa.OrderOnlyValue
		} else {
			pitch = 2 // each value has its index behind it
		}
	}
	p.everyRow(func(row, times int) {
		rows := devkit.Repeat{Mask: columns, Times: times, Src0: devkit.Stride(1, x.rowBlocks())}
		devkit.Ordered(r.whole, p.values.At(row*pitch), x.element(row, 0), order, devkit.Repeats(&rows))
	})
	return pitch
}

// fold combines each row's chunks, which are as wide as folded, into one.
func (p *pass) fold(r rowReduction, folded, x slabs) {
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
	p.barrier()
	for ; done < k; done += chunk {
		p.lanewise(r.combine, folded, folded, x.from(done), min(chunk, k-done))
		p.barrier()
	}
}

// foldLongRows takes the first eight chunks of a row in one block reduction, and accumulates the other whole ones.
func (p *pass) foldLongRows(r rowReduction, folded, x slabs) {
	chunks := p.ShapeInfo.OriSrcK / floatsPerRepeat
	firstEight := devkit.Repeat{Mask: floatsPerRepeat, Times: floatsPerBlock}
	for row := range p.rows {
		devkit.Unary(r.block, folded.element(row, 0), x.element(row, 0), devkit.Repeats(&firstEight))
	}
	inPlace := devkit.Stride(1, 0)
	others := devkit.Repeat{Mask: floatsPerRepeat, Dst: inPlace, Src1: inPlace}
	for done := floatsPerBlock; done < chunks; done += isa.MaxRepeat {
		p.barrier()
		others.Times = min(isa.MaxRepeat, chunks-done)
		for row := range p.rows {
			into := folded.element(row, 0)
			devkit.Binary(r.combine, into, x.element(row, done*floatsPerRepeat), into, devkit.Repeats(&others))
		}
	}
}
