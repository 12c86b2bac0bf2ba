package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
)

// nd2nzForm loads row-major matrices into the cube's layout.
type nd2nzForm struct{}

// DataCopyND2NZ is the instruction of [FormND2NZ].
const DataCopyND2NZ = Op(FormND2NZ) * opsPerForm

func (nd2nzForm) rows() []row {
	return []row{
		{op: DataCopyND2NZ, name: "DataCopyND2NZ", effect: "loads rows into L1 as zN"},
	}
}

// Nd2NzParams describe a load of row-major matrices into the cube's zN layout.
type Nd2NzParams struct {
	// NdNum matrices of NValue rows and DValue columns.
	NdNum, NValue, DValue int
	// The source's steps from matrix to matrix and from row to row, in elements.
	SrcNdMatrixStride, SrcDValue int
	// The destination's steps from one block-wide strip to the next (usually the rows rounded up to 16) and from
	// row to row (usually 1), in blocks.
	DstNzC0Stride, DstNzNStride int
	// The destination's step from matrix to matrix, in elements.
	DstNzMatrixStride int
}

func (nd2nzForm) validate(v validator) *diag.Finding {
	if v.transferOperands() {
		v.nd2nz(&v.in.Nd2Nz)
	}
	return v.finding
}

// ValidateND2NZ holds the library's own ND2NZ sequences to the rules of the instruction.
func (in *Instr) ValidateND2NZ(c *chip.Chip) *diag.Finding {
	v := validator{in: in, chip: c}
	to, t := in.Dst.Buffer.Space, in.Dst.Type
	if to == UB {
		v.needs(ND2NZIntoUB)
	}
	types := typesOn(c, nd2nzSequenceTypes[to])
	if !types.has(t) {
		v.fail(diag.Parameter, fmt.Sprintf("here it takes %s", types), "%s lacks an ND2NZ copy of %s into %s", c.Name, t, to)
	}
	v.nd2nz(&in.Nd2Nz)
	return v.finding
}

func (v *validator) nd2nz(p *Nd2NzParams) {
	v.field("NdNum", p.NdNum, 12)
	v.field("DValue", p.DValue, 16)
	v.field("SrcNdMatrixStride", p.SrcNdMatrixStride, 16)
	v.field("SrcDValue", p.SrcDValue, 16)
	v.field("DstNzMatrixStride", p.DstNzMatrixStride, 16)
	v.within("NValue", p.NValue, 0, 1<<14)
	v.within("SrcDValue", p.SrcDValue, 1, 1<<16-1)
	v.within("DstNzC0Stride", p.DstNzC0Stride, 1, 1<<14)
	v.within("DstNzNStride", p.DstNzNStride, 1, 1<<14)
	if blocks := p.NdNum * p.NValue * ceilDiv(p.DValue*v.in.Dst.Type.Size(), BlockBytes); blocks*BlockBytes > max(v.chip.L1Bytes, v.chip.UBBytes) {
		v.fail(diag.Capacity, "", "DataCopyND2NZ: %d x %d x %d elements are more than any on-chip memory holds", p.NdNum, p.NValue, p.DValue)
	}
	if p.NdNum > 1 && p.DstNzMatrixStride*v.in.Dst.Type.Size()%BlockBytes != 0 {
		v.fail(diag.Misaligned, "", "DataCopyND2NZ: DstNzMatrixStride %d is no whole number of blocks", p.DstNzMatrixStride)
	}
}

func (nd2nzForm) footprint(f footprint) []Access {
	in, p := f.in, &f.in.Nd2Nz
	size := in.Dst.Type.Size()
	strips := ceilDiv(p.DValue*size, BlockBytes)
	for i := range p.NdNum {
		f.add(&in.Src0, Read, i*p.SrcNdMatrixStride*size, p.DValue*size, p.NValue, p.SrcDValue*size)
	}
	for i := range p.NdNum {
		base := i * p.DstNzMatrixStride * size
		if p.DstNzNStride == 1 {
			f.add(&in.Dst, Write, base, p.NValue*BlockBytes, strips, p.DstNzC0Stride*BlockBytes)
			continue
		}
		for strip := range strips {
			f.add(&in.Dst, Write, base+strip*p.DstNzC0Stride*BlockBytes, BlockBytes, p.NValue, p.DstNzNStride*BlockBytes)
		}
	}
	return f.list
}

func (nd2nzForm) sizes(in *Instr) string {
	return fmt.Sprintf("%d x %d x %d", in.Nd2Nz.NdNum, in.Nd2Nz.NValue, in.Nd2Nz.DValue)
}
