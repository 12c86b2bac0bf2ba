package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// Flags follows a core's flags and barriers in program order. Its calls take flags that are valid. They take them in
// parts, because only then does Go keep them in registers.
type Flags struct {
	*scope
	byPipes [isa.All + 1][isa.All + 1][]flag
	// orderedAt is where each pipe last waited for each other one.
	orderedAt [isa.NumPipes][isa.NumPipes]*diag.Site
	// barriers has the last one that the author put on each pipe.
	barriers [isa.NumPipes]barrier
	// issued counts each pipe's instructions that have operands.
	issued [isa.All + 1]int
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
	// setIn and waitedIn are the epochs of the setting pipe right after the last set, and at the last wait.
	setIn, waitedIn int64
	// spansWork says that the setting pipe was given work between the two.
	spansWork bool
	workAtSet int
}

func (c *Flags) flag(src, dst isa.Pipe, id int) *flag {
	flags := &c.byPipes[src&isa.All][dst&isa.All]
	if *flags == nil {
		*flags = make([]flag, c.Chip.EventIDs)
	}
	return &(*flags)[id]
}

// IsSet reports whether a flag has been set, and not yet waited for.
func (c *Flags) IsSet(src, dst isa.Pipe, id int) bool {
	flags := c.byPipes[src&isa.All][dst&isa.All]
	return flags != nil && flags[id].sets > 0
}

// Set follows a SetFlag. call names the library call that it belongs to, and buffer what it hands on, if any.
func (c *Flags) Set(src, dst isa.Pipe, id int, call string, buffer *isa.Buffer, at *diag.Site) {
	state := c.flag(src, dst, id)
	if state.sets > 0 {
		c.reportDoubleSet(isa.Flag{Src: src, Dst: dst, ID: id}, state, call, at)
	}
	state.sets++
	state.setAt, state.setBy, state.buffer = at, call, buffer
	c.order.Set(src, &state.signal)
	state.setIn, state.workAtSet = c.order.Epoch(src), c.issued[src&isa.All]
}

func (c *Flags) reportDoubleSet(f isa.Flag, state *flag, call string, at *diag.Site) {
	c.Report(about(&isa.Instr{Op: isa.SetFlag, Pipe: f.Src, Site: at}, diag.FlagDoubleSet), func(d *diag.Finding) {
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

// Wait follows a WaitFlag. Its set must come before it in the program.
func (c *Flags) Wait(src, dst isa.Pipe, id int, at *diag.Site) {
	state := c.flag(src, dst, id)
	if state.sets == 0 {
		c.failNeverSet(isa.Flag{Src: src, Dst: dst, ID: id}, state, at)
	}
	state.sets--
	state.waitedAt, state.workBefore, c.orderedAt[src][dst] = at, c.issued[dst&isa.All], at
	state.waitedIn, state.spansWork = c.order.Epoch(src), c.issued[src&isa.All] > state.workAtSet
	c.order.Wait(dst, &state.signal)
}

func (c *Flags) failNeverSet(f isa.Flag, state *flag, at *diag.Site) {
	d := about(&isa.Instr{Op: isa.WaitFlag, Pipe: f.Dst, Site: at}, diag.Deadlock)
	d.Message = fmt.Sprintf("%s waits for %s id %d, which %s has not set", f.Dst, f, f.ID, f.Src)
	d.Remedy = fmt.Sprintf("call SetFlag(%s, %d) before this wait; in a loop, once before the first round too", f, f.ID)
	if state.setAt != nil {
		d.Related = []diag.Related{{Message: "it was last set here", Site: state.setAt},
			{Message: "and this wait consumed that", Site: state.waitedAt}}
	}
	c.fail(d)
}

// Handshake follows a set with its wait right behind it.
func (c *Flags) Handshake(src, dst isa.Pipe, at *diag.Site) {
	c.order.Handshake(src, dst)
	c.orderedAt[src][dst] = at
}

// Barrier follows a PipeBarrier. call is empty for one that the author wrote.
func (c *Flags) Barrier(p isa.Pipe, call string, at *diag.Site) {
	switch {
	case p == isa.All:
		for src := range c.orderedAt {
			for dst := range c.orderedAt[src] {
				c.orderedAt[src][dst] = at
			}
		}
	case call == "":
		c.barriers[p] = barrier{at, c.order.Epoch(p)}
	}
	c.order.Barrier(p)
}

func (c *Flags) checkConsumed() {
	for src := range c.byPipes {
		for dst, flags := range c.byPipes[src] {
			for id := range flags {
				if flags[id].sets > 0 {
					c.reportUnpaired(isa.Flag{Src: isa.Pipe(src), Dst: isa.Pipe(dst), ID: id}, &flags[id])
				}
			}
		}
	}
}

func (c *Flags) reportUnpaired(f isa.Flag, state *flag) {
	d := diag.Finding{Kind: diag.FlagUnpaired, Site: state.setAt, Pipe: f.Src.String(), Instruction: isa.SetFlag.String()}
	c.Report(d, func(d *diag.Finding) {
		d.Message = fmt.Sprintf("%s id %d is still set when the kernel ends, and will disturb the next one", f, f.ID)
		d.Remedy = fmt.Sprintf("call WaitFlag(%s, %d) before returning", f, f.ID)
		if state.buffer != nil {
			d.Instruction, d.Remedy = state.setBy, "give every EnQue its DeQue"
		}
	})
}
