package hazard

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// A scatter leaves a log with many entries that nothing orders and no pattern joins. An index finds among them by
// address. It is a few sorted trees, each at least twice as large as the next, so that adding to it stays cheap.
type index struct {
	trees []tree
	// size counts the log's entries that are in the trees, which are its oldest.
	size int
}

// A tree is sorted by address. Its root is the middle node, and each half is a tree again.
type tree []node

type node struct {
	entry int
	// end and epoch are the highest in the tree of which this node is the root.
	end   int
	epoch int64
}

// scanned is how many of a log's newest entries are searched one by one.
const scanned = 64

// eachOverlap visits the entries after an epoch that share a byte with r, until visit returns false. The newest come first.
func (l *log) eachOverlap(r isa.Region, after int64, visit func(*entry) bool) {
	if r.Addr >= l.hi || r.End() <= l.lo {
		return
	}
	if n := len(l.entries); n-l.index.size >= 2*scanned && l.entries[n-scanned].epoch > after {
		l.index.add(l.entries[:n-scanned])
	}
	for i := len(l.entries) - 1; i >= l.index.size; i-- {
		e := &l.entries[i]
		if e.epoch <= after || e.overlaps(r) && !visit(e) {
			return
		}
	}
	for _, t := range slices.Backward(l.index.trees) {
		if !t.search(l.entries, r, after, visit) {
			return
		}
	}
}

func (e *entry) overlaps(r isa.Region) bool {
	if e.Addr >= r.End() || e.End() <= r.Addr {
		return false
	}
	if e.Addr == r.Addr {
		return true
	}
	_, ok := e.Overlap(r)
	return ok
}

// add takes in those of the entries that the index lacks.
func (x *index) add(entries []entry) {
	first := x.size
	for n := len(x.trees); n > 0 && len(x.trees[n-1]) < 2*(len(entries)-first); n-- {
		first -= len(x.trees[n-1])
		x.trees = x.trees[:n-1]
	}
	t := make(tree, len(entries)-first)
	for i := range t {
		t[i].entry, t[i].end = first+i, entries[first+i].Addr // for the sort, which then stays within t
	}
	slices.SortFunc(t, func(a, b node) int { return cmp.Compare(a.end, b.end) })
	t.summarise(entries)
	x.trees, x.size = append(x.trees, t), len(entries)
}

func (t tree) summarise(entries []entry) (end int, epoch int64) {
	if len(t) == 0 {
		return 0, 0
	}
	middle := len(t) / 2
	root, e := &t[middle], &entries[t[middle].entry]
	leftEnd, leftEpoch := t[:middle].summarise(entries)
	rightEnd, rightEpoch := t[middle+1:].summarise(entries)
	root.end, root.epoch = max(e.End(), leftEnd, rightEnd), max(e.epoch, leftEpoch, rightEpoch)
	return root.end, root.epoch
}

func (t tree) search(entries []entry, r isa.Region, after int64, visit func(*entry) bool) (goOn bool) {
	middle := len(t) / 2
	if len(t) == 0 || t[middle].end <= r.Addr || t[middle].epoch <= after {
		return true
	}
	if e := &entries[t[middle].entry]; e.Addr < r.End() {
		if !t[middle+1:].search(entries, r, after, visit) || e.epoch > after && e.overlaps(r) && !visit(e) {
			return false
		}
	}
	return t[:middle].search(entries, r, after, visit)
}
