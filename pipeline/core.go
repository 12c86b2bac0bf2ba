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
	next  int    // in the batch
	id    moment // of the next record

	program Program
	block   int
	// ending says that the batch is the program's last.
	ending bool

	// flags has the signals that are set and not yet consumed, for each pair of pipes and id.
	flags [1 << pairBits][]ring[signal]
	// awake has a bit for each pipe that may now be able to go on.
	awake uint8
	// waitingOn is the cross-core id that the scalar unit waits for, or -1.
	waitingOn int
	// booked says that this wait is on the agenda, and arrival is the signal that ends it.
	booked  bool
	arrival mark
	// consumed is the set behind the wait that is being settled.
	consumed moment

	started Time
	stats   CoreStats
}

// advance runs the scalar unit and the pipes until all of them wait for the agenda.
func (c *core) advance() {
	for scalar := &c.pipes[isa.S]; c.program != nil; {
		for c.awake != 0 {
			i := bits.Len8(c.awake) - 1
			c.awake &^= 1 << i
			c.run(&c.pipes[i])
		}
		if !scalar.idle() && scalar.at(scalar.settled).kind() == barrierAll {
			c.run(scalar) // the other pipes may have drained by now
		}
		switch {
		case !scalar.idle():
			return
		case c.next < len(c.batch):
			if !c.issue() {
				return
			}
		case !c.refill():
			return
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
			c.longestBatch = max(c.longestBatch, len(c.batch))
		}
		for _, t := range c.tapes {
			t.take(c)
		}
		c.ending = !more
		return true
	}
	c.pipes[isa.S].free.time += c.scalar
	c.pipes[isa.S].busy += c.scalar
	c.scalar = 0
	if end, ok := c.allDrained(); ok {
		c.finishBlock(end)
	}
	return false
}

func (c *core) allDrained() (end mark, ok bool) {
	end = c.pipes[isa.S].free
	for i := 1; i < isa.NumPipes; i++ {
		if !c.pipes[i].idle() {
			return end, false
		}
		end = later(later(end, c.pipes[i].free), c.pipes[i].drained)
	}
	return end, true
}

// issue spends the scalar unit's time on the batch, up to a record of its own or a FIFO whose next start is not known
// yet. It reports whether the core can go on.
func (c *core) issue() (more bool) {
	scalar, depth, batch := &c.pipes[isa.S], c.fifoDepth, c.batch
	for next := uint(c.next); next < uint(len(batch)); next++ {
		r := &batch[next]
		p := &c.pipes[r.pipe()]
		switch p.issued - p.settled {
		case depth:
			c.next = int(next)
			return c.awake != 0
		case 0:
			if c.awake |= 1 << (r.pipe() & isa.All); p.fifo == nil {
				p.fifo = make([]queued, 1<<bits.Len(uint(depth-1)))
			}
		}
		// The call's own cycles pass while it waits, so it makes no difference how scalar work is folded.
		room, q := p.at(p.issued-depth), p.at(p.issued)
		if c.traced {
			c.traceIssue(r, p, room)
		}
		issued := max(scalar.free.time+r.time, room.time)
		scalar.busy += r.time
		*q = queued{record{issued, r.busy, r.class}, c.id}
		scalar.free, c.id = q.mark(Issued, issued), c.id.next()
		if p.issued++; p == scalar {
			c.next = int(next) + 1
			return true
		}
	}
	c.next = len(batch)
	return true
}

func (c *core) traceIssue(r *record, p *pipe, room *queued) {
	begins := c.pipes[isa.S].free
	if room.time > begins.time+r.time {
		begins = room.mark(Start, room.time)
	}
	e := p.events.at(p.issued)
	e.Core, e.Block, e.IssueStart, e.IssueAfter = c.index, c.block, begins.time, begins.from.unpack()
}
