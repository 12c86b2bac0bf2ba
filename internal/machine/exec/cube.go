package exec

import (
	"encoding/binary"
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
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
	a, b := u.factors(in)
	typeA, typeB, acc := num.Type(in.Src0.Type), num.Type(in.Src1.Type), num.Type(in.Dst.Type)
	if typeA == typeB {
		num.Mmad(&u.cube, result, a, b, typeA, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	} else {
		num.MmadIntegers(&u.cube, result, a, b, typeA, typeB, acc, p.M, p.N, p.K, p.CmatrixInitVal)
	}
}

// factors returns an Mmad's operands as the cube takes them: A without padding between its fractals, and both as HF32.
func (u *Unit) factors(in *isa.Instr) (a, b []byte) {
	a, b = u.Bytes(&in.Src0), u.Bytes(&in.Src1)
	rows, columns, depth := in.Fractals()
	across := in.FractalsAcrossA()
	if across == depth && in.Round == isa.CastNone {
		return a, b
	}
	rowBytes := depth * isa.FractalBytes
	u.row = append(u.row[:0], b[:columns*rowBytes]...)
	if in.Mmad.M == 1 {
		rows, rowBytes = 1, in.Src0.Type.Bytes(in.Mmad.K)
	}
	bBytes := len(u.row)
	for i := range rows {
		u.row = append(u.row, a[i*across*isa.FractalBytes:][:rowBytes]...)
	}
	if in.Round != isa.CastNone {
		num.RoundToHF32(u.row, roundModes[in.Round])
	}
	return u.row[bBytes:], u.row[:bBytes]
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
	dst, quantises, width := u.Bytes(&in.Dst), isa.Quantises(in.Dst.Type, in.Src0.Type), p.NSize
	if p.NZ {
		width = in.StripColumns()
	}

	finite = true
	for matrix := range p.Matrices() {
		src := u.Bytes(&in.Src0)[matrix*p.SrcNdStride*isa.FractalRows*stripBytes:]
		for row := range p.MSize {
			for strip := range strips {
				*(*[stripBytes]byte)(gathered[strip*stripBytes:]) = [stripBytes]byte(src[(strip*p.SrcStride+row)*stripBytes:])
			}
			if quantises {
				finite = u.quantise(in, converted, gathered) && finite
			} else {
				finite = u.convert(in, converted, gathered[:p.NSize*4], p.ReluEn) && finite
			}
			for column := 0; column < p.NSize; column += width {
				store(dst[in.FixpipePlace(matrix, row, column):], converted[column*size:min(column+width, p.NSize)*size])
			}
		}
	}
	return finite
}

// quantise scales one row of a Fixpipe, in float32.
func (u *Unit) quantise(in *isa.Instr, dst, src []byte) (finite bool) {
	p, scale := &in.Fixpipe, in.Fixpipe.DeqScalar
	var scales []byte
	if in.Src1.Buffer != nil {
		scales = u.Bytes(&in.Src1)
	}
	for column := range p.NSize {
		if scales != nil {
			scale = isa.Scale(binary.LittleEndian.Uint64(scales[column*isa.ScaleBytes:]))
		}
		element := src[4*column:]
		bits := binary.LittleEndian.Uint32(element)
		v := math.Float32frombits(bits)
		if in.Src0.Type == tensor.Int32 {
			v = shifted(bits, scale)
		}
		if p.ReluEn {
			v = max(v, 0)
		}
		v *= scale.Factor()
		if in.Dst.Type == tensor.Float16 {
			binary.LittleEndian.PutUint32(element, math.Float32bits(v))
		} else {
			dst[column] = toByte(v, scale)
		}
	}
	return in.Dst.Type != tensor.Float16 || num.Cast(dst, num.F16, src, num.F32, p.NSize, num.Rint)
}

// toByte rounds to 9 bits, adds the offset, and saturates. NaN counts as 0.
func toByte(v float32, scale isa.Scale) byte {
	n := scale.Offset()
	if v == v {
		n += int(math.RoundToEven(float64(min(max(v, -256), 255))))
	}
	if scale.Signed() {
		return byte(min(max(n, math.MinInt8), math.MaxInt8))
	}
	return byte(min(max(n, 0), math.MaxUint8))
}

func fixpipeMoves(_ *Unit, in *isa.Instr, move Mover) {
	const size, rowBytes = 4, 4 * isa.FractalRows
	p, width := &in.Fixpipe, min(isa.FractalRows, in.StripColumns())
	for matrix := range p.Matrices() {
		src := in.Src0.Addr + matrix*p.SrcNdStride*isa.FractalRows*rowBytes
		for column := 0; column < p.NSize; column += width {
			first := src + column/isa.FractalRows*p.SrcStride*rowBytes + column%isa.FractalRows*size
			for row := range p.MSize {
				move(in.Dst.Addr+in.FixpipePlace(matrix, row, column), first+row*rowBytes, min(width, p.NSize-column)*size)
			}
		}
	}
}
