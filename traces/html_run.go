package traces

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A pageRun is all of a page's data but the timeline. viewer/types.js describes the fields.
type pageRun struct {
	*pageSource
	Report       *sim.Report      `json:"report"`
	Command      string           `json:"command"`
	Comparisons  []string         `json:"comparisons"`
	Pipes        []pagePipe       `json:"pipes"`
	Roofs        *pageRoofs       `json:"roofs"`
	Limits       []pageLimit      `json:"limits"`
	FindingLines [][]int          `json:"findingLines"`
	BufferLines  map[string][]int `json:"bufferLines"`
	Causes       []pageCause      `json:"causes"`
	Advice       []pageAdvice     `json:"advice"`
}

type pagePipe struct {
	Pipe isa.Pipe `json:"pipe"`
	// Cores is a kind of core, or empty for all.
	Cores string `json:"cores"`
	sim.PipeUse
}

type pageRoofs struct {
	DRAMGBps   float64 `json:"dramGBps"`
	L2GBps     float64 `json:"l2GBps"`
	CubeGops   float64 `json:"cubeGops"`
	VectorGops float64 `json:"vectorGops"`
}

type pageLimit struct {
	Rule       string `json:"rule"`
	Formula    string `json:"formula"`
	Bytes      int    `json:"bytes"`
	Documented bool   `json:"documented"`
}

type pageCause struct {
	Name  string      `json:"name"`
	Us    float64     `json:"us"`
	Lines []pageShare `json:"lines"`
}

type pageShare struct {
	Line int     `json:"line"`
	Us   float64 `json:"us"`
}

type pageAdvice struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}

func newPageRun(p *Page, source *pageSource) *pageRun {
	run := &pageRun{pageSource: source, Report: p.Report, Command: p.Command, Comparisons: []string{},
		Pipes: pipesOf(&p.Report.Result), Limits: limitsOfCall(p.Limits, &p.Report.Call),
		FindingLines: [][]int{}, BufferLines: map[string][]int{}, Causes: []pageCause{}, Advice: []pageAdvice{}}
	for _, c := range p.Report.Comparisons {
		run.Comparisons = append(run.Comparisons, fmt.Sprintf("%s against the %s values: %s", c.Output, c.Against, c.Result))
	}
	if p.Chip != nil {
		run.Roofs = roofsOf(p.Chip)
	}
	if p.Profiler != nil {
		source.addProfile(p.Profiler)
	}
	if p.Explanation != nil {
		run.addExplanation(p.Explanation)
	}
	run.linkReport()
	source.addCallers(p.Profiler)
	return run
}

// linkReport finds the lines of the findings and the buffers, whose sites a report's JSON leaves out.
func (run *pageRun) linkReport() {
	for _, f := range run.Report.Diagnostics {
		lines := []int{run.lineOf(f.Site)}
		for _, related := range f.Related {
			lines = append(lines, run.lineOf(related.Site))
		}
		run.FindingLines = append(run.FindingLines, lines)
	}
	for _, memory := range slices.Sorted(maps.Keys(run.Report.Memory)) {
		for _, b := range run.Report.Memory[memory].Buffers {
			run.BufferLines[memory] = append(run.BufferLines[memory], run.lineOf(b.Site))
		}
	}
}

func (run *pageRun) addExplanation(x *Explanation) {
	us := func(cycles int64) float64 { return x.share(cycles) * x.DurationUs }
	for _, c := range x.Causes {
		cause := pageCause{Name: c.Name, Us: us(c.Cycles), Lines: []pageShare{}}
		for _, l := range c.Lines {
			share := pageShare{run.lineOf(l.Site), us(l.Cycles)}
			if cause.Lines = append(cause.Lines, share); share.Line != noLine {
				run.Lines[share.Line].CriticalUs += share.Us
			}
		}
		run.Causes = append(run.Causes, cause)
	}
	for _, a := range x.Advice {
		run.Advice = append(run.Advice, pageAdvice{a.Text, run.lineOf(a.Site)})
	}
}

// pipesOf lists the pipes that had work. A mixed kernel's two kinds of core stay apart: their mean describes neither.
func pipesOf(r *sim.Result) []pagePipe {
	pipes := []pagePipe{}
	add := func(cores string, use func(isa.Pipe) sim.PipeUse) {
		for _, p := range flowOrder {
			if use(p).BusyUs > 0 {
				pipes = append(pipes, pagePipe{p, cores, use(p)})
			}
		}
	}
	if !isMixed(r) {
		add("", func(p isa.Pipe) sim.PipeUse { return r.Pipes[sim.PipeKey(p)] })
		return pipes
	}
	for _, kind := range []isa.CoreKind{isa.AIC, isa.AIV} {
		add(kind.String(), func(p isa.Pipe) sim.PipeUse { return meanUse(r, kind, p) })
	}
	return pipes
}

func meanUse(r *sim.Result, kind isa.CoreKind, p isa.Pipe) sim.PipeUse {
	var busyUs, timeUs, cores float64
	for _, c := range r.Cores {
		if c.Core.Kind == kind {
			busyUs, timeUs, cores = busyUs+c.BusyUs[p], timeUs+c.TimeUs, cores+1
		}
	}
	return sim.PipeUse{BusyUs: busyUs / cores, Ratio: busyUs / timeUs}
}

// roofsOf gives the whole chip's rates. The peaks are those of float16, with one vector repeat a cycle.
func roofsOf(c *chip.Chip) *pageRoofs {
	ghz := float64(c.FreqMHz) / 1e3
	return &pageRoofs{
		DRAMGBps:   c.Timing.DRAMBudgetGBps,
		L2GBps:     c.Timing.L2BudgetBpc * float64(c.AICores) * ghz,
		CubeGops:   c.PeakCubeFLOPS() / 1e9,
		VectorGops: float64(c.VectorCores()*isa.RepeatBytes/tensor.Float16.Size()) * ghz,
	}
}

// limitsOfCall picks the limits that bound a call of this one's type. Where optional inputs tell them apart, as a mask
// does, it picks those with the same inputs.
func limitsOfCall(limits []sim.Limit, call *sim.CallRecord) []pageLimit {
	inputs := slices.Collect(maps.Values(call.Inputs))
	ofType, alike := []pageLimit{}, []pageLimit{}
	for _, l := range limits {
		if l.Largest == 0 || !slices.ContainsFunc(inputs, func(in sim.TensorRecord) bool { return in.DType == l.DType }) {
			continue
		}
		rule := strings.TrimSuffix(fmt.Sprintf("%s ≤ %d in %s, %s", l.Dimension, l.Largest, l.DType, l.Case), ", ")
		limit := pageLimit{rule, l.Formula, l.FormulaBytes, l.Documented}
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

// A pageVerdict sums a run up. Its Level is "good", "warning" or "error".
type pageVerdict struct{ Level, Text string }

func verdictOf(r *sim.Report) pageVerdict {
	var finding *diag.Finding
	switch err := r.Err(); {
	case r.Status != sim.StatusSuccess:
		return pageVerdict{"error", fmt.Sprint("Refused: ", r.Status)}
	case errors.As(err, &finding):
		return pageVerdict{"error", fmt.Sprint("Failed: ", finding.Kind)}
	case err != nil:
		return pageVerdict{"error", "Failed: wrong values"}
	}
	values := ", values not compared"
	if len(r.Comparisons) > 0 {
		values = ", values verified"
	}
	switch {
	case len(r.Diagnostics) > 0:
		return pageVerdict{"warning", "Passed with warnings" + values}
	case r.Call.ChecksOff:
		return pageVerdict{"good", "Ran with checks off" + values}
	}
	return pageVerdict{"good", "No findings" + values}
}
