package kit

import (
	"iter"
	"slices"

	"github.com/aicoresim/aicoresim/ascendc"
)

// Blocks is the number of cores to launch for total items, which are shared out grain at a time.
func Blocks(total, grain, cores int) int { return min(cores, ascendc.CeilDiv(total, grain)) }

// Share gives this block its part of total items. Parts are contiguous and begin on a multiple of grain; they are
// equal, but for the first ones, which have one grain more.
func Share(k *ascendc.Core, total, grain int) (from, to int) {
	grains, block := ascendc.CeilDiv(total, grain), k.GetBlockIdx()
	each, extra := grains/k.GetBlockNum(), grains%k.GetBlockNum()
	start := func(block int) int { return min(total, (block*each+min(block, extra))*grain) }
	return start(block), start(block + 1)
}

// Steps cuts [from, to) into pieces of step items, and yields each one's start and length. The last may be shorter.
func Steps(from, to, step int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := from; at < to; at += step {
			if !yield(at, min(step, to-at)) {
				return
			}
		}
	}
}

// Columns cuts a row into pieces as [Steps] does, but where the last would be shorter than a block, the one before
// gives it a block: [Store] can then end the row exactly on any chip. width is two or more whole blocks, or all of cols.
func Columns[T ascendc.Element](cols, width int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at, n := 0, 0; at < cols; at += n {
			n = min(width, cols-at)
			if left := cols - at - n; left > 0 && left < PerBlock[T]() {
				n -= PerBlock[T]()
			}
			if !yield(at, n) {
				return
			}
		}
	}
}

// Prefetch calls copyIn and then finish for each tile, with copyIn as many tiles ahead as the buffers allow. A kernel
// whose scalar unit waits for the vector unit needs this, since it can issue no load meanwhile.
func Prefetch[T any](tiles iter.Seq[T], buffers int, copyIn, finish func(T)) {
	var loaded []T
	for tile := range tiles {
		copyIn(tile)
		loaded = append(loaded, tile)
		if len(loaded) == buffers {
			finish(loaded[0])
			loaded = slices.Delete(loaded, 0, 1)
		}
	}
	for _, tile := range loaded {
		finish(tile)
	}
}
