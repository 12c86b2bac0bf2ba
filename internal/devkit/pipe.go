package devkit

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// MaxBuffers is the most buffers that one pipe hands out.
const MaxBuffers = 64

// A Pipe is a TPipe: it hands out a core's on-chip memory and event ids. One lives at a time.
type Pipe struct {
	core        *Core
	madeAt      *diag.Site
	bufferCount int
	queues      []*Queue
	plain       []*isa.Buffer // of TBufs
	shared      *SharedMemory
	spill       View // the SPM buffer
	spillBytes  int
	// resets tells a pool that its memory has been given back.
	resets int
	// holders has, for each event and id, who has taken it.
	holders [numEvents][]holder
}

// NewPipe is TPipe's constructor.
func NewPipe(k *Core) *Pipe {
	at := k.Here()
	if k.pipe != nil {
		k.machine.Fail(diag.Finding{
			Kind:    diag.Parameter,
			Site:    at,
			Message: "a kernel has one TPipe at a time",
			Related: []diag.Related{{Message: "the first is made here", Site: k.pipe.madeAt}},
			Remedy:  "call Destroy on the first, or Reset it and use it again",
		})
	}
	k.pipe = &Pipe{core: k, madeAt: at}
	k.machine.Scalar(isa.InitPipe, 0, at)
	k.pipe.resetModes(at)
	k.pipe.setOwnFlags()
	return k.pipe
}

// Pipe is the pipe that is alive, or nil, as GetTPipePtr gives it.
func (k *Core) Pipe() *Pipe { return k.pipe }

// Core is the core whose memory the pipe hands out.
func (p *Pipe) Core() *Core { return p.core }

func (p *Pipe) resetModes(at *diag.Site) {
	p.core.machine.SetAtomic(isa.AtomicNone, 0, at)
	if isa.Has(p.core.Chip(), isa.PipeResetsMask) {
		p.core.RestoreMask(at)
	}
}

func (p *Pipe) checkAlive() {
	if p.core.pipe != p {
		p.core.Fail(diag.Parameter, "make a new one with NewTPipe", "this TPipe has been destroyed")
	}
}

// Reserve takes count buffers from the top of a memory, each rounded up to whole blocks. It is for a library that
// keeps track of them itself.
func (p *Pipe) Reserve(name string, position Position, count, bytes int) []isa.Buffer {
	return p.reserveAt(name, position, p.top(position), count, inWholeBlocks(bytes))
}

func (p *Pipe) top(position Position) int {
	return p.core.machine.Local(p.core.spaceOf(position)).Top()
}

func (p *Pipe) reserveAt(name string, position Position, addr, count, bytes int) []isa.Buffer {
	p.checkAlive()
	if count > MaxBuffers-p.bufferCount {
		p.core.Fail(diag.EventExhausted, "put several tensors in one buffer, at offsets",
			"%q makes %d buffers; a kernel has at most %d", name, uint(p.bufferCount)+uint(count), MaxBuffers)
	}
	p.bufferCount += count
	return p.core.reserve(name, position, addr, count, bytes)
}

// inWholeBlocks leaves a length that is not valid as it is, for its finding.
func inWholeBlocks(bytes int) int {
	if bytes <= 0 {
		return bytes
	}
	return AlignUp(bytes, isa.BlockBytes)
}

// NewBuffer is InitBuffer for a TBuf, which emits no flags and lasts as long as the pipe.
func (p *Pipe) NewBuffer(name string, position Position, bytes int, dtype tensor.DType) View {
	return p.bufferOf(&p.Reserve(name, position, 1, bytes)[0], dtype)
}

func (p *Pipe) bufferOf(buffer *isa.Buffer, dtype tensor.DType) View {
	p.plain = append(p.plain, buffer)
	return p.core.ViewOf(buffer, dtype)
}

// Reset waits for the queues' pending flags, and gives back all memory and ids.
func (p *Pipe) Reset() {
	at := p.core.Here()
	p.release(at)
	p.resetModes(at)
}

// Destroy is TPipe::Destroy: the destructor, and on some chips a flush of the scalar cache.
func (p *Pipe) Destroy() {
	at := p.core.Here()
	p.end(at)
	if isa.Has(p.core.Chip(), isa.PipeFlushesCache) {
		p.core.machine.FlushScalarCache(nil, at)
	}
}

// DestroyWithoutPipeAll ends the pipe without a barrier.
func (p *Pipe) DestroyWithoutPipeAll() {
	at := p.core.Here()
	p.release(at)
	p.awaitOwnFlags(at)
	p.core.pipe = nil
}

// Destruct is TPipe's destructor, for a pipe that goes out of scope before its kernel ends. It does nothing to one that
// has been destroyed.
func (p *Pipe) Destruct() {
	if p.core.pipe == p {
		p.end(p.madeAt)
	}
}

func (p *Pipe) end(at *diag.Site) {
	p.release(at)
	p.awaitOwnFlags(at)
	p.core.machine.PipeBarrier(isa.All, "~TPipe", at)
	p.core.pipe = nil
}

func (p *Pipe) release(at *diag.Site) {
	p.checkAlive()
	p.shared.close()
	for _, buffer := range p.plain {
		buffer.FreedAt = at
	}
	for _, queue := range p.queues {
		queue.close(at)
	}
	p.queues, p.plain, p.shared = nil, nil, nil
	p.bufferCount, p.resets = 0, p.resets+1
	p.core.filled = filledStack{}
	clear(p.holders[:])
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		p.core.machine.Local(space).Reset()
	}
}
