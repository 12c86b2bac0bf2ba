package pipeline

// A ring is a FIFO that grows, and allocates nothing once it is large enough.
type ring[T any] struct {
	items      []T // its length is a power of two
	head, tail uint
}

func (r *ring[T]) len() int  { return int(r.tail - r.head) }
func (r *ring[T]) front() *T { return &r.items[r.head&uint(len(r.items)-1)] }
func (r *ring[T]) pop()      { r.head++ }

// push makes room at the back, and returns it.
func (r *ring[T]) push() *T {
	if r.len() == len(r.items) {
		r.grow()
	}
	r.tail++
	return &r.items[(r.tail-1)&uint(len(r.items)-1)]
}

func (r *ring[T]) grow() {
	grown := make([]T, max(2, 2*len(r.items)))
	n := r.len()
	for i := range n {
		grown[i] = *r.front()
		r.pop()
	}
	r.items, r.head, r.tail = grown, 0, uint(n)
}

// An agenda is a heap of the moments at which a pipe needs something shared. The earliest comes first; ties go by
// core and then by pipe.
type agenda []appointment

type appointment struct {
	time Time
	core int32
	pipe int32
}

func (a appointment) before(b appointment) bool {
	return a.time < b.time || a.time == b.time && a.core<<3|a.pipe < b.core<<3|b.pipe
}

func (h *agenda) push(a appointment) {
	*h = append(*h, a)
	heap, i := *h, len(*h)-1
	for ; i > 0 && a.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = a
}

func (h *agenda) pop() appointment {
	heap, n := *h, len(*h)-1
	first, last := heap[0], heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(last) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *h = last, heap[:n]
	return first
}
