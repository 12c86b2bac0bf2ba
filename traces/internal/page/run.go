package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces/internal/record"
)

// A runJSON is all of a page's data but the timeline. viewer/types.js describes the fields.
type runJSON struct {
	*sourceJSON
	Report       *sim.Report      `json:"report"`
	Command      string           `json:"command"`
	Comparisons  []string         `json:"comparisons"`
	Pipes        []pipeJSON       `json:"pipes"`
	Roofs        *roofsJSON       `json:"roofs"`
	Limits       []limitJSON      `json:"limits"`
	FindingLines [][]int          `json:"findingLines"`
	BufferLines  map[string][]int `json:"bufferLines"`
	Causes       []causeJSON      `json:"causes"`
	Advice       []adviceJSON     `json:"advice"`
}

type pipeJSON struct {
	Pipe isa.Pipe `json:"pipe"`
	// Cores is a kind of core, or empty for all.
	Cores string `json:"cores"`
	sim.PipeUse
}

type roofsJSON struct {
	DRAMGBps   float64 `json:"dramGBps"`
	L2GBps     float64 `json:"l2GBps"`
	CubeGops   float64 `json:"cubeGops"`
	VectorGops float64 `json:"vectorGops"`
}

type limitJSON struct {
	Rule       string `json:"rule"`
	Formula    string `json:"formula"`
	Bytes      int    `json:"bytes"`
	Documented bool   `json:"documented"`
}

type causeJSON struct {
	Name  string      `json:"name"`
	Us    float64     `json:"us"`
	Lines []shareJSON `json:"lines"`
}

type shareJSON struct {
	Line int     `json:"line"`
	Us   float64 `json:"us"`
}

type adviceJSON struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}

func newRunJSON(p *Content, source *sourceJSON) *runJSON {
	run := &runJSON{
		sourceJSON:   source,
		Report:       p.Report,
		Command:      p.Command,
		Comparisons:  []string{},
		Pipes:        pipesOf(&p.Report.Result),
		Limits:       limitsOfCall(p.Limits, &p.Report.Call),
		FindingLines: [][]int{},
		BufferLines:  map[string][]int{},
		Causes:       []causeJSON{},
		Advice:       []adviceJSON{},
	}
	for _, c := range p.Report.Comparisons {
		run.Comparisons = append(run.Comparisons, fmt.Sprintf("%s against the %s values: %s", c.Output, c.Against, c.Result))
	}
	if p.Chip != nil {
		run.Roofs = roofsOf(p.Chip)
	}
	if p.Profile != nil {
		source.addProfile(p.Profile)
	}
	run.addExplanation(p.Causes, p.Advice)
	run.linkReport()
	source.addCallers(p.Profile)
	return run
}

// linkReport finds the lines of the findings and the buffers, whose sites a report's JSON leaves out.
func (run *runJSON) linkReport() {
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

func (run *runJSON) addExplanation(causes []Cause, advice []Advice) {
	for _, c := range causes {
		cause := causeJSON{Name: c.Name, Us: c.Us, Lines: []shareJSON{}}
		for _, l := range c.Shares {
			share := shareJSON{run.lineOf(l.Site), l.Us}
			cause.Lines = append(cause.Lines, share)
			if share.Line != noLine {
				run.Lines[share.Line].CriticalUs += share.Us
			}
		}
		run.Causes = append(run.Causes, cause)
	}
	for _, a := range advice {
		run.Advice = append(run.Advice, adviceJSON{a.Text, run.lineOf(a.Site)})
	}
}

// pipesOf lists the pipes that had work. A mixed kernel's two kinds of core stay apart: their mean describes neither.
func pipesOf(r *sim.Result) []pipeJSON {
	pipes := []pipeJSON{}
	add := func(cores string, use func(isa.Pipe) sim.PipeUse) {
		for _, p := range record.FlowOrder {
			if use(p).BusyUs > 0 {
				pipes = append(pipes, pipeJSON{p, cores, use(p)})
			}
		}
	}
	if !record.IsMixed(r) {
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
			busyUs += c.BusyUs[p]
			timeUs += c.TimeUs
			cores++
		}
	}
	return sim.PipeUse{BusyUs: busyUs / cores, Ratio: busyUs / timeUs}
}

// roofsOf gives the whole chip's rates. The peaks are those of float16, with one vector repeat a cycle.
func roofsOf(c *chip.Chip) *roofsJSON {
	ghz := float64(c.FreqMHz) / 1e3
	return &roofsJSON{
		DRAMGBps:   c.Timing.DRAMBudgetGBps,
		L2GBps:     c.Timing.L2BudgetBpc * float64(c.AICores) * ghz,
		CubeGops:   c.PeakCubeFLOPS() / 1e9,
		VectorGops: float64(c.VectorCores()*isa.RepeatBytes/tensor.Float16.Size()) * ghz,
	}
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
