package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// fixpipeForm takes a result out of L0C, and may round it and turn it into rows.
type fixpipeForm struct{}

// Fixpipe is the instruction of [FormFixpipe].
const Fixpipe = Op(FormFixpipe) * opsPerForm

func (fixpipeForm) rows() []row {
	return []row{
		{op: Fixpipe, name: "Fixpipe", effect: "copies a result out of L0C"},
	}
}

// FixpipeParams describe a copy of an MSize x NSize result out of L0C. The destination's type chooses the rounding:
// float32 goes to float16 or bfloat16 to nearest even.
type FixpipeParams struct {
	NSize, MSize int
	// SrcStride is Mmad's M rounded up to 16.
	SrcStride int
	// DstStride is the destination's row length in elements, or with NZ the blocks from one strip to the next.
	DstStride int
	// NZ keeps the zN layout instead of writing rows. NSize is then a multiple of 16, and the destination starts on a block.
	NZ     bool
	ReluEn bool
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
	to, from := v.in.Dst.Type, v.in.Src0.Type
	narrows := from == tensor.Float32 && (to == tensor.Float16 || to == tensor.BFloat16)
	if to != from && !narrows {
		v.fail(diag.Parameter, "integer quantisation is not modelled", "Fixpipe cannot turn %s into %s", from, to)
	}
	if v.in.Dst.Buffer.Space == L1 && (!p.NZ || v.in.Dst.Type == v.in.Src0.Type) {
		v.fail(diag.Parameter, "set NZ and round float32 to 16 bits, or send the result through GM",
			"Fixpipe to L1 writes only the NZ layout, and neither float32 nor int32")
	}
	if p.MSize > 0 && p.NSize > 0 {
		v.fixpipeLayout(p)
	}
}

func (v *validator) fixpipeLayout(p *FixpipeParams) {
	v.within("DstStride", p.DstStride, 1, 1<<32-1)
	if p.NZ && p.NSize%FractalRows != 0 {
		v.fail(diag.Parameter, "round it up, or write rows", "Fixpipe: NSize is %d; with NZ it must be a multiple of %d", p.NSize, FractalRows)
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
	for i := range p.Matrices() {
		base := i * p.DstNdStride * size
		if !p.NZ {
			f.add(&in.Dst, in.storeMode(), base, p.NSize*size, p.MSize, p.DstStride*size)
			continue
		}
		f.add(&in.Dst, in.storeMode(), base, p.MSize*FractalRows*size, whole, p.DstStride*BlockBytes)
	}
	return f.list
}

func (fixpipeForm) sizes(in *Instr) string {
	return fmt.Sprintf("%d x %d", in.Fixpipe.MSize, in.Fixpipe.NSize)
}
