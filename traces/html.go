package traces

import (
	"errors"
	"io"
	"os"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/page"
)

// A Page is one run, for [WriteHTML]. Only the Report is required: without another field, the page lacks that part.
type Page struct {
	Report *sim.Report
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
		return errors.New("a page needs a report")
	}
	content := page.Content{
		Report:     p.Report,
		Chip:       p.Chip,
		Limits:     p.Limits,
		Command:    p.Command,
		ReadSource: p.ReadSource,
	}
	if p.ReadSource == nil {
		content.ReadSource = os.ReadFile
	}
	if p.Recorder != nil {
		content.Timeline = p.Recorder.Timeline()
	}
	if p.Profiler != nil {
		content.Profile = p.Profiler.Profile()
	}
	if p.Explanation != nil {
		p.Explanation.addTo(&content)
	}
	return page.Write(w, &content)
}

// addTo gives a page the causes in microseconds, the advice and the critical path.
func (x *Explanation) addTo(content *page.Content) {
	us := func(cycles int64) float64 { return x.share(cycles) * x.DurationUs }
	for _, cause := range x.Causes {
		shown := page.Cause{Name: cause.Name, Us: us(cause.Cycles)}
		for _, line := range cause.Lines {
			shown.Shares = append(shown.Shares, page.Share{Site: line.Site, Us: us(line.Cycles)})
		}
		content.Causes = append(content.Causes, shown)
	}
	for _, advice := range x.Advice {
		content.Advice = append(content.Advice, page.Advice{Text: advice.Text, Site: advice.Site})
	}
	content.Path = x.path
}
