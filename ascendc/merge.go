package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Sort32 orders 32 scores a repeat from the largest down, and equal ones by their place. dst gets 8 bytes for each: the
// score in the first four, and its element of indices in the others.
func Sort32[T Element](dst, scores LocalTensor[T], indices LocalTensor[uint32], repeatTimes int) {
	devkit.Unmasked(isa.Sort32, dst.view, scores.view, indices.view, repeatTimes)
}

// A MrgSortSrcList is the sorted lists of a merge. Those that take no part may be left out.
type MrgSortSrcList[T Element] [4]LocalTensor[T]

// MrgSort4Info describes a merge.
type MrgSort4Info struct {
	// ElementLengths count pairs or proposals, up to 4095.
	ElementLengths [4]int
	// IfExhaustedSuspension stops the merge once a list is used up. [GetMrgSortResult] tells where.
	IfExhaustedSuspension bool
	// ValidBit is 3, 7 or 15, for the first two, three or four lists.
	ValidBit int
	// RepeatTimes starts as 1 in Ascend C. More need four lists of one length that follow one another, and no suspension.
	RepeatTimes int
}

// MrgSort merges lists of [Sort32]'s pairs. Of equal scores, that of the earlier list comes first.
func MrgSort[T Element](dst LocalTensor[T], lists MrgSortSrcList[T], p MrgSort4Info) {
	devkit.Merge(isa.MrgSort, dst.view, lists.kit(), devkit.MrgSort4Info(p))
}

// GetMrgSortResult waits for pipe V, and gives the number of records that the last merge took of each list.
func GetMrgSortResult(k *Core) [4]int { return k.kit().MergeResult() }

// ProposalConcat sets one element of 16 region proposals a repeat, which the 310P and 910 sort in place of pairs. A
// proposal has 8 elements, of which mode picks one of the first six: x1, y1, x2, y2, the score and the label.
func ProposalConcat[T Element](dst, src LocalTensor[T], repeatTimes, mode int) {
	devkit.Proposals(isa.ProposalConcat, dst.view, src.view, repeatTimes, mode)
}

// ProposalExtract is the reverse of [ProposalConcat].
func ProposalExtract[T Element](dst, src LocalTensor[T], repeatTimes, mode int) {
	devkit.Proposals(isa.ProposalExtract, dst.view, src.view, repeatTimes, mode)
}

// RpSort16 orders 16 region proposals a repeat from the largest score down. It may work in place.
func RpSort16[T Element](dst, src LocalTensor[T], repeatTimes int) {
	devkit.Unmasked(isa.RpSort16, dst.view, src.view, devkit.View{}, repeatTimes)
}

// MrgSort4 is [MrgSort] for region proposals.
func MrgSort4[T Element](dst LocalTensor[T], lists MrgSortSrcList[T], p MrgSort4Info) {
	devkit.Merge(isa.MrgSort4, dst.view, lists.kit(), devkit.MrgSort4Info(p))
}
