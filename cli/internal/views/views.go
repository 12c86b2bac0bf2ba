// Package views has the flags that show where a launch's time went, such as --explain, --html and --pprof.
//
// A command registers the [Flags], calls [Flags.Open] before its work, and gets a [Watch] for each launch that it may
// show. It calls [Watch.Write] if there is one launch, and otherwise hands each to a [Series].
package views

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/traces"
)

// Flags are the flags that show where a run's time went.
type Flags struct {
	// Explain asks for the explanation to be printed.
	Explain            bool
	trace, html, pprof outfile.Flag
	msprof             string
	record             traces.RecordOptions

	basicInfo, pipeUse, insight outfile.Flag // the files in msprof
}

// Register adds the flags to a command.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.BoolVar(&f.Explain, "explain", false, "split the time by cause and source line, and give advice")
	f.html.Register(flags, "html", "write a page with the timeline, the memories and the source to `FILE`")
	f.trace.Register(flags, "trace", "write a timeline for ui.perfetto.dev to `FILE`")
	f.pprof.Register(flags, "pprof", "write cycles by source line to `FILE`, for pprof")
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

func (f *Flags) needTimeline() bool { return f.trace.Path != "" || f.html.Path != "" || f.msprof != "" }

// WantExplanation reports whether one will be printed, or be on a page.
func (f *Flags) WantExplanation() bool { return f.Explain || f.html.Path != "" }

// WantFiles reports whether a file was asked for.
func (f *Flags) WantFiles() bool { return f.needTimeline() || f.pprof.Path != "" }

// Open checks the flags and opens the files.
func (f *Flags) Open(files *outfile.Set) error {
	if f.record.MaxEvents < 1 {
		return fmt.Errorf("--trace-events must be 1 or more, not %d", f.record.MaxEvents)
	}
	if !f.needTimeline() && (len(f.record.Cores) > 0 || f.record.FromUs+f.record.ToUs > 0) {
		return errors.New("--trace-cores and --trace-window need --trace, --html or --msprof")
	}
	if _, err := traces.NewRecorder(f.record); err != nil {
		return fmt.Errorf("--trace-cores or --trace-window: %w", err)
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
