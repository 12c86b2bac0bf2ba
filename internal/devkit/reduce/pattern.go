package reduce

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Pattern says which axis of a matrix is reduced.
type Pattern int

// AR gives a result for each row, and RA one for each column.
const (
	AR Pattern = iota
	RA
)

// PatternParams are what Ascend C's overloads and template flags add to [ByPattern].
type PatternParams struct {
	Tmp           frame.Tmp
	IsReuseSource bool
	// SrcInnerPad says that the rows are padded to whole blocks. Without it they must fill those anyway.
	SrcInnerPad bool
}

// A combination is the instructions that reduce two tensors, a block and a repeat.
type combination struct{ pair, block, whole isa.Op }

func combinationOf(name string) combination {
	switch name {
	case "ReduceMax", "ReduceAny":
		return combination{isa.Max, isa.BlockReduceMax, isa.WholeReduceMax}
	case "ReduceMin", "ReduceAll":
		return combination{isa.Min, isa.BlockReduceMin, isa.WholeReduceMin}
	case "ReduceProd":
		return combination{pair: isa.Mul}
	}
	return combination{isa.Add, isa.BlockReduceSum, isa.WholeReduceSum}
}

// A matrixCall is one use of [ByPattern].
type matrixCall struct {
	*frame.Call
	PatternParams
	combination
	dst           devkit.View
	src           frame.Rows
	rows, columns int
	scratch       frame.Scratch
}

// ByPattern is ReduceSum, ReduceMean, ReduceMax, ReduceMin, ReduceProd, ReduceAny or ReduceAll of a matrix.
func ByPattern(name string, dst, src devkit.View, pattern Pattern, rows, columns int, p PatternParams) {
	c := matrixCall{Call: frame.Begin(name, dst, src.DType()), PatternParams: p, combination: combinationOf(name),
		dst: dst, rows: rows, columns: columns}
	c.Elements(rows, columns)
	c.src = frame.Rows{View: src, Pitch: devkit.AlignUp(columns, frame.PerBlock(src))}
	if !p.SrcInnerPad {
		c.NeedsWholeBlocks("without srcInnerPad, the length of a row", src, columns)
	}
	results, terms, source := rows, columns, frame.In
	if pattern == RA {
		results, terms = columns, rows
	}
	if p.IsReuseSource {
		source = frame.Out
	}
	c.Operands(frame.Out("dst", dst, results), source("src", src, rows*c.src.Pitch))
	if !p.IsReuseSource || pattern == AR && (c.pair == isa.Mul || src.DType() == tensor.Uint8) {
		c.scratch = c.Scratch(p.Tmp)
	}

	switch {
	case pattern == RA:
		c.downColumns()
	case pattern != AR:
		c.Refuse("", "the pattern must be AR or RA")
	case src.DType() == tensor.Uint8:
		c.alongBytes()
	case c.pair == isa.Mul:
		c.multiplyAlong()
	case columns <= frame.PerBlock(src):
		c.reduceBlocks(dst, src, columns)
	case c.pair == isa.Add:
		c.sumAlong()
	default:
		c.compareAlong()
	}
	if name == "ReduceMean" {
		c.Over(results).Muls(dst, dst, 1/float64(terms))
	}
	c.End()
}

// powerBelow is the largest power of two below n, and 1 for 1.
func powerBelow(n int) int { return 1 << (bits.Len(uint(max(n-1, 1))) - 1) }

// room is where a call folds its source: in that itself if it may, and otherwise in rows of scratch.
func (c *matrixCall) room(rows, columns int) frame.Rows {
	if c.IsReuseSource {
		return c.src
	}
	return frame.Rows{View: c.scratch.Take(c.src.DType(), rows*columns), Pitch: columns}
}

// halve combines n items of that many elements, each of the upper half with one of the lower, until no more than
// least are left. It returns where those are: in work, which may be src, unless there was nothing to do.
func (c *matrixCall) halve(op isa.Op, work, src devkit.View, n, elements, least int) devkit.View {
	if n <= least {
		return src
	}
	half, lower := powerBelow(n), src
	if work != src && n < 2*half {
		c.Over(half*elements).Adds(work, src, 0)
		lower = work
	}
	c.Over((n-half)*elements).Binary(op, work, lower, src.At(half*elements))
	for half > least {
		half /= 2
		c.Over(half*elements).Binary(op, work, work, work.At(half*elements))
	}
	return work
}

func (c *matrixCall) downColumns() {
	op, dst, src, columns := c.pair, c.dst, c.src.View, c.columns
	work := src
	if c.rows > 1 {
		work = c.room(powerBelow(c.rows), c.src.Pitch).View
	}
	if src.DType() == tensor.Uint8 { // truth values go in pairs
		op, columns = isa.And, devkit.CeilDiv(columns, 2)
		if c.pair == isa.Max {
			op = isa.Or
		}
		dst, src, work = dst.As(tensor.Int16), src.As(tensor.Int16), work.As(tensor.Int16)
	}
	c.Over(columns).Adds(dst, c.halve(op, work, src, c.rows, c.src.RowBlocks()*frame.PerBlock(src), 1), 0)
}

// reduceBlocks reduces the first columns of adjacent blocks, one for each row.
func (c *matrixCall) reduceBlocks(dst, src devkit.View, columns int) {
	const perRepeat = isa.RepeatBytes / isa.BlockBytes
	unit := frame.PerBlock(src)
	if columns >= unit {
		c.Over(c.rows*unit).Unary(c.block, dst, src)
		return
	}
	issue := func(first, times, blocks int) {
		r := devkit.Repeat{Times: times}
		for lane := 0; lane < blocks*unit; lane += unit {
			r.MaskBits[lane/64] |= (1<<columns - 1) << (lane % 64)
		}
		devkit.Unary(c.block, dst.At(first), src.AtBlock(first), devkit.Repeats(&r))
		c.Barrier()
	}
	for first, times := range frame.Pieces(c.rows/perRepeat, isa.MaxRepeat) {
		issue(first*perRepeat, times, perRepeat)
	}
	if tail := c.rows % perRepeat; tail > 0 {
		issue(c.rows-tail, 1, tail)
	}
}

// reduceRepeats reduces a repeat of float32 for each row, in two rounds of blocks.
func (c *matrixCall) reduceRepeats(work frame.Rows) {
	rows := devkit.Repeat{Mask: c.rows * frame.PerRepeat(work.View), Src0: devkit.Stride(1, work.RowBlocks())}
	c.Counted(rows, func(e devkit.Extent) { devkit.Unary(c.block, work.View, work.View, e) })
	c.Barrier()
	c.reduceBlocks(c.dst, work.View, frame.PerBlock(work.View))
}

// sumAlong adds each row's tail to its head, whose length is a power of two, and then adds neighbours.
func (c *matrixCall) sumAlong() {
	lanes := frame.PerRepeat(c.dst)
	if c.columns <= lanes {
		frame.ReduceRows(c.whole, c.dst, c.src, c.rows, c.columns)
		c.Barrier()
		return
	}
	head := powerBelow(c.columns)
	work := c.room(c.rows, head)
	if !c.IsReuseSource {
		frame.CopyRows(work, c.src, c.rows, head)
		c.Barrier()
	}
	frame.Pairwise(isa.Add, work, work, c.src.From(0, head), c.rows, c.columns-head)
	c.Barrier()
	if c.IsReuseSource {
		work.Pitch = head
		frame.CopyRows(work, c.src, c.rows, head)
		c.Barrier()
	}
	for ; work.Pitch > lanes; work.Pitch /= 2 {
		c.Over(c.rows*work.Pitch).Unary(isa.PairReduceSum, work.View, work.View)
	}
	c.reduceRepeats(work)
}

// compareAlong folds each row into one repeat or, if it is shorter, into one block.
func (c *matrixCall) compareAlong() {
	chunk, byBlock := frame.PerRepeat(c.dst), c.columns < frame.PerRepeat(c.dst)
	if byBlock {
		chunk = frame.PerBlock(c.dst)
	}
	work := c.room(c.rows, chunk)
	// With these strides, a repeat is the same block of eight rows.
	down := func(m frame.Rows) devkit.Strides { return devkit.Stride(m.RowBlocks(), 8*m.RowBlocks()) }
	for column, n := range frame.Pieces(c.columns, chunk) {
		earlier, next := work, c.src.From(0, column)
		switch {
		case column == 0 && c.IsReuseSource:
			continue
		case column == 0: // the extreme of a value and itself is a copy
			earlier = next
		}
		if byBlock && n == chunk {
			blocks := devkit.Repeat{Mask: c.rows * chunk, Dst: down(work), Src0: down(earlier), Src1: down(next)}
			c.Counted(blocks, func(e devkit.Extent) { devkit.Binary(c.pair, work.View, earlier.View, next.View, e) })
		} else {
			frame.DownRows(c.pair, work, earlier, next, c.rows, n)
		}
		c.Barrier()
	}
	switch {
	case byBlock:
		blocks := devkit.Repeat{Mask: c.rows * chunk, Src0: down(work)}
		c.Counted(blocks, func(e devkit.Extent) { devkit.Unary(c.block, c.dst, work.View, e) })
	case c.dst.DType() == tensor.Float16:
		frame.ReduceRows(c.whole, c.dst, work, c.rows, chunk)
		c.Barrier()
	default:
		c.reduceRepeats(work)
	}
}

// multiplyAlong has no instruction to lean on. It halves a row down to a block, gives each element of that a block of
// its own, and halves those.
func (c *matrixCall) multiplyAlong() {
	unit, lanes := frame.PerBlock(c.dst), frame.PerRepeat(c.dst)
	spread, products := c.scratch.Take(tensor.Float32, lanes), c.src.View
	if !c.IsReuseSource {
		products = c.scratch.Take(tensor.Float32, c.rows*unit+max(unit, powerBelow(c.columns)))
	}
	for row := range c.rows {
		work := products.AtBlock(row)
		if c.IsReuseSource {
			work = c.src.Element(row, 0)
		}
		devkit.Brcb(spread, c.halve(isa.Mul, work, c.src.Element(row, 0), c.columns, 1, unit), 1, devkit.Strides{})
		c.Barrier()
		c.Over(unit).Adds(products.AtBlock(row), c.halve(isa.Mul, spread, spread, min(c.columns, unit), unit, 1), 0)
	}
	c.PackRows(c.dst, frame.Rows{View: products, Pitch: unit}, c.rows, 1)
}

// alongBytes compares each row's truth values as halves.
func (c *matrixCall) alongBytes() {
	row := c.scratch.Take(tensor.Float16, c.src.Pitch)
	unit := frame.PerBlock(row)
	if c.columns > unit && c.columns < isa.BlockBytes {
		c.Refuse("fill the rows up to 32 with a value that changes no result",
			"a row has %d bytes, of which a chip takes only the first %d", c.columns, unit)
	}
	blocks := c.scratch.Take(tensor.Float16, c.rows*unit)
	for i := range c.rows {
		c.Over(c.src.Pitch).Convert(row, c.src.Element(i, 0))
		c.Over(unit).Adds(blocks.AtBlock(i), c.halve(c.pair, row, row, c.columns, 1, unit), 0)
	}
	c.reduceBlocks(blocks, blocks, c.columns)
	c.Over(c.rows).Convert(c.dst, blocks)
}

// PatternSizes is the scratch of [ByPattern] for a matrix, with elements of that many bytes.
func PatternSizes(name string, shape tensor.Shape, elementBytes int, pattern Pattern, isReuseSource bool) frame.Sizes {
	if !frame.IsShape(shape, 2, elementBytes) {
		return frame.Sizes{}
	}
	rows, columns, op := shape[0], shape[1], combinationOf(name).pair
	rowBytes := devkit.AlignUp(columns*elementBytes, isa.BlockBytes)
	headBytes := elementBytes * powerBelow(columns)
	if rows == 1 { // the vendor's figure then has room for a whole power of two
		headBytes = elementBytes * powerBelow(columns+1)
	}
	bytes := 0
	switch {
	case pattern == AR && elementBytes == 1:
		bytes = 2*rowBytes + rows*isa.BlockBytes
	case pattern == AR && op == isa.Mul && isReuseSource:
		bytes = isa.RepeatBytes
	case isReuseSource:
	case pattern == RA:
		bytes = powerBelow(rows) * rowBytes
	case op == isa.Mul:
		bytes = isa.RepeatBytes + rows*isa.BlockBytes + max(isa.BlockBytes, headBytes)
	case op == isa.Add && rowBytes > isa.RepeatBytes:
		bytes = rows * headBytes
	case op == isa.Add, rowBytes == isa.BlockBytes:
	case columns*elementBytes < isa.RepeatBytes:
		bytes = rows * isa.BlockBytes
	default:
		bytes = rows * isa.RepeatBytes
	}
	return frame.Exactly(bytes)
}
