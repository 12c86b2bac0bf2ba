package sorting

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// records are what a chip sorts: pairs of a score and an index, or region proposals.
type records struct {
	arePairs bool
	// A group is what one repeat sorts.
	bytes, perGroup int
	merges          isa.Op
}

func recordsOf(c *chip.Chip, scoreBytes int) records {
	if isa.Supports(c, isa.Sort32, tensor.Float32) {
		return records{arePairs: true, bytes: isa.SortedPairBytes, perGroup: isa.SortedScores, merges: isa.MrgSort}
	}
	return records{bytes: isa.ProposalElements * scoreBytes, perGroup: isa.SortedProposals, merges: isa.MrgSort4}
}

// SortLen is GetSortLen and GetSortOffset: the elements that some records take.
func SortLen(c *chip.Chip, count, scoreBytes int) int {
	return TmpSize(c, count, scoreBytes) / scoreBytes
}

// TmpSize is GetSortTmpSize: the bytes of scratch that [Sort] needs for all of count scores.
func TmpSize(c *chip.Chip, count, scoreBytes int) int { return count * recordsOf(c, scoreBytes).bytes }

// ConcatTmpSize is GetConcatTmpSize.
func ConcatTmpSize(c *chip.Chip, count, scoreBytes int) int {
	if recordsOf(c, scoreBytes).arePairs {
		return 0
	}
	return TmpSize(c, count, scoreBytes)
}

// at is a list from one of its records on.
func (r records) at(list devkit.View, record int) devkit.View {
	return list.At(record * r.bytes / list.DType().Size())
}

// blocks is the length of some records, for a copy.
func (r records) blocks(count int) int { return count * r.bytes / isa.BlockBytes }

// mergeFours merges each four lists of a length, which follow one another.
func (r records) mergeFours(dst, src devkit.View, length, repeats int) {
	r.merge(dst, src, repeats, length, length, length, length, length)
}

// merge merges lists that start a pitch apart.
func (r records) merge(dst, src devkit.View, repeats, pitch int, lengths ...int) {
	var lists [isa.MergeWays]devkit.View
	info := devkit.MrgSort4Info{ValidBit: 1<<len(lengths) - 1, RepeatTimes: repeats}
	for i, length := range lengths {
		lists[i], info.ElementLengths[i] = r.at(src, i*pitch), length
	}
	devkit.Merge(r.merges, dst, lists, info)
}

// GatherMask's built-in patterns.
const (
	evenLanes, oddLanes       = 1, 2
	firstOfFour, secondOfFour = 3, 4
)

// scoreLanes is the pattern that picks the scores of pairs.
func scoreLanes(dtype tensor.DType) int {
	if dtype.Size() == 2 {
		return firstOfFour
	}
	return evenLanes
}

// pick packs what a pattern keeps of the first lanes of src.
func pick(dst, src devkit.View, pattern, lanes int) {
	p := devkit.GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1, Src0RepeatStride: isa.RepeatBytes / isa.BlockBytes}
	devkit.GatherMask(dst, src.As(dst.DType()), devkit.GatherPattern{BuiltIn: pattern}, true, lanes, p)
}
