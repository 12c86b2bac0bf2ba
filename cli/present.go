package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/views"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces"
)

// explained is the JSON of a launch, or of a sequence.
type explained struct {
	*sim.Report
	Explanation *traces.Explanation `json:"explanation,omitempty"`
	Launches    []explained         `json:"launches,omitempty"`
}

// asides is where all text but the report goes: out of the way of JSON.
func (a *app) asides(json bool) io.Writer {
	if json {
		return a.stderr
	}
	return a.stdout
}

func (a *app) writeExplanation(report *sim.Report, x *traces.Explanation) {
	if x != nil && report.Completed && report.Blocks > 0 {
		fmt.Fprintf(a.stdout, "\n%s\n", strings.TrimRight(x.String(), "\n"))
	}
}

func (a *app) listWritten(files *outfile.Set, watch *views.Watch, json bool) {
	if paths := files.Written(); len(paths) > 0 && !json {
		fmt.Fprintf(a.stdout, "\nWrote %s\n", strings.Join(paths, ", "))
	}
	if omitted := watch.Omitted(); omitted != "" {
		fmt.Fprintln(a.asides(json), omitted)
	}
}
