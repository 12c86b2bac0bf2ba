package pipeline

import "github.com/aicoresim/aicoresim/memory"

// turnBytes is the most that a transfer moves before the other cores have their turn on the buses.
const turnBytes = 32 << 10

// A flow is a transfer under way.
type flow struct {
	addr int
	// own, dram, l2 and merger are what its remaining turns need of the core's own path and of the buses.
	own, dram, l2, merger, latency Time
	turns                          Time
	// end is that of its latest turn.
	end Time
	// A read leads if it fetches from DRAM, and follows if it hit lines which another core is still fetching.
	reads, leads, follows bool
	// useful is the part of its bytes on a bus that are not there for misalignment, and plain the part of its DRAM time
	// that is not for conflicts. They apportion its waits.
	useful, plain float64
	arrival       *Time
}

// open looks a transfer up in L2, and works out what it needs. cost is nil unless somebody listens.
func (f *fabric) open(fl *flow, t *transfer, core int, now Time, cost *Cost) {
	payload := t.bursts.Bytes * t.bursts.Count
	aligned, wire := wireBytes(t.region())
	dramBytes, fetched, missed := f.lookUp(t, wire, now)
	f.count(t, payload, share(payload, wire-missed, wire), fetched)
	fl.addr, fl.arrival, fl.turns = t.addr, t.arrival, Time((wire+turnBytes-1)/turnBytes)
	fl.reads, fl.leads, fl.follows = t.path&store == 0, false, false

	var moving, waiting, atL2, atDRAM Time
	crowded, conflicts := f.strideCost(t, wire)
	if fl.reads {
		inFlight := f.meet(fl, missed, core, now)
		if inFlight > 0 && t.path&bypass != 0 {
			conflicts *= f.SharedLineFactor
		}
		slow := max(missed, min(inFlight, wire))
		moving, fl.latency = f.read(t, wire, slow)
		waiting, atL2, atDRAM = f.inFlight(t, wire, slow, now)
	} else {
		moving, fl.latency = f.write(t, wire), f.writeLatency
		waiting = Time(f.rounds(t, wire) * float64(f.writeLatency))
		if t.ragged.Count > 0 {
			fl.merger = f.merger.timeFor(float64(t.mergedBytes()))
		}
	}
	l2Bytes := wire
	if t.path&bypass == 0 {
		l2Bytes += missed // a line goes into L2 before it comes out
	}
	f.dramReads.serve(now, f.dram.timeFor(float64(fetched)))
	small := max(moving, t.least, waiting)
	unloaded := max(small, crowded)
	fl.own, fl.dram, fl.l2 = max(unloaded, waiting+atL2+atDRAM), f.dram.timeFor(dramBytes*conflicts), f.l2.timeFor(float64(l2Bytes))

	if cost != nil {
		fl.useful, fl.plain = float64(aligned)/float64(wire), min(1, 1/conflicts)
		cost[CopyRate] = share(moving, payload, wire)
		cost[Misalignment] = min(share(moving, wire-aligned, wire), moving-cost[CopyRate])
		cost[SmallCopies] = small - cost[CopyRate] - cost[Misalignment]
		cost[ChannelConflict] = unloaded - small
		cost[DRAMBandwidth] = min(atDRAM, fl.own-unloaded)
		cost[L2Bandwidth] = fl.own - unloaded - cost[DRAMBandwidth]
		cost[BankConflict] = t.conflict
	}
	fl.own += t.conflict
}

// strideCost gives the least time that the channels under a transfer need, and the factor on its DRAM time. The
// factor grows with the square, because strides of up to 8 KB show next to none on the chip.
func (m *model) strideCost(t *transfer, wire int) (least Time, factor float64) {
	c := t.crowding
	return cycles(float64(wire) / memory.LineBytes * c * m.StrideLineCycles), 1 + float64(c*c*(m.StrideDRAMFactor-1))
}

// turn moves the next part of a flow.
func (f *fabric) turn(fl *flow, now Time, cost *Cost) {
	own, dram, l2 := fl.own, fl.dram, fl.l2
	if fl.turns > 1 {
		own, dram, l2 = own/fl.turns, dram/fl.turns, l2/fl.turns
	}
	fl.own, fl.dram, fl.l2, fl.turns = fl.own-own, fl.dram-dram, fl.l2-l2, fl.turns-1

	alone, forDRAM, forL2 := now+own, f.dram.serve(now, dram), f.l2.serve(now, l2)
	moved, merger := max(alone, forDRAM, forL2), fl.merger
	if fl.end = moved; merger > 0 {
		merger /= fl.turns + 1
		fl.end, fl.merger = max(moved, f.merger.serve(now, merger)), fl.merger-merger
	}
	if fl.leads {
		if last := f.fetchAt(fl.addr); last.addr == fl.addr {
			last.arrives = fl.end + fl.own + fl.latency
		}
	}
	if cost != nil {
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
	} else if last := f.fetchAt(fl.addr); fl.follows && last.addr == fl.addr {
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

func share[N Time | int](n N, part, whole int) N {
	if part == whole {
		return n
	}
	return N(float64(n) * float64(part) / float64(whole))
}
