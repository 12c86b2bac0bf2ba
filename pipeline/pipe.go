package pipeline

import "github.com/aicoresim/aicoresim/isa"

type pipe struct {
	// fifo has the last records that were issued, those that have started too: their starts say when the scalar unit
	// finds room. Its length is a power of two.
	fifo []queued
	// These count the records that have been issued, and those that are settled: whose times are known.
	issued, settled int
	name            isa.Pipe
	// heldBy is the slot of the flag that the pipe is known to wait for, if any.
	heldBy int

	free, drained mark
	// lastStart and lastEnd are those of the last work, which a unit flag lets the next pipe trail.
	lastStart mark
	lastEnd   Time
	// notBefore is the end of the work that this pipe's next work trails.
	notBefore       Time
	busy, busyUntil Time
	// waited is how long flags and full barriers have held the pipe.
	waited Time

	// transfers go with the global records, and flow is the first of them once it has begun.
	transfers ring[transfer]
	flow      flow
	// events go with the records, if anybody listens.
	events ring[Event]
}

func (p *pipe) idle() bool { return p.settled == p.issued }

// at returns a record by the number of those issued before it.
func (p *pipe) at(i int) *queued { return &p.fifo[i&(len(p.fifo)-1)] }

// A signal is a flag that has been set and not yet consumed.
type signal struct {
	mark
	notBefore Time
}

// run settles a pipe's records, until one depends on something not known yet. It is the engine's inner loop: the
// common kinds of record call nothing that is not inlined.
func (c *core) run(p *pipe) {
	for ; !p.idle(); p.settled++ {
		r := p.at(p.settled)
		start := later(p.free, r.mark(Issued, r.time))
		// A record that does no work lasts until some other moment.
		until := start
		var done Time
		switch r.kind() {
		case local, moved:
			// The cube is not busy while it waits for the unit flag. The profiler counts that wait for Fixpipe.
			working := max(start.time, p.notBefore-r.busy)
			ready, latency := working+r.busy, c.latencies[r.detail()]
			if r.kind() == moved {
				working, ready, latency = start.time, max(p.flow.end, p.notBefore), p.flow.latency
			}
			p.lastStart, p.lastEnd = r.mark(Start, start.time), ready
			p.free, done = r.mark(End, p.lastEnd), p.lastEnd+latency
			p.finish(working, r.mark(Done, done))
		case set:
			until = later(start, p.drained)
			p.free, done = r.mark(End, start.time), until.time
			*c.signals(r.detail()).push() = signal{mark: r.mark(Done, done+c.flag)}
			c.wake(r.detail())
		case wait:
			flag := c.signals(r.detail())
			if flag.len() == 0 {
				p.heldBy = r.detail()
				return
			}
			s := flag.take()
			until, p.notBefore, c.consumed = later(start, s.mark), max(p.notBefore, s.notBefore), s.from
			p.free, p.waited, done = r.mark(End, until.time), p.waited+until.time-start.time, until.time
		case barrier:
			until = later(start, p.drained)
			p.free, done = r.mark(End, until.time+c.barrier), until.time+c.barrier
		case global:
			c.agenda.push(appointmentOf(start.time, c.index, p.name))
			return
		default:
			if c.runRare(r, p, start) {
				continue
			}
			return
		}
		if c.traced {
			c.emit(r, p, start, until, p.free.time, done)
		}
		r.time = start.time
	}
}

// finish notes when the result of the last work is there.
func (p *pipe) finish(from Time, done mark) {
	if done.time > p.busyUntil {
		p.busy += done.time - max(from, p.busyUntil)
		p.busyUntil = done.time
	}
	if p.drained = later(done, p.drained); p.name == isa.S {
		p.free = p.drained // the scalar unit waits for its own loads
	}
}

func (c *core) signals(slot int) *ring[signal] {
	ids := &c.flags[slot&(1<<pairBits-1)]
	for slot>>pairBits >= len(*ids) {
		*ids = append(*ids, ring[signal]{})
	}
	return &(*ids)[slot>>pairBits]
}

// wake lets the pipe go on that waits for a flag, if it has come to that wait.
func (c *core) wake(slot int) {
	if waiter := &c.pipes[slot&(1<<pipeBits-1)]; waiter.heldBy == slot {
		waiter.heldBy = 0
		c.awake |= 1 << (slot & (1<<pipeBits - 1))
	}
}

// runRare is run for the kinds that are few in any kernel. It reports whether it settled the record.
func (c *core) runRare(r *queued, p *pipe, start mark) (settled bool) {
	until, end, done := later(start, p.drained), start.time, Time(0)
	switch r.kind() {
	case unitSet:
		// It fired while the work before it was still going on.
		p.free, until = r.mark(End, start.time), p.lastStart
		if c.traced && until != start {
			p.events.front().Awaited = until.from.unpack()
		}
		start, end, done = until, until.time, until.time
		*c.signals(r.detail()).push() = signal{r.mark(Done, done+c.flag), p.lastEnd}
		c.wake(r.detail())
	case crossSet:
		p.free, done = r.mark(End, end), until.time
		c.setCrossFlag(r, r.mark(Done, done+c.crossFlag))
	case crossWait:
		c.waitingOn = r.detail()
		c.bookCrossWait()
		return false
	case crossed:
		until, c.consumed = later(start, c.arrival), c.arrival.from
		c.stats.AwaitingCores += until.time - start.time
		p.free, end, done = r.mark(End, until.time), until.time, until.time
	case barrierAll:
		all, ok := c.allDrained()
		if !ok {
			return false
		}
		until = later(start, all)
		p.waited += until.time - start.time
		p.free, end, done = r.mark(End, until.time+c.barrier), until.time+c.barrier, until.time+c.barrier
	}
	if c.traced {
		c.emit(r, p, start, until, end, done)
	}
	r.time = start.time
	return true
}

// keep goes on with the record whose appointment has come.
func (c *core) keep(p *pipe, now Time) {
	r := p.at(p.settled)
	if r.kind() == crossWait {
		c.takeCrossFlag(now)
		r.class = classOf(crossed, isa.S, 0)
		c.awake |= 1 << isa.S
		return
	}
	var cost *Cost
	if c.traced {
		cost = &p.events.front().Cost
	}
	if p.flow.turns == 0 {
		c.fabric.open(&p.flow, p.transfers.take(), c.index, now, cost)
	}
	if c.fabric.turn(&p.flow, now, cost); p.flow.turns > 0 {
		c.agenda.push(appointmentOf(p.flow.end, c.index, p.name))
		return
	}
	c.fabric.close(&p.flow, now, cost)
	r.class = classOf(moved, p.name, 0)
	c.awake |= 1 << p.name
}

// emit tells the listeners of a record that is being settled.
func (c *core) emit(r *queued, p *pipe, start, until mark, end, done Time) {
	e := p.events.take()
	e.Issued, e.Start, e.End, e.Done, e.After = r.time, start.time, end, done, start.from.unpack()
	if until != start {
		e.Awaited = until.from.unpack()
	}
	switch r.kind() {
	case local, moved:
		if e.End = p.lastEnd; r.kind() == local {
			e.Trailed = e.End - e.Start - r.busy
		}
		e.Cost[Latency] += done - start.time - e.Cost.total()
	case wait, crossed:
		e.Signal = c.consumed.unpack()
	}
	for _, l := range c.launch.Listeners {
		l.Event(e)
	}
}
