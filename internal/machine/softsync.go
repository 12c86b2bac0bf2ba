package machine

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// SoftSyncAll is the barrier that polls a GM area. Its time is that of the hardware's, plus a write and a read there.
func (c *Core) SoftSyncAll(area *isa.Operand, at *diag.Site) {
	c.touched[area.Buffer.Index] = true
	words := isa.Span(area.Addr, c.BlockDim*isa.BlockBytes)
	c.stream.AddCacheMiss(c.sync(isa.Scalar, isa.S, isa.Flag{}, syncAll, at), area.Buffer, isa.Span(area.Addr, isa.BlockBytes))
	c.beginMeeting(at)
	c.checkSyncArea(area.Buffer, words, at)
	c.meet(false, at)
	c.stream.AddCacheMiss(c.sync(isa.Scalar, isa.S, isa.Flag{}, syncAll, at), area.Buffer, words)
}

// checkSyncArea requires that the counters are clear when a core arrives: any core may be the first.
func (c *Core) checkSyncArea(b *isa.Buffer, words isa.Region, at *diag.Site) {
	if c.softSynced == words {
		return
	}
	c.softSynced = words
	f := diag.Finding{Site: at, Instruction: syncAll,
		Remedy: "let every core store zeros to all of the area first, or clear it on the host and declare it as updated in place"}
	if gap, found := c.firstUncleared(b, words); found {
		f.Kind = diag.UninitEscapes
		f.Message = fmt.Sprintf("SoftSyncAll polls %s, which may never have been written when %s arrives", span(b, gap), c.name)
		c.Report(f, nil)
		return
	}
	reported := false
	c.eachScalarLine(words, func(line *scalarLine, bytes uint64) {
		if line.writer == c && line.flushed == 0 && line.stored&bytes != 0 && !reported {
			c.reportStale(&isa.Instr{Op: isa.DataCopy, Pipe: isa.MTE2, Site: at}, b, line, line.stored&bytes)
			reported = true
		}
	})
	// The barrier leaves all counters equal, and works again from there.
	counters := c.at(b, words.Addr)
	for i := isa.BlockBytes; i < words.Bytes && i < len(counters); i += isa.BlockBytes {
		if first, other := num.LoadInt(num.S32, counters), num.LoadInt(num.S32, counters[i:]); first != other {
			f.Kind = diag.BarrierMismatch
			f.Message = fmt.Sprintf("SoftSyncAll's counters in %q must start at 0, but those of blocks 0 and %d are %d and %d",
				b.Name, i/isa.BlockBytes, first, other)
			c.Fail(f)
		}
	}
}

// firstUncleared finds a counter to which no store is ordered before the core's arrival.
func (c *Core) firstUncleared(b *isa.Buffer, words isa.Region) (gap isa.Region, found bool) {
	if !c.uninit.on || !c.startsUnwritten(b) {
		return gap, false
	}
	counter := func(block int) isa.Region { return isa.Span(words.Addr+block*isa.BlockBytes, 4) }
	cleared := make([]bool, c.BlockDim)
	c.order.EachAwaitedStore(b, isa.MTE2, func(stored isa.Region) {
		for block := range cleared {
			shared, _ := stored.Overlap(counter(block))
			cleared[block] = cleared[block] || shared == counter(block)
		}
	})
	block := slices.Index(cleared, false)
	return counter(block), block >= 0
}
