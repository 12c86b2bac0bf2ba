package cube

import (
	"math"
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// A rect is the rows that one copy moves from or to GM.
type rect struct {
	// wire is what they take of a bus, in so many requests.
	bytes, wire, requests float64
	// own is the share of their lines that no neighbour fetches for them, and dram what they fetch over their bytes.
	own, dram float64
	// least is the time that their bursts take anyway.
	least float64
}

// rectOf is for rows of some bytes, which lie pitch apart, and start at multiples of their own length within that.
func (h *chooser) rectOf(rows, bytes, pitch int) rect {
	const line, channels = kit.LineBytes, 64
	n := float64(rows)
	r := rect{bytes: float64(rows * bytes), own: 1, dram: 1, least: n * h.costs.BurstMinCycles}
	if bytes >= pitch {
		r.wire, r.requests = r.bytes, r.bytes/line
		return r
	}
	grain := (bytes | pitch | line) & -(bytes | pitch | line)
	touched := n * float64(bytes+line-grain)
	if r.own = r.bytes / touched; bytes < line {
		r.wire, r.requests = n*float64(max(line/4, 1<<bits.Len(uint(bytes-1)))), n
	} else {
		r.wire, r.requests, r.dram = touched, touched/line, 1/r.own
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

// load is the time of one of an operand's loads, from L2 and from DRAM.
func (h *chooser) load(o *operand, hitLatency, missLatency float64) (fast, slow float64) {
	t := h.costs.Timing
	least, rounds := max(o.least, o.bytes/t.ND2NZBpc), o.requests/t.RequestsInFlight
	with := func(missed float64) float64 {
		return max(least, o.wire*((1-missed)/t.ReadL1Bpc+missed/t.ReadMissBpc),
			rounds*(hitLatency+float64(missed*(missLatency-hitLatency))))
	}
	return with(0), with(o.own)
}

// tasks gives the busiest core's number of tiles, and their mean depth.
func (h *chooser) tasks(d *design, tiles int) (count float64, depth int) {
	products := float64(h.Products)
	switch count = float64(CeilDiv(tiles*h.Products, d.cores)); {
	case d.slices > 1 && !h.Grouped:
		depth = h.sliceDepth(d.slices, d.k)
		return float64(CeilDiv(tiles*CeilDiv(h.K, depth), d.cores)), depth
	case d.slices > 1:
		parts := 1 + min(products-1, 2*(products-1)/float64(d.slices))
		return float64(CeilDiv(tiles*d.slices, d.cores)) * parts, max(1, int(float64(CeilDiv(h.K, d.slices))/parts))
	case h.Products == 1 || !h.Grouped:
		return count, h.K
	}
	// A core gets a tile more of some groups than of others, and those may be the large ones.
	odd := float64(tiles%d.cores) / float64(d.cores)
	rows := min(float64(tiles)/float64(d.cores)+float64(1.3*math.Sqrt(odd*(1-odd)/(products+1))), float64(CeilDiv(tiles, d.cores)))
	return count, max(1, int(rows*float64(h.K)/count))
}

// cycles estimates a design by its busiest pipe or bus, and what cannot overlap with that.
func (h *chooser) cycles(d *design) float64 {
	costs, t, in := h.costs, h.costs.Timing, h.DType
	down, across := CeilDiv(h.M, d.m), CeilDiv(h.N, d.n)
	tasks, depth := h.tasks(d, down*across)
	a := h.operandOf(d.m, h.M, depth, d.stepA, d, h.TransposeA)
	b := h.operandOf(d.n, h.N, depth, d.stepB, d, !h.TransposeB)

	// Cores that work side by side wait for the same lines, and later ones find them in L2.
	band := min(across, widestBand, d.cores)
	a.slow, b.slow = float64(band)/float64(across), min(1, float64(d.cores)/float64(band*down))
	if tasks == 1 || d.slices > 1 {
		a.slow, b.slow = 1, 1
	} else { // over many tiles they drift apart
		a.slow, b.slow = max(0.7*a.slow, 1/float64(across)), max(0.7*b.slow, 1/float64(down))
	}
	tilesA, tilesB := tasks, tasks
	switch keepsA, keepsB := h.keeps(d.m, d.n, d.buffers*d.stepA*d.k, d.buffers*d.stepB*d.k, down, across); {
	case tasks == 1 || d.slices > 1:
	case keepsA:
		tilesA, a.slow, b.slow = lines(tasks, across), 1, min(1, float64(across)/tasks)
	case keepsB:
		tilesB, b.slow, a.slow = lines(tasks, down), 1, min(1, float64(down)/tasks)
	}
	a.loads, b.loads = a.loads*tilesA, b.loads*tilesB

	steps, perK := tasks*float64(CeilDiv(depth, d.k)), tasks*float64(depth)
	cube := float64(steps*t.MmadStartupCycles) + perK*float64(d.m*d.n)/float64(isa.FractalRows*isa.FractalRows*in.Elements(BlockBytes))
	toL0 := perK * (float64(in.Bytes(d.m))/t.L1ToL0ABpc + float64(in.Bytes(d.n))/t.L1ToL0BBpc) * (1 + t.L1SharedFactor) / 2
	const callsPerStep = 10
	scalar := float64(tasks*t.MatmulTileCycles) + float64(steps*(t.MatmulStepCycles+float64(callsPerStep*t.CubeIssueCycles))) +
		float64((a.loads+b.loads)*t.MatmulLoadCycles)
	step := (cube + toL0) / steps
	store, merge := h.store(d)
	// The cube waits for a store unless it has another buffer, and so do the loads once L1 is full.
	stalls := (tasks - 1) * store
	compute := max(cube, toL0, (cube+toL0+float64(steps*(t.LoadLatencyCycles+t.MmadLatencyCycles)))/float64(h.l0Buffers))
	if d.sumsBuffers == 1 {
		compute += stalls
		if (d.slices == 1 || !h.Grouped) && isa.Has(costs.Chip, isa.UnitFlag) { // it starts beside the last Mmad
			compute -= float64((tasks - 1) * min(store, cube/steps-t.MmadLatencyCycles))
		}
	}
	compute = max(compute, scalar, stalls)

	products, allK := float64(h.Products), float64(h.K)
	results := products * float64(h.M*h.N*h.ResultBytes)
	if !h.Grouped {
		allK *= products
	}
	fetched := allK * (float64(float64(in.Bytes(h.M))*a.dram) + float64(float64(in.Bytes(h.N))*b.dram))
	if h.Grouped { // atomic stores fetch the result
		fetched += results
	}
	busyCores := allK * float64(down*across) / perK
	dram := fetched / costs.DRAMBpc()
	l2 := (float64(busyCores*(float64(a.loads*a.wire)+float64(b.loads*b.wire))) + fetched + results) / costs.L2Bpc()

	// The buses' load sets the latency, and that the load.
	took := max(compute, dram, l2, merge)
	for range 3 {
		const queuesFillCycles = 2048
		span := took + queuesFillCycles
		queue := costs.Cycles(4 * t.L2QueueNs * (l2 / span) * (l2 / span))
		hit, miss := costs.Cycles(t.ReadHitNs)+queue, costs.MissLatency(dram/span)+queue
		fastA, slowA := h.load(&a, hit, miss)
		fastB, slowB := h.load(&b, hit, miss)
		eachA, eachB := fastA+float64(a.slow*(slowA-fastA)), fastB+float64(b.slow*(slowB-fastB))
		first, loading := miss+slowA+slowB, float64(a.loads*eachA)+float64(b.loads*eachB)
		// Slow loads come together, and the cube cannot make up for them while loads are fast.
		fast := 1 - max(a.slow, b.slow)
		loading += float64(fast * max(0, compute-float64(a.loads*fastA)-float64(b.loads*fastB)))
		// A buffer is refilled only when the cube is done with it, and then perhaps behind a load of the other matrix.
		refills := func(o, other *operand, own, others float64) float64 {
			behind := others * min(1, float64(d.buffers)*other.loads/o.loads)
			return o.loads * (own + behind + hit + float64(o.slow*o.own*(miss-hit)) + float64(o.steps*cube/steps)) / float64(d.buffers)
		}
		waiting := max(refills(&a, &b, eachA, eachB), refills(&b, &a, eachB, eachA))
		restarts := 0.0
		if d.slices > 1 && h.Grouped { // nothing hides the first loads of a part
			restarts = (tasks - 1) * (miss + store)
		} else if kept := min(tilesA, tilesB); kept < tasks { // nor all of what replaces an input that filled its buffers
			restarts = (kept - 1) * first / 2
		}
		last := min(a.steps, b.steps) * compute / steps
		const l2Headroom = 1.15 // the cores do not ask evenly
		took = (took + smoothMax(max(dram, l2Headroom*l2, merge)+miss+last,
			max(loading+restarts+miss+last, waiting+first)+min(loading, waiting)/50, compute+restarts+first+step)) / 2
	}
	return costs.Start(d.cores) + took + store + h.join(d, store)
}

// lines is the most rows of a grid that a core's run of tiles reaches into.
func lines(run float64, row int) float64 {
	if n := int(run); row%n == 0 || n%row == 0 {
		return float64(CeilDiv(n, row))
	}
	return math.Ceil((run-1)/float64(row)) + 1
}

// smoothMax is a little more than the largest time if others come close, since stages never overlap perfectly.
func smoothMax(times ...float64) float64 {
	sum := 0.0
	for _, t := range times {
		t *= t
		t *= t
		t *= t
		sum += float64(t * t)
	}
	return math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(sum))))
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

// join is the time in which the slices of K are added up.
func (h *chooser) join(d *design, store float64) float64 {
	t := h.costs.Timing
	if d.slices == 1 {
		return 0
	} else if !h.Grouped { // as many vector cores start, wait for a barrier, load, add and store
		share := CeilDiv(h.M*h.N, d.cores)
		return h.costs.Start(d.cores) + h.costs.Cycles(2*t.CrossCoreFlagNs+t.ReadHitNs+t.WriteNs) +
			float64(share*(4*d.slices+h.ResultBytes))/t.ReadUBBpc + h.costs.Passes(bits.Len(uint(d.slices))+2, share*d.slices, 2)
	}
	waves := float64(CeilDiv(CeilDiv(h.M, d.m)*CeilDiv(h.N, d.n)*d.slices, d.cores))
	largest := min(1, 1/math.Sqrt(float64(h.Products))) // about the largest group's share of the rows
	rounds := min(float64(d.slices-1), math.Ceil(largest*float64(d.slices)))
	each := h.costs.Cycles(t.WriteNs+t.CrossCoreFlagNs) + t.FixpipeMinCycles
	return waves * (float64(rounds*each) + store)
}

// keeps says which input stays in L1 from tile to tile, if either: all of its K must fit there. Every core then passes over
// the other input at its own pace, so that one has to fit L2.
func (h *chooser) keeps(m, n, depthA, depthB, down, across int) (a, b bool) {
	fitsL2 := func(width int) bool { return h.DType.Bytes(width*h.K) <= h.costs.L2Bytes/2 }
	a = !h.Grouped && h.K <= depthA && across > 1 && fitsL2(h.N)
	b = !h.Grouped && h.K <= depthB && down > 1 && fitsL2(h.M) && (!a || n >= m)
	return a && !b, b
}
