package traces

import (
	"fmt"
	"io"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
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
func WriteInsight(w io.Writer, r *Recorder) error {
	t := insight{r, newTraceFile(w, struct {
		Unit    string `json:"displayTimeUnit"`
		Type    string `json:"profilingType"`
		Schema  int    `json:"schemaVersion"`
		Omitted string `json:"omitted,omitempty"`
	}{"ns", "op", 2, r.Omitted()}), fileNames{}}
	for _, c := range r.timeline() {
		if len(c.slices) == 0 {
			continue
		}
		t.writeLanes(c.Core)
		for i := range c.slices {
			t.writeSlice(c.Core, &c.slices[i])
		}
	}
	return t.close()
}

type insight struct {
	*Recorder
	*traceFile
	files fileNames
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
	t.add(traceEvent{Phase: "M", Name: "process_sort_index", Process: process, Args: args{"sort_index": place}})
	for pipe, lane := range insightLanes {
		if c.Kind.HasPipe(isa.Pipe(pipe)) {
			t.add(traceEvent{Phase: "M", Name: "thread_sort_index", Process: process, Thread: lane.name,
				Args: args{"sort_index": lane.place}})
		}
	}
}

func (t insight) writeSlice(c isa.Core, s *slice) {
	in := s.instr()
	process, _ := insightCore(c)
	lane := insightLanes[in.Pipe]
	from, to := s.span()
	start, end := t.nanoseconds(from), t.nanoseconds(to)
	e := traceEvent{Phase: "X", Name: in.Name(), Process: process, Thread: lane.name, Colour: lane.colour,
		TimeUs: start.us(), Args: args{"code": t.stackText(in.Site), "detail": in.Detail()}}

	if in.Op == isa.SetFlag || in.Op == isa.WaitFlag {
		if in.Op == isa.SetFlag {
			e.TimeUs = max(end-1, 0).us()
		}
		e.Phase, e.Name, e.ID = "B", t.flagName(in.Op), t.newID()
		e.Args["detail"] = fmt.Sprintf("PIPE:%s,TRIGGERPIPE:%s,FLAGID:%d,",
			insightLanes[in.Flag.Src].inFlags, insightLanes[in.Flag.Dst].inFlags, in.Flag.ID)
		t.add(e)
		e.Phase, e.TimeUs = "E", end.us()
	} else {
		e.DurationUs = (end - start).us()
	}
	t.add(e)
	t.writeArrow(process, s)
}

func (t insight) flagName(op isa.Op) string {
	names := map[isa.Op]string{isa.SetFlag: "set_event", isa.WaitFlag: "wait_event"}
	if t.chip.Split {
		names = map[isa.Op]string{isa.SetFlag: "SET_FLAG", isa.WaitFlag: "WAIT_FLAG"}
	}
	return names[op]
}

func (t insight) writeArrow(process string, wait *slice) {
	i, ok := t.find(wait.signal)
	if !ok {
		return
	}
	setter := &t.cores[wait.signal.Core]
	set := &setter.slices[i]
	from, to := insightLanes[set.shape.Pipe].name, insightLanes[wait.shape.Pipe].name
	e := traceEvent{Phase: "s", Name: "flow", Category: from + "To" + to, ID: t.newID(), Thread: from,
		TimeUs: t.nanoseconds(set.done).us()}
	e.Process, _ = insightCore(setter.Core)
	t.add(e)
	e.Phase, e.Process, e.Thread, e.TimeUs = "t", process, to, t.nanoseconds(wait.end).us()
	t.add(e)
}

// stackText gives the author's frames, innermost first, one a line.
func (t insight) stackText(site *diag.Site) string {
	var lines []string
	_, frames := splitStack(site)
	for _, f := range frames {
		lines = append(lines, fmt.Sprintf("%s:%d", t.files.of(f.File), f.Line))
	}
	return strings.Join(lines, "\n")
}
