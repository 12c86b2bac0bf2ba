package matmul

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A baseBlock is the part of a matrix in L1 that one Mmad reads.
type baseBlock struct {
	matrix
	across, along int
	width, depth  int
}

// moveTo lays the block out as Mmad wants it: a left one as zZ, and a right one as nZ.
func (b baseBlock) moveTo(l0 devkit.View, isLeft bool) {
	across := fractalAxis{count: fractalsOf(b.width), src: 1, dst: 1}
	along := fractalAxis{count: devkit.CeilDiv(b.depth, c0(b.DType())), src: fractalsOf(b.pitch), dst: across.count}
	if isLeft {
		across.dst, along.dst = along.count, 1
	}
	corner := b.from(b.across, b.along).View
	switch {
	case b.format == Vector:
		whole := fractalAxis{count: fractalsOf(along.count), src: 1, dst: 1}
		loadFractals(l0, b.At(b.along), whole, fractalAxis{1, 1, 1}, false)
	case !b.kDown:
		loadFractals(l0, corner, across, along, false)
	case b.DType().Size() == 2:
		across.src, along.src = along.src, across.src
		loadFractals(l0, corner, across, along, true)
	case b.DType() == tensor.Float32:
		b.transposeWords(l0, corner, isLeft)
	default:
		b.transposeSquares(l0, corner, isLeft)
	}
}

// transposeSquares is for 8 and 4 bits, where a square is two or four fractals.
func (b baseBlock) transposeSquares(l0, corner devkit.View, isLeft bool) {
	side := squareOf(b.DType())
	fractals, inStrip := fractalsOf(side), b.pitch/side
	wide, deep := devkit.CeilDiv(b.width, side), devkit.CeilDiv(b.depth, side)
	load := func(dstFractal, srcSquare int, p isa.LoadDataParams) {
		devkit.LoadData(isa.LoadDataWithTranspose, atFractal(l0, dstFractal), atFractal(corner, srcSquare*fractals), p)
	}
	if isLeft {
		for i := range wide {
			load(i*fractals*deep, i*inStrip, isa.LoadDataParams{RepeatTimes: deep, SrcStride: 1, DstFracGap: deep - 1})
		}
		return
	}
	n1 := fractalsOf(b.width)
	for j := range deep {
		if j > 0 && n1%fractals != 0 { // the last square spilled padding into this row of fractals
			l0.Core().PipeBarrier(isa.MTE1)
		}
		load(j*n1, j, isa.LoadDataParams{RepeatTimes: wide, SrcStride: inStrip, DstGap: fractals - 1})
	}
}

// transposeWords is for 32 bits. The two fractals of a square are not adjacent in zN, so it loads the block as an image.
func (b baseBlock) transposeWords(l0, corner devkit.View, isLeft bool) {
	columns := devkit.AlignUp(b.width, c0(b.DType()))
	devkit.LoadData3D(l0, corner, devkit.Image{SetsFmatrix: true, Fmatrix: isa.Fmatrix{L1H: 1, L1W: b.pitch}},
		isa.LoadData3DParams{
			ChannelSize: columns, MExtension: b.depth, KExtension: columns, EnTranspose: isLeft,
			Filter: isa.Filter{W: 1, H: 1, StrideW: 1, StrideH: 1, DilationW: 1, DilationH: 1},
		})
}

// A fractalAxis is one side of a block of fractals, with its strides in the destination and in the source.
type fractalAxis struct{ count, dst, src int }

// loadFractals moves a block of fractals with the fewest LoadData calls.
func loadFractals(dst, src devkit.View, outer, inner fractalAxis, transpose bool) {
	if outer.dst < inner.dst {
		outer, inner = inner, outer
	}
	if outer.src == inner.count*inner.src && outer.dst == inner.count*inner.dst {
		outer.count, inner.count = 1, outer.count*inner.count
	} else if outer.count > inner.count && (outer.dst == 1 || isa.Has(dst.Core().Chip(), isa.LoadDataGap)) {
		outer, inner = inner, outer
	}
	for i := range outer.count {
		for j := 0; j < inner.count; j += isa.MaxRepeat {
			to := atFractal(dst, i*outer.dst+j*inner.dst)
			from := atFractal(src, i*outer.src+j*inner.src)
			devkit.LoadData(isa.LoadData, to, from, isa.LoadDataParams{
				RepeatTimes: min(isa.MaxRepeat, inner.count-j),
				SrcStride:   inner.src,
				DstGap:      inner.dst - 1,
				IfTranspose: transpose,
			})
		}
	}
}

func atFractal(v devkit.View, fractals int) devkit.View { return v.AtBlock(fractals * isa.FractalRows) }
