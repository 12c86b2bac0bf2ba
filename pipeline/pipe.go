package pipeline

import "github.com/aicoresim/aicoresim/isa"

type pipe struct {
	// records are those whose times are not known yet. The first few are pending: issued, and in the pipe's FIFO.
	records ring[record]
	pending int
	// starts are those of the last FIFO-depth records, which say when the scalar unit finds room.
	starts ring[mark]
	name   isa.Pipe
	// booked says that the first record is on the agenda.
	booked bool

	free, drained mark
	// lastStart and lastEnd are those of the last work, which a unit flag lets the next pipe trail.
	lastStart mark
	lastEnd   Time
	// notBefore is the end of the work that this pipe's next work trails.
	notBefore       Time
	busy, busyUntil Time

	// transfers go with the global records, and flow is the first of them once it has begun.
	transfers ring[transfer]
	flow      flow
	// events go with the records, if anybody listens.
	events ring[Event]
}

// A signal is a flag that has been set and not yet consumed.
type signal struct {
	mark
	notBefore Time
}

func (p *pipe) startOf(r *record) mark { return later(p.free, r.mark(Issued, r.issue)) }

// run settles the first record of a pipe, unless it depends on something not known yet.
func (c *core) run(r *record, p *pipe) bool {
	start := p.startOf(r)
	switch r.kind {
	case local:
		c.work(r, p, start, start.time+r.busy, c.latencies[r.latency])
	case global:
		c.book(p, start.time)
		return false
	case set, crossSet:
		c.set(r, p, start)
	case wait:
		flag := c.flagAt(r.flag)
		if flag.len() == 0 {
			return false
		}
		s := flag.front()
		flag.pop()
		p.notBefore = max(p.notBefore, s.notBefore)
		c.pass(r, p, start, s.mark)
	case barrier:
		c.hold(r, p, start, p.drained, c.barrier)
	case barrierAll:
		end, ok := c.allDrained()
		if !ok {
			return false
		}
		c.hold(r, p, start, end, c.barrier)
	case crossWait:
		c.waitingOn = int(r.flag)
		c.bookCrossWait()
		return false
	}
	return true
}

func (c *core) book(p *pipe, t Time) {
	p.booked = true
	c.agenda.push(appointmentOf(t, c.index, p.name))
}

// keep goes on with the record whose appointment has come.
func (c *core) keep(p *pipe, now Time) {
	r := p.records.front()
	if r.kind == crossWait {
		c.pass(r, p, p.startOf(r), c.takeCrossFlag(now))
	} else if !c.move(r, p, now) {
		return
	}
	p.booked = false
	c.awake |= 1 << p.name
}

// move gives a transfer its turn on the buses, and reports whether that was its last.
func (c *core) move(r *record, p *pipe, now Time) bool {
	var cost *Cost
	if c.traced {
		cost = &p.events.front().Cost
	}
	if p.flow.turns == 0 {
		c.fabric.open(&p.flow, p.transfers.front(), c.index, now, cost)
		p.transfers.pop()
	}
	end := c.fabric.turn(&p.flow, now, cost)
	if p.flow.turns > 0 {
		c.book(p, end)
		return false
	}
	c.work(r, p, p.startOf(r), end, c.fabric.close(&p.flow, end, cost))
	return true
}

// work settles an instruction that could give up its pipe at ready.
func (c *core) work(r *record, p *pipe, start mark, ready, latency Time) {
	end := max(ready, p.notBefore)
	done := end + latency
	if done > p.busyUntil {
		p.busy += done - max(start.time, p.busyUntil)
		p.busyUntil = done
	}
	p.lastStart, p.lastEnd, p.free = r.mark(Start, start.time), end, r.mark(End, end)
	p.drained = later(r.mark(Done, done), p.drained)
	if p.name == isa.S {
		p.free = p.drained // the scalar unit waits for its own loads
	}
	if c.traced {
		cost := &p.events.front().Cost
		cost[Latency] += done - start.time - cost.total()
	}
	c.settle(r, p, start, end, done)
}

func (c *core) set(r *record, p *pipe, start mark) {
	fires, notBefore := later(start, p.drained), Time(0)
	if r.unit {
		fires, notBefore = p.lastStart, p.lastEnd
	}
	if c.traced && fires != start {
		p.events.front().Awaited = fires.from.unpack()
	}
	p.free = r.mark(End, start.time)
	if r.unit {
		start = fires // it fired while the work before it was still going on
	}
	c.settle(r, p, start, start.time, fires.time)

	if r.kind == crossSet {
		c.setCrossFlag(r, r.mark(Done, fires.time+c.crossFlag))
		return
	}
	*c.flagAt(r.flag).push() = signal{r.mark(Done, fires.time+c.flag), notBefore}
	if waiter := r.flag & (1<<pipeBits - 1); c.pipes[waiter].pending > 0 {
		c.awake |= 1 << waiter
	}
}

func (c *core) flagAt(slot int32) *ring[signal] {
	if missing := int(slot) + 1 - len(c.flags); missing > 0 {
		c.flags = append(c.flags, make([]ring[signal], missing)...)
	}
	return &c.flags[slot]
}

// pass settles a wait whose signal arrives at the given time.
func (c *core) pass(r *record, p *pipe, start, arrives mark) {
	if c.traced {
		p.events.front().Signal = arrives.from.unpack()
	}
	c.hold(r, p, start, arrives, 0)
}

// hold keeps a pipe from going on until some time, and a little longer.
func (c *core) hold(r *record, p *pipe, start, until mark, extra Time) {
	if c.traced && until.time > start.time {
		p.events.front().Awaited = until.from.unpack()
	}
	end := max(start.time, until.time) + extra
	p.free = r.mark(End, end)
	c.settle(r, p, start, end, end)
}

// settle takes the first record off its pipe. r stays valid until the kernel runs on.
func (c *core) settle(r *record, p *pipe, start mark, end, done Time) {
	p.records.pop()
	p.pending--
	if p.name != isa.S {
		*p.starts.push() = r.mark(Start, start.time)
	}
	if c.traced {
		e := p.events.front()
		p.events.pop()
		e.Issued, e.Start, e.End, e.Done, e.After = r.issue, start.time, end, done, start.from.unpack()
		for _, l := range c.launch.Listeners {
			l.Event(e)
		}
	}
}
