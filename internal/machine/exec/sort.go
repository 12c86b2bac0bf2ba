package exec

import (
	"cmp"
	"math"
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
	const indexAt, indexBytes = 4, 4
	ub, t := u.Local[isa.UB].Bytes(), num.Type(in.Src0.Type)
	for repeat := range in.Repeat {
		dst, scores, indices := in.SortedGroup(repeat)
		var ranks [isa.SortedScores]uint64
		for i := range ranks {
			ranks[i] = uint64(rankOf(num.LoadFloat(t, ub[scores.Addr+i*t.Size():])))<<8 | uint64(i)
		}
		slices.Sort(ranks[:])
		var pairs [isa.SortedScores * isa.SortedPairBytes]byte
		for place, rank := range ranks {
			i, pair := int(uint8(rank)), pairs[place*isa.SortedPairBytes:]
			copy(pair[:t.Size()], ub[scores.Addr+i*t.Size():])
			*(*[indexBytes]byte)(pair[indexAt:]) = [indexBytes]byte(ub[indices.Addr+i*indexBytes:])
		}
		copy(ub[dst.Addr:], pairs[:])
	}
}

// rankOf is lower for a score that comes earlier.
func rankOf(score float64) uint32 {
	switch bits := math.Float32bits(float32(math.Abs(score))); {
	case score >= 0:
		return math.MaxInt32 - bits
	case score < 0:
		return math.MaxInt32 + bits
	}
	return math.MaxUint32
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
