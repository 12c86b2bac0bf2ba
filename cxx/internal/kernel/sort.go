package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/sorting"
	"github.com/aicoresim/aicoresim/isa"
)

// The sorts and merges. The devkit describes each.

func (*Block) Proposals(op isa.Op, dst, src devkit.View, times, element int) {
	devkit.Proposals(op, dst, src, times, element)
}

func (*Block) Merge(op isa.Op, dst devkit.View, lists [isa.MergeWays]devkit.View, info devkit.MrgSort4Info) {
	devkit.Merge(op, dst, lists, info)
}

// Merged is the records that a merge took of each list.
type Merged struct{ Taken [isa.MergeWays]int }

func (b *Block) MergeResult() Merged {
	if b.drops(isa.V) {
		return Merged{}
	}
	return Merged{b.core.MergeResult()}
}

func (*Block) SortConcat(src, tmp devkit.View, times int) { sorting.Concat(src, tmp, times) }

func (*Block) Sort(dst, concat, index, tmp devkit.View, times int, isFullSort bool) {
	sorting.Sort(dst, concat, index, tmp, times, isFullSort)
}

func (*Block) SortMerge(dst devkit.View, lists [isa.MergeWays]devkit.View, info devkit.MrgSort4Info) Merged {
	return Merged{sorting.Merge(dst, lists, info)}
}

func (*Block) SortExtract(scores, indices, sorted devkit.View, times int) {
	sorting.Extract(scores, indices, sorted, times)
}

func (*Block) TopK(values, indices, src devkit.View, tiling sorting.Tiling, params sorting.TopKParams) {
	sorting.TopK(values, indices, src, tiling, params)
}
