package machine

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A flag is one between two pipes that the core has used.
type flag struct {
	plan  pipeline.FlagPlan
	state check.PipeFlag
}

// usedFlag returns nil for any other. It takes a flag in parts, because only then does Go keep it in registers.
func (c *Core) usedFlag(src, dst isa.Pipe, id int) *flag {
	if src > isa.All || dst > isa.All || uint(id) >= uint(len(c.pipeFlags[src][dst])) {
		return nil
	}
	return c.pipeFlags[src][dst][id]
}

// newFlag validates a flag at its first use.
func (c *Core) newFlag(op isa.Op, src, dst isa.Pipe, id int, at *diag.Site) *flag {
	named := isa.Flag{Src: src, Dst: dst, ID: id}
	c.validate(c.sync(op, src, named, "", at))
	if c.pipeFlags[src][dst] == nil {
		c.pipeFlags[src][dst] = make([]*flag, c.Chip.EventIDs)
	}
	f := &flag{plan: c.stream.PlanFlag(src, dst, id)}
	c.pipeFlags[src][dst][id] = f
	c.checks.Flags.Add(&f.state, named)
	return f
}

// sync prepares one of the instructions of [isa.FormSync].
func (c *Core) sync(op isa.Op, pipe isa.Pipe, f isa.Flag, call string, at *diag.Site) *isa.Instr {
	in := &c.own
	in.Op, in.Pipe, in.Site, in.Flag, in.Call = op, pipe, at, f, call
	return in
}

// SetFlag executes a set. call names the library call that it belongs to, if any.
func (c *Core) SetFlag(src, dst isa.Pipe, id int, call string, at *diag.Site) {
	c.set(src, dst, id, call, nil, at)
}

// HandOn is the SetFlag of an EnQue, with which a queue passes a buffer to the next pipe.
func (c *Core) HandOn(buffer *isa.Buffer, src, dst isa.Pipe, id int, at *diag.Site) {
	c.set(src, dst, id, isa.EnQue.String(), buffer, at)
}

func (c *Core) set(src, dst isa.Pipe, id int, call string, buffer *isa.Buffer, at *diag.Site) {
	f := c.usedFlag(src, dst, id)
	if f == nil {
		f = c.newFlag(isa.SetFlag, src, dst, id, at)
	}
	c.checks.Flags.Set(&f.state, call, buffer, at)
	c.stream.AddSet(&f.plan, call, at)
	c.count(at)
}

// WaitFlag executes a wait. Its set must come before it in the program.
func (c *Core) WaitFlag(src, dst isa.Pipe, id int, call string, at *diag.Site) {
	f := c.usedFlag(src, dst, id)
	if f == nil {
		f = c.newFlag(isa.WaitFlag, src, dst, id, at)
	}
	c.checks.Flags.Wait(&f.state, at)
	c.stream.AddWait(&f.plan, call, at)
	c.count(at)
}

// PipeBarrier executes a barrier on one pipe or on all.
func (c *Core) PipeBarrier(p isa.Pipe, call string, at *diag.Site) {
	in := c.sync(isa.PipeBarrier, p, isa.Flag{Src: p}, call, at)
	if c.validBarriers>>p&1 == 0 {
		c.validate(in)
		c.validBarriers |= 1 << p
	}
	if p == isa.V && !isa.Has(c.Chip, isa.VectorBarriers) {
		return // it compiles to nothing
	}
	if p == isa.All {
		in.Pipe = isa.S
		c.checks.Hazards().Fence()
	}
	c.checks.Flags.Barrier(p, call, at)
	c.stream.Add(in)
	c.count(at)
}

// FreeFlag returns the lowest id of a pair of pipes that is not set.
func (c *Core) FreeFlag(f isa.Flag, at *diag.Site) int {
	for id := f.ID; id < c.Chip.EventIDs; id++ {
		used := c.usedFlag(f.Src, f.Dst, id)
		if used == nil {
			used = c.newFlag(isa.SetFlag, f.Src, f.Dst, id, at)
		}
		if !used.state.IsSet() {
			return id
		}
	}
	c.Fail(diag.Finding{Kind: diag.EventExhausted, Site: at, Remedy: "use fewer buffers",
		Message: fmt.Sprintf("all %d ids of %s are set", c.Chip.EventIDs, f)})
	return 0
}

// Handshake is a set with its wait right behind it, as the compiler and the library emit. It needs no id of the kernel's.
func (c *Core) Handshake(src, dst isa.Pipe, call string, at *diag.Site) {
	id := c.Chip.EventIDs - 1
	if f := c.usedFlag(src, dst, id); f != nil && f.state.IsSet() {
		id++
	}
	c.checks.Flags.Handshake(src, dst, at)
	c.stream.AddFlag(isa.SetFlag, src, dst, id, call, at)
	c.stream.AddFlag(isa.WaitFlag, src, dst, id, call, at)
}
