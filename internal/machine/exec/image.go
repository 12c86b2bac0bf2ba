package exec

import (
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// These instructions make the cube's operands from something other than fractals.
func imageEffects() map[isa.Op]effect {
	image := effect{compute: exact((*Unit).loadImage)}
	return map[isa.Op]effect{
		isa.LoadData3D:       image,
		isa.LoadData3DV1:     image,
		isa.InitConstValue:   {compute: exact((*Unit).initConstValue)},
		isa.BroadCastVecToMM: byMoves(broadcastMoves),
	}
}

func (u *Unit) loadImage(in *isa.Instr) {
	l, dst := in.ImageLayout(), u.Bytes(&in.Dst)
	stripBytes := l.Down * l.Rows * isa.BlockBytes
	strips := u.unfold(in, l.Across*l.Blocks, stripBytes)
	for i := range l.Across {
		to, from := dst[i*l.AcrossStride:], strips[i*l.Blocks*stripBytes:]
		switch {
		case !in.ImageTransposes():
			num.CopyRows(to, l.DownStride, from, isa.FractalBytes, l.Down, isa.FractalBytes)
		case l.Blocks == 1:
			num.Transpose16(to, l.DownStride, from, isa.FractalBytes, l.Down)
		default:
			for row := range l.Down * l.Rows {
				out := to[row/l.Rows*l.DownStride+row%l.Rows*4:]
				for column := range isa.FractalRows {
					element := from[column/8*stripBytes+row*isa.BlockBytes+column%8*4:]
					*(*[4]byte)(out[column*isa.BlockBytes:]) = [4]byte(element)
				}
			}
		}
	}
}

// unfold returns the part of the matrix in zN.
func (u *Unit) unfold(in *isa.Instr, strips, stripBytes int) []byte {
	u.row = append(u.row[:0], make([]byte, strips*stripBytes)...)
	if in.Scalar != [8]byte{} {
		fill(u.row, num.Repeated(in.Scalar[:in.Dst.Type.Size()]))
	}
	l1 := u.Local[isa.L1].Bytes()
	in.EachImageRun(func(r isa.ImageRun) {
		to := u.row[r.Column/isa.BlockBytes*stripBytes+r.Row*isa.BlockBytes+r.Column%isa.BlockBytes:]
		if r.Bytes == isa.BlockBytes && r.Stride == isa.BlockBytes {
			copy(to, l1[r.Addr:][:r.Rows*isa.BlockBytes])
		} else {
			num.CopyRows(to, isa.BlockBytes, l1[r.Addr:], r.Stride, r.Rows, r.Bytes)
		}
	})
	return u.row
}

func (u *Unit) initConstValue(in *isa.Instr) {
	word := num.Repeated(in.Scalar[:in.Dst.Type.Size()])
	u.EachBurst(in.Dst.Buffer, in.Filled(), func(_ int, bytes []byte) { fill(bytes, word) })
}

func broadcastMoves(_ *Unit, in *isa.Instr, move Mover) {
	b, rowBytes := in.Bursts(), in.Src0.Type.Bytes(isa.FractalRows)
	for i := range b.Count {
		for row := range in.Copy.BlockLen * isa.FractalRows {
			move(in.Dst.Addr+i*b.DstStride+row*rowBytes, in.Src0.Addr+i*b.SrcStride+row/isa.FractalRows*rowBytes, rowBytes)
		}
	}
}
