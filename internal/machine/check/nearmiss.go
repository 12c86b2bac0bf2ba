package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// A race often has its flag, in the wrong place. The remedy is then to move that one, not to add another.

// nearMisses are the lines that an author may have taken to order an access before the work of another pipe.
func (c *Flags) nearMisses(first *hazard.Party, second isa.Pipe) (related []diag.Related) {
	if b := c.barriers[first.Pipe]; b.epoch >= first.Epoch {
		related = append(related, diag.Related{Site: b.at, Message: fmt.Sprintf("this barrier orders only %s", first.Pipe)})
	}
	if at := c.orderedAt[first.Pipe][second]; at != nil {
		related = append(related, diag.Related{Site: at,
			Message: fmt.Sprintf("%s last waited for %s here, but only for the work before that %s", second, first.Pipe, first.Op)})
	}
	return related
}

// blame explains a race within the core by a flag that is set too early or waited for too late, if there is one.
func (c *Flags) blame(f *diag.Finding, r *hazard.Race) (found bool) {
	first, second := &r.First, &r.Second
	event := isa.Flag{Src: first.Pipe, Dst: second.Pipe}
	for _, state := range c.used {
		if state.Src != event.Src || state.Dst != event.Dst {
			continue
		}
		set := "SetFlag"
		if state.setBy != "" {
			set = state.setBy
		}
		switch {
		case state.setAt == nil || state.setBy != "" && state.buffer != second.Buffer:
		case state.sets > 0 && state.signal.Covers(first) && state.setBy == "":
			f.Related = append(f.Related, diag.Related{Site: state.setAt, Message: fmt.Sprintf("%s id %d is set here, and not yet waited for", event, state.ID)})
			f.Remedy = fmt.Sprintf("move WaitFlag(%s, %d) before this line", event, state.ID)
			return true
		case state.sets == 0 && (state.workBefore == c.issued[event.Dst] || state.spans(first)):
			// The pipe has done nothing since that wait, or the set and the wait stand on both sides of the first access.
			f.Related = append(f.Related, diag.Related{Site: state.setAt, Message: fmt.Sprintf("%s is set here, too early: before that %s", event, first.Op)})
			if state.setAt == state.waitedAt {
				f.Remedy = fmt.Sprintf("move the %s flag at %s after the %s", event, state.setAt, first.Op)
				return true
			}
			f.Remedy = fmt.Sprintf("move the %s at %s after the %s", set, state.setAt, first.Op)
			f.Related = append(f.Related, c.nearMisses(first, second.Pipe)...)
			return true
		}
	}
	return false
}

func (f *PipeFlag) spans(access *hazard.Party) bool {
	return f.workAtWait > f.workAtSet && f.setIn <= access.Epoch && access.Epoch <= f.waitedIn
}

func (c *Flags) remedy(f isa.Flag) string {
	if set := (isa.Instr{Op: isa.SetFlag, Flag: f}); set.Validate(c.Chip, c.id.Kind) != nil {
		return fmt.Sprintf("call PipeBarrier(PIPE_ALL) between the two, since this core has no %s flag", f)
	}
	return fmt.Sprintf("set and wait %s between the two, as SetWaitFlag(%s) does", f, f)
}

// blameSignal explains a race between cores by the signal that one of them waited for, if there is one.
func (l *launchRaces) blameSignal(f *diag.Finding, sender, waiter *hazard.Party) (found bool) {
	n := waiter.Heard
	if n == nil {
		return false
	}
	signal := "cross-core flag"
	if n.Call != "" {
		signal = n.Call
	} else if n.ThroughGM {
		signal = "flag in GM"
	}
	note := diag.Related{Site: n.At}
	switch who := l.nameOf(sender); {
	case n.Ordinal <= sender.Signals:
		note.Message = fmt.Sprintf("%s's %s is here, too early: before that %s", who, signal, sender.Op)
		f.Remedy = fmt.Sprintf("move the %s at %s after the %s", signal, n.At, sender.Op)
		if n.AfterStores {
			f.Remedy += "; unless earlier stores need it where it is, and this one needs its own"
		}
	case n.ThroughGM:
		note.Message = fmt.Sprintf("%s stores its flag here, too early: that %s may not be over", who, sender.Op)
		f.Remedy = fmt.Sprintf("let the flag's store wait for %s", isa.Flag{Src: sender.Pipe, Dst: n.Pipe})
		if sender.Pipe == n.Pipe {
			f.Remedy = fmt.Sprintf("call PipeBarrier(PIPE_%s) before the flag's store", n.Pipe)
		}
		if sender.Pipe == isa.S && n.Pipe == isa.S {
			f.Remedy = "call DataSyncBarrier(DSB_DDR) before the flag's store"
		}
	default:
		note.Message = fmt.Sprintf("%s sets its flag here, too early: PIPE_%s does not wait for that %s", who, n.Pipe, sender.Op)
		f.Remedy = fmt.Sprintf("make that set of %s on PIPE_%s", who, sender.Pipe)
	}
	f.Related = append(f.Related, note)
	return true
}
