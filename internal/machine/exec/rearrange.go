package exec

import (
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// These instructions only put elements in another order.
func rearrangeEffects() map[isa.Op]effect {
	load := effect{compute: exact((*Unit).load), moves: loadMoves}
	return map[isa.Op]effect{
		isa.Brcb:                  {compute: exact((*Unit).brcb)},
		isa.GatherMask:            {compute: exact((*Unit).gatherMask), moves: gatherMaskMoves},
		isa.Transpose:             {compute: exact((*Unit).transpose), moves: transposeMoves},
		isa.TransDataTo5HD:        {compute: exact((*Unit).transposeLists), moves: listMoves},
		isa.LoadData:              load,
		isa.LoadDataWithTranspose: load,
	}
}

// byMoves is the effect of an instruction that has no faster way than its list of moves.
func byMoves(moves func(*Unit, *isa.Instr, Mover)) effect {
	return effect{compute: exact(func(u *Unit, in *isa.Instr) { u.makeMoves(in, moves) }), moves: moves}
}

// makeMoves reads everything first, since the destination may overlap the source.
func (u *Unit) makeMoves(in *isa.Instr, moves func(*Unit, *isa.Instr, Mover)) {
	dst, src := u.Local[in.Dst.Buffer.Space].Bytes(), u.Local[in.Src0.Buffer.Space].Bytes()
	u.row, u.places = u.row[:0], u.places[:0]
	moves(u, in, func(to, from, bytes int) {
		u.row, u.places = append(u.row, src[from:][:bytes]...), append(u.places, isa.Span(to, bytes))
	})
	kept := u.row
	for _, place := range u.places {
		kept = kept[copy(dst[place.Addr:place.End()], kept):]
	}
}

func (u *Unit) brcb(in *isa.Instr) {
	num.Broadcast(in.Dst.Type.Size(), in.Repeat, u.walk(&in.Dst, 0), u.Bytes(&in.Src0))
}

func (u *Unit) transpose(in *isa.Instr) {
	num.Transpose16(u.Bytes(&in.Dst), 0, u.Bytes(&in.Src0), 0, 1)
}

func transposeMoves(_ *Unit, in *isa.Instr, move Mover) {
	squareMoves(in, in.Dst.Addr, in.Src0.Addr, move)
}

func (u *Unit) load(in *isa.Instr) {
	if in.LoadFractals() > 1 {
		u.transposeSquares(in)
		return
	}
	p := &in.Load
	dst, src := u.Bytes(&in.Dst), u.Bytes(&in.Src0)[p.StartIndex*isa.FractalBytes:]
	dstStride, srcStride := (1+p.DstGap)*isa.FractalBytes, p.SrcStride*isa.FractalBytes
	switch {
	case in.Transposes():
		num.Transpose16(dst, dstStride, src, srcStride, p.RepeatTimes)
	case p.Descends:
		for r := range p.RepeatTimes {
			copy(dst[r*dstStride:][:isa.FractalBytes], u.Bytes(&in.Src0)[p.Source(r)*isa.FractalBytes:])
		}
	default:
		num.CopyRows(dst, dstStride, src, srcStride, p.RepeatTimes, isa.FractalBytes)
	}
}

func loadMoves(_ *Unit, in *isa.Instr, move Mover) {
	if in.Transposes() {
		EachFractal(in, func(dst, src, _ int) { squareMoves(in, dst, src, move) })
	} else {
		EachFractal(in, move)
	}
}

// EachFractal lists the fractals, or squares of them, that a load moves.
func EachFractal(in *isa.Instr, move Mover) {
	p, bytes := &in.Load, in.LoadFractals()*isa.FractalBytes
	for r := range p.RepeatTimes {
		move(in.Dst.Addr+r*(1+p.DstGap)*isa.FractalBytes, in.Src0.Addr+p.Source(r)*bytes, bytes)
	}
}

// A square is what is transposed as one: a fractal of 16-bit elements, two side by side of 32-bit ones, two on top of
// each other of 8-bit ones, or four of int4. Its element (i, j) is at byte rows[i] + columns[j].
type square struct {
	side          int
	rows, columns [4 * isa.FractalRows]int
}

func squareOf(t tensor.DType, fractalStride int) (s square) {
	perBlock := t.Elements(isa.BlockBytes)
	s.side = max(isa.FractalRows, perBlock)
	for i := range s.side {
		s.rows[i] = i/isa.FractalRows*fractalStride + i%isa.FractalRows*isa.BlockBytes
		s.columns[i] = i/perBlock*fractalStride + t.Bytes(i%perBlock)
	}
	return s
}

func squaresOf(in *isa.Instr) (dst, src square) {
	t := in.Src0.Type
	return squareOf(t, (1+in.Load.DstFracGap)*isa.FractalBytes), squareOf(t, isa.FractalBytes)
}

func (u *Unit) transposeSquares(in *isa.Instr) {
	to, from := squaresOf(in)
	l0, l1 := u.Local[in.Dst.Buffer.Space].Bytes(), u.Local[isa.L1].Bytes()
	EachFractal(in, func(dst, src, _ int) {
		for j, column := range from.columns[:from.side] {
			out, source := l0[dst+to.rows[j]:], l1[src+column:]
			switch rows := from.rows[:from.side]; in.Src0.Type.Bytes(2) {
			case 1:
				shift := j % 2 * 4
				for i := range isa.BlockBytes {
					out[i] = source[rows[2*i]]>>shift&0xf | source[rows[2*i+1]]>>shift<<4
				}
			case 2:
				for i, row := range rows {
					out[i] = source[row]
				}
			default:
				for i, row := range rows {
					*(*[4]byte)(out[to.columns[i]:]) = [4]byte(source[row:])
				}
			}
		}
	})
}

// squareMoves gives each int4 the whole of its byte.
func squareMoves(in *isa.Instr, dst, src int, move Mover) {
	to, from := squaresOf(in)
	for i := range from.side {
		for j := range from.side {
			move(dst+to.rows[j]+to.columns[i], src+from.rows[i]+from.columns[j], in.Src0.Type.Size())
		}
	}
}

// transposeLists reads everything first, as makeMoves does.
func (u *Unit) transposeLists(in *isa.Instr) {
	size := in.Src0.Type.Size()
	if size == 1 {
		u.makeMoves(in, listMoves)
		return
	}
	ub := u.Local[isa.UB].Bytes()
	first, count := in.TransRepeats()
	u.row = slices.Grow(u.row[:0], count*isa.FractalBytes)[:count*isa.FractalBytes]
	block := func(b []byte, addr int) *[isa.BlockBytes]byte { return (*[isa.BlockBytes]byte)(b[addr:]) }
	for i := range count * isa.FractalRows {
		*block(u.row, i*isa.BlockBytes) = *block(ub, in.Trans.Src[i%isa.FractalRows].Addr+(first+i/isa.FractalRows)*in.Src0.RepStride*isa.BlockBytes)
	}
	if size == 2 {
		num.Transpose16(u.row, isa.FractalBytes, u.row, isa.FractalBytes, count)
	} else {
		num.Transpose32(u.row, count)
	}
	for i := range count * isa.FractalRows {
		*block(ub, in.Trans.Dst[i%isa.FractalRows].Addr+(first+i/isa.FractalRows)*in.Dst.RepStride*isa.BlockBytes) = *block(u.row, i*isa.BlockBytes)
	}
}

func listMoves(_ *Unit, in *isa.Instr, move Mover) {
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
