// Package perfetto writes the timeline of a [traces.Recorder] for ui.perfetto.dev.
package perfetto

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/chrome"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// Write writes the timeline as JSON for ui.perfetto.dev.
//
// Each core is a process. A pipe has one lane for what holds it, work or a wait, and under it one for what does not:
// results still on their way, sets, and waits that found their flag set. Arrows lead from sets to waits.
func Write(w io.Writer, recorder *traces.Recorder) error {
	return WriteSeries(w, []Launch{{Recorder: recorder}})
}

// A Launch is one of a program or a sequence. With no Recorder it is only a bar.
type Launch struct {
	Name       string
	DurationUs float64
	Recorder   *traces.Recorder
}

// WriteSeries is [Write] for launches that lie end to end. If there are several, a process above the cores names them.
func WriteSeries(w io.Writer, launches []Launch) error {
	var omitted []string
	for _, l := range launches {
		if l.Recorder != nil && l.Recorder.Omitted() != "" && !slices.Contains(omitted, l.Recorder.Omitted()) {
			omitted = append(omitted, l.Recorder.Omitted())
		}
	}
	fields := header{Unit: "ns", Other: chrome.Args{"omitted": strings.Join(omitted, " ")}}
	p := writer{File: chrome.NewFile(w, fields), processes: map[string]int{}, named: map[int]bool{}}
	for _, l := range launches {
		duration := chrome.Nanoseconds(math.Ceil(1000 * l.DurationUs))
		if len(launches) > 1 {
			stream := p.process("launches")
			p.Add(chrome.Event{Phase: "X", Name: l.Name, Category: "launch", Process: stream, Thread: stream + 1,
				TimeUs: p.start.Us(), DurationUs: duration.Us()})
		}
		if l.Recorder != nil {
			p.writeTimeline(l.Recorder.Timeline())
		}
		p.start += duration
	}
	return p.Close()
}

func (p *writer) writeTimeline(timeline *record.Timeline) {
	p.Timeline, p.arrows = timeline, map[eventID][]int{}
	for i := range p.Cores {
		p.numberArrows(i)
	}
	for i, c := range p.Cores {
		if len(c.Slices) > 0 {
			p.writeCore(i)
		}
	}
}

// A header has the fields that come before the events.
type header struct {
	Unit  string      `json:"displayTimeUnit"`
	Other chrome.Args `json:"otherData"`
}

type writer struct {
	*record.Timeline
	*chrome.File
	// arrows has the ids of those that leave a set, or of the one that reaches a wait.
	arrows map[eventID][]int
	// start is that of the timeline's launch.
	start chrome.Nanoseconds
	// processes has their ids by name, and named the lanes that have their names.
	processes map[string]int
	named     map[int]bool
}

type eventID struct {
	core  int
	index int64
}

func (p *writer) numberArrows(core int) {
	for _, s := range p.Cores[core].Slices {
		if _, ok := p.Find(s.Signal); ok {
			id, set := p.NewID(), eventID{int(s.Signal.Core), s.Signal.Index}
			p.arrows[set], p.arrows[eventID{core, s.Index}] = append(p.arrows[set], id), []int{id}
		}
	}
}

// process returns an id, and announces one that is new.
func (p *writer) process(name string) int {
	if p.processes[name] == 0 {
		// Perfetto takes a thread whose id is its process's for the main one, and ids of 0 for the idle task.
		index := len(p.processes)
		id := (index + 1) * 100
		p.processes[name] = id
		p.Add(chrome.Event{Phase: "M", Name: "process_name", Process: id, Args: chrome.Args{"name": name}})
		p.Add(chrome.Event{Phase: "M", Name: "process_sort_index", Process: id, Args: chrome.Args{"sort_index": index}})
	}
	return p.processes[name]
}

func (p *writer) writeCore(core int) {
	process := p.process(p.Cores[core].String())
	pipes := p.layOut(p.Cores[core].Slices)
	for i, pipe := range record.FlowOrder {
		lane := chrome.Event{Process: process, Thread: process + 2*i + 1}
		p.writeLane(core, lane, pipe.String(), pipes[pipe].held)
		lane.Thread = process + 2*i + 2
		p.writeLane(core, lane, pipe.String()+" results and flags", pipes[pipe].beside)
	}
}

func (p *writer) writeLane(core int, lane chrome.Event, name string, bars []bar) {
	if len(bars) == 0 {
		return
	}
	if thread, _ := lane.Thread.(int); !p.named[thread] {
		p.named[thread] = true
		p.Add(chrome.Event{Phase: "M", Name: "thread_name", Process: lane.Process, Thread: thread, Args: chrome.Args{"name": name}})
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	for _, b := range bars {
		e := lane
		e.Phase, e.Category, e.TimeUs, e.DurationUs = "X", b.category, (p.start + b.from).Us(), (b.to - b.from).Us()
		e.Name, e.Args = p.describe(b)
		p.Add(e)
		if b.category == setBar || b.category == waitBar {
			p.writeArrowEnds(lane, b, p.arrows[eventID{core, b.Index}])
		}
	}
}

func (p *writer) writeArrowEnds(e chrome.Event, b bar, ids []int) {
	e.Phase, e.Name, e.Category, e.TimeUs = "s", "flag", "flag", (p.start + b.to - 1).Us()
	if b.category == waitBar {
		e.Phase, e.Binding = "f", "e"
	}
	for _, id := range ids {
		e.ID = id
		p.Add(e)
	}
}

func (p *writer) describe(b bar) (name string, a chrome.Args) {
	if b.category == issueBar {
		return "issue", chrome.Args{"from": b.Shape.Site.String()}
	}
	in := b.Instr()
	a = chrome.Args{"at": in.Site.String()}
	if b.category == latencyBar {
		return in.Name() + " latency", a
	}
	if detail := in.Detail(); detail != "" {
		a["detail"] = detail
	}
	if b.category != setBar {
		from, to := b.Span()
		a["cycles"] = (to - from).Cycles()
	}
	if b.category == waitBar {
		if cause := p.name(b.Awaited); cause != "" {
			a["waited for"] = cause
		}
	}
	return in.Name(), a
}

// name describes the event that a moment belongs to, if it was kept.
func (p *writer) name(m pipeline.Moment) string {
	i, ok := p.Find(m)
	if !ok {
		return ""
	}
	core := &p.Cores[m.Core]
	in := core.Slices[i].Shape
	return fmt.Sprintf("%s at %s on %s", in.Name(), in.Site, core.Core)
}
