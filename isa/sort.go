package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
)

// sortForm orders groups of records by their scores, or moves one element of each record. Some chips sort pairs, and
// others region proposals.
type sortForm struct{}

// The instructions of [FormSort].
const (
	Sort32 = Op(FormSort)*opsPerForm + iota
	RpSort16
	ProposalConcat
	ProposalExtract
)

// Sort32 takes SortedScores at a time, and makes a pair of SortedPairBytes of each: the score, then the index, in 4 bytes each.
const (
	SortedScores    = 32
	SortedPairBytes = 8
	sortIndexBytes  = 4
)

// The others take SortedProposals at a time, each of ProposalElements: x1, y1, x2, y2, the score, the label and two spare.
const (
	SortedProposals  = 16
	ProposalElements = 8

	ProposalY1    = 1
	ProposalScore = 4
	ProposalLabel = 5
)

// Sort32's two scores a cycle are documented. RpSort16 is assumed to match it, and the other two to run at full rate.
func (sortForm) rows() []row {
	moving := vectorCost{StartupPlain, 1, 2}
	return []row{
		{op: Sort32, name: "Sort32", effect: "orders each 32 scores from the largest down", sources: 2, cost: vectorCost{StartupPlain, 16, 16}},
		{op: RpSort16, name: "RpSort16", effect: "orders each 16 region proposals from the largest score down", sources: 1, cost: vectorCost{StartupPlain, 8, 8}},
		{op: ProposalConcat, name: "ProposalConcat", effect: "sets one element of each of 16 region proposals", sources: 1, cost: moving},
		{op: ProposalExtract, name: "ProposalExtract", effect: "takes one element of each of 16 region proposals", sources: 1, cost: moving},
	}
}

// Record gives the size of what a sort or a merge orders, and the place of the score within it.
func (in *Instr) Record() (bytes, scoreAt int) {
	if in.Op == Sort32 || in.Op == MrgSort {
		return SortedPairBytes, 0
	}
	size := in.Src0.Type.Size()
	return ProposalElements * size, ProposalScore * size
}

func (sortForm) validate(v validator) *diag.Finding {
	if v.vectorOperands(8) {
		v.within("the mode", v.in.Pattern, 0, ProposalLabel)
		v.inUB(BlockBytes)
	}
	return v.finding
}

func (sortForm) footprint(f footprint) []Access {
	in, size := f.in, f.in.Src0.Type.Size()
	records := in.Repeat * SortedProposals
	recordBytes, _ := in.Record()
	switch in.Op {
	case Sort32:
		records = in.Repeat * SortedScores
		f.add(&in.Src0, Read, 0, records*size, 1, 0)
		f.add(&in.Src1, Read, 0, records*sortIndexBytes, 1, 0)
		f.add(&in.Dst, Write, 0, records*recordBytes, 1, 0)
	case RpSort16:
		f.add(&in.Src0, Read, 0, records*recordBytes, 1, 0)
		f.add(&in.Dst, Write, 0, records*recordBytes, 1, 0)
	case ProposalConcat:
		f.add(&in.Src0, Read, 0, records*size, 1, 0)
		f.add(&in.Dst, Write, in.Pattern*size, size, records, recordBytes)
	default:
		f.add(&in.Src0, Read, in.Pattern*size, size, records, recordBytes)
		f.add(&in.Dst, Write, 0, records*size, 1, 0)
	}
	return f.list
}

func (sortForm) repeats(in *Instr) int { return in.Repeat }

func (sortForm) sizes(in *Instr) string { return fmt.Sprintf("repeat=%d", in.Repeat) }

// SortedGroup gives the bytes of one repeat of Sort32.
func (in *Instr) SortedGroup(repeat int) (pairs, scores, indices Region) {
	group := func(o *Operand, elementBytes int) Region {
		return Span(o.Addr+repeat*SortedScores*elementBytes, SortedScores*elementBytes)
	}
	return group(&in.Dst, SortedPairBytes), group(&in.Src0, in.Src0.Type.Size()), group(&in.Src1, sortIndexBytes)
}
