// Package perfetto writes the timeline of a [traces.Recorder] for ui.perfetto.dev.
package perfetto

import (
	"cmp"
	"fmt"
	"io"
	"slices"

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
	timeline := recorder.Timeline()
	fields := header{Unit: "ns", Other: chrome.Args{"omitted": timeline.Omitted}}
	p := writer{Timeline: timeline, File: chrome.NewFile(w, fields), arrows: map[eventID][]int{}}
	cores := timeline.Cores
	for i := range cores {
		p.numberArrows(i)
	}
	for i, c := range cores {
		if len(c.Slices) > 0 {
			p.writeCore(i)
		}
	}
	return p.Close()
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

func (p *writer) writeCore(core int) {
	// Perfetto takes a thread whose id is its process's for the main one, and ids of 0 for the idle task.
	process := (core + 1) * 100
	p.Add(chrome.Event{
		Phase:   "M",
		Name:    "process_name",
		Process: process,
		Args:    chrome.Args{"name": p.Cores[core].String()},
	})
	p.Add(chrome.Event{
		Phase:   "M",
		Name:    "process_sort_index",
		Process: process,
		Args:    chrome.Args{"sort_index": core},
	})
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
	p.Add(chrome.Event{
		Phase:   "M",
		Name:    "thread_name",
		Process: lane.Process,
		Thread:  lane.Thread,
		Args:    chrome.Args{"name": name},
	})
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	for _, b := range bars {
		e := lane
		e.Phase, e.Category, e.TimeUs, e.DurationUs = "X", b.category, b.from.Us(), (b.to - b.from).Us()
		e.Name, e.Args = p.describe(b)
		p.Add(e)
		if b.category == setBar || b.category == waitBar {
			p.writeArrowEnds(lane, b, p.arrows[eventID{core, b.Index}])
		}
	}
}

func (p *writer) writeArrowEnds(e chrome.Event, b bar, ids []int) {
	e.Phase, e.Name, e.Category, e.TimeUs = "s", "flag", "flag", (b.to - 1).Us()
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
