package cube

import (
	"cmp"
	"math/bits"
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
)

// A Problem is some products of M x K by K x N.
type Problem struct {
	MatmulLayout
	M, N, K, Products int
	// Grouped says that the products share K between them, unevenly, in a way that only the kernel knows.
	Grouped bool
	// CanSplit says that the kernel can cut K into slices. Grouped products add those to the result in turn, and others
	// have vector cores sum them.
	CanSplit    bool
	ResultBytes int // of an element
	Cores       int
}

// sliceDepth is the part of K in each of some slices. It is whole lines of GM where rows run along K, unless it is less.
func (p *Problem) sliceDepth(slices, baseK int) int {
	depth, line := AlignUp(CeilDiv(p.K, slices), baseK), p.DType.Elements(kit.LineBytes)
	if depth > line && (!p.TransposeA || p.TransposeB) {
		return AlignUp(depth, line)
	}
	return depth
}

// A design is what [estimate] ranks.
type design struct {
	cores, slices        int
	m, n, k              int // the base block
	stepA, stepB         int
	buffers, sumsBuffers int
	order
	bypass int
}

type chooser struct {
	Problem
	costs     estimate.Chip
	c         *sim.TilingContext
	l0Buffers int
	// walks says that designs are now estimated by a walk. Each takes over the memory of the last, and known has
	// their results.
	walks bool
	walk  walk
	known map[design]float64
}

// choose finds the quickest design, with what the caller has tuned. It has no cores if none fits. It ranks every tile
// roughly, with loads that suit any. Fewer and fewer of the best then get a closer look, other loads, and other orders.
func choose(c *sim.TilingContext, p Problem) design {
	h := chooser{Problem: p, costs: estimate.On(c), c: c, l0Buffers: cmp.Or(c.Tune["l0-buffers"], 2), known: map[design]float64{}}
	best, columns := ranking{most: 24}, h.sides("base-n", p.N, !p.TransposeB)
	for _, m := range h.sides("base-m", p.M, p.TransposeA) {
		for _, n := range columns {
			if d, fits := h.withTile(m, n); fits {
				h.eachSplit(d, func(d design) { best.add(d, h.roughly(&d, best.bar())) })
			}
		}
	}
	if len(best.designs) == 0 {
		return design{}
	}
	best = h.narrow(best, 1.15, 6, func(d design, try func(design)) { try(d) })
	best = h.narrow(best, 1.04, 3, h.eachLoad)
	best = h.narrow(best, 1.04, 1, h.eachOrder)
	// The cores must follow from the tunings alone, or a report's would not give its run again.
	return h.narrow(best, 1, 1, h.eachCount).designs[0]
}

// eachCount tries a design on the numbers of cores that suit it.
func (h *chooser) eachCount(d design, try func(design)) {
	h.eachSplit(d, func(other design) {
		if other.slices == d.slices {
			try(other)
		}
	})
}

// eachLoad tries a design, and a few other sizes of its loads, also with a base block of half the depth.
func (h *chooser) eachLoad(d design, try func(design)) {
	const shallowest = 64 // below which the library's work for each Mmad shows
	d.order = order{}     // the usual one depends on what stays in L1
	try(d)
	few, depths := ranking{most: 8}, []int{d.k}
	if _, isTuned := h.c.Tune["base-k"]; !isTuned && d.k%(2*shallowest) == 0 {
		depths = append(depths, d.k/2)
	}
	for _, d.k = range depths {
		steps := []int{1, 2, 4, 8, 16}
		if i, _ := slices.BinarySearch(steps, CeilDiv(h.K, d.k)); i < len(steps) {
			steps = steps[:i+1]
		}
		for _, d.stepA = range tuning.Either(h.c, "step-ka", steps...) {
			for _, d.stepB = range tuning.Either(h.c, "step-kb", steps...) {
				if h.fillL1(&d) {
					few.add(d, h.roughly(&d, few.bar()))
				}
			}
		}
	}
	for _, d := range few.designs {
		try(d)
	}
}

func (h *chooser) sides(name string, whole int, kDown bool) (all []int) {
	if tuned, ok := h.c.Tune[name]; ok {
		return []int{AlignUp(tuned, isa.FractalRows)}
	}
	const largest = 512
	unit := isa.FractalRows
	if kDown { // it is transposed in whole squares
		unit = h.padded(1)
	}
	for side := unit; side <= min(largest, AlignUp(whole, unit)); side += unit {
		all = append(all, side)
	}
	return all
}

// padded is a side of the base block as L1 and L0 hold it.
func (h *chooser) padded(side int) int {
	return AlignUp(side, max(isa.FractalRows, h.DType.Elements(BlockBytes)))
}

// withTile gives a tile the deepest base block that L0 holds, and as many buffers as L1 holds of loads in whole lines.
func (h *chooser) withTile(m, n int) (d design, fits bool) {
	const deepestBytes = 1024
	c, tune, unit := h.costs.Chip, h.c.Tune, h.padded(1)
	bytes := min(c.L0ABytes/h.padded(m), c.L0BBytes/h.padded(n)) / h.l0Buffers
	if h.DType.Elements(bytes) < unit || h.HasBias && 4*n > c.BTBytes {
		return d, false
	}
	d = design{m: m, n: n, sumsBuffers: cmp.Or(tune["l0c-buffers"], min(2, c.L0CBytes/(4*m*n)))}
	deepest := h.DType.Elements(min(bytes, deepestBytes))
	d.k = cmp.Or(AlignUp(tune["base-k"], unit), min(1<<(bits.Len(uint(deepest))-1), AlignUp(h.K, unit)))
	if d.sumsBuffers == 0 || d.sumsBuffers*4*m*n > c.L0CBytes || h.DType.Bytes(d.k) > bytes {
		return d, false
	}
	step := func(name string, kDown bool, lineBytes int) int {
		if kDown {
			lineBytes /= 2
		}
		return cmp.Or(tune[name], CeilDiv(min(h.K, h.DType.Elements(lineBytes)), d.k))
	}
	for lineBytes := kit.LineBytes; lineBytes >= BlockBytes; lineBytes /= 2 {
		d.stepA, d.stepB = step("step-ka", h.TransposeA, lineBytes), step("step-kb", !h.TransposeB, lineBytes)
		if h.fillL1(&d) {
			return d, true
		}
	}
	return d, false
}

// fillL1 gives a design the most buffers that fit, and reports whether any do.
func (h *chooser) fillL1(d *design) bool {
	for _, d.buffers = range tuning.Either(h.c, "buffers", 4, 3, 2) {
		if h.fitsL1(d) {
			return true
		}
	}
	return false
}

func (h *chooser) fitsL1(d *design) bool {
	room, ids := h.costs.L1TilingBytes, 2*d.buffers // each buffer of either matrix takes an id
	if h.HasBias {
		room, ids = room-AlignUp(4*d.n, kit.LineBytes), ids+1
	}
	return h.DType.Bytes(d.buffers*d.k*(d.stepA*h.padded(d.m)+d.stepB*h.padded(d.n))) <= room && ids <= h.costs.EventIDs
}

// eachSplit tries the ways to share a design's tiles among cores. Of those with as many waves, it takes the fewest cores.
func (h *chooser) eachSplit(d design, try func(design)) {
	tiles := CeilDiv(h.M, d.m) * CeilDiv(h.N, d.n)
	fewest := func(tasks, cores int) int { return CeilDiv(tasks, CeilDiv(tasks, cores)) }
	from, to := 1, 1
	if tuned, ok := h.c.Tune["split-k"]; ok && h.CanSplit {
		from, to = min(tuned, h.Cores), min(tuned, h.Cores)
	} else if h.CanSplit && tiles < 2*h.Cores {
		to = h.Cores
	}
	for d.slices = from; d.slices <= to; d.slices++ {
		if d.slices > 1 {
			d.cores = d.slices * fewest(tiles, h.Cores/d.slices)
			try(d)
			continue
		}
		tasks := tiles * h.Products
		if d.cores = min(tasks, h.Cores); h.isUneven() {
			try(d)
			continue
		}
		for cores := d.cores; cores > 0 && 2*cores > min(tasks, h.Cores); cores = d.cores - 1 {
			d.cores = fewest(tasks, cores)
			try(d)
		}
	}
}
