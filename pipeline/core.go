package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A mark is a time, with the event that it came from.
type mark struct {
	time Time
	from Moment
}

func later(a, b mark) mark {
	if b.time > a.time {
		return b
	}
	return a
}

type pipe struct {
	// fifo holds the issued records whose start is not known yet.
	fifo ring[record]
	// starts are those of the last FIFO-depth records, which say when the scalar unit finds room.
	starts ring[mark]
	// booked says that the front of the fifo is on the agenda.
	booked bool
	// flow is the transfer at the front of the fifo, once it has begun.
	flow flow

	free, drained mark
	// lastStart and lastEnd are those of the last work, which a unit flag lets the next pipe trail.
	lastStart mark
	lastEnd   Time
	// notBefore is the end of the work that this pipe's next work trails.
	notBefore Time

	busy, busyUntil Time
}

// A signal is a flag that has been set and not yet consumed.
type signal struct {
	mark
	notBefore Time
}

// A core is the timing state of one core. Its times follow from max() alone, so it runs as far ahead as it can, and
// meets the others only on the engine's agenda.
type core struct {
	*engine
	index  int
	stream Stream
	next   int // in stream.batch

	program Program
	block   int
	// ending says that the batch is the program's last.
	ending bool

	pipes [isa.NumPipes]pipe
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
	scalar := &c.pipes[isa.S]
	for c.program != nil {
		if c.awake != 0 {
			c.runPipes()
		}
		if scalar.fifo.len() > 0 {
			return
		}
		if c.next == len(c.stream.batch) {
			if !c.refill() {
				return
			}
			continue
		}
		r := &c.stream.batch[c.next]
		p := &c.pipes[r.pipe]
		if p.fifo.len() >= c.FIFODepth {
			return
		}
		c.next++
		c.issue(r, p)
		if p.fifo.len() > 0 || !c.run(r, p) {
			*p.fifo.push() = *r
		}
	}
}

func (c *core) runPipes() {
	for c.awake != 0 {
		for i := isa.NumPipes - 1; i >= 0; i-- {
			if c.awake>>i&1 == 0 {
				continue
			}
			c.awake &^= 1 << i
			p := &c.pipes[i]
			for p.fifo.len() > 0 && !p.booked && c.run(p.fifo.front(), p) {
				p.fifo.pop()
			}
			if i != int(isa.S) && p.fifo.len() == 0 && c.pipes[isa.S].fifo.len() > 0 {
				c.awake |= 1 << isa.S // it may be at a barrier
			}
		}
	}
}

// refill lets the kernel run on, or ends the block once the pipes are empty. It reports whether there is more to issue.
func (c *core) refill() bool {
	if !c.ending {
		c.stream.batch, c.next = c.stream.batch[:0], 0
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
	c.spend(c.stream.scalar)
	c.stream.scalar = 0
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
		if c.pipes[i].fifo.len() > 0 {
			return end, false
		}
		end = later(later(end, c.pipes[i].free), c.pipes[i].drained)
	}
	return end, true
}

// issue spends the scalar unit's time on a record, and stalls it until the pipe's FIFO has room.
func (c *core) issue(r *record, p *pipe) {
	now := &c.pipes[isa.S].free
	if p.starts.len()+p.fifo.len() >= c.FIFODepth {
		// The call's own cycles pass while it waits, so it makes no difference how scalar work is folded.
		room := *p.starts.front()
		p.starts.pop()
		if room.time > now.time+r.issue {
			c.spend(r.issue)
			*now, r.issue = room, 0
		}
	}
	if e := r.detail; e != nil {
		e.Core, e.Block, e.IssueStart, e.IssueAfter = c.index, c.block, now.time, now.from
		now.from = c.moment(r, Issued)
	}
	c.spend(r.issue)
	r.issued = now.time
}

func (c *core) moment(r *record, phase Phase) Moment {
	if r.detail == nil {
		return Moment{}
	}
	return Moment{Index: r.detail.Index, Core: int32(c.index), Phase: phase}
}

func (c *core) startOf(r *record, p *pipe) mark {
	if r.issued > p.free.time {
		return mark{r.issued, c.moment(r, Issued)}
	}
	return p.free
}

// run settles the record at the front of a pipe, unless it depends on something not known yet.
func (c *core) run(r *record, p *pipe) bool {
	start := c.startOf(r, p)
	switch r.kind {
	case work:
		c.work(r, p, start)
	case transfer:
		c.book(r.pipe, start.time)
		return false
	case set, crossSet:
		c.set(r, p, start)
	case wait:
		flag := c.flagAt(r.flag)
		if flag.len() == 0 {
			return false
		}
		s := *flag.front()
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

func (c *core) book(p isa.Pipe, t Time) {
	c.pipes[p].booked = true
	c.agenda.push(appointment{t, int32(c.index), int32(p)})
}

// keep settles the record whose appointment has come.
func (c *core) keep(a appointment) {
	p := &c.pipes[a.pipe]
	r := p.fifo.front()
	start := c.startOf(r, p)
	if r.kind == transfer {
		if p.flow.turns == 0 {
			p.flow = c.fabric.open(r, c.index, a.time)
		}
		end := c.fabric.turn(r, &p.flow, a.time)
		if p.flow.turns > 0 {
			c.book(r.pipe, end)
			return
		}
		c.fabric.close(r, &p.flow, end)
		r.busy = end - start.time
		c.work(r, p, start)
	} else {
		c.pass(r, p, start, c.takeCrossFlag(a.time))
	}
	p.fifo.pop()
	p.booked = false
	c.awake |= 1 << a.pipe
}

func (c *core) work(r *record, p *pipe, start mark) {
	end := max(start.time+r.busy, p.notBefore)
	done := end + r.latency
	if done > p.busyUntil {
		p.busy += done - max(start.time, p.busyUntil)
		p.busyUntil = done
	}
	p.lastStart, p.lastEnd = mark{start.time, c.moment(r, Start)}, end
	p.free = mark{end, c.moment(r, End)}
	if done >= p.drained.time {
		p.drained = mark{done, c.moment(r, Done)}
	}
	if r.pipe == isa.S {
		p.free = p.drained // the scalar unit waits for its own loads
	}
	if r.detail != nil {
		r.detail.Cost[Latency] += end - start.time - r.busy
	}
	c.settle(r, p, start, end, done)
}

func (c *core) set(r *record, p *pipe, start mark) {
	fires := later(start, p.drained)
	var notBefore Time
	if r.unit {
		fires, notBefore = p.lastStart, p.lastEnd
	}
	if r.detail != nil && fires != start {
		r.detail.Awaited = fires.from
	}
	p.free = mark{start.time, c.moment(r, End)}
	if r.unit {
		start = fires // it fired while the work before it was still going on
	}
	c.settle(r, p, start, start.time, fires.time)

	if r.kind == crossSet {
		c.setCrossFlag(r, mark{fires.time + c.crossFlag, c.moment(r, Done)})
		return
	}
	*c.flagAt(r.flag).push() = signal{mark{fires.time + c.flag, c.moment(r, Done)}, notBefore}
	c.awake |= 1 << (int(r.flag) % isa.NumPipes)
}

func (c *core) flagAt(slot int32) *ring[signal] {
	if missing := int(slot) + 1 - len(c.flags); missing > 0 {
		c.flags = append(c.flags, make([]ring[signal], missing)...)
	}
	return &c.flags[slot]
}

// pass settles a wait whose signal arrives at the given time.
func (c *core) pass(r *record, p *pipe, start, arrives mark) {
	if r.detail != nil {
		r.detail.Signal = arrives.from
	}
	c.hold(r, p, start, arrives, 0)
}

// hold keeps a pipe from going on until some time, and a little longer.
func (c *core) hold(r *record, p *pipe, start, until mark, extra Time) {
	if r.detail != nil && until.time > start.time {
		r.detail.Awaited = until.from
	}
	end := max(start.time, until.time) + extra
	p.free = mark{end, c.moment(r, End)}
	c.settle(r, p, start, end, end)
}

func (c *core) settle(r *record, p *pipe, start mark, end, done Time) {
	if r.pipe != isa.S {
		*p.starts.push() = mark{start.time, c.moment(r, Start)}
	}
	if e := r.detail; e != nil {
		e.Issued, e.Start, e.End, e.Done, e.After = r.issued, start.time, end, done, start.from
		for _, l := range c.listeners {
			l.Event(e)
		}
	}
}
