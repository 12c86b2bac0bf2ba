package msprof

import (
	"fmt"
	"io"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/chrome"
	"github.com/aicoresim/aicoresim/traces/internal/record"
	"github.com/aicoresim/aicoresim/traces/internal/sites"
)

// insightLanes are the vendor's names, places and colours for the pipes.
var insightLanes = [isa.NumPipes]struct {
	name, inFlags string
	place         int
	colour        string
}{
	isa.S:    {"SCALAR", "SCALAR", 1, "startup"},
	isa.MTE1: {"MTE1", "MTE1", 3, "thread_state_running"},
	isa.M:    {"CUBE", "CUBE", 4, "background_memory_dump"},
	isa.FIX:  {"FIXP", "FIXP", 5, "thread_state_unknown"},
	isa.MTE2: {"MTE2", "MTE2", 6, "thread_state_iowait"},
	isa.V:    {"VECTOR", "VEC", 7, "cq_build_failed"},
	isa.MTE3: {"MTE3", "MTE3", 8, "rail_response"},
}

// WriteInsight writes the timeline as the trace.json of the vendor's simulator, which MindStudio Insight reads.
func WriteInsight(w io.Writer, recorder *traces.Recorder) error {
	timeline := recorder.Timeline()
	header := insightHeader{Unit: "ns", Type: "op", Schema: 2, Omitted: timeline.Omitted}
	t := insight{Timeline: timeline, File: chrome.NewFile(w, header), files: sites.FileNames{}}
	for _, c := range timeline.Cores {
		if len(c.Slices) == 0 {
			continue
		}
		t.writeLanes(c.Core)
		for i := range c.Slices {
			t.writeSlice(c.Core, &c.Slices[i])
		}
	}
	return t.Close()
}

// An insightHeader has the fields that come before the events.
type insightHeader struct {
	Unit    string `json:"displayTimeUnit"`
	Type    string `json:"profilingType"`
	Schema  int    `json:"schemaVersion"`
	Omitted string `json:"omitted,omitempty"`
}

type insight struct {
	*record.Timeline
	*chrome.File
	files sites.FileNames
}

func insightCore(c isa.Core) (name string, place int) {
	switch c.Kind {
	case isa.AIC:
		return fmt.Sprintf("core%d.cubecore0", c.Group), 3*c.Group + 1
	case isa.AIV:
		return fmt.Sprintf("core%d.veccore%d", c.Group, c.Index%2), 3*c.Group + 2 + c.Index%2
	}
	return fmt.Sprintf("core%d", c.Group), 3*c.Group + 1
}

func (t insight) writeLanes(c isa.Core) {
	process, place := insightCore(c)
	t.Add(chrome.Event{
		Phase:   "M",
		Name:    "process_sort_index",
		Process: process,
		Args:    chrome.Args{"sort_index": place},
	})
	for pipe, lane := range insightLanes {
		if c.Kind.HasPipe(isa.Pipe(pipe)) {
			t.Add(chrome.Event{
				Phase:   "M",
				Name:    "thread_sort_index",
				Process: process,
				Thread:  lane.name,
				Args:    chrome.Args{"sort_index": lane.place},
			})
		}
	}
}

func (t insight) writeSlice(c isa.Core, s *record.Slice) {
	in := s.Instr()
	process, _ := insightCore(c)
	lane := insightLanes[in.Pipe]
	from, to := s.Span()
	start := chrome.NanosecondsOn(t.Chip, from)
	end := chrome.NanosecondsOn(t.Chip, to)
	e := chrome.Event{
		Phase:   "X",
		Name:    in.Name(),
		Process: process,
		Thread:  lane.name,
		Colour:  lane.colour,
		TimeUs:  start.Us(),
		Args:    chrome.Args{"code": t.stackText(in.Site), "detail": in.Detail()},
	}

	if in.Op == isa.SetFlag || in.Op == isa.WaitFlag {
		if in.Op == isa.SetFlag {
			e.TimeUs = max(end-1, 0).Us()
		}
		e.Phase, e.Name, e.ID = "B", t.flagName(in.Op), t.NewID()
		e.Args["detail"] = fmt.Sprintf("PIPE:%s,TRIGGERPIPE:%s,FLAGID:%d,",
			insightLanes[in.Flag.Src].inFlags, insightLanes[in.Flag.Dst].inFlags, in.Flag.ID)
		t.Add(e)
		e.Phase, e.TimeUs = "E", end.Us()
	} else {
		e.DurationUs = (end - start).Us()
	}
	t.Add(e)
	t.writeArrow(process, s)
}

func (t insight) flagName(op isa.Op) string {
	names := map[isa.Op]string{isa.SetFlag: "set_event", isa.WaitFlag: "wait_event"}
	if t.Chip.Split {
		names = map[isa.Op]string{isa.SetFlag: "SET_FLAG", isa.WaitFlag: "WAIT_FLAG"}
	}
	return names[op]
}

func (t insight) writeArrow(process string, wait *record.Slice) {
	i, ok := t.Find(wait.Signal)
	if !ok {
		return
	}
	setter := &t.Cores[wait.Signal.Core]
	set := &setter.Slices[i]
	from := insightLanes[set.Shape.Pipe].name
	to := insightLanes[wait.Shape.Pipe].name
	e := chrome.Event{
		Phase:    "s",
		Name:     "flow",
		Category: from + "To" + to,
		ID:       t.NewID(),
		Thread:   from,
		TimeUs:   chrome.NanosecondsOn(t.Chip, set.Done).Us(),
	}
	e.Process, _ = insightCore(setter.Core)
	t.Add(e)
	e.Phase, e.Process, e.Thread, e.TimeUs = "t", process, to, chrome.NanosecondsOn(t.Chip, wait.End).Us()
	t.Add(e)
}

// stackText gives the author's frames, innermost first, one a line.
func (t insight) stackText(site *diag.Site) string {
	var lines []string
	_, frames := sites.SplitStack(site)
	for _, f := range frames {
		lines = append(lines, fmt.Sprintf("%s:%d", t.files.Of(f.File), f.Line))
	}
	return strings.Join(lines, "\n")
}
