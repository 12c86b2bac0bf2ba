package rmsnorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

const (
	// tileOps is the scalar work of finding a tile's offset and size.
	tileOps = 4
	// longRowGroup is the number of rows larger than a tile that share each load of a piece of gamma.
	longRowGroup = 64
	// shrink makes any float32 small enough for sums of its square.
	shrink = 0x1p-80
	// shrunkenNoise is above what underflow does to a shrunken mean square, and far below one that is needed.
	shrunkenNoise = 0x1p-100
)

type rmsNorm[T Element] struct {
	*tiling
	k                                   *Core
	x, gamma, y                         GlobalTensor[T]
	inQueue, outQueue                   TQue[T]
	weights, wide, work, sums, inverses LocalTensor[float32]
	shrunkenSums, partials              LocalTensor[float32]
}

// squareSums is a row's sum of x², and where that may saturate, its sum of (x * shrink)².
type squareSums struct{ plain, shrunken Scalar }

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	n := rmsNorm[T]{tiling: t, k: k, x: kit.Input[T](k, "x", t.bypassL2), gamma: Global[T](k, "gamma"), y: Global[T](k, "y")}
	pipe := NewTPipe(k)
	n.inQueue = NewTQue[T](pipe, "x", VECIN, t.buffers, t.tile*SizeOf[T]())
	n.outQueue = NewTQue[T](pipe, "y", VECOUT, t.buffers, t.tile*SizeOf[T]())
	n.weights = NewTBuf[float32](pipe, "gamma", VECCALC, t.tile*4).Get()
	n.work = NewTBuf[float32](pipe, "work", VECCALC, t.tile*4).Get()
	n.sums = NewTBuf[float32](pipe, "sums", VECCALC, sumsBytes).Get()
	if !kit.IsFloat32[T]() {
		n.wide = NewTBuf[float32](pipe, "wide", VECCALC, t.tile*4).Get()
	}
	if t.saturates {
		n.shrunkenSums = NewTBuf[float32](pipe, "shrunkenSums", VECCALC, sumsBytes).Get()
	}
	if t.likeVendor {
		n.inverses = NewTBuf[float32](pipe, "inverses", VECCALC, inversesBytes).Get()
		n.partials = NewTBuf[float32](pipe, "partials", VECCALC, t.tileRows*partialBytes).Get()
	} else if t.broadcast { // the sums are found there first
		n.inverses = NewTBuf[float32](pipe, "inverses", VECCALC, 4*kit.ReduceRoom(t.tileRows, t.cols)).Get()
	}

	from, to := kit.Share(k, t.rows, t.grain)
	if t.tileRows > 0 {
		n.wholeRows(from, to)
		return
	}
	for row, rows := range kit.Steps(from, to, longRowGroup) {
		n.longRows(row, rows)
	}
}

// wholeRows normalises rows that fit a tile.
func (n *rmsNorm[T]) wholeRows(from, to int) {
	n.loadGamma(0, n.cols)
	for have, need := n.pitch, n.tileRows*n.pitch; have < need; have *= 2 {
		Muls(n.weights.At(have), n.weights, 1, min(have, need-have))
	}

	tiles := func(yield func(kit.Tile) bool) {
		for row, rows := range kit.Steps(from, to, n.tileRows) {
			if !yield(kit.Tile{Offset: row * n.cols, Rows: rows, Cols: n.cols, Stride: n.cols}) {
				return
			}
		}
	}
	kit.Prefetch(tiles, n.buffers, n.copyIn, func(tile kit.Tile) {
		count := tile.Rows * n.pitch
		n.withX(count, func(x LocalTensor[float32]) {
			n.sumSquares(x, tile.Rows, n.cols, n.pitch)
			if n.broadcast {
				n.scaleAll(x, tile.Rows)
				return
			}
			for r := range tile.Rows {
				Muls(n.work.At(r*n.pitch), x.At(r*n.pitch), n.inverseRMS(n.sumsOf(r)), n.pitch)
			}
		})
		n.weighAndCopyOut(tile, count)
	})
}

// longRows normalises rows that are larger than a tile: one pass for their sums, and one to scale them.
func (n *rmsNorm[T]) longRows(first, rows int) {
	inverses := make([]Scalar, rows)
	for r := range rows {
		var total squareSums
		for col, cols := range kit.Columns[T](n.cols, n.tile) {
			n.copyIn(kit.Span((first+r)*n.cols+col, cols))
			n.withX(cols, func(x LocalTensor[float32]) { n.sumSquares(x, 1, cols, cols) })
			piece := n.sumsOf(0)
			total = squareSums{total.plain.Add(piece.plain), total.shrunken.Add(piece.shrunken)}
		}
		inverses[r] = n.inverseRMS(total)
	}
	for col, cols := range kit.Columns[T](n.cols, n.tile) {
		n.loadGamma(col, cols)
		for r := range rows {
			tile := kit.Span((first+r)*n.cols+col, cols)
			n.copyIn(tile)
			n.withX(cols, func(x LocalTensor[float32]) { Muls(n.work, x, inverses[r], cols) })
			n.weighAndCopyOut(tile, cols)
		}
	}
}

// loadGamma sets the weights to a piece of gamma. It borrows x's queue.
func (n *rmsNorm[T]) loadGamma(col, cols int) {
	local := n.inQueue.AllocTensor()
	kit.Load(n.k, local, n.gamma, kit.Span(col, cols))
	n.inQueue.EnQue(local)
	local = n.inQueue.DeQue()
	if gamma := kit.Widen(n.weights, local, cols); kit.IsFloat32[T]() {
		Muls(n.weights, gamma, 1, cols)
	}
	n.inQueue.FreeTensor(local)
}

func (n *rmsNorm[T]) copyIn(tile kit.Tile) {
	n.k.Scalar(tileOps)
	local := n.inQueue.AllocTensor()
	kit.Load(n.k, local, n.x, tile)
	n.inQueue.EnQue(local)
}

// withX passes on the next tile as float32. It frees the buffer as soon as it can, which lets the next load start.
func (n *rmsNorm[T]) withX(count int, use func(x LocalTensor[float32])) {
	local := n.inQueue.DeQue()
	x := kit.Widen(n.wide, local, count)
	if kit.IsFloat32[T]() {
		use(x)
		n.inQueue.FreeTensor(local)
	} else {
		n.inQueue.FreeTensor(local)
		use(x)
	}
}

func (n *rmsNorm[T]) sumSquares(x LocalTensor[float32], rows, cols, pitch int) {
	Mul(n.work, x, x, rows*pitch)
	if n.likeVendor {
		n.sumThroughPartials(rows)
		return
	}
	squares := kit.Matrix{LocalTensor: n.work, Rows: rows, Cols: cols, Pitch: pitch}
	if n.broadcast {
		kit.ReduceByBlocks(kit.Sum, n.sums, squares, n.inverses)
		return
	}
	kit.ReduceRows(n.k, kit.Sum, n.sums, squares)
	if n.saturates {
		Muls(n.work, x, shrink, rows*pitch)
		Mul(n.work, n.work, n.work, rows*pitch)
		kit.ReduceRows(n.k, kit.Sum, n.shrunkenSums, squares)
	}
}

func (n *rmsNorm[T]) sumsOf(row int) squareSums {
	sums := squareSums{plain: n.sums.GetValue(row)}
	if n.saturates {
		sums.shrunken = n.shrunkenSums.GetValue(row)
	}
	return sums
}

// inverseRMS is 1 / sqrt(mean + epsilon) on the scalar unit.
func (n *rmsNorm[T]) inverseRMS(sums squareSums) Scalar {
	perColumn := Float(1 / float64(n.cols))
	if !n.saturates {
		return Float(1).Div(sums.plain.Mul(perColumn).Add(Float(n.epsilon)).Sqrt())
	}
	// Each is right or too small: the first if it saturated, and the second if it underflowed.
	plain := sums.plain.Min(Float(math.MaxFloat32)).Mul(perColumn).Add(Float(n.epsilon))
	shrunken := sums.shrunken.Mul(perColumn).Add(Float(n.epsilon*shrink*shrink - shrunkenNoise)).Max(Float(0))
	return Float(1).Div(plain.Sqrt()).Min(Float(shrink).Div(shrunken.Sqrt()))
}

// scaleAll sets work to each row of x times its inverse RMS, with no wait on the scalar unit. Rsqrt would be too coarse.
func (n *rmsNorm[T]) scaleAll(x LocalTensor[float32], rows int) {
	Muls(n.sums, n.sums, 1/float64(n.cols), rows)
	Adds(n.sums, n.sums, n.epsilon, rows)
	Sqrt(n.sums, n.sums, rows)
	Duplicate(n.inverses, 1, rows)
	Div(n.sums, n.inverses, n.sums, rows)
	if n.likeVendor {
		n.scaleByWholeTile(x, rows)
		return
	}
	Brcb(n.inverses, n.sums, CeilDiv(rows, 8), Strides{})
	kit.ByRow(Mul[float32, Repeat], n.work, kit.Matrix{LocalTensor: x, Rows: rows, Cols: n.cols, Pitch: n.pitch}, n.inverses)
}

// weighAndCopyOut stores work times the weights.
func (n *rmsNorm[T]) weighAndCopyOut(tile kit.Tile, count int) {
	local := n.outQueue.AllocTensor()
	y := kit.Wide(local, n.work)
	Mul(y, n.work, n.weights, count)
	kit.Narrow(n.k, local, y, count)
	n.outQueue.EnQue(local)

	local = n.outQueue.DeQue()
	kit.Store(n.k, n.y, local, tile)
	n.outQueue.FreeTensor(local)
}
