package hazard

import (
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// An entry is an access that later ones may still conflict with.
type entry struct {
	isa.Region
	epoch  int64
	site   *diag.Site
	buffer *isa.Buffer
	// known is what the core knew of the others when it issued the access.
	known *knowledge
	// crossSets is how often the core had signalled others by then.
	crossSets uint32
	op        isa.Op
}

// A log holds the accesses of one core, pipe and mode to one memory or GM tensor, oldest first. Flags order a pipe's
// work by prefix, so those not yet ordered before some other access are a suffix.
type log struct {
	core *Core
	pipe isa.Pipe
	mode isa.AccessMode
	// tensor is nil for a memory of the core.
	tensor  *tensorLogs
	entries []entry
	// lo and hi bound all entries.
	lo, hi int
	// swept counts the entries that have been compared with those of other cores.
	swept int
	// limit is the length at which the log is compacted.
	limit int
	// repeated is some region that was logged more than once, if any was.
	repeated isa.Region
}

// conflict returns the newest entry after an epoch that overlaps an instruction's access to r.
func (l *log) conflict(in *isa.Instr, r isa.Region, after int64) *entry {
	end := r.End()
	if r.Addr >= l.hi || end <= l.lo || l.pipe == isa.M && orderedByCube(in) {
		return nil
	}
	for i := len(l.entries) - 1; i >= 0 && l.entries[i].epoch > after; i-- {
		e := &l.entries[i]
		if e.Addr >= end || e.End() <= r.Addr {
			continue
		}
		if e.Addr == r.Addr {
			return e
		}
		if _, ok := e.Overlap(r); ok {
			return e
		}
	}
	return nil
}

// add logs an access.
func (l *log) add(in *isa.Instr, a *isa.Access, epoch int64) {
	if l.tensor == nil && l.renew(in, a, epoch) {
		return
	}
	e := entry{Region: a.Region, epoch: epoch, site: in.Site, buffer: a.Buffer, op: in.Op}
	if l.tensor != nil {
		e.known, e.crossSets = l.core.known, l.core.crossSets
	}
	if l.lo, l.hi = min(l.lo, a.Addr), max(l.hi, a.End()); l.extendLast(&e) {
		return
	}
	if l.entries = append(l.entries, e); l.tensor != nil {
		l.core.launch.logged(l.tensor, l)
	} else if len(l.entries) >= l.limit {
		l.dropRepeats(&l.core.launch.seen)
		l.limit = max(16, 3*len(l.entries))
	}
}

// renew reuses one of the last entries if it has the same region, as it mostly does in a kernel's few buffers.
func (l *log) renew(in *isa.Instr, a *isa.Access, epoch int64) bool {
	const reach = 6
	recent := l.entries[max(0, len(l.entries)-reach):]
	for i := len(recent) - 1; i >= 0; i-- {
		if recent[i].Region != a.Region {
			continue
		}
		for ; i+1 < len(recent); i++ {
			recent[i] = recent[i+1]
		}
		e := &recent[i]
		e.Region, e.epoch, e.site, e.buffer, e.op = a.Region, epoch, in.Site, a.Buffer, in.Op
		return true
	}
	return false
}

// extendLast makes the last entry stand for e too, if it can.
func (l *log) extendLast(e *entry) bool {
	if len(l.entries) == l.swept {
		return false
	}
	last := &l.entries[len(l.entries)-1]
	switch {
	case last.site != e.site || last.known != e.known || last.buffer != e.buffer:
		return false
	case last.Region == e.Region:
		last.epoch, last.crossSets, l.repeated = e.epoch, e.crossSets, e.Region
		return true
	}
	return last.epoch == e.epoch && (join(&last.Region, e.Region) || l.completesRun(e.Region))
}

// completesRun joins r and the last two entries into one, if those are of one line and epoch.
func (l *log) completesRun(r isa.Region) bool {
	n := len(l.entries)
	if n < l.swept+2 {
		return false
	}
	first, last := &l.entries[n-2], &l.entries[n-1]
	if first.site != last.site || first.epoch != last.epoch || first.known != last.known || first.buffer != last.buffer ||
		!startRun(&first.Region, last.Region, r) {
		return false
	}
	l.entries = l.entries[:n-1]
	return true
}

// join extends a by b if the two together are again a region.
func join(a *isa.Region, b isa.Region) bool {
	step := b.Addr - a.Addr
	switch {
	case step == a.Bytes && a.Count == b.Count && (a.Count == 1 || a.Stride == b.Stride):
		*a = isa.Strided(a.Addr, a.Bytes+b.Bytes, a.Count, a.Stride)
	case a.Bytes != b.Bytes || step <= 0:
		return false
	case a.Count > 1 && step == a.Count*a.Stride && (b.Count == 1 || b.Stride == a.Stride):
		a.Count += b.Count
	default:
		return false
	}
	return true
}

// startRun makes a the three bursts a, b and c, if they are evenly spaced. Any two are, but joining scattered accesses
// in pairs would give ranges that meet all others, and make a sweep quadratic.
func startRun(a *isa.Region, b, c isa.Region) bool {
	step := b.Addr - a.Addr
	if a.Count != 1 || step <= 0 || b != isa.Span(b.Addr, a.Bytes) || c != isa.Span(b.Addr+step, a.Bytes) {
		return false
	}
	*a = isa.Strided(a.Addr, a.Bytes, 3, step)
	return true
}

// dropRepeats drops entries whose region comes again later, since the later one is the harder to order.
func (l *log) dropRepeats(seen *regionSet) {
	seen.reset(len(l.entries))
	kept := len(l.entries)
	for i := len(l.entries) - 1; i >= 0; i-- {
		if e := &l.entries[i]; seen.add(e.Region) {
			kept--
			l.entries[kept] = *e
		} else {
			l.repeated = e.Region
		}
	}
	l.entries = slices.Delete(l.entries, 0, kept)
}

// exactEntries is how many of a GM log's newest entries keep their own epoch.
const exactEntries = 32

// coarsen joins entries of one line between two cross-core sets, from an index on and but for some newest, so that
// streaming through a tensor takes constant memory. The joined entry keeps the older epoch: that can hide a race with a
// much earlier access, and never invents one.
func (l *log) coarsen(from, exact int) {
	old := max(from, len(l.entries)-exact)
	kept := l.entries[from:from]
	for i := from; i < old; i++ {
		kept = absorb(kept, &l.entries[i])
	}
	l.entries = slices.Delete(l.entries, from+len(kept), old)
}

// absorb joins e to one of the last entries of its line, or else appends it.
func absorb(kept []entry, e *entry) []entry {
	const reach = 16 // entries of other lines and shapes that may lie between
	previous := -1
	for i := len(kept) - 1; i >= max(0, len(kept)-reach); i-- {
		switch earlier := &kept[i]; {
		case earlier.site != e.site || earlier.crossSets != e.crossSets || earlier.known != e.known:
		case join(&earlier.Region, e.Region):
			return kept
		case earlier.Bytes != e.Bytes:
		case previous < 0:
			previous = i
		case startRun(&earlier.Region, kept[previous].Region, e.Region):
			return append(kept[:previous], kept[previous+1:]...)
		}
	}
	return append(kept, *e)
}

// A regionSet is a hash set that may forget a member, which only costs a repeated entry.
type regionSet struct{ slots []isa.Region }

func (s *regionSet) reset(members int) {
	size := 32
	for size < 2*members {
		size *= 2
	}
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
}

// add reports whether r is new.
func (s *regionSet) add(r isa.Region) bool {
	hash := uint64(r.Addr+r.Bytes<<20+r.Count<<40) * 0x9e3779b97f4a7c15
	slot := &s.slots[hash>>32&uint64(len(s.slots)-1)]
	isNew := *slot != r
	*slot = r
	return isNew
}
