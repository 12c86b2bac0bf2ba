// Package crosscore pairs cross-core sets with their waits. The timing engine passes times through it, and the race
// checker passes what each core knows.
package crosscore

import "github.com/aicoresim/aicoresim/isa"

// IDs is the number of cross-core flags of a core, and MaxCount the highest value of a flag's counter.
const (
	IDs      = 16
	MaxCount = 15
)

// A Board holds the counters of a launch. Each count carries a T, merged from the sets that raised it.
type Board[T any] struct {
	cores   []isa.Core
	merge   func(a, b T) T
	sets    map[sender][]T
	arrived map[round]int // how many of a round's senders have a set in sets
	counts  map[counter][]T
}

type sender struct {
	core, id int
	mode     isa.CrossMode
	among    uint8
}

// A round is named by its first sender.
type round sender

type counter struct{ core, id int }

// NewBoard returns a board for the cores, which other calls name by their index.
func NewBoard[T any](cores []isa.Core, merge func(a, b T) T) *Board[T] {
	return &Board[T]{cores: cores, merge: merge,
		sets: map[sender][]T{}, arrived: map[round]int{}, counts: map[counter][]T{}}
}

// Set records a set. If that completes a round, it returns the cores whose counter rose.
func (b *Board[T]) Set(core int, f isa.Flag, value T) (raised []int) {
	id := f.ID
	if IsMessage(id) {
		return b.deliver(core, id, value)
	}
	from, to := b.parties(core, f.Mode)
	if f.Among > 0 {
		from, to = from[:f.Among], to[:f.Among]
	}
	me, r := sender{core, id, f.Mode, f.Among}, round{from[0], id, f.Mode, f.Among}
	if b.sets[me] = append(b.sets[me], value); len(b.sets[me]) == 1 {
		b.arrived[r]++
	}
	if b.arrived[r] < len(from) {
		return nil
	}
	merged := b.sets[me][0]
	for _, c := range from {
		s := sender{c, id, f.Mode, f.Among}
		merged = b.merge(merged, b.sets[s][0])
		if b.sets[s] = b.sets[s][1:]; len(b.sets[s]) == 0 {
			b.arrived[r]--
		}
	}
	for _, c := range to {
		b.counts[counter{c, id}] = append(b.counts[counter{c, id}], merged)
	}
	return to
}

// parties gives the cores that must all set, and those whose counters then rise.
func (b *Board[T]) parties(core int, mode isa.CrossMode) (from, to []int) {
	me := b.cores[core]
	for i, c := range b.cores {
		switch {
		case mode != isa.CrossAll && c.Group != me.Group:
		case c.Kind == me.Kind:
			from = append(from, i)
		default:
			to = append(to, i)
		}
	}
	if mode != isa.CrossGroup {
		to = from
	}
	return from, to
}

// Pending returns the counts that the core has yet to take, oldest first.
func (b *Board[T]) Pending(core, id int) []T { return b.counts[counter{core, id}] }

// Take removes the oldest pending count, which must exist.
func (b *Board[T]) Take(core, id int) T {
	pending := b.Pending(core, id)
	b.counts[counter{core, id}] = pending[1:]
	return pending[0]
}

// Each visits the values of all sets and counts that have yet to be taken, in no fixed order.
func (b *Board[T]) Each(visit func(T)) {
	for _, values := range b.sets {
		for _, v := range values {
			visit(v)
		}
	}
	for _, values := range b.counts {
		for _, v := range values {
			visit(v)
		}
	}
}

// The ids that SyncAll takes.
const (
	SyncAmongCubes = 11 + iota
	SyncToCube
	SyncToVectors
	SyncAmongVectors
)
