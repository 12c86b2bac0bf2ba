package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// Flags follows a core's flags and barriers in program order.
type Flags struct {
	*scope
	// used has those that the core has used, by source, destination and id.
	used []*PipeFlag
	// orderedAt is where each pipe last waited for each other one.
	orderedAt [isa.All + 1][isa.All + 1]*diag.Site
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

// A PipeFlag is the state of one flag between two pipes.
type PipeFlag struct {
	isa.Flag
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
	// workAtSet and workAtWait count the instructions of the setting pipe before the two.
	workAtSet, workAtWait int
}

// Add starts to follow a valid flag, whose state is kept by the caller.
func (c *Flags) Add(f *PipeFlag, named isa.Flag) {
	f.Flag = named
	place, _ := slices.BinarySearchFunc(c.used, f, func(a, b *PipeFlag) int {
		return cmp.Or(cmp.Compare(a.Src, b.Src), cmp.Compare(a.Dst, b.Dst), a.ID-b.ID)
	})
	c.used = slices.Insert(c.used, place, f)
	c.order.Follow(&f.signal)
}

// IsSet reports whether the flag has been set, and not yet waited for.
func (f *PipeFlag) IsSet() bool { return f.sets > 0 }

// Set follows a SetFlag. call names the library call that it belongs to, and buffer what it hands on, if any.
func (c *Flags) Set(f *PipeFlag, call string, buffer *isa.Buffer, at *diag.Site) {
	if f.sets > 0 {
		c.reportDoubleSet(f, call, at)
	}
	src := f.Src & isa.All
	f.sets++
	f.setAt, f.setBy, f.buffer = at, call, buffer
	f.setIn, f.workAtSet = c.order.Set(src, &f.signal), c.issued[src]
}

func (c *Flags) reportDoubleSet(f *PipeFlag, call string, at *diag.Site) {
	c.Report(about(&isa.Instr{Op: isa.SetFlag, Pipe: f.Src, Site: at}, diag.FlagDoubleSet), func(d *diag.Finding) {
		d.Message = fmt.Sprintf("%s id %d is set again with no wait between; the chip may lose one and hang", f, f.ID)
		d.Related = []diag.Related{{Message: "set before here", Site: f.setAt}}
		d.Remedy = "wait for the first set, or use another id"
		if call != "" || f.setBy != "" {
			d.Remedy = "queues use this event too: take ids from the TPipe, with FetchEventID or AllocEventID"
		}
		if f.setBy == "TPipe" {
			d.Remedy = "a TPipe keeps ids 0 to 2 of this event set: wait before setting one, or take another with AllocEventID. " +
				"Reset hands those three out again, so Destroy the pipe and make a new one instead"
		}
	})
}

// Wait follows a WaitFlag. Its set must come before it in the program.
func (c *Flags) Wait(f *PipeFlag, at *diag.Site) {
	if f.sets == 0 {
		c.failNeverSet(f, at)
		return
	}
	src, dst := f.Src&isa.All, f.Dst&isa.All
	f.sets--
	f.waitedAt, c.orderedAt[src][dst] = at, at
	f.workBefore, f.workAtWait, f.waitedIn = c.issued[dst], c.issued[src], c.order.Epoch(src)
	c.order.Wait(dst, &f.signal)
}

func (c *Flags) failNeverSet(f *PipeFlag, at *diag.Site) {
	d := about(&isa.Instr{Op: isa.WaitFlag, Pipe: f.Dst, Site: at}, diag.Deadlock)
	d.Message = fmt.Sprintf("%s waits for %s id %d, which %s has not set", f.Dst, f, f.ID, f.Src)
	d.Remedy = fmt.Sprintf("call SetFlag(%s, %d) before this wait; in a loop, once before the first round too", f, f.ID)
	if f.setAt != nil {
		d.Related = []diag.Related{{Message: "it was last set here", Site: f.setAt},
			{Message: "and this wait consumed that", Site: f.waitedAt}}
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
	for _, f := range c.used {
		if f.sets > 0 {
			c.reportUnpaired(f)
		}
	}
}

func (c *Flags) reportUnpaired(f *PipeFlag) {
	d := diag.Finding{Kind: diag.FlagUnpaired, Site: f.setAt, Pipe: f.Src.String(), Instruction: isa.SetFlag.String()}
	c.Report(d, func(d *diag.Finding) {
		d.Message = fmt.Sprintf("%s id %d is still set when the kernel ends, and will disturb the next one", f, f.ID)
		d.Remedy = fmt.Sprintf("call WaitFlag(%s, %d) before returning", f, f.ID)
		if f.buffer != nil {
			d.Instruction, d.Remedy = f.setBy, "give every EnQue its DeQue"
		}
	})
}
