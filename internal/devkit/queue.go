package devkit

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Queue is a TQue: it passes buffers from one pipe to the next, and back. Its calls never hold up the program. They
// do bookkeeping, and emit flags: the forward one from EnQue to DeQue, and its opposite from FreeTensor to AllocTensor.
type Queue struct {
	pipe    *Pipe
	name    string
	forward Event
	depth   int
	slots   []slot
	next    int     // where the search for a free slot starts
	queued  []*slot // oldest first
	closed  bool
}

// A slot is one of a queue's buffers.
type slot struct {
	buffer isa.Buffer
	state  slotState
	// flagID is that of the forward flag while the buffer is queued, and of the back flag once it has been freed.
	flagID int
	// handedBy is the event of the last EnQue.
	handedBy    Event
	allocatedAt *diag.Site
}

const noFlag = -1

type slotState uint8

const (
	free slotState = iota
	allocated
	queued
)

func (s slotState) String() string { return [...]string{"free", "allocated", "queued"}[s] }

// NewQueue is InitBuffer for a TQue: count buffers of bytes each.
func (p *Pipe) NewQueue(name string, position Position, count, bytes int) *Queue {
	return p.queueOf(name, position, p.Reserve(name, position, count, bytes))
}

func (p *Pipe) queueOf(name string, position Position, buffers []isa.Buffer) *Queue {
	q := &Queue{pipe: p, name: name, depth: len(buffers), forward: p.core.placementOf(position).forward}
	for _, buffer := range buffers {
		q.slots = append(q.slots, slot{buffer: buffer, flagID: noFlag})
	}
	p.queues = append(p.queues, q)
	return q
}

// NewBoundQueue is InitBuffer for a TQueBind between two positions.
func NewBoundQueue(a Arena, name string, src, dst Position, count, bytes int) *Queue {
	position, forward := a.Core().binding(src, dst)
	q := a.NewQueue(name, position, count, bytes)
	q.forward = forward
	return q
}

// SetDepth bounds the EnQues that may wait for their DeQue. At first all may.
func (q *Queue) SetDepth(depth int) { q.depth = depth }

// SetND2NZ says that ND2NZ copies of that type fill the queue. Where those go through UB, they end on MTE3.
func (q *Queue) SetND2NZ(dtype tensor.DType) {
	if !isa.Supports(q.pipe.core.Chip(), isa.DataCopyND2NZ, dtype) && q.forward == MTE2_MTE1 {
		q.forward = MTE3_MTE1
	}
}

// AllocTensor takes the next free buffer. The pipe that fills it waits until its last user is done.
func (q *Queue) AllocTensor(dtype tensor.DType) View {
	s := q.nextFreeSlot()
	if s == nil {
		q.fail(diag.QueueMisuse, "call FreeTensor on every path, or give the queue more buffers",
			"AllocTensor on %q can never succeed: it has no free buffer", q.name)
	}
	s.allocatedAt = q.charge(isa.AllocTensor, s)
	s.state = allocated
	s.buffer.FreedAt = nil
	s.buffer.Owed = q.forward.flag()
	q.await(s, q.forward.Back(), "AllocTensor", s.allocatedAt)
	return q.pipe.core.ViewOf(&s.buffer, dtype)
}

func (q *Queue) nextFreeSlot() *slot {
	for range q.slots {
		s := &q.slots[q.next]
		q.next++
		if q.next == len(q.slots) {
			q.next = 0
		}
		if s.state == free {
			return s
		}
	}
	return nil
}

// EnQue hands a buffer on, once the pipe that fills it is done.
func (q *Queue) EnQue(v View) { q.enQue(v, q.forward) }

// EnQueBy is EnQue between other positions than the queue's, which give another event. DeQueBy must name the same.
func (q *Queue) EnQueBy(event Event, v View) { q.enQue(v, q.eventInUB(event)) }

func (q *Queue) enQue(v View, event Event) {
	s := q.slotOf(isa.EnQue, v.buffer)
	if s.state != allocated {
		q.fail(diag.QueueMisuse, "EnQue a tensor once, after AllocTensor",
			"EnQue of %q, which is %s", s.buffer.Name, s.state)
	}
	if len(q.queued) >= q.depth {
		q.fail(diag.QueueMisuse, "DeQue first, or raise the depth",
			"EnQue on %q passes its depth of %d", q.name, q.depth)
	}
	s.state, s.handedBy = queued, event
	q.queued = append(q.queued, s)
	at := q.charge(isa.EnQue, s)
	if event.src() == event.dst() {
		q.pipe.core.machine.PipeBarrier(event.src(), "EnQue", at)
		return
	}
	s.flagID = q.pipe.TakeID(event, s.buffer.Name, at)
	q.pipe.core.machine.HandOn(&s.buffer, event.src(), event.dst(), s.flagID, at)
}

// DeQue takes the oldest buffer that was handed on. The pipe that uses it waits until it is filled.
func (q *Queue) DeQue(dtype tensor.DType) View { return q.deQue(0, q.forward, dtype) }

// DeQueBy is DeQue for a buffer from [Queue.EnQueBy].
func (q *Queue) DeQueBy(event Event, dtype tensor.DType) View {
	return q.deQue(0, q.eventInUB(event), dtype)
}

// DeQueInPlace is DeQue on a queue of depth 0, which keeps no order: the kernel says which buffer it wants.
func (q *Queue) DeQueInPlace(v View) {
	s := q.slotOf(isa.DeQue, v.buffer)
	if s.state != queued {
		q.fail(diag.QueueMisuse, "give every DeQue an EnQue before it", "DeQue of %q, which is %s", s.buffer.Name, s.state)
	}
	q.deQue(slices.Index(q.queued, s), q.forward, v.dtype)
}

func (q *Queue) deQue(place int, event Event, dtype tensor.DType) View {
	if len(q.queued) == 0 {
		q.fail(diag.QueueMisuse, "give every DeQue an EnQue before it", "DeQue on %q, which is empty", q.name)
	}
	s := q.queued[place]
	if s.handedBy != event {
		q.fail(diag.QueueMisuse, "give EnQue and DeQue the same positions",
			"DeQue of %q waits for %s, but its EnQue has set %s", s.buffer.Name, event, s.handedBy)
	}
	remaining := place + copy(q.queued[place:], q.queued[place+1:])
	q.queued = q.queued[:remaining]
	s.state = allocated
	s.buffer.Owed = isa.Flag{}
	at := q.charge(isa.DeQue, s)
	q.await(s, event, "DeQue", at)
	return q.pipe.core.ViewOf(&s.buffer, dtype)
}

// FreeTensor gives a buffer back, once the pipe that uses it is done.
func (q *Queue) FreeTensor(v View) {
	s := q.slotOf(isa.FreeTensor, v.buffer)
	switch s.state {
	case free:
		q.failDoubleFree(s)
	case queued:
		q.fail(diag.QueueMisuse, "DeQue it first", "FreeTensor of %q, which is still queued", s.buffer.Name)
	}
	at := q.charge(isa.FreeTensor, s)
	s.state = free
	s.buffer.FreedAt = at
	if q.forward.src() == q.forward.dst() {
		return
	}
	back := q.forward.Back()
	s.flagID = q.pipe.TakeID(back, s.buffer.Name, at)
	q.pipe.core.machine.SetFlag(back.src(), back.dst(), s.flagID, "FreeTensor", at)
}

// FreeAllEvent waits for the flags of the freed buffers, which gives their ids back.
func (q *Queue) FreeAllEvent() { q.awaitFreed(q.pipe.core.Here()) }

func (q *Queue) awaitFreed(at *diag.Site) {
	for i := range q.slots {
		s := &q.slots[i]
		if s.state == free {
			q.await(s, q.forward.Back(), "FreeAllEvent", at)
		}
	}
}

// await waits for the slot's flag, if it has one.
func (q *Queue) await(s *slot, event Event, call string, at *diag.Site) {
	if s.flagID == noFlag {
		return
	}
	q.pipe.core.machine.WaitFlag(event.src(), event.dst(), s.flagID, call, at)
	q.pipe.releaseID(event, s.flagID)
	s.flagID = noFlag
}

// charge spends the scalar unit's time on a queue call, and returns the call's line.
func (q *Queue) charge(step isa.QueueStep, s *slot) *diag.Site {
	if q.closed {
		q.fail(diag.QueueMisuse, "make the queue again", "%s on %q, whose TPipe has been reset", step, q.name)
	}
	c := q.pipe.core.machine
	at := c.Here()
	c.QueueCall(step, &s.buffer, at)
	return at
}

// close is the queue's share of the pipe's Reset and destructor.
func (q *Queue) close(at *diag.Site) {
	q.awaitFreed(at)
	q.closed = true
	for i := range q.slots {
		s := &q.slots[i]
		if s.state != free {
			q.reportLeak(s)
		}
		s.buffer.FreedAt = at
	}
}
