package memory

import (
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// LineBytes is the size of an L2 line.
const LineBytes = 512

const (
	pageBits  = 12
	pageLines = 1 << pageBits
	// The cache is cut into this many generations by age, which is how closely it follows true LRU.
	generations = 256
	// Rewriting hot lines opens generations without evicting, so more are remembered than can be full.
	remembered = 1 << 14
)

// L2 tracks which lines of GM are in the shared write-back cache. It holds no data.
//
// Eviction is least recently used, by generations: a line bears the stamp of the generation that last touched it, and
// eviction only counts lines off the oldest generation. So a touch costs one load and one store.
type L2 struct {
	capacity, live int
	oldest, newest uint32
	room           int // lines that the newest generation can still take
	counts         [remembered]generation
	// pages count from the start of each tensor, so that its tiles are aligned in them.
	pages [][]*page
	spare []*page
	// shared is what [L2.Share] was last given, and named has the pages of all tensors that it has ever named.
	shared []Shared
	named  map[string][]*page
}

// A generation counts its lines, by their dirty bit.
type generation [2]int32

const clean, dirty = 0, 1

// A page has one stamp for every 1<<grain lines. Kernels mostly move aligned tiles, so it starts as one, and is cut
// only as finely as they need.
type page struct {
	stamps []uint32 // generation<<1 | dirty
	grain  uint8
	newest uint32
}

// refine cuts the page so finely that some lines have stamps of their own.
func (p *page) refine(first, lines uint) {
	grain := uint8(bits.TrailingZeros(first | lines))
	if grain >= p.grain {
		return
	}
	n, finer := pageLines>>grain, p.grain-grain
	p.stamps, p.grain = slices.Grow(p.stamps, n-len(p.stamps))[:n], grain
	for i, stamps := n-1, p.stamps; i > 0; i-- {
		stamps[i] = stamps[i>>(finer&63)]
	}
}

// Lines counts the lines behind one access.
type Lines struct {
	Hits, Misses int
	// WriteBacks are the dirty lines that the access pushed out.
	WriteBacks int
}

// NewL2 returns an empty cache.
func NewL2(bytes int) *L2 {
	l := &L2{capacity: bytes / LineBytes, oldest: 1}
	l.openGeneration()
	return l
}

// Empty reports whether the cache holds no line.
func (l *L2) Empty() bool { return l.live == 0 }

// Touch brings a region of a tensor into the cache.
func (l *L2) Touch(tensor *isa.Buffer, r isa.Region, write bool) (t Lines) {
	w := walk{addr: r.Addr - tensor.Addr, bytes: r.Bytes, stride: r.Stride, bursts: r.Count}
	if write {
		w.written = dirty
	}
	for tensor.Index >= len(l.pages) {
		l.pages = append(l.pages, nil)
	}
	for pages := &l.pages[tensor.Index]; !l.stamp(&w, *pages); {
		if l.room == 0 {
			t.WriteBacks += l.evict() + l.openGeneration()
		} else {
			l.prepare(&w, pages)
		}
	}
	if l.live > l.capacity {
		t.WriteBacks += l.evict()
	}
	t.Hits, t.Misses = w.hits, w.misses
	return t
}

// A walk is what is left of an access: some lines of one burst, and then some bursts.
type walk struct {
	line, end                   uint
	addr, bytes, stride, bursts int
	written                     uint32
	hits, misses                int
}

// next is the part of the walk that lies in one page, and fits the newest generation.
func (l *L2) next(w *walk) (first, lines uint) {
	first = w.line % pageLines
	return first, min(pageLines-first, w.end-w.line, uint(l.room))
}

// stamp reports whether it came to the end of a walk. It calls nothing, which makes it fast, and so stops where it
// needs another generation, another page or a finer one.
func (l *L2) stamp(w *walk, pages []*page) (done bool) {
	for l.room > 0 {
		if w.line == w.end {
			if w.bursts <= 0 {
				return true
			}
			w.line, w.end = uint(w.addr)/LineBytes, uint(w.addr+w.bytes-1)/LineBytes+1
			w.addr, w.bursts = w.addr+w.stride, w.bursts-1
		}
		index := w.line / pageLines
		if index >= uint(len(pages)) || pages[index] == nil {
			return false
		}
		p := pages[index]
		first, lines := l.next(w)
		step := uint(1) << (p.grain & 63)
		if (first|lines)&(step-1) != 0 {
			return false
		}

		// Neighbours mostly share their history, so each run of equal stamps is booked at once.
		i := first >> (p.grain & 63)
		old, stamp := p.stamps[i], l.newest<<1|w.written
		hit := old >= l.oldest<<1
		if hit {
			stamp |= old & 1
		}
		p.stamps[i], p.newest = stamp, l.newest
		run := step
		for i++; run < lines && p.stamps[i] == old; i, run = i+1, run+step {
			p.stamps[i] = stamp
		}
		if w.line += run; hit {
			w.hits += int(run)
			l.counts[old>>1%remembered][old&1] -= int32(run)
		} else {
			w.misses += int(run)
			l.live += int(run)
		}
		l.counts[stamp>>1%remembered][stamp&1] += int32(run)
		if old>>1 != stamp>>1 {
			l.room -= int(run)
		}
	}
	return false
}

// prepare makes the page for the next part of a walk, and cuts it finely enough.
func (l *L2) prepare(w *walk, pages *[]*page) {
	index := w.line / pageLines
	if index >= uint(len(*pages)) || (*pages)[index] == nil {
		l.addPage(pages, index)
	}
	(*pages)[index].refine(l.next(w))
}

// Drop takes the lines of some bytes of a tensor out of the cache, without writing them back.
func (l *L2) Drop(index, offsetBytes, bytes int) {
	if index >= len(l.pages) || bytes == 0 {
		return
	}
	pages := l.pages[index]
	end := min(uint(offsetBytes+bytes-1)/LineBytes+1, uint(len(pages))*pageLines)
	for line := uint(offsetBytes) / LineBytes; line < end; {
		p, first := pages[line/pageLines], line%pageLines
		lines := min(pageLines-first, end-line)
		line += lines
		if p == nil {
			continue
		}
		p.refine(first, lines)
		stamps := p.stamps[first>>p.grain : (first+lines)>>p.grain]
		for _, stamp := range stamps {
			if stamp >= l.oldest<<1 {
				l.counts[stamp>>1%remembered][stamp&1] -= 1 << p.grain
				l.live -= 1 << p.grain
			}
		}
		clear(stamps)
	}
}

// evict makes the cache fit, and returns the dirty lines that it pushed out.
func (l *L2) evict() (writeBacks int) {
	for l.live > l.capacity && l.oldest < l.newest {
		writeBacks += l.evictOldest(l.live - l.capacity)
	}
	return writeBacks
}

func (l *L2) evictOldest(atMost int) (writeBacks int) {
	g := &l.counts[l.oldest%remembered]
	lines := int(g[clean] + g[dirty])
	if lines <= atMost {
		// Lines touched again after they were counted off leave a count below zero, which corrects live here.
		writeBacks, *g = max(0, int(g[dirty])), generation{}
		l.live -= lines
		l.oldest++
		return writeBacks
	}
	writeBacks = min(atMost, max(0, atMost*int(g[dirty])/lines))
	g[dirty] -= int32(writeBacks)
	g[clean] -= int32(atMost - writeBacks)
	l.live -= atMost
	return writeBacks
}

func (l *L2) openGeneration() (writeBacks int) {
	if l.newest+1-l.oldest == remembered {
		writeBacks = l.evictOldest(l.live)
	}
	l.newest++
	l.room = max(1, l.capacity/generations)
	if l.newest%generations == 0 {
		l.recyclePages()
	}
	return writeBacks
}

// recyclePages keeps the table's size in step with the cache's, however large the tensors are.
func (l *L2) recyclePages() {
	for _, pages := range l.pages {
		for i, p := range pages {
			if p != nil && p.newest < l.oldest {
				pages[i], l.spare = nil, append(l.spare, p)
			}
		}
	}
}

func (l *L2) addPage(pages *[]*page, index uint) {
	var p *page
	*pages = append(*pages, make([]*page, max(0, int(index)+1-len(*pages)))...)
	if n := len(l.spare); n > 0 {
		p, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		p = new(page)
	}
	(*pages)[index], *p = p, page{append(p.stamps[:0], 0), pageBits, l.newest}
}
