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

	// flags are by pair of pipes, and then by id.
	flags [1 << pairBits][]flag
	diary diary
	// awake has a bit for each pipe that may now be able to go on.
	awake uint8
	// waitingOn is the cross-core id that the scalar unit waits for, or -1.
	waitingOn int
	// arrival is the signal that ends this wait, once that is in the diary.
	arrival mark

	started Time
	stats   CoreStats
}

// advance runs the scalar unit and the pipes until all of them wait for the agenda.
func (c *core) advance() {
	for scalar := &c.pipes[isa.S]; c.program != nil; {
		for c.awake != 0 {
			p := isa.Pipe(bits.Len8(c.awake)-1) & isa.All
			c.awake &^= 1 << p
			c.run(&c.pipes[p])
		}
		if scalar.queued > 0 && scalar.head.kind() == barrierAll {
			c.run(scalar) // the other pipes may have drained by now
		}
		switch {
		case scalar.queued > 0:
			return
		case c.next < len(c.batch):
			if c.issue(); c.awake != 0 || c.next == len(c.batch) {
				continue
			}
			full := &c.pipes[c.batch[c.next].pipe()]
			if full.depth > 0 {
				return
			}
			full.makeFIFO(c.FIFODepth)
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
	c.pipes[isa.S].free += c.scalar
	c.pipes[isa.S].busy += c.scalar
	c.scalar = 0
	if end, ok := c.allDrained(); ok {
		c.finishBlock(end)
	}
	return false
}

func (c *core) allDrained() (end Time, ok bool) {
	end = c.pipes[isa.S].free
	for i := 1; i < isa.NumPipes; i++ {
		if c.pipes[i].queued > 0 {
			return end, false
		}
		end = max(end, c.pipes[i].free, c.pipes[i].drained)
	}
	return end, true
}

// issue spends the scalar unit's time on the batch, up to a record of its own or a FIFO whose next start is not known yet.
func (c *core) issue() {
	scalar, batch, n := &c.pipes[isa.S], c.batch, uint(c.next)
	now, busy := scalar.free, scalar.busy
	for n < uint(len(batch)) {
		r := &batch[n]
		p := &c.pipes[r.pipe()]
		if p.queued == p.depth {
			break
		}
		if p.queued == 0 {
			c.awake |= 1 << r.pipe()
		}
		// The call's own cycles pass while it waits, so it makes no difference how scalar work is folded.
		q := p.tail
		now, busy = max(now+r.time, q.time), busy+r.time
		q.time, q.busy, q.class = now, r.busy, r.class
		p.tail, p.queued, n = q.next, p.queued+1, n+1
		if p == scalar {
			break
		}
	}
	first, from := c.next, scalar.free
	scalar.free, scalar.busy, c.next = now, busy, int(n)
	if c.tracer != nil {
		c.tracer.issue(batch[first:n], from)
	}
}
