package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// UnitFlags follows the flags that the hardware keeps between Mmad and Fixpipe. It hands the sets and waits that they
// amount to to a function, which times them.
type UnitFlags struct {
	*scope
	units []unitRegion
	// signals has one for each id, since a signal must not move.
	signals []*hazard.Signal
}

// With the unit flag, the hardware keeps a full or empty bit for each part of L0C. The bits of one result flip
// together, so a result is modelled as one hidden flag that goes from M to FIX and back.
type unitRegion struct {
	isa.Region
	// full says that an Mmad has finished here, and no Fixpipe has emptied it yet.
	full bool
	// signalled says that the flag has been set, and not yet waited for.
	signalled bool
	// unread is what the Fixpipes have yet to take, in elements.
	unread int
	id     int
	signal *hazard.Signal
	at     *diag.Site
}

const unitFlagFlips = 3

// UnitFlag is that field of an Mmad or a Fixpipe, and 0 for any other instruction.
func UnitFlag(in *isa.Instr) int {
	switch in.Op {
	case isa.Mmad:
		return in.Mmad.UnitFlag
	case isa.Fixpipe:
		return in.Fixpipe.UnitFlag
	}
	return 0
}

// inL0C is the range of L0C that an Mmad writes or a Fixpipe reads.
func (c *UnitFlags) inL0C(in *Step) isa.Region {
	lo, hi := c.Chip.L0CBytes, 0
	for _, a := range in.Accesses {
		if a.Buffer.Space == isa.L0C {
			lo, hi = min(lo, a.Addr), max(hi, a.End())
		}
	}
	return isa.Span(lo, hi-lo)
}

// Await runs before an instruction that has a unit flag.
func (c *UnitFlags) Await(in *Step, emit func(isa.Op, isa.Flag)) {
	region, found := c.inL0C(in), false
	wantsFull := in.Op == isa.Fixpipe
	for i := range c.units {
		u := &c.units[i]
		if _, ok := u.Overlap(region); !ok {
			continue
		}
		found = true
		if u.full != wantsFull {
			c.failUnitFlag(in, u.at)
		}
		c.wait(in, u, emit)
	}
	if wantsFull && !found {
		c.failUnitFlag(in, nil)
	}
	c.units = slices.DeleteFunc(c.units, func(u unitRegion) bool { return !u.full && !u.signalled })
}

func (c *UnitFlags) wait(in *Step, u *unitRegion, emit func(isa.Op, isa.Flag)) {
	if other := otherSide(in.Pipe); u.signalled {
		u.signalled = false
		c.order.WaitUnitFlag(in.Pipe, other, u.Region, u.signal)
		emit(isa.WaitFlag, isa.Flag{Src: other, Dst: in.Pipe, ID: u.id, Unit: true})
	}
}

func (c *UnitFlags) failUnitFlag(in *Step, flippedAt *diag.Site) {
	f, state := about(in.Instr, diag.Deadlock), "empty, and no Fixpipe empties it"
	if in.Op == isa.Fixpipe {
		state = "full, and no Mmad fills it"
	}
	f.Message = fmt.Sprintf("%s waits for its part of L0C to be %s", in.Op, state)
	f.Remedy = "give UnitFlag 2 to every Mmad of a result but the last, and 3 to the last and to Fixpipe"
	if flippedAt != nil {
		f.Related = []diag.Related{{Message: "the unit flag last flipped here", Site: flippedAt}}
	}
	c.fail(f)
}

// Raise runs after it.
func (c *UnitFlags) Raise(in *Step, emit func(isa.Op, isa.Flag)) {
	if UnitFlag(in.Instr) != unitFlagFlips {
		return
	}
	region := c.inL0C(in)
	if in.Op == isa.Mmad {
		id := 0
		for slices.ContainsFunc(c.units, func(u unitRegion) bool { return u.id == id }) {
			id++
		}
		if id == len(c.signals) {
			c.signals = append(c.signals, new(hazard.Signal))
			c.order.Follow(c.signals[id])
		}
		c.units = append(c.units, unitRegion{Region: region, unread: in.Mmad.M * in.Mmad.N, id: id, signal: c.signals[id]})
		c.flip(in, &c.units[len(c.units)-1], emit)
		return
	}
	for i := range c.units {
		u, p := &c.units[i], &in.Fixpipe
		if _, ok := u.Overlap(region); ok && u.full {
			u.unread -= p.Matrices() * p.MSize * p.NSize
			if u.unread <= 0 || u.isSpannedBy(region) {
				c.flip(in, u, emit)
			}
		}
	}
}

// isSpannedBy reports whether a read goes from the result's start into its last fractal, so that only padding is left.
func (u *unitRegion) isSpannedBy(read isa.Region) bool {
	const fractalBytes = isa.FractalRows * isa.FractalRows * 4
	return read.Addr == u.Addr && read.End() > u.End()-fractalBytes
}

func otherSide(p isa.Pipe) isa.Pipe {
	if p == isa.M {
		return isa.FIX
	}
	return isa.M
}

func (c *UnitFlags) flip(in *Step, u *unitRegion, emit func(isa.Op, isa.Flag)) {
	u.full, u.signalled, u.at = in.Op == isa.Mmad, true, in.Site
	c.order.Set(in.Pipe, u.signal)
	f := isa.Flag{Src: in.Pipe, Dst: otherSide(in.Pipe), ID: u.id, Unit: true}
	emit(isa.SetFlag, f)
}

// Clear empties every result, as a Fixpipe that took the rest of each would.
func (c *UnitFlags) Clear(at *diag.Site, emit func(isa.Op, isa.Flag)) {
	in := &Step{Instr: &isa.Instr{Op: isa.Fixpipe, Pipe: isa.FIX, Site: at}}
	for i := range c.units {
		if u := &c.units[i]; u.full {
			c.wait(in, u, emit)
			c.flip(in, u, emit)
		}
	}
}

func (c *UnitFlags) checkConsumed() {
	for i := range c.units {
		if u := &c.units[i]; u.full {
			c.Report(diag.Finding{Kind: diag.FlagUnpaired, Site: u.at, Pipe: isa.M.String(), Instruction: isa.Mmad.String(),
				Message: "the unit flag of this result is still set when the kernel ends, and will hold up the next one's Mmad",
				Remedy:  "take all of the result with a Fixpipe that has UnitFlag 3"}, nil)
		}
	}
}
