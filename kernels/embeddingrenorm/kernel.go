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
	// With broadcast, each row has a factor, and a block that Brcb fills. Reductions have the room of those first.
	factors, blocks LocalTensor[float32]
	// What the other methods than the plain one need besides, with an element for each row.
	units, logPeaks, sums, spare, constant LocalTensor[float32]
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	pipe := NewTPipe(k)
	r := newRenorm[T](k, pipe, t)
	var rows iter.Seq[int]
	switch {
	case t.kept > 0 && t.wideIndices:
		rows = sortedRows[int64](k, pipe, t, r.work)
	case t.kept > 0:
		rows = sortedRows[int32](k, pipe, t, r.work)
	case t.wideIndices:
		rows = ownRows[int64](k, pipe, t)
	default:
		rows = ownRows[int32](k, pipe, t)
	}

	if t.tileRows > 0 {
		r.wholeRows(t.batches(rows))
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
	workBytes := t.floatCopies() * t.tile * 4
	if t.broadcast {
		workBytes += isa.RepeatBytes // Compare takes whole repeats
	}
	if t.kept > 0 {
		workBytes = max(workBytes, t.sortBytes())
	}
	r.work = NewTBuf[float32](pipe, "work", VECCALC, workBytes).Get()
	if !kit.IsFloat32[T]() {
		r.wide = r.work.At(t.tile)
	}
	if t.p == 0 {
		r.ones = NewTBuf[int32](pipe, "ones", VECCALC, t.tile*4).Get()
		Duplicate(r.ones, 1, t.tile)
	}
	rows := t.mostRows()
	r.norms = NewTBuf[float32](pipe, "norms", VECCALC, rows*4).Get()
	r.partial = NewTBuf[float32](pipe, "partial", VECCALC, isa.BlockBytes).Get()
	if t.broadcast {
		r.factors = NewTBuf[float32](pipe, "factors", VECCALC, rows*4).Get()
		r.blocks = NewTBuf[float32](pipe, "blocks", VECCALC, kit.ReduceRoom(t.tileRows, t.cols)*4).Get()
		r.tooLarge = NewTBuf[uint8](pipe, "tooLarge", VECCALC, AlignUp(t.tile, selectLanes)/8).Get()
	} else {
		r.spreadNorm = NewTBuf[float32](pipe, "spreadNorm", VECCALC, selectLanes*4).Get()
		r.spreadLimit = NewTBuf[float32](pipe, "spreadLimit", VECCALC, selectLanes*4).Get()
		r.tooLarge = NewTBuf[uint8](pipe, "tooLarge", VECCALC, selectLanes/8).Get()
		Duplicate(r.spreadLimit, t.limit(), selectLanes)
	}
	if t.method != plainMethod {
		perRow := NewTBuf[float32](pipe, "perRow", VECCALC, t.perRowBytes()).Get()
		r.units, r.logPeaks, r.sums = perRow, perRow.At(rows), perRow.At(2*rows)
		r.spare, r.constant = perRow.At(3*rows), perRow.At(4*rows)
	}
	return r
}

// batches groups whole rows into tiles. A batch's list of rows lasts until it has been stored.
func (t *tiling) batches(rows iter.Seq[int]) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		lists, turn := make([]int, (t.buffers+1)*t.tileRows), 0
		b := batch{rows: lists[:0], cols: t.cols, pitch: t.pitch}
		for row := range rows {
			if b.rows = append(b.rows, row); len(b.rows) == t.tileRows {
				if !yield(b) {
					return
				}
				turn = (turn + 1) % (t.buffers + 1)
				b.rows = lists[turn*t.tileRows:][:0]
			}
		}
		if len(b.rows) > 0 {
			yield(b)
		}
	}
}

func (r *renorm[T]) wholeRows(batches iter.Seq[batch]) {
	// With broadcast the scalar unit is free while a tile is scaled, and issues the stores of the one before.
	var waiting batch
	kit.Prefetch(batches, r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		x := kit.Widen(r.wide, local, b.elements())
		r.findNorms(source{b, x})
		r.scale(local, x, b)
		if r.broadcast && r.buffers > 1 {
			b, waiting = waiting, b
		}
		r.copyOut(b)
	})
	r.copyOut(waiting)
}

// longRow reads a row that is larger than a tile once or twice for its norm, and again to scale it.
func (r *renorm[T]) longRow(row int) {
	whole := batch{rows: []int{row}, cols: r.cols}
	r.findNorms(source{batch: whole})
	kit.Prefetch(r.pieces(whole), r.buffers, r.copyIn, func(b batch) {
		local := r.inQueue.DeQue()
		r.scale(local, kit.Widen(r.wide, local, b.cols), b)
		r.copyOut(b)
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

// eachCopy visits a batch's rows in GM, with their place in the tile. Sorted rows go two to a copy, whose gap is the
// way from one to the other: for short rows, issuing the copies is most of the kernel's time.
func (r *renorm[T]) eachCopy(b batch, visit func(at int, rows kit.Tile)) {
	for i := 0; i < len(b.rows); {
		r.k.Scalar(rowOps)
		rows := kit.Span(b.rows[i]*r.cols+b.col, b.cols)
		if r.kept > 0 && i+1 < len(b.rows) {
			rows.Offset, rows.Rows, rows.Stride = b.rows[i+1]*r.cols, 2, (b.rows[i]-b.rows[i+1])*r.cols
		}
		visit(i*b.pitch, rows)
		i += rows.Rows
	}
}

func (r *renorm[T]) copyIn(b batch) {
	local := r.inQueue.AllocTensor()
	r.eachCopy(b, func(at int, rows kit.Tile) {
		if rows.Rows == 1 {
			kit.LoadExactly(r.k, local.At(at), r.self, rows.Offset, rows.Cols)
		} else {
			kit.Load(r.k, local.At(at), r.self, rows)
		}
	})
	r.inQueue.EnQue(local)
}

func (r *renorm[T]) copyOut(b batch) {
	if len(b.rows) == 0 {
		return
	}
	out := r.outQueue.DeQue()
	r.eachCopy(b, func(at int, rows kit.Tile) {
		if r.kept > 0 {
			r.k.Scalar(rows.Rows) // to read them from the list again
		}
		kit.StoreExactly(r.k, r.self, out.At(at), rows)
	})
	r.outQueue.FreeTensor(out)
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
		if m := (kit.Matrix{LocalTensor: r.work, Rows: len(b.rows), Cols: b.cols, Pitch: b.pitch}); r.broadcast {
			kit.ReduceByBlocks(how, dst, m, r.blocks)
		} else {
			kit.ReduceRows(r.k, how, dst, m)
		}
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

// scale queues a tile for its store. x is in as float32.
func (r *renorm[T]) scale(in LocalTensor[T], x LocalTensor[float32], b batch) {
	out := r.outQueue.AllocTensor()
	if r.broadcast {
		r.scaleAll(out, in, x, b)
	} else {
		r.scaleEach(out, in, x, b)
	}
	r.inQueue.FreeTensor(in)
	r.outQueue.EnQue(out)
}
