package pipeline

import "github.com/aicoresim/aicoresim/isa"

type pipe struct {
	// The FIFO is a circle of depth places, which is made for the pipe's first record. Records are issued to tail, and
	// settled from head. A settled one keeps its start, which says when the scalar unit finds room there again.
	head, tail *place
	// queued counts the records that have been issued and are not settled: whose times are not known.
	queued, depth int
	name          isa.Pipe

	free, drained Time
	// lastStart and lastEnd are those of the last work, which a unit flag lets the next pipe trail.
	lastStart, lastEnd Time
	// notBefore is the end of the work that this pipe's next work trails.
	notBefore       Time
	busy, busyUntil Time
	// waited is how long flags and full barriers have held the pipe.
	waited Time

	// transfers go with the global records, and flow is the first of them once it has begun.
	transfers ring[transfer]
	flow      flow
}

type place struct {
	record
	next *place
}

func (p *pipe) makeFIFO(depth int) {
	places := make([]place, depth)
	for i := range places {
		places[i].next = &places[(i+1)%depth]
	}
	p.head, p.tail, p.depth = &places[0], &places[0], depth
}

// A flag has the signals that are set and not yet consumed.
type flag struct {
	ring[signal]
	// holds has the bit of the pipe that has come to a wait for it, and found none.
	holds uint8
}

type signal struct{ time, notBefore Time }

// run settles a pipe's records, until one depends on something not known yet. It is the engine's inner loop, and so
// has only the common kinds of record.
func (c *core) run(p *pipe) {
	for ; p.queued > 0; p.queued-- {
		r := p.head
		start := max(p.free, r.time)
		r.time = start
		var done Time
		switch r.kind() {
		case wait:
			f := c.flagAt(r.detail())
			if f.len() == 0 {
				f.holds = 1 << (p.name & isa.All)
				return
			}
			s := f.take()
			done = max(start, s.time)
			p.free, p.waited, p.notBefore = done, p.waited+done-start, max(p.notBefore, s.notBefore)
		case set:
			p.free, done = start, max(start, p.drained)
			c.raise(r.detail(), signal{time: done + c.flagDelay})
		case local:
			// The cube is not busy while it waits for the unit flag.
			working := max(start, p.notBefore-r.busy)
			done = p.work(start, working, working+r.busy, c.latencies[r.detail()])
		case global:
			c.diary.book(p.name, start)
			return
		case moved:
			// The profiler counts Fixpipe's wait for the unit flag as work.
			done = p.work(start, start, max(p.flow.end, p.notBefore), p.flow.latency)
		case barrier:
			done = max(start, p.drained) + c.barrier
			p.free = done
		default:
			var settled bool
			if done, settled = c.runRare(p, start); !settled {
				return
			}
		}
		if c.tracer != nil {
			c.tracer.settle(p, done)
		}
		p.head = p.head.next
	}
}

// work takes the pipe from start to end, and keeps it busy from some time between. It returns when the result is there.
func (p *pipe) work(start, busyFrom, end, latency Time) (done Time) {
	done = end + latency
	p.lastStart, p.lastEnd, p.free, p.drained = start, end, end, max(done, p.drained)
	if done > p.busyUntil {
		p.busy += done - max(busyFrom, p.busyUntil)
		p.busyUntil = done
	}
	if p.name == isa.S {
		p.free = p.drained // the scalar unit waits for its own loads
	}
	return done
}

func (c *core) flagAt(slot int) *flag {
	ids, id := &c.flags[slot&(1<<pairBits-1)], uint(slot)>>pairBits
	for id >= uint(len(*ids)) {
		*ids = append(*ids, flag{})
	}
	return &(*ids)[id]
}

// raise sets a flag, and lets the pipe go on that it holds.
func (c *core) raise(slot int, s signal) {
	f := c.flagAt(slot)
	c.awake, f.holds = c.awake|f.holds, 0
	*f.push() = s
}

// runRare is run for the kinds that are few in any kernel.
func (c *core) runRare(p *pipe, start Time) (done Time, settled bool) {
	switch r := p.head; r.kind() {
	case unitSet:
		// It fired while the work before it was still going on.
		p.free, r.time, done = start, p.lastStart, p.lastStart
		c.raise(r.detail(), signal{done + c.flagDelay, p.lastEnd})
	case crossSet:
		p.free, done = start, max(start, p.drained)
		c.setCrossFlag(r.detail(), mark{done + c.crossFlag, c.tracer.next(p, Done)})
	case crossWait:
		c.waitingOn = r.detail()
		c.bookCrossWait()
		return 0, false
	case crossed:
		done = max(start, c.arrival.time)
		p.free, c.stats.AwaitingCores = done, c.stats.AwaitingCores+done-start
	case barrierAll:
		all, ok := c.allDrained()
		if !ok {
			return 0, false
		}
		done = max(start, all) + c.barrier
		p.free, p.waited = done, p.waited+max(0, all-start)
	}
	return done, true
}

// keep goes on with the record whose appointment has come.
func (c *core) keep(p *pipe, now Time) {
	r := p.head
	if r.kind() == crossWait {
		c.takeCrossFlag(now)
		r.class = classOf(crossed, isa.S, 0)
		c.awake |= 1 << isa.S
		return
	}
	var cost *Cost
	if c.tracer != nil {
		cost = &c.tracer.pipes[p.name].events.front().Cost
	}
	if p.flow.turns == 0 {
		c.fabric.open(&p.flow, p.transfers.take(), c.index, now, cost)
	}
	if c.fabric.turn(&p.flow, now, cost); p.flow.turns > 0 {
		c.diary.book(p.name, p.flow.end)
		return
	}
	c.fabric.close(&p.flow, now, cost)
	r.class = classOf(moved, p.name, 0)
	c.awake |= 1 << (p.name & isa.All)
}
