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
	store Store
	// signals is how often the core had signalled others by then.
	signals uint32
	op      isa.Op
}

// isLike reports whether one entry may stand for both, as far as that does not depend on their epochs.
func (e *entry) isLike(o *entry) bool {
	return e.site == o.site && e.known == o.known && e.buffer == o.buffer && e.store.Atomic == o.store.Atomic && e.store.Type == o.store.Type
}

// share keeps of an entry's constant only what also holds for another, for which it now stands too.
func (e *entry) share(o *entry) {
	if e.store != o.store {
		e.store = Store{IgnoresData: e.store.IgnoresData && o.store.IgnoresData}
	}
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
	index   index
	// lo and hi bound all entries.
	lo, hi int
	// swept counts the entries that have been compared with those of other cores.
	swept int
	// limit is the length at which the log is compacted.
	limit int
	// repeated is some region that was logged more than once, if any was.
	repeated isa.Region
}

// conflict returns an entry after an epoch that overlaps an instruction's access to r: the newest, unless that is far back.
func (l *log) conflict(in *isa.Instr, r *isa.Region, after int64) (found *entry) {
	end := r.End()
	if r.Addr >= l.hi || end <= l.lo {
		return nil
	}
	if l.pipe == isa.M {
		if orderedByCube(in) {
			return nil
		}
		if l.mode == isa.Read && len(l.entries) > 0 && l.entries[0].buffer.Space != isa.L0C {
			after = max(after, l.core.clocks[in.Pipe][byUnitFlag])
		}
	}
	if len(l.entries) >= scanned {
		l.eachOverlap(*r, after, func(e *entry) bool {
			found = e
			return false
		})
		return found
	}
	for i := len(l.entries) - 1; i >= 0 && l.entries[i].epoch > after; i-- {
		if e := &l.entries[i]; e.Addr < end && e.End() > r.Addr && (e.Addr == r.Addr || e.overlaps(*r)) {
			return e
		}
	}
	return nil
}

// addOnChip logs an access to a memory of the core. It reuses one of the last entries if that has the same region, as
// it mostly does in a kernel's few buffers.
func (l *log) addOnChip(e *entry) {
	const reach = 6
	recent := l.entries[max(0, len(l.entries)-reach):]
	for i := len(recent) - 1; i >= 0; i-- {
		if recent[i].Region != e.Region {
			continue
		}
		for ; i+1 < len(recent); i++ {
			recent[i] = recent[i+1]
		}
		recent[i] = *e
		return
	}
	if l.add(e) && len(l.entries) >= l.limit {
		l.dropRepeats(&l.core.launch.seen)
		l.limit = max(16, 3*len(l.entries))
	}
}

// addInGM logs an access to a writable tensor.
func (l *log) addInGM(in *isa.Instr, a *isa.Access, s Store) {
	c := l.core
	c.launch.noteStore(l.tensor, l.mode, s)
	e := entry{Region: a.Region, epoch: c.Epoch(l.pipe), site: in.Site, buffer: a.Buffer, op: in.Op, known: c.known, signals: c.signalled, store: s}
	if l.add(&e) {
		c.launch.logged(l.tensor, l)
	}
}

func (l *log) add(e *entry) (grown bool) {
	if l.lo, l.hi = min(l.lo, e.Addr), max(l.hi, e.End()); l.extendLast(e) {
		return false
	}
	l.entries = append(l.entries, *e)
	return true
}

// extendLast makes the last entry stand for e too, if it can.
func (l *log) extendLast(e *entry) bool {
	if len(l.entries) == l.swept {
		return false
	}
	last := &l.entries[len(l.entries)-1]
	switch {
	case !last.isLike(e):
		return false
	case last.Region == e.Region:
		last.epoch, last.signals, last.store, l.repeated = e.epoch, e.signals, e.store, e.Region
		return true
	}
	return last.epoch == e.epoch && last.signals == e.signals && last.store == e.store &&
		(join(&last.Region, e.Region) || l.completesRun(e.Region))
}

// completesRun joins r and the last two entries into one, if those are of one line and epoch.
func (l *log) completesRun(r isa.Region) bool {
	n := len(l.entries)
	if n < l.swept+2 {
		return false
	}
	first, last := &l.entries[n-2], &l.entries[n-1]
	if !first.isLike(last) || first.epoch != last.epoch || first.signals != last.signals || first.store != last.store ||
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
func (l *log) dropRepeats(seen *entrySet) {
	seen.reset(len(l.entries))
	kept := len(l.entries)
	for i := len(l.entries) - 1; i >= 0; i-- {
		e := &l.entries[i]
		slot := seen.slotOf(e.Region)
		if *slot != 0 && l.entries[*slot-1].repeats(e) {
			l.repeated = e.Region
			continue
		}
		*slot = int32(kept)
		kept--
		l.entries[kept] = *e
	}
	l.entries, l.index = slices.Delete(l.entries, 0, kept), index{}
}

func (e *entry) repeats(o *entry) bool {
	return e.Region == o.Region && e.store.Atomic == o.store.Atomic && e.store.Type == o.store.Type
}

// An entrySet is a hash set that may forget a member, which only costs a repeated entry. A slot holds one more than
// the entry's index.
type entrySet struct{ slots []int32 }

func (s *entrySet) reset(members int) {
	size := 32
	for size < 2*members {
		size *= 2
	}
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
}

func (s *entrySet) slotOf(r isa.Region) *int32 {
	hash := uint64(r.Addr+r.Bytes<<20+r.Count<<40) * 0x9e3779b97f4a7c15
	return &s.slots[hash>>32&uint64(len(s.slots)-1)]
}
