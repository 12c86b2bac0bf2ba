package isa

import (
	"fmt"
	"math/bits"

	"github.com/aicoresim/aicoresim/diag"
)

// mergeForm makes one sorted list of up to four. Src0 is the first of them.
type mergeForm struct{}

// The instructions of [FormMerge].
const (
	MrgSort = Op(FormMerge)*opsPerForm + iota
	MrgSort4
)

// MrgSort's two records a cycle are documented, and MrgSort4 is assumed to match it. For time, a repeat is 32 records.
func (mergeForm) rows() []row {
	cost := vectorCost{StartupPlain, 16, 16}
	return []row{
		{op: MrgSort, name: "MrgSort", effect: "merges up to four lists of Sort32's pairs; cycles are for 32", sources: 1, cost: cost},
		{op: MrgSort4, name: "MrgSort4", effect: "merges up to four lists of region proposals; cycles are for 32", sources: 1, cost: cost},
	}
}

// A merge takes up to MergeWays lists, of up to MaxMergeLength records each.
const (
	MergeWays      = 4
	MaxMergeLength = 1<<12 - 1
)

// MergeLists are the sources of a merge. Each repeat moves them and the destination on by the length of all four.
type MergeLists struct {
	Lists   [MergeWays]Operand
	Lengths [MergeWays]int
	// ValidBits has a bit for each list that takes part: 3, 7 or 15.
	ValidBits int
	// Suspends stops the merge once a list is used up.
	Suspends bool
	// Taken is the records that a repeat takes of each list. It is Lengths, until values tell where the merge stops.
	Taken [MergeWays]int
}

// Ways is the number of lists that take part.
func (m *MergeLists) Ways() int { return min(MergeWays, bits.Len(uint(m.ValidBits))) }

// Records is the number of records that a repeat writes.
func (m *MergeLists) Records() (records int) {
	for _, taken := range m.Taken[:m.Ways()] {
		records += taken
	}
	return records
}

func (mergeForm) validate(v validator) *diag.Finding {
	in, m := v.in, v.in.Merge
	if m == nil {
		v.unassigned()
	}
	if !v.vectorOperands(8) {
		return v.finding
	}
	if m.ValidBits != 0b11 && m.ValidBits != 0b111 && m.ValidBits != 0b1111 {
		v.fail(diag.Parameter, "copy a single list instead", "%s: validBit is %d; it must be 3, 7 or 15", in.Op, m.ValidBits)
	}
	recordBytes, _ := in.Record()
	for i := range m.Ways() {
		if m.Lists[i].Buffer == nil {
			v.unassigned()
		}
		v.field("list length", m.Lengths[i], 12)
		v.placed("source", &m.Lists[i], UB, recordBytes)
	}
	if in.Op == MrgSort {
		v.placed("destination", &in.Dst, UB, BlockBytes)
	} else {
		v.placed("destination", &in.Dst, UB, recordBytes)
	}
	if in.Repeat > 1 && !m.mayRepeat(recordBytes) {
		v.fail(diag.Parameter, "give each merge a call of its own",
			"%s repeats only over four lists of one length that follow one another, and without suspension", in.Op)
	}
	return v.finding
}

func (m *MergeLists) mayRepeat(recordBytes int) bool {
	for i, list := range m.Lists {
		if m.Lengths[i] != m.Lengths[0] || list.Addr != m.Lists[0].Addr+i*m.Lengths[0]*recordBytes {
			return false
		}
	}
	return m.Ways() == MergeWays && !m.Suspends
}

func (mergeForm) footprint(f footprint) []Access {
	in, m := f.in, f.in.Merge
	recordBytes, _ := in.Record()
	repeatBytes := m.Records() * recordBytes
	for i := range m.Ways() {
		f.add(&m.Lists[i], Read, 0, m.Lengths[i]*recordBytes, in.Repeat, repeatBytes)
	}
	f.add(&in.Dst, Write, 0, in.Repeat*repeatBytes, 1, 0)
	return f.list
}

func (mergeForm) repeats(in *Instr) int {
	if in.Merge == nil {
		return 0
	}
	return in.Repeat * ceilDiv(in.Merge.Records(), SortedScores)
}

func (mergeForm) sizes(in *Instr) string {
	return fmt.Sprintf("lengths=%v repeat=%d", in.Merge.Lengths[:in.Merge.Ways()], in.Repeat)
}
