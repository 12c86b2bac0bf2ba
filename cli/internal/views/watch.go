package views

import (
	"errors"
	"io"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/sources"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/msprof"
	"github.com/aicoresim/aicoresim/traces/perfetto"
	"github.com/aicoresim/aicoresim/traces/pprof"
)

// A Watch is the listeners that follow one launch. Each is nil unless a flag needs it.
type Watch struct {
	flags       *Flags
	recorder    *traces.Recorder
	profiler    *traces.Profiler
	explainer   *traces.Explainer
	explanation *traces.Explanation
}

// Watch adds to a launch's options the listeners that the flags need.
func (f *Flags) Watch(options *sim.Options) *Watch {
	v := &Watch{flags: f}
	if f.needTimeline() {
		v.recorder, _ = traces.NewRecorder(f.record) // Open has tried it
		options.Listeners = append(options.Listeners, v.recorder)
	}
	if f.pprof.Path != "" || f.html.Path != "" {
		v.profiler = traces.NewProfiler()
		options.Listeners = append(options.Listeners, v.profiler)
	}
	if f.WantExplanation() {
		v.explainer = traces.NewExplainer(v.recorder)
		options.Listeners = append(options.Listeners, v.explainer)
	}
	return v
}

// Explanation is nil unless one is needed.
func (v *Watch) Explanation(r *sim.Report) *traces.Explanation {
	if v.explainer != nil { // which then lets go of its tape
		v.explanation, v.explainer = v.explainer.Explain(&r.Result), nil
	}
	return v.explanation
}

// Context is what the files show beside a report.
type Context struct {
	Chip        *chip.Chip
	Explanation *traces.Explanation
	// Operator and its Limits are absent for a program. Command repeats the run.
	Operator *sim.Operator
	Limits   []sim.Limit
	Command  string
}

// Write fills the files. Of a refused call there is only a page, and only if it has UB's figures to show.
func (v *Watch) Write(r *sim.Report, c Context) error {
	return v.write(r, c, func(w io.Writer) error { return traces.WriteHTML(w, v.page(r, c)) },
		func(w io.Writer) error { return perfetto.Write(w, v.recorder) })
}

func (v *Watch) page(r *sim.Report, c Context) traces.Page {
	return traces.Page{
		Report:      r,
		Operator:    c.Operator,
		Chip:        c.Chip,
		Limits:      c.Limits,
		Recorder:    v.recorder,
		Profiler:    v.profiler,
		Explanation: c.Explanation,
		Command:     c.Command,
		ReadSource:  sources.Read,
	}
}

func (v *Watch) write(r *sim.Report, c Context, page, trace func(io.Writer) error) error {
	switch {
	case r.Status == sim.StatusSuccess:
	case len(r.Diagnostics) > 0:
		return v.flags.html.Write(page)
	default:
		return nil
	}
	return errors.Join(v.flags.html.Write(page),
		v.flags.trace.Write(trace),
		v.flags.pprof.Write(func(w io.Writer) error { return pprof.Write(w, v.profiler) }),
		v.flags.basicInfo.Write(func(w io.Writer) error { return msprof.WriteOpBasicInfo(w, r.Op, c.Chip, &r.Result) }),
		v.flags.pipeUse.Write(func(w io.Writer) error { return msprof.WritePipeUtilization(w, c.Chip, &r.Result) }),
		v.flags.insight.Write(func(w io.Writer) error { return msprof.WriteInsight(w, v.recorder) }))
}

// Omitted says what the timelines leave out, if anything.
func (v *Watch) Omitted() string {
	if v.recorder == nil {
		return ""
	}
	return v.recorder.Omitted()
}
