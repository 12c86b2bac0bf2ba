package hazard

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Store says what an access puts in GM, as far as that decides whether its order among other stores matters.
type Store struct {
	// Constant is the word that a plain store repeats, if IsConstant says that it does so for any data.
	Constant   uint32
	IsConstant bool
	// IgnoresData says that no data can change its bytes, be they one constant or not.
	IgnoresData bool
	// Atomic and Type are those of an atomic store.
	Atomic isa.AtomicMode
	Type   tensor.DType
}

// Commutes reports whether two stores leave the same bytes in either order, but for the rounding of a sum.
func (s Store) Commutes(o Store) bool { return s == o && (s.IsConstant || s.Atomic != isa.AtomicNone) }

func (s Store) rounds() bool { return s.Atomic == isa.AtomicAdd && s.Type.IsFloat() }

// harmless reports whether two unordered stores need no report.
func (l *Launch) harmless(a, b Store) bool {
	return a.Commutes(b) && (!l.Rounding || !a.rounds())
}

// noteStore reports whether a tensor's stores of one mode have to be compared with one another.
func (l *Launch) noteStore(t *tensorLogs, mode isa.AccessMode, s Store) (mayRace bool) {
	stores := &t.stores[mode]
	if !stores.any {
		stores.any, stores.first = true, s
	}
	stores.mayRace = stores.mayRace || !l.harmless(stores.first, s)
	return stores.mayRace
}

// A Rival is an earlier store to GM that nothing orders before an access.
type Rival struct {
	Race
	// Stored are all its bytes.
	Stored isa.Region
}

// RivalStores returns the stores of an access's own mode whose order with it is open and may matter: those of this
// core, and if asked those of the others. The result is valid until the next call.
func (c *Core) RivalStores(in *isa.Instr, a *isa.Access, s Store, ofOthers bool) []Rival {
	t := c.launch.tensors[a.Buffer.Index]
	c.launch.rivalStores = c.launch.rivalStores[:0]
	if !c.launch.noteStore(t, a.Mode, s) {
		return nil
	}
	logs := t.logs
	if !ofOthers {
		logs = c.logsOf(a.Buffer)
	}
	for _, l := range logs {
		ordersItself := l.core == c && l.pipe == in.Pipe && (l.pipe == isa.S || l.pipe == isa.FIX && l.mode == isa.Write)
		if l.mode != a.Mode || ordersItself {
			continue
		}
		c.eachUnordered(l, in.Pipe, a.Region, func(e *entry) bool {
			if !c.launch.harmless(e.store, s) {
				c.launch.rivalStores = append(c.launch.rivalStores, Rival{c.race(l, e, in, a, s), e.Region})
			}
			return true
		})
	}
	return c.launch.rivalStores
}

// UnorderedCopy returns a copy to some bytes of GM, by any core, that the scalar unit has not waited for.
func (c *Core) UnorderedCopy(tensor *isa.Buffer, r isa.Region) (by Party, shared isa.Region, found bool) {
	for _, l := range c.launch.tensors[tensor.Index].logs {
		if l.mode == isa.Read || l.pipe == isa.S || found {
			continue
		}
		c.eachUnordered(l, isa.S, r, func(e *entry) bool {
			by = l.party(e)
			shared, found = e.Overlap(r)
			return false
		})
	}
	return by, shared, found
}

// EachAwaitedStore visits the stores to a tensor, by any core, that are over before what a pipe starts now.
func (c *Core) EachAwaitedStore(tensor *isa.Buffer, p isa.Pipe, visit func(isa.Region)) {
	for _, l := range c.launch.tensors[tensor.Index].logs {
		awaited := c.awaitedOf(l, p)
		for i := 0; l.mode != isa.Read && i < len(l.entries) && l.entries[i].epoch <= awaited; i++ {
			visit(l.entries[i].Region)
		}
	}
}

// eachUnordered visits the entries of any core's log that touch r, and may not be over when a pipe starts its next work.
func (c *Core) eachUnordered(l *log, p isa.Pipe, r isa.Region, visit func(*entry) bool) {
	l.eachOverlap(r, c.awaitedOf(l, p), func(e *entry) bool { return l.core != c && c.known.covers(l, e) || visit(e) })
}

func (c *Core) awaitedOf(l *log, p isa.Pipe) int64 {
	if l.core == c {
		return c.clocks[p][l.pipe]
	}
	return c.known.epochOf(l.core, l.pipe)
}
