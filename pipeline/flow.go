package pipeline

import "github.com/aicoresim/aicoresim/memory"

// turnBytes is the most that a transfer moves before the other cores have their turn on the buses.
const turnBytes = 32 << 10

// A flow is a transfer under way.
type flow struct {
	// line is the first that it touches.
	line int
	// left is what its remaining turns need.
	left           demand
	turns, latency Time
	pace           pace
	// end is that of its latest turn.
	end Time
	// A read leads if it fetches from DRAM, and follows if it hit lines which are still on their way.
	reads, leads, follows bool
	// useful is the part of its bytes on a bus that are not there for misalignment, and plain the part of its DRAM time
	// that is not for conflicts. They apportion its waits.
	useful, plain float64
	arrival       *Time
}

// A pace is what a transfer would need if it were alone. A pipe's next transfer mostly has the same.
type pace struct {
	paceKey
	// moving is the time for its bytes, small with the limits on short copies, and own with those on channels too.
	moving, small, own           Time
	inFlight, l2, latency, turns Time
	// rounds and missRounds are how often each turn waits out the queues at L2 and at DRAM.
	rounds, missRounds float64
	// conflicts is the factor on its DRAM time.
	conflicts float64
}

type paceKey struct {
	shape *shape
	// Of its bytes on the wire, missed are not in L2, and slow are those or still on their way there.
	wire, missed, slow int
}

// A demand is the time that some of a transfer needs of each thing that can hold it up.
type demand struct {
	// own is that of the core's path while the buses are idle. Of that, inFlight is the wait for its requests, which
	// grows with the buses' load. banks comes on top.
	own, inFlight, banks Time
	// fetch is the part of dram that reads.
	dram, fetch, l2, merger Time
}

// take removes one of so many equal parts, and returns it.
func (d *demand) take(parts Time) (part demand) {
	for _, t := range [...][2]*Time{{&d.own, &part.own}, {&d.inFlight, &part.inFlight}, {&d.banks, &part.banks},
		{&d.dram, &part.dram}, {&d.fetch, &part.fetch}, {&d.l2, &part.l2}, {&d.merger, &part.merger}} {
		*t[1] = *t[0] / parts
		*t[0] -= *t[1]
	}
	return part
}

// open looks a transfer up in L2, and works out what it needs. cost is nil unless somebody listens.
func (f *fabric) open(fl *flow, t *transfer, core int, now Time, cost *Cost) {
	payload := t.bursts.Bytes * t.bursts.Count
	aligned, wire := f.wireBytes(t)
	dramBytes, fetched, missed := f.lookUp(t, wire, now)
	f.count(t, payload, share(payload, wire-missed, wire), fetched)
	fl.line, fl.arrival = t.addr/memory.LineBytes, t.arrival
	fl.reads, fl.leads, fl.follows = t.path&store == 0, false, false

	slow, shared, p := 0, false, &fl.pace
	if fl.reads {
		slow, shared = f.meet(fl, missed, core, now)
		slow = max(missed, min(slow, wire))
	}
	if key := (paceKey{t.shape, wire, missed, slow}); p.paceKey != key {
		*p = f.paceOf(key)
	}
	conflicts := p.conflicts
	if shared && t.path&bypass != 0 {
		conflicts *= f.SharedLineFactor
	}
	left := &fl.left
	fl.turns, fl.latency, left.own, left.inFlight, left.l2 = p.turns, p.latency, p.own, p.inFlight, p.l2
	left.banks, left.merger = t.conflict, 0
	left.dram, left.fetch = f.dram.timeFor(dramBytes*conflicts), f.dram.timeFor(float64(fetched))
	if t.ragged.Count > 0 && !fl.reads {
		left.merger = f.merger.timeFor(float64(f.mergedBytes(t)))
	}

	if cost != nil {
		fl.useful, fl.plain = float64(aligned)/float64(wire), min(1, 1/conflicts)
		cost[CopyRate] = share(p.moving, payload, wire)
		cost[Misalignment] = min(share(p.moving, wire-aligned, wire), p.moving-cost[CopyRate])
		cost[SmallCopies] = p.small - cost[CopyRate] - cost[Misalignment]
		cost[ChannelConflict] = p.own - p.small
		cost[BankConflict] = t.conflict
	}
}

func (f *fabric) paceOf(key paceKey) pace {
	s, wire := key.shape, key.wire
	p := pace{paceKey: key, turns: Time((wire + turnBytes - 1) / turnBytes)}
	if rounds := f.rounds(s, wire); s.path&store == 0 {
		missRounds := share(rounds, key.slow, wire)
		p.moving, p.latency = f.read(s, wire, key.slow)
		p.inFlight = Time(float64(rounds*float64(f.hitLatency)) + float64(missRounds*float64(f.missLatency-f.hitLatency)))
		p.rounds, p.missRounds = rounds/float64(p.turns), missRounds/float64(p.turns)
	} else {
		p.moving, p.latency, p.inFlight = f.write(s, wire), f.writeLatency, Time(rounds*float64(f.writeLatency))
	}
	l2Bytes := wire
	if s.path&bypass == 0 {
		l2Bytes += key.missed // a line goes into L2 before it comes out
	}
	p.small, p.l2 = max(p.moving, s.least, p.inFlight), f.l2.timeFor(float64(l2Bytes))
	crowded, conflicts := f.strideCost(s, wire)
	p.own, p.conflicts = max(p.small, crowded), conflicts
	return p
}

// strideCost gives the least time that the channels under a transfer need, and the factor on its DRAM time. The
// factor grows with the square, because strides of up to 8 KB show next to none on the chip.
func (m *model) strideCost(s *shape, wire int) (least Time, factor float64) {
	c := s.crowding
	return cycles(float64(wire) / memory.LineBytes * c * m.StrideLineCycles), 1 + float64(c*c*(m.StrideDRAMFactor-1))
}

// turn moves the next part of a flow, under the load that the buses have now.
func (f *fabric) turn(fl *flow, now Time, cost *Cost) {
	part := &fl.left
	if fl.turns > 1 {
		part = new(fl.left.take(fl.turns))
	}
	fl.turns--

	var atDRAM, queues Time
	if fl.reads {
		atDRAM = Time(fl.pace.missRounds * f.dramReads.queueing(now, f.dramQueue))
		queues = max(0, part.inFlight+Time(fl.pace.rounds*f.l2.queueing(now, f.l2Queue))+atDRAM-part.own)
	}
	f.dramReads.serve(now, part.fetch)
	alone, forDRAM, forL2 := now+part.own+queues+part.banks, f.dram.serve(now, part.dram), f.l2.serve(now, part.l2)
	moved := max(alone, forDRAM, forL2)
	fl.end = max(moved, f.merger.serve(now, part.merger))
	if fl.leads {
		if last := f.fetchAt(fl.line); last.line == fl.line {
			last.arrives = fl.end + fl.turns*(alone-now) + fl.latency
		}
	}
	if cost != nil {
		cost[DRAMBandwidth] += min(atDRAM, queues)
		cost[L2Bandwidth] += queues - min(atDRAM, queues)
		bus, wait := DRAMBandwidth, moved-alone
		useful := Time(float64(wait) * fl.useful)
		plain := Time(float64(useful) * fl.plain)
		if forL2 > forDRAM {
			bus, plain = L2Bandwidth, useful
		}
		cost[Misalignment] += wait - useful + fl.end - moved
		cost[ChannelConflict] += useful - plain
		cost[bus] += plain
	}
}

// close adds the buses' queues to the latency of a flow whose last turn is over.
func (f *fabric) close(fl *flow, now Time, cost *Cost) {
	var atL2, atDRAM Time
	if fl.reads {
		atL2 = Time(f.l2.queueing(now, f.l2Queue))
	}
	if fl.leads {
		atDRAM = Time(f.dramReads.queueing(now, f.dramQueue))
	} else if last := f.fetchAt(fl.line); fl.follows && last.line == fl.line {
		atDRAM = max(0, last.arrives-fl.end-fl.latency)
	}
	if cost != nil {
		cost[L2Bandwidth] += atL2
		cost[DRAMBandwidth] += atDRAM
	}
	fl.latency += atL2 + atDRAM
	if fl.arrival != nil {
		*fl.arrival = fl.end + fl.latency
	}
}

func share[N Time | int | float64](n N, part, whole int) N {
	if part == whole {
		return n
	}
	return N(float64(n) * float64(part) / float64(whole))
}
