package hazard

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// Streaming through a tensor must take constant memory, so a GM log's entries are joined. That loses nothing: a later
// access is ordered after a prefix of the log, which ends where some clock stands. Every clock of the future is made of
// those that exist now and of epochs yet to come. So entries with no clock between them share their fate for good.

// cuts are the epochs of one pipe at which some clock stands.
type cuts []int64

// ownCuts lists the clocks within the core, those of signals on their way included.
func (c *Core) ownCuts(p isa.Pipe) cuts {
	at := c.launch.cuts[:0]
	note := func(k *clock) {
		if at = append(at, k[p]); p == isa.M {
			at = append(at, k[byUnitFlag])
		}
	}
	for i := range isa.NumPipes {
		note(&c.clocks[i])
	}
	for _, s := range c.signals {
		note(&s.clock)
	}
	c.launch.cuts = at
	return at
}

// toldClocks lists, for each core, its clocks that other cores know or may yet learn.
func (l *Launch) toldClocks() []map[*clock]bool {
	told := make([]map[*clock]bool, len(l.cores))
	for i := range told {
		told[i] = map[*clock]bool{}
	}
	seen := map[*knowledge]bool{nil: true}
	note := func(k *knowledge) {
		if seen[k] {
			return
		}
		seen[k] = true
		for i, p := range k.of {
			if p.clock != nil {
				told[i][p.clock] = true
			}
		}
	}
	l.board.Each(note)
	for i, c := range l.running {
		if c != nil {
			note(c.known)
		}
		for _, r := range l.releases[i] {
			note(r.known)
			told[i][&r.clock] = true
		}
	}
	return told
}

// coarsenFresh joins the entries that no other core has compared or been told of.
func (l *log) coarsenFresh(at cuts, exact int) {
	from := len(l.entries)
	for from > l.swept && l.entries[from-1].signals == l.core.signalled {
		from--
	}
	before := len(l.entries)
	l.coarsen(from, exact, at)
	l.tensor.fresh -= before - len(l.entries)
}

// exactEntries is how many of a log's newest entries are left alone, since clocks still move among them.
const exactEntries = 32

// coarsen joins the entries of each line between two cuts, from an index on and but for some newest.
func (l *log) coarsen(from, exact int, at cuts) {
	slices.Sort(at)
	old := max(from, len(l.entries)-exact)
	kept, first := from, from
	for i := from; i < old; i++ {
		e := l.entries[i]
		for len(at) > 0 && at[0] < e.epoch {
			at, first = at[1:], kept
		}
		kept = first + len(absorb(l.entries[first:kept], &e))
	}
	l.entries, l.index = slices.Delete(l.entries, kept, old), index{}
}

// absorb joins e to one of the last entries of its line, or else appends it.
func absorb(kept []entry, e *entry) []entry {
	const reach = 16 // entries of other lines and shapes that may lie between
	previous := -1
	for i := len(kept) - 1; i >= max(0, len(kept)-reach); i-- {
		switch earlier := &kept[i]; {
		case !earlier.isLike(e):
		case join(&earlier.Region, e.Region):
			earlier.share(e)
			return kept
		case earlier.Bytes != e.Bytes:
		case previous < 0:
			previous = i
		case startRun(&earlier.Region, kept[previous].Region, e.Region):
			earlier.share(e)
			earlier.share(&kept[previous])
			return append(kept[:previous], kept[previous+1:]...)
		}
	}
	return append(kept, *e)
}
