package cube

import (
	"cmp"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// An order is that in which cores take the tiles of a [Grid]: in turn, or each a run of them.
type order struct {
	band int
	runs bool
}

const widestBand = 8

// usualOrder keeps an input in L1 if it can. Otherwise a band of B should stay in L2 while A streams past, but a narrow one
// shares too little.
func (h *chooser) usualOrder(d *design, down, across int) order {
	const narrowest = 2
	o := order{band: min(max(h.costs.L2Bytes/2/h.DType.Bytes(d.n*h.K), narrowest), widestBand, across)}
	if d.slices == 1 && h.Products*down*across > d.cores {
		if keepsA, keepsB := h.keeps(d, down, across); keepsA {
			o = order{across, true}
		} else if keepsB {
			o = order{1, true}
		}
	}
	return h.tuned(d, o)
}

// tuned overrules an order with the caller's choices.
func (h *chooser) tuned(d *design, o order) order {
	if runs, ok := h.c.Tune["runs"]; ok && d.slices == 1 {
		o.runs = runs == 1
	}
	return order{cmp.Or(h.c.Tune["band"], o.band), o.runs}
}

// eachOrder tries a design, and its tiles in other orders. To judge those takes a [walk], and an L2 that loses nothing.
func (h *chooser) eachOrder(d design, try func(design)) {
	try(d)
	down, across := h.grid(&d)
	bytes := float64(h.DType.Bytes(h.M+h.N))*float64(h.K) + float64(h.M)*float64(h.N*h.ResultBytes)
	if !h.walks || h.Products*down*across <= d.cores || bytes > float64(h.costs.L2Bytes) {
		return
	}
	for band := 1; band < 2*across; band *= 2 {
		for _, runs := range []bool{false, true} {
			if d.order = (order{min(band, across), runs}); d.order == h.tuned(&d, d.order) && (!runs || !h.Grouped && d.slices == 1) {
				try(d)
			}
		}
	}
}

// readOnce gives the matrices that gain nothing from L2, as a value of "bypass-l2": one core reads each of their lines,
// once. B is taken to be a weight, which L2 does not hold yet; A may be there, unless it is too large.
func (h *chooser) readOnce(d *design, down, across int) (bypass int) {
	if tuned, ok := h.c.Tune["bypass-l2"]; ok {
		return tuned
	} else if h.c.LikeVendor || !isa.Has(h.c.Chip, isa.L2Bypass) || h.Products > 1 && !h.Grouped {
		return 0
	}
	wholeLines := func(kDown bool, width, whole, step int) bool {
		if !kDown {
			width, whole = step*d.k|h.sliceDepth(d.slices, d.k), h.K
		}
		return h.DType.Bytes(width|whole)%kit.LineBytes == 0
	}
	if across == 1 && h.DType.Bytes(h.M*h.K) > h.c.Chip.L2Bytes/2 && wholeLines(h.TransposeA, d.m, h.M, d.stepA) {
		bypass |= 1
	}
	if down == 1 && wholeLines(!h.TransposeB, d.n, h.N, d.stepB) {
		bypass |= 2
	}
	return bypass
}
