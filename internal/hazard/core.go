// Package hazard judges whether two accesses to the same bytes are ordered, whatever the timing.
//
// Each pipe counts epochs, which end at its sets and barriers. A vector clock per pipe says up to which epoch the work
// of every other pipe is certain to be over. An access conflicts with an earlier one whose epoch the clock has not
// reached. Within a core that is checked at once; between cores, in sweeps over the logged GM accesses.
package hazard

import (
	"slices"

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
	// logs has a list for each on-chip memory, and then one for each GM tensor.
	logs  [][]*log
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

func (c *Core) logsOf(b *isa.Buffer) *[]*log {
	if b.Space == isa.GM {
		return &c.logs[isa.NumSpaces+b.Index]
	}
	return &c.logs[b.Space]
}

// Races returns, for each pipe, a race that the instruction would have with that pipe's earlier work. The result is
// valid until the next call.
func (c *Core) Races(in *isa.Instr, footprint []isa.Access) []Race {
	c.races = c.races[:0]
	clock := &c.clocks[in.Pipe]
	for i := range footprint {
		a := &footprint[i]
		for _, l := range *c.logsOf(a.Buffer) {
			if l.newest <= clock[l.pipe] || !c.needsOrder(l, in, a.Mode) {
				continue
			}
			e, shared := l.conflict(a.Region, clock[l.pipe])
			if e != nil && !slices.ContainsFunc(c.races, func(r Race) bool { return r.First.Pipe == l.pipe }) {
				second := Party{c.launch.cores[c.index], c.block, in.Pipe, a.Mode, in.Op, in.Site, a.Buffer, c.epochs[in.Pipe]}
				c.races = append(c.races, Race{l.party(e), second, shared})
			}
		}
	}
	return c.races
}

func (l *log) party(e *entry) Party {
	return Party{l.core.launch.cores[l.core.index], l.core.block, l.pipe, l.mode, e.op, e.site, e.buffer, e.epoch}
}

func conflicting(a, b isa.AccessMode) bool { return a != b || a == isa.Write }

// needsOrder reports whether an access of the instruction must be ordered after the overlapping ones of a log.
func (c *Core) needsOrder(earlier *log, in *isa.Instr, mode isa.AccessMode) bool {
	switch {
	case !conflicting(earlier.mode, mode):
		return false
	case earlier.pipe != in.Pipe:
		return earlier.pipe != isa.S || earlier.mode != isa.Read
	case earlier.mode == isa.Read:
		return false
	}
	switch in.Pipe {
	case isa.V:
		return c.launch.vectorBarriers
	case isa.MTE2, isa.MTE3:
		return mode != isa.Read
	case isa.FIX:
		return mode != earlier.mode // an atomic and a plain store
	case isa.M:
		const orderedByHardware = 10 // fractals of C
		m, n, _ := in.Fractals()
		return mode == isa.Read && m*n < orderedByHardware
	}
	return false
}

// Record logs the accesses of an instruction.
func (c *Core) Record(in *isa.Instr, footprint []isa.Access) {
	for i := range footprint {
		a := &footprint[i]
		var t *tensorLogs
		if a.Buffer.Space == isa.GM {
			if t = c.launch.tensors[a.Buffer.Index]; t == nil {
				continue // nobody writes it
			}
		} else if in.Pipe == isa.S && a.Mode == isa.Read {
			continue // it precedes all that is issued after it
		}

		l := c.logFor(a, in.Pipe, t)
		e := entry{Region: a.Region, epoch: c.epochs[in.Pipe], site: in.Site, buffer: a.Buffer, op: in.Op}
		if t != nil {
			if e.known, e.crossSets = c.known, c.crossSets; l.add(&e) {
				c.launch.logged(t, l)
			}
		} else if l.add(&e) && len(l.entries) >= l.limit {
			l.dropRepeats(&c.launch.seen)
			l.limit = max(32, 3*len(l.entries))
		}
	}
}

func (c *Core) logFor(a *isa.Access, pipe isa.Pipe, t *tensorLogs) *log {
	logs := c.logsOf(a.Buffer)
	for _, l := range *logs {
		if l.pipe == pipe && l.mode == a.Mode {
			return l
		}
	}
	l := &log{core: c, pipe: pipe, mode: a.Mode}
	*logs = append(*logs, l)
	if t != nil {
		t.logs = append(t.logs, l)
	}
	return l
}

// End lets go of what only checks within the core need.
func (c *Core) End() { c.logs, c.races = nil, nil }
