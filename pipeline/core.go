package pipeline

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
)

// A core is the timing state of one core. Its times follow from max() alone, so it runs as far ahead as it can, and
// meets the others only on the engine's agenda.
type core struct {
	*engine
	Stream
	index int
	next  int // in the batch

	program Program
	block   int
	// ending says that the batch is the program's last.
	ending bool

	flags []ring[signal]
	// awake has a bit for each pipe that may now be able to go on.
	awake uint8
	// waitingOn is the cross-core id that the scalar unit waits for, or -1.
	waitingOn int

	started Time
	stats   CoreStats
}

// advance runs the scalar unit and the pipes until all of them wait for the agenda.
func (c *core) advance() {
	for c.program != nil {
		if c.awake != 0 {
			c.runPipes()
		}
		if c.pipes[isa.S].pending > 0 {
			return
		}
		if c.next == len(c.batch) {
			if !c.refill() {
				return
			}
			continue
		}
		p := &c.pipes[c.batch[c.next]]
		if p.pending >= c.fifoDepth {
			return
		}
		c.next++
		r := p.records.at(p.pending)
		c.issue(r, p)
		if p.pending++; p.pending == 1 {
			c.run(r, p)
		}
	}
}

func (c *core) runPipes() {
	for c.awake != 0 {
		i := bits.Len8(c.awake) - 1
		c.awake &^= 1 << i
		p := &c.pipes[i]
		for p.pending > 0 && !p.booked && c.run(p.records.front(), p) {
		}
		if i != int(isa.S) && p.pending == 0 && c.pipes[isa.S].pending > 0 {
			c.awake |= 1 << isa.S // it may be at a barrier
		}
	}
}

// refill lets the kernel run on, or ends the block once the pipes are empty. It reports whether there is more to issue.
func (c *core) refill() bool {
	if !c.ending {
		c.batch, c.next = c.batch[:0], 0
		if c.err == nil {
			c.err = c.ctx.Err()
		}
		more := false
		if c.err == nil {
			more, c.err = c.program()
		}
		c.ending = !more
		return true
	}
	c.spend(c.scalar)
	c.scalar = 0
	if end, ok := c.allDrained(); ok {
		c.finishBlock(end)
	}
	return false
}

func (c *core) spend(t Time) {
	c.pipes[isa.S].free.time += t
	c.pipes[isa.S].busy += t
}

func (c *core) allDrained() (end mark, ok bool) {
	end = c.pipes[isa.S].free
	for i := 1; i < isa.NumPipes; i++ {
		if c.pipes[i].pending > 0 {
			return end, false
		}
		end = later(later(end, c.pipes[i].free), c.pipes[i].drained)
	}
	return end, true
}

// issue spends the scalar unit's time on a record, and stalls it until the pipe's FIFO has room.
func (c *core) issue(r *record, p *pipe) {
	now, takes := &c.pipes[isa.S].free, r.issue
	if p.starts.len()+p.pending >= c.fifoDepth {
		// The call's own cycles pass while it waits, so it makes no difference how scalar work is folded.
		room := *p.starts.front()
		p.starts.pop()
		if room.time > now.time+takes {
			c.spend(takes)
			*now, takes = room, 0
		}
	}
	if c.traced {
		e := p.events.at(p.pending)
		e.Core, e.Block, e.IssueStart, e.IssueAfter = c.index, c.block, now.time, now.from.unpack()
	}
	c.spend(takes)
	r.issue = now.time
	*now = r.mark(Issued, now.time)
}
