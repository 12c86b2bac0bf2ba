// Package hazard judges whether two accesses to the same bytes are ordered, whatever the timing.
//
// Each pipe counts epochs, which end at its sets and barriers. A vector clock per pipe says up to which epoch the work
// of every other pipe is certain to be over. An access conflicts with an earlier one whose epoch the clock has not
// reached. Within a core that is checked at once; between cores, in sweeps over the logged GM accesses.
package hazard

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// A clock holds one epoch per pipe, and one more. So any three bits are an index.
type clock [isa.All + 1]int64

// byUnitFlag is the epoch up to which pipe M has read its operands.
const byUnitFlag = isa.All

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
	Store Store
	// Signals counts the signals that its core had sent to others by then.
	Signals uint32
	// Heard is the last signal of the other party's core that this one had waited for, if it may have been meant to
	// order the two.
	Heard *Notice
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
	clocks       [isa.All + 1]clock // of which the last is spare
	// logs has an element for each on-chip memory, and then one for each GM tensor. It is nil until one is needed.
	logs []*memoryLogs
	// recent has what is not in the logs yet, and active a bit for each pipe that has touched the core's memories.
	recent [isa.All + 1]recent
	active uint8
	known  *knowledge
	// signals are all that are followed.
	signals []*Signal
	// signalled counts the core's cross-core sets and releases.
	signalled uint32
	// crossWaits counts those that it has passed.
	crossWaits int64
	hasStored  bool
	// fenced is the last epoch of S before the posted stores that may be under way. It is 0 if there are none.
	fenced int64
	// flagLines are the lines whose copies another core has polled.
	flagLines map[*diag.Site]bool
	races     []Race
}

// Block is the number of the core's program.
func (c *Core) Block() int { return c.block }

// Epoch names the present moment of a pipe. Later moments have higher numbers, from 1 on.
func (c *Core) Epoch(p isa.Pipe) int64 { return c.epochs[p&isa.All] }

// Follow must be given a signal before it is first set.
func (c *Core) Follow(s *Signal) { c.signals = append(c.signals, s) }

// Set ends the epoch of a pipe, fills in the signal for the matching Wait, and returns the next epoch.
func (c *Core) Set(src isa.Pipe, s *Signal) int64 {
	src &= isa.All
	s.clock = c.clocks[src]
	s.clock[src] = c.epochs[src]
	c.epochs[src]++
	return c.epochs[src]
}

// Handshake is a Set with its Wait right behind it.
func (c *Core) Handshake(src, dst isa.Pipe) {
	var s Signal
	c.Set(src, &s)
	c.Wait(dst, &s)
}

// Covers reports whether waiting for the signal orders an access.
func (s *Signal) Covers(access *Party) bool { return s.clock[access.Pipe] >= access.Epoch }

// Wait orders what follows on dst after all that came before the signal's Set.
func (c *Core) Wait(dst isa.Pipe, s *Signal) {
	if dst == isa.S {
		c.waitOnAll(s)
	} else {
		c.clocks[dst&isa.All].join(&s.clock)
	}
}

// waitOnAll is because what the scalar unit has waited for precedes all that it issues from now on. Its own stores still
// need a flag.
func (c *Core) waitOnAll(s *Signal) {
	for p := range isa.NumPipes {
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
	for p := range isa.NumPipes {
		c.clocks[p] = c.epochs
	}
	for p := range isa.NumPipes {
		c.epochs[p]++
	}
}

// Awaited reports whether a pipe has waited for an access, so that all which waits for the pipe now follows that too.
func (c *Core) Awaited(by isa.Pipe, access *Party) bool {
	return c.clocks[by][access.Pipe] >= access.Epoch
}

// memoryLogs are a core's logs for one memory or GM tensor.
type memoryLogs struct {
	// kinds has a bit for each kind that has a log.
	kinds uint32
	// newest is the epoch of each log's last entry. Most searches need no more than that.
	newest [numKinds]int64
	of     [numKinds]*log
	// all are in the order of their first accesses. So are the races, and the flags with which auto-sync cures them.
	all []*log
}

func memoryOf(b *isa.Buffer) int {
	if b.Space == isa.GM {
		return isa.NumSpaces + b.Index
	}
	return int(b.Space)
}

func (c *Core) logsOf(b *isa.Buffer) []*log {
	if m := c.logs[memoryOf(b)]; m != nil {
		return m.all
	}
	return nil
}

// Unordered returns a bit for each pipe with earlier work that the instruction may race with. For pipe V that is
// certain, and for the others [Core.Races] tells. use is nil for an instruction without a pattern.
func (c *Core) Unordered(in *isa.Instr, footprint []isa.Access, use *Use) (pipes uint8) {
	onlyGM := false
	if use != nil {
		pipes, onlyGM = c.AmongRecent(use.Pattern)
	} else {
		c.logUnordered(in.Pipe, footprint)
	}
	clock := &c.clocks[in.Pipe&isa.All]
	for i := range footprint {
		a := &footprint[i]
		m := c.logs[memoryOf(a.Buffer)]
		if m == nil || onlyGM && a.Buffer.Space != isa.GM {
			continue
		}
		for kinds := m.unawaited(c.launch.rivals[kindOf(in.Pipe, a.Mode)], clock); kinds != 0; kinds &= kinds - 1 {
			l := m.of[uint(bits.TrailingZeros32(kinds))%numKinds]
			if bit := uint8(1) << (l.pipe & isa.All); pipes&bit == 0 && l.conflict(in, &a.Region, clock[l.pipe&isa.All]) != nil {
				pipes |= bit
			}
		}
	}
	return pipes
}

// unawaited picks those of some kinds that have accesses after a clock.
func (m *memoryLogs) unawaited(kinds uint32, by *clock) uint32 {
	kinds &= m.kinds
	for left := kinds; left != 0; left &= left - 1 {
		if k := uint(bits.TrailingZeros32(left)) % numKinds; m.newest[k] <= by[k>>2] {
			kinds ^= 1 << k
		}
	}
	return kinds
}

// Races returns one race for each pipe that the instruction races with, and a second where the first is of two plain stores
// to GM, which may be harmless. The result is valid until the next call.
func (c *Core) Races(in *isa.Instr, footprint []isa.Access) []Race {
	c.logUnordered(in.Pipe, footprint)
	c.races = c.races[:0]
	for i := range footprint {
		a := &footprint[i]
		for _, l := range c.logsOf(a.Buffer) {
			if c.launch.rivals[kindOf(in.Pipe, a.Mode)]>>kindOf(l.pipe, l.mode)&1 == 0 ||
				slices.ContainsFunc(c.races, func(r Race) bool { return r.First.Pipe == l.pipe && !r.Overwrites() }) {
				continue
			}
			if e := l.conflict(in, &a.Region, c.clocks[in.Pipe][l.pipe]); e != nil {
				c.races = append(c.races, c.race(l, e, in, a, Store{}))
			}
		}
	}
	return c.races
}

// Overwrites reports whether the race is of two plain stores to GM.
func (r *Race) Overwrites() bool {
	return r.First.Mode == isa.Write && r.Second.Mode == isa.Write && r.Second.Buffer.Space == isa.GM
}

func (c *Core) race(l *log, e *entry, in *isa.Instr, a *isa.Access, s Store) Race {
	shared, _ := e.Overlap(a.Region)
	second := Party{Core: c.launch.cores[c.index], Block: c.block, Pipe: in.Pipe, Mode: a.Mode, Op: in.Op, Site: in.Site,
		Buffer: a.Buffer, Epoch: c.epochs[in.Pipe], Store: s, Signals: c.signalled}
	return Race{l.party(e), second, shared}
}

func (l *log) party(e *entry) Party {
	return Party{Core: l.core.launch.cores[l.core.index], Block: l.core.block, Pipe: l.pipe, Mode: l.mode, Op: e.op, Site: e.site,
		Buffer: e.buffer, Epoch: e.epoch, Store: e.store, Signals: e.signals}
}

// Record logs the accesses of an instruction. use is as for [Core.Unordered], and s is what it puts in GM, if anything.
func (c *Core) Record(in *isa.Instr, footprint []isa.Access, use *Use, s Store) {
	if use != nil {
		use.Buffers = [...]*isa.Buffer{in.Dst.Buffer, in.Src0.Buffer, in.Src1.Buffer, in.Src2.Buffer}
		c.Repeat(use, in.Site)
	}
	for i := range footprint {
		a := &footprint[i]
		k := kindOf(in.Pipe, a.Mode)
		switch {
		case a.Buffer.Space == isa.GM:
			if c.launch.tensors[a.Buffer.Index] != nil { // or else nobody writes it
				c.logFor(a.Buffer, k).addInGM(in, a, s)
				c.logs[memoryOf(a.Buffer)].newest[k] = c.Epoch(in.Pipe)
			}
		case use == nil && k != kindOf(isa.S, isa.Read): // which precedes all that is issued after it
			c.logRecent(in.Pipe)
			c.logOnChip(k, &entry{Region: a.Region, epoch: c.Epoch(in.Pipe), site: in.Site, buffer: a.Buffer, op: in.Op})
		}
	}
}

func (c *Core) logOnChip(k kind, e *entry) {
	c.touch(e.buffer, k).addOnChip(e)
	c.logs[e.buffer.Space].newest[k%numKinds], c.recent[k.pipe()].logged = e.epoch, e.epoch
}

func (c *Core) logFor(b *isa.Buffer, k kind) *log {
	m := c.logs[memoryOf(b)]
	if m == nil || m.of[k%numKinds] == nil {
		m = c.addLog(b, k)
	}
	return m.of[k%numKinds]
}

func (c *Core) addLog(b *isa.Buffer, k kind) *memoryLogs {
	m, l := cmp.Or(c.logs[memoryOf(b)], new(memoryLogs)), &log{core: c, pipe: k.pipe(), mode: k.mode(), lo: math.MaxInt}
	if b.Space == isa.GM {
		c.hasStored = c.hasStored || l.mode != isa.Read
		l.tensor = c.launch.tensors[b.Index]
		l.tensor.logs = append(l.tensor.logs, l)
	}
	c.logs[memoryOf(b)], m.kinds, m.of[k], m.all = m, m.kinds|1<<k, l, append(m.all, l)
	return m
}

// End lets go of what only checks within the core need.
func (c *Core) End() {
	for _, m := range c.logs[isa.NumSpaces:] {
		for i := 0; m != nil && i < len(m.all); i++ {
			m.all[i].coarsenFresh(nil, 0)
		}
	}
	for p := range c.recent {
		for u := c.recent[p].takeAll(); u != nil; {
			u = u.unlink()
		}
	}
	c.logs, c.races, c.signals = nil, nil, nil
}
