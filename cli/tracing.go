package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/msprof"
	"github.com/aicoresim/aicoresim/traces/perfetto"
	"github.com/aicoresim/aicoresim/traces/pprof"
)

// tracing has the flags that show where a run's time went, and the listeners that they need.
type tracing struct {
	explain            bool
	trace, html, pprof outputFlag
	msprof             string
	record             traces.RecordOptions

	basicInfo, pipeUse, insight outputFlag // the files in msprof
	recorder                    *traces.Recorder
	profiler                    *traces.Profiler
	explainer                   *traces.Explainer
}

func (t *tracing) register(flags *pflag.FlagSet) {
	flags.BoolVar(&t.explain, "explain", false, "split the time by cause and source line, and give advice")
	t.html.register(flags, "html", "write a page with the timeline, the memories and the source to `FILE`")
	t.trace.register(flags, "trace", "write a timeline for ui.perfetto.dev to `FILE`")
	t.pprof.register(flags, "pprof", "write cycles by source line to `FILE`, for go tool pprof")
	flags.StringVar(&t.msprof, "msprof", "", "write the vendor profiler's CSVs and Insight's trace.json into `DIR`")
	flags.StringSliceVar(&t.record.Cores, "trace-cores", nil, "keep only this `LIST` of cores in timelines, such as aic0,aiv1")
	flags.Func("trace-window", "keep only the microseconds `FROM:TO` in timelines; either may be left out", t.setWindow)
	flags.IntVar(&t.record.MaxEvents, "trace-events", traces.DefaultMaxEvents, "keep at most `N` instructions in timelines")
}

func (t *tracing) setWindow(text string) error {
	from, to, ok := strings.Cut(text, ":")
	var errFrom, errTo error
	if from != "" {
		t.record.FromUs, errFrom = strconv.ParseFloat(from, 64)
	}
	if to != "" {
		t.record.ToUs, errTo = strconv.ParseFloat(to, 64)
	}
	if !ok || errFrom != nil || errTo != nil || !(t.record.FromUs >= 0) || to != "" && !(t.record.ToUs > t.record.FromUs) {
		return errors.New("it must be FROM:TO in microseconds, the earlier first, such as 10:25")
	}
	return nil
}

// open opens the files, and adds to the job the listeners that fill them.
func (t *tracing) open(files *outputs, job *sim.Job) (err error) {
	if t.record.MaxEvents < 1 {
		return fmt.Errorf("--trace-events must be 1 or more, not %d", t.record.MaxEvents)
	}
	if t.trace.path != "" || t.html.path != "" || t.msprof != "" {
		if t.recorder, err = traces.NewRecorder(t.record); err != nil {
			return fmt.Errorf("--trace-cores or --trace-window: %w", err)
		}
		job.Listeners = append(job.Listeners, t.recorder)
	} else if len(t.record.Cores) > 0 || t.record.FromUs+t.record.ToUs > 0 {
		return errors.New("--trace-cores and --trace-window need --trace, --html or --msprof")
	}
	if t.pprof.path != "" || t.html.path != "" {
		t.profiler = traces.NewProfiler()
		job.Listeners = append(job.Listeners, t.profiler)
	}
	if t.explain || t.html.path != "" {
		t.explainer = traces.NewExplainer(t.recorder)
		job.Listeners = append(job.Listeners, t.explainer)
	}
	if t.msprof != "" {
		if err := files.makeFolder(t.msprof); err != nil {
			return fmt.Errorf("--msprof: %w", err)
		}
		file := func(name string) outputFlag { return outputFlag{flag: "msprof", path: filepath.Join(t.msprof, name)} }
		t.basicInfo, t.pipeUse, t.insight = file("OpBasicInfo.csv"), file("PipeUtilization.csv"), file("trace.json")
	}
	return files.open(&t.trace, &t.html, &t.pprof, &t.basicInfo, &t.pipeUse, &t.insight)
}

// explanation is nil unless one is needed.
func (t *tracing) explanation(r *sim.Report) *traces.Explanation {
	if t.explainer == nil {
		return nil
	}
	return t.explainer.Explain(&r.Result)
}

// write fills the files. Of a refused call there is only a page, and only if it has UB's figures to show.
func (t *tracing) write(op *sim.Operator, c *chip.Chip, r *sim.Report, x *traces.Explanation, command string) error {
	page := func(w io.Writer) error {
		p := traces.Page{Report: r, Chip: c, Recorder: t.recorder, Profiler: t.profiler, Explanation: x,
			Command: command, ReadSource: readSource}
		if op.Limits != nil {
			p.Limits = op.Limits(c)
		}
		return traces.WriteHTML(w, p)
	}
	switch {
	case r.Status == sim.StatusSuccess:
	case len(r.Diagnostics) > 0:
		return t.html.write(page)
	default:
		return nil
	}
	return errors.Join(t.html.write(page),
		t.trace.write(func(w io.Writer) error { return perfetto.Write(w, t.recorder) }),
		t.pprof.write(func(w io.Writer) error { return pprof.Write(w, t.profiler) }),
		t.basicInfo.write(func(w io.Writer) error { return msprof.WriteOpBasicInfo(w, r.Op, c, &r.Result) }),
		t.pipeUse.write(func(w io.Writer) error { return msprof.WritePipeUtilization(w, c, &r.Result) }),
		t.insight.write(func(w io.Writer) error { return msprof.WriteInsight(w, t.recorder) }))
}

// omitted says what the timelines leave out, if anything.
func (t *tracing) omitted() string {
	if t.recorder == nil {
		return ""
	}
	return t.recorder.Omitted()
}
