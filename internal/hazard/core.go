// Package hazard judges whether two accesses to the same bytes are ordered, whatever the timing.
//
// Each pipe counts epochs, which end at its sets and barriers. A vector clock per pipe says up to which epoch the work
// of every other pipe is certain to be over. An access conflicts with an earlier one whose epoch the clock has not
// reached. Within a core that is checked at once; between cores, in sweeps over the logged GM accesses.
package hazard

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A clock holds one epoch per pipe. Its last element counts the cross-core waits that the core has passed.
type clock [isa.NumPipes + 1]int64

const crossWaits = isa.NumPipes

func (c *clock) join(o *clock) {
	// Written out, because every wait does this and Go does not unroll.
	c[0], c[1], c[2], c[3] = max(c[0], o[0]), max(c[1], o[1]), max(c[2], o[2]), max(c[3], o[3])
	c[4], c[5], c[6], c[7] = max(c[4], o[4]), max(c[5], o[5]), max(c[6], o[6]), max(c[7], o[7])
}

// A Party is one side of a race.
type Party struct {
	Core   isa.Core
	Block  int
	Pipe   isa.Pipe
	Mode   isa.AccessMode
	Op     isa.Op
	Site   *diag.Site
	Buffer *isa.Buffer
	// Epoch is that of its pipe, as [Core.Epoch] gave it then.
	Epoch int64
}

// A Race is two accesses that nothing orders. First is the one that was executed first, as far as that is known.
type Race struct {
	First, Second Party
	// Shared is the first run of bytes that both touch.
	Shared isa.Region
}

// A Signal is what a set carries to its wait.
type Signal struct{ clock clock }

// A Core follows the order within one block's run on one core.
type Core struct {
	launch       *Launch
	index, block int
	epochs       clock
	clocks       [isa.NumPipes]clock
	// logs has an element for each on-chip memory, and then one for each GM tensor. It is nil until one is needed.
	logs  []*memoryLogs
	known *knowledge
	// crossSets counts the core's cross-core sets.
	crossSets uint32
	races     []Race
}

// Epoch names the present moment of a pipe. Later moments have higher numbers, from 1 on.
func (c *Core) Epoch(p isa.Pipe) int64 { return c.epochs[p] }

// Set ends the epoch of a pipe, and fills in the signal for the matching Wait.
func (c *Core) Set(src isa.Pipe, s *Signal) {
	s.clock = c.clocks[src]
	s.clock[src] = c.epochs[src]
	c.epochs[src]++
}

// Wait orders what follows on dst after all that came before the signal's Set.
func (c *Core) Wait(dst isa.Pipe, s *Signal) {
	c.clocks[dst].join(&s.clock)
	if dst != isa.S {
		return
	}
	// What the scalar unit has waited for precedes all that it issues from now on. Its own stores still need a flag.
	for p := range c.clocks {
		c.clocks[p].join(&s.clock)
	}
}

// Barrier orders a pipe, or with [isa.All] every pipe, after the earlier work.
func (c *Core) Barrier(p isa.Pipe) {
	if p != isa.All {
		c.clocks[p][p] = c.epochs[p]
		c.epochs[p]++
		return
	}
	for p := range c.clocks {
		c.clocks[p] = c.epochs
	}
	for p := range c.clocks {
		c.epochs[p]++
	}
}

// Awaited reports whether a pipe has waited for an access, so that all which waits for the pipe now follows that too.
func (c *Core) Awaited(by isa.Pipe, access *Party) bool {
	return c.clocks[by][access.Pipe] >= access.Epoch
}

// memoryLogs are a core's logs for one memory or GM tensor.
type memoryLogs struct {
	all []*log
	of  [isa.All + 1][isa.Atomic + 1]*log
}

func memoryOf(b *isa.Buffer) int {
	if b.Space == isa.GM {
		return isa.NumSpaces + b.Index
	}
	return int(b.Space)
}

// logOf returns the log that an access belongs in, if that has been made.
func (c *Core) logOf(a *isa.Access, pipe isa.Pipe) *log {
	if m := c.logs[memoryOf(a.Buffer)]; m != nil {
		return m.of[pipe&isa.All][a.Mode]
	}
	return nil
}

func (c *Core) newLog(a *isa.Access, pipe isa.Pipe) *log {
	m := &c.logs[memoryOf(a.Buffer)]
	if *m == nil {
		*m = new(memoryLogs)
	}
	l := &log{core: c, pipe: pipe, mode: a.Mode}
	if a.Buffer.Space != isa.GM {
		l.needless = pipe == isa.S && a.Mode == isa.Read // it precedes all that is issued after it
	} else if l.tensor = c.launch.tensors[a.Buffer.Index]; l.tensor != nil {
		l.tensor.logs = append(l.tensor.logs, l)
	} else {
		l.needless = true // nobody writes it
	}
	(*m).all, (*m).of[pipe][a.Mode] = append((*m).all, l), l
	for _, other := range (*m).all {
		if c.needsOrder(other, l) {
			l.rivals = append(l.rivals, other)
		}
		if other != l && c.needsOrder(l, other) {
			other.rivals = append(other.rivals, l)
		}
	}
	return l
}

// Unordered returns a bit for each pipe with earlier work that the instruction would race with.
func (c *Core) Unordered(in *isa.Instr, footprint []isa.Access) (pipes uint8) {
	return c.search(in, footprint, false)
}

// Races returns one race for each of those pipes. The result is valid until the next call.
func (c *Core) Races(in *isa.Instr, footprint []isa.Access) []Race {
	c.races = c.races[:0]
	c.search(in, footprint, true)
	return c.races
}

func (c *Core) search(in *isa.Instr, footprint []isa.Access, describe bool) (pipes uint8) {
	clock := &c.clocks[in.Pipe]
	for i := range footprint {
		a := &footprint[i]
		own := c.logOf(a, in.Pipe)
		if own == nil {
			own = c.newLog(a, in.Pipe)
		}
		for _, l := range own.rivals {
			pipe := l.pipe & isa.All
			if l.newest <= clock[pipe] || pipes>>pipe&1 == 1 || a.Addr >= l.hi || pipe == isa.M && orderedByCube(in) {
				continue
			}
			if e := l.conflict(a.Region, clock[pipe]); e != nil {
				if pipes |= 1 << pipe; describe {
					c.races = append(c.races, c.race(l, e, in, a))
				}
			}
		}
	}
	return pipes
}

func (c *Core) race(l *log, e *entry, in *isa.Instr, a *isa.Access) Race {
	shared, _ := e.Overlap(a.Region)
	return Race{l.party(e), Party{c.launch.cores[c.index], c.block, in.Pipe, a.Mode, in.Op, in.Site, a.Buffer, c.epochs[in.Pipe]}, shared}
}

func (l *log) party(e *entry) Party {
	return Party{l.core.launch.cores[l.core.index], l.core.block, l.pipe, l.mode, e.op, e.site, e.buffer, e.epoch}
}

func conflicting(a, b isa.AccessMode) bool { return a != b || a == isa.Write }

// needsOrder reports whether an access of one log must be ordered after the overlapping ones of another.
func (c *Core) needsOrder(earlier, later *log) bool {
	switch {
	case !conflicting(earlier.mode, later.mode):
		return false
	case earlier.pipe != later.pipe:
		return earlier.pipe != isa.S || earlier.mode != isa.Read
	case earlier.mode == isa.Read:
		return false
	}
	switch later.pipe {
	case isa.V:
		return c.launch.vectorBarriers
	case isa.MTE2, isa.MTE3:
		return later.mode != isa.Read
	case isa.FIX:
		return later.mode != earlier.mode // an atomic and a plain store
	case isa.M:
		return later.mode == isa.Read
	}
	return false
}

// orderedByCube reports whether an instruction is an Mmad so large that the hardware keeps it behind the last one.
func orderedByCube(in *isa.Instr) bool {
	const fractalsOfC = 10
	m, n, _ := in.Fractals()
	return in.Pipe == isa.M && m*n >= fractalsOfC
}

// Record logs the accesses of an instruction.
func (c *Core) Record(in *isa.Instr, footprint []isa.Access) {
	for i := range footprint {
		a := &footprint[i]
		l := c.logOf(a, in.Pipe)
		if l == nil {
			l = c.newLog(a, in.Pipe)
		}
		switch {
		case l.needless || !l.add(a, in):
		case l.tensor != nil:
			c.launch.logged(l.tensor, l)
		case len(l.entries) >= l.limit:
			l.dropRepeats(&c.launch.seen)
			l.limit = max(16, 4*len(l.entries))
		}
	}
}

// End lets go of what only checks within the core need.
func (c *Core) End() { c.logs, c.races = nil, nil }
