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

// TensorTraffic is one tensor's part in that. FetchedBytes came from DRAM.
type TensorTraffic struct{ ReadBytes, FetchedBytes, WriteBytes int64 }

// The fabric is what lies between the cores and GM. Its calls come in order of time.
type fabric struct {
	*model
	cache            *memory.L2
	dram, l2, merger bus
	// dramReads only measures the load that reads put on DRAM. Write-backs give way to them, and add no latency.
	dramReads    bus
	fetches      [1 << 10]fetch
	wire, merged byPlace
	traffic      Traffic
	tensors      []TensorTraffic
}

func newFabric(m *model, cache *memory.L2) *fabric {
	dram := newBus(m.DRAMBudgetGBps * 1000 / float64(m.chip.FreqMHz))
	return &fabric{
		model: m, cache: cache, dram: dram, dramReads: dram,
		l2:     newBus(m.L2BudgetBpc * float64(m.chip.AICores)),
		merger: newBus(m.MergeBpc), wire: byPlace{}, merged: byPlace{},
	}
}

// A fetch is a recent read from DRAM. Cores that share an operand cut it alike, so its first line identifies it.
type fetch struct {
	line, bytes, core int
	began, arrives    Time
}

func (f *fabric) fetchAt(line int) *fetch { return &f.fetches[uint64(line)*0x9e3779b97f4a7c15>>54] }

// meet notes a read's misses. It returns the bytes that an earlier read of the same lines has yet to get from DRAM,
// and whether that is another core's.
func (f *fabric) meet(fl *flow, missed, core int, now Time) (pending int, shared bool) {
	last := f.fetchAt(fl.line)
	if last.line == fl.line && last.arrives > now {
		pending, shared = share(last.bytes, int(last.arrives-now), int(last.arrives-last.began)), last.core != core
	}
	if fl.leads, fl.follows = missed > 0, missed == 0 && pending > 0; fl.leads {
		last.line, last.bytes, last.core, last.began = fl.line, missed, core, now
	}
	return pending, shared
}

func (f *fabric) write(s *shape, wire int) Time {
	if s.path&fixpipe != 0 {
		return at(wire, f.FixpipeBpc)
	}
	return at(wire, f.WriteBpc)
}

func (f *fabric) read(s *shape, wire, missed int) (moving, latency Time) {
	bpc := f.ReadUBBpc
	if s.path&cubeSide != 0 {
		bpc = f.ReadL1Bpc
	}
	if missed == 0 {
		return max(s.convert, at(wire, bpc)), f.hitLatency
	}
	return max(s.convert, at(wire-missed, bpc)+at(missed, min(bpc, f.ReadMissBpc))), f.missLatency
}

// rounds is how many latencies a transfer takes at the least, since only so many of its requests are under way at once.
func (f *fabric) rounds(s *shape, wire int) float64 {
	return float64(max(s.bursts.Count, wire/memory.LineBytes)) / f.RequestsInFlight
}

// lookUp passes a transfer through L2. It returns the DRAM budget that this takes, the bytes that it fetches from there,
// and the wire bytes that missed.
func (f *fabric) lookUp(t *transfer, wire int, now Time) (dramBytes float64, fetched, missed int) {
	if t.path&bypass != 0 {
		f.traffic.DRAMBytes += int64(wire)
		if dramBytes = float64(wire); t.bursts.Bytes <= shortestBurst {
			dramBytes *= f.BypassShortFactor
		}
		if t.path&store == 0 {
			fetched = wire
		}
		return dramBytes, fetched, wire
	}
	lines := f.cache.Touch(t.tensor, t.region(), t.path&store != 0)
	fetched, written := lines.Misses*memory.LineBytes, lines.WriteBacks*memory.LineBytes
	if t.path&(store|atomic) == store {
		fetched = 0 // a plain store allocates its lines without reading them
	} else if lines.Misses > 0 {
		missed = max(1, share(wire, lines.Misses, lines.Hits+lines.Misses))
		misaligned := (t.addr|t.bursts.Bytes|t.bursts.Stride)%memory.LineBytes != 0
		if misaligned && t.bursts.Bytes >= memory.LineBytes && 2*lines.Misses > lines.Hits {
			// The line that two misaligned bursts share is fetched for both.
			fetched = min(wire, fetched+min(t.bursts.Count, lines.Misses)*memory.LineBytes)
		}
	}
	f.traffic.DRAMBytes += int64(fetched + written)
	factor := f.WriteBackFactor
	if fetched == 0 && float64(now-f.dramReads.free) > loadWindow {
		factor = min(factor, 1) // with no reads between them, writes do not have to turn the bus round
	}
	return float64(fetched) + float64(float64(written)*factor), fetched, missed
}

func (f *fabric) count(t *transfer, bytes, hit, fetched int) {
	for t.tensor.Index >= len(f.tensors) {
		f.tensors = append(f.tensors, TensorTraffic{})
	}
	of := &f.tensors[t.tensor.Index]
	if t.path&store != 0 {
		f.traffic.WriteBytes += int64(bytes)
		of.WriteBytes += int64(bytes)
		return
	}
	f.traffic.ReadBytes += int64(bytes)
	f.traffic.L2HitBytes += int64(hit)
	of.ReadBytes += int64(bytes)
	of.FetchedBytes += int64(fetched)
}
