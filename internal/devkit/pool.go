package devkit

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// MaxPoolBuffers is the most buffers that one pool hands out.
const MaxPoolBuffers = 16

// A Pool is a TBufPool: a part of UB or L1 that hands out buffers of its own. Pools may share their bytes. Nothing
// orders their uses but flags, and the checks go by addresses, so they find the races between them.
type Pool struct {
	pipe *Pipe
	// pipeResets is the pipe's count when it gave out the memory.
	pipeResets int
	area       isa.Buffer
	// next is the address of the next buffer.
	next               int
	count, mostBuffers int
	queues             []*Queue
	plain              []*isa.Buffer
	// resetAt is the line of a Reset that no InitBuffer has followed.
	resetAt *diag.Site
}

// NewPool is InitBufPool: it takes bytes from the top of a memory.
func (p *Pipe) NewPool(name string, position Position, bytes, mostBuffers int) *Pool {
	p.checkAlive()
	return p.poolAt(name, "", position, Place{p.top(position), inWholeBlocks(bytes)}, mostBuffers)
}

// NewPool makes a pool within this one.
func (o *Pool) NewPool(name string, position Position, bytes, mostBuffers int) *Pool {
	o.reopen(name)
	place := Place{o.next, inWholeBlocks(bytes)}
	o.take(name, position, place)
	return o.pipe.poolAt(name, o.area.Name, position, place, mostBuffers)
}

// NewSharingPool makes a pool on all of this one's bytes, of which it must ask for no more.
func (o *Pool) NewSharingPool(name string, position Position, bytes, mostBuffers int) *Pool {
	o.checkKnowsItsPlace(name)
	o.checkHolds(name, position, Place{o.area.Addr, inWholeBlocks(bytes)})
	return o.pipe.poolAt(name, o.area.Name, position, Place{o.area.Addr, o.area.Bytes}, mostBuffers)
}

func (p *Pipe) poolAt(name, within string, position Position, place Place, mostBuffers int) *Pool {
	k := p.core
	k.needsFeature(isa.BufferPools)
	space := k.spaceOf(position)
	if space != isa.UB && space != isa.L1 {
		k.Fail(diag.Parameter, "", "%q is at %s, but a TBufPool is in UB or L1", name, position)
	}
	if mostBuffers > MaxPoolBuffers {
		k.Fail(diag.Parameter, "", "%q has a bufIDSize of %d; it must be at most %d", name, mostBuffers, MaxPoolBuffers)
	}
	area := k.claim(space, diag.Buffer{
		Name: name, Position: diag.PoolPosition, Pool: within, OffsetBytes: place.Addr, Count: 1, Bytes: place.Bytes,
	})
	return &Pool{pipe: p, pipeResets: p.resets, area: area[0], next: place.Addr, mostBuffers: mostBuffers}
}

// Core is the core whose memory the pool hands out.
func (o *Pool) Core() *Core { return o.pipe.core }

// CurAddr is the address of the next buffer.
func (o *Pool) CurAddr() int { return o.next }

// SetCurAddr is for a pool of the kernel's own, which chooses each address.
func (o *Pool) SetCurAddr(addr int) { o.next = addr }

// NewBuffer is InitBuffer for a TBuf.
func (o *Pool) NewBuffer(name string, position Position, bytes int, dtype tensor.DType) View {
	buffer := &o.reserveAt(name, position, o.next, 1, inWholeBlocks(bytes))[0]
	o.plain = append(o.plain, buffer)
	return o.pipe.bufferOf(buffer, dtype)
}

// NewQueue is InitBuffer for a TQue.
func (o *Pool) NewQueue(name string, position Position, count, bytes int) *Queue {
	return o.queueOf(name, position, o.reserveAt(name, position, o.next, count, inWholeBlocks(bytes)))
}

// Reset waits for the pending flags of the pool's queues. It is no barrier. The buffers last until the next InitBuffer.
func (o *Pool) Reset() {
	o.resetAt, o.next = o.Core().Here(), o.area.Addr
	for _, q := range o.queues {
		q.awaitFreed(o.resetAt)
	}
}

func (o *Pool) queueOf(name string, position Position, buffers []isa.Buffer) *Queue {
	q := o.pipe.queueOf(name, position, buffers)
	o.queues = append(o.queues, q)
	return q
}

func (o *Pool) reserveAt(name string, position Position, addr, count, bytes int) []isa.Buffer {
	k := o.Core()
	o.reopen(name)
	if count > o.mostBuffers-o.count {
		k.Fail(diag.EventExhausted, "put several tensors in one buffer, or raise the pool's bufIDSize, which is at most 16",
			"%q makes %d buffers in %q, which has room for %d", name, uint(o.count)+uint(count), o.area.Name, o.mostBuffers)
	}
	o.count += count
	o.take(name, position, Place{addr, count * bytes})
	return k.claim(o.area.Space, diag.Buffer{
		Name: name, Position: position.String(), Pool: o.area.Name, OffsetBytes: addr, Count: count, Bytes: bytes,
	})
}

func (o *Pool) take(name string, position Position, place Place) {
	o.checkHolds(name, position, place)
	o.next = place.Addr + place.Bytes
}

// reopen ends the buffers from before a Reset, whose places the new ones take.
func (o *Pool) reopen(name string) {
	o.checkKnowsItsPlace(name)
	if o.resetAt == nil {
		return
	}
	for _, q := range o.queues {
		q.close(o.resetAt)
	}
	for _, buffer := range o.plain {
		buffer.FreedAt = o.resetAt
	}
	p := o.pipe
	p.queues = slices.DeleteFunc(p.queues, func(q *Queue) bool { return q.closed })
	p.plain = slices.DeleteFunc(p.plain, func(buffer *isa.Buffer) bool { return buffer.FreedAt != nil })
	o.queues, o.plain, o.count, o.resetAt = nil, nil, 0, nil
}

// checkKnowsItsPlace follows the vendor's Reset, which sets a pool's address to 0. Only a pool that is there can go on.
func (o *Pool) checkKnowsItsPlace(name string) {
	k := o.Core()
	const remedy = "call InitBufPool for it again"
	if o.pipeResets != o.pipe.resets {
		k.Fail(diag.Parameter, remedy, "%q is to be in %q, whose TPipe has been reset", name, o.area.Name)
	}
	if o.resetAt != nil && o.area.Addr != 0 {
		k.machine.Fail(diag.Finding{
			Kind: diag.Parameter, Site: k.Here(), Remedy: remedy,
			Message: fmt.Sprintf("%q would start at byte 0 of %s, since Reset has made %q forget that it starts at %d",
				name, o.area.Space, o.area.Name, o.area.Addr),
			Related: []diag.Related{{Message: "reset here", Site: o.resetAt}},
		})
	}
}

func (o *Pool) checkHolds(name string, position Position, place Place) {
	k := o.Core()
	if space := k.SpaceOf(position); space != o.area.Space {
		k.Fail(diag.Parameter, "", "%q is in %s, but its pool %q is in %s", name, space, o.area.Name, o.area.Space)
	}
	if place.Addr < o.area.Addr {
		k.Fail(diag.Parameter, "", "%q is at byte %d, before its pool %q at %d", name, place.Addr, o.area.Name, o.area.Addr)
	}
	if end := place.Addr + place.Bytes - o.area.Addr; end > o.area.Bytes {
		k.machine.Fail(diag.Finding{
			Kind: diag.Capacity, Site: k.Here(),
			Message: fmt.Sprintf("%q takes the pool %q to %d of %d B, %d B over",
				name, o.area.Name, end, o.area.Bytes, end-o.area.Bytes),
			Related: []diag.Related{{Message: "the pool is made here", Site: o.area.Site}},
			Remedy:  "use smaller tiles or fewer buffers, or make the pool larger",
		})
	}
}
