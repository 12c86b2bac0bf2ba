package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
)

// A runJSON is all of a page's data but the timeline. viewer/types.js describes the fields.
type runJSON struct {
	*sourceJSON
	Command  string        `json:"command"`
	Findings []findingJSON `json:"findings"`
	Launches []*launchJSON `json:"launches"`
	Shown    int           `json:"shown"`
}

type launchJSON struct {
	gaugeJSON
	Index   int                     `json:"index"`
	Report  *sim.Report             `json:"report"`
	Failed  bool                    `json:"failed"`
	Remark  string                  `json:"remark"`
	Notes   []string                `json:"notes"`
	Tiles   []tileJSON              `json:"tiles"`
	Pipes   []pipeJSON              `json:"pipes"`
	Causes  []causeJSON             `json:"causes"`
	Advice  []adviceJSON            `json:"advice"`
	Roofs   *roofsJSON              `json:"roofs"`
	Limits  []limitJSON             `json:"limits"`
	Buffers map[string][]bufferJSON `json:"buffers"`
	Costs   lineCosts               `json:"costs"`
}

type adviceJSON struct {
	Saving string `json:"saving"`
	Text   string `json:"text"`
	Flags  string `json:"flags"`
	Line   int    `json:"line"`
}

type limitJSON struct {
	Rule       string `json:"rule"`
	Formula    string `json:"formula"`
	Bytes      int    `json:"bytes"`
	Documented bool   `json:"documented"`
}

type bufferJSON struct {
	Line    int    `json:"line"`
	Percent string `json:"percent"`
}

func newRunJSON(content *Content, launches []laidOut, source *sourceJSON) *runJSON {
	run := &runJSON{sourceJSON: source, Command: content.Command, Findings: []findingJSON{}, Shown: content.Shown}
	for i := range content.Whole.Diagnostics {
		run.Findings = append(run.Findings, newFindingJSON(&content.Whole.Diagnostics[i], launches, source))
	}
	for i, l := range launches {
		if l.Profile != nil || l.Timeline != nil || i == content.Shown {
			launch := newLaunchJSON(l.Launch, source)
			launch.Index, launch.gaugeJSON = i, shareOfWhole(l.Report.DurationUs, content.Whole.DurationUs)
			if len(launches) > 1 && l.Timeline != nil && l.Timeline.Omitted != "" {
				launch.Notes = append(launch.Notes, "Of this launch, "+l.Timeline.Omitted+".")
			}
			run.Launches = append(run.Launches, launch)
		}
	}
	// Callers count only in the files that are on the page, which are all known by now.
	source.addStacks()
	for _, launch := range run.Launches {
		launch.Costs.addCallers(launches[launch.Index].Profile, source)
	}
	return run
}

func shareOfWhole(us, wholeUs float64) gaugeJSON {
	share := 0.0
	if wholeUs > 0 {
		share = us / wholeUs
	}
	return gaugeJSON{share, format.Microseconds(us), format.Percent(share)}
}

func newLaunchJSON(l *Launch, source *sourceJSON) *launchJSON {
	r := l.Report
	launch := &launchJSON{
		Report:  r,
		Failed:  r.Err() != nil,
		Remark:  remarkOn(r),
		Notes:   notesOf(r),
		Tiles:   tilesOf(r, l.Chip),
		Pipes:   pipesOf(&r.Result),
		Costs:   costsOf(l, source),
		Causes:  causesOf(l, source),
		Advice:  []adviceJSON{},
		Roofs:   roofsOf(l.Chip),
		Limits:  limitsOfCall(l.Limits, &r.Call),
		Buffers: map[string][]bufferJSON{},
	}
	for _, a := range l.Advice {
		launch.Advice = append(launch.Advice, adviceJSON{a.Saving, a.Text, format.ShellJoin(a.Flags), source.lineOf(a.Site)})
	}
	for _, key := range format.SortedKeys(r.Memory) {
		for _, b := range r.Memory[key].Buffers {
			buffer := bufferJSON{source.lineOf(b.Site), percentOf(b.Count*b.Bytes, r.Memory[key].CapacityBytes)}
			launch.Buffers[key] = append(launch.Buffers[key], buffer)
		}
	}
	return launch
}

// remarkOn says in a few words how a launch of several went.
func remarkOn(r *sim.Report) string {
	switch {
	case r.Status != sim.StatusSuccess:
		return "refused"
	case !r.Completed:
		return "stopped"
	case r.Blocks == 0:
		return "nothing to launch"
	}
	return verdict.Limit(r)
}

func notesOf(r *sim.Report) []string {
	notes := append([]string{}, r.Notes...)
	if r.Instructions > 0 && !r.Completed {
		notes = append(notes, "A fault stopped the kernel. Times are those up to the fault.")
	}
	if r.Instructions > 0 && !r.Calibrated {
		notes = append(notes, fmt.Sprintf("The timing of %s has not been compared with enough measurements.", r.Chip))
	}
	return notes
}

// limitsOfCall picks the limits that bound a call of this one's type. Where optional inputs tell them apart, as a mask
// does, it picks those with the same inputs.
func limitsOfCall(limits []sim.Limit, call *sim.CallRecord) []limitJSON {
	inputs := slices.Collect(maps.Values(call.Inputs))
	ofType, alike := []limitJSON{}, []limitJSON{}
	for _, l := range limits {
		if l.Largest == 0 || !slices.ContainsFunc(inputs, func(in sim.TensorRecord) bool { return in.DType == l.DType }) {
			continue
		}
		rule := strings.TrimSuffix(fmt.Sprintf("%s ≤ %d in %s, %s", l.Dimension, l.Largest, l.DType, l.Case), ", ")
		limit := limitJSON{rule, l.Formula, l.FormulaBytes, l.Documented}
		ofType = append(ofType, limit)
		if slices.Equal(slices.Sorted(maps.Keys(l.Call.Tensors)), slices.Sorted(maps.Keys(call.Inputs))) {
			alike = append(alike, limit)
		}
	}
	if len(alike) > 0 {
		return alike
	}
	return ofType
}
