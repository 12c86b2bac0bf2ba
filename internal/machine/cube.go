package machine

import (
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

func (c *Core) mmad(in *isa.Instr) {
	p, result := &in.Mmad, c.bytes(&in.Dst)
	if in.Src2.Buffer != nil && !p.CmatrixInitVal {
		rows, _, _ := in.Fractals()
		stripBytes := isa.FractalRows * in.Dst.Type.Size()
		bias := c.bytes(&in.Src2)[:p.N*in.Dst.Type.Size()]
		for strip := 0; strip*stripBytes < len(bias); strip++ {
			for row := range p.M {
				copy(result[(strip*rows*isa.FractalRows+row)*stripBytes:][:stripBytes], bias[strip*stripBytes:])
			}
		}
	}
	a, b := c.bytes(&in.Src0), c.bytes(&in.Src1)
	typeA, typeB, acc := num.Type(in.Src0.Type), num.Type(in.Src1.Type), num.Type(in.Dst.Type)
	if typeA == typeB {
		num.Mmad(&c.cube, result, a, b, typeA, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	} else {
		num.MmadIntegers(&c.cube, result, a, b, typeA, typeB, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	}
}

func (c *Core) fixpipe(in *isa.Instr) (finite bool) {
	const stripBytes = isa.FractalRows * 4
	p, size := &in.Fixpipe, in.Dst.Type.Size()
	strips := (p.NSize + isa.FractalRows - 1) / isa.FractalRows
	if len(c.row) < 2*strips*stripBytes {
		c.row = make([]byte, 2*strips*stripBytes)
	}
	gathered, converted := c.row[:strips*stripBytes], c.row[strips*stripBytes:][:p.NSize*size]
	store := func(dst, src []byte) {
		if in.Atomic == isa.AtomicNone {
			copy(dst, src)
		} else {
			finite = c.combine(in, dst, src) && finite
		}
	}

	finite = true
	for matrix := range p.Matrices() {
		src := c.bytes(&in.Src0)[matrix*p.SrcNdStride*isa.FractalRows*stripBytes:]
		dst := c.bytes(&in.Dst)[matrix*p.DstNdStride*size:]
		for row := range p.MSize {
			for strip := range strips {
				*(*[stripBytes]byte)(gathered[strip*stripBytes:]) = [stripBytes]byte(src[(strip*p.SrcStride+row)*stripBytes:])
			}
			finite = c.convert(in, converted, gathered[:p.NSize*4], p.ReluEn) && finite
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
