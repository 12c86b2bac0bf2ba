package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// loadForm moves whole fractals towards the cube.
type loadForm struct{}

// The instructions of [FormLoad].
const (
	LoadData = Op(FormLoad)*opsPerForm + iota
	LoadDataWithTranspose
)

func (loadForm) rows() []row {
	return []row{
		{op: LoadData, name: "LoadData", effect: "loads whole fractals"},
		{op: LoadDataWithTranspose, name: "LoadDataWithTranspose", effect: "loads squares of fractals, transposed"},
	}
}

// LoadDataParams describe a load of whole fractals into L0A, L0B or L1.
type LoadDataParams struct {
	// Repeat r takes source fractal StartIndex + r*SrcStride. LoadDataWithTranspose counts squares.
	StartIndex, RepeatTimes, SrcStride int
	// DstGap is the fractals skipped after each repeat, on chips with [LoadDataGap].
	DstGap int
	// DstFracGap is the fractals between the parts of LoadDataWithTranspose's square.
	DstFracGap int
	// IfTranspose makes LoadData transpose each fractal.
	IfTranspose bool
	// Descends is an addrMode of 1: repeat r takes fractal StartIndex - r*SrcStride. It is for loads from GM into L1.
	Descends bool
}

// Source is the fractal, or square, that a repeat takes.
func (p *LoadDataParams) Source(repeat int) int {
	if p.Descends {
		repeat = -repeat
	}
	return p.StartIndex + repeat*p.SrcStride
}

// LoadFractals is the number of fractals that one repeat of a [FormLoad] instruction moves.
func (in *Instr) LoadFractals() int {
	switch {
	case in.Op != LoadDataWithTranspose || in.Src0.Type.Size() == 2:
		return 1
	case in.Src0.Type == tensor.Int4:
		return 4
	}
	return 2
}

// Transposes reports whether a [FormLoad] instruction transposes what it moves.
func (in *Instr) Transposes() bool { return in.Load.IfTranspose || in.Op == LoadDataWithTranspose }

func (loadForm) validate(v validator) *diag.Finding {
	if v.transferOperands() {
		v.load(&v.in.Load)
	}
	return v.finding
}

func (v *validator) load(p *LoadDataParams) {
	v.field("RepeatTimes", p.RepeatTimes, 8)
	v.field("StartIndex", p.StartIndex, 16)
	v.field("SrcStride", p.SrcStride, 16)
	v.field("DstGap", p.DstGap, 16)
	v.field("DstFracGap", p.DstFracGap, 16)
	if p.DstGap > 0 && p.RepeatTimes > 1 {
		v.needs(LoadDataGap)
	}
	if p.Descends {
		v.descent(p)
	}
	if src := &v.in.Src0; v.in.Op == LoadData && p.IfTranspose && (src.Type.Size() != 2 || src.Buffer.Space != L1) {
		v.fail(diag.Parameter, "use LoadDataWithTranspose", "LoadData transposes only 16-bit elements, and only out of L1")
	}
	if in := v.in; in.Src0.Type == tensor.Int4 && (in.Src0.Buffer.Space != L1 || in.Transposes() && in.Dst.Buffer.Space != L0B) {
		v.fail(diag.Parameter, "", "%s takes int4 only out of L1, and transposes it only into L0B", in.Op)
	}
}

func (v *validator) descent(p *LoadDataParams) {
	if v.in.Dst.Buffer.Space != L1 {
		v.fail(diag.Parameter, "load the fractals one by one",
			"%s into %s is to go down the addresses, as the manual allows, but the vendor's library drops addrMode there",
			v.in.Op, v.in.Dst.Buffer.Space)
	}
	v.needs(LoadDataDescends)
	if last := p.Source(max(0, p.RepeatTimes-1)); last < 0 {
		v.fail(diag.Parameter, "start at the highest fractal", "%s goes down from fractal %d to fractal %d", v.in.Op, p.StartIndex, last)
	}
}

func (loadForm) footprint(f footprint) []Access {
	in, p := f.in, &f.in.Load
	fractals := in.LoadFractals()
	square := fractals * FractalBytes
	f.add(&in.Src0, Read, min(p.StartIndex, p.Source(p.RepeatTimes-1))*square, square, p.RepeatTimes, p.SrcStride*square)
	for part := range fractals {
		f.add(&in.Dst, Write, part*(1+p.DstFracGap)*FractalBytes, FractalBytes, p.RepeatTimes, (1+p.DstGap)*FractalBytes)
	}
	return f.list
}

func (loadForm) sizes(in *Instr) string {
	return fmt.Sprintf("%d fractals", in.Load.RepeatTimes*in.LoadFractals())
}
