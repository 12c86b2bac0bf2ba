package hazard

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// tensorLogs are all cores' logs for one writable GM tensor.
type tensorLogs struct {
	logs []*log
	// fresh counts the entries since the last sweep, and kept those that were left then.
	fresh, kept int
	// retired is what was written by the entries that have been let go of.
	retired []isa.Region
	// forgot says that some entries have been let go of, so that a race may be missed.
	forgot bool
	// stores says for each mode whether the order among its stores may matter, as it does if one is unlike the first.
	stores [isa.Atomic + 1]struct {
		any, mayRace bool
		first        Store
	}
}

// MaxEntries is how many accesses to one tensor are kept once all that follow a pattern have been joined.
const MaxEntries = 1 << 20

// Forgot reports whether a tensor had more accesses than that.
func (l *Launch) Forgot(tensor *isa.Buffer) bool {
	t := l.tensors[tensor.Index]
	return t != nil && t.forgot
}

// logged keeps a tensor's logs short, after one of them has grown.
func (l *Launch) logged(t *tensorLogs, grown *log) {
	const leastBatch = 4096
	t.fresh++
	if len(grown.entries) >= max(grown.limit, grown.swept+2*exactEntries) {
		grown.coarsenFresh(grown.core.ownCuts(grown.pipe), exactEntries)
		grown.limit = 2*len(grown.entries) - grown.swept
	}
	if t.fresh < max(leastBatch, min(t.kept, l.maxEntries+1-t.kept)) {
		return
	}

	l.sweep(t)
	t.fresh, t.kept = 0, 0
	told := l.toldClocks()
	for _, log := range t.logs {
		// From now on these entries can only be the earlier of two accesses, so what they knew no longer matters.
		for i := range log.entries {
			log.entries[i].known = nil
		}
		if len(log.entries) > 1 {
			at := log.core.ownCuts(log.pipe)
			for clock := range told[log.core.index] {
				at = append(at, clock[log.pipe])
			}
			log.dropRepeats(&l.seen)
			log.coarsen(0, exactEntries, at)
		}
		log.swept = len(log.entries)
		t.kept += log.swept
	}
	if t.kept > l.maxEntries {
		t.retire()
	}
}

// retire lets go of all but the newest entries of each log.
func (t *tensorLogs) retire() {
	for _, l := range t.logs {
		old := max(0, len(l.entries)-exactEntries)
		for i := 0; i < old && l.mode != isa.Read; i++ {
			t.retired = append(t.retired, l.entries[i].Region)
		}
		l.entries, l.index, l.limit = slices.Clone(l.entries[old:]), index{}, 0
		l.swept, t.kept, t.forgot = l.swept-old, t.kept-old, true
	}
	t.retired = joinAll(t.retired)
}

// joinAll makes bands of tiles that lie side by side, and one region of bands that follow one another.
func joinAll(regions []isa.Region) []isa.Region {
	slices.SortFunc(regions, func(a, b isa.Region) int { return cmp.Compare(a.Addr, b.Addr) })
	joined := regions[:0]
	for _, r := range regions {
		joined = append(joined, r)
		for n := len(joined); n > 1 && join(&joined[n-2], joined[n-1]); n-- {
			joined = joined[:n-1]
		}
	}
	return joined
}

// Finish reports the races between cores that have not been reported yet.
func (l *Launch) Finish() {
	for _, t := range l.tensors {
		if t != nil {
			l.sweep(t)
		}
	}
}

// An item is an entry in a sweep. Items are in order of address, and those of one log and region follow one another.
type item struct {
	addr int
	// log and index are its places in the tensor's logs, and in that log.
	log, index int32
}

// A chain is all accesses of one log to one region, oldest first. A reused workspace has few, and long ones.
type chain struct {
	*log
	isa.Region
	// lo and hi are the range by which it is sorted. Chains whose ranges are apart share no byte.
	lo, hi int
	items  []item
}

func (c *chain) entry(i int) *entry { return &c.entries[c.items[i].index] }
func (c *chain) fresh(i int) bool   { return int(c.items[i].index) >= c.swept }

func (t *tensorLogs) chains() []chain {
	items := make([]item, 0, t.kept+t.fresh)
	for i, log := range t.logs {
		for j := range log.entries {
			items = append(items, item{log.entries[j].Addr, int32(i), int32(j)})
		}
	}
	slices.SortFunc(items, func(a, b item) int {
		if a.addr != b.addr {
			return cmp.Compare(a.addr, b.addr)
		}
		return int(cmp.Or(a.log-b.log, a.index-b.index))
	})
	chains := make([]chain, 0, len(items))
	for i, it := range items {
		log := t.logs[it.log]
		region := log.entries[it.index].Region
		if n := len(chains) - 1; n >= 0 && chains[n].log == log && chains[n].Region == region &&
			chains[n].entry(0).store == log.entries[it.index].store {
			chains[n].items = chains[n].items[:len(chains[n].items)+1]
		} else {
			chains = append(chains, chain{log, region, region.Addr, region.End(), items[i : i+1]})
		}
	}
	return chains
}

// sweep compares the entries of different cores whose ranges meet, in order of address.
func (l *Launch) sweep(t *tensorLogs) {
	if l.OnlyWithinCores || !slices.ContainsFunc(t.logs, func(other *log) bool { return other.core != t.logs[0].core }) {
		return
	}
	chains := t.chains()
	foldColumns(chains)
	var open [isa.Atomic + 1][]*chain
	for i := range chains {
		b := &chains[i]
		for mode := range open {
			if !l.mayRace(t, isa.AccessMode(mode), b.mode) {
				continue
			}
			open[mode] = slices.DeleteFunc(open[mode], func(a *chain) bool { return a.hi <= b.lo })
			for _, a := range open[mode] {
				if l.compare(a, b) {
					break // one race an access is enough, and keeps a broken kernel from taking quadratic time
				}
			}
		}
		open[b.mode] = append(open[b.mode], b)
	}
}

func (l *Launch) mayRace(t *tensorLogs, a, b isa.AccessMode) bool {
	if a != b {
		return true
	}
	return a != isa.Read && t.stores[a].mayRace && (a == isa.Atomic || !l.OverwritesAreAsked)
}

// foldColumns serves accesses to the columns of a matrix, whose ranges all meet. If that parts them better, it gives
// each chain its place within a row as its range, and sorts them by that.
func foldColumns(chains []chain) {
	const few = 1024
	if len(chains) < few {
		return
	}
	rowBytes := chains[len(chains)/2].Stride
	place := func(c *chain) (lo, hi int) {
		lo = c.Addr % rowBytes
		if lo+c.Bytes > rowBytes || c.Count > 1 && c.Stride%rowBytes != 0 {
			return 0, rowBytes
		}
		return lo, lo + c.Bytes
	}
	// Each sum, over the length of its line, is how many ranges meet at a point.
	var straight, folded float64
	end := 0
	for i := range chains {
		lo, hi := place(&chains[i])
		straight, folded, end = straight+float64(chains[i].hi-chains[i].lo), folded+float64(hi-lo), max(end, chains[i].hi)
	}
	if folded/float64(rowBytes) >= straight/float64(end-chains[0].lo) {
		return
	}
	for i := range chains {
		chains[i].lo, chains[i].hi = place(&chains[i])
	}
	slices.SortStableFunc(chains, func(a, b chain) int { return cmp.Compare(a.lo, b.lo) })
}

// compare walks two chains side by side. Of a's accesses, a prefix is over before one of b's, and a suffix follows it;
// there is a race if anything lies between.
func (l *Launch) compare(a, b *chain) (raced bool) {
	if a.core == b.core || !a.fresh(len(a.items)-1) && !b.fresh(len(b.items)-1) {
		return false
	}
	shared, ok := a.Overlap(b.Region)
	if !ok || l.harmless(a.entry(0).store, b.entry(0).store) {
		return false
	}
	over := 0
	for j := range b.items {
		mine := b.entry(j)
		for over < len(a.items) && mine.known.covers(a.log, a.entry(over)) {
			over++
		}
		i := over
		for i < len(a.items) && !a.fresh(i) && !b.fresh(j) {
			i++ // an earlier sweep compared these
		}
		if i < len(a.items) && !a.entry(i).known.covers(b.log, mine) {
			raced = l.onRace(Race{a.side(a.entry(i), b), b.side(mine, a), shared}) || raced
		}
	}
	return raced
}

// side describes an access that races with one of another chain.
func (c *chain) side(e *entry, other *chain) Party {
	p := c.party(e)
	if !e.known.covers(other.log, other.entry(0)) { // or else the signal was meant for that one, and did its job
		p.Heard = e.known.heardFrom(other.core)
	}
	return p
}
