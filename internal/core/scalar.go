package core

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// A Doubt says why a scalar's value cannot be relied on. The zero value is none.
type Doubt struct {
	// Unknown is set in a timing-only run for a value that was not computed.
	Unknown bool
	uninit  shadow.Origin
}

// And is the doubt of a value computed from two others.
func (d Doubt) And(o Doubt) Doubt { return Doubt{d.Unknown || o.Unknown, max(d.uninit, o.uninit)} }

// Trust is called when Go code takes a value, and so may branch on it or make an address of it.
func (c *Core) Trust(d Doubt) {
	if d.uninit != 0 {
		c.reportEscape(diag.Finding{Site: c.Here()}, "a branch or an address", d.uninit)
	}
	if d.Unknown {
		c.abort(&NeedsValues{c.Here()})
	}
}

// The scalar unit reaches GM through a write-back cache that is coherent with nothing.
const (
	scalarCacheBytes = 32 << 10
	scalarLineBytes  = 64
)

// A scalarLine is a line of GM that a scalar store has written.
type scalarLine struct {
	isa.Region
	writer *Core
	at     *diag.Site
	// flushed is the writer's moment of the flush, or 0 while the line is dirty.
	flushed int64
}

func (c *Core) useScalarCache(in *isa.Instr) {
	if len(c.dirtyLines) > 0 {
		c.checkStale(in)
	}
	a := &c.accesses[0]
	if in.Pipe != isa.S || a.Buffer.Space != isa.GM {
		return
	}
	number := a.Addr / scalarLineBytes
	line := isa.Span(number*scalarLineBytes, scalarLineBytes)
	if slot := &c.cached[number%len(c.cached)]; *slot != number+1 {
		*slot = number + 1
		c.stream.AddCacheMiss(in, line)
	}
	if a.Mode == isa.Write && c.Log.On(diag.CacheLineShared, diag.CacheStale) {
		c.noteScalarStore(in, line)
	}
}

func (c *Core) noteScalarStore(in *isa.Instr, line isa.Region) {
	stored := c.accesses[0].Region
	old := c.scalarLines[line.Addr]
	if old != nil && old.writer == c && old.flushed == 0 {
		from := min(old.Addr, stored.Addr)
		old.Region = isa.Span(from, max(old.End(), stored.End())-from)
		return
	}
	if old != nil && old.writer != c && (old.flushed == 0 || !c.order.Follows(old.writer.order, old.flushed)) {
		c.Report(about(in, diag.CacheLineShared), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s and %s both store into the cache line %s; each writes back all of it, so one loses its value",
				old.writer.name, c.name, span(in.Dst.Buffer, line))
			f.Related = []diag.Related{{Message: old.writer.name + " stores here", Site: old.at}}
			f.Remedy = "give each core 64 B of its own, or write from UB with DataCopyPad"
		})
	}
	if c.scalarLines == nil {
		c.scalarLines = map[int]*scalarLine{}
	}
	c.scalarLines[line.Addr] = &scalarLine{Region: stored, writer: c, at: in.Site}
	if c.dirtyLines = append(c.dirtyLines, c.scalarLines[line.Addr]); len(c.dirtyLines) > len(c.cached)*len(c.Cores) {
		c.dirtyLines[0].flushed, c.dirtyLines = c.dirtyLines[0].writer.order.Now(), c.dirtyLines[1:] // evicted by now
	}
}

func (c *Core) checkStale(in *isa.Instr) {
	for _, a := range c.accesses {
		if a.Mode != isa.Read || a.Buffer.Space != isa.GM {
			continue
		}
		for _, line := range c.dirtyLines {
			if shared, ok := line.Overlap(a.Region); ok && (line.writer != c || in.Pipe != isa.S) {
				c.Report(about(in, diag.CacheStale), func(f *diag.Finding) {
					f.Message = fmt.Sprintf("%s reads %s, but the value that %s stored there is still in that core's scalar cache",
						in.Op, span(a.Buffer, shared), line.writer.name)
					f.Related = []diag.Related{{Message: "stored here", Site: line.at}}
					f.Remedy = "call DataCacheCleanAndInvalid after the store"
				})
				return
			}
		}
	}
}

// FlushScalarCache writes back and drops the line that holds an element, or with nil every line.
func (c *Core) FlushScalarCache(element *isa.Operand, at *diag.Site) {
	c.flushScalarCache(element)
	c.Scalar(isa.DataCacheCleanAndInvalid, 1, "", nil, at)
}

func (c *Core) flushScalarCache(element *isa.Operand) {
	if element == nil {
		clear(c.cached[:])
	} else if number := element.Addr / scalarLineBytes; c.cached[number%len(c.cached)] == number+1 {
		c.cached[number%len(c.cached)] = 0
	}
	c.dirtyLines = slices.DeleteFunc(c.dirtyLines, func(line *scalarLine) bool {
		if line.writer == c && (element == nil || element.Addr/scalarLineBytes == line.Addr/scalarLineBytes) {
			line.flushed = c.order.Now()
		}
		return line.flushed != 0
	})
}

// Peek returns some bytes of a tensor without executing anything, or nil if they were not computed.
func (c *Core) Peek(o *isa.Operand, bytes int) []byte {
	known := c.Values || o.Buffer.Space == isa.GM || c.marks[knownPlane][o.Buffer.Space].All(isa.Span(o.Addr, bytes))
	if data := c.bytes(o); known && len(data) >= bytes {
		return data[:bytes]
	}
	return nil
}
