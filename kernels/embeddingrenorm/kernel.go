package embeddingrenorm

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// rowOps is the scalar work of finding a row in GM and in its tile.
const rowOps = 2

// A batch is the same columns of some rows, which lie pitch apart in a tile.
type batch struct {
	rows             []int
	col, cols, pitch int
}

func (b batch) elements() int { return (len(b.rows)-1)*b.pitch + b.cols }

// A source is whole rows: a batch that lies in x, or one long row, which each pass must load piece by piece.
type source struct {
	batch
	x LocalTensor[float32]
}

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
	// What the other methods than the plain one need besides, with an element for each row.
	units, logPeaks, sums, spare, constant LocalTensor[float32]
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
	if t.method != plainMethod {
		perRow := NewTBuf[float32](pipe, "perRow", VECCALC, perRowBytes).Get()
		r.units, r.logPeaks, r.sums = perRow, perRow.At(maxRows), perRow.At(2*maxRows)
		r.spare, r.constant = perRow.At(3*maxRows), perRow.At(4*maxRows)
	}
	Duplicate(r.spreadLimit, t.limit(), selectLanes)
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
	r.findNorms(source{b, x})
	r.scaleAndCopyOut(local, x, b)
}

// longRow reads a row that is larger than a tile once or twice for its norm, and again to scale it.
func (r *renorm[T]) longRow(row int) {
	whole := batch{rows: []int{row}, cols: r.cols}
	r.findNorms(source{batch: whole})
	kit.Prefetch(r.pieces(whole), r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		r.scaleAndCopyOut(local, kit.Widen(r.wide, local, b.cols), b)
	})
}

func (r *renorm[T]) pieces(row batch) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		for col, cols := range kit.Columns[T](row.cols, r.tile) {
			if !yield(batch{rows: row.rows, col: col, cols: cols, pitch: r.tile}) {
				return
			}
		}
	}
}

func (r *renorm[T]) copyIn(b batch) {
	local := r.inQueue.AllocTensor()
	for i, row := range b.rows {
		r.k.Scalar(rowOps)
		kit.LoadExactly(r.k, local.At(i*b.pitch), r.self, row*r.cols+b.col, b.cols)
	}
	r.inQueue.EnQue(local)
}

func (r *renorm[T]) findNorms(s source) {
	switch r.method {
	case plainMethod:
		r.plainNorms(s)
	case fixedMethod:
		r.fixedNorms(s)
	case extendedMethod:
		r.extendedNorms(s)
	}
}

// reduce makes one pass over the source, and sets dst to each row's reduction of what terms leaves in work.
func (r *renorm[T]) reduce(dst LocalTensor[float32], how kit.Reduction, s source, terms func(LocalTensor[float32], batch)) {
	reduceBatch := func(dst, x LocalTensor[float32], b batch) {
		terms(x, b)
		kit.ReduceRows(r.k, how, dst, kit.Matrix{LocalTensor: r.work, Rows: len(b.rows), Cols: b.cols, Pitch: b.pitch})
	}
	if r.tileRows > 0 {
		reduceBatch(dst, s.x, s.batch)
		return
	}
	kit.Prefetch(r.pieces(s.batch), r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		x := kit.Widen(r.wide, local, b.cols)
		if b.col == 0 {
			reduceBatch(dst, x, b)
		} else {
			reduceBatch(r.partial, x, b)
			kit.Combine(how, dst, r.partial, 1)
		}
		r.inQueue.FreeTensor(local)
	})
}

func (r *renorm[T]) scaleAndCopyOut(in LocalTensor[T], x LocalTensor[float32], b batch) {
	out := r.outQueue.AllocTensor()
	scaled := kit.Wide(out, r.work)
	var room [maxRows]Scalar
	norms := room[:len(b.rows)]
	switch r.method {
	case plainMethod:
		r.divideByNorms(scaled, x, b, norms, r.maxNorm, epsilon)
	case fixedMethod:
		// The whole factor may be too small for float32, so maxNorm comes afterwards.
		r.divideByNorms(scaled, x, b, norms, 1, epsilon/fixedUnit)
		Muls(scaled, scaled, r.limit(), b.elements())
	case extendedMethod:
		r.scaleInSteps(scaled, x, b, norms)
	}
	kit.Narrow(r.k, out, scaled, b.elements())
	r.restoreSmallRows(out, in, b, norms)
	r.inQueue.FreeTensor(in)
	r.outQueue.EnQue(out)

	out = r.outQueue.DeQue()
	for i, row := range b.rows {
		r.k.Scalar(rowOps)
		kit.StoreExactly(r.k, r.self, out.At(i*b.pitch), kit.Span(row*r.cols+b.col, b.cols))
	}
	r.outQueue.FreeTensor(out)
}
