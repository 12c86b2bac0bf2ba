package main

import . "github.com/aicoresim/aicoresim/ascendc"

// kernel runs once on each core. The cores take the tiles in turn.
func kernel[T Element](k *Core, t tiling) {
	x, y := Global[T](k, "x"), Global[T](k, "y")
	pipe := NewTPipe(k)
	inQueue := NewTQue[T](pipe, "in", VECIN, t.buffers, t.tile*SizeOf[T]())
	outQueue := NewTQue[T](pipe, "out", VECOUT, t.buffers, t.tile*SizeOf[T]())

	for offset := k.GetBlockIdx() * t.tile; offset < t.elements; offset += k.GetBlockNum() * t.tile {
		n := min(t.tile, t.elements-offset)

		in := inQueue.AllocTensor()
		copyElements(in, x.At(offset), n)
		inQueue.EnQue(in)

		in, out := inQueue.DeQue(), outQueue.AllocTensor()
		Mul(out, in, in, n)
		outQueue.EnQue(out)
		inQueue.FreeTensor(in)

		out = outQueue.DeQue()
		copyElements(y.At(offset), out, n)
		outQueue.FreeTensor(out)
	}
}
