package pipeline

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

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

// An agenda lists the moments at which a pipe needs something shared. The earliest comes first; ties go by core and
// then by pipe. It is short, and a new entry is among the latest, so a sorted list is faster than a heap.
type agenda struct {
	list  []appointment
	first int
}

type appointment struct {
	time Time
	who  int // the core, then the pipe
}

func appointmentOf(t Time, core int, p isa.Pipe) appointment {
	return appointment{t, core<<pipeBits | int(p)}
}

func (a appointment) core() int      { return a.who >> pipeBits }
func (a appointment) pipe() isa.Pipe { return isa.Pipe(a.who & (1<<pipeBits - 1)) }

func (g *agenda) empty() bool { return g.first == len(g.list) }

func (g *agenda) push(a appointment) {
	if len(g.list) == cap(g.list) && g.first > len(g.list)/2 {
		g.list, g.first = g.list[:copy(g.list, g.list[g.first:])], 0
	}
	g.list = append(g.list, a)
	due := g.list[g.first:]
	place := 0
	for n := uint(len(due)); n > 1; n -= n / 2 {
		// It takes no branch, since the host could not predict one.
		place += int(n/2) & int((due[place+int(n/2)-1].time-a.time)>>63)
	}
	for due[place].time == a.time && due[place].who < a.who {
		place++
	}
	copy(due[place+1:], due[place:])
	due[place] = a
}

func (g *agenda) cancel(a appointment) {
	i := g.first + slices.Index(g.list[g.first:], a)
	g.list = slices.Delete(g.list, i, i+1)
}

func (g *agenda) pop() appointment {
	g.first++
	return g.list[g.first-1]
}
