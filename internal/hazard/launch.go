package hazard

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
)

// A Launch follows the order between the cores of one launch.
type Launch struct {
	cores          []isa.Core
	vectorBarriers bool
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

func merge(a, b *knowledge) *knowledge {
	if a == nil || a == b {
		return b
	}
	merged := &knowledge{slices.Clone(a.of)}
	for i, theirs := range b.of {
		switch mine := &merged.of[i]; {
		case theirs.clock == nil || theirs == *mine:
		case mine.clock == nil || theirs.block > mine.block:
			*mine = theirs
		case theirs.block == mine.block:
			joined := *mine.clock
			joined.join(theirs.clock)
			mine.clock = &joined
		}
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
	l := &Launch{cores: cores, vectorBarriers: isa.Has(c, isa.VectorBarriers), onRace: onRace,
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
	c := &Core{launch: l, index: index, block: block, logs: make([][]*log, isa.NumSpaces+len(l.tensors))}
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
	own := &knowledge{make([]progress, len(c.launch.cores))}
	own.of[c.index] = progress{c.block, &s.clock}
	c.launch.board.Set(c.index, f.Mode, f.ID, merge(c.known, own))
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

// tensorLogs are all cores' logs for one writable GM tensor.
type tensorLogs struct {
	logs []*log
	// fresh counts the entries since the last sweep, and kept those that were left then.
	fresh, kept int
}

func (l *Launch) logged(t *tensorLogs) {
	const leastBatch = 4096
	if t.fresh++; t.fresh < max(leastBatch, t.kept) {
		return
	}
	l.sweep(t)
	// From now on these entries can only be the earlier of two accesses, so what they knew no longer matters.
	t.fresh, t.kept = 0, 0
	for _, log := range t.logs {
		log.dropRepeats(&l.seen)
		log.coarsen()
		for i := range log.entries {
			log.entries[i].known = nil
		}
		log.swept = len(log.entries)
		t.kept += log.swept
	}
}

// Finish reports the races between cores that have not been reported yet.
func (l *Launch) Finish() {
	for _, t := range l.tensors {
		if t != nil {
			l.sweep(t)
		}
	}
}

type sweepItem struct {
	addr, end int
	log       *log
	entry     *entry
	fresh     bool
}

// sweep compares the entries of different cores whose ranges meet, in order of address.
func (l *Launch) sweep(t *tensorLogs) {
	if len(t.logs) == 0 || !slices.ContainsFunc(t.logs, func(other *log) bool { return other.core != t.logs[0].core }) {
		return
	}
	items := make([]sweepItem, 0, t.kept+t.fresh)
	for _, log := range t.logs {
		for i := range log.entries {
			e := &log.entries[i]
			items = append(items, sweepItem{e.Addr, e.End(), log, e, i >= log.swept})
		}
	}
	slices.SortFunc(items, func(a, b sweepItem) int { return cmp.Compare(a.addr, b.addr) })

	var open [isa.Atomic + 1][]*sweepItem
	for i := range items {
		b := &items[i]
		for mode := range open {
			if !conflicting(isa.AccessMode(mode), b.log.mode) {
				continue
			}
			open[mode] = slices.DeleteFunc(open[mode], func(a *sweepItem) bool { return a.end <= b.addr })
			for _, a := range open[mode] {
				if l.compare(a, b) {
					break // one race an access is enough, and keeps a broken kernel from taking quadratic time
				}
			}
		}
		open[b.log.mode] = append(open[b.log.mode], b)
	}
}

func (l *Launch) compare(a, b *sweepItem) (raced bool) {
	if a.log.core == b.log.core || !a.fresh && !b.fresh ||
		b.entry.known.covers(a.log, a.entry) || a.entry.known.covers(b.log, b.entry) {
		return false
	}
	shared, ok := a.entry.Overlap(b.entry.Region)
	if ok {
		l.onRace(Race{a.log.party(a.entry), b.log.party(b.entry), shared})
	}
	return ok
}
