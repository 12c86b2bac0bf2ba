// Package critical finds the critical path of a launch, and the causes of its time.
//
// Each moment of an event (issued, started, ended, done) was fixed by one earlier moment, so the moments form a tree.
// The critical path leads from the last of them back to the root. A [Follower] builds that tree from links (link.go),
// folds what is past into totals (fold.go), and at the end gives a [Path] whose time is split by [Cause] and stack
// (split.go). Package traces puts that into words.
package critical

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// foldEvery is the number of events between folds, to which a fold adds for the links that it had to keep.
const foldEvery = 1 << 15

// A Follower is a listener that follows the critical path.
//
// Nobody knows which chain of events is the critical one until the launch ends. But only a few events can still be
// referred to at any time, so the follower now and then folds the chains that lead to those into totals, and drops
// all else. Its memory does not grow with the run.
type Follower struct {
	// Timeline, if there is one, is of the same launch. The path gets its steps on it.
	Timeline *record.Timeline

	chip      *chip.Chip
	cores     []coreChains
	untilFold int
	// crossed is the time up to which cross-core waits have been settled.
	crossed pipeline.Time
}

// coreChains has one core's links, and those among them that events to come may refer to.
type coreChains struct {
	isa.Core
	links map[int64]*link
	loops loopWatch
	// started is when the core was launched, and last its event that is done last.
	started pipeline.Time
	last    *link
	block   int

	// recent has each pipe's last links, whose starts make room in its FIFO; lastWork and drained its work that
	// started last and that is done last; and leftByBlock those of the block before.
	recent            [isa.NumPipes][]*link
	lastWork, drained [isa.NumPipes]*link
	leftByBlock       []*link
	// unpaired has an index if just one of that event and the one before it has come. Pipes settle out of order.
	unpaired  map[int64]bool
	sets      map[int64]*link
	crossSets map[int][]*link
	// trailed is the set of a unit flag that each pipe has passed, with no work since.
	trailed [isa.NumPipes]*link
}

// Begin forgets any earlier launch.
func (f *Follower) Begin(c *chip.Chip, cores []isa.Core) {
	f.chip, f.cores, f.untilFold, f.crossed = c, nil, foldEvery, 0
	for _, core := range cores {
		f.cores = append(f.cores, newCoreChains(core))
	}
}

func newCoreChains(core isa.Core) coreChains {
	return coreChains{
		Core:      core,
		links:     map[int64]*link{},
		unpaired:  map[int64]bool{},
		sets:      map[int64]*link{},
		crossSets: map[int][]*link{},
		loops:     loopWatch{lines: map[loopLine]*lastRun{}},
	}
}

// Event links e to the events that fixed its times.
func (f *Follower) Event(e *pipeline.Event) {
	c, in := &f.cores[e.Core], e.Instr
	if e.Block != c.block {
		c.block, c.leftByBlock = e.Block, c.pipeEnds()
	}
	if e.Index == 0 {
		c.started = e.IssueStart
	}
	var previous *link
	if recent := c.recent[in.Pipe]; len(recent) > 0 {
		previous = recent[len(recent)-1]
	}
	l := newLink(e, previous)
	l.serialisers = c.loops.see(in)
	l.drawn = f.Timeline != nil && f.Timeline.Keeps(e)
	c.add(l)

	switch in.Op {
	case isa.SetFlag:
		c.sets[l.index] = l
	case isa.WaitFlag:
		if in.Flag.Unit {
			c.trailed[in.Pipe] = c.sets[e.Signal.Index]
		}
		delete(c.sets, e.Signal.Index)
	case isa.CrossCoreSetFlag:
		if crosscore.IsMessage(in.Flag.ID) {
			c.sets[l.index] = l
		} else {
			c.crossSets[in.Flag.ID] = append(c.crossSets[in.Flag.ID], l)
		}
	case isa.CrossCoreWaitFlag:
		f.crossed = max(f.crossed, e.End)
		if crosscore.IsMessage(in.Flag.ID) {
			delete(f.cores[e.Signal.Core].sets, e.Signal.Index)
		}
	}
	f.untilFold--
	if f.untilFold <= 0 {
		f.fold()
	}
}

func (c *coreChains) add(l *link) {
	doneLater := func(than *link) bool { return than == nil || l.times[pipeline.Done] >= than.times[pipeline.Done] }
	c.links[l.index] = l
	c.recent[l.pipe] = append(c.recent[l.pipe], l)
	if doneLater(c.last) {
		c.last = l
	}
	if l.role == record.Working {
		if set := c.trailed[l.pipe]; set != nil {
			l.trail(set)
			c.trailed[l.pipe] = nil
		}
		c.lastWork[l.pipe] = l
		if doneLater(c.drained[l.pipe]) {
			c.drained[l.pipe] = l
		}
	}
	for _, i := range [...]int64{l.index, l.index + 1} {
		if c.unpaired[i] {
			delete(c.unpaired, i)
		} else {
			c.unpaired[i] = true
		}
	}
}

// pipeEnds lists what the pipes did last. Some entries may be nil.
func (c *coreChains) pipeEnds() []*link {
	ends := slices.Concat(c.lastWork[:], c.drained[:])
	for _, recent := range c.recent {
		ends = append(ends, recent[max(len(recent)-1, 0):]...)
	}
	return ends
}

// live lists the links of a core that events to come may refer to.
func (f *Follower) live(c *coreChains) []*link {
	live := slices.Concat(c.pipeEnds(), c.leftByBlock, c.trailed[:], []*link{c.last})
	for p, recent := range c.recent {
		c.recent[p] = slices.Clone(recent[max(len(recent)-f.chip.Timing.FIFODepth, 0):])
		live = append(live, c.recent[p]...)
	}
	for next := range c.unpaired {
		live = append(live, c.links[next-1])
	}
	for _, set := range c.sets {
		live = append(live, set)
	}
	for id, sets := range c.crossSets {
		// Of the sets that are past, only as many can be unconsumed as a counter holds.
		past := 0
		for past < len(sets) && sets[past].times[pipeline.Done] < f.crossed {
			past++
		}
		c.crossSets[id] = slices.Delete(sets, 0, max(past-2*crosscore.MaxCount, 0))
		live = append(live, c.crossSets[id]...)
	}
	return slices.DeleteFunc(live, func(l *link) bool { return l == nil })
}
