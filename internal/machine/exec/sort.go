package exec

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// These instructions go from the largest score down. Equal scores keep the order of their places, and NaN comes last.
func sortEffects() map[isa.Op]effect {
	byScores := func(moves func(*Unit, *isa.Instr, Mover), mixes func(*isa.Instr, func(dst, src isa.Region))) effect {
		e := byMoves(moves)
		e.mixes = mixes
		return e
	}
	return map[isa.Op]effect{
		isa.Sort32:          {compute: exact((*Unit).sort32), mixes: sortMixes},
		isa.RpSort16:        byScores(proposalSortMoves, proposalSortMixes),
		isa.MrgSort:         byScores(mergeMoves, mergeMixes),
		isa.MrgSort4:        byScores(mergeMoves, mergeMixes),
		isa.ProposalConcat:  byMoves(proposalMoves),
		isa.ProposalExtract: byMoves(proposalMoves),
	}
}

func (u *Unit) sort32(in *isa.Instr) {
	type pair struct {
		score float64
		bytes [isa.SortedPairBytes]byte
	}
	const indexAt, indexBytes = 4, 4
	ub, size := u.Local[isa.UB].Bytes(), in.Src0.Type.Size()
	for repeat := range in.Repeat {
		dst, scores, indices := in.SortedGroup(repeat)
		var pairs [isa.SortedScores]pair
		for i := range pairs {
			score := ub[scores.Addr+i*size:][:size]
			pairs[i].score = num.LoadFloat(num.Type(in.Src0.Type), score)
			copy(pairs[i].bytes[:], score)
			copy(pairs[i].bytes[indexAt:], ub[indices.Addr+i*indexBytes:])
		}
		slices.SortStableFunc(pairs[:], func(a, b pair) int { return cmp.Compare(b.score, a.score) })
		for i := range pairs {
			copy(ub[dst.Addr+i*isa.SortedPairBytes:], pairs[i].bytes[:])
		}
	}
}

func sortMixes(in *isa.Instr, mix func(dst, src isa.Region)) {
	for repeat := range in.Repeat {
		pairs, scores, indices := in.SortedGroup(repeat)
		mix(pairs, scores)
		mix(pairs, indices)
	}
}

func proposalMoves(_ *Unit, in *isa.Instr, move Mover) {
	size := in.Src0.Type.Size()
	for i := range in.Repeat * isa.SortedProposals {
		dense, inProposal := i*size, (i*isa.ProposalElements+in.Pattern)*size
		if in.Op == isa.ProposalConcat {
			move(in.Dst.Addr+inProposal, in.Src0.Addr+dense, size)
		} else {
			move(in.Dst.Addr+dense, in.Src0.Addr+inProposal, size)
		}
	}
}

// score is that of the record at an address.
func (u *Unit) score(in *isa.Instr, record int) float64 {
	_, scoreAt := in.Record()
	return num.LoadFloat(num.Type(in.Src0.Type), u.Local[isa.UB].Bytes()[record+scoreAt:])
}

// scoresOf is the bytes that decide the order of some records.
func scoresOf(in *isa.Instr, addr, records int) isa.Region {
	bytes, scoreAt := in.Record()
	return isa.Strided(addr+scoreAt, in.Src0.Type.Size(), records, bytes)
}

func proposalSortMoves(u *Unit, in *isa.Instr, move Mover) {
	bytes, _ := in.Record()
	for first := 0; first < in.Repeat*isa.SortedProposals; first += isa.SortedProposals {
		var records [isa.SortedProposals]int
		for i := range records {
			records[i] = in.Src0.Addr + (first+i)*bytes
		}
		slices.SortStableFunc(records[:], func(a, b int) int { return cmp.Compare(u.score(in, b), u.score(in, a)) })
		for i, record := range records {
			move(in.Dst.Addr+(first+i)*bytes, record, bytes)
		}
	}
}

func proposalSortMixes(in *isa.Instr, mix func(dst, src isa.Region)) {
	bytes, _ := in.Record()
	bytes *= isa.SortedProposals
	for repeat := range in.Repeat {
		mix(isa.Span(in.Dst.Addr+repeat*bytes, bytes), scoresOf(in, in.Src0.Addr+repeat*bytes, isa.SortedProposals))
	}
}

func mergeMoves(u *Unit, in *isa.Instr, move Mover) {
	bytes, _ := in.Record()
	for repeat := range in.Repeat {
		u.merge(in, repeat*in.Merge.Records()*bytes, move)
	}
}

// Taken is what a merge takes of each list.
func (u *Unit) Taken(in *isa.Instr) [isa.MergeWays]int { return u.merge(in, 0, func(_, _, _ int) {}) }

// merge is the repeat whose operands are some bytes on.
func (u *Unit) merge(in *isa.Instr, offset int, move Mover) (taken [isa.MergeWays]int) {
	m, ways := in.Merge, in.Merge.Ways()
	bytes, _ := in.Record()
	head := func(list int) int { return m.Lists[list].Addr + offset + taken[list]*bytes }
	for dst := in.Dst.Addr + offset; ; dst += bytes {
		best, bestScore := -1, 0.0
		for list := range ways {
			if taken[list] == m.Lengths[list] {
				if m.Suspends {
					return taken
				}
			} else if score := u.score(in, head(list)); best < 0 || cmp.Less(bestScore, score) {
				best, bestScore = list, score
			}
		}
		if best < 0 {
			return taken
		}
		move(dst, head(best), bytes)
		taken[best]++
	}
}

func mergeMixes(in *isa.Instr, mix func(dst, src isa.Region)) {
	m := in.Merge
	bytes, _ := in.Record()
	bytes *= m.Records()
	for offset := 0; offset < in.Repeat*bytes; offset += bytes {
		for list := range m.Ways() {
			// A merge that stops has looked at one more than it took.
			if seen := min(m.Lengths[list], m.Taken[list]+1); seen > 0 {
				mix(isa.Span(in.Dst.Addr+offset, bytes), scoresOf(in, m.Lists[list].Addr+offset, seen))
			}
		}
	}
}
