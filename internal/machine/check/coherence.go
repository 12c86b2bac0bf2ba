package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/isa"
)

// The scalar unit reaches GM through a write-back cache that is coherent with nothing. This check finds the reads that
// may get an old value for that, and writeback.go the stores that may get lost.

// scalarLines are the lines that the scalar units of a launch have touched.
type scalarLines struct {
	*env
	byNumber map[int]*scalarLine
	// dirty are those that wait for their write-back, oldest first.
	dirty  []*scalarLine
	shared []sharedLine
	lost   []lostStore
}

func newScalarLines(e *env) *scalarLines {
	return &scalarLines{env: e, byNumber: map[int]*scalarLine{}}
}

// coherence is one core's part.
type coherence struct {
	*scope
	lines *scalarLines
}

func (c *coherence) check(in *Step, missed bool) {
	if len(c.lines.byNumber) > 0 {
		c.checkCoherence(in)
	}
	if !in.Op.UsesScalarCache() {
		return
	}
	a := &in.Accesses[0]
	line := c.lineOf(a.Buffer, cacheline.Of(a.Addr))
	c.useCopy(in, a, line, missed)
	if a.Mode == isa.Write {
		c.noteScalarStore(in, a, line)
	}
}

func (c *coherence) lineOf(b *isa.Buffer, number int) *scalarLine {
	line := c.lines.byNumber[number]
	if line == nil {
		line = &scalarLine{number: number, tensor: b}
		c.lines.byNumber[number] = line
	}
	return line
}

func (c *coherence) flush(element *isa.Operand) {
	c.lines.dirty = slices.DeleteFunc(c.lines.dirty, func(line *scalarLine) bool {
		if line.writer == c.scope && (element == nil || cacheline.Of(element.Addr) == line.number) {
			c.lines.writeBack(line)
			c.drop(line.number)
		}
		return line.flushed != 0
	})
}

// A scalarLine is a line of a writable GM tensor that a scalar unit has read or written.
type scalarLine struct {
	number int
	tensor *isa.Buffer
	// copies are those that cores have taken into their caches.
	copies []cachedCopy
	// stored has a bit for each byte that the writer has stored.
	stored uint64
	writer *scope
	at     *diag.Site
	// These are the epochs of the writer's scalar unit at its first store, at its last, and at the flush, which is 0
	// while the line is dirty.
	since, storedIn, flushed int64
	// quiet says that the flush came in the epoch of the first store, so that whatever follows one follows the other.
	quiet bool
}

// A cachedCopy notes the bytes of a line that may have changed in GM since a core cached it.
type cachedCopy struct {
	core    *scope
	at      *diag.Site
	changed uint64
	by      change
	// dirty is set from the core's first store until the write-back.
	dirty *scalarLine
}

// A change is a store to a line that some core has cached.
type change struct {
	at   *diag.Site
	op   isa.Op
	core isa.Core
}

func (l *scalarLine) copyOf(c *scope) *cachedCopy {
	i := slices.IndexFunc(l.copies, func(cached cachedCopy) bool { return cached.core.id == c.id })
	if i < 0 {
		i, l.copies = len(l.copies), append(l.copies, cachedCopy{core: c})
	}
	return &l.copies[i]
}

// takeCopy is the fetch of a line into the core's cache.
func (c *coherence) takeCopy(line *scalarLine, b *isa.Buffer, at *diag.Site) {
	own := line.copyOf(c.scope)
	if own.dirty != nil {
		return
	}
	*own = cachedCopy{core: c.scope, at: at}
	if by, shared, found := c.order.UnorderedCopy(b, cacheline.Region(line.number)); found {
		own.changed, own.by = cacheline.Bytes(line.number, shared.Addr, shared.End()), change{by.Site, by.Op, by.Core}
	}
}

// useCopy finds a scalar read that hits in the cache, though GM may have changed since.
func (c *coherence) useCopy(in *Step, a *isa.Access, line *scalarLine, missed bool) {
	if missed {
		c.takeCopy(line, a.Buffer, in.Site)
	}
	own, bytes := line.copyOf(c.scope), cacheline.Bytes(line.number, a.Addr, a.End())
	switch {
	case a.Mode == isa.Write:
		own.changed &^= bytes
	case own.changed&bytes != 0 && !missed && !in.Polling:
		f := about(in.Instr, diag.CacheStale)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reads %s from the scalar cache, which may still hold the line as it was before GM changed",
				in.Op, span(a.Buffer, a.Region))
			f.Related = []diag.Related{{Message: "cached here", Site: own.at}, {Message: "and changed here", Site: own.by.at}}
			f.Remedy = "call DataCacheCleanAndInvalid before this read"
		})
	}
}

// sees reports whether a line is certain to be in GM by now, whatever the timing.
func (c *coherence) sees(line *scalarLine) bool {
	return line.writer == nil || line.flushed != 0 && c.follows(line.writer, line.flushed)
}

func (c *coherence) follows(other *scope, epoch int64) bool {
	return other == c.scope || c.order.Follows(other.order, epoch)
}

func (c *coherence) noteScalarStore(in *Step, a *isa.Access, old *scalarLine) {
	stored, epoch := cacheline.Bytes(old.number, a.Addr, a.End()), c.order.Epoch(isa.S)
	if old.writer == c.scope && old.flushed == 0 {
		old.stored, old.storedIn = old.stored|stored, epoch
		return
	}
	line := &scalarLine{number: old.number, tensor: old.tensor, copies: old.copies, stored: stored, writer: c.scope, at: in.Site, since: epoch, storedIn: epoch}
	if own := old.copyOf(c.scope); own.dirty != nil {
		line = own.dirty // another core came between two stores of this one
		line.copies, line.stored, line.storedIn = old.copies, line.stored|stored, epoch
	} else {
		own.dirty, c.lines.dirty = line, append(c.lines.dirty, line)
	}
	if !c.sees(old) {
		c.lines.shared = append(c.lines.shared, sharedLine{old, line})
		c.notePair(old.at, line.at)
	}
	c.lines.byNumber[line.number] = line
	if len(c.lines.dirty) > cacheline.PerCache*len(c.Cores) {
		evicted := c.lines.dirty[0] // by now
		c.lines.dirty = c.lines.dirty[1:]
		c.lines.writeBack(evicted)
		(&coherence{evicted.writer, c.lines}).drop(evicted.number)
	}
}

// checkCoherence finds reads of bytes that a scalar store may still hold in its core's cache, and notes the writes that
// put a cached copy out of date.
func (c *coherence) checkCoherence(in *Step) {
	for i := range in.Accesses {
		a := &in.Accesses[i]
		if !c.Writable(a.Buffer) {
			continue
		}
		reported := false
		c.lines.each(a.Region, func(line *scalarLine, bytes uint64) {
			ownCache := func(owner *scope) bool { return owner == c.scope && in.Op.UsesScalarCache() }
			// A read that does not even follow the store is a race, or a poll.
			if stale := line.stored & bytes; stale != 0 && a.Mode != isa.Write && !reported && !ownCache(line.writer) &&
				!c.sees(line) && c.follows(line.writer, line.storedIn) {
				c.reportStale(in.Instr, a.Buffer, line, stale)
				reported = true
			}
			if a.Mode == isa.Read {
				return
			}
			by := change{in.Site, in.Op, c.id}
			for j := range line.copies {
				if cached := &line.copies[j]; !ownCache(cached.core) {
					cached.changed, cached.by = cached.changed|bytes, by
				}
			}
			if !in.Op.UsesScalarCache() && line.flushed != 0 && !c.sees(line) {
				c.lines.lose(line, bytes, by)
			}
		})
	}
}

// each visits the known lines that a region touches, in order, each with a bit for the bytes that it does.
func (l *scalarLines) each(r isa.Region, visit func(line *scalarLine, bytes uint64)) {
	cacheline.Each(r, func(number int, bytes uint64) {
		if line := l.byNumber[number]; line != nil {
			visit(line, bytes)
		}
	})
}

// drop forgets the core's copy of a line, unless that waits for its write-back.
func (c *coherence) drop(number int) {
	line := c.lines.byNumber[number]
	if line == nil {
		return
	}
	line.copies = slices.DeleteFunc(line.copies, func(cached cachedCopy) bool { return cached.core.id == c.id && cached.dirty == nil })
	c.lines.forget(line)
}

// forget lets go of a line that no cache holds, if the race check alone can judge what follows. So it can when all bytes
// were stored and flushed with no signal between.
func (l *scalarLines) forget(line *scalarLine) {
	settled := line.flushed != 0 && (len(l.Cores) == 1 && !l.InRounds() || line.stored == math.MaxUint64 && line.quiet)
	if len(line.copies) == 0 && (line.writer == nil || settled) {
		delete(l.byNumber, line.number)
	}
}

func (c *coherence) reportStale(in *isa.Instr, b *isa.Buffer, line *scalarLine, stale uint64) {
	c.Report(about(in, diag.CacheStale), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s reads %s, but what %s stored there may still be in that core's scalar cache",
			in.Op, span(b, cacheline.FirstRun(line.number, stale)), line.writer.name)
		f.Related = []diag.Related{{Message: "stored here", Site: line.at}}
		f.Remedy = "call DataCacheCleanAndInvalid after the store"
		if line.writer != c.scope {
			f.Remedy += ", and before the SyncAll or flag that the reader waits for"
		}
	})
}
