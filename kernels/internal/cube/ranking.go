package cube

import (
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
)

// A ranking has the quickest few designs so far, in order.
type ranking struct {
	most    int
	designs []design
	cycles  []float64
}

func (r *ranking) add(d design, cycles float64) {
	i := len(r.cycles)
	for i > 0 && estimate.Quicker(cycles, r.cycles[i-1]) {
		i--
	}
	if n := min(len(r.cycles)+1, r.most); i < n {
		r.designs, r.cycles = slices.Insert(r.designs, i, d)[:n], slices.Insert(r.cycles, i, cycles)[:n]
	}
}

// bar is the time that a design has to beat.
func (r *ranking) bar() float64 {
	if len(r.cycles) < r.most {
		return math.Inf(1)
	}
	return r.cycles[r.most-1]
}

// try ranks a design. One with no order yet gets the usual.
func (h *chooser) try(r *ranking, d design) {
	down, across := h.grid(&d)
	if d.bypass = h.readOnce(&d, down, across); d.band == 0 {
		d.order = h.usualOrder(&d, down, across)
	}
	if !h.walks {
		r.add(d, h.roughly(&d, r.bar()))
		return
	}
	if h.known[d] == 0 {
		h.known[d] = h.walked(&d)
	}
	r.add(d, h.known[d])
}

// narrow ranks the quickest variant of each design that is within a factor of the best.
func (h *chooser) narrow(r ranking, within float64, most int, variants func(d design, try func(design))) ranking {
	next := ranking{most: most}
	h.walks = h.canWalk(r.designs)
	for i, d := range r.designs {
		if i > 0 && r.cycles[i] > within*r.cycles[0] {
			break
		}
		own := ranking{most: 1}
		variants(d, func(d design) { h.try(&own, d) })
		next.add(own.designs[0], own.cycles[0])
	}
	return next
}
