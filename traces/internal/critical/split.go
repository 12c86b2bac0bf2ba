package critical

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// A Split is the critical path's time by cause and line.
type Split map[Heading]pipeline.Time

// A Heading is a cause, and the stack that it falls to if there is one.
type Heading struct {
	Cause Cause
	Site  *diag.Site
}

// splitOf blames serialisers for the time that the path spends away from the busiest pipe, since that is the work that
// would otherwise overlap. Waits for the chip's bandwidth stay what they are: no overlap hides them.
func splitOf(times map[account]pipeline.Time, main isa.Pipe) Split {
	mainBuffer := singleBufferOf(main, times)
	s := Split{}
	for a, t := range times {
		h := Heading{a.cause, a.site}
		switch {
		case a.pipe == main || a.pipe == isa.S || main == isa.S || a.cause.isShared():
		case a.barrier != nil:
			h = Heading{FullBarrier, a.barrier}
		case a.stall != nil:
			h = Heading{ScalarStalls, a.stall}
		case a.buffer != nil || mainBuffer != nil && a.cause != Flags:
			h = Heading{SingleBuffer, cmp.Or(a.buffer, mainBuffer)}
		}
		s[h] += t
	}
	return s
}

func busiestPipe(r *sim.Result) isa.Pipe {
	for p := range isa.All {
		if sim.PipeKey(p) == r.Bound {
			return p
		}
	}
	return isa.S
}

// singleBufferOf names the buffer if most of a pipe's time goes to copies that have only one.
func singleBufferOf(pipe isa.Pipe, times map[account]pipeline.Time) *diag.Site {
	var total pipeline.Time
	byBuffer := map[*diag.Site]pipeline.Time{}
	for a, t := range times {
		if a.pipe == pipe {
			byBuffer[a.buffer] += t
			total += t
		}
	}
	if 2*byBuffer[nil] >= total {
		return nil
	}
	delete(byBuffer, nil)
	return slices.MinFunc(slices.Collect(maps.Keys(byBuffer)), func(a, b *diag.Site) int {
		return cmp.Or(cmp.Compare(byBuffer[b], byBuffer[a]), sites.CompareLines(a, b))
	})
}

// setAside gives some time to uneven cores, and shrinks the path's work evenly to what a mean core would have.
func (s Split) setAside(excess pipeline.Time) {
	var work pipeline.Time
	for h, t := range s {
		if h.Cause != Launch {
			work += t
		}
	}
	excess = min(excess, work)
	if excess == 0 {
		return
	}
	for h, t := range s {
		if h.Cause != Launch {
			s[h] -= pipeline.Time(float64(t) * float64(excess) / float64(work))
		}
	}
	s[Heading{Cause: UnevenCores}] = excess
}
