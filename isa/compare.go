package isa

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// compareForm writes one bit for each lane.
type compareForm struct{}

// The instructions of [FormCompare].
const (
	Compare = Op(FormCompare)*opsPerForm + iota
	CompareScalar
	CompareToRegister
)

func (compareForm) rows() []row {
	return []row{
		{op: Compare, name: "Compare", effect: "writes one bit per lane: src0 cmp src1", sources: 2, cost: fullRate},
		{op: CompareScalar, name: "CompareScalar", effect: "writes one bit per lane: src cmp scalar", sources: 1, scalar: true, cost: fullRate},
		{op: CompareToRegister, name: "CompareToRegister", effect: "is Compare of one repeat under the mask, into the compare register", sources: 2, cost: fullRate},
	}
}

// CmpMode is the relation that Compare tests.
type CmpMode uint8

// The relations. Each is false if either side is NaN, NE too.
const (
	LT CmpMode = iota
	GT
	LE
	GE
	EQ
	NE
)

func (m CmpMode) String() string { return name(m, "LT", "GT", "LE", "GE", "EQ", "NE") }

func (compareForm) validate(v validator) *diag.Finding {
	in := v.in
	if !v.vectorOperands(8) {
		return v.finding
	}
	v.within("the comparison", int(in.Cmp), 0, int(NE))
	if in.Src0.Type == tensor.Int32 && in.Cmp != EQ && !Has(v.chip, RegisterLoops) {
		v.fail(diag.Parameter, "cast to float32 first", "%s has only EQ for int32", in.Op)
	}
	v.strides(v.blockStrideBits(), 8)
	v.inUB(BlockBytes)
	return v.finding
}

func (compareForm) footprint(f footprint) []Access {
	passes := f.in.Passes()
	f.maskedSources(&passes)
	if f.in.Op != CompareToRegister {
		f.add(&f.in.Dst, Write, 0, (passes[0].Repeats+passes[1].Repeats)*f.in.Lanes()/8, 1, 0)
	}
	return f.list
}

func (compareForm) repeats(in *Instr) int { return in.maskedRepeats() }

func (compareForm) sizes(in *Instr) string { return in.maskedSizes() }
