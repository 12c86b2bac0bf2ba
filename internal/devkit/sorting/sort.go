// Package sorting is Concat, Sort, MrgSort, Extract and TopK.
//
// A2 and A3 sort pairs of a score and an index, 32 at a time. The 310P sorts region proposals, 16 at a time, and keeps an
// index in the label, or for halves in y1 and the label. Both then merge four lists at a time. The calls hide which.
package sorting

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A call is one use of these libraries.
type call struct {
	*frame.Call
	records
}

func begin(name string, dst devkit.View) call {
	c := frame.BeginUnmasked(name, dst, dst.DType())
	return call{c, recordsOf(c.Chip(), dst.DType().Size())}
}

func (c call) checkRepeats(repeats int) {
	if repeats < 0 || repeats > isa.MaxRepeat {
		c.Refuse("split the list, and merge the parts with MrgSort", "repeatTime is %d; it must be 0 to %d", repeats, isa.MaxRepeat)
	}
}

// Concat returns scores in the form that [Sort] takes. That is src itself, or else tmp with 16 proposals a repeat.
func Concat(src, tmp devkit.View, repeats int) devkit.View {
	return begin("Concat", src).concat(src, tmp, repeats)
}

func (c call) concat(src, tmp devkit.View, groups int) devkit.View {
	if c.arePairs {
		return src
	}
	devkit.Proposals(isa.ProposalConcat, tmp, src, groups, isa.ProposalScore)
	return tmp
}

// Sort orders each repeat's group of records and, with isFullSort, merges them all. Proposals need no index.
func Sort(dst, concat, index, tmp devkit.View, repeats int, isFullSort bool) {
	c := begin("Sort", dst)
	c.checkRepeats(repeats)
	c.sortGroups(dst, concat, index, repeats)
	if !isFullSort || repeats == 0 {
		return
	}
	count := repeats * c.perGroup
	elements := count * c.bytes / dst.DType().Size()
	c.Operands(frame.Out("dst", dst, elements))
	scratch := c.Scratch(frame.Tmp{Buffer: tmp})
	c.Barrier()
	c.mergeAll(dst, scratch.Take(dst.DType(), elements), count)
}

// sortGroups may use dst for the halves of the indices, before it writes the records there.
func (c call) sortGroups(dst, concat, index devkit.View, groups int) {
	if c.arePairs {
		devkit.Unmasked(isa.Sort32, dst, concat, index.As(tensor.Uint32), groups)
		return
	}
	switch index = index.As(dst.DType()); {
	case !index.IsSet() || groups == 0:
	case dst.DType().Size() == 2:
		for _, half := range [...]struct{ lanes, element int }{{evenLanes, isa.ProposalY1}, {oddLanes, isa.ProposalLabel}} {
			pick(dst, index, half.lanes, 2*groups*c.perGroup)
			c.Barrier()
			devkit.Proposals(isa.ProposalConcat, concat, dst, groups, half.element)
			c.Barrier()
		}
	default:
		devkit.Proposals(isa.ProposalConcat, concat, index, groups, isa.ProposalLabel)
		c.Barrier()
	}
	devkit.Unmasked(isa.RpSort16, dst, concat, devkit.View{}, groups)
}

// mergeAll makes the lists four times as long in each round, which goes from tmp to dst and is copied back.
func (c call) mergeAll(dst, tmp devkit.View, count int) {
	copyRecords := func(dst, src devkit.View, count int) {
		devkit.DataCopy(dst, src, devkit.DataCopyParams{BlockCount: 1, BlockLen: c.blocks(count)})
	}
	copyRecords(tmp, dst, count)
	c.Barrier()
	for length := c.perGroup; length < count; length *= isa.MergeWays {
		fours := count / (isa.MergeWays * length)
		if fours > 0 {
			c.mergeFours(dst, tmp, length, fours)
			c.Barrier()
		}
		done := fours * isa.MergeWays * length
		var rest []int
		for first := done; first < count; first += length {
			rest = append(rest, min(length, count-first))
		}
		switch {
		case len(rest) == 1:
			copyRecords(c.at(dst, done), c.at(tmp, done), rest[0])
		case len(rest) > 1:
			c.merge(c.at(dst, done), c.at(tmp, done), 1, length, rest...)
		}
		c.Barrier()
		copyRecords(tmp, dst, count)
		c.Barrier()
	}
}

// Merge is the library's MrgSort. With suspension, it waits for the merge and returns what that took of each list.
func Merge(dst devkit.View, lists [isa.MergeWays]devkit.View, info devkit.MrgSort4Info) (taken [isa.MergeWays]int) {
	c := begin("MrgSort", dst)
	devkit.Merge(c.merges, dst, lists, info)
	if info.IfExhaustedSuspension && info.RepeatTimes > 0 {
		return c.MergeResult()
	}
	return taken
}

// Extract splits a group of records a repeat into their scores and their indices. Of proposals, the scores alone will do.
func Extract(scores, indices, sorted devkit.View, repeats int) {
	c := begin("Extract", scores)
	c.checkRepeats(repeats)
	if c.arePairs && !indices.IsSet() {
		c.Refuse("", "dstIndex is not set")
	}
	c.extract(scores, indices, sorted, repeats*c.perGroup)
}

// extract takes proposals in whole groups, and pairs by any count.
func (c call) extract(scores, indices, sorted devkit.View, count int) {
	size := scores.DType().Size()
	if c.arePairs {
		pick(scores, sorted, scoreLanes(scores.DType()), count*c.bytes/size)
		c.Barrier()
		pick(indices.As(tensor.Uint32), sorted, oddLanes, 2*count)
		return
	}
	groups := devkit.CeilDiv(count, c.perGroup)
	devkit.Proposals(isa.ProposalExtract, scores, sorted, groups, isa.ProposalScore)
	if !indices.IsSet() {
		return
	}
	c.Barrier()
	if indices = indices.As(scores.DType()); size == 2 {
		pick(indices, sorted, secondOfFour, groups*c.perGroup*isa.ProposalElements)
	} else {
		devkit.Proposals(isa.ProposalExtract, indices, sorted, groups, isa.ProposalLabel)
	}
}
