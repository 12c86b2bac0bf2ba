package cube

import (
	"math"
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// A rect is the rows that one copy moves from or to GM.
type rect struct {
	// wire is what they take of a bus, in so many requests.
	bytes, wire, requests float64
	// When they miss L2, late is the share of them that wait for DRAM, and dram what they fetch over their bytes.
	late, dram float64
	// least is the time that their bursts take anyway.
	least float64
}

// rectOf is for rows of some bytes, which lie pitch apart, and start at multiples of their own length within that.
func (h *chooser) rectOf(rows, bytes, pitch int) rect {
	const line, channels = kit.LineBytes, 64
	n := float64(rows)
	r := rect{bytes: float64(rows * bytes), late: 1, dram: 1, least: n * h.costs.BurstMinCycles}
	if bytes >= pitch {
		r.wire, r.requests = r.bytes, r.bytes/line
		return r
	}
	grain := (bytes | pitch | line) & -(bytes | pitch | line)
	touched := n * float64(bytes+line-grain)
	// Neighbours fetch some of the lines that the rows straddle. A third of those come in time, but none from behind the
	// fetches of many groups' atomic stores.
	if grain < min(bytes, line) && !h.isUneven() {
		r.late = (2 + r.bytes/touched) / 3
	}
	if bytes < line {
		r.wire, r.requests = n*float64(max(line/4, 1<<bits.Len(uint(bytes-1)))), n
	} else {
		r.wire, r.requests, r.dram = touched, touched/line, touched/r.bytes
	}
	// Rows that are a large power of two apart crowd onto few channels.
	if share := float64(min(pitch&-pitch, channels*line)) / float64(AlignUp(bytes, line)); share > 1 {
		r.least = max(r.least, r.wire/line*(share-1)/(channels-1)*h.costs.StrideLineCycles)
	}
	return r
}

// An operand is A or B in a design.
type operand struct {
	rect
	// loads is how many the busiest core makes, and slow the share of those that go at the pace of DRAM.
	loads, slow float64
	// steps is the Mmads that one feeds.
	steps float64
}

func (h *chooser) operandOf(width, whole, depth, step int, d *design, kDown bool) operand {
	in, part := h.DType, min(depth, step*d.k)
	o := operand{loads: float64(CeilDiv(depth, part)), steps: float64(CeilDiv(part, d.k))}
	if width = min(width, whole); kDown {
		o.rect = h.rectOf(CeilDiv(depth, int(o.loads)), in.Bytes(width), in.Bytes(whole))
	} else {
		o.rect = h.rectOf(width, in.Bytes(part), in.Bytes(h.K))
		o.loads = float64(depth) / float64(part)
	}
	return o
}

// A latency is that of a read that hits L2, and of one that misses.
type latency struct{ hit, miss float64 }

// latencyAt is for some shares of DRAM's and L2's bandwidth in use.
func (h *chooser) latencyAt(dramLoad, l2Load float64) latency {
	queue := h.costs.L2Queue(l2Load)
	return latency{h.costs.Cycles(h.costs.ReadHitNs) + queue, h.costs.MissLatency(dramLoad) + queue}
}

// of is the mean, where a share of the reads is late.
func (l latency) of(late float64) float64 { return l.hit + late*(l.miss-l.hit) }

// load is the time of one of an operand's loads, of which a share is late: it waits for DRAM.
func (h *chooser) load(o *operand, late float64, l latency) float64 {
	t := h.costs.Timing
	return max(o.least, o.bytes/t.ND2NZBpc, o.wire*((1-late)/t.ReadL1Bpc+late/t.ReadMissBpc), o.requests/t.RequestsInFlight*l.of(late))
}

// pause is what DRAM loses while all cores make a load of many short rows: that time, and as long again to get busy.
func (h *chooser) pause(a, b *operand) float64 {
	return 2 * max(0, a.least-a.wire/h.costs.ReadMissBpc, b.least-b.wire/h.costs.ReadMissBpc)
}

// operands gives A and B for a core that has some tiles of a depth, and how many it starts without one that it keeps.
func (h *chooser) operands(d *design, tiles float64, depth int) (a, b operand, reloads float64) {
	a = h.operandOf(d.m, h.M, depth, d.stepA, d, h.TransposeA)
	b = h.operandOf(d.n, h.N, depth, d.stepB, d, !h.TransposeB)
	down, across := h.grid(d)
	tilesA, tilesB := tiles, tiles
	switch keepsA, keepsB := h.keeps(d, down, across); {
	case tiles == 1 || d.slices > 1:
		a.slow, b.slow = 1, 1
	case keepsA:
		tilesA, a.slow, b.slow = lines(tiles, across), 1, min(1, float64(across)/tiles)
	case keepsB:
		tilesB, b.slow, a.slow = lines(tiles, down), 1, min(1, float64(down)/tiles)
	default:
		// Cores that work side by side wait for the same lines, unless they have drifted apart. Later ones find them in L2.
		const inStep = 0.7
		band := float64(min(across, widestBand, d.cores))
		a.slow = max(1, inStep*band) / float64(across)
		b.slow = max(1, inStep*min(float64(down), float64(d.cores)/band)) / float64(down)
	}
	a.loads, b.loads = a.loads*tilesA, b.loads*tilesB
	if kept := min(tilesA, tilesB); kept < tiles {
		reloads = kept - 1
	}
	return a, b, reloads
}

// keeps says which input stays in L1 from tile to tile, if either: all of its K must fit there. Every core then passes over
// the other input at its own pace, so that one has to fit L2.
func (h *chooser) keeps(d *design, down, across int) (a, b bool) {
	fitsL2 := func(width int) bool { return h.DType.Bytes(width*h.K) <= h.costs.L2Bytes/2 }
	a = !h.Grouped && h.K <= d.buffers*d.stepA*d.k && across > 1 && fitsL2(h.N)
	b = !h.Grouped && h.K <= d.buffers*d.stepB*d.k && down > 1 && fitsL2(h.M) && (!a || d.n >= d.m)
	return a && !b, b
}

// lines is the most rows of a grid that a core's run of tiles reaches into.
func lines(run float64, row int) float64 {
	if n := int(run); row%n == 0 || n%row == 0 {
		return float64(CeilDiv(n, row))
	}
	return math.Ceil((run-1)/float64(row)) + 1
}

// store is the time of a tile's Fixpipe, and that for which all tiles hold the unit that merges ragged rows.
func (h *chooser) store(d *design) (cycles, merge float64) {
	size := h.ResultBytes
	if d.slices > 1 {
		size = 4
	}
	rows, bytes, pitch := min(d.m, h.M), min(d.n, h.N)*size, h.N*size
	r := h.rectOf(rows, bytes, pitch)
	if bytes < pitch && pitch%BlockBytes != 0 {
		merge = float64(max(h.Products, d.slices)*h.M*CeilDiv(h.N, d.n)) * h.costs.RaggedRow(1, bytes)
	}
	t := h.costs.Timing
	return max(t.FixpipeMinCycles, r.wire/t.FixpipeBpc, r.requests/t.RequestsInFlight*h.costs.Cycles(t.WriteNs)), merge
}
