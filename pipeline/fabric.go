package pipeline

import (
	"github.com/aicoresim/aicoresim/memory"
)

// Traffic counts the bytes that a launch moved between GM and its cores.
type Traffic struct {
	ReadBytes  int64 `json:"read_bytes"`
	WriteBytes int64 `json:"write_bytes"`
	// L2HitBytes are those of ReadBytes that L2 had.
	L2HitBytes int64 `json:"l2_hit_bytes"`
	// DRAMBytes crossed the DRAM bus, in either direction.
	DRAMBytes int64 `json:"dram_bytes"`
}

// The fabric is what lies between the cores and GM. Its calls come in order of time.
type fabric struct {
	*model
	cache    *memory.L2
	dram, l2 bus
	fetches  [1 << 10]fetch
	traffic  Traffic
}

func newFabric(m *model, cache *memory.L2) *fabric {
	return &fabric{
		model: m, cache: cache,
		dram: newBus(m.DRAMBudgetGBps * 1000 / float64(m.chip.FreqMHz)),
		l2:   newBus(m.L2BytesPerCoreCycle * float64(m.chip.AICores)),
	}
}

// A fetch is a recent read from DRAM. Cores that share an operand cut it alike, so its first address identifies it.
type fetch struct {
	addr, bytes, core int
	arrives           Time
}

func (f *fabric) fetchAt(addr int) *fetch { return &f.fetches[uint64(addr)*0x9e3779b97f4a7c15>>54] }

// turnBytes is the most that a transfer moves before the other cores have their turn on the buses.
const turnBytes = 32 << 10

// A flow is a transfer under way.
type flow struct {
	addr int
	// own, dram and l2 are what its remaining turns need of the core's own path and of the two buses.
	own, dram, l2, latency Time
	turns                  Time
	// A read leads if it fetches from DRAM, and follows if it hit lines which another core is still fetching.
	reads, leads, follows bool
	// useful is the part of its bytes on a bus that are not there for misalignment, and plain the part of its DRAM time
	// that is not for conflicts. They apportion its waits.
	useful, plain float64
}

// open looks a transfer up in L2, and works out what it needs. cost is nil unless somebody listens.
func (f *fabric) open(fl *flow, t *transfer, core int, now Time, cost *Cost) {
	payload := t.region.Bytes * t.region.Count
	aligned, wire := wireBytes(t.region)
	dramBytes, missed := f.lookUp(t, wire)
	*fl = flow{addr: t.region.Addr, reads: t.path&store == 0, turns: Time((wire + turnBytes - 1) / turnBytes)}

	var moving Time
	conflicts := 1.0
	if !fl.reads {
		moving, fl.latency = f.write(t, wire), f.writeLatency
		f.traffic.WriteBytes += int64(payload)
	} else {
		f.traffic.ReadBytes += int64(payload)
		f.traffic.L2HitBytes += int64(share(payload, wire-missed, wire))
		other := f.meet(fl, missed, core, now)
		if other > 0 && t.path&bypass != 0 {
			conflicts = f.SharedLineFactor
		}
		moving, fl.latency = f.read(t, wire, max(missed, min(other, wire)))
	}

	uncrowded := max(moving, t.least)
	fl.own = uncrowded
	if crowded := crowding(t.region); crowded > 0 {
		conflicts *= 1 + float64(crowded*crowded*(f.StrideDRAMFactor-1))
		fl.own = max(fl.own, cycles(float64(wire)/memory.LineBytes*crowded*f.StrideLineCycles))
	}
	l2Bytes := wire
	if t.path&bypass == 0 {
		l2Bytes += missed // a line goes into L2 before it comes out
	}
	fl.dram, fl.l2 = f.dram.timeFor(dramBytes*conflicts), f.l2.timeFor(float64(l2Bytes))

	if cost != nil {
		fl.useful, fl.plain = float64(aligned)/float64(wire), min(1, 1/conflicts)
		cost[CopyRate] = share(moving, payload, wire)
		cost[Misalignment] = min(share(moving, wire-aligned, wire), moving-cost[CopyRate])
		cost[SmallCopies] = uncrowded - cost[CopyRate] - cost[Misalignment]
		cost[ChannelConflict] = fl.own - uncrowded
	}
}

func share[N Time | int](n N, part, whole int) N {
	if part == whole {
		return n
	}
	return N(float64(n) * float64(part) / float64(whole))
}

// meet notes a read's misses, and returns the bytes that another core is still fetching from the same address.
func (f *fabric) meet(fl *flow, missed, core int, now Time) (other int) {
	last := f.fetchAt(fl.addr)
	if last.addr == fl.addr && last.core != core && last.arrives > now {
		other = last.bytes
	}
	if fl.leads, fl.follows = missed > 0, missed == 0 && other > 0; fl.leads {
		last.addr, last.bytes, last.core = fl.addr, missed, core
	}
	return other
}

func (f *fabric) write(t *transfer, wire int) Time {
	if t.path&fixpipe != 0 {
		return at(wire, f.FixpipeBpc)
	}
	return at(wire, f.WriteBpc)
}

func (f *fabric) read(t *transfer, wire, missed int) (moving, latency Time) {
	bpc := f.ReadUBBpc
	if t.path&cubeSide != 0 {
		bpc = f.ReadL1Bpc
	}
	if missed == 0 {
		return max(t.convert, at(wire, bpc)), f.hitLatency
	}
	return max(t.convert, at(wire-missed, bpc)+at(missed, min(bpc, f.ReadMissBpc))), f.missLatency
}

// lookUp passes a transfer through L2. It returns the DRAM budget that this takes, and the wire bytes that missed.
func (f *fabric) lookUp(t *transfer, wire int) (dramBytes float64, missed int) {
	if t.path&bypass != 0 {
		f.traffic.DRAMBytes += int64(wire)
		if t.region.Bytes <= shortestBurst {
			return float64(wire) * f.BypassShortFactor, wire
		}
		return float64(wire), wire
	}
	lines := f.cache.Touch(t.region, t.path&store != 0)
	fetched, written := lines.Misses*memory.LineBytes, lines.WriteBacks*memory.LineBytes
	if t.path&(store|atomic) == store {
		fetched = 0 // a plain store allocates its lines without reading them
	} else if lines.Misses > 0 {
		missed = max(1, share(wire, lines.Misses, lines.Hits+lines.Misses))
		if t.region.Bytes >= memory.LineBytes && lines.Misses > lines.Hits {
			// The line that two misaligned bursts share is fetched for both.
			fetched = min(wire, fetched+t.region.Count*memory.LineBytes)
		}
	}
	f.traffic.DRAMBytes += int64(fetched + written)
	return float64(fetched) + float64(float64(written)*f.WriteBackFactor), missed
}

// turn moves the next part of a flow, and returns when that is over.
func (f *fabric) turn(fl *flow, now Time, cost *Cost) (end Time) {
	own, dram, l2 := fl.own, fl.dram, fl.l2
	if fl.turns > 1 {
		own, dram, l2 = own/fl.turns, dram/fl.turns, l2/fl.turns
	}
	fl.own, fl.dram, fl.l2, fl.turns = fl.own-own, fl.dram-dram, fl.l2-l2, fl.turns-1

	alone, forDRAM, forL2 := now+own, f.dram.serve(now, dram), f.l2.serve(now, l2)
	end = max(alone, forDRAM, forL2)
	if fl.leads {
		if last := f.fetchAt(fl.addr); last.addr == fl.addr {
			last.arrives = end + fl.own + fl.latency
		}
	}
	if cost != nil {
		bus, wait := DRAMBandwidth, end-alone
		useful := Time(float64(wait) * fl.useful)
		plain := Time(float64(useful) * fl.plain)
		if forL2 > forDRAM {
			bus, plain = L2Bandwidth, useful
		}
		cost[Misalignment] += wait - useful
		cost[ChannelConflict] += useful - plain
		cost[bus] += plain
	}
	return end
}

// close gives the latency of a flow whose last turn is over at end.
func (f *fabric) close(fl *flow, end Time, cost *Cost) (latency Time) {
	var atL2, atDRAM Time
	if fl.reads {
		atL2 = Time(float64(f.queueLatency) * f.l2.queueLength())
	}
	if fl.leads {
		atDRAM = Time(float64(f.queueLatency) * f.dram.queueLength())
	} else if last := f.fetchAt(fl.addr); fl.follows && last.addr == fl.addr {
		atDRAM = max(0, last.arrives-end-fl.latency)
	}
	if cost != nil {
		cost[L2Bandwidth] += atL2
		cost[DRAMBandwidth] += atDRAM
	}
	return fl.latency + atL2 + atDRAM
}
