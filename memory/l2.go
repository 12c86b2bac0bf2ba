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

func (p *page) refine(grain uint8) {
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
	var written uint32
	if write {
		written = 1
	}
	for tensor.Index >= len(l.pages) {
		l.pages = append(l.pages, nil)
	}
	pages := &l.pages[tensor.Index]
	for addr := r.Addr - tensor.Addr; r.Count > 0; addr, r.Count = addr+r.Stride, r.Count-1 {
		for line, last := uint(addr)/LineBytes, uint(addr+r.Bytes-1)/LineBytes; line <= last; {
			index, first := line/pageLines, line%pageLines
			if index >= uint(len(*pages)) || (*pages)[index] == nil {
				l.addPage(pages, index)
			}
			p := (*pages)[index]
			p.newest = l.newest
			lines := min(pageLines-first, last-line+1, uint(l.room))
			if grain := uint8(bits.TrailingZeros(first | lines)); grain < p.grain {
				p.refine(grain)
			}
			grain := p.grain & 63
			stamps := p.stamps[first>>grain : (first+lines)>>grain]

			// Neighbours mostly share their history, so each run of equal stamps is booked at once.
			old, run := stamps[0], 0
			stamp := l.newest<<1 | written
			hit := old >= l.oldest<<1
			if hit {
				stamp |= old & 1
			}
			for ; run < len(stamps) && stamps[run] == old; run++ {
				stamps[run] = stamp
			}
			run <<= grain
			line += uint(run)
			if hit {
				t.Hits += run
				l.counts[old>>1%remembered][old&1] -= int32(run)
			} else {
				t.Misses += run
				l.live += run
			}
			l.counts[l.newest%remembered][stamp&1] += int32(run)
			if old>>1 != l.newest {
				if l.room -= run; l.room == 0 {
					t.WriteBacks += l.evict() + l.openGeneration()
				}
			}
		}
	}
	if l.live > l.capacity {
		t.WriteBacks += l.evict()
	}
	return t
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
		if grain := uint8(bits.TrailingZeros(first | lines)); grain < p.grain {
			p.refine(grain)
		}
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
