package traces

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/page"
)

// A Page is one run, for [WriteHTML]. Only the Report is required: without another field, the page lacks that part.
type Page struct {
	Report *sim.Report
	// Operator lets the headline name the outputs that were not compared.
	Operator *sim.Operator
	// Chip gives the roofline.
	Chip *chip.Chip
	// Limits are the operator's on that chip. Those of the call's type appear in the map of UB.
	Limits []sim.Limit
	// Recorder gives the timeline and the queues' occupancy, and Profiler the cycles of each source line.
	Recorder *Recorder
	Profiler *Profiler
	// Explanation gives the causes and the advice. If its explainer had the Recorder, it also gives the critical path.
	Explanation *Explanation
	// Command is the command line that repeats the run.
	Command string
	// ReadSource gives the text of a file on a kernel's stack, for a program that carries its own source. Without it,
	// the file is read from disk.
	ReadSource func(file string) ([]byte, error)
}

// WriteHTML writes a run as one page that needs no other file and no network. A failed or refused run has a page too.
// The page quotes the kernel's source files in full, where they are at hand, and holds no path to them.
func WriteHTML(w io.Writer, p Page) error {
	if p.Report == nil {
		return errNoReport
	}
	var outputs []string
	if p.Operator != nil {
		outputs = format.OutputNames(p.Operator)
	}
	return WriteSeriesHTML(w, Series{Headline: verdict.Of(p.Report, outputs), Whole: p.Report, Launches: []Page{p}})
}

var errNoReport = errors.New("a page needs a report")

// A Headline is the first line of a page: a Word such as "PASS", its Subject, and the Rest.
type Headline = verdict.Headline

// A Series is the launches of a program or a sequence, for [WriteSeriesHTML].
type Series struct {
	Headline Headline
	// Whole has the duration, the checks and the findings of all launches together.
	Whole *sim.Report
	// Launches are in order. One with no Recorder and no Profiler is only a bar on the timeline.
	Launches []Page
	// Shown is the index of the launch that the page opens on. That one's Command and ReadSource serve for all.
	Shown int
}

// WriteSeriesHTML is [WriteHTML] for several launches, which lie end to end on one timeline.
func WriteSeriesHTML(w io.Writer, s Series) error {
	switch {
	case s.Whole == nil:
		return errNoReport
	case s.Shown < 0 || s.Shown >= len(s.Launches):
		return fmt.Errorf("a page cannot show launch %d of %d", s.Shown+1, len(s.Launches))
	}
	shown := s.Launches[s.Shown]
	content := page.Content{Headline: s.Headline, Whole: s.Whole, Shown: s.Shown, Command: shown.Command, ReadSource: shown.ReadSource}
	if content.ReadSource == nil {
		content.ReadSource = os.ReadFile
	}
	for _, p := range s.Launches {
		if p.Report == nil {
			return errNoReport
		}
		content.Launches = append(content.Launches, p.launch())
	}
	return page.Write(w, &content)
}

func (p Page) launch() page.Launch {
	launch := page.Launch{Report: p.Report, Chip: p.Chip, Limits: p.Limits}
	if p.Recorder != nil {
		launch.Timeline = p.Recorder.Timeline()
	}
	if p.Profiler != nil {
		launch.Profile = p.Profiler.Profile()
	}
	if p.Explanation != nil {
		p.Explanation.addTo(&launch)
	}
	return launch
}

// addTo gives a launch the causes, the advice and the critical path.
func (x *Explanation) addTo(launch *page.Launch) {
	for _, cause := range x.Causes {
		shown := page.Cause{Name: cause.Name, Cycles: cause.Cycles}
		for _, line := range cause.Lines {
			shown.Shares = append(shown.Shares, page.Share{Site: line.Site, Cycles: line.Cycles})
		}
		launch.Causes = append(launch.Causes, shown)
	}
	for _, advice := range x.Advice {
		launch.Advice = append(launch.Advice, page.Advice{
			Saving: advice.Saving(x.DurationUs), Text: advice.Text, Flags: advice.Flags, Site: advice.Site,
		})
	}
	launch.Path = x.path
}
