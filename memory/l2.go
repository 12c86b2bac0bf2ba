package memory

import "github.com/aicoresim/aicoresim/isa"

// LineBytes is the size of an L2 line.
const LineBytes = 512

const (
	pageLines = 1 << 12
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
	pages          []*page
	spare          []*page
}

// A generation counts its lines, by their dirty bit.
type generation [2]int32

const clean, dirty = 0, 1

type page struct {
	stamps [pageLines]uint32 // generation<<1 | dirty
	newest uint32
}

// Traffic counts the lines behind one access.
type Traffic struct {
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

// Touch brings a region into the cache.
func (l *L2) Touch(r isa.Region, write bool) (t Traffic) {
	var written uint32
	if write {
		written = 1
	}
	for addr := r.Addr; r.Count > 0; addr, r.Count = addr+r.Stride, r.Count-1 {
		for line, last := uint(addr)/LineBytes, uint(addr+r.Bytes-1)/LineBytes; line <= last; {
			stamps := l.page(line / pageLines).stamps[line%pageLines:]
			stamps = stamps[:min(len(stamps), int(last-line)+1, l.room)]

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
	t.WriteBacks += l.evict()
	return t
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
	for i, p := range l.pages {
		if p != nil && p.newest < l.oldest {
			l.pages[i], l.spare = nil, append(l.spare, p) // its stamps all read as evicted
		}
	}
}

// page returns a page for the newest generation to stamp.
func (l *L2) page(index uint) *page {
	if index < uint(len(l.pages)) {
		if p := l.pages[index]; p != nil {
			p.newest = l.newest
			return p
		}
	}
	return l.addPage(index)
}

func (l *L2) addPage(index uint) (p *page) {
	if missing := int(index) + 1 - len(l.pages); missing > 0 {
		l.pages = append(l.pages, make([]*page, missing)...)
	}
	if n := len(l.spare); n > 0 {
		p, l.spare = l.spare[n-1], l.spare[:n-1]
	} else {
		p = new(page)
	}
	l.pages[index], p.newest = p, l.newest
	return p
}
