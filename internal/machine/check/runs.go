package check

import (
	"slices"
	"sort"
)

// runs are the marked bytes of a resident, in order and apart.
type runs []run

type run struct {
	lo, hi int
	// origin is nil for bytes that nothing has written.
	origin *origin
}

// meeting gives the range of the runs that share a byte with [lo, hi).
func (rs runs) meeting(lo, hi int) (first, end int) {
	first = sort.Search(len(rs), func(i int) bool { return rs[i].hi > lo })
	end = sort.Search(len(rs), func(i int) bool { return rs[i].lo >= hi })
	return first, max(first, end)
}

// appendWithin appends the parts of the runs that lie in [lo, hi), moved up by shift.
func (rs runs) appendWithin(to runs, lo, hi, shift int) runs {
	first, end := rs.meeting(lo, hi)
	for _, r := range rs[first:end] {
		to = to.append(run{max(lo, r.lo) + shift, min(hi, r.hi) + shift, r.origin})
	}
	return to
}

// append joins a run to the last one, if it goes on with that.
func (rs runs) append(r run) runs {
	switch n := len(rs); {
	case r.lo >= r.hi:
	case n > 0 && rs[n-1].hi == r.lo && rs[n-1].origin == r.origin:
		rs[n-1].hi = r.hi
	default:
		rs = append(rs, r)
	}
	return rs
}

// replace gives [lo, hi) other runs, which lie within it.
func (rs *runs) replace(lo, hi int, with runs) {
	first, end := rs.meeting(lo, hi)
	met := (*rs)[first:end]
	var middle runs
	if len(met) > 0 {
		middle = met.appendWithin(nil, met[0].lo, lo, 0)
	}
	middle = append(middle, with...)
	if len(met) > 0 {
		middle = met.appendWithin(middle, hi, met[len(met)-1].hi, 0)
	}
	*rs = slices.Replace(*rs, first, end, middle...)
}
