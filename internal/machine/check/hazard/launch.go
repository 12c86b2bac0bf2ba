package hazard

import (
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/isa"
)

// Rules say which races between cores the sweeps report. The zero value is all that can change a value by more than
// its rounding.
type Rules struct {
	// OnlyWithinCores turns the sweeps off.
	OnlyWithinCores bool
	// OverwritesAreAsked leaves the races of two plain stores to [Core.RivalStores].
	OverwritesAreAsked bool
	// Rounding makes a race of atomic additions of floats, whose order decides the last bit.
	Rounding bool
}

// A Launch follows the order between the cores of one launch.
type Launch struct {
	Rules
	cores []isa.Core
	// running has the latest block of each core, and releases that core's newest releases.
	running    []*Core
	releases   [][]*Release
	rivals     [numKinds]uint32
	maxEntries int
	// tensors has no logs for those that are only read.
	tensors []*tensorLogs
	onRace  func(Race) bool
	board   *crosscore.Board[*knowledge]
	// waits holds, for each core and id, the ordinals of the core's latest cross-core waits on it.
	waits map[[2]int][]int64

	// patterns counts those that have been made.
	patterns uint

	// Working memory.
	seen        entrySet
	cuts        cuts
	rivalStores []Rival
}

// knowledge says how far the work of each core is certain to be over. It never changes once made.
type knowledge struct{ of []progress }

type progress struct {
	block int
	clock *clock
	// copied and posted are the epochs of the core's last copy, and of its last posted store, that have been polled.
	// They cover only the lines that store flags.
	copied, posted int64
	// crossWaits counts those that the core had passed.
	crossWaits int64
	notice     *Notice
}

func (p *progress) flagEpoch(pipe isa.Pipe) *int64 {
	if pipe == isa.S {
		return &p.posted
	}
	return &p.copied
}

// A Notice is a signal from one core to others, for reports.
type Notice struct {
	At *diag.Site
	// Call names the library call that it belongs to, if any.
	Call string
	Pipe isa.Pipe
	// ThroughGM tells a store that was polled from a cross-core set.
	ThroughGM bool
	// AfterStores says that its core had stored to GM before.
	AfterStores bool
	// Ordinal counts the signals of its core, from 1.
	Ordinal uint32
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
	return p.copied >= o.copied && p.posted >= o.posted && p.crossWaits >= o.crossWaits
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
	if o.notice.Ordinal > p.notice.Ordinal {
		p.notice = o.notice
	}
	return progress{p.block, &joined, max(p.copied, o.copied), max(p.posted, o.posted), max(p.crossWaits, o.crossWaits), p.notice}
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

// epochOf gives the epoch up to which a pipe of another core is certain to be done.
func (k *knowledge) epochOf(c *Core, pipe isa.Pipe) int64 {
	switch {
	case k == nil || k.of[c.index].clock == nil || k.of[c.index].block < c.block:
		return 0
	case k.of[c.index].block > c.block:
		return math.MaxInt64 // it had ended when that block took its core
	}
	return k.of[c.index].clock[pipe]
}

// covers reports whether an access is certain to be over.
func (k *knowledge) covers(l *log, e *entry) bool {
	if k.epochOf(l.core, l.pipe) >= e.epoch {
		return true
	}
	if k == nil || l.core.flagLines == nil {
		return false
	}
	p := &k.of[l.core.index]
	return p.block == l.core.block && *p.flagEpoch(l.pipe) >= e.epoch && l.core.flagLines[e.site]
}

// heardFrom returns the last signal of a core's that has arrived, if any.
func (k *knowledge) heardFrom(c *Core) *Notice {
	if k == nil || k.of[c.index].block != c.block {
		return nil
	}
	return k.of[c.index].notice
}

// NewLaunch starts checking a launch. writable has an element for each GM tensor. onRace gets the races between cores,
// and says whether it reported one.
func NewLaunch(c *chip.Chip, cores []isa.Core, writable []bool, onRace func(Race) (reported bool)) *Launch {
	l := &Launch{cores: cores, rivals: rivalsOf(isa.Has(c, isa.VectorBarriers)), onRace: onRace, maxEntries: MaxEntries,
		running: make([]*Core, len(cores)), releases: make([][]*Release, len(cores)),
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
	l.running[index] = c
	return c
}

// CrossSet passes on all that is ordered before the end of a pipe's work so far.
func (c *Core) CrossSet(f isa.Flag, call string, at *diag.Site) {
	over := new(Signal)
	c.Set(f.Src, over)
	over.clock[isa.S] = c.epochs[isa.S]
	c.epochs[isa.S]++
	c.signalled++
	notice := &Notice{At: at, Call: call, Pipe: f.Src, AfterStores: c.hasStored, Ordinal: c.signalled}
	c.launch.board.Set(c.index, f, c.tell(c.known, progress{clock: &over.clock, crossWaits: c.crossWaits, notice: notice}))
}

// tell adds a core's own progress to what it knew of the others.
func (c *Core) tell(known *knowledge, own progress) *knowledge {
	told := &knowledge{make([]progress, len(c.launch.cores))}
	if known != nil {
		copy(told.of, known.of)
	}
	own.block = c.block
	told.of[c.index] = told.of[c.index].merge(own)
	return told
}

// learn orders all that the core issues from now on after what it is told, of its own work too.
func (c *Core) learn(told *knowledge) {
	c.known = merge(c.known, told)
	if own := told.of[c.index]; own.clock != nil && own.block == c.block {
		c.Wait(isa.S, &Signal{clock: *own.clock})
	}
}

// CrossWait takes in what the other cores passed on, which they must have done by now. It reports whether order
// alone keeps the flag's counter in range: this count's set must follow the wait that made room for it.
func (c *Core) CrossWait(id int) (inRange bool) {
	learnt := c.launch.board.Take(c.index, id)
	c.learn(learnt)
	c.crossWaits++
	own := learnt.of[c.index]

	key := [2]int{c.index, id}
	waits := append(c.launch.waits[key], c.crossWaits)
	inRange = true
	if len(waits) > crosscore.MaxCount {
		inRange = own.clock != nil && own.crossWaits >= waits[0]
		waits = waits[1:]
	}
	c.launch.waits[key] = waits
	return inRange
}

// Unconsumed is the count that a core's cross-core flag is left with.
func (l *Launch) Unconsumed(core, id int) int { return len(l.board.Pending(core, id)) }

// Follows reports whether all that c issues from now on comes after an epoch of another core's scalar unit.
func (c *Core) Follows(other *Core, epoch int64) bool {
	return c.known.epochOf(other, isa.S) >= epoch
}
