package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// mmadForm multiplies the matrices in L0A and L0B into L0C.
type mmadForm struct{}

// Mmad is the instruction of [FormMmad].
const Mmad = Op(FormMmad) * opsPerForm

func (mmadForm) rows() []row {
	return []row{
		{op: Mmad, name: "Mmad", effect: "adds A B to C"},
	}
}

// MmadParams describe a product of an M x K and a K x N matrix.
type MmadParams struct {
	M, N, K int
	// CmatrixInitVal starts the sum from zero, not from the bias or what L0C holds. Unlike in Ascend C, it
	// defaults to false.
	CmatrixInitVal bool
	// KDirectionAlign says that the rows of a float32 A are padded to 16 elements, not 8, as a transposing load leaves them.
	KDirectionAlign bool
	// UnitFlag replaces the M_FIX and FIX_M flags: 2 for every step along K but the last, 3 for the last, 0 for off.
	UnitFlag int
}

// Fractals gives an Mmad's sizes in fractals.
func (in *Instr) Fractals() (m, n, k int) {
	p := &in.Mmad
	return ceilDiv(p.M, FractalRows), ceilDiv(p.N, FractalRows), ceilDiv(in.Src0.Type.Bytes(p.K), BlockBytes)
}

// FractalsAcrossA is the step from one row of an Mmad's left fractals to the next.
func (in *Instr) FractalsAcrossA() int {
	_, _, k := in.Fractals()
	if in.Mmad.KDirectionAlign && in.Src0.Type == tensor.Float32 {
		return k + k%2
	}
	return k
}

func (mmadForm) validate(v validator) *diag.Finding {
	in, p := v.in, &v.in.Mmad
	in.Pipe = M
	if in.Src0.Buffer == nil || in.Src1.Buffer == nil {
		v.unassigned()
	}
	v.typed(in.Src0.Type)
	v.field("M", p.M, 12)
	v.field("N", p.N, 12)
	v.field("K", p.K, 12)
	v.unitFlag(p.UnitFlag)
	v.mmadTypes(in.Dst.Type, in.Src0.Type, in.Src1.Type)
	if in.Src2.Buffer != nil {
		v.needs(MmadBias)
	}
	if in.Round != CastNone {
		v.needs(HF32)
	}
	if p.KDirectionAlign {
		v.needs(KDirectionAlign)
	}
	if in.Src0.Type == tensor.Int4 && p.K%2 != 0 {
		v.fail(diag.Parameter, "pad both matrices with zeros", "Mmad: K is %d; for int4 it must be even", p.K)
	}
	v.placed("destination", &in.Dst, L0C, FractalRows*FractalRows*in.Dst.Type.Size())
	v.placed("left matrix", &in.Src0, L0A, FractalBytes)
	v.placed("right matrix", &in.Src1, L0B, FractalBytes)
	v.placed("bias", &in.Src2, BT, BT.AlignBytes())
	return v.finding
}

func (v *validator) mmadTypes(c, a, b tensor.DType) {
	if a != b && (a != tensor.Uint8 || b != tensor.Int8) {
		v.fail(diag.Parameter, "give A and B one type; only uint8 by int8 may differ", "Mmad cannot multiply %s by %s", a, b)
	}
	usual := tensor.Int32
	switch {
	case a.IsFloat():
		usual = tensor.Float32
	case b == tensor.Uint8 && Has(v.chip, UnsignedAccumulator):
		usual = tensor.Uint32
	}
	switch {
	case c == tensor.Float16 && a == tensor.Float16:
		v.needs(HalfAccumulator)
	case c != usual:
		v.fail(diag.Parameter, fmt.Sprintf("make C %s", usual), "Mmad cannot accumulate %s in %s", a, c)
	}
}

func (v *validator) unitFlag(flag int) {
	if flag != 0 {
		v.within("UnitFlag", flag, 2, 3)
		v.needs(UnitFlag)
	}
}

func (mmadForm) footprint(f footprint) []Access {
	in, p := f.in, &f.in.Mmad
	m, n, k := in.Fractals()
	if m*n*k == 0 {
		return f.list
	}
	cBytes := m * n * FractalRows * FractalRows * in.Dst.Type.Size()
	if p.M == 1 {
		f.add(&in.Src0, Read, 0, in.Src0.Type.Bytes(p.K), 1, 0)
	} else {
		f.add(&in.Src0, Read, 0, k*FractalBytes, m, in.FractalsAcrossA()*FractalBytes)
	}
	f.add(&in.Src1, Read, 0, k*n*FractalBytes, 1, 0)
	switch {
	case p.CmatrixInitVal:
	case in.Src2.Buffer != nil:
		f.add(&in.Src2, Read, 0, p.N*in.Dst.Type.Size(), 1, 0)
	default:
		f.add(&in.Dst, Read, 0, cBytes, 1, 0)
	}
	f.add(&in.Dst, Write, 0, cBytes, 1, 0)
	return f.list
}

func (mmadForm) sizes(in *Instr) string {
	return fmt.Sprintf("m=%d n=%d k=%d", in.Mmad.M, in.Mmad.N, in.Mmad.K)
}
