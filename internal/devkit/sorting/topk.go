package sorting

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// TopKParams are all of a call but its source, its results and its tiling.
type TopKParams struct {
	// Each of Outter rows has N elements, which the kernel has padded to Inner.
	K, Outter, Inner, N int
	IsSmall, IsSmallest bool
	// SrcIndex, if set, has the indices of one row, or in the small mode of all. Finish, if set, has a byte for each row:
	// one that is not 0 makes all its indices N.
	SrcIndex, Finish devkit.View
	Tmp              frame.Tmp
}

// A topK is one call.
type topK struct {
	call
	Problem
	values, indices, src, srcIndex devkit.View
	scratch                        frame.Scratch
}

// TopK writes the first k of each row in order, and their indices. The smallest are the largest of the negated scores.
func TopK(values, indices, src devkit.View, tiling Tiling, p TopKParams) {
	size := values.DType().Size()
	c := frame.Begin("TopK", values, src.DType())
	t := topK{
		call: call{c, recordsOf(c.Chip(), size)},
		Problem: Problem{Inner: p.Inner, Outter: p.Outter, K: p.K, DataTypeSize: size,
			IsInitIndex: p.SrcIndex.IsSet(), IsSmall: p.IsSmall, IsSmallest: p.IsSmallest},
		values: values, indices: indices, src: src, srcIndex: p.SrcIndex,
	}
	t.check(tiling, p)
	t.scratch = c.Scratch(p.Tmp)
	t.scratch.Need(t.TmpSize(c.Chip()))
	switch {
	case !p.IsSmall:
		t.rowByRow(p.Finish, p.N)
	case t.arePairs:
		t.smallOfPairs()
	default:
		t.smallOfProposals()
	}
	if p.IsSmallest {
		c.Over(t.Outter*t.pitch(size)).NoBarrier().Muls(values, values, -1)
	}
	c.End()
}

func (t *topK) check(tiling Tiling, p TopKParams) {
	if err := t.Check(); err != nil {
		t.Refuse("", "%v", err)
	}
	switch {
	case p.N < p.K || p.N > p.Inner:
		t.Refuse("", "n is %d; it must be k to inner, which is %d to %d", p.N, p.K, p.Inner)
	case p.IsSmall && p.Finish.IsSet():
		t.Refuse("use TOPK_NORMAL", "TOPK_NSMALL takes no finish flags")
	case !tiling.serves(t.Problem, t.Chip()):
		t.Refuse("give TopKTilingFunc the call's shape, k, type, mode, isInitIndex and isLargest",
			"the tiling is not one for the first %d of %d x %d elements of %s in this mode", p.K, p.Outter, p.Inner, t.src.DType())
	}
	rows := func(elementBytes int) int { return (t.Outter-1)*t.pitch(elementBytes) + t.K }
	t.Operands(frame.Out("dstValue", t.values, rows(t.DataTypeSize)), frame.Out("dstIndex", t.indices, rows(indexBytes)),
		frame.In("src", t.src, t.Outter*t.Inner))
	if t.IsInitIndex {
		t.Operands(frame.In("srcIndex", t.srcIndex, t.atOnce()))
	}
}

// list takes room for the records that are sorted together.
func (t *topK) list() devkit.View {
	return t.scratch.Take(t.src.DType(), t.atOnce()*t.bytes/t.DataTypeSize)
}

// countIn writes the indices of a row, or in the small mode those of every row.
func (t *topK) countIn(room devkit.View) {
	t.srcIndex = room.As(tensor.Int32)
	devkit.CreateVecIndex(t.srcIndex, devkit.Int(0), devkit.Count(t.Inner))
	t.Barrier()
	if !t.IsSmall || t.Outter == 1 {
		return
	}
	const rowBlocks = rowGranule * indexBytes / isa.BlockBytes
	rows := devkit.Repeat{Mask: rowGranule, Times: t.Outter - 1, Dst: devkit.Stride(1, rowBlocks), Src0: devkit.Stride(1, 0)}
	if isa.Supports(t.Chip(), isa.Copy, tensor.Int32) {
		devkit.Unary(isa.Copy, t.srcIndex.At(rowGranule), t.srcIndex, devkit.Repeats(&rows))
	} else {
		devkit.WithScalar(isa.Adds, t.srcIndex.At(rowGranule), t.srcIndex, devkit.Int(0), devkit.Repeats(&rows))
	}
	t.Barrier()
}

// sortInto orders each group of the scores. It may overwrite spare.
func (t *topK) sortInto(dst, spare, scores devkit.View) {
	if t.IsSmallest {
		negated := spare
		if !t.arePairs {
			negated = dst // spare is about to get the proposals
		}
		t.Over(t.atOnce()).Muls(negated, scores, -1)
		scores = negated
	}
	groups := t.atOnce() / t.perGroup
	concat := t.concat(scores, spare, groups)
	if !t.arePairs {
		t.Barrier()
	}
	t.sortGroups(dst, concat, t.srcIndex, groups)
	t.Barrier()
}

func (t *topK) rowByRow(finish devkit.View, n int) {
	first, second := t.list(), t.list()
	if !t.IsInitIndex {
		t.countIn(t.scratch.Take(tensor.Int32, t.Inner))
	}
	for row := range t.Outter {
		values, indices := t.values.At(row*t.pitch(t.DataTypeSize)), t.indices.At(row*t.pitch(indexBytes))
		t.sortInto(first, second, t.src.At(row*t.Inner))
		sorted, spare := t.mergeRow(first, second)
		t.extractRow(values, indices, sorted, spare)
		t.Barrier()
		if finish.IsSet() {
			isFinished := finish.As(tensor.Uint8).At(row).GetValue().Int() != 0
			t.Handshake(isa.S, isa.V, t.Name)
			if isFinished {
				t.Over(t.K).Fill(indices, float64(n))
			}
		}
	}
}

// mergeRow merges by fours for as long as four lists of a length are left. The first k so far then meet the first k of
// each further list. Both buffers always hold the lists that are yet to be merged.
func (t *topK) mergeRow(from, to devkit.View) (sorted, spare devkit.View) {
	duplicate := func(dst, src devkit.View) {
		devkit.DataCopy(dst, src, devkit.DataCopyParams{BlockCount: t.blocks(t.Inner), BlockLen: 1}) // by blocks, as the vendor's
		t.Barrier()
	}
	duplicate(to, from)
	length := t.perGroup
	for ; isa.MergeWays*length <= t.Inner; length *= isa.MergeWays {
		t.mergeFours(to, from, length, t.Inner/(isa.MergeWays*length))
		t.Barrier()
		duplicate(from, to)
		from, to = to, from
	}
	for done := length; done < t.Inner; done += length {
		for done+length > t.Inner {
			length /= isa.MergeWays
		}
		t.merge(to, from, 1, done, min(done, t.K), min(length, t.K))
		t.Barrier()
		from, to = to, from
	}
	return from, to
}

// extractRow takes proposals by way of spare, since a whole group of them may be more than the row has room for.
func (t *topK) extractRow(values, indices, sorted, spare devkit.View) {
	if t.arePairs {
		t.extract(values, indices, sorted, t.K)
		return
	}
	spareIndices := spare.At(t.Inner).As(tensor.Int32)
	t.extract(spare, spareIndices, sorted, t.K)
	t.Barrier()
	t.Over(t.K).NoBarrier().Muls(values, spare, 1)
	t.Over(t.K).NoBarrier().Adds(indices, spareIndices, 0)
}

func (t *topK) smallOfPairs() {
	pairs, negated := t.list(), devkit.View{}
	if t.IsSmallest {
		negated = t.scratch.Take(t.src.DType(), t.atOnce())
	}
	patterns := t.scratch.Take(tensor.Uint8, patternBytes)
	if !t.IsInitIndex {
		t.countIn(t.scratch.Take(tensor.Int32, t.atOnce()))
	}
	t.sortInto(pairs, negated, t.src)
	t.packRows(patterns, column{t.values, pairs, t.bytes / t.DataTypeSize, 0}, column{t.indices, pairs.As(tensor.Int32), 2, 1})
}

// smallOfProposals has room for two lists only, so all else lives in the one that is idle.
func (t *topK) smallOfProposals() {
	first, second := t.list(), t.list()
	wide := t.atOnce() * indexBytes / t.DataTypeSize // the elements that hold a score or an index for each record
	if !t.IsInitIndex {
		t.countIn(first.At(wide))
	}
	t.sortInto(first, second, t.src)
	for row := range t.Outter {
		t.merge(t.at(second, row*t.Inner), t.at(first, row*t.Inner), 1, t.perGroup, t.perGroup, t.perGroup)
	}
	t.Barrier()
	indices := first.At(wide).As(tensor.Int32)
	t.extract(first, indices, second, t.atOnce())
	t.Barrier()
	t.packRows(second, column{t.values, first, 1, 0}, column{t.indices, indices, 1, 0})
}

// A column is one lane of each record in src, which goes to dst.
type column struct {
	dst, src       devkit.View
	lanesPerRecord int
	lane           int
}

// packRows keeps the first k records of each row. The scalar unit writes the patterns, a block for each column.
func (t *topK) packRows(patterns devkit.View, columns ...column) {
	patternOf := func(i int) devkit.View {
		if columns[i].src.DType().Size() == 2 {
			return patterns.AtBlock(i).As(tensor.Uint16)
		}
		return patterns.AtBlock(i).As(tensor.Uint32)
	}
	t.Handshake(isa.V, isa.S, t.Name)
	for i, c := range columns {
		t.writePattern(patternOf(i), c)
	}
	t.Handshake(isa.S, isa.V, t.Name)
	for i, c := range columns {
		lanes := rowGranule * c.lanesPerRecord
		if !t.arePairs {
			lanes = t.atOnce() // there the count is of all repeats
		}
		p := devkit.GatherMaskParams{Src0BlockStride: 1, RepeatTimes: t.Outter, Src0RepeatStride: isa.RepeatBytes / isa.BlockBytes}
		devkit.GatherMask(c.dst, c.src, devkit.GatherPattern{Bits: patternOf(i), IsShared: true}, true, lanes, p)
		t.Barrier()
	}
}

func (t *topK) writePattern(words devkit.View, c column) {
	wordBits := 8 * words.DType().Size()
	for i := range isa.RepeatBytes / words.DType().Size() / wordBits {
		var word int64
		for bit := range wordBits {
			if lane := i*wordBits + bit; lane%c.lanesPerRecord == c.lane && lane/c.lanesPerRecord%rowGranule < t.K {
				word |= 1 << bit
			}
		}
		words.At(i).SetValue(devkit.Int(word))
	}
}
