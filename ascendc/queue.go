package ascendc

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A TQue passes buffers from one pipe to the next, and back. Its calls never hold up the program: they do
// bookkeeping, and emit the flags between the two pipes of its position, such as MTE2 and V for VECIN.
type TQue[T Element] struct{ q *queue }

// NewTQue declares a TQue and calls InitBuffer for it: num buffers of bytes each, rounded up to 32 B. Two give double
// buffering.
func NewTQue[T Element](pipe *TPipe, name string, position TPosition, num, bytes int) TQue[T] {
	if position == VECCALC {
		pipe.k.fail(diag.Parameter, "use a TBuf", "VECCALC joins no two pipes, so it has no queues")
	}
	q := &queue{pipe: pipe, name: name, dtype: tensor.DTypeOf[T](), depth: num}
	buffers := pipe.initBuffer(name, position, num, bytes)
	q.forward = pipe.k.placementOf(position).forward
	for _, b := range buffers {
		q.slots = append(q.slots, slot{buffer: b, id: noID})
	}
	pipe.queues = append(pipe.queues, q)
	return TQue[T]{q}
}

// NewTQueBind makes a queue between two positions. VECIN to VECOUT, or back, is for data that passes through UB
// untouched, and VECOUT to A1, B1 or C1 for a vector result that goes to the cube. A1 to A2, B1 to B2 and C1 to C2 are
// the TQue of the second position, and CO1 to CO2 is that of the first.
func NewTQueBind[T Element](pipe *TPipe, name string, src, dst TPosition, num, bytes int) TQue[T] {
	position, forward := pipe.k.binding(src, dst)
	t := NewTQue[T](pipe, name, position, num, bytes)
	t.q.forward = forward
	return t
}

// WithDepth bounds the EnQues that may wait for their DeQue, as TQue's template argument does. Without it, all may.
func (t TQue[T]) WithDepth(depth int) TQue[T] {
	t.q.depth = depth
	return t
}

// WithND2NZ is for an A1 or B1 queue that is filled by ND2NZ copies. Where those go through UB, it waits for MTE3.
func (t TQue[T]) WithND2NZ() TQue[T] {
	if !isa.Supports(t.q.pipe.k.Chip(), isa.DataCopyND2NZ, t.q.dtype) && t.q.forward == MTE2_MTE1 {
		t.q.forward = MTE3_MTE1
	}
	return t
}

// AllocTensor takes the next free buffer. The pipe that fills it waits until its last user is done.
func (t TQue[T]) AllocTensor() LocalTensor[T] { return LocalTensor[T]{t.q.alloc()} }

// EnQue hands a buffer on, once the pipe that fills it is done.
func (t TQue[T]) EnQue(tensor LocalTensor[T]) { t.q.enqueue(tensor.v.buffer) }

// DeQue takes the oldest buffer that was handed on. The pipe that uses it waits until it is filled.
func (t TQue[T]) DeQue() LocalTensor[T] { return LocalTensor[T]{t.q.dequeue()} }

// FreeTensor gives a buffer back, once the pipe that uses it is done.
func (t TQue[T]) FreeTensor(tensor LocalTensor[T]) { t.q.free(tensor.v.buffer) }

// FreeAllEvent waits for the flags of the freed buffers, which gives their ids back.
func (t TQue[T]) FreeAllEvent() { t.q.awaitFreed(t.q.pipe.k.core.Here()) }

type queue struct {
	pipe    *TPipe
	name    string
	dtype   tensor.DType
	forward HardEvent
	depth   int
	slots   []slot
	next    int     // where the search for a free slot starts
	queued  []*slot // oldest first
	closed  bool
}

const noID = -1

type slot struct {
	buffer isa.Buffer
	state  slotState
	// id is that of the forward flag while the buffer is queued, and of the back flag once it has been freed.
	id      int
	allocAt *diag.Site
}

type slotState uint8

const (
	free slotState = iota
	allocated
	queued
)

func (s slotState) String() string { return [...]string{"free", "allocated", "queued"}[s] }

func (q *queue) view(s *slot) view {
	return q.pipe.k.view(&s.buffer, s.buffer.Addr, q.dtype)
}

// call charges the scalar unit for a queue call on a slot.
func (q *queue) call(step isa.QueueStep, s *slot) *diag.Site {
	c := q.pipe.k.core
	if q.closed {
		q.fail(diag.QueueMisuse, "make the queue again", "%s on %q, whose TPipe has been reset", step, q.name)
	}
	at := c.Here()
	c.QueueCall(step, &s.buffer, at)
	return at
}

func (q *queue) signal(s *slot, event HardEvent, call string, at *diag.Site) {
	if event == withinV {
		if s.state == queued {
			q.pipe.k.core.PipeBarrier(isa.V, call, at)
		}
		return
	}
	s.id = q.pipe.takeID(event, s.buffer.Name, at)
	if s.state == queued {
		q.pipe.k.core.HandOn(&s.buffer, event.src(), event.dst(), s.id, at)
	} else {
		q.pipe.k.core.SetFlag(event.src(), event.dst(), s.id, call, at)
	}
}

func (q *queue) await(s *slot, event HardEvent, call string, at *diag.Site) {
	if s.id != noID {
		q.pipe.k.core.WaitFlag(event.src(), event.dst(), s.id, call, at)
		q.pipe.releaseID(event, s.id)
		s.id = noID
	}
}

func (q *queue) alloc() view {
	for range q.slots {
		s := &q.slots[q.next]
		if q.next++; q.next == len(q.slots) {
			q.next = 0
		}
		if s.state == free {
			s.allocAt = q.call(isa.AllocTensor, s)
			s.state, s.buffer.FreedAt, s.buffer.Owed = allocated, nil, q.forward.flag()
			q.await(s, q.forward.back(), "AllocTensor", s.allocAt)
			return q.view(s)
		}
	}
	q.fail(diag.QueueMisuse, "call FreeTensor on every path, or give the queue more buffers",
		"AllocTensor on %q can never succeed: it has no free buffer", q.name)
	return view{}
}

func (q *queue) enqueue(b *isa.Buffer) {
	s := q.slotOf("EnQue", b)
	if s.state != allocated {
		q.fail(diag.QueueMisuse, "EnQue a tensor once, after AllocTensor", "EnQue of %q, which is %s", b.Name, s.state)
	}
	if len(q.queued) >= q.depth {
		q.fail(diag.QueueMisuse, "DeQue first, or raise the depth", "EnQue on %q passes its depth of %d", q.name, q.depth)
	}
	s.state, q.queued = queued, append(q.queued, s)
	q.signal(s, q.forward, "EnQue", q.call(isa.EnQue, s))
}

func (q *queue) dequeue() view {
	if len(q.queued) == 0 {
		q.fail(diag.QueueMisuse, "give every DeQue an EnQue before it", "DeQue on %q, which is empty", q.name)
	}
	s := q.queued[0]
	s.state, q.queued = allocated, q.queued[:copy(q.queued, q.queued[1:])]
	s.buffer.Owed = isa.Flag{}
	q.await(s, q.forward, "DeQue", q.call(isa.DeQue, s))
	return q.view(s)
}

func (q *queue) free(b *isa.Buffer) {
	s := q.slotOf("FreeTensor", b)
	switch c := q.pipe.k.core; s.state {
	case free:
		c.Fail(diag.Finding{Kind: diag.DoubleFree, Site: c.Here(), Message: fmt.Sprintf("FreeTensor of %q, which is free already", b.Name),
			Related: []diag.Related{{Message: "freed here", Site: b.FreedAt}}, Remedy: "free each tensor once"})
	case queued:
		q.fail(diag.QueueMisuse, "DeQue it first", "FreeTensor of %q, which is still queued", b.Name)
	}
	s.state, b.FreedAt = free, q.call(isa.FreeTensor, s)
	q.signal(s, q.forward.back(), "FreeTensor", b.FreedAt)
}

func (q *queue) slotOf(call string, b *isa.Buffer) *slot {
	if b == nil {
		kind := diag.QueueMisuse
		if call == "FreeTensor" {
			kind = diag.DoubleFree
		}
		q.fail(kind, "take the tensor from AllocTensor or DeQue", "%s on %q is given a tensor that was never allocated", call, q.name)
	}
	if b.Index >= len(q.slots) || &q.slots[b.Index].buffer != b {
		q.fail(diag.QueueMisuse, "give a tensor to the queue that it came from", "%s on %q is given %q, which is not one of its buffers", call, q.name, b.Name)
	}
	return &q.slots[b.Index]
}

// fail ends the launch, and says who holds the queue's buffers.
func (q *queue) fail(kind diag.Kind, remedy, format string, args ...any) {
	c := q.pipe.k.core
	f := diag.Finding{Kind: kind, Site: c.Here(), Message: fmt.Sprintf(format, args...), Remedy: remedy}
	for i := range q.slots {
		if s := &q.slots[i]; s.state != free {
			f.Related = append(f.Related, diag.Related{Site: s.allocAt,
				Message: fmt.Sprintf("%q was allocated here, and is still %s", s.buffer.Name, s.state)})
		}
	}
	c.Fail(f)
}

func (q *queue) awaitFreed(at *diag.Site) {
	for i := range q.slots {
		if s := &q.slots[i]; s.state == free {
			q.await(s, q.forward.back(), "FreeAllEvent", at)
		}
	}
}

// close is the queue's share of TPipe's Reset and destructor.
func (q *queue) close(at *diag.Site) {
	q.awaitFreed(at)
	q.closed = true
	for i := range q.slots {
		s := &q.slots[i]
		if s.state != free {
			q.pipe.k.core.Report(diag.Finding{Kind: diag.Leak, Site: s.allocAt, Remedy: "call DeQue and FreeTensor on every path",
				Message: fmt.Sprintf("%q, allocated here, is still %s when its TPipe ends", s.buffer.Name, s.state)}, nil)
		}
		s.buffer.FreedAt = at
	}
}
