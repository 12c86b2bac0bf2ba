package machine

import "github.com/aicoresim/aicoresim/isa"

// eachTransfer is eachMove for the copies that pad, convert or change the layout.
func eachTransfer(in *isa.Instr, move mover) {
	switch in.Op.Form() {
	case isa.FormND2NZ:
		nd2nzMoves(in, move)
	case isa.FormFixpipe:
		fixpipeMoves(in, move)
	default:
		b, left := in.Bursts(), in.Copy.LeftPad*in.Dst.Type.Size()
		for i := range b.Count {
			move(in.Dst.Addr+i*b.DstStride+left, in.Src0.Addr+i*b.SrcStride, b.SrcBytes)
		}
	}
}

func nd2nzMoves(in *isa.Instr, move mover) {
	p, size := &in.Nd2Nz, in.Dst.Type.Size()
	for matrix := range p.NdNum {
		for row := range p.NValue {
			dst := in.Dst.Addr + matrix*p.DstNzMatrixStride*size + row*p.DstNzNStride*isa.BlockBytes
			src := in.Src0.Addr + (matrix*p.SrcNdMatrixStride+row*p.SrcDValue)*size
			for offset := 0; offset < p.DValue*size; offset += isa.BlockBytes {
				move(dst+offset*p.DstNzC0Stride, src+offset, min(isa.BlockBytes, p.DValue*size-offset))
			}
		}
	}
}

func fixpipeMoves(in *isa.Instr, move mover) {
	p, from, to := &in.Fixpipe, in.Src0.Type.Size(), in.Dst.Type.Size()
	rowBytes := isa.FractalRows * from
	for matrix := range max(1, p.NdNum) {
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
