package pipeline

// A ring is a FIFO that grows, and allocates nothing once it is large enough.
type ring[T any] struct {
	items      []T // its length is a power of two
	head, tail int
}

func (r *ring[T]) len() int  { return r.tail - r.head }
func (r *ring[T]) front() *T { return r.at(r.head) }

// at returns an item by the number of those pushed before it.
func (r *ring[T]) at(i int) *T { return &r.items[i&(len(r.items)-1)] }

// take removes the first item, which stays valid until the next push.
func (r *ring[T]) take() *T {
	r.head++
	return r.at(r.head - 1)
}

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
