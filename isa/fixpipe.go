package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// fixpipeForm takes a result out of L0C, and may round or quantise it and turn it into rows.
type fixpipeForm struct{}

// Fixpipe is the instruction of [FormFixpipe].
const Fixpipe = Op(FormFixpipe) * opsPerForm

func (fixpipeForm) rows() []row {
	return []row{
		{op: Fixpipe, name: "Fixpipe", effect: "copies a result out of L0C"},
	}
}

// FixpipeParams describe a copy of an MSize x NSize result out of L0C. The two types choose the conversion:
// float32 goes to float16 or bfloat16 to nearest even. int32 to float16, and either to 8 bits, is scaled.
type FixpipeParams struct {
	NSize, MSize int
	// SrcStride is Mmad's M rounded up to 16.
	SrcStride int
	// DstStride is the destination's row length in elements, or with NZ the blocks from one strip to the next.
	DstStride int
	// NZ keeps the zN layout instead of writing rows. NSize is then a multiple of 16, and the destination starts on a block.
	// Strips of 8-bit elements have 32 columns, but for a last one of 16.
	NZ bool
	// ChannelSplit gives NZ strips of float32 in GM 8 columns. NSize is then a multiple of 8.
	ChannelSplit bool
	ReluEn       bool
	// DeqScalar is the [Scale] of every column, unless each has its own.
	DeqScalar Scale
	// NdNum, if above 1, repeats a copy of rows at SrcNdStride fractals and DstNdStride elements. NZ ignores it.
	NdNum, SrcNdStride, DstNdStride int
	// UnitFlag is 3 after an Mmad that has one.
	UnitFlag int
}

// Matrices is the number of matrices that the copy moves.
func (p *FixpipeParams) Matrices() int {
	if p.NZ {
		return 1
	}
	return max(1, p.NdNum)
}

// Quantises reports whether a Fixpipe between two types takes scales.
func Quantises(to, from tensor.DType) bool {
	return to == tensor.Int8 || to == tensor.Uint8 || to == tensor.Float16 && from == tensor.Int32
}

// StripColumns is the width of the strips that a Fixpipe writes with NZ.
func (in *Instr) StripColumns() int {
	if in.Fixpipe.ChannelSplit || in.Dst.Type.Size() == 1 {
		return BlockBytes / in.Dst.Type.Size()
	}
	return FractalRows
}

// FixpipePlace is the byte of a Fixpipe's destination that gets an element.
func (in *Instr) FixpipePlace(matrix, row, column int) int {
	p, size := &in.Fixpipe, in.Dst.Type.Size()
	if !p.NZ {
		return (matrix*p.DstNdStride + row*p.DstStride + column) * size
	}
	width := in.StripColumns()
	strip := column / width
	return strip*p.DstStride*BlockBytes + (row*min(width, p.NSize-strip*width)+column%width)*size
}

func (fixpipeForm) validate(v validator) *diag.Finding {
	if v.transferOperands() {
		v.fixpipe(&v.in.Fixpipe)
	}
	return v.finding
}

func (v *validator) fixpipe(p *FixpipeParams) {
	v.field("NSize", p.NSize, 12)
	if p.NZ {
		v.field("MSize", p.MSize, 16)
	} else {
		v.within("MSize", p.MSize, 0, 1<<13)
	}
	v.field("SrcStride", p.SrcStride, 16)
	v.field("DstStride", p.DstStride, 32)
	v.field("NdNum", p.NdNum, 16)
	v.field("SrcNdStride", p.SrcNdStride, 16)
	v.field("DstNdStride", p.DstNdStride, 16)
	v.unitFlag(p.UnitFlag)
	v.fixpipeConversion(p)
	if v.in.Dst.Buffer.Space == L1 && (!p.NZ || v.in.Dst.Type == v.in.Src0.Type) {
		v.fail(diag.Parameter, "set NZ and a type of 8 or 16 bits, or send the result through GM",
			"Fixpipe to L1 writes only the NZ layout, and neither float32 nor int32")
	}
	if p.MSize > 0 && p.NSize > 0 {
		v.fixpipeLayout(p)
	}
}

func (v *validator) fixpipeConversion(p *FixpipeParams) {
	in := v.in
	to, from := in.Dst.Type, in.Src0.Type
	rounds := from == tensor.Float32 && (to == tensor.Float16 || to == tensor.BFloat16)
	switch {
	case to != from && !rounds && !Quantises(to, from):
		v.fail(diag.Parameter, "", "Fixpipe cannot turn %s into %s", from, to)
	case in.Src1.Buffer != nil && !Quantises(to, from):
		v.fail(diag.Parameter, "", "Fixpipe takes no scales from %s to %s", from, to)
	case in.Src1.Buffer != nil:
		v.placed("scale tensor", &in.Src1, FB, FB.AlignBytes())
	case Quantises(to, from) && !p.DeqScalar.isOrdinary():
		v.fail(diag.Parameter, "put the bits of a float32 in the low half of DeqScalar, not its value or a half's bits",
			"Fixpipe: the factor of the scale %#x is Inf, NaN or subnormal", uint64(p.DeqScalar))
	}
	if p.ChannelSplit && (to != tensor.Float32 || !p.NZ || p.UnitFlag != 0) {
		v.fail(diag.Parameter, "", "Fixpipe splits channels only for float32 in the NZ layout, and without a unit flag")
	}
}

func (v *validator) fixpipeLayout(p *FixpipeParams) {
	v.within("DstStride", p.DstStride, 1, 1<<32-1)
	if unit := min(FractalRows, v.in.StripColumns()); p.NZ && p.NSize%unit != 0 {
		v.fail(diag.Parameter, "round it up, or write rows", "Fixpipe: NSize is %d; with NZ it must be a multiple of %d", p.NSize, unit)
	}
	if p.NdNum > 1 {
		v.within("SrcNdStride", p.SrcNdStride, 1, 512)
		v.within("DstNdStride", p.DstNdStride, 1, 1<<16-1)
	}
}

func (fixpipeForm) footprint(f footprint) []Access {
	in, p := f.in, &f.in.Fixpipe
	if p.MSize*p.NSize == 0 {
		return f.list
	}
	const rowBytes = FractalRows * 4 // one row of a strip in L0C
	size, whole, rest := in.Dst.Type.Size(), p.NSize/FractalRows, p.NSize%FractalRows
	for i := range p.Matrices() {
		base := i * p.SrcNdStride * FractalRows * rowBytes
		f.add(&in.Src0, Read, base, p.MSize*rowBytes, whole, p.SrcStride*rowBytes)
		f.add(&in.Src0, Read, base+whole*p.SrcStride*rowBytes, rest*4, p.MSize, rowBytes)
	}
	if in.Src1.Buffer != nil {
		f.add(&in.Src1, Read, 0, p.NSize*ScaleBytes, 1, 0)
	}
	if p.NZ {
		width, stride := in.StripColumns(), p.DstStride*BlockBytes
		f.add(&in.Dst, in.storeMode(), 0, p.MSize*width*size, p.NSize/width, stride)
		f.add(&in.Dst, in.storeMode(), p.NSize/width*stride, p.MSize*(p.NSize%width)*size, 1, 0)
		return f.list
	}
	for i := range p.Matrices() {
		f.add(&in.Dst, in.storeMode(), i*p.DstNdStride*size, p.NSize*size, p.MSize, p.DstStride*size)
	}
	return f.list
}

func (fixpipeForm) sizes(in *Instr) string {
	return fmt.Sprintf("%d x %d", in.Fixpipe.MSize, in.Fixpipe.NSize)
}
