package pipeline

import (
	"math/bits"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A path says how a transfer goes between GM and the core.
type path uint8

const (
	store path = 1 << iota
	atomic
	bypass
	cubeSide
)

// describeTransfer notes what is known of a GM transfer at issue. Its time depends on L2, so it is settled at its start.
func (m *model) describeTransfer(r *record, in *isa.Instr, footprint []isa.Access) {
	gm, local := &in.Src0, &in.Dst
	if in.Dst.Buffer.Space == isa.GM {
		gm, local = local, gm
		r.path |= store
	}
	if in.Atomic != isa.AtomicNone {
		r.path |= atomic
	}
	if gm.BypassL2 {
		r.path |= bypass
	}
	if local.Buffer.Space != isa.UB {
		r.path |= cubeSide
	}

	// Several matrices in one call are timed as further rows of the first.
	for i := range footprint {
		if a := &footprint[i]; a.Buffer == gm.Buffer && r.kind != transfer {
			r.kind, r.region = transfer, a.Region
		} else if a.Buffer == gm.Buffer {
			rows := (a.Bytes*a.Count + r.region.Bytes - 1) / r.region.Bytes
			r.region = isa.Strided(r.region.Addr, r.region.Bytes, r.region.Count+rows, r.region.Stride)
		}
	}

	// busy is the least that the core's own DMA engine needs, wherever the bytes are.
	bytes, burst := r.region.Bytes*r.region.Count, cycles(m.BurstMinCycles)
	r.busy = cycles(m.CopyMinCycles)
	switch in.Op.Form() {
	case isa.FormCopy:
		r.busy = max(r.busy, Time(in.Copy.BlockCount)*burst)
	case isa.FormND2NZ:
		r.busy = max(r.busy, Time(in.Nd2Nz.NdNum*in.Nd2Nz.NValue)*burst, at(bytes, m.ND2NZBpc))
	case isa.FormFixpipe:
		r.busy = cycles(m.FixpipeMinCycles)
	}
}

// Traffic counts the bytes that a launch moved between GM and its cores.
type Traffic struct {
	ReadBytes  int64 `json:"read_bytes"`
	WriteBytes int64 `json:"write_bytes"`
	// L2HitBytes are those of ReadBytes that L2 had.
	L2HitBytes int64 `json:"l2_hit_bytes"`
	// DRAMBytes crossed the DRAM bus, in either direction.
	DRAMBytes int64 `json:"dram_bytes"`
}

// A bus is bandwidth that all cores share. It serves transfers in the order in which they start.
type bus struct {
	bpc  float64
	free Time
}

func (b *bus) serve(start Time, bytes int) (end Time) {
	if bytes == 0 {
		return start
	}
	b.free = max(b.free, start) + at(bytes, b.bpc)
	return b.free
}

// The fabric is what lies between the cores and GM.
type fabric struct {
	*model
	cache    *memory.L2
	dram, l2 bus
	traffic  Traffic
}

func newFabric(m *model, cache *memory.L2) *fabric {
	return &fabric{
		model: m, cache: cache,
		dram: bus{bpc: m.DRAMBudgetGBps * 1000 / float64(m.chip.FreqMHz)},
		l2:   bus{bpc: m.L2BytesPerCoreCycle * float64(m.chip.AICores)},
	}
}

// transfer settles the occupancy and latency of a transfer that starts now. Calls come in order of time.
func (f *fabric) transfer(r *record, start Time) {
	region := r.region
	payload := region.Bytes * region.Count
	aligned, wire := wireBytes(region)
	dramBytes, missed := f.lookUp(r, wire)
	hit := wire - missed

	var own Time
	switch {
	case r.path&store != 0:
		bpc := f.WriteBpc
		if r.pipe == isa.FIX {
			bpc = f.FixpipeBpc
		}
		own, r.latency = at(wire, bpc), f.nanoseconds(f.WriteNs)
		f.traffic.WriteBytes += int64(payload)
	default:
		bpc := f.ReadUBBpc
		if r.path&cubeSide != 0 {
			bpc = f.ReadL1Bpc
		}
		own, r.latency = at(hit, bpc)+at(missed, f.ReadMissBpc), f.nanoseconds(f.ReadHitNs)
		if missed > 0 {
			r.latency = f.nanoseconds(f.ReadMissNs)
		}
		f.traffic.ReadBytes += int64(payload)
		f.traffic.L2HitBytes += int64(payload * hit / wire)
	}

	alone := max(own, r.busy)
	forDRAM, forL2 := f.dram.serve(start, dramBytes)-start, f.l2.serve(start, hit)-start
	r.busy = max(alone, forDRAM, forL2)

	if r.detail != nil {
		cost := &r.detail.Cost
		cost[CopyRate] = own * Time(payload) / Time(wire)
		cost[Misalignment] = own * Time(wire-aligned) / Time(wire)
		cost[SmallCopies] = alone - cost[CopyRate] - cost[Misalignment]
		shared := DRAMBandwidth
		if forL2 > forDRAM {
			shared = L2Bandwidth
		}
		// Part of the wait for a bus is for bytes that nobody asked for.
		wasted := (r.busy - alone) * Time(wire-aligned) / Time(wire)
		cost[Misalignment] += wasted
		cost[shared], cost[Latency] = r.busy-alone-wasted, r.latency
	}
}

// lookUp passes a transfer through L2. It returns the DRAM budget that this takes, and the wire bytes that missed.
func (f *fabric) lookUp(r *record, wire int) (dramBytes, missed int) {
	if r.path&bypass != 0 {
		f.traffic.DRAMBytes += int64(wire)
		if r.region.Bytes <= shortestBurst {
			return int(float64(wire) * f.BypassShortFactor), wire
		}
		return wire, wire
	}
	t := f.cache.Touch(r.region, r.path&store != 0)
	fetched, written := t.Misses*memory.LineBytes, t.WriteBacks*memory.LineBytes
	if r.path&(store|atomic) == store {
		fetched = 0 // a plain store allocates its lines without reading them
	} else {
		missed = wire * t.Misses / (t.Hits + t.Misses)
		if r.region.Bytes >= memory.LineBytes && t.Misses > t.Hits {
			// The line that two misaligned bursts share is fetched for both.
			fetched = min(wire, fetched+r.region.Count*memory.LineBytes)
		}
	}
	f.traffic.DRAMBytes += int64(fetched + written)
	return fetched + int(float64(written)*f.WriteBackFactor), missed
}

const shortestBurst = 128

// wireBytes is what a region's bursts occupy on the way: a short burst is rounded up to a power of two, and a long one
// takes every line that it touches. aligned is the same for bursts that start on a line.
func wireBytes(r isa.Region) (aligned, wire int) {
	const line = memory.LineBytes
	if r.Bytes < line {
		aligned = r.Count * max(shortestBurst, 1<<bits.Len(uint(r.Bytes-1)))
		return aligned, aligned
	}
	aligned = r.Count * ((r.Bytes + line - 1) / line * line)
	if r.Addr%line == 0 && (r.Count == 1 || r.Stride%line == 0) {
		return aligned, aligned
	}
	for i := range r.Count {
		wire += ((r.Addr+i*r.Stride)%line + r.Bytes + line - 1) / line * line
	}
	return aligned, wire
}
