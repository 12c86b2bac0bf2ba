package machine

import (
	"fmt"
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// A mover is told of one run of bytes that an instruction moves, by their addresses.
type mover func(dst, src, bytes int)

// rearrange executes the instructions that only put elements in another order.
func (c *Core) rearrange(in *isa.Instr) {
	dst, src := c.bytes(&in.Dst), c.bytes(&in.Src0)
	switch {
	case in.Op == isa.Transpose:
		num.Transpose16(dst, 0, src, 0, 1)
	case in.Op.Form() == isa.FormLoad && in.LoadFractals() == 1:
		p := &in.Load
		src = src[p.StartIndex*isa.FractalBytes:]
		if dstStride, srcStride := (1+p.DstGap)*isa.FractalBytes, p.SrcStride*isa.FractalBytes; transposes(in) {
			num.Transpose16(dst, dstStride, src, srcStride, p.RepeatTimes)
		} else {
			num.CopyRows(dst, dstStride, src, srcStride, p.RepeatTimes, isa.FractalBytes)
		}
	default:
		// The destination may overlap the source, so read everything first.
		dst, src, kept := c.local[in.Dst.Buffer.Space].Bytes(), c.local[in.Src0.Buffer.Space].Bytes(), c.row[:0]
		places := c.places[:0]
		c.eachMove(in, func(to, from, bytes int) {
			kept, places = append(kept, src[from:][:bytes]...), append(places, isa.Span(to, bytes))
		})
		c.row, c.places = kept, places
		for _, place := range places {
			kept = kept[copy(dst[place.Addr:place.End()], kept):]
		}
		num.StoreInt(num.U64, in.Scalar[:], int64(len(places))) // GatherMask's count
	}
}

func transposes(in *isa.Instr) bool { return in.Load.IfTranspose || in.Op == isa.LoadDataWithTranspose }

func eachFractal(in *isa.Instr, move mover) {
	p, bytes := &in.Load, in.LoadFractals()*isa.FractalBytes
	for r := range p.RepeatTimes {
		move(in.Dst.Addr+r*(1+p.DstGap)*isa.FractalBytes, in.Src0.Addr+(p.StartIndex+r*p.SrcStride)*bytes, bytes)
	}
}

// eachMove lists what an instruction that computes nothing takes where. Gather and GatherMask need values for that.
func (c *Core) eachMove(in *isa.Instr, move mover) {
	size := in.Src0.Type.Size()
	switch in.Op {
	case isa.Copy:
		eachLane(in, func(repeat, lane int) { move(in.Dst.LaneAddr(repeat, lane), in.Src0.LaneAddr(repeat, lane), size) })
	case isa.Gather:
		c.gatherMoves(in, move)
	case isa.GatherMask:
		c.gatherMaskMoves(in, move)
	case isa.Transpose:
		squareMoves(in, in.Dst.Addr, in.Src0.Addr, move)
	case isa.TransDataTo5HD:
		listMoves(in, move)
	case isa.LoadData, isa.LoadDataWithTranspose:
		if !transposes(in) {
			eachFractal(in, move)
			return
		}
		eachFractal(in, func(dst, src, _ int) { squareMoves(in, dst, src, move) })
	default:
		b := in.Bursts()
		for i := range b.Count {
			move(in.Dst.Addr+i*b.DstStride, in.Src0.Addr+i*b.SrcStride, b.SrcBytes)
		}
	}
}

// squareMoves transposes a square: one fractal of 16-bit elements, two side by side of 32-bit ones, or two on top of
// each other of 8-bit ones.
func squareMoves(in *isa.Instr, dst, src int, move mover) {
	size := in.Src0.Type.Size()
	perBlock := isa.BlockBytes / size
	place := func(row, column, secondFractal int) int {
		return (row/isa.FractalRows+column/perBlock)*secondFractal + row%isa.FractalRows*isa.BlockBytes + column%perBlock*size
	}
	side := max(isa.FractalRows, perBlock)
	for i := range side {
		for j := range side {
			move(dst+place(j, i, (1+in.Load.DstFracGap)*isa.FractalBytes), src+place(i, j, isa.FractalBytes), size)
		}
	}
}

func listMoves(in *isa.Instr, move mover) {
	t, size := in.Trans, in.Src0.Type.Size()
	half := func(high bool) int {
		if high && size == 1 {
			return isa.BlockBytes / 2
		}
		return 0
	}
	first, count := in.TransRepeats()
	for r := first; r < first+count; r++ {
		dst, src := r*in.Dst.RepStride*isa.BlockBytes+half(t.DstHighHalf), r*in.Src0.RepStride*isa.BlockBytes+half(t.SrcHighHalf)
		for i := range isa.FractalRows {
			for j := range min(isa.FractalRows, isa.BlockBytes/size) {
				block, element := j, i
				if size == 4 {
					block, element = 2*j+i/8, i%8
				}
				move(t.Dst[block].Addr+dst+element*size, t.Src[i].Addr+src+j*size, size)
			}
		}
	}
}

// narrowGather replaces the worst case of Gather's source by the range that its offsets span.
func (c *Core) narrowGather(in *isa.Instr) {
	offsets := c.accesses[1]
	if offsets.End() > c.Chip.UBBytes {
		return // it is about to be reported
	}
	if c.Peek(&in.Src1, offsets.Bytes) == nil {
		c.abort(&NeedsValues{in.Site}) // order, and so time, depends on them
	}
	lo, hi := math.MaxInt, 0
	c.gatherMoves(in, func(_, src, bytes int) { lo, hi = min(lo, src), max(hi, src+bytes) })
	c.accesses[0].Region = isa.Span(lo, hi-lo)
}

// narrowGatherMask replaces the worst case of the destination by what a known pattern keeps. Order has been judged by
// the worst case, which is the same with values and without.
func (c *Core) narrowGatherMask(in *isa.Instr) {
	kept := 0
	c.gatherMaskMoves(in, func(_, _, bytes int) { kept += bytes })
	c.accesses[len(c.accesses)-1].Region = isa.Span(in.Dst.Addr, kept)
}

func (c *Core) gatherMoves(in *isa.Instr, move mover) {
	size, offsets := in.Src0.Type.Size(), c.bytes(&in.Src1)
	reach := math.MaxInt
	if size < 4 && isa.Has(c.Chip, isa.RegisterLoops) {
		reach = size << 16 // narrow elements get an index of 16 bits
	}
	for i := range in.Mask.Count {
		offset := in.BaseBytes + int(num.LoadInt(num.U32, offsets[4*i:]))
		if offset%size != 0 {
			f := about(in, diag.Misaligned)
			f.Message = fmt.Sprintf("Gather: offset %d is %d B, which is no multiple of the element's %d B", i, offset, size)
			f.Remedy = "write every offset, and give it in bytes"
			c.Fail(f)
		}
		if offset-in.BaseBytes >= reach {
			f := about(in, diag.FieldOverflow)
			f.Message = fmt.Sprintf("Gather: offset %d is %d B, which exceeds %d and would act as %d",
				i, offset-in.BaseBytes, reach-1, (offset-in.BaseBytes)%reach)
			f.Remedy = "move the source or the base closer to the elements"
			c.Fail(f)
		}
		move(in.Dst.Addr+i*size, in.Src0.Addr+offset, size)
	}
}

func (c *Core) gatherMaskMoves(in *isa.Instr, move mover) {
	size, dst, b := in.Src0.Type.Size(), in.Dst.Addr, in.Dst.Buffer
	eachLane(in, func(repeat, lane int) {
		if in.Src1.Buffer == nil && !patternPicks(in.Pattern, lane) ||
			in.Src1.Buffer != nil && c.bytes(&in.Src1)[repeat*in.Src1.RepStride*isa.BlockBytes+lane/8]>>(lane%8)&1 == 0 {
			return
		}
		if dst+size > b.Addr+b.Bytes {
			c.reportOutside(in, &isa.Access{Region: isa.Span(dst, size), Buffer: b, Mode: isa.Write})
		}
		move(dst, in.Src0.LaneAddr(repeat, lane), size)
		dst += size
	})
}

// patternPicks reports whether one of GatherMask's built-in patterns keeps a lane.
func patternPicks(pattern, lane int) bool {
	if pattern <= 2 {
		return lane%2 == pattern-1
	}
	return pattern == 7 || lane%4 == pattern-3
}
