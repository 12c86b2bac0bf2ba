// Package views has the flags that show where a launch's time went, such as --explain, --html and --pprof.
//
// A command registers the [Flags], calls [Flags.Open] before the launch to get the listeners that they need, and calls
// [Flags.Write] with its report.
package views

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/sources"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/msprof"
	"github.com/aicoresim/aicoresim/traces/perfetto"
	"github.com/aicoresim/aicoresim/traces/pprof"
)

// Flags are the flags that show where a run's time went, and the listeners that they need.
type Flags struct {
	// Explain asks for the explanation to be printed.
	Explain            bool
	trace, html, pprof outfile.Flag
	msprof             string
	record             traces.RecordOptions

	basicInfo, pipeUse, insight outfile.Flag // the files in msprof
	recorder                    *traces.Recorder
	profiler                    *traces.Profiler
	explainer                   *traces.Explainer
}

// Register adds the flags to a command.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.Explain, "explain", false, "split the time by cause and source line, and give advice")
	f.html.Register(flags, "html", "write a page with the timeline, the memories and the source to `FILE`")
	f.trace.Register(flags, "trace", "write a timeline for ui.perfetto.dev to `FILE`")
	f.pprof.Register(flags, "pprof", "write cycles by source line to `FILE`, for go tool pprof")
	flags.StringVar(&f.msprof, "msprof", "", "write the vendor profiler's CSVs and Insight's trace.json into `DIR`")
	flags.StringSliceVar(&f.record.Cores, "trace-cores", nil, "keep only this `LIST` of cores in timelines, such as aic0,aiv1")
	flags.Func("trace-window", "keep only the microseconds `FROM:TO` in timelines; either may be left out", f.setWindow)
	flags.IntVar(&f.record.MaxEvents, "trace-events", traces.DefaultMaxEvents, "keep at most `N` instructions in timelines")
}

func (f *Flags) setWindow(text string) error {
	from, to, ok := strings.Cut(text, ":")
	var errFrom, errTo error
	if from != "" {
		f.record.FromUs, errFrom = strconv.ParseFloat(from, 64)
	}
	if to != "" {
		f.record.ToUs, errTo = strconv.ParseFloat(to, 64)
	}
	if !ok || errFrom != nil || errTo != nil || !(f.record.FromUs >= 0) || to != "" && !(f.record.ToUs > f.record.FromUs) {
		return errors.New("it must be FROM:TO in microseconds, the earlier first, such as 10:25")
	}
	return nil
}

// Open opens the files, and adds to a launch's options the listeners that fill them.
func (f *Flags) Open(files *outfile.Set, options *sim.Options) (err error) {
	if f.record.MaxEvents < 1 {
		return fmt.Errorf("--trace-events must be 1 or more, not %d", f.record.MaxEvents)
	}
	if f.trace.Path != "" || f.html.Path != "" || f.msprof != "" {
		f.recorder, err = traces.NewRecorder(f.record)
		if err != nil {
			return fmt.Errorf("--trace-cores or --trace-window: %w", err)
		}
		options.Listeners = append(options.Listeners, f.recorder)
	} else if len(f.record.Cores) > 0 || f.record.FromUs+f.record.ToUs > 0 {
		return errors.New("--trace-cores and --trace-window need --trace, --html or --msprof")
	}
	if f.pprof.Path != "" || f.html.Path != "" {
		f.profiler = traces.NewProfiler()
		options.Listeners = append(options.Listeners, f.profiler)
	}
	if f.Explain || f.html.Path != "" {
		f.explainer = traces.NewExplainer(f.recorder)
		options.Listeners = append(options.Listeners, f.explainer)
	}
	if f.msprof != "" {
		if err := files.MakeFolder(f.msprof); err != nil {
			return fmt.Errorf("--msprof: %w", err)
		}
		file := func(name string) outfile.Flag {
			return outfile.Flag{Name: "msprof", Path: filepath.Join(f.msprof, name)}
		}
		f.basicInfo, f.pipeUse, f.insight = file("OpBasicInfo.csv"), file("PipeUtilization.csv"), file("trace.json")
	}
	return files.Open(&f.trace, &f.html, &f.pprof, &f.basicInfo, &f.pipeUse, &f.insight)
}

// Explanation is nil unless one is needed.
func (f *Flags) Explanation(r *sim.Report) *traces.Explanation {
	if f.explainer == nil {
		return nil
	}
	return f.explainer.Explain(&r.Result)
}

// Write fills the files. Of a refused call there is only a page, and only if it has UB's figures to show.
func (f *Flags) Write(op *sim.Operator, c *chip.Chip, r *sim.Report, x *traces.Explanation, command string) error {
	page := func(w io.Writer) error {
		p := traces.Page{
			Report:      r,
			Chip:        c,
			Recorder:    f.recorder,
			Profiler:    f.profiler,
			Explanation: x,
			Command:     command,
			ReadSource:  sources.Read,
		}
		if op.Limits != nil {
			p.Limits = op.Limits(c)
		}
		return traces.WriteHTML(w, p)
	}
	switch {
	case r.Status == sim.StatusSuccess:
	case len(r.Diagnostics) > 0:
		return f.html.Write(page)
	default:
		return nil
	}
	return errors.Join(f.html.Write(page),
		f.trace.Write(func(w io.Writer) error { return perfetto.Write(w, f.recorder) }),
		f.pprof.Write(func(w io.Writer) error { return pprof.Write(w, f.profiler) }),
		f.basicInfo.Write(func(w io.Writer) error { return msprof.WriteOpBasicInfo(w, r.Op, c, &r.Result) }),
		f.pipeUse.Write(func(w io.Writer) error { return msprof.WritePipeUtilization(w, c, &r.Result) }),
		f.insight.Write(func(w io.Writer) error { return msprof.WriteInsight(w, f.recorder) }))
}

// Omitted says what the timelines leave out, if anything.
func (f *Flags) Omitted() string {
	if f.recorder == nil {
		return ""
	}
	return f.recorder.Omitted()
}
