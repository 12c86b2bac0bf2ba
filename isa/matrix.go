package isa

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// What sets DataCopyMatrix apart from the other copies.

// BurstScalesBytes is what each burst of a [DataCopyMatrix] takes of Src1: a [Scale] for each of its columns.
const BurstScalesBytes = FractalRows * ScaleBytes

// MatrixPiece gives the elements that a [DataCopyMatrix] takes from the start of each fractal, and that fractal's size.
func (in *Instr) MatrixPiece() (elements, fractalBytes int) {
	elements = FractalRows * FractalRows
	fractalBytes = elements * in.Src0.Type.Size()
	if in.Copy.FirstRows {
		elements = FractalRows
	}
	return elements, fractalBytes
}

// MatrixScale is the [Scale] of every column of a [DataCopyMatrix] that has no Src1.
func (in *Instr) MatrixScale() Scale { return Scale(binary.LittleEndian.Uint64(in.Scalar[:])) }

func (v *validator) matrix() {
	in, p := v.in, &v.in.Copy
	to, from := in.Dst.Type, in.Src0.Type
	if p.FirstRows || p.Scaled {
		v.needs(EnhancedMatrixCopy)
	}
	switch dequantises := from == tensor.Int32 && to == tensor.Float16; {
	case p.Scaled && !dequantises:
		v.fail(diag.Parameter, "", "aicoresim scales a copy from L0C only from int32 to float16, not from %s to %s", from, to)
	case p.Scaled:
		v.placed("scale tensor", &in.Src1, UB, BlockBytes)
	case dequantises:
		v.fail(diag.Parameter, "give it one in DataCopyEnhancedParams", "%s cannot turn %s into %s without a scale", in.Op, from, to)
	case to != from && (from != tensor.Float32 || to != tensor.Float16):
		v.fail(diag.Parameter, "", "%s cannot turn %s into %s", in.Op, from, to)
	}
}

func (f *footprint) matrixReads(b Bursts) {
	in := f.in
	if elements, fractalBytes := in.MatrixPiece(); in.Copy.FirstRows {
		for i := range b.Count {
			f.add(&in.Src0, Read, i*b.SrcStride, in.Src0.Type.Bytes(elements), in.Copy.BlockLen, fractalBytes)
		}
	} else {
		f.add(&in.Src0, Read, 0, b.SrcBytes, b.Count, b.SrcStride)
	}
	if in.Src1.Buffer != nil {
		f.add(&in.Src1, Read, 0, b.Count*BurstScalesBytes, 1, 0)
	}
}
