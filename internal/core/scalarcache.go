package core

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// The scalar unit reaches GM through a write-back cache that is coherent with nothing.
const (
	scalarCacheBytes = 32 << 10
	scalarLineBytes  = 64
	scalarCacheLines = scalarCacheBytes / scalarLineBytes
)

// A scalarLine is a line of a writable GM tensor that a scalar unit has read or written.
type scalarLine struct {
	number int
	// copies are those that cores have taken into their caches.
	copies []cachedCopy
	// stored has a bit for each byte that the writer has stored.
	stored uint64
	writer *Core
	at     *diag.Site
	// flushed is the epoch of the writer's scalar unit at the flush, or 0 while the line is dirty.
	flushed int64
	// sharers are the cores that have stored to the line in no fixed order.
	sharers []isa.Core
	// finding, if the line was the first to be reported as shared, is kept up to date with them.
	finding *diag.Finding
}

// A cachedCopy notes the bytes of a line that have changed in GM since a core cached it.
type cachedCopy struct {
	core      *Core
	changed   uint64
	at        *diag.Site
	changedAt *diag.Site
}

func (c *Core) useScalarCache(in *isa.Instr) {
	if len(c.scalarLines) > 0 {
		c.checkCoherence(in)
	}
	a := &c.accesses[0]
	if in.Pipe != isa.S || a.Buffer.Space != isa.GM {
		return
	}
	if c.cached == nil {
		c.cached = make([]int, scalarCacheLines)
	}
	number := a.Addr / scalarLineBytes
	slot := &c.cached[number%scalarCacheLines]
	missed := *slot != number+1
	if missed {
		*slot = number + 1
		c.stream.AddCacheMiss(in, a.Buffer, lineRegion(number))
	}
	if !c.writable(a.Buffer) || !c.Log.On(diag.CacheLineShared, diag.CacheStale) {
		return
	}
	if c.scalarLines[number] == nil {
		if c.scalarLines == nil {
			c.scalarLines = map[int]*scalarLine{}
		}
		c.scalarLines[number] = &scalarLine{number: number}
	}
	c.useCopy(in, a, c.scalarLines[number], missed)
	if a.Mode == isa.Write {
		c.noteScalarStore(in, a, c.scalarLines[number])
	}
}

func (l *Launch) writable(b *isa.Buffer) bool {
	return b.Space == isa.GM && l.GM.Tensors[b.Index].Role != memory.Input
}

// useCopy finds a scalar read that hits in the cache, though GM has changed since.
func (c *Core) useCopy(in *isa.Instr, a *isa.Access, line *scalarLine, missed bool) {
	i := slices.IndexFunc(line.copies, func(cached cachedCopy) bool { return cached.core.hardware == c.hardware })
	if i < 0 {
		i, line.copies = len(line.copies), append(line.copies, cachedCopy{})
	}
	switch own, bytes := &line.copies[i], bytesOfLine(line.number, a.Addr, a.End()); {
	case missed:
		*own = cachedCopy{core: c, at: in.Site}
	case a.Mode == isa.Write:
		own.changed &^= bytes
	case own.changed&bytes != 0:
		f := about(in, diag.CacheStale)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s reads %s from the scalar cache, which may still hold the line as it was before GM changed",
				in.Op, span(a.Buffer, a.Region))
			f.Related = []diag.Related{{Message: "cached here", Site: own.at}, {Message: "and changed here", Site: own.changedAt}}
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

// sees reports whether a line is certain to be in GM by now, whatever the timing.
func (c *Core) sees(line *scalarLine) bool {
	return line.writer == nil || line.flushed != 0 && (line.writer == c || c.order.Follows(line.writer.order, line.flushed))
}

func (c *Core) noteScalarStore(in *isa.Instr, a *isa.Access, old *scalarLine) {
	stored := bytesOfLine(old.number, a.Addr, a.End())
	if old.writer == c && old.flushed == 0 {
		old.stored |= stored
		return
	}
	line := &scalarLine{number: old.number, copies: old.copies, stored: stored, writer: c, at: in.Site}
	if !c.sees(old) {
		c.reportSharedLine(in, old, line)
	}
	c.scalarLines[line.number] = line
	if c.dirtyLines = append(c.dirtyLines, line); len(c.dirtyLines) > scalarCacheLines*len(c.Cores) {
		c.dirtyLines[0].flush() // evicted by now
		c.dirtyLines = c.dirtyLines[1:]
	}
}

func (l *scalarLine) flush() { l.flushed = l.writer.order.Epoch(isa.S) }

func (c *Core) reportSharedLine(in *isa.Instr, old, line *scalarLine) {
	line.sharers, line.finding = old.sharers, old.finding
	for _, id := range [...]isa.Core{old.writer.ID, c.ID} {
		if !slices.Contains(line.sharers, id) {
			line.sharers = append(line.sharers, id)
		}
	}
	c.Report(about(in, diag.CacheLineShared), func(f *diag.Finding) {
		line.finding = f
		f.Related = []diag.Related{{Message: old.writer.name + " stores here", Site: old.at}}
		if f.Remedy = "give each core 64 B of its own"; c.Chip.DataCopyPad {
			f.Remedy += ", or write from UB with DataCopyPad"
		}
	})
	if line.finding == nil {
		return
	}
	who := fmt.Sprintf("%d cores (%s)", len(line.sharers), coreList(line.sharers))
	if c.inRounds() {
		who = "several blocks"
	}
	line.finding.Message = fmt.Sprintf("%s store into the cache line %s; a flush writes back the whole line, so values get lost",
		who, span(in.Dst.Buffer, lineRegion(line.number)))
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
			if stale := line.stored & bytes; stale != 0 && a.Mode != isa.Write && !reported && !ownCache(line.writer) && !c.sees(line) {
				c.reportStale(in, a.Buffer, line, stale)
				reported = true
			}
			for j := range line.copies {
				if cached := &line.copies[j]; a.Mode != isa.Read && !ownCache(cached.core) {
					cached.changed, cached.changedAt = cached.changed|bytes, in.Site
				}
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
		first := bits.TrailingZeros64(stale)
		bytes := isa.Span(line.number*scalarLineBytes+first, bits.TrailingZeros64(^(stale >> first)))
		f.Message = fmt.Sprintf("%s reads %s, but what %s stored there may still be in that core's scalar cache",
			in.Op, span(b, bytes), line.writer.name)
		f.Related = []diag.Related{{Message: "stored here", Site: line.at}}
		if f.Remedy = "call DataCacheCleanAndInvalid after the store"; line.writer != c {
			f.Remedy += ", and before the SyncAll or flag that the reader waits for"
		}
	})
}

// FlushScalarCache writes back and drops the line that holds an element, or with nil every line.
func (c *Core) FlushScalarCache(element *isa.Operand, at *diag.Site) {
	c.flushScalarCache(element)
	c.Scalar(isa.DataCacheCleanAndInvalid, 1, at)
}

func (c *Core) flushScalarCache(element *isa.Operand) {
	if element == nil {
		clear(c.cached)
	} else if number := element.Addr / scalarLineBytes; c.cached != nil && c.cached[number%scalarCacheLines] == number+1 {
		c.cached[number%scalarCacheLines] = 0
	}
	c.dirtyLines = slices.DeleteFunc(c.dirtyLines, func(line *scalarLine) bool {
		if line.writer == c && (element == nil || element.Addr/scalarLineBytes == line.number) {
			line.flush()
		}
		return line.flushed != 0
	})
}
