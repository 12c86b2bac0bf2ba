package traces

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A Profiler is a [sim.Listener] that adds up cycles by kernel stack and pipe, over all cores. Its memory grows with
// the kernel's source, not with the run.
type Profiler struct {
	profile record.Profile
	bySite  map[*diag.Site]*record.Sample
	// busyUntil keeps overlapping latencies from counting twice. It is indexed by core.
	busyUntil [][isa.NumPipes]pipeline.Time
}

// NewProfiler returns an empty profile.
func NewProfiler() *Profiler { return &Profiler{} }

// Begin forgets any earlier launch.
func (p *Profiler) Begin(c *chip.Chip, cores []isa.Core) {
	*p = Profiler{
		profile:   record.Profile{Chip: c},
		bySite:    map[*diag.Site]*record.Sample{},
		busyUntil: make([][isa.NumPipes]pipeline.Time, len(cores)),
	}
}

// Event charges e to its stack.
func (p *Profiler) Event(e *pipeline.Event) {
	site, pipe := e.Instr.Site, e.Instr.Pipe
	s := p.bySite[site]
	if s == nil {
		s = &record.Sample{Site: site}
		p.bySite[site] = s
		p.profile.Samples = append(p.profile.Samples, s)
	}
	s.Instructions[pipe]++
	s.Busy[isa.S] += e.Issued - e.IssueStart
	until := &p.busyUntil[e.Core][pipe]
	switch record.RoleOf(e.Instr) {
	case record.Waiting:
		s.Waiting[pipe] += e.End - e.Start
	case record.Working:
		s.Waiting[pipe] += e.Trailed
		s.Busy[pipe] += max(0, e.Done-max(e.Start+e.Trailed, *until))
		*until = max(*until, e.Done)
	}
}

// Profile hands the totals to the views in this package's folder. Its type is theirs alone, and may change.
func (p *Profiler) Profile() *record.Profile { return &p.profile }
