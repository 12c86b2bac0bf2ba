package exec

import (
	"encoding/binary"
	"math"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// eachPiece lists what a DataCopyMatrix takes from each fractal, by offsets into its operands.
func eachPiece(in *isa.Instr, piece func(burst, dst, src, srcBytes int)) {
	b := in.Bursts()
	elements, fractalBytes := in.MatrixPiece()
	for burst := range b.Count {
		for i := range in.Copy.BlockLen {
			piece(burst, burst*b.DstStride+in.Dst.Type.Bytes(i*elements), burst*b.SrcStride+i*fractalBytes, in.Src0.Type.Bytes(elements))
		}
	}
}

func matrixMoves(_ *Unit, in *isa.Instr, move Mover) {
	eachPiece(in, func(_, dst, src, bytes int) { move(in.Dst.Addr+dst, in.Src0.Addr+src, bytes) })
}

func (u *Unit) copyMatrix(in *isa.Instr) (finite bool) {
	ub, l0c := u.Bytes(&in.Dst), u.Bytes(&in.Src0)
	finite = true
	eachPiece(in, func(burst, dst, src, bytes int) {
		if in.Copy.Scaled {
			finite = u.scalePiece(in, burst, ub[dst:], l0c[src:][:bytes]) && finite
		} else {
			finite = u.convert(in, ub[dst:], l0c[src:][:bytes], in.Copy.Relu) && finite
		}
	})
	return finite
}

// scalePiece turns rows of 16 int32 into half. Unlike Fixpipe, it takes all the bits of a factor, and has ReLU last.
func (u *Unit) scalePiece(in *isa.Instr, burst int, dst, src []byte) (finite bool) {
	u.row = append(u.row[:0], src...)
	scale := in.MatrixScale()
	for i := range len(src) / 4 {
		if in.Src1.Buffer != nil {
			scale = isa.Scale(binary.LittleEndian.Uint64(u.Bytes(&in.Src1)[burst*isa.BurstScalesBytes+i%isa.FractalRows*isa.ScaleBytes:]))
		}
		v := shifted(binary.LittleEndian.Uint32(src[4*i:]), scale) * math.Float32frombits(uint32(scale))
		if in.Copy.Relu {
			v = max(v, 0)
		}
		binary.LittleEndian.PutUint32(u.row[4*i:], math.Float32bits(v))
	}
	return num.Cast(dst[:len(src)/2], num.F16, u.row, num.F32, len(src)/4, num.Rint)
}

// shifted is an int32 as a scale's factor meets it.
func shifted(bits uint32, scale isa.Scale) float32 {
	if shift := scale.Shift(); shift > 0 {
		return float32(min(max(int32(bits)>>shift, math.MinInt16), math.MaxInt16))
	}
	return float32(int32(bits))
}
