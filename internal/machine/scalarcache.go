package machine

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// The scalar unit reaches GM through a write-back cache that is coherent with nothing.
const (
	scalarCacheBytes = 32 << 10
	scalarLineBytes  = 64
	scalarCacheLines = scalarCacheBytes / scalarLineBytes
)

// A cacheSlot decides whether an access takes the time of a miss.
type cacheSlot struct {
	// number is that of its line, and fetch counts from 1 the trip to GM that brought it.
	number, fetch int
}

func (s *cacheSlot) holds(number int) bool { return s.fetch != 0 && s.number == number }

func (h *hardware) slotOf(number int) *cacheSlot {
	if h.cached == nil {
		h.cached = make([]cacheSlot, scalarCacheLines)
	}
	return &h.cached[number%scalarCacheLines]
}

// A scalarLine is a line of a writable GM tensor that a scalar unit has read or written.
type scalarLine struct {
	number int
	tensor *isa.Buffer
	// copies are those that cores have taken into their caches.
	copies []cachedCopy
	// stored has a bit for each byte that the writer has stored.
	stored uint64
	writer *Core
	at     *diag.Site
	// storedIn and flushed are the epochs of the writer's scalar unit at its last store and at the flush, which is 0
	// while the line is dirty.
	storedIn, flushed int64
	// flushedAtEnd says that only the end of the kernel wrote it back.
	flushedAtEnd bool
}

// A cachedCopy notes the bytes of a line that may have changed in GM since a core cached it.
type cachedCopy struct {
	core    *Core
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

func (l *scalarLine) copyOf(c *Core) *cachedCopy {
	i := slices.IndexFunc(l.copies, func(cached cachedCopy) bool { return cached.core.hardware == c.hardware })
	if i < 0 {
		i, l.copies = len(l.copies), append(l.copies, cachedCopy{core: c})
	}
	return &l.copies[i]
}

// useScalarCache follows a scalar access, and any other access to a writable tensor.
func (c *Core) useScalarCache(in *isa.Instr) {
	if len(c.scalarLines) > 0 {
		c.checkCoherence(in)
	}
	a := &c.accesses[0]
	if in.Pipe != isa.S || a.Buffer.Space != isa.GM {
		return
	}
	number := a.Addr / scalarLineBytes
	slot := c.slotOf(number)
	missed := !slot.holds(number)
	if missed {
		c.fetches++
		*slot = cacheSlot{number, c.fetches}
	}
	if missed && !c.free {
		c.stream.AddCacheMiss(in, a.Buffer, lineRegion(number))
	}
	if !c.writable(a.Buffer) || !c.checks.races && a.Mode == isa.Read {
		return
	}
	if c.scalarLines[number] == nil {
		c.scalarLines[number] = &scalarLine{number: number, tensor: a.Buffer}
	}
	c.useCopy(in, a, c.scalarLines[number], missed)
	if a.Mode == isa.Write {
		c.noteScalarStore(in, a, c.scalarLines[number])
	}
}

// useCopy finds a scalar read that hits in the cache, though GM may have changed since.
func (c *Core) useCopy(in *isa.Instr, a *isa.Access, line *scalarLine, missed bool) {
	own, bytes := line.copyOf(c), bytesOfLine(line.number, a.Addr, a.End())
	if missed && own.dirty == nil {
		*own = cachedCopy{core: c, at: in.Site}
		if by, shared, found := c.order.UnorderedCopy(a.Buffer, lineRegion(line.number)); found {
			own.changed, own.by = bytesOfLine(line.number, shared.Addr, shared.End()), change{by.Site, by.Op, by.Core}
		}
	}
	switch {
	case a.Mode == isa.Write:
		own.changed &^= bytes
	case own.changed&bytes != 0 && !missed && !c.polling:
		f := about(in, diag.CacheStale)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reads %s from the scalar cache, which may still hold the line as it was before GM changed",
				in.Op, span(a.Buffer, a.Region))
			f.Related = []diag.Related{{Message: "cached here", Site: own.at}, {Message: "and changed here", Site: own.by.at}}
			f.Remedy = "call DataCacheCleanAndInvalid before this read"
		})
	}
}

func lineRegion(number int) isa.Region { return isa.Span(number*scalarLineBytes, scalarLineBytes) }

// bytesOfLine has a bit for each byte of a line that lies in [lo, hi).
func bytesOfLine(number, lo, hi int) uint64 {
	from, to := max(lo-number*scalarLineBytes, 0), min(hi-number*scalarLineBytes, scalarLineBytes)
	return (1<<to - 1) >> from << from
}

// firstBytes is the first run among some bytes of a line.
func firstBytes(number int, bytes uint64) isa.Region {
	first := bits.TrailingZeros64(bytes)
	return isa.Span(number*scalarLineBytes+first, bits.TrailingZeros64(^(bytes >> first)))
}

// sees reports whether a line is certain to be in GM by now, whatever the timing.
func (c *Core) sees(line *scalarLine) bool {
	return line.writer == nil || line.flushed != 0 && c.follows(line.writer, line.flushed)
}

func (c *Core) follows(other *Core, epoch int64) bool {
	return other == c || c.order.Follows(other.order, epoch)
}

func (c *Core) noteScalarStore(in *isa.Instr, a *isa.Access, old *scalarLine) {
	stored, epoch := bytesOfLine(old.number, a.Addr, a.End()), c.order.Epoch(isa.S)
	if old.writer == c && old.flushed == 0 {
		old.stored, old.storedIn = old.stored|stored, epoch
		return
	}
	line := &scalarLine{number: old.number, tensor: old.tensor, copies: old.copies, stored: stored, writer: c, at: in.Site, storedIn: epoch}
	if own := old.copyOf(c); own.dirty != nil {
		line = own.dirty // another core came between two stores of this one
		line.copies, line.stored, line.storedIn = old.copies, line.stored|stored, epoch
	} else {
		own.dirty, c.dirtyLines = line, append(c.dirtyLines, line)
	}
	if !c.sees(old) {
		c.sharedLines = append(c.sharedLines, sharedLine{old, line})
		c.raced[[2]*diag.Site{old.at, line.at}], c.raced[[2]*diag.Site{line.at, old.at}] = true, true
	}
	c.scalarLines[line.number] = line
	if len(c.dirtyLines) > scalarCacheLines*len(c.Cores) {
		c.writeBack(c.dirtyLines[0]) // evicted by now
		c.dirtyLines = c.dirtyLines[1:]
	}
}

// checkCoherence finds reads of bytes that a scalar store may still hold in its core's cache, and notes the writes that
// put a cached copy out of date.
func (c *Core) checkCoherence(in *isa.Instr) {
	for i := range c.accesses {
		a := &c.accesses[i]
		if !c.writable(a.Buffer) {
			continue
		}
		reported := false
		c.eachScalarLine(a.Region, func(line *scalarLine, bytes uint64) {
			ownCache := func(owner *Core) bool { return owner == c && in.Pipe == isa.S }
			// A read that does not even follow the store is a race, or a poll.
			if stale := line.stored & bytes; stale != 0 && a.Mode != isa.Write && !reported && !ownCache(line.writer) &&
				!c.sees(line) && c.follows(line.writer, line.storedIn) {
				c.reportStale(in, a.Buffer, line, stale)
				reported = true
			}
			if a.Mode == isa.Read {
				return
			}
			by := change{in.Site, in.Op, c.ID}
			for j := range line.copies {
				if cached := &line.copies[j]; !ownCache(cached.core) {
					cached.changed, cached.by = cached.changed|bytes, by
				}
			}
			if in.Pipe != isa.S && line.flushed != 0 && !c.sees(line) {
				c.lose(line, bytes, by)
			}
		})
	}
}

// eachScalarLine visits the known lines that a region touches, in order, each with a bit for the bytes that it does.
func (l *Launch) eachScalarLine(r isa.Region, visit func(line *scalarLine, bytes uint64)) {
	for lo := r.Addr; lo < r.End(); lo += r.Stride {
		for number := lo / scalarLineBytes; number*scalarLineBytes < lo+r.Bytes; number++ {
			if line := l.scalarLines[number]; line != nil {
				visit(line, bytesOfLine(number, lo, lo+r.Bytes))
			}
		}
	}
}

func (c *Core) reportStale(in *isa.Instr, b *isa.Buffer, line *scalarLine, stale uint64) {
	c.Report(about(in, diag.CacheStale), func(f *diag.Finding) {
		f.Message = fmt.Sprintf("%s reads %s, but what %s stored there may still be in that core's scalar cache",
			in.Op, span(b, firstBytes(line.number, stale)), line.writer.name)
		f.Related = []diag.Related{{Message: "stored here", Site: line.at}}
		if f.Remedy = "call DataCacheCleanAndInvalid after the store"; line.writer != c {
			f.Remedy += ", and before the SyncAll or flag that the reader waits for"
		}
	})
}

// FlushScalarCache writes back and drops the line that holds an element, or with nil every line.
func (c *Core) FlushScalarCache(element *isa.Operand, at *diag.Site) {
	if element == nil {
		clear(c.cached)
	} else if slot := c.slotOf(element.Addr / scalarLineBytes); slot.holds(element.Addr / scalarLineBytes) {
		*slot = cacheSlot{}
	}
	c.flush(func(line *scalarLine) bool { return element == nil || element.Addr/scalarLineBytes == line.number })
	c.Scalar(isa.DataCacheCleanAndInvalid, 1, at)
	c.land()
}

// flushAtEnd is the flush that the compiler adds.
func (c *Core) flushAtEnd() {
	c.flush(func(line *scalarLine) bool {
		line.flushedAtEnd = true
		return true
	})
	c.land()
}

func (c *Core) flush(picks func(*scalarLine) bool) {
	c.dirtyLines = slices.DeleteFunc(c.dirtyLines, func(line *scalarLine) bool {
		if line.writer == c && picks(line) {
			c.writeBack(line)
		}
		return line.flushed != 0
	})
}
