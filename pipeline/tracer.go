package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A tracer makes the events of one core, if anybody listens. The engine knows only times, and the tracer works out from
// them which moment fixed each. So a launch without listeners pays nothing for that.
type tracer struct {
	core  *core
	pipes [isa.NumPipes]pipeTrace
	// kept counts the events so far.
	kept int64
	// sets has, by slot, the origins of the signals that a flag holds.
	sets map[int]*ring[Moment]
}

type pipeTrace struct {
	// events go with the records, from when they are added until they are settled.
	events ring[Event]
	// places gets the index of each as it is issued, and has it while it has its place in the FIFO. tail follows the pipe's.
	places ring[int64]
	tail   *place
	// These are the origins of the pipe's times.
	free               mark
	drained, lastStart Moment
}

// A mark is a time, with the moment that it came from.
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

func (e *Event) at(phase Phase) Moment { return Moment{e.Index, int32(e.Core), phase} }

// keep makes the event of a record that is being added to a pipe.
func (t *tracer) keep(p isa.Pipe, in *isa.Instr) *Event {
	e := t.pipes[p].events.push()
	*e = Event{Core: t.core.index, Block: t.core.block, Index: t.kept, Instr: new(*in)}
	t.kept++
	return e
}

// next is a moment of the event that a pipe settles next. A nil tracer has none.
func (t *tracer) next(p *pipe, phase Phase) Moment {
	if t == nil {
		return Moment{}
	}
	return t.pipes[p.name].events.front().at(phase)
}

// issue follows some records, which the scalar unit began to issue at a time.
func (t *tracer) issue(records []record, from Time) {
	scalar := &t.pipes[isa.S].free
	scalar.time = from
	for _, r := range records {
		p, own := &t.core.pipes[r.pipe()], &t.pipes[r.pipe()]
		if own.tail == nil {
			own.tail = p.head
		}
		e := own.events.at(own.places.tail)
		e.IssueStart, e.IssueAfter, e.Issued = scalar.time, scalar.from, own.tail.time
		if own.places.len() == p.depth {
			if earlier := *own.places.take(); e.Issued > scalar.time+r.time {
				e.IssueStart, e.IssueAfter = e.Issued, Moment{earlier, int32(e.Core), Start}
			}
		}
		*own.places.push(), own.tail = e.Index, own.tail.next
		*scalar = mark{e.Issued, e.at(Issued)}
	}
}

// settle tells the listeners of the record at the head of a pipe, whose times have just become known.
func (t *tracer) settle(p *pipe, done Time) {
	r, own := p.head, &t.pipes[p.name]
	e := own.events.take()
	e.Start, e.End, e.Done = r.time, p.free, done
	e.After = later(own.free, mark{e.Issued, e.at(Issued)}).from
	own.free = mark{p.free, e.at(End)}

	// A record that does no work lasts until some other moment.
	var until mark
	switch r.kind() {
	case local, moved:
		t.work(p, e)
	case set:
		until, *t.setsOf(r.detail()).push() = mark{done, own.drained}, e.at(Done)
	case unitSet:
		e.End, e.After, e.Awaited, *t.setsOf(r.detail()).push() = done, own.lastStart, own.lastStart, e.at(Done)
	case wait:
		e.Signal = *t.setsOf(r.detail()).take()
		until = mark{done, e.Signal}
	case barrier, crossSet:
		until = mark{p.drained, own.drained}
	case barrierAll:
		until = t.allDrained(mark{})
	case crossed:
		until, e.Signal = t.core.arrival, t.core.arrival.from
	}
	if until.time > e.Start {
		e.Awaited = until.from
	}
	for _, l := range t.core.launch.Listeners {
		l.Event(e)
	}
}

func (t *tracer) work(p *pipe, e *Event) {
	own := &t.pipes[p.name]
	if own.lastStart = e.at(Start); p.drained == e.Done {
		own.drained = e.at(Done)
	}
	if p.name == isa.S {
		own.free.from = own.drained
	}
	if e.End = p.lastEnd; p.head.kind() == local {
		e.Trailed = e.End - e.Start - p.head.busy
	}
	e.Cost[Latency] += e.Done - e.Start - e.Cost.total()
}

func (t *tracer) setsOf(slot int) *ring[Moment] {
	if t.sets[slot] == nil {
		t.sets[slot] = new(ring[Moment])
	}
	return t.sets[slot]
}

// allDrained is [core.allDrained] with its origin.
func (t *tracer) allDrained(end mark) mark {
	for i := 1; i < isa.NumPipes; i++ {
		end = later(later(end, t.pipes[i].free), mark{t.core.pipes[i].drained, t.pipes[i].drained})
	}
	return end
}

// finishBlock runs before the scalar unit's time moves on to the end of a block.
func (t *tracer) finishBlock() {
	scalar := &t.pipes[isa.S].free
	*scalar = t.allDrained(mark{t.core.pipes[isa.S].free, scalar.from})
	clear(t.sets)
}
