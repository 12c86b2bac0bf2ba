package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// sortForm orders the scores of Src0, and writes each beside its index from Src1.
type sortForm struct{}

// Sort32 is the instruction of [FormSort].
const Sort32 = Op(FormSort) * opsPerForm

// A sort takes SortedScores at a time, and makes a pair of SortedPairBytes of each: the score, then the index, in 4 bytes each.
const (
	SortedScores    = 32
	SortedPairBytes = 8
	sortIndexBytes  = 4
)

// The rate is assumed to be that of MrgSort, which was measured.
func (sortForm) rows() []row {
	return []row{
		{op: Sort32, name: "Sort32", effect: "orders each 32 scores from the largest down", sources: 2, cost: vectorCost{StartupPlain, 16, 16}},
	}
}

func (sortForm) validate(v validator) *diag.Finding {
	if v.vectorOperands(8) {
		v.inUB(BlockBytes)
	}
	return v.finding
}

func (sortForm) footprint(f footprint) []Access {
	in, scores := f.in, f.in.Repeat*SortedScores
	f.add(&in.Src0, Read, 0, scores*in.Src0.Type.Size(), 1, 0)
	f.add(&in.Src1, Read, 0, scores*sortIndexBytes, 1, 0)
	f.add(&in.Dst, Write, 0, scores*SortedPairBytes, 1, 0)
	return f.list
}

func (sortForm) repeats(in *Instr) int { return in.Repeat }

func (sortForm) sizes(in *Instr) string { return fmt.Sprintf("repeat=%d", in.Repeat) }

// SortedGroup gives the bytes of one repeat of a sort.
func (in *Instr) SortedGroup(repeat int) (pairs, scores, indices Region) {
	group := func(o *Operand, elementBytes int) Region {
		return Span(o.Addr+repeat*SortedScores*elementBytes, SortedScores*elementBytes)
	}
	return group(&in.Dst, SortedPairBytes), group(&in.Src0, in.Src0.Type.Size()), group(&in.Src1, sortIndexBytes)
}
