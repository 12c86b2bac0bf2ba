package traces

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// WritePerfetto writes the timeline as JSON for ui.perfetto.dev.
//
// Each core is a process. A pipe has one lane for what holds it, work or a wait, and under it one for what does not:
// results still on their way, sets, and waits that found their flag set. Arrows lead from sets to waits.
func WritePerfetto(w io.Writer, r *Recorder) error {
	p := perfetto{Recorder: r, arrows: map[eventID][]int{}, traceFile: newTraceFile(w, struct {
		Unit  string `json:"displayTimeUnit"`
		Other args   `json:"otherData"`
	}{"ns", args{"omitted": r.Omitted()}})}
	cores := r.timeline()
	for i := range cores {
		p.numberArrows(i)
	}
	for i, c := range cores {
		if len(c.slices) > 0 {
			p.writeCore(i)
		}
	}
	return p.close()
}

type perfetto struct {
	*Recorder
	*traceFile
	// arrows has the ids of those that leave a set, or of the one that reaches a wait.
	arrows map[eventID][]int
}

type eventID struct {
	core  int
	index int64
}

func (p *perfetto) numberArrows(core int) {
	for _, s := range p.cores[core].slices {
		if _, ok := p.find(s.signal); ok {
			id, set := p.newID(), eventID{int(s.signal.Core), s.signal.Index}
			p.arrows[set], p.arrows[eventID{core, s.index}] = append(p.arrows[set], id), []int{id}
		}
	}
}

// A bar is what a lane shows of a slice.
type bar struct {
	*slice
	category string
	from, to nanoseconds
}

// The categories of bars.
const (
	workBar    = "work"
	waitBar    = "wait"
	setBar     = "set"
	latencyBar = "latency"
	issueBar   = "issue"
)

// pipeLanes are the two lanes of a pipe. Bars on them never overlap in part, which Perfetto cannot draw: one that
// would is cut short, and one that marks a moment is a single nanosecond.
type pipeLanes struct {
	held, beside []bar
	latencyEnd   nanoseconds
}

func (p *perfetto) layOut(core []slice) (pipes [isa.NumPipes]pipeLanes) {
	for i := range core {
		s := &core[i]
		lanes, role := &pipes[s.shape.Pipe], roleOf(s.shape)
		if s.shape.Pipe != isa.S || role != working {
			pipes[isa.S].issue(bar{s, issueBar, p.nanoseconds(s.issueStart), p.nanoseconds(s.issued)})
		}
		from, _ := s.span()
		start, end, done := p.nanoseconds(from), p.nanoseconds(s.end), p.nanoseconds(s.done)
		switch {
		case role == setting:
			lanes.beside = append(lanes.beside, bar{s, setBar, max(done-1, 0), max(done, 1)})
		case role == waiting && start == end:
			lanes.beside = append(lanes.beside, bar{s, waitBar, max(end-1, 0), max(end, 1)})
		case role == waiting:
			lanes.held = append(lanes.held, bar{s, waitBar, start, end})
		case s.shape.Pipe == isa.S:
			lanes.held = append(lanes.held, bar{s, workBar, start, done}) // it waits for its own loads
		default:
			lanes.held = append(lanes.held, bar{s, workBar, start, end})
			if from := max(end, lanes.latencyEnd); done > from {
				lanes.beside, lanes.latencyEnd = append(lanes.beside, bar{s, latencyBar, from, done}), done
			}
		}
	}
	return pipes
}

// issue joins calls that follow each other into one bar.
func (l *pipeLanes) issue(b bar) {
	if n := len(l.held); n > 0 && l.held[n-1].category == issueBar && l.held[n-1].to == b.from {
		l.held[n-1].to = b.to
	} else if b.to > b.from {
		l.held = append(l.held, b)
	}
}

// flowOrder lists the pipes as data passes through them.
var flowOrder = [...]isa.Pipe{isa.S, isa.MTE2, isa.MTE1, isa.M, isa.FIX, isa.V, isa.MTE3}

func (p *perfetto) writeCore(core int) {
	// Perfetto takes a thread whose id is its process's for the main one, and ids of 0 for the idle task.
	process := (core + 1) * 100
	p.add(traceEvent{Phase: "M", Name: "process_name", Process: process, Args: args{"name": p.cores[core].String()}})
	p.add(traceEvent{Phase: "M", Name: "process_sort_index", Process: process, Args: args{"sort_index": core}})
	pipes := p.layOut(p.cores[core].slices)
	for i, pipe := range flowOrder {
		lane := traceEvent{Process: process, Thread: process + 2*i + 1}
		p.writeLane(core, lane, pipe.String(), pipes[pipe].held)
		lane.Thread = process + 2*i + 2
		p.writeLane(core, lane, pipe.String()+" results and flags", pipes[pipe].beside)
	}
}

func (p *perfetto) writeLane(core int, lane traceEvent, name string, bars []bar) {
	if len(bars) == 0 {
		return
	}
	p.add(traceEvent{Phase: "M", Name: "thread_name", Process: lane.Process, Thread: lane.Thread, Args: args{"name": name}})
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	for _, b := range bars {
		e := lane
		e.Phase, e.Category, e.TimeUs, e.DurationUs = "X", b.category, b.from.us(), (b.to - b.from).us()
		e.Name, e.Args = p.describe(b)
		p.add(e)
		if b.category == setBar || b.category == waitBar {
			p.writeArrowEnds(lane, b, p.arrows[eventID{core, b.index}])
		}
	}
}

func (p *perfetto) writeArrowEnds(e traceEvent, b bar, ids []int) {
	e.Phase, e.Name, e.Category, e.TimeUs = "s", "flag", "flag", (b.to - 1).us()
	if b.category == waitBar {
		e.Phase, e.Binding = "f", "e"
	}
	for _, e.ID = range ids {
		p.add(e)
	}
}

func (p *perfetto) describe(b bar) (name string, a args) {
	if b.category == issueBar {
		return "issue", args{"from": b.shape.Site.String()}
	}
	in := b.instr()
	a = args{"at": in.Site.String()}
	if b.category == latencyBar {
		return in.Name() + " latency", a
	}
	if detail := in.Detail(); detail != "" {
		a["detail"] = detail
	}
	if b.category != setBar {
		from, to := b.span()
		a["cycles"] = (to - from).Cycles()
	}
	if b.category == waitBar {
		if cause := p.name(b.awaited); cause != "" {
			a["waited for"] = cause
		}
	}
	return in.Name(), a
}

// name describes the event that a moment belongs to, if it was kept.
func (r *Recorder) name(m pipeline.Moment) string {
	i, ok := r.find(m)
	if !ok {
		return ""
	}
	core := &r.cores[m.Core]
	in := core.slices[i].shape
	return fmt.Sprintf("%s at %s on %s", in.Name(), in.Site, core.Core)
}
