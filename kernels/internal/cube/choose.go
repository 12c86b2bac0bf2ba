package cube

import (
	"cmp"
	"math"
	"math/bits"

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
}

type chooser struct {
	Problem
	costs     estimate.Chip
	c         *sim.TilingContext
	l0Buffers int
}

// choose finds the quickest design, with what the caller has tuned. It has no cores if none fits. First it tries every
// tile with loads that suit any, and then other loads for the best tile.
func choose(c *sim.TilingContext, p Problem) (best design) {
	h := chooser{p, estimate.On(c), c, cmp.Or(c.Tune["l0-buffers"], 2)}
	least := math.Inf(1)
	try := func(d design) {
		if took := h.cycles(&d); estimate.Quicker(took, least) {
			least, best = took, d
		}
	}
	columns := h.sides("base-n", p.N, !p.TransposeB)
	for _, m := range h.sides("base-m", p.M, p.TransposeA) {
		for _, n := range columns {
			if d, fits := h.withTile(m, n); fits {
				h.eachSplit(d, try)
			}
		}
	}
	if best.cores == 0 {
		return best
	}
	d, steps := best, []int{1, 2, 4, 8, 16}
	for _, d.buffers = range tuning.Either(c, "buffers", 2, 3, 4) {
		for _, d.stepA = range tuning.Either(c, "step-ka", steps...) {
			for _, d.stepB = range tuning.Either(c, "step-kb", steps...) {
				if h.fitsL1(&d) {
					try(d)
				}
			}
		}
	}
	// The cores must follow from the tunings alone, or a report's would not give its run again.
	slices := best.slices
	least = math.Inf(1)
	h.eachSplit(best, func(d design) {
		if d.slices == slices {
			try(d)
		}
	})
	return best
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
		for _, d.buffers = range tuning.Either(h.c, "buffers", 4, 3, 2) {
			if h.fitsL1(&d) {
				return d, true
			}
		}
	}
	return d, false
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
		if d.cores = min(tasks, h.Cores); h.Grouped && h.Products > 1 {
			try(d)
			continue
		}
		for cores := d.cores; cores > 0 && 2*cores > min(tasks, h.Cores); cores = d.cores - 1 {
			d.cores = fewest(tasks, cores)
			try(d)
		}
	}
}
