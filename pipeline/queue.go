package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A ring is a FIFO that grows, and allocates nothing once it is large enough.
type ring[T any] struct {
	items      []T // its length is a power of two
	head, tail int
}

func (r *ring[T]) len() int    { return r.tail - r.head }
func (r *ring[T]) at(i int) *T { return &r.items[(r.head+i)&(len(r.items)-1)] }
func (r *ring[T]) front() *T   { return &r.items[r.head&(len(r.items)-1)] }
func (r *ring[T]) back() *T    { return r.at(r.len() - 1) }
func (r *ring[T]) pop()        { r.head++ }

// push makes room at the back, and returns it. It is written so that it can be inlined.
func (r *ring[T]) push() *T {
	if r.tail-r.head == len(r.items) {
		// Each item now stands twice, and so is still where its index points.
		r.items = append(r.items[:len(r.items):len(r.items)], r.items...)
		if r.items == nil {
			r.items = make([]T, 2)
		}
	}
	r.tail++
	return &r.items[(r.tail-1)&(len(r.items)-1)]
}

// An agenda is a heap of the moments at which a pipe needs something shared. The earliest comes first; ties go by
// core and then by pipe.
type agenda []appointment

type appointment struct {
	time Time
	who  int // the core, then the pipe
}

func appointmentOf(t Time, core int, p isa.Pipe) appointment {
	return appointment{t, core<<pipeBits | int(p)}
}

func (a appointment) core() int      { return a.who >> pipeBits }
func (a appointment) pipe() isa.Pipe { return isa.Pipe(a.who & (1<<pipeBits - 1)) }

// before is 1 if a comes before b, and else 0. It takes no branch, since the host could not predict one.
func (a appointment) before(b appointment) int {
	return int(uint64(a.time-b.time+Time(a.who-b.who)>>63) >> 63)
}

func (h *agenda) push(a appointment) {
	*h = append(*h, a)
	h.raise(len(*h)-1, a)
}

// raise puts a in the hole at i, or above it.
func (h agenda) raise(i int, a appointment) {
	for ; i > 0 && a.before(h[(i-1)/2]) == 1; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = a
}

func (h *agenda) pop() appointment {
	heap, n := *h, len(*h)-1
	first, hole := heap[0], 0
	for child := 1; child < n; child = 2*hole + 1 {
		child += heap[child+1].before(heap[child])
		heap[hole], hole = heap[child], child
	}
	heap.raise(hole, heap[n])
	*h = heap[:n]
	return first
}
