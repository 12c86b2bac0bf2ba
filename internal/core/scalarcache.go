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

// A scalarLine is a line of GM that a scalar store has written.
type scalarLine struct {
	number int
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

func (c *Core) useScalarCache(in *isa.Instr) {
	if len(c.scalarLines) > 0 {
		c.checkStale(in)
	}
	a := &c.accesses[0]
	if in.Pipe != isa.S || a.Buffer.Space != isa.GM {
		return
	}
	number := a.Addr / scalarLineBytes
	if slot := &c.cached[number%scalarCacheLines]; *slot != number+1 {
		*slot = number + 1
		c.stream.AddCacheMiss(in, lineRegion(number))
	}
	if a.Mode == isa.Write && c.Log.On(diag.CacheLineShared, diag.CacheStale) {
		c.noteScalarStore(in, a, number)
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
	return line.flushed != 0 && (line.writer == c || c.order.Follows(line.writer.order, line.flushed))
}

func (c *Core) noteScalarStore(in *isa.Instr, a *isa.Access, number int) {
	old, stored := c.scalarLines[number], bytesOfLine(number, a.Addr, a.End())
	if old != nil && old.writer == c && old.flushed == 0 {
		old.stored |= stored
		return
	}
	line := &scalarLine{number: number, stored: stored, writer: c, at: in.Site}
	if old != nil && !c.sees(old) {
		c.reportSharedLine(in, old, line)
	}
	if c.scalarLines == nil {
		c.scalarLines = map[int]*scalarLine{}
	}
	c.scalarLines[number] = line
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

// checkStale finds reads of bytes that a scalar store may still hold in its core's cache.
func (c *Core) checkStale(in *isa.Instr) {
	for i := range c.accesses {
		a := &c.accesses[i]
		if a.Mode == isa.Write || a.Buffer.Space != isa.GM || c.GM.Tensors[a.Buffer.Index].Role == memory.Input {
			continue
		}
		for burst := range a.Count {
			lo := a.Addr + burst*a.Stride
			for number := lo / scalarLineBytes; number*scalarLineBytes < lo+a.Bytes; number++ {
				line := c.scalarLines[number]
				if line == nil || line.writer == c && in.Pipe == isa.S || c.sees(line) {
					continue
				}
				if stale := line.stored & bytesOfLine(number, lo, lo+a.Bytes); stale != 0 {
					c.reportStale(in, a.Buffer, line, stale)
					return
				}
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
	c.Scalar(isa.DataCacheCleanAndInvalid, 1, "", nil, at)
}

func (c *Core) flushScalarCache(element *isa.Operand) {
	if element == nil {
		clear(c.cached[:])
	} else if number := element.Addr / scalarLineBytes; c.cached[number%scalarCacheLines] == number+1 {
		c.cached[number%scalarCacheLines] = 0
	}
	c.dirtyLines = slices.DeleteFunc(c.dirtyLines, func(line *scalarLine) bool {
		if line.writer == c && (element == nil || element.Addr/scalarLineBytes == line.number) {
			line.flush()
		}
		return line.flushed != 0
	})
}
