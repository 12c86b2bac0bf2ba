package add

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/tensor"
)

func kernel[T Element](k *Core, t *tiling) {
	x, y, z := kit.Input[T](k, "x", t.bypassL2), kit.Input[T](k, "y", t.bypassL2), Global[T](k, "z")
	pipe := NewTPipe(k)
	xQueue := NewTQue[T](pipe, "x", VECIN, t.buffers, t.tile*SizeOf[T]())
	yQueue := NewTQue[T](pipe, "y", VECIN, t.buffers, t.tile*SizeOf[T]())
	zQueue := NewTQue[T](pipe, "z", VECOUT, t.buffers, t.tile*SizeOf[T]())
	add := Add[T, int]
	if tensor.DTypeOf[T]() == tensor.BFloat16 {
		add = addInFloat32[T](k, pipe, t.tile)
	}

	from, to := kit.Share(k, t.elements, t.grain)
	for offset, n := range kit.Steps(from, to, t.tile) {
		tile := kit.Span(offset, n)

		xLocal, yLocal := xQueue.AllocTensor(), yQueue.AllocTensor()
		kit.Load(k, xLocal, x, tile)
		kit.Load(k, yLocal, y, tile)
		xQueue.EnQue(xLocal)
		yQueue.EnQue(yLocal)

		xLocal, yLocal = xQueue.DeQue(), yQueue.DeQue()
		zLocal := zQueue.AllocTensor()
		add(zLocal, xLocal, yLocal, n)
		zQueue.EnQue(zLocal)
		xQueue.FreeTensor(xLocal)
		yQueue.FreeTensor(yLocal)

		zLocal = zQueue.DeQue()
		kit.Store(k, z, zLocal, tile)
		zQueue.FreeTensor(zLocal)
	}
}

// addInFloat32 reserves two float32 tiles, and returns an Add that goes through them.
func addInFloat32[T Element](k *Core, pipe *TPipe, tile int) func(z, x, y LocalTensor[T], n int) {
	xWide := NewTBuf[float32](pipe, "xWide", VECCALC, tile*4).Get()
	yWide := NewTBuf[float32](pipe, "yWide", VECCALC, tile*4).Get()
	return func(z, x, y LocalTensor[T], n int) {
		Add(xWide, kit.Widen(xWide, x, n), kit.Widen(yWide, y, n), n)
		kit.Narrow(k, z, xWide, n)
	}
}
