package shadow

import (
	"slices"
	"sort"

	"github.com/aicoresim/aicoresim/isa"
)

// A Sparse has the marks of a large memory in which they are few, as a list of runs for each page. The zero value has none.
type Sparse struct{ pages map[int][]run }

// A run lies within its page. Those of a page are in order, and apart.
type run struct {
	lo, hi int32
	origin Origin
}

// Empty reports whether there are no marks.
func (s *Sparse) Empty() bool { return len(s.pages) == 0 }

// meeting gives the range of a page's runs that share a byte with [lo, hi).
func meeting(runs []run, lo, hi int) (first, end int) {
	first = sort.Search(len(runs), func(i int) bool { return int(runs[i].hi) > lo })
	for end = first; end < len(runs) && int(runs[end].lo) < hi; {
		end++
	}
	return first, end
}

// eachBurst visits the bursts of a region page by page, until visit returns false. Unless all is set, it skips the
// pages that have no marks.
func (s *Sparse) eachBurst(r isa.Region, all bool, visit func(page, lo, hi int) bool) bool {
	return split(r, func(page int, part isa.Region) bool {
		for i := 0; i < part.Count && (all || s.pages[page] != nil); i++ {
			if lo := part.Addr + i*part.Stride; !visit(page, lo, lo+part.Bytes) {
				return false
			}
		}
		return true
	})
}

// Any reports whether a byte of the region is marked.
func (s *Sparse) Any(r isa.Region) bool {
	return !s.Empty() && !s.eachBurst(r, false, func(page, lo, hi int) bool {
		first, end := meeting(s.pages[page], lo, hi)
		return first == end
	})
}

// Set marks a region.
func (s *Sparse) Set(r isa.Region, origin Origin) {
	if s.pages == nil {
		s.pages = map[int][]run{}
	}
	s.eachBurst(r, true, func(page, lo, hi int) bool {
		runs := without(s.pages[page], lo, hi)
		i, _ := meeting(runs, lo, hi)
		if i > 0 && int(runs[i-1].hi) == lo && runs[i-1].origin == origin {
			runs[i-1].hi = int32(hi)
		} else {
			runs = slices.Insert(runs, i, run{int32(lo), int32(hi), origin})
		}
		s.pages[page] = runs
		return true
	})
}

// Clear removes the marks of a region.
func (s *Sparse) Clear(r isa.Region) {
	s.eachBurst(r, false, func(page, lo, hi int) bool {
		s.pages[page] = without(s.pages[page], lo, hi)
		if len(s.pages[page]) == 0 {
			delete(s.pages, page)
		}
		return true
	})
}

func without(runs []run, lo, hi int) []run {
	first, end := meeting(runs, lo, hi)
	if first == end {
		return runs
	}
	left := make([]run, 0, 2)
	if before := runs[first]; int(before.lo) < lo {
		left = append(left, run{before.lo, int32(lo), before.origin})
	}
	if after := runs[end-1]; int(after.hi) > hi {
		left = append(left, run{int32(hi), after.hi, after.origin})
	}
	return slices.Replace(runs, first, end, left...)
}

// Runs calls yield for each run of marked bytes of one origin within [lo, hi), in order. It may give one in parts.
func (s *Sparse) Runs(lo, hi int, yield func(addr, bytes int, origin Origin)) {
	s.eachBurst(isa.Span(lo, hi-lo), false, func(page, lo, hi int) bool {
		first, end := meeting(s.pages[page], lo, hi)
		for _, r := range s.pages[page][first:end] {
			from, to := max(lo, int(r.lo)), min(hi, int(r.hi))
			yield(page*pageBytes+from, to-from, r.origin)
		}
		return true
	})
}
