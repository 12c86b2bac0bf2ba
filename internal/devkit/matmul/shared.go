package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// NewShared is [New] for a kernel that may have several objects, each with a tiling that fills the cube's memories. As
// the vendor's do, they lie at the same addresses and take turns. One that is alone runs just as New's does.
func NewShared(pipe *devkit.Pipe, t Tiling, in, out tensor.DType) *Matmul {
	shared := pipe.Shared()
	mm := newMatmul(pipe, shared.Reserve, t, in, out)
	mm.shared = shared
	return mm
}

// occupy precedes any use of the buffers.
func (mm *Matmul) occupy() {
	if mm.shared == nil {
		return
	}
	if !mm.shared.IsAlive() {
		mm.core.Fail(diag.Parameter, "call Init again",
			"Matmul: the TPipe that held its buffers has been reset or destroyed")
	}
	mm.shared.Occupy(mm)
}

// MoveIn also goes on with an iteration that another object has interrupted.
func (mm *Matmul) MoveIn() {
	mm.eachBuffer(func(b *cubeBuffer) { b.takeIDs(mm.pipe) })
	if p := mm.iterated; p != nil {
		mm.a.ahead, mm.b.ahead = l1Cursor{product: p, tile: p.done}, l1Cursor{product: p, tile: p.done}
		mm.prefetch()
	}
}

// MoveOut finishes what has been begun.
func (mm *Matmul) MoveOut() {
	mm.checkTaken()
	mm.WaitIterateAll()
	mm.forgetL1()
	mm.eachBuffer(func(b *cubeBuffer) {
		b.awaitEmpty()
		b.releaseIDs(mm.pipe)
	})
	switch {
	case mm.staging != nil:
		mm.core.PipeBarrier(isa.All)
	case mm.tiling.UnitFlag:
		mm.core.Handshake(isa.FIX, isa.M, call)
	}
}
