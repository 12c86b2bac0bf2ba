package swiglu

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// tileOps is the scalar work of finding a tile: a division, a remainder, two sizes and three offsets.
const tileOps = 12

type swiGlu[T Element] struct {
	k                        *Core
	x, out                   GlobalTensor[T]
	aQueue, bQueue, outQueue TQue[T]
	gate, wide               LocalTensor[float32]
	saturates                bool
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	s := swiGlu[T]{k: k, x: kit.Input[T](k, "x", t.bypassL2), out: Global[T](k, "out")}
	s.saturates = kit.SaturatesFloat32(k.Chip(), t.dtype)
	pipe := NewTPipe(k)
	s.aQueue = NewTQue[T](pipe, "a", VECIN, t.buffers, t.tile*SizeOf[T]())
	s.bQueue = NewTQue[T](pipe, "b", VECIN, t.buffers, t.tile*SizeOf[T]())
	s.outQueue = NewTQue[T](pipe, "out", VECOUT, t.buffers, t.tile*SizeOf[T]())
	s.gate = NewTBuf[float32](pipe, "gate", VECCALC, t.tile*4).Get()
	if !kit.IsFloat32[T]() {
		s.wide = NewTBuf[float32](pipe, "wide", VECCALC, t.tile*4).Get()
	}

	for i := k.GetBlockIdx(); i < t.tiles(); i += k.GetBlockNum() {
		k.Scalar(tileOps)
		row, col := i/t.tilesAcross()*t.tileRows, i%t.tilesAcross()*t.tileCols
		rows, cols := min(t.tileRows, t.rows-row), min(t.tileCols, t.cols-col)
		s.copyIn(s.aQueue, kit.Tile{Offset: 2*row*t.cols + col, Rows: rows, Cols: cols, Stride: 2 * t.cols})
		s.copyIn(s.bQueue, kit.Tile{Offset: (2*row+1)*t.cols + col, Rows: rows, Cols: cols, Stride: 2 * t.cols})
		s.compute(rows * kit.Pitch(t.dtype, cols))
		s.copyOut(kit.Tile{Offset: row*t.cols + col, Rows: rows, Cols: cols, Stride: t.cols})
	}
}

func (s *swiGlu[T]) copyIn(queue TQue[T], tile kit.Tile) {
	half := queue.AllocTensor()
	kit.Load(s.k, half, s.x, tile)
	queue.EnQue(half)
}

func (s *swiGlu[T]) compute(n int) {
	aLocal := s.aQueue.DeQue()
	a := kit.Widen(s.wide, aLocal, n)
	Muls(s.gate, a, -1, n)
	Exp(s.gate, s.gate, n)
	Adds(s.gate, s.gate, 1, n)
	Div(s.gate, a, s.gate, n)
	if s.saturates {
		s.undoSaturation(a, n)
	}
	s.aQueue.FreeTensor(aLocal)

	bLocal, outLocal := s.bQueue.DeQue(), s.outQueue.AllocTensor()
	product := kit.Wide(outLocal, s.gate)
	Mul(product, s.gate, kit.Widen(s.wide, bLocal, n), n)
	s.bQueue.FreeTensor(bLocal)
	kit.Narrow(s.k, outLocal, product, n)
	s.outQueue.EnQue(outLocal)
}

// undoSaturation shrinks the gate by as much as exp(-a) fell short, where that stopped at the largest float32. It
// spoils a. In float16 the error is below the least result.
func (s *swiGlu[T]) undoSaturation(a LocalTensor[float32], n int) {
	Adds(a, a, math.Log(math.MaxFloat32), n)
	Mins(a, a, 0, n)
	Exp(a, a, n)
	Mul(s.gate, s.gate, a, n)
}

func (s *swiGlu[T]) copyOut(tile kit.Tile) {
	outLocal := s.outQueue.DeQue()
	kit.Store(s.k, s.out, outLocal, tile)
	s.outQueue.FreeTensor(outLocal)
}
