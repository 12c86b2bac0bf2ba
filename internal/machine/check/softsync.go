package check

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/isa"
)

// SoftSync checks the words in GM through which SoftSyncAll meets.
type SoftSync struct {
	*scope
	coherence *coherence
	tensors   *tensorUse
	uninit    *tracker
	// cleared is the area that has been found to be written.
	cleared isa.Region
}

// Leave logs that the core may poll the counters until now, so that a store to them must wait for it.
func (c *SoftSync) Leave(b *isa.Buffer, words isa.Region, at *diag.Site) {
	if c.logsAccesses && c.Writable(b) {
		c.order.Record(&isa.Instr{Op: isa.GetValue, Pipe: isa.S, Site: at}, []isa.Access{{Region: words, Buffer: b, Mode: isa.Read}}, nil, hazard.Store{})
	}
}

// Arrive requires that the counters are clear when a core arrives: any core may be the first.
func (c *SoftSync) Arrive(b *isa.Buffer, words isa.Region, at *diag.Site) {
	c.tensors.touched[b.Index] = true
	f := diag.Finding{Site: at, Instruction: SyncAll,
		Remedy: "let every core store zeros to all of the area first, or clear it on the host and declare it as updated in place"}
	if c.Residents != nil {
		f.Remedy = "let every core store zeros to all of the area first, or clear it with aclrtMemset"
	}
	if gap, found := c.firstUncleared(b, words); found {
		f.Kind = diag.UninitEscapes
		f.Message = fmt.Sprintf("SoftSyncAll polls %s, which may never have been written when %s arrives", span(b, gap), c.name)
		c.Report(f, nil)
		return
	}
	reported := false
	c.coherence.lines.each(words, func(line *scalarLine, bytes uint64) {
		if line.writer == c.scope && line.flushed == 0 && line.stored&bytes != 0 && !reported {
			c.coherence.reportStale(&isa.Instr{Op: isa.DataCopy, Pipe: isa.MTE2, Site: at}, b, line, line.stored&bytes)
			reported = true
		}
	})
	// The barrier leaves all counters equal, and works again from there.
	counters := c.unit.At(b, words.Addr)
	for i := isa.BlockBytes; i < words.Bytes && i < len(counters); i += isa.BlockBytes {
		if first, other := num.LoadInt(num.S32, counters), num.LoadInt(num.S32, counters[i:]); first != other {
			f.Kind = diag.BarrierMismatch
			f.Message = fmt.Sprintf("SoftSyncAll's counters in %q must start at 0, but those of blocks 0 and %d are %d and %d",
				b.Name, i/isa.BlockBytes, first, other)
			c.fail(f)
		}
	}
}

// firstUncleared finds a counter to which no store is ordered before the core's arrival.
func (c *SoftSync) firstUncleared(b *isa.Buffer, words isa.Region) (gap isa.Region, found bool) {
	if !c.uninit.on || !c.Writable(b) || words == c.cleared {
		return gap, false
	}
	c.cleared = words
	counter := func(block int) isa.Region { return isa.Span(words.Addr+block*isa.BlockBytes, 4) }
	cleared := make([]bool, words.Bytes/isa.BlockBytes)
	for block := range cleared {
		cleared[block] = !c.startsUnwrittenAt(b, counter(block))
	}
	c.order.EachAwaitedStore(b, isa.MTE2, func(stored isa.Region) {
		for block := range cleared {
			shared, _ := stored.Overlap(counter(block))
			cleared[block] = cleared[block] || shared == counter(block)
		}
	})
	for block := range cleared {
		cleared[block] = cleared[block] && !c.uninit.gm.Any(counter(block))
	}
	block := slices.Index(cleared, false)
	return counter(block), block >= 0
}
