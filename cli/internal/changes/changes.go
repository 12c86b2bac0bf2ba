// Package changes compares two reports. It lists each as named facts, section by section, and keeps those that differ.
package changes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/summary"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

// A Change is one fact in which two reports differ. A or B is nil where a report lacks it.
type Change struct {
	Section string   `json:"section"`
	Name    string   `json:"name"`
	A       any      `json:"a"`
	B       any      `json:"b"`
	Percent *float64 `json:"percent,omitempty"`
}

// PercentText gives "+1.5%", or nothing for a fact that is no quantity.
func (c Change) PercentText() string {
	if c.Percent == nil {
		return ""
	}
	return fmt.Sprintf("%+.1f%%", *c.Percent)
}

// facts are a section of a report, in order. A value is a string, or an int64 or float64 if it is a quantity.
type facts struct {
	names  []string
	values map[string]any
}

func (f *facts) add(name string, value any) {
	if value != "" {
		f.names = append(f.names, name)
		f.values[name] = value
	}
}

func addAll[V any](f *facts, prefix string, m map[string]V) {
	for _, name := range format.SortedKeys(m) {
		f.add(prefix+name, fmt.Sprint(m[name]))
	}
}

// sections are the parts of a diff. The timed ones mean nothing for a kernel that was cut short.
var sections = []struct {
	name  string
	list  func(*facts, *sim.Report)
	timed bool
}{
	{name: "call", list: callFacts},
	{name: "tiling", list: tilingFacts},
	{name: "result", list: resultFacts},
	{name: "time", list: timeFacts, timed: true},
	{name: "calls", list: stepFacts, timed: true},
	{name: "pipes", list: pipeFacts, timed: true},
	{name: "traffic", list: trafficFacts, timed: true},
	{name: "memory", list: memoryFacts},
	{name: "findings", list: findingFacts},
}

// Between lists the facts in which two reports differ, section by section.
func Between(before, after *sim.Report) []Change {
	changes := []Change{}
	for _, section := range sections {
		if section.timed && (!before.Completed || !after.Completed) {
			continue
		}
		a, b := facts{values: map[string]any{}}, facts{values: map[string]any{}}
		section.list(&a, before)
		section.list(&b, after)
		names := slices.Concat(a.names, slices.DeleteFunc(b.names, func(name string) bool { return a.values[name] != nil }))
		for _, name := range names {
			if x, y := a.values[name], b.values[name]; x != y {
				changes = append(changes, Change{section.name, name, x, y, PercentChange(quantity(x), quantity(y))})
			}
		}
	}
	return changes
}

func quantity(value any) float64 {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	}
	return math.NaN()
}

// PercentChange is nil where there is no such number.
func PercentChange(from, to float64) *float64 {
	p := math.Round(1e4*100*(to/from-1)) / 1e4
	if math.IsNaN(p) || math.IsInf(p, 0) {
		return nil
	}
	return &p
}

func callFacts(f *facts, r *sim.Report) {
	c := r.Call
	f.add("version", r.Version)
	f.add("op", r.Op)
	f.add("chip", r.Chip)
	if c.Base != r.Chip {
		f.add("base chip", c.Base)
	}
	addAll(f, "set ", c.Set)
	if c.Source != nil {
		f.add("source", c.Source.Path)
		for _, define := range c.Source.Defines {
			name, value, _ := strings.Cut(define, "=")
			f.add("define "+name, cmp.Or(value, "1"))
		}
	}
	for _, name := range format.SortedKeys(c.Inputs) {
		f.add("input "+name, format.DescribeTensor(c.Inputs[name]))
		f.add("values "+name, c.Inputs[name].Values)
	}
	addAll(f, "attr ", c.Attrs)
	if c.Cores > 0 {
		f.add("cores", fmt.Sprint(c.Cores))
	}
	f.add("l2", c.L2)
	f.add("seed", fmt.Sprint(c.Seed))
	addAll(f, "", map[string]bool{
		"timing-only":   c.TimingOnly,
		"past-limits":   c.PastLimits,
		"like-vendor":   c.LikeVendor,
		"no-checks":     c.ChecksOff,
		"warnings-fail": c.WarningsFail,
	})
	f.add("enable", strings.Join(format.Texts(c.Enable), ","))
	f.add("disable", strings.Join(format.Texts(c.Disable), ","))
}

func tilingFacts(f *facts, r *sim.Report) {
	f.add("blocks", fmt.Sprint(r.Blocks))
	addAll(f, "", r.Tune)
	f.add("workspace, B", int64(r.WorkspaceBytes))
	if r.Tiling == nil {
		return
	}
	f.add("key", fmt.Sprint(r.Tiling.Key))
	for _, field := range r.Tiling.Fields {
		if value := strings.Join(strings.Fields(string(field.Value)), ""); f.values[field.Name] == nil { // else it was tuned
			f.add(field.Name, value)
		}
	}
}

func resultFacts(f *facts, r *sim.Report) {
	verdict := "passed"
	if r.Status != sim.StatusSuccess {
		verdict = fmt.Sprintf("refused with %d", r.Status)
	} else if r.Err() != nil || !r.Completed {
		verdict = "failed"
	}
	f.add("verdict", verdict)
	for _, c := range r.Comparisons {
		f.add(fmt.Sprintf("%s: mismatches with %s", c.Output, c.Against), int64(c.Result.Mismatches))
	}
}

func stepFacts(f *facts, r *sim.Report) {
	for _, launch := range r.Launches {
		f.add(launch.Step+", us", launch.DurationUs)
	}
}

func timeFacts(f *facts, r *sim.Report) {
	f.add("duration, us", r.DurationUs)
	f.add("cycles", r.Cycles)
	f.add("instructions", r.Instructions)
	f.add("bound", r.Bound)
	if r.RooflineUs > 0 { // an old report has none
		f.add("roofline, us", r.RooflineUs)
		f.add("bottleneck", string(r.Bottleneck))
	}
	f.add("calibrated", fmt.Sprint(r.Calibrated))
}

func pipeFacts(f *facts, r *sim.Report) {
	for p := range isa.All {
		f.add(sim.PipeKey(p)+" busy, us", r.Pipes[sim.PipeKey(p)].BusyUs)
	}
}

func trafficFacts(f *facts, r *sim.Report) {
	f.add("GM read, B", r.Traffic.ReadBytes)
	f.add("GM written, B", r.Traffic.WriteBytes)
	f.add("L2 hits, B", r.Traffic.L2HitBytes)
	f.add("DRAM, B", r.Traffic.DRAMBytes)
}

func memoryFacts(f *facts, r *sim.Report) {
	for _, key := range summary.MemoryOrder {
		use, ok := r.Memory[key]
		if !ok {
			continue
		}
		name := strings.ToUpper(key)
		f.add(name+" reserved, B", int64(use.PeakBytes))
		for _, b := range use.Buffers {
			f.add(f.unique(name+" "+b.Name), fmt.Sprintf("%d x %s B", b.Count, format.Grouped(b.Bytes)))
		}
	}
}

// findingFacts names a finding by its kind and not by its line, which any edit above it moves.
func findingFacts(f *facts, r *sim.Report) {
	if len(r.Diagnostics) == 0 {
		f.add("refusal", r.Refusal)
	}
	for _, d := range r.Diagnostics {
		f.add(f.unique(fmt.Sprintf("%s[%s]", d.Severity, d.Kind)), fmt.Sprintf("%s (%s)", d.Message, cmp.Or(d.At, "no line")))
	}
}

// unique numbers a name that is taken.
func (f *facts) unique(name string) string {
	numbered := name
	for n := 2; f.values[numbered] != nil; n++ {
		numbered = fmt.Sprintf("%s %d", name, n)
	}
	return numbered
}
