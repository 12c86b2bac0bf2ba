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
	// rounds and missRounds are how often each turn waits out the queues at L2 and at DRAM.
	rounds, missRounds float64
	// end is that of its latest turn.
	end Time
	// A read leads if it fetches from DRAM, and follows if it hit lines which are still on their way.
	reads, leads, follows bool
	// useful is the part of its bytes on a bus that are not there for misalignment, and plain the part of its DRAM time
	// that is not for conflicts. They apportion its waits.
	useful, plain float64
	arrival       *Time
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
	fl.line, fl.arrival, fl.turns = t.addr/memory.LineBytes, t.arrival, Time((wire+turnBytes-1)/turnBytes)
	fl.reads, fl.leads, fl.follows = t.path&store == 0, false, false

	var moving, waiting, merger Time
	crowded, conflicts := f.strideCost(t, wire)
	rounds := f.rounds(t, wire)
	if fl.reads {
		pending, shared := f.meet(fl, missed, core, now)
		if shared && t.path&bypass != 0 {
			conflicts *= f.SharedLineFactor
		}
		slow := max(missed, min(pending, wire))
		missRounds := share(rounds, slow, wire)
		moving, fl.latency = f.read(t, wire, slow)
		waiting = Time(float64(rounds*float64(f.hitLatency)) + float64(missRounds*float64(f.missLatency-f.hitLatency)))
		fl.rounds, fl.missRounds = rounds/float64(fl.turns), missRounds/float64(fl.turns)
	} else {
		moving, fl.latency = f.write(t, wire), f.writeLatency
		waiting = Time(rounds * float64(f.writeLatency))
		if t.ragged.Count > 0 {
			merger = f.merger.timeFor(float64(f.mergedBytes(t)))
		}
	}
	l2Bytes := wire
	if t.path&bypass == 0 {
		l2Bytes += missed // a line goes into L2 before it comes out
	}
	small := max(moving, t.least, waiting)
	fl.left = demand{own: max(small, crowded), inFlight: waiting, banks: t.conflict, merger: merger,
		dram: f.dram.timeFor(dramBytes * conflicts), fetch: f.dram.timeFor(float64(fetched)), l2: f.l2.timeFor(float64(l2Bytes))}

	if cost != nil {
		fl.useful, fl.plain = float64(aligned)/float64(wire), min(1, 1/conflicts)
		cost[CopyRate] = share(moving, payload, wire)
		cost[Misalignment] = min(share(moving, wire-aligned, wire), moving-cost[CopyRate])
		cost[SmallCopies] = small - cost[CopyRate] - cost[Misalignment]
		cost[ChannelConflict] = fl.left.own - small
		cost[BankConflict] = t.conflict
	}
}

// strideCost gives the least time that the channels under a transfer need, and the factor on its DRAM time. The
// factor grows with the square, because strides of up to 8 KB show next to none on the chip.
func (m *model) strideCost(t *transfer, wire int) (least Time, factor float64) {
	c := t.crowding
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
		atDRAM = Time(fl.missRounds * f.dramReads.queueing(now, f.dramQueue))
		queues = max(0, part.inFlight+Time(fl.rounds*f.l2.queueing(now, f.l2Queue))+atDRAM-part.own)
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
