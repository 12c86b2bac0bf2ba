package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// copyForm moves bursts of bytes, with gaps between them.
type copyForm struct{}

// The instructions of [FormCopy].
const (
	DataCopy = Op(FormCopy)*opsPerForm + iota
	DataCopyPad
	DataCopyMatrix
	BroadCastVecToMM
)

func (copyForm) rows() []row {
	return []row{
		{op: DataCopy, name: "DataCopy", effect: "copies bursts of whole blocks"},
		{op: DataCopyPad, name: "DataCopyPad", effect: "copies bursts of any length"},
		{op: DataCopyMatrix, name: "DataCopyMatrix", effect: "copies fractals from L0C to UB"},
		{op: BroadCastVecToMM, name: "BroadCastVecToMM", effect: "repeats rows of 16 elements of UB into fractals of L0C"},
	}
}

// CopyParams describe the bursts of a copy, in the units of the instruction.
type CopyParams struct {
	// BlockLen counts blocks for DataCopy, bytes for DataCopyPad and fractals of L0C for the other two.
	BlockCount, BlockLen int
	// The gaps run from the end of one burst to the start of the next, in blocks. DataCopyPad counts bytes on the GM
	// side, and in L0C they count fractals. Into the bias table, BlockLen and DstGap count 64 B, and
	// into the Fixpipe buffer 128 B. Where a copy widens, BlockLen is that of the source.
	SrcGap, DstGap int
	// LeftPad and RightPad are elements around each burst that DataCopyPad loads. With IsPad they hold the Scalar.
	LeftPad, RightPad int
	IsPad             bool
	// DataCopyMatrix applies Relu. With FirstRows it takes only the first row of each fractal. If Scaled, it multiplies
	// by a [Scale]: the one in Scalar, or those of Src1.
	Relu, FirstRows, Scaled bool
}

// Bursts is a copy in bytes: Count bursts, whose starts are a stride apart on each side.
type Bursts struct {
	Count int
	// The lengths differ where a load pads or a copy converts.
	SrcBytes, DstBytes   int
	SrcStride, DstStride int
}

// Bursts resolves the units of a [FormCopy] instruction.
func (in *Instr) Bursts() Bursts {
	p := &in.Copy
	src, dst, srcGap, dstGap := p.BlockLen*BlockBytes, p.BlockLen*BlockBytes, p.SrcGap*BlockBytes, p.DstGap*BlockBytes
	switch {
	case p.BlockLen == 0:
		return Bursts{}
	case in.Op == DataCopyMatrix:
		elements, fractal := in.MatrixPiece()
		src, srcGap, dst = p.BlockLen*fractal, p.SrcGap*fractal, p.BlockLen*elements*in.Dst.Type.Size()
	case in.Op == BroadCastVecToMM:
		row := in.Src0.Type.Bytes(FractalRows)
		src, dst, dstGap = p.BlockLen*row, p.BlockLen*FractalRows*row, p.DstGap*FractalRows*row
	case in.Dst.Buffer.Space >= BT:
		unit := in.Dst.Buffer.Space.CopyUnitBytes()
		src, dstGap = p.BlockLen*unit, p.DstGap*unit
		dst = src / in.Src0.Type.Size() * in.Dst.Type.Size()
	case in.Op != DataCopyPad:
	case in.Dst.Buffer.Space == GM:
		src, dst, dstGap = p.BlockLen, p.BlockLen, p.DstGap
		srcGap += -p.BlockLen & (BlockBytes - 1)
	default:
		src, srcGap = p.BlockLen, p.SrcGap
		dst = ceilDiv(p.BlockLen+(p.LeftPad+p.RightPad)*in.Dst.Type.Size(), BlockBytes) * BlockBytes
	}
	return Bursts{p.BlockCount, src, dst, src + srcGap, dst + dstGap}
}

func (copyForm) validate(v validator) *diag.Finding {
	if v.transferOperands() {
		v.copy()
	}
	return v.finding
}

func (v *validator) copy() {
	in, p := v.in, &v.in.Copy
	if in.Op == BroadCastVecToMM {
		v.within("the block count", p.BlockCount, 1, MaxRepeat)
		v.within("the block length", p.BlockLen, 1, MaxRepeat)
		v.field("source gap", p.SrcGap, 8)
		v.field("destination gap", p.DstGap, 8)
		v.placed("destination", &in.Dst, L0C, in.Dst.Type.Bytes(FractalRows*FractalRows))
	}
	v.field("block count", p.BlockCount, 12)
	if in.Op != DataCopyPad {
		v.field("block length", p.BlockLen, 16)
		v.field("source gap", p.SrcGap, 16)
		v.field("destination gap", p.DstGap, 16)
		to, from := in.Dst.Type, in.Src0.Type
		widens := in.Dst.Buffer.Space == BT && from == tensor.Float16 && to == tensor.Float32
		if in.Op == DataCopyMatrix {
			v.matrix()
		} else if to != from && !widens {
			v.fail(diag.Parameter, "", "%s cannot turn %s into %s", in.Op, from, to)
		}
		return
	}
	size := in.Src0.Type.Size()
	v.field("block length", p.BlockLen, 21)
	v.field("source stride", p.SrcGap, 32)
	v.field("destination stride", p.DstGap, 32)
	if p.BlockLen&(size-1) != 0 {
		v.fail(diag.Parameter, "give the length in bytes, not elements",
			"DataCopyPad: a block length of %d B is no whole number of %s", p.BlockLen, in.Src0.Type)
	}
	if p.LeftPad|p.RightPad == 0 {
		return
	}
	room := BlockBytes / size
	if in.Dst.Buffer.Space == GM {
		room = 0
	}
	v.within("the left padding", p.LeftPad, 0, room)
	v.within("the right padding", p.RightPad, 0, room)
	if size == 8 && p.IsPad && in.Scalar != [8]byte{} {
		v.fail(diag.Parameter, "", "DataCopyPad pads 64-bit types with 0 only")
	}
}

func (copyForm) footprint(f footprint) []Access {
	in, b := f.in, f.in.Bursts()
	if in.Op == DataCopyMatrix {
		f.matrixReads(b)
	} else {
		f.add(&in.Src0, Read, 0, b.SrcBytes, b.Count, b.SrcStride)
	}
	f.add(&in.Dst, in.storeMode(), 0, b.DstBytes, b.Count, b.DstStride)
	return f.list
}

func (copyForm) sizes(in *Instr) string {
	b := in.Bursts()
	return fmt.Sprintf("%d x %d B", b.Count, b.SrcBytes)
}
