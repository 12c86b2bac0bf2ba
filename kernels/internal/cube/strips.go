package cube

import (
	"math"
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// An input is A or B in a [walk]. L2 gets it in strips along all of K: those of the tiles, or where K runs down the matrix,
// one line wide.
type input struct {
	// The first of each pair is for a whole tile, and the second for the one at the edge.
	widths [2]int
	tiles  [2]operand
	count  int
	// kept stands for a tile that is in L1 already, and has no loads.
	kept operand
	// These are bytes across K. Rows that start within a line reach further than the first.
	tileBytes, stripBytes, wholeBytes, furtherBytes int
	depth                                           float64
	// stays says that L1 holds all of a tile's K.
	stays, bypasses bool
	strips          []strip
	perLayer        int
}

// A strip is fetched in the first wave that reads it.
type strip struct {
	isRead bool
	// from is the strip at which the first read began. It is straddled if another of that wave began elsewhere.
	wave, from  int
	isStraddled bool
	// ready is when the quickest of its readers has all of it, in that wave.
	ready float64
}

// A read is what a core's tile needs of an input.
type read struct {
	*operand
	id     int
	strips []strip
	// late is the share that waits for DRAM. One load takes fast without that wait, and slow with it.
	late, fast, slow float64
}

// reset makes an input that of a new walk, with nothing in L2.
func (in *input) reset(w *walk, layers, side, whole, step int, kDown, bypasses bool) {
	*in = input{strips: in.strips[:0], count: CeilDiv(whole, side), depth: float64(w.depth), bypasses: bypasses,
		tileBytes: w.DType.Bytes(side), stripBytes: w.DType.Bytes(side), wholeBytes: w.DType.Bytes(whole),
		stays: !w.Grouped && w.depth <= w.buffers*step*w.k}
	in.widths = [2]int{min(side, whole), whole - (in.count-1)*side}
	for i, width := range in.widths {
		in.tiles[i] = w.operandOf(width, whole, w.depth, step, &w.design, kDown)
	}
	in.kept.steps = in.tiles[0].steps
	if pitch := in.wholeBytes | kit.LineBytes; kDown {
		in.stripBytes, in.furtherBytes = kit.LineBytes, kit.LineBytes-pitch&-pitch
	}
	in.perLayer = CeilDiv(in.wholeBytes, in.stripBytes)
	in.strips = slices.Grow(in.strips, layers*in.perLayer)[:layers*in.perLayer]
	clear(in.strips)
}

// edge is the index in each pair for a tile.
func (in *input) edge(index int) int {
	if index == in.count-1 {
		return 1
	}
	return 0
}

// claim makes a core's next read, and returns the bytes that it takes from DRAM and through L2.
func (in *input) claim(r *read, layer, index, wave int) (fetched, moved float64) {
	id := layer*in.count + index
	if in.stays && wave > 0 && r.id == id {
		*r = read{operand: &in.kept, id: id}
		return 0, 0
	}
	*r = read{operand: &in.tiles[in.edge(index)], id: id}
	if moved = r.loads * r.wire; in.bypasses {
		r.late = 1
		return moved, moved
	}
	from := index * in.tileBytes / in.stripBytes
	to := min(in.perLayer, CeilDiv((index+1)*in.tileBytes+in.furtherBytes, in.stripBytes))
	r.strips = in.strips[layer*in.perLayer:][from:to]
	for i := range r.strips {
		if s := &r.strips[i]; !s.isRead {
			*s = strip{isRead: true, wave: wave, from: from, ready: math.Inf(1)}
			fetched += in.depth * float64(min(in.stripBytes, in.wholeBytes-(from+i)*in.stripBytes))
		} else if s.from != from {
			s.isStraddled = true
		}
	}
	return fetched, moved + fetched
}

// settle finds how much of a read is late, once its wave has made all claims. Cores that make the same read all wait for
// it. Of a straddled strip, only some share is late.
func (r *read) settle(wave int, straddled float64) {
	for i := range r.strips {
		if s := &r.strips[i]; s.wave < wave {
			s.ready = 0
		} else if s.isStraddled {
			r.late += straddled / float64(len(r.strips))
		} else {
			r.late += 1 / float64(len(r.strips))
		}
	}
}

// offer says when a read has its strips.
func (r *read) offer(at float64) {
	for i := range r.strips {
		r.strips[i].ready = min(r.strips[i].ready, at)
	}
}

// ready is when all its strips are in L2. Nobody fetches for a read that has none.
func (r *read) ready() (at float64) {
	if r.strips == nil {
		return math.Inf(1)
	}
	for i := range r.strips {
		at = max(at, r.strips[i].ready)
	}
	return at
}
