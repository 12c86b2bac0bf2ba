package traces

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

// Explain splits the duration of the launch that the explainer has followed, whose result is r.
func (x *Explainer) Explain(r *sim.Result) *Explanation {
	e := &Explanation{Cycles: r.Cycles, DurationUs: r.DurationUs, Causes: []Cause{}, Advice: []Advice{}}
	core := x.lastCore()
	if core == nil {
		if r.Cycles > 0 {
			e.Causes = append(e.Causes, Cause{launch.String(), r.Cycles, []Line{{Cycles: r.Cycles}}})
		}
		return e
	}
	path := x.pathTo(core)
	e.Core, e.path = core.String(), path.steps

	split := splitOf(path.times, busiestPipe(r))
	split.setAside(x.excess(core))
	e.Causes = split.causes(r.Cycles)
	e.Advice = advise(evidence{e, r, x.chip, core.Kind})
	return e
}

func (x *Explainer) pathTo(core *coreChains) *ledger {
	path := newLedger()
	path.add(x.chainTo(node{core.last, pipeline.Done}, func(node) bool { return false }))
	return path
}

func (c *coreChains) end() pipeline.Time { return c.last.times[pipeline.Done] }

func (x *Explainer) lastCore() (last *coreChains) {
	for i := range x.cores {
		if c := &x.cores[i]; c.last != nil && (last == nil || c.end() > last.end()) {
			last = c
		}
	}
	return last
}

// excess is how much longer a core ran than the mean of its kind.
func (x *Explainer) excess(core *coreChains) pipeline.Time {
	var sum, n pipeline.Time
	for i := range x.cores {
		if c := &x.cores[i]; c.Kind == core.Kind {
			if n++; c.last != nil {
				sum += c.end() - c.started
			}
		}
	}
	return max(0, core.end()-core.started-sum/n)
}

// A split is the critical path's time by cause and line.
type split map[heading]pipeline.Time

type heading struct {
	cause cause
	site  *diag.Site
}

// splitOf blames serialisers for the time that the path spends away from the busiest pipe, since that is the work that
// would otherwise overlap. Waits for the chip's bandwidth stay what they are: no overlap hides them.
func splitOf(times map[account]pipeline.Time, main isa.Pipe) split {
	mainBuffer := singleBufferOf(main, times)
	s := split{}
	for a, t := range times {
		h := heading{a.cause, a.site}
		switch {
		case a.pipe == main || a.pipe == isa.S || main == isa.S || a.cause.isShared():
		case a.barrier != nil:
			h = heading{fullBarrier, a.barrier}
		case a.buffer != nil || mainBuffer != nil && a.cause != flags:
			h = heading{singleBuffer, cmp.Or(a.buffer, mainBuffer)}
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
		return cmp.Or(cmp.Compare(byBuffer[b], byBuffer[a]), compareLines(a, b))
	})
}

// setAside gives some time to uneven cores, and shrinks the path's work evenly to what a mean core would have.
func (s split) setAside(excess pipeline.Time) {
	var work pipeline.Time
	for h, t := range s {
		if h.cause != launch {
			work += t
		}
	}
	if excess = min(excess, work); excess == 0 {
		return
	}
	for h, t := range s {
		if h.cause != launch {
			s[h] -= pipeline.Time(float64(t) * float64(excess) / float64(work))
		}
	}
	s[heading{cause: unevenCores}] = excess
}

// causes merges the stacks of each line, and rounds to whole cycles. What the path does not cover is the time before
// its first instruction, which is the launch's.
func (s split) causes(cycles int64) []Cause {
	headings := slices.SortedFunc(maps.Keys(s), func(a, b heading) int {
		return cmp.Or(cmp.Compare(a.cause, b.cause), compareLines(a.site, b.site))
	})
	var causes []Cause
	var exact pipeline.Time
	var booked int64
	book := func(h heading, upTo int64) {
		if upTo <= booked {
			return
		}
		if n := len(causes); n == 0 || causes[n-1].Name != h.cause.String() {
			causes = append(causes, Cause{Name: h.cause.String()})
		}
		causes[len(causes)-1].add(h.site, upTo-booked)
		booked = upTo
	}
	for i, h := range headings {
		exact += s[h]
		if i+1 == len(headings) || headings[i+1].cause != h.cause || compareLines(headings[i+1].site, h.site) != 0 {
			book(h, min(int64(math.Round(exact.Cycles())), cycles))
		}
	}
	book(heading{cause: launch}, cycles)

	for _, c := range causes {
		slices.SortStableFunc(c.Lines, func(a, b Line) int { return cmp.Compare(b.Cycles, a.Cycles) })
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return causes
}

func (c *Cause) add(site *diag.Site, cycles int64) {
	if site != nil {
		site = &diag.Site{Frame: diag.Frame{File: site.File, Line: site.Line}} // it stands for all stacks of its line
	}
	c.Cycles, c.Lines = c.Cycles+cycles, append(c.Lines, Line{At: site.String(), Site: site, Cycles: cycles})
}

// compareLines orders sites by the author's file and line, with none last.
func compareLines(a, b *diag.Site) int {
	switch {
	case a == b:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
