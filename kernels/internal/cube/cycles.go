package cube

import (
	"math"
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
)

func (h *chooser) grid(d *design) (down, across int) { return CeilDiv(h.M, d.m), CeilDiv(h.N, d.n) }

// tasks gives the busiest core's number of tiles, and their mean depth.
func (h *chooser) tasks(d *design, tiles int) (count float64, depth int) {
	products := float64(h.Products)
	switch count = float64(CeilDiv(tiles*h.Products, d.cores)); {
	case d.slices > 1 && !h.Grouped:
		depth = h.sliceDepth(d.slices, d.k)
		return float64(CeilDiv(tiles*CeilDiv(h.K, depth), d.cores)), depth
	case d.slices > 1:
		parts := 1 + (products-1)/float64(d.slices)
		return float64(CeilDiv(tiles*d.slices, d.cores)) * parts, max(1, int(float64(CeilDiv(h.K, d.slices))/parts))
	case !h.isUneven():
		return count, h.K
	}
	// A core gets a tile more of some groups than of others, and those may be the large ones. The busiest is about two
	// deviations above the mean, or one if most cores get a tile of every group.
	odd := float64(tiles%d.cores) / float64(d.cores)
	rows := min(float64(tiles)/float64(d.cores)+(2-odd)*math.Sqrt(odd*(1-odd)/(products+1)), float64(CeilDiv(tiles, d.cores)))
	return count, max(1, int(rows*float64(h.K)/count))
}

// A workload is what the busiest core does in a design, and what all of them ask of the buses. Times are in cycles.
type workload struct {
	a, b operand
	// It has so many tiles, with so many Mmads in all.
	tiles, steps, reloads float64
	// cube and toL0 are those pipes' times. compute is that of the busiest pipe behind L1, and store that of one Fixpipe.
	cube, toL0, compute, store float64
	dram, l2, merge            float64
}

func (h *chooser) workloadOf(d *design) (w workload) {
	in := h.DType
	down, across := h.grid(d)
	tiles, depth := h.tasks(d, down*across)
	w.tiles, w.steps = tiles, tiles*float64(CeilDiv(depth, d.k))
	w.a, w.b, w.reloads = h.operands(d, tiles, depth)
	w.store, w.merge = h.store(d)

	ownK := tiles * float64(depth)
	cube, toL0, compute := h.compute(d, d.m, d.n, depth, (w.a.loads+w.b.loads)/tiles)
	w.cube, w.toL0 = tiles*cube, tiles*toL0
	w.compute = max(tiles*compute, (tiles-1)*w.store, max(w.cube, w.toL0)+(tiles-1)*h.stall(d, w.store, w.cube/w.steps))

	allK, results := float64(h.K), float64(h.Products)*float64(h.M)*float64(h.N*h.ResultBytes)
	fetched := results // by atomic stores
	if !h.Grouped {
		allK, fetched = allK*float64(h.Products), 0
	}
	fetched += allK * (float64(in.Bytes(h.M))*w.a.dram + float64(in.Bytes(h.N))*w.b.dram)
	busyCores := allK * float64(down*across) / ownK
	w.dram = fetched / h.costs.DRAMBpc()
	w.l2 = (busyCores*(w.a.loads*w.a.wire+w.b.loads*w.b.wire) + fetched + results) / h.costs.L2Bpc()
	return w
}

// compute gives one tile's time on the cube, on the way to L0, and in the busiest pipe behind L1.
func (h *chooser) compute(d *design, rows, columns, depth int, loads float64) (cube, toL0, busiest float64) {
	const callsPerStep = 10
	t, in, steps := h.costs.Timing, h.DType, float64(CeilDiv(depth, d.k))
	m, n := AlignUp(rows, isa.FractalRows), AlignUp(columns, isa.FractalRows)
	cube = steps*t.MmadStartupCycles + float64(depth)*float64(m*n)/float64(isa.FractalRows*isa.FractalRows*in.Elements(BlockBytes))
	toL0 = float64(depth) * (float64(in.Bytes(m))/t.L1ToL0ABpc + float64(in.Bytes(n))/t.L1ToL0BBpc) * t.L1SharedFactor
	scalar := t.MatmulTileCycles + steps*(t.MatmulStepCycles+callsPerStep*t.CubeIssueCycles) + loads*t.MatmulLoadCycles
	return cube, toL0, max(cube, toL0, scalar, (cube+toL0+steps*(t.LoadLatencyCycles+t.MmadLatencyCycles))/float64(h.l0Buffers))
}

// stall is how long the cube waits for a tile's store, which the unit flag starts beside the last Mmad.
func (h *chooser) stall(d *design, store, mmad float64) float64 {
	if d.sumsBuffers > 1 {
		return 0
	} else if h.takesTurns(d) || !isa.Has(h.costs.Chip, isa.UnitFlag) {
		return store
	}
	return max(0, store+h.costs.MmadLatencyCycles-mmad)
}

// isUneven reports whether the products differ in depth.
func (h *chooser) isUneven() bool { return h.Grouped && h.Products > 1 }

// takesTurns reports whether slices add to the result in turn.
func (h *chooser) takesTurns(d *design) bool { return h.Grouped && d.slices > 1 }

// roughly estimates a design from the mean of its tiles, in their usual order. It gives up on one that cannot beat a bar.
func (h *chooser) roughly(d *design, bar float64) float64 {
	w := h.workloadOf(d)
	took := max(w.compute, w.dram, w.l2, w.merge)
	if h.costs.Start(d.cores)+took > bar {
		return math.Inf(1)
	}
	for range 3 { // the buses' load sets the latency, and that the load
		took = (took + h.loaded(d, &w, took)) / 2
	}
	return h.costs.Start(d.cores) + took + w.store + h.join(d, w.store)
}

// loaded is the time of the busiest pipe or bus, and of what cannot overlap with it, if the buses' work takes about span.
func (h *chooser) loaded(d *design, w *workload, span float64) float64 {
	const queuesFillCycles = 2048
	span += queuesFillCycles
	a, b, l := &w.a, &w.b, h.latencyAt(w.dram/span, w.l2/span)
	fastA, slowA, fastB, slowB := h.load(a, 0, l), h.load(a, a.late, l), h.load(b, 0, l), h.load(b, b.late, l)
	eachA, eachB := fastA+a.slow*(slowA-fastA), fastB+b.slow*(slowB-fastB)
	// Slow loads come together, and the cube cannot make up for them while loads are fast.
	loading := a.loads*eachA + b.loads*eachB + (1-max(a.slow, b.slow))*max(0, w.compute-a.loads*fastA-b.loads*fastB)

	// A buffer is refilled only when the cube is done with it, and then perhaps behind a load of the other matrix.
	refills := func(o, other *operand, own, others float64) float64 {
		behind := others * min(1, float64(d.buffers)*other.loads/o.loads)
		return o.loads * (own + behind + l.of(o.slow) + o.steps*w.cube/w.steps) / float64(d.buffers)
	}
	waiting := max(refills(a, b, eachA, eachB), refills(b, a, eachB, eachA))

	// Nothing hides the first loads and the last Mmads; nor the first loads of a slice's later parts, nor all of what
	// replaces an input that was kept.
	first, last := l.miss+slowA+slowB, l.miss+min(a.steps, b.steps)*w.compute/w.steps
	restarts := w.reloads * first / 2
	if h.takesTurns(d) {
		restarts = (w.tiles - 1) * (l.miss + w.store)
	}
	// The cores do not ask L2 evenly. Among equals, more slack is better, and so are fewer loads that can come late.
	const l2Headroom, tieBreak = 1.15, 0.02
	return smoothMax(
		max(w.dram+h.pause(a, b), l2Headroom*w.l2, w.merge)+last,
		max(loading+restarts+last, waiting+first)+tieBreak*(min(loading, waiting)+(a.loads+b.loads)*l.miss),
		first+w.compute+restarts+(w.cube+w.toL0)/w.steps)
}

// smoothMax is a little more than the largest time if others come close, since stages never overlap perfectly.
func smoothMax(times ...float64) float64 {
	sum := 0.0
	for _, t := range times {
		t *= t
		t *= t
		t *= t
		sum += t * t
	}
	return math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(sum))))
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
	return waves * (rounds*each + store)
}
