package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// kernel runs once on each core, and goes through that core's share a tile at a time.
func kernel[T Element](k *Core, t tiling) {
	x, y := Global[T](k, "x"), Global[T](k, "y")
	pipe := NewTPipe(k)
	inQueue := NewTQue[T](pipe, "in", VECIN, t.buffers, t.tile*SizeOf[T]())
	outQueue := NewTQue[T](pipe, "out", VECOUT, t.buffers, t.tile*SizeOf[T]())

	from, to := kit.Share(k, t.elements, t.tile)
	for offset, n := range kit.Steps(from, to, t.tile) {
		in := inQueue.AllocTensor()
		kit.Load(k, in, x, kit.Span(offset, n))
		inQueue.EnQue(in)

		in, out := inQueue.DeQue(), outQueue.AllocTensor()
		Mul(out, in, in, n)
		outQueue.EnQue(out)
		inQueue.FreeTensor(in)

		out = outQueue.DeQue()
		kit.Store(k, y, out, kit.Span(offset, n))
		outQueue.FreeTensor(out)
	}
}
