package traces

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Profiler is a [sim.Listener] that adds up cycles by kernel stack and pipe, over all cores. Its memory grows with
// the kernel's source, not with the run.
type Profiler struct {
	chip *chip.Chip
	// samples are in the order of their first event, so that equal runs give equal files.
	samples []*sample
	bySite  map[*diag.Site]*sample
	// busyUntil keeps overlapping latencies from counting twice. It is indexed by core.
	busyUntil [][isa.NumPipes]pipeline.Time
}

// A sample is the time of one stack, or of one line.
type sample struct {
	site *diag.Site
	// busy is the time with work under way, as in a result's pipes. waiting is that at flags and barriers.
	busy, waiting [isa.NumPipes]pipeline.Time
	instructions  [isa.NumPipes]int64
}

// NewProfiler returns an empty profile.
func NewProfiler() *Profiler { return &Profiler{} }

// Begin forgets any earlier launch.
func (p *Profiler) Begin(c *chip.Chip, cores []isa.Core) {
	*p = Profiler{chip: c, bySite: map[*diag.Site]*sample{}, busyUntil: make([][isa.NumPipes]pipeline.Time, len(cores))}
}

// Event charges e to its stack.
func (p *Profiler) Event(e *pipeline.Event) {
	site, pipe := e.Instr.Site, e.Instr.Pipe
	s := p.bySite[site]
	if s == nil {
		s = &sample{site: site}
		p.bySite[site], p.samples = s, append(p.samples, s)
	}
	s.instructions[pipe]++
	s.busy[isa.S] += e.Issued - e.IssueStart
	switch until := &p.busyUntil[e.Core][pipe]; roleOf(e.Instr) {
	case waiting:
		s.waiting[pipe] += e.End - e.Start
	case working:
		s.busy[pipe] += max(0, e.Done-max(e.Start, *until))
		*until = max(*until, e.Done)
	}
}

// lines merges the stacks that share their author's line, in order of file and line.
func (p *Profiler) lines() []sample {
	var lines []sample
	for _, s := range p.samples {
		if s.site == nil {
			continue
		}
		i, found := slices.BinarySearchFunc(lines, s.site, func(line sample, site *diag.Site) int {
			return compareLines(line.site, site)
		})
		if !found {
			lines = slices.Insert(lines, i, sample{site: s.site})
		}
		for pipe := range isa.All {
			lines[i].busy[pipe] += s.busy[pipe]
			lines[i].waiting[pipe] += s.waiting[pipe]
			lines[i].instructions[pipe] += s.instructions[pipe]
		}
	}
	return lines
}
