package views

import (
	"cmp"
	"io"
	"slices"

	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/perfetto"
)

// mostOnPage is how many launches a page has in detail, beside the one that is shown.
const mostOnPage = 100

// A Series follows the launches of a program or a sequence. The page and the Perfetto timeline have all of them, and the other views show one.
type Series struct {
	flags   *Flags
	reports []*sim.Report
	// shown has the launch that outranks all others so far. others are those that the page has in detail too.
	shown  watched
	others []watched
}

type watched struct {
	*Watch
	index int
}

// Series starts one.
func (f *Flags) Series() *Series { return &Series{flags: f} }

// Add takes each launch as it ends, with its watch if it had one.
func (s *Series) Add(r *sim.Report, watch *Watch) {
	launch := watched{watch, len(s.reports)}
	s.reports = append(s.reports, r)
	if shown, _ := s.Shown(); watch != nil && launches.Outranks(r, shown) {
		launch, s.shown = s.shown, launch
	}
	if launch.Watch != nil && s.flags.html.Path+s.flags.trace.Path != "" && len(s.others) < mostOnPage {
		s.others = append(s.others, launch)
		launch.Explanation(s.reports[launch.index]) // now, so that no tape is kept
		s.shareEvents()
	}
}

// shareEvents halves the largest timelines, until all but the shown one together are within the flag's bound.
func (s *Series) shareEvents() {
	for {
		total := 0
		for _, launch := range s.others {
			total += launch.recorder.Events()
		}
		if total <= s.flags.record.MaxEvents {
			return
		}
		largest := slices.MaxFunc(s.others, func(a, b watched) int { return cmp.Compare(a.recorder.Events(), b.recorder.Events()) })
		largest.recorder.Shrink(largest.recorder.Events() / 2)
	}
}

// Shown gives the first launch that failed, or else the longest, of those with a watch. Both are nil if none had one.
func (s *Series) Shown() (*sim.Report, *Watch) {
	if s.shown.Watch == nil {
		return nil, nil
	}
	return s.reports[s.shown.index], s.shown.Watch
}

// Write fills the files, if there is a launch to show. whole stands for all launches, and c is the shown one's.
func (s *Series) Write(headline traces.Headline, whole *sim.Report, c Context) error {
	shown, watch := s.Shown()
	return watch.write(shown, c, func(w io.Writer) error {
		pages := make([]traces.Page, len(s.reports))
		for i, r := range s.reports {
			pages[i].Report = r
		}
		for _, launch := range s.others {
			r := s.reports[launch.index]
			pages[launch.index] = launch.page(r, Context{Chip: c.Chip, Explanation: launch.Explanation(r)})
		}
		pages[s.shown.index] = watch.page(shown, c)
		return traces.WriteSeriesHTML(w, traces.Series{Headline: headline, Whole: whole, Launches: pages, Shown: s.shown.index})
	}, s.writeTrace)
}

func (s *Series) writeTrace(w io.Writer) error {
	all := make([]perfetto.Launch, len(s.reports))
	for i, r := range s.reports {
		all[i] = perfetto.Launch{Name: cmp.Or(r.Step, r.Op), DurationUs: r.DurationUs}
	}
	for _, launch := range append(s.others, s.shown) {
		all[launch.index].Recorder = launch.recorder
	}
	return perfetto.WriteSeries(w, all)
}
