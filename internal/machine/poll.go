package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// Cores can order their work through GM: one stores a flag, and another reads it again and again until it changes.
//
// A single read of the same word would be a race, and one run must tell the two apart, whatever its timing. So a read
// first gets what the word held before the stores that nothing orders before it, as it may on a chip. Each time the
// core branches on that and reads again, it gets the next store, once that has reached GM. It then follows all that was
// over before that store. The reads that only this caution causes take no time.

// The longest store that may be a flag, and the longest load that may poll some.
const (
	mostFlagBytes = scalarLineBytes
	mostPollBytes = 64 * scalarLineBytes
)

// mostIdleReads is how often a core may find a word unchanged, once no other core can change it.
const mostIdleReads = 1 << 16

// A version is the part of a small store that lies in one line of GM.
type version struct {
	number int
	// bytes has a bit for each byte that the store changed the word of, and before what the line held.
	bytes   uint64
	before  [scalarLineBytes]byte
	release *hazard.Release
	atomic  bool
	// unwritten says that those bytes had never been written.
	unwritten bool
	// landed is when the store reached GM. It is 0 until then.
	landed *pipeline.Time
	// line is set for a scalar store.
	line *scalarLine
}

// pollState is what a launch keeps of its small stores.
type pollState struct {
	// versions has those of each line, oldest first. published has all, so that the oldest can be dropped.
	versions  map[int][]*version
	published []*version
	// flagsLo and flagsHi bound their addresses.
	flagsLo, flagsHi int
	// flagStores and polls are the lines of such stores, and of the reads that have waited for one.
	flagStores, polls map[*diag.Site]bool
	// suspects are the races of a read with such a store. They are none if the read turns out to poll.
	suspects []suspect
}

type suspect struct {
	hazard.Race
	count int
}

// A watch is a core's last read of some words, since it last stored to GM.
type watch struct {
	at *diag.Site
	// trusted, work, fetches and withheld are the core's counts at that time.
	trusted, work, fetches, withheld int
	// idle counts the reads in a row that found nothing new, with no other work between.
	idle int
}

// pollerState is a core's part in polling.
type pollerState struct {
	watches map[int]watch
	// work counts the instructions that are no part of a wait, and withheld the reads that were kept from a landed store.
	work, withheld int
	// byCopy says that the last poll was a load, whose result the scalar unit has yet to read.
	byCopy bool
	// polling says that the read in progress meets stores of other cores, and free that it takes no time.
	polling, free bool
	spinning      bool
	// unflushed are the core's versions that are still in its scalar cache.
	unflushed []*version
}

// smallAccess gives the bytes of an operand in GM, if the instruction moves one burst of at most so many.
func smallAccess(in *isa.Instr, o *isa.Operand, mostBytes int) (r isa.Region, ok bool) {
	switch form := in.Op.Form(); {
	case form == isa.FormValue:
		r = isa.Span(o.Addr, o.Type.Size())
	case form == isa.FormCopy && in.Copy.BlockCount == 1 && in.Src0.Buffer != nil && in.Dst.Buffer != nil:
		r = isa.Span(o.Addr, in.Bursts().SrcBytes)
	}
	return r, r.Bytes > 0 && r.Bytes <= mostBytes && r.Addr >= o.Buffer.Addr && r.Addr < o.Buffer.Addr+o.Buffer.Bytes
}

// poll executes a small read of a tensor that other cores may write.
func (c *Core) poll(in *isa.Instr, r isa.Region) {
	const mostWatches = 1 << 12
	if c.watches == nil || len(c.watches) > mostWatches {
		c.forgetWatches()
	}
	w, known := c.watches[r.Addr]
	again := known && c.trusted > w.trusted // it has branched on some value since
	if in.Op != isa.GetValue || !c.byCopy {
		c.work-- // which Exec has counted
	}
	fetches := c.fetchesOf(in, r)
	fresh := again && fetches != w.fetches
	var now pipeline.Time
	if fresh || c.Values && c.hasUnseen(r) {
		now = c.Now() // which lets the other cores catch up
	}
	acquired := fresh && c.acquire(in, r, &w, now)
	c.free = again && w.withheld != c.withheld
	w.withheld = c.withheld

	restore := c.withhold(in.Src0.Buffer, r, now)
	c.polling = acquired || restore != nil
	if again && !acquired && w.work == c.work {
		w.idle++
	} else {
		w.idle = 0
	}
	if !again {
		c.work++
	}
	c.spinning, c.byCopy = w.idle > 0, in.Op != isa.GetValue
	w.at, w.trusted, w.work, w.fetches = in.Site, c.trusted, c.work, fetches
	if restore != nil {
		defer restore()
	}
	if w.idle > 0 {
		c.checkSpin(in, r, &w, fresh)
	}
	c.watches[r.Addr] = w
	c.execShared(in)
	c.work, c.polling, c.free = w.work, false, false
}

// forgetWatches runs at a store, which no wait makes, and bounds their number.
func (c *Core) forgetWatches() {
	const few = 8 // clearing a map takes time for all that it ever held
	if len(c.watches) > few || c.watches == nil {
		c.watches = map[int]watch{}
	}
	clear(c.watches)
}

// fetchesOf numbers the trip to GM that a read gets its bytes from.
func (c *Core) fetchesOf(in *isa.Instr, r isa.Region) int {
	if slot := c.slotOf(r.Addr / scalarLineBytes); in.Op == isa.GetValue && slot.holds(r.Addr/scalarLineBytes) {
		return slot.fetch
	}
	if in.Op != isa.GetValue {
		c.fetches++
		return c.fetches
	}
	return c.fetches + 1
}

// eachUnseen visits the stores to a region that nothing orders before the core's next read, newest first in each line.
func (c *Core) eachUnseen(r isa.Region, visit func(v *version, bytes uint64)) {
	if r.Addr >= c.flagsHi || r.End() <= c.flagsLo {
		return
	}
	for number := r.Addr / scalarLineBytes; number*scalarLineBytes < r.End(); number++ {
		open := bytesOfLine(number, r.Addr, r.End())
		for _, v := range slices.Backward(c.versions[number]) {
			switch seen := v.release.Expired() || c.order.Sees(v.release); {
			case v.bytes&open == 0:
			case !seen:
				visit(v, v.bytes&open)
			case !v.atomic:
				open &^= v.bytes
			}
			if open == 0 {
				break
			}
		}
	}
}

func (c *Core) hasUnseen(r isa.Region) (found bool) {
	c.eachUnseen(r, func(*version, uint64) { found = true })
	return found
}

func (v *version) hasLanded(now pipeline.Time) bool { return *v.landed != 0 && *v.landed <= now }

// acquire lets a core that waits see the next store to each word, if that has landed.
func (c *Core) acquire(in *isa.Instr, r isa.Region, w *watch, now pipeline.Time) (acquired bool) {
	var unseen []*version
	c.eachUnseen(r, func(v *version, _ uint64) { unseen = append(unseen, v) })
	passed := map[int]uint64{}
	for _, v := range slices.Backward(unseen) {
		if passed[v.number]&v.bytes == 0 && v.hasLanded(now) {
			c.order.Acquire(v.release)
			c.checkFlag(in, v)
			c.polls[w.at], c.polls[in.Site], acquired = true, true, true
		}
		passed[v.number] |= v.bytes
	}
	return acquired
}

// checkFlag judges a store that a core has waited for.
func (c *Core) checkFlag(in *isa.Instr, v *version) {
	word := func() string { return span(in.Src0.Buffer, firstBytes(v.number, v.bytes)) }
	stored := []diag.Related{{Message: "the flag is stored here", Site: v.release.At}}
	if v.unwritten {
		c.Report(about(in, diag.UninitEscapes), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("the wait for %s depends on what it held before, which was never written", word())
			f.Related, f.Remedy = stored, "clear the flags on the host and declare them as updated in place, or clear them before a SyncAll"
		})
	}
	if v.line == nil {
		return
	}
	v.line.flushed = min(v.line.flushed, v.release.Epoch())
	if v.line.flushedAtEnd {
		f := about(in, diag.CacheStale)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s waits for %s, which leaves the scalar cache of %s only when that core ends", in.Op, word(), v.line.writer.name)
			f.Related, f.Remedy = stored, "call DataCacheCleanAndInvalid after the store"
		})
	}
}

// withhold puts back what a region held before the stores that the core has not seen. It returns nil if there are none,
// and else a function that redoes them.
func (c *Core) withhold(b *isa.Buffer, r isa.Region, now pipeline.Time) (restore func()) {
	landed := false
	c.eachUnseen(r, func(v *version, bytes uint64) {
		if restore == nil {
			memory := c.at(b, r.Addr)
			actual := slices.Clone(memory[:min(len(memory), r.Bytes)])
			restore = func() { copy(memory, actual) }
		}
		line := c.at(b, v.number*scalarLineBytes)
		for ; bytes != 0; bytes &= bytes - 1 {
			if i := bits.TrailingZeros64(bytes); i < len(line) {
				line[i] = v.before[i]
			}
		}
		landed = landed || v.hasLanded(now)
	})
	if landed {
		c.withheld++
	}
	return restore
}

// checkSpin ends a wait that nothing can end.
func (c *Core) checkSpin(in *isa.Instr, r isa.Region, w *watch, fresh bool) {
	const every = 1 << 10
	working := func(o *Core) bool { return o != nil && !o.ended && !o.spinning && !o.waiting }
	if fresh && w.idle%every == 0 && slices.ContainsFunc(c.running, working) {
		w.idle = 1
	}
	if w.idle < mostIdleReads {
		return
	}
	f := about(in, diag.Deadlock)
	f.Message = fmt.Sprintf("%s waits for ever for %s to change: no other core is at work", c.name, span(in.Src0.Buffer, r))
	f.Remedy = "store the flag on every path, and before waiting in turn"
	if !fresh {
		f.Message = fmt.Sprintf("%s waits for ever for %s to change: it reads its scalar cache, which sees no store of another core",
			c.name, span(in.Src0.Buffer, r))
		f.Remedy = "call DataCacheCleanAndInvalid before each read"
	}
	c.eachUnseen(r, func(v *version, _ uint64) {
		if fresh && v.line != nil && *v.landed == 0 {
			f.Related = []diag.Related{{Message: "this store is still in the scalar cache of " + v.line.writer.name, Site: v.release.At}}
			f.Remedy = "call DataCacheCleanAndInvalid after that store"
		}
	})
	c.Fail(f)
}

// excuse holds back a race of a read with a store that may be a flag, and reports whether it did.
func (l *Launch) excuse(r hazard.Race) bool {
	if r.First.Mode == isa.Read {
		r.First, r.Second = r.Second, r.First
	}
	if r.Second.Mode != isa.Read || !l.flagStores[r.First.Site] {
		return false
	}
	same := func(s suspect) bool {
		return s.First.Site == r.First.Site && s.Second.Site == r.Second.Site && s.Second.Core == r.Second.Core
	}
	if i := slices.IndexFunc(l.suspects, same); i >= 0 {
		l.suspects[i].count++
	} else {
		l.suspects = append(l.suspects, suspect{r, 1})
	}
	return true
}

// reportSuspects reports those races whose reads never waited.
func (l *Launch) reportSuspects() {
	for _, s := range l.suspects {
		for i := 0; i < s.count && !l.polls[s.Second.Site]; i++ {
			l.reportRaceOfCores(s.Race, false)
		}
	}
}
