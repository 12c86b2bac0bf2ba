package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/isa"
)

// Polls judges a core's waits for flags in GM. The machine finds out which reads are such.
type Polls struct {
	*scope
	races     *launchRaces
	coherence *coherence
	fills     *fills
	// uninit says that never-written bytes are looked for.
	uninit bool
}

// A Flag is a store to GM that a core has waited for.
type Flag struct {
	Writer  *Core
	Release *hazard.Release
	// Word is the bytes that it changed.
	Word isa.Region
	// Unwritten says that they had never been written, and FlushedAtEnd that only the kernel's end wrote them back.
	Unwritten, FlushedAtEnd bool
}

// A Wait is a read that a core repeats until a flag changes.
type Wait struct {
	Read  *isa.Instr
	Words isa.Region
	// Lines are those that have read the same words in this wait. Some may be nil.
	Lines [4]*diag.Site
}

// MayBeFlag reports whether a small store is a scalar one, or a copy of integers or of one scalar. If so, a race of
// a read with it is held back.
func (c *Polls) MayBeFlag(in *Step) bool {
	if in.Op != isa.SetValue && in.Dst.Type.IsFloat() && !c.fills.at(&in.Accesses[0]).uniform {
		return false
	}
	c.races.flagStores[in.Site] = true
	return true
}

// Unwritten reports whether some bytes of a tensor have never been written.
func (c *Polls) Unwritten(b *isa.Buffer, r isa.Region) bool {
	return c.uninit && c.startsUnwritten(b) && c.unstored.Any(r)
}

// Waits says that a read is such, so that its races with flags are none.
func (c *Polls) Waits(w Wait) {
	cacheline.Each(w.Words, func(number int, bytes uint64) {
		c.races.polled[polledLine{w.Read.Site, c.order.Block(), number}] |= bytes
		for _, at := range w.Lines {
			c.races.polled[polledLine{at, c.order.Block(), number}] |= bytes
		}
	})
}

// Awaited runs when a wait gets a flag's value.
func (c *Polls) Awaited(w Wait, flag Flag) {
	in := w.Read
	stored := []diag.Related{{Message: "the flag is stored here", Site: flag.Release.At}}
	if flag.Unwritten {
		c.Report(about(in, diag.UninitEscapes), func(f *diag.Finding) {
			f.Message = fmt.Sprintf("the wait for %s depends on what it held before, which was never written", span(in.Src0.Buffer, flag.Word))
			f.Related, f.Remedy = stored, "clear the flags on the host and declare them as updated in place, or clear them before a SyncAll"
			if c.Residents != nil {
				f.Remedy = "clear the flags with aclrtMemset, or before a SyncAll"
			}
		})
	}
	// Whoever follows this read knows that the flag's line has been written back.
	line, epoch := c.coherence.lines.byNumber[cacheline.Of(flag.Word.Addr)], flag.Release.Epoch()
	if flag.Release.Pipe == isa.S && line != nil && line.writer == flag.Writer.scope && line.since <= epoch {
		line.flushed = min(line.flushed, epoch)
	}
	if flag.FlushedAtEnd {
		f := about(in, diag.CacheStale)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("%s waits for %s, which leaves the scalar cache of %s only when that core ends",
				in.Op, span(in.Src0.Buffer, flag.Word), flag.Writer.name)
			f.Related, f.Remedy = stored, "call DataCacheCleanAndInvalid after the store"
		})
	}
}

// Endless ends the launch for a wait that nothing can end. cached says that the read never gets to GM. unflushed, if
// not nil, is a store that would end it.
func (c *Polls) Endless(w Wait, cached bool, unflushed *Flag) {
	in, word := w.Read, w.Words
	f := about(in, diag.Deadlock)
	f.Message = fmt.Sprintf("%s waits for ever for %s to change: ", c.name, span(in.Src0.Buffer, word))
	switch {
	case cached:
		f.Message += "it reads its scalar cache, which sees no store of another core"
		f.Remedy = "call DataCacheCleanAndInvalid before each read"
	case unflushed != nil:
		f.Message += "no other core is at work"
		f.Related = []diag.Related{{Message: "this store is still in the scalar cache of " + unflushed.Writer.name, Site: unflushed.Release.At}}
		f.Remedy = "call DataCacheCleanAndInvalid after that store"
	default:
		f.Message += "no other core is at work"
		f.Remedy = "store the flag on every path, and before waiting in turn"
	}
	c.fail(f)
}

// A polledLine is a line of GM that one line of a block's kernel reads.
type polledLine struct {
	at            *diag.Site
	block, number int
}

// A suspect is the races of such reads with the flags of one line of the kernel.
type suspect struct {
	hazard.Race
	count int
}

type suspectKey struct {
	read, store *diag.Site
	block, addr int
}

func (l *launchRaces) isPolled(r *hazard.Race) bool {
	number := cacheline.Of(r.Shared.Addr)
	return l.polled[polledLine{r.Second.Site, r.Second.Block, number}]&cacheline.Bytes(number, r.Shared.Addr, r.Shared.End()) != 0
}

// excuse holds back a race of a read with a store that may be a flag, and reports whether it did.
func (l *launchRaces) excuse(r hazard.Race) bool {
	const mostSuspects = 1 << 16 // far more than there are waits under way
	if r.First.Mode == isa.Read {
		r.First, r.Second = r.Second, r.First
	}
	if r.Second.Mode != isa.Read || !l.flagStores[r.First.Site] {
		return false
	}
	key := suspectKey{r.Second.Site, r.First.Site, r.Second.Block, r.Shared.Addr}
	switch i, known := l.suspectAt[key]; {
	case l.isPolled(&r):
	case known:
		l.suspects[i].count++
	case len(l.suspects) < mostSuspects:
		l.suspectAt[key], l.suspects = len(l.suspects), append(l.suspects, suspect{r, 1})
	default:
		return false
	}
	return true
}

// reportSuspects reports those races whose reads never waited.
func (l *launchRaces) reportSuspects() {
	for _, s := range l.suspects {
		for i := 0; i < s.count && !l.isPolled(&s.Race); i++ {
			l.report(s.Race, false)
		}
	}
}
