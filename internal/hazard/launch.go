package hazard

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
)

// A Launch follows the order between the cores of one launch.
type Launch struct {
	cores  []isa.Core
	rivals [numKinds]uint32
	// tensors has no logs for those that are only read.
	tensors []*tensorLogs
	onRace  func(Race)
	board   *crosscore.Board[*knowledge]
	// waits holds, for each core and id, the ordinals of the core's latest cross-core waits on it.
	waits map[[2]int][]int64
	seen  regionSet
}

// knowledge says how far the work of each core is certain to be over. It never changes once made.
type knowledge struct{ of []progress }

type progress struct {
	block int
	clock *clock
}

// includes reports whether p says all that o does.
func (p progress) includes(o progress) bool {
	if o.clock == nil || p == o {
		return true
	}
	if p.clock == nil || p.block != o.block {
		return p.clock != nil && p.block > o.block
	}
	for i, epoch := range o.clock {
		if epoch > p.clock[i] {
			return false
		}
	}
	return true
}

func (p progress) merge(o progress) progress {
	switch {
	case p.includes(o):
		return p
	case o.includes(p):
		return o
	}
	joined := *p.clock
	joined.join(o.clock)
	return progress{p.block, &joined}
}

func (k *knowledge) includes(o *knowledge) bool {
	return o == nil || k == o || k != nil && slices.EqualFunc(k.of, o.of, progress.includes)
}

// merge allocates only if each side knows something that the other does not.
func merge(a, b *knowledge) *knowledge {
	switch {
	case a.includes(b):
		return a
	case b.includes(a):
		return b
	}
	merged := &knowledge{make([]progress, len(a.of))}
	for i := range merged.of {
		merged.of[i] = a.of[i].merge(b.of[i])
	}
	return merged
}

// covers reports whether an access is certain to be over.
func (k *knowledge) covers(l *log, e *entry) bool {
	if k == nil {
		return false
	}
	p := k.of[l.core.index]
	return p.clock != nil && p.block == l.core.block && p.clock[l.pipe] >= e.epoch
}

// NewLaunch starts checking a launch. writable has an element for each GM tensor. onRace gets the races between cores.
func NewLaunch(c *chip.Chip, cores []isa.Core, writable []bool, onRace func(Race)) *Launch {
	l := &Launch{cores: cores, rivals: rivalsOf(isa.Has(c, isa.VectorBarriers)), onRace: onRace,
		tensors: make([]*tensorLogs, len(writable)), board: crosscore.NewBoard(cores, merge), waits: map[[2]int][]int64{}}
	for i, w := range writable {
		if w {
			l.tensors[i] = &tensorLogs{}
		}
	}
	return l
}

// NewCore starts checking one block on the core with that index.
func (l *Launch) NewCore(index, block int) *Core {
	c := &Core{launch: l, index: index, block: block, logs: make([]*memoryLogs, isa.NumSpaces+len(l.tensors))}
	for p := range isa.NumPipes {
		c.epochs[p] = 1
	}
	return c
}

// CrossSet passes on all that is ordered before the end of a pipe's work so far.
func (c *Core) CrossSet(f isa.Flag) {
	var s Signal
	c.Set(f.Src, &s)
	s.clock[isa.S], s.clock[crossWaits] = c.epochs[isa.S], c.epochs[crossWaits]
	c.epochs[isa.S]++
	c.crossSets++
	told := &knowledge{make([]progress, len(c.launch.cores))}
	if c.known != nil {
		copy(told.of, c.known.of)
	}
	told.of[c.index] = told.of[c.index].merge(progress{c.block, new(s.clock)})
	c.launch.board.Set(c.index, f.Mode, f.ID, told)
}

// CrossWait takes in what the other cores passed on, which they must have done by now. It reports whether order
// alone keeps the flag's counter in range: this count's set must follow the wait that made room for it.
func (c *Core) CrossWait(id int) (inRange bool) {
	learnt := c.launch.board.Take(c.index, id)
	c.known = merge(c.known, learnt)
	c.epochs[crossWaits]++
	own := learnt.of[c.index]
	if own.clock != nil && own.block == c.block {
		c.Wait(isa.S, &Signal{*own.clock})
	}

	key := [2]int{c.index, id}
	waits := append(c.launch.waits[key], c.epochs[crossWaits])
	inRange = true
	if len(waits) > crosscore.MaxCount {
		inRange = own.clock != nil && own.clock[crossWaits] >= waits[0]
		waits = waits[1:]
	}
	c.launch.waits[key] = waits
	return inRange
}

// Unconsumed is the count that a core's cross-core flag is left with.
func (l *Launch) Unconsumed(core, id int) int { return len(l.board.Pending(core, id)) }

// Follows reports whether all that c issues from now on comes after an epoch of another core's scalar unit.
func (c *Core) Follows(other *Core, epoch int64) bool {
	return c.known.covers(&log{core: other, pipe: isa.S}, &entry{epoch: epoch})
}
