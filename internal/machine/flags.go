package machine

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// flagState follows a core's flags in program order.
type flagState struct {
	byPipes [isa.All + 1][isa.All + 1][]flag
	// orderedAt is where each pipe last waited for each other one.
	orderedAt [isa.NumPipes][isa.NumPipes]*diag.Site
	// barriers has the last one that the author put on each pipe.
	barriers [isa.NumPipes]barrier
}

type barrier struct {
	at *diag.Site
	// epoch is the one that it ended.
	epoch int64
}

type flag struct {
	sets            int
	signal          hazard.Signal
	setAt, waitedAt *diag.Site
	// setBy is the library call that last set it, if any. buffer is the one that it hands on, if any.
	setBy  string
	buffer *isa.Buffer
	// workBefore counts the instructions of the waiting pipe before the last wait.
	workBefore int
}

// flag finds a flag's state. Only the first use of a pair of pipes, or an id out of range, needs validation. Flags are
// passed in parts because only then does Go keep them in registers.
func (c *Core) flag(op isa.Op, src, dst isa.Pipe, id int, at *diag.Site) *flag {
	flags := &c.flags.byPipes[src&isa.All][dst&isa.All]
	if uint(id) >= uint(len(*flags)) || src > isa.All {
		c.validate(c.sync(op, src, isa.Flag{Src: src, Dst: dst, ID: id}, "", at))
		*flags = make([]flag, c.Chip.EventIDs)
	}
	return &(*flags)[id]
}

// sync prepares one of the instructions of [isa.FormSync].
func (c *Core) sync(op isa.Op, pipe isa.Pipe, f isa.Flag, call string, at *diag.Site) *isa.Instr {
	in := &c.own
	in.Op, in.Pipe, in.Site, in.Flag, in.Call = op, pipe, at, f, call
	return in
}

// SetFlag executes a set. call names the library call that it belongs to, if any.
func (c *Core) SetFlag(src, dst isa.Pipe, id int, call string, at *diag.Site) {
	state := c.flag(isa.SetFlag, src, dst, id, at)
	if state.sets > 0 {
		c.reportDoubleSet(isa.Flag{Src: src, Dst: dst, ID: id}, state, call, at)
	}
	state.sets++
	state.setAt, state.setBy, state.buffer = at, call, nil
	c.order.Set(src, &state.signal)
	c.stream.AddFlag(isa.SetFlag, src, dst, id, call, at)
	c.count(at)
}

// HandOn is the SetFlag of an EnQue, with which a queue passes a buffer to the next pipe.
func (c *Core) HandOn(buffer *isa.Buffer, src, dst isa.Pipe, id int, at *diag.Site) {
	c.SetFlag(src, dst, id, isa.EnQue.String(), at)
	c.flag(isa.SetFlag, src, dst, id, at).buffer = buffer
}

func (c *Core) reportDoubleSet(f isa.Flag, state *flag, call string, at *diag.Site) {
	c.Report(about(c.sync(isa.SetFlag, f.Src, f, call, at), diag.FlagDoubleSet), func(d *diag.Finding) {
		d.Message = fmt.Sprintf("%s id %d is set again with no wait between; the chip may lose one and hang", f, f.ID)
		d.Related = []diag.Related{{Message: "set before here", Site: state.setAt}}
		d.Remedy = "wait for the first set, or use another id"
		if call != "" || state.setBy != "" {
			d.Remedy = "queues use this event too: take ids from the TPipe, with FetchEventID or AllocEventID"
		}
		if state.setBy == "TPipe" {
			d.Remedy = "a TPipe keeps ids 0 to 2 of this event set: wait before setting one, or take another with AllocEventID. " +
				"Reset hands those three out again, so Destroy the pipe and make a new one instead"
		}
	})
}

// WaitFlag executes a wait. Its set must come before it in the program.
func (c *Core) WaitFlag(src, dst isa.Pipe, id int, call string, at *diag.Site) {
	state := c.flag(isa.WaitFlag, src, dst, id, at)
	if state.sets == 0 {
		c.failNeverSet(isa.Flag{Src: src, Dst: dst, ID: id}, state, at)
	}
	state.sets--
	state.waitedAt, state.workBefore, c.flags.orderedAt[src][dst] = at, c.issued[dst&isa.All], at
	c.order.Wait(dst, &state.signal)
	c.stream.AddFlag(isa.WaitFlag, src, dst, id, call, at)
	c.count(at)
}

func (c *Core) failNeverSet(f isa.Flag, state *flag, at *diag.Site) {
	d := about(c.sync(isa.WaitFlag, f.Dst, f, "", at), diag.Deadlock)
	d.Message = fmt.Sprintf("%s waits for %s id %d, which %s has not set", f.Dst, f, f.ID, f.Src)
	d.Remedy = fmt.Sprintf("call SetFlag(%s, %d) before this wait; in a loop, once before the first round too", f, f.ID)
	if state.setAt != nil {
		d.Related = []diag.Related{{Message: "it was last set here", Site: state.setAt},
			{Message: "and this wait consumed that", Site: state.waitedAt}}
	}
	c.Fail(d)
}

// PipeBarrier executes a barrier on one pipe or on all.
func (c *Core) PipeBarrier(p isa.Pipe, call string, at *diag.Site) {
	in := c.sync(isa.PipeBarrier, p, isa.Flag{Src: p}, call, at)
	c.validate(in)
	switch {
	case p == isa.All:
		in.Pipe = isa.S
		for src := range c.flags.orderedAt {
			for dst := range c.flags.orderedAt[src] {
				c.flags.orderedAt[src][dst] = at
			}
		}
	case p == isa.V && !isa.Has(c.Chip, isa.VectorBarriers):
		return // it compiles to nothing
	case call == "":
		c.flags.barriers[p] = barrier{at, c.order.Epoch(p)}
	}
	c.order.Barrier(p)
	c.stream.Add(in)
	c.count(at)
}

// FreeFlag returns the lowest id of a pair of pipes that is not set.
func (c *Core) FreeFlag(f isa.Flag, at *diag.Site) int {
	for ; f.ID < c.Chip.EventIDs; f.ID++ {
		if c.flag(isa.SetFlag, f.Src, f.Dst, f.ID, at).sets == 0 {
			return f.ID
		}
	}
	c.Fail(diag.Finding{Kind: diag.EventExhausted, Site: at, Remedy: "use fewer buffers",
		Message: fmt.Sprintf("all %d ids of %s are set", c.Chip.EventIDs, f)})
	return 0
}

// Handshake is a set with its wait right behind it, as the compiler and the library emit. It needs no id of the kernel's.
func (c *Core) Handshake(src, dst isa.Pipe, call string, at *diag.Site) {
	id := c.Chip.EventIDs - 1
	if flags := c.flags.byPipes[src][dst]; flags != nil && flags[id].sets > 0 {
		id++
	}
	c.order.Handshake(src, dst)
	c.stream.AddFlag(isa.SetFlag, src, dst, id, call, at)
	c.stream.AddFlag(isa.WaitFlag, src, dst, id, call, at)
	c.flags.orderedAt[src][dst] = at
}

func (c *Core) checkFlagsConsumed() {
	for src := range c.flags.byPipes {
		for dst, flags := range c.flags.byPipes[src] {
			for id := range flags {
				if flags[id].sets > 0 {
					c.reportUnpaired(isa.Flag{Src: isa.Pipe(src), Dst: isa.Pipe(dst), ID: id}, &flags[id])
				}
			}
		}
	}
	c.checkUnitFlagsConsumed()
}

func (c *Core) reportUnpaired(f isa.Flag, state *flag) {
	d := diag.Finding{Kind: diag.FlagUnpaired, Site: state.setAt, Pipe: f.Src.String(), Instruction: isa.SetFlag.String()}
	c.Report(d, func(d *diag.Finding) {
		d.Message = fmt.Sprintf("%s id %d is still set when the kernel ends, and will disturb the next one", f, f.ID)
		if d.Remedy = fmt.Sprintf("call WaitFlag(%s, %d) before returning", f, f.ID); state.buffer != nil {
			d.Instruction, d.Remedy = state.setBy, "give every EnQue its DeQue"
		}
	})
}
