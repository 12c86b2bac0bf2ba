// Package search looks for the fastest design among too many to try.
//
// A design is a place on each of some axes. A [Search] proposes designs, and is told their times. It moves away from the
// fastest that it knows, along one axis or two. A move that it has seen before, from any design, is expected to do half as
// much again, so gains are combined early and losses are seldom repeated. What it proposes depends only on what it was told.
package search

import (
	"cmp"
	"container/heap"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A Design has an index for each axis, or Open.
type Design []int

// Open leaves a choice to the tiling function.
const Open = -1

func (d Design) key() string {
	key := make([]byte, 0, 64)
	for _, index := range d {
		key = binary.AppendVarint(key, int64(index))
	}
	return string(key)
}

// These weigh a candidate, in the logarithm of time: 0.01 is about 1%.
const (
	trust          = 0.5  // in what a move did before, and in how far a design is behind the best
	perDoubling    = 0.01 // of a move's length
	perFurtherAxis = 0.03
	forPinning     = 0.02
	forNoEffect    = 0.05
	forFailure     = 1.0
)

// leaders is how many of the fastest designs are moved away from, as long as they have neighbours left.
const leaders = 12

// A Search is what is known so far.
type Search struct {
	sizes []int
	tried []*node
	// proposed has each design that was handed out, or is known to equal one.
	proposed map[string]*candidate
	// effects has the logarithm of the factor by which a move last changed the time.
	effects map[move]float64
	// inert says of each axis that the last move along it changed nothing.
	inert []bool
	queue candidates
}

// A node is a design that was tried. at is where it turned out to lie, with Open for an axis that had no bearing.
type node struct {
	asked, at Design
	cost      float64
}

type move struct{ axis, from, to int }

// A candidate is one or two moves from a parent. If it is pinned, it also keeps what the tiling function chose there.
type candidate struct {
	parent   *node
	moves    [2]move
	count    int
	isPinned bool
	score    float64
	// number settles ties.
	number int
}

func (c *candidate) design() Design {
	d := c.parent.asked
	if c.isPinned {
		d = c.parent.at
	}
	d = slices.Clone(d)
	for _, m := range c.moves[:c.count] {
		d[m.axis] = m.to
	}
	return d
}

// candidates are a heap, since only the first few of thousands are wanted.
type candidates []candidate

func (h candidates) Len() int      { return len(h) }
func (h candidates) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h candidates) Less(i, j int) bool {
	return h[i].score < h[j].score || h[i].score == h[j].score && h[i].number < h[j].number
}

func (h *candidates) Push(c any) { *h = append(*h, c.(candidate)) }
func (h *candidates) Pop() any {
	c := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return c
}

// New returns a search over axes of some sizes. It proposes nothing until it has been told of a design.
func New(sizes []int) *Search {
	return &Search{sizes: sizes, proposed: map[string]*candidate{}, effects: map[move]float64{}, inert: make([]bool, len(sizes))}
}

// Tell gives a design's time, or 0 if it failed. at has the nearest index to each choice that was really made.
func (s *Search) Tell(asked, at Design, us float64) {
	n := &node{asked, at, math.Inf(1)}
	if us > 0 {
		n.cost = math.Log(us)
	}
	if c := s.proposed[asked.key()]; c != nil && c.count == 1 && us > 0 && !math.IsInf(c.parent.cost, 1) {
		m := c.moves[0]
		s.effects[m], s.effects[move{m.axis, m.to, m.from}] = n.cost-c.parent.cost, c.parent.cost-n.cost
		if s.inert[m.axis] = n.cost == c.parent.cost; s.inert[m.axis] {
			n.cost += forNoEffect // or such twins would be all the leaders
		}
	}
	s.Exclude(asked)
	after := slices.IndexFunc(s.tried, func(other *node) bool { return other.cost > n.cost })
	if after < 0 {
		after = len(s.tried)
	}
	s.tried = slices.Insert(s.tried, after, n)
}

// Exclude keeps a design from being proposed.
func (s *Search) Exclude(d Design) {
	if s.proposed[d.key()] == nil {
		s.proposed[d.key()] = &candidate{}
	}
}

// Next returns at most n designs, the most promising first. There are none once all within reach have been proposed.
func (s *Search) Next(n int) (designs []Design) {
	for parents := range slices.Chunk(s.tried, leaders) {
		s.queue = s.queue[:0]
		for _, parent := range parents {
			s.addNeighbours(parent)
		}
		for heap.Init(&s.queue); len(s.queue) > 0; {
			c := heap.Pop(&s.queue).(candidate)
			if d := c.design(); s.proposed[d.key()] == nil {
				s.proposed[d.key()] = new(c)
				if designs = append(designs, d); len(designs) == n {
					return designs
				}
			}
		}
	}
	return designs
}

func (s *Search) addNeighbours(parent *node) {
	behind := forFailure
	if !math.IsInf(parent.cost, 1) {
		behind = trust * (parent.cost - s.tried[0].cost)
	}
	// The tiling function may answer a move with a worse choice on another axis.
	isOpen := !slices.Equal(parent.asked, parent.at)
	add := func(c candidate) {
		c.parent, c.score, c.number = parent, behind+c.score, len(s.queue)
		if s.queue = append(s.queue, c); isOpen {
			c.isPinned, c.score, c.number = true, c.score+forPinning, len(s.queue)
			s.queue = append(s.queue, c)
		}
	}
	var short []candidate
	for _, m := range s.movesFrom(parent.at) {
		c := candidate{moves: [2]move{m}, count: 1, score: s.expect(m)}
		if s.inert[m.axis] {
			c.score += forNoEffect
		}
		if add(c); length(m) <= 2 || s.effects[m] < 0 {
			short = append(short, c)
		}
	}
	// Where a memory is full, one size can only grow if another shrinks.
	for i, a := range short {
		for _, b := range short[:i] {
			if a.moves[0].axis != b.moves[0].axis {
				add(candidate{moves: [2]move{a.moves[0], b.moves[0]}, count: 2, score: perFurtherAxis + a.score + b.score})
			}
		}
	}
}

// movesFrom go to the next few places on each axis, then twice as far each time, and to its end.
func (s *Search) movesFrom(at Design) (moves []move) {
	const near = 4
	for axis, from := range at {
		for to := 0; from != Open && to < s.sizes[axis]; to++ {
			m := move{axis, from, to}
			if n := length(m); n > 0 && (n <= near || n&(n-1) == 0 || to == s.sizes[axis]-1) {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

func length(m move) int { return max(m.to-m.from, m.from-m.to) }

// expect guesses a move's effect. One that was never made loses as much as a shorter one in its direction.
func (s *Search) expect(m move) float64 {
	if effect, known := s.effects[m]; known {
		return trust * effect
	}
	guess := perDoubling * float64(bits.Len(uint(length(m)))-1)
	for step := cmp.Compare(m.from, m.to); m.to != m.from; m.to += step {
		if effect, known := s.effects[m]; known {
			return guess + trust*max(effect, 0)
		}
	}
	return guess
}
