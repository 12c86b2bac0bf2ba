package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TPipe hands out a core's on-chip memory and event ids. One lives at a time, until the kernel returns.
type TPipe struct {
	k       *Core
	at      *diag.Site
	buffers int
	queues  []*queue
	plain   []*isa.Buffer // of TBufs
	// holders has, for each event and id that is taken, who took it.
	holders [1 << 6][]holder
}

// NewTPipe starts a kernel that uses queues. It turns atomics off, and on some chips resets the vector mask.
// On the cube of chips with Fixpipe it sets M_MTE1 ids 0 to 2, for which its end waits: a kernel that uses one of
// them waits first, and sets it again afterwards.
func NewTPipe(k *Core) *TPipe {
	if k.pipe != nil {
		k.core.Fail(diag.Finding{Kind: diag.Parameter, Site: k.core.Here(), Message: "a kernel has one TPipe at a time",
			Related: []diag.Related{{Message: "the first is made here", Site: k.pipe.at}}, Remedy: "call Destroy on the first, or Reset it and use it again"})
	}
	k.pipe = &TPipe{k: k, at: k.core.Here()}
	k.core.Scalar(isa.InitPipe, 0, k.pipe.at)
	k.pipe.resetModes(k.pipe.at)
	k.pipe.setOwnFlags()
	return k.pipe
}

func (p *TPipe) resetModes(at *diag.Site) {
	p.k.core.SetAtomic(isa.AtomicNone, 0, at)
	if isa.Has(p.k.Chip(), isa.PipeResetsMask) {
		p.k.restoreMask(at)
	}
}

func (p *TPipe) checkAlive() {
	if p.k.pipe != p {
		p.k.fail(diag.Parameter, "make a new one with NewTPipe", "this TPipe has been destroyed")
	}
}

// initBuffer takes buffers from the memory's bump pointer.
func (p *TPipe) initBuffer(name string, position TPosition, count, bytes int) []isa.Buffer {
	const most = 64
	k := p.k
	p.checkAlive()
	if count > most-p.buffers {
		k.fail(diag.EventExhausted, "put several tensors in one buffer, at offsets",
			"%q makes %d buffers; a kernel has at most %d", name, uint(p.buffers)+uint(count), most)
	}
	p.buffers += count
	if bytes > 0 {
		bytes = AlignUp(bytes, isa.BlockBytes)
	}
	return k.reserve(name, position, k.core.Local(k.spaceOf(position)).Top(), count, bytes)
}

// Reset waits for the queues' pending flags, and gives back all memory and ids. It is no barrier. As in Ascend C,
// the ids include those of the pipe's own flags, which stay set: before new A2 or B2 queues, use Destroy instead.
func (p *TPipe) Reset() {
	at := p.k.core.Here()
	p.release(at)
	p.resetModes(at)
}

// Destroy ends the pipe before the kernel returns, which otherwise does so. It ends with a barrier on all pipes,
// and on some chips flushes the scalar cache.
func (p *TPipe) Destroy() {
	at := p.k.core.Here()
	p.destroy(at)
	if isa.Has(p.k.Chip(), isa.PipeFlushesCache) {
		p.k.core.FlushScalarCache(nil, at)
	}
}

func (p *TPipe) destroy(at *diag.Site) {
	p.release(at)
	p.awaitOwnFlags(at)
	p.k.core.PipeBarrier(isa.All, "~TPipe", at)
	p.k.pipe = nil
}

func (p *TPipe) release(at *diag.Site) {
	p.checkAlive()
	for _, b := range p.plain {
		b.FreedAt = at
	}
	for _, q := range p.queues {
		q.close(at)
	}
	p.queues, p.plain, p.buffers = nil, nil, 0
	clear(p.holders[:])
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		p.k.core.Local(space).Reset()
	}
}

// A TBuf is one buffer for temporaries. It emits no flags, and is never freed.
type TBuf[T Element] struct{ t LocalTensor[T] }

// NewTBuf declares a TBuf and calls InitBuffer for it. The length is rounded up to 32 B.
func NewTBuf[T Element](pipe *TPipe, name string, position TPosition, bytes int) TBuf[T] {
	b := &pipe.initBuffer(name, position, 1, bytes)[0]
	pipe.plain = append(pipe.plain, b)
	return TBuf[T]{LocalTensor[T]{pipe.k.view(b, b.Addr, tensor.DTypeOf[T]())}}
}

// Get returns the buffer as a tensor. Its contents are arbitrary at first.
func (b TBuf[T]) Get() LocalTensor[T] { return b.t }
