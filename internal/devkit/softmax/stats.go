package softmax

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A row's statistics are its maximum, its sum and the like. A pass computes on them in float32, with one block for
// each row or, without broadcast, one element.

// statsOf is the pass's part of a tensor of statistics.
func (p *pass) statsOf(stats devkit.View) devkit.View { return stats.At(p.first * p.perRow(stats)) }

func (p *pass) everyStat() devkit.Extent { return devkit.Count(p.rows * p.perRow(p.values)) }

// slot is one of two places for statistics, which last until the next reduction or spread.
func (p *pass) slot(i int) devkit.View {
	if p.IsDataFormatNZ {
		return p.matrix(1).At(i * p.rows * floatsPerBlock)
	}
	return p.lanes.At((i + 1) * p.rows * floatsPerBlock)
}

// lastingSlot outlasts those. A call has it if its statistics are halves.
func (p *pass) lastingSlot() devkit.View {
	if p.IsDataFormatNZ {
		return p.slot(2)
	}
	return p.values.At(p.rows * floatsPerBlock)
}

// onStats is an instruction on statistics, and a barrier. One with a single source has no b.
func (p *pass) onStats(op isa.Op, dst, a, b devkit.View) {
	devkit.Binary(op, dst, a, b, p.everyStat())
	p.barrier()
}

func (p *pass) scaleStats(dst, src devkit.View, factor float32) {
	devkit.WithScalar(isa.Muls, dst, src, devkit.Float(float64(factor)), p.everyStat())
	p.barrier()
}

// spread fills a block of lanes with each row's result. Those are pitch elements apart in values.
func (p *pass) spread(pitch int) {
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
		p.core.Handshake(isa.V, isa.S, p.core.Name)
		for row := done; row < p.rows; row++ {
			value := p.values.At(row * pitch).GetValue()
			devkit.Duplicate(p.lanes.At(row*floatsPerBlock), value, devkit.Count(floatsPerBlock))
		}
	}
	p.barrier()
}

// store writes statistics to the pass's part of a tensor, unless the call lacks that.
func (p *pass) store(stats, from devkit.View) {
	if !stats.IsSet() {
		return
	}
	to := p.statsOf(stats)
	switch perRow := p.perRow(stats); {
	case stats.DType() == tensor.Float32 && p.move() == isa.Copy:
		devkit.Unary(isa.Copy, to, from, p.everyStat())
	case stats.DType() == tensor.Float32:
		devkit.Binary(p.move(), to, from, from, p.everyStat())
	case p.withoutBrc:
		devkit.Cast(to, from, p.toHalf, p.everyStat())
	default: // a block of halves takes its block of floats twice
		p.everyRow(func(row, times int) {
			rows := devkit.Repeat{Mask: perRow, Times: times, Dst: devkit.Stride(1, 1), Src0: devkit.Stride(0, 1)}
			devkit.Cast(to.At(row*perRow), from.At(row*floatsPerBlock), p.toHalf, devkit.Repeats(&rows))
		})
	}
}

// load returns the pass's part of a tensor as float32. If that takes a cast, it is in spare.
func (p *pass) load(stats, spare devkit.View) devkit.View {
	from := p.statsOf(stats)
	switch {
	case stats.DType() == tensor.Float32:
		return from
	case p.withoutBrc:
		devkit.Cast(spare, from, isa.CastNone, p.everyStat())
	default:
		p.everyRow(func(row, times int) {
			rows := devkit.Repeat{Mask: floatsPerBlock, Times: times, Dst: devkit.Stride(1, 1), Src0: devkit.Stride(1, 1)}
			devkit.Cast(spare.AtBlock(row), from.AtBlock(row), isa.CastNone, devkit.Repeats(&rows))
		})
	}
	p.barrier()
	return spare
}
