package embeddingrenorm

import (
	"iter"
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/kit"
)

const (
	// rowOps is the scalar work of finding a row in GM and in its tile.
	rowOps = 2
	// selectLanes is the most lanes in a repeat of Select.
	selectLanes = isa.RepeatBytes / 2
)

// A batch is the same columns of some rows, which lie pitch apart in a tile.
type batch struct {
	rows             []int
	col, cols, pitch int
}

func (b batch) elements() int { return (len(b.rows)-1)*b.pitch + b.cols }

type renorm[T Element] struct {
	*tiling
	k                       *Core
	self                    GlobalTensor[T]
	inQueue, outQueue       TQue[T]
	wide, work              LocalTensor[float32]
	ones                    LocalTensor[int32]
	norms, partial          LocalTensor[float32]
	spreadNorm, spreadLimit LocalTensor[float32]
	tooLarge                LocalTensor[uint8]
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	pipe := NewTPipe(k)
	r := newRenorm[T](k, pipe, t)
	scan := ownRows[int32]
	if t.wideIndices {
		scan = ownRows[int64]
	}
	rows := scan(k, pipe, t)

	if t.tileRows > 0 {
		kit.Prefetch(t.batches(rows), t.buffers, r.copyIn, r.wholeRows)
		return
	}
	for row := range rows {
		r.longRow(row)
	}
}

func newRenorm[T Element](k *Core, pipe *TPipe, t *tiling) *renorm[T] {
	r := &renorm[T]{tiling: t, k: k, self: Global[T](k, "self")}
	r.inQueue = NewTQue[T](pipe, "rows", VECIN, t.buffers, t.tile*SizeOf[T]())
	r.outQueue = NewTQue[T](pipe, "scaled", VECOUT, t.buffers, t.tile*SizeOf[T]())
	r.work = NewTBuf[float32](pipe, "work", VECCALC, t.tile*4).Get()
	if !kit.IsFloat32[T]() {
		r.wide = NewTBuf[float32](pipe, "wide", VECCALC, t.tile*4).Get()
	}
	if t.p == 0 {
		r.ones = NewTBuf[int32](pipe, "ones", VECCALC, t.tile*4).Get()
		Duplicate(r.ones, 1, t.tile)
	}
	r.norms = NewTBuf[float32](pipe, "norms", VECCALC, maxRows*4).Get()
	r.partial = NewTBuf[float32](pipe, "partial", VECCALC, isa.BlockBytes).Get()
	r.spreadNorm = NewTBuf[float32](pipe, "spreadNorm", VECCALC, selectLanes*4).Get()
	r.spreadLimit = NewTBuf[float32](pipe, "spreadLimit", VECCALC, selectLanes*4).Get()
	r.tooLarge = NewTBuf[uint8](pipe, "tooLarge", VECCALC, selectLanes/8).Get()
	Duplicate(r.spreadLimit, t.maxNorm, selectLanes)
	return r
}

// batches groups whole rows into tiles. A batch's list of rows lasts as long as its buffer.
func (t *tiling) batches(rows iter.Seq[int]) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		lists, turn := make([]int, t.buffers*t.tileRows), 0
		b := batch{rows: lists[:0], cols: t.cols, pitch: t.pitch}
		for row := range rows {
			if b.rows = append(b.rows, row); len(b.rows) == t.tileRows {
				if !yield(b) {
					return
				}
				turn = (turn + 1) % t.buffers
				b.rows = lists[turn*t.tileRows:][:0]
			}
		}
		if len(b.rows) > 0 {
			yield(b)
		}
	}
}

func (r *renorm[T]) wholeRows(b batch) {
	local := r.inQueue.DeQue()
	x := kit.Widen(r.wide, local, b.elements())
	r.sumPowers(r.norms, x, b)
	r.takeRoots(len(b.rows))
	r.scaleAndCopyOut(local, x, b)
}

// longRow reads a row that is larger than a tile twice: for its norm, and to scale it.
func (r *renorm[T]) longRow(row int) {
	rows := []int{row}
	pieces := func(yield func(batch) bool) {
		for col, cols := range kit.Columns[T](r.cols, r.tile) {
			if !yield(batch{rows: rows, col: col, cols: cols, pitch: r.tile}) {
				return
			}
		}
	}
	kit.Prefetch(pieces, r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		if x := kit.Widen(r.wide, local, b.cols); b.col == 0 {
			r.sumPowers(r.norms, x, b)
		} else {
			r.sumPowers(r.partial, x, b)
			kit.Combine(r.reduction(), r.norms, r.partial, 1)
		}
		r.inQueue.FreeTensor(local)
	})
	r.takeRoots(1)
	kit.Prefetch(pieces, r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		r.scaleAndCopyOut(local, kit.Widen(r.wide, local, b.cols), b)
	})
}

func (r *renorm[T]) copyIn(b batch) {
	local := r.inQueue.AllocTensor()
	for i, row := range b.rows {
		r.k.Scalar(rowOps)
		kit.LoadExactly(r.k, local.At(i*b.pitch), r.self, row*r.cols+b.col, b.cols)
	}
	r.inQueue.EnQue(local)
}

// sumPowers sets dst to each row's sum of |x|^p, or for an infinite p to its largest or smallest |x|.
func (r *renorm[T]) sumPowers(dst, x LocalTensor[float32], b batch) {
	n := b.elements()
	if r.p == 2 {
		Mul(r.work, x, x, n)
	} else {
		Abs(r.work, x, n)
	}
	switch {
	case r.p == 0:
		// As an integer, the bits of a magnitude are 0 or at least 1.
		bits := ReinterpretCast[int32](r.work)
		Min(bits, bits, r.ones, n)
		Cast(r.work, bits, CAST_NONE, n)
	case r.needsPow():
		pow(r.work, r.p, n)
	}
	kit.ReduceRows(r.k, r.reduction(), dst, kit.Matrix{LocalTensor: r.work, Rows: len(b.rows), Cols: b.cols, Pitch: b.pitch})
}

func (r *renorm[T]) takeRoots(rows int) {
	switch {
	case r.p == 2:
		Sqrt(r.norms, r.norms, rows)
	case r.needsPow():
		pow(r.norms, 1/r.p, rows)
	}
}

func (t *tiling) needsPow() bool { return t.p != 0 && t.p != 1 && t.p != 2 && !math.IsInf(t.p, 0) }

func (t *tiling) reduction() kit.Reduction {
	switch {
	case math.IsInf(t.p, 1):
		return kit.Greatest
	case math.IsInf(t.p, -1):
		return kit.Least
	}
	return kit.Sum
}

func pow(x LocalTensor[float32], p float64, n int) {
	Ln(x, x, n)
	Muls(x, x, p, n)
	Exp(x, x, n)
}

// scaleAndCopyOut scales every row, and then puts back the very bits of those whose norm is not too large. With no
// branch on a norm, the time does not depend on the table's values.
func (r *renorm[T]) scaleAndCopyOut(in LocalTensor[T], x LocalTensor[float32], b batch) {
	out := r.outQueue.AllocTensor()
	scaled := kit.Wide(out, r.work)
	var room [maxRows]Scalar
	norms := room[:len(b.rows)]
	for i := range b.rows {
		norms[i] = r.norms.GetValue(i)
		Muls(scaled.At(i*b.pitch), x.At(i*b.pitch), Float(r.maxNorm).Div(norms[i].Add(Float(epsilon))), b.cols)
	}
	kit.Narrow(r.k, out, scaled, b.elements())
	for i, norm := range norms {
		Duplicate(r.spreadNorm, norm, selectLanes)
		Compare(r.tooLarge, r.spreadNorm, r.spreadLimit, GT, selectLanes)
		// Select only moves bits, so it can take any type for halves.
		row, original := ReinterpretCast[Half](out.At(i*b.pitch)), ReinterpretCast[Half](in.At(i*b.pitch))
		Select(row, r.tooLarge, row, original, VSEL_CMPMASK_SPR, b.cols*SizeOf[T]()/2)
	}
	r.inQueue.FreeTensor(in)
	r.outQueue.EnQue(out)

	out = r.outQueue.DeQue()
	for i, row := range b.rows {
		r.k.Scalar(rowOps)
		kit.StoreExactly(r.k, r.self, out.At(i*b.pitch), kit.Span(row*r.cols+b.col, b.cols))
	}
	r.outQueue.FreeTensor(out)
}
