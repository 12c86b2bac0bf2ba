package exec

import (
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func cubeEffects() map[isa.Op]effect {
	return map[isa.Op]effect{
		isa.Mmad:    {compute: exact((*Unit).mmad)}, // an overflow shows when the result leaves L0C
		isa.Fixpipe: {compute: (*Unit).fixpipe, moves: fixpipeMoves},
	}
}

func (u *Unit) mmad(in *isa.Instr) {
	p, result := &in.Mmad, u.Bytes(&in.Dst)
	if in.Src2.Buffer != nil && !p.CmatrixInitVal {
		rows, _, _ := in.Fractals()
		stripBytes := isa.FractalRows * in.Dst.Type.Size()
		bias := u.Bytes(&in.Src2)[:p.N*in.Dst.Type.Size()]
		for strip := 0; strip*stripBytes < len(bias); strip++ {
			for row := range p.M {
				copy(result[(strip*rows*isa.FractalRows+row)*stripBytes:][:stripBytes], bias[strip*stripBytes:])
			}
		}
	}
	a, b := u.Bytes(&in.Src0), u.Bytes(&in.Src1)
	typeA, typeB, acc := num.Type(in.Src0.Type), num.Type(in.Src1.Type), num.Type(in.Dst.Type)
	if typeA == typeB {
		num.Mmad(&u.cube, result, a, b, typeA, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	} else {
		num.MmadIntegers(&u.cube, result, a, b, typeA, typeB, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	}
}

func (u *Unit) fixpipe(in *isa.Instr) (finite bool) {
	const stripBytes = isa.FractalRows * 4
	p, size := &in.Fixpipe, in.Dst.Type.Size()
	strips := (p.NSize + isa.FractalRows - 1) / isa.FractalRows
	if len(u.row) < 2*strips*stripBytes {
		u.row = make([]byte, 2*strips*stripBytes)
	}
	gathered, converted := u.row[:strips*stripBytes], u.row[strips*stripBytes:][:p.NSize*size]
	store := func(dst, src []byte) {
		if in.Atomic == isa.AtomicNone {
			copy(dst, src)
		} else {
			finite = u.combine(in, dst, src) && finite
		}
	}

	finite = true
	for matrix := range p.Matrices() {
		src := u.Bytes(&in.Src0)[matrix*p.SrcNdStride*isa.FractalRows*stripBytes:]
		dst := u.Bytes(&in.Dst)[matrix*p.DstNdStride*size:]
		for row := range p.MSize {
			for strip := range strips {
				*(*[stripBytes]byte)(gathered[strip*stripBytes:]) = [stripBytes]byte(src[(strip*p.SrcStride+row)*stripBytes:])
			}
			finite = u.convert(in, converted, gathered[:p.NSize*4], p.ReluEn) && finite
			if !p.NZ {
				store(dst[row*p.DstStride*size:], converted)
				continue
			}
			for strip, width := 0, isa.FractalRows*size; strip < strips; strip++ {
				store(dst[strip*p.DstStride*isa.BlockBytes+row*width:], converted[strip*width:][:width])
			}
		}
	}
	return finite
}

func fixpipeMoves(_ *Unit, in *isa.Instr, move Mover) {
	p, from, to := &in.Fixpipe, in.Src0.Type.Size(), in.Dst.Type.Size()
	rowBytes := isa.FractalRows * from
	for matrix := range p.Matrices() {
		src, dst := in.Src0.Addr+matrix*p.SrcNdStride*isa.FractalRows*rowBytes, in.Dst.Addr+matrix*p.DstNdStride*to
		for strip := 0; strip*isa.FractalRows < p.NSize; strip++ {
			columns := min(isa.FractalRows, p.NSize-strip*isa.FractalRows)
			for row := range p.MSize {
				place := (row*p.DstStride + strip*isa.FractalRows) * to
				if p.NZ {
					place = strip*p.DstStride*isa.BlockBytes + row*isa.FractalRows*to
				}
				move(dst+place, src+(strip*p.SrcStride+row)*rowBytes, columns*from)
			}
		}
	}
}
