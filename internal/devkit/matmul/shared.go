package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// NewShared is [New] for a kernel that may have several objects, each with a tiling that fills the cube's memories. As
// the vendor's do, they lie at the same addresses and take turns. One that is alone runs just as New's does.
//
// A vector core may make one too, since every core of a mixed kernel runs its source. That one computes nothing.
func NewShared(pipe *devkit.Pipe, t Tiling, config Config) *Matmul {
	k := pipe.Core()
	mm := newMatmul(k, t, config)
	switch {
	case !k.IsAIC() && k.Machine().Mixed:
		mm.worker = idle{}
	case config.DualMaster:
		mm.worker = master{newSharedCube(pipe, t, config)}
	default:
		mm.worker = newSharedCube(pipe, t, config)
	}
	return mm
}

// newSharedCube keeps as many parts in L1 as there are flags, less one for a bias. The vendor's library needs no flag
// for each, so its tilings may ask for more.
func newSharedCube(pipe *devkit.Pipe, t Tiling, config Config) *cube {
	shared := pipe.Shared()
	ids := pipe.Core().Chip().EventIDs
	if config.HasBias {
		ids--
	}
	c := newCube(pipe, shared.Layout(), t, config, max(ids, 2))
	c.shared = shared
	return c
}

// occupy precedes any use of the buffers.
func (c *cube) occupy() {
	if c.shared == nil {
		return
	}
	if !c.shared.IsAlive() {
		c.core.Fail(diag.Parameter, "call Init again", "Matmul: the TPipe that held its buffers has been reset or destroyed")
	}
	c.shared.Occupy(c)
}

// MoveIn also goes on with an iteration that another object has interrupted.
func (c *cube) MoveIn() {
	c.eachBuffer(func(b *cubeBuffer) { b.takeIDs(c.pipe) })
	if p := c.iterated; p != nil {
		c.a.ahead = l1Cursor{p, p.done, p.doneSteps}
		c.b.ahead = c.a.ahead
		c.prefetch()
	}
}

// MoveOut finishes what has been begun.
func (c *cube) MoveOut() {
	c.checkStored()
	c.flush()
	c.forgetL1()
	c.result = nil
	c.eachBuffer(func(b *cubeBuffer) {
		b.awaitEmpty()
		b.releaseIDs(c.pipe)
	})
	switch {
	case c.staging != nil:
		c.core.PipeBarrier(isa.All)
	case c.tiling.UnitFlag:
		c.core.Handshake(isa.FIX, isa.M, call)
	}
}

// Leave stands in for an End that the kernel has left out, as the vendor's TPipe does.
func (c *cube) Leave() { c.end() }

// idle is the worker of a core that has no cube and is not served by one.
type idle struct{}

func (idle) iterate(product, bool, sum) {}
func (idle) take(destination)           {}
func (idle) breakOff()                  {}
func (idle) run([]product, wait)        {}
func (idle) flush()                     {}
func (idle) setHF32(_, _ bool)          {}
func (idle) end()                       {}
