package pipeline

import (
	"github.com/aicoresim/aicoresim/isa"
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
	addr    int
	core    int
	arrives Time
}

func (f *fabric) fetchAt(addr int) *fetch { return &f.fetches[uint64(addr)*0x9e3779b97f4a7c15>>54] }

// turnBytes is the most that a transfer moves before the other cores have their turn on the buses.
const turnBytes = 32 << 10

// A flow is a transfer under way.
type flow struct {
	// own, dram and l2 are what its remaining turns need of the core's own path and of the two buses.
	own, dram, l2 Time
	turns         Time
	// leads says that it fetches from DRAM, and follows that it hit lines which another core is still fetching.
	leads, follows bool
}

// open looks a transfer up in L2, and works out what it needs.
func (f *fabric) open(r *record, core int, now Time) flow {
	payload := r.region.Bytes * r.region.Count
	aligned, wire := wireBytes(r.region)
	dramBytes, missed := f.lookUp(r, wire)
	crowded := crowding(r.region)

	var fl flow
	var moving Time
	if r.path&store != 0 {
		moving = f.write(r, wire)
		f.traffic.WriteBytes += int64(payload)
	} else {
		moving = f.read(r, wire, missed)
		f.traffic.ReadBytes += int64(payload)
		f.traffic.L2HitBytes += int64(payload * (wire - missed) / wire)

		other := f.fetchAt(r.region.Addr)
		shared := other.addr == r.region.Addr && other.core != core && other.arrives > now
		if shared && r.path&bypass != 0 {
			dramBytes *= f.SharedLineFactor
		}
		if fl.leads, fl.follows = missed > 0, shared && missed == 0; fl.leads {
			other.addr, other.core = r.region.Addr, core
		}
	}

	least := r.busy
	if crowded > 0 {
		dramBytes *= 1 + float64(crowded*(f.StrideDRAMFactor-1))
		least = max(least, cycles(float64(wire)/memory.LineBytes*crowded*f.StrideLineCycles))
	}
	fl.own, fl.dram, fl.l2 = max(moving, least), f.dram.timeFor(dramBytes), f.l2.timeFor(float64(wire))
	fl.turns = Time((wire + turnBytes - 1) / turnBytes)

	if r.detail != nil {
		cost := &r.detail.Cost
		cost[CopyRate] = share(moving, payload, wire)
		cost[Misalignment] = share(moving, wire-aligned, wire)
		cost[SmallCopies] = max(moving, r.busy) - cost[CopyRate] - cost[Misalignment]
		cost[L2Bandwidth] = fl.own - max(moving, r.busy)
	}
	return fl
}

func share(t Time, part, whole int) Time { return Time(float64(t) * float64(part) / float64(whole)) }

func (f *fabric) write(r *record, wire int) Time {
	r.latency = f.writeLatency
	if r.pipe == isa.FIX {
		return at(wire, f.FixpipeBpc)
	}
	return at(wire, f.WriteBpc)
}

func (f *fabric) read(r *record, wire, missed int) Time {
	bpc := f.ReadUBBpc
	if r.path&cubeSide != 0 {
		bpc = f.ReadL1Bpc
	}
	if missed == 0 {
		r.latency = f.hitLatency
		return at(wire, bpc)
	}
	r.latency = f.missLatency
	return at(wire-missed, bpc) + at(missed, min(bpc, f.ReadMissBpc))
}

// lookUp passes a transfer through L2. It returns the DRAM budget that this takes, and the wire bytes that missed.
func (f *fabric) lookUp(r *record, wire int) (dramBytes float64, missed int) {
	if r.path&bypass != 0 {
		f.traffic.DRAMBytes += int64(wire)
		if r.region.Bytes <= shortestBurst {
			return float64(wire) * f.BypassShortFactor, wire
		}
		return float64(wire), wire
	}
	t := f.cache.Touch(r.region, r.path&store != 0)
	fetched, written := t.Misses*memory.LineBytes, t.WriteBacks*memory.LineBytes
	if r.path&(store|atomic) == store {
		fetched = 0 // a plain store allocates its lines without reading them
	} else if t.Misses > 0 {
		missed = max(1, wire*t.Misses/(t.Hits+t.Misses))
		if r.region.Bytes >= memory.LineBytes && t.Misses > t.Hits {
			// The line that two misaligned bursts share is fetched for both.
			fetched = min(wire, fetched+r.region.Count*memory.LineBytes)
		}
	}
	f.traffic.DRAMBytes += int64(fetched + written)
	return float64(fetched) + float64(float64(written)*f.WriteBackFactor), missed
}

// turn moves the next part of a flow, and returns when that is over.
func (f *fabric) turn(r *record, fl *flow, now Time) (end Time) {
	own, dram, l2 := fl.own, fl.dram, fl.l2
	if fl.turns > 1 {
		own, dram, l2 = own/fl.turns, dram/fl.turns, l2/fl.turns
	}
	fl.own, fl.dram, fl.l2, fl.turns = fl.own-own, fl.dram-dram, fl.l2-l2, fl.turns-1

	alone, forDRAM, forL2 := now+own, f.dram.serve(now, dram), f.l2.serve(now, l2)
	end = max(alone, forDRAM, forL2)
	if fl.leads {
		f.fetchAt(r.region.Addr).arrives = end + fl.own + r.latency
	}
	if r.detail != nil {
		cause := DRAMBandwidth
		if forL2 > forDRAM {
			cause = L2Bandwidth
		}
		// Part of the wait for a bus is for bytes that nobody asked for.
		aligned, wire := wireBytes(r.region)
		wasted := share(end-alone, wire-aligned, wire)
		r.detail.Cost[Misalignment] += wasted
		r.detail.Cost[cause] += end - alone - wasted
	}
	return end
}

// close settles the latency of a flow whose last turn is over at end.
func (f *fabric) close(r *record, fl *flow, end Time) {
	var queued Time
	switch fetch := f.fetchAt(r.region.Addr); {
	case fl.leads:
		queued = Time(float64(f.queueLatency) * f.dram.queueLength())
		fetch.arrives += queued
	case fl.follows && fetch.addr == r.region.Addr:
		queued = max(0, fetch.arrives-end-r.latency)
	}
	if r.detail != nil {
		r.detail.Cost[Latency] += r.latency
		r.detail.Cost[DRAMBandwidth] += queued
	}
	r.latency += queued
}
