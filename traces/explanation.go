package traces

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
)

// An Explanation says why a launch took as long as it did. Its lists are never null in JSON.
type Explanation struct {
	// Cycles and DurationUs are the result's. The causes add up to exactly these cycles.
	Cycles     int64   `json:"cycles"`
	DurationUs float64 `json:"duration_us"`
	// Core is the one on which the critical path ends.
	Core string `json:"core"`
	// Causes has the largest first, and Advice the largest gain.
	Causes []Cause  `json:"causes"`
	Advice []Advice `json:"advice"`

	// path has the critical path's steps in order of time, as far as the explainer's recorder kept their events.
	path []critical.Step
}

// A Cause is one reason for time on the critical path.
type Cause struct {
	// Name is such as "arithmetic", "DRAM bandwidth" or "launch".
	Name   string `json:"name"`
	Cycles int64  `json:"cycles"`
	// Lines add up to Cycles, and have the largest first.
	Lines []Line `json:"lines"`
}

// A Line is the part of a [Cause] that falls to one source line.
type Line struct {
	// At is the Site as text. It is empty for time that belongs to no line, such as the launch's.
	At     string     `json:"at"`
	Site   *diag.Site `json:"-"`
	Cycles int64      `json:"cycles"`
}

// String gives a table of the causes with their largest lines, and then the advice.
func (x *Explanation) String() string {
	if len(x.Causes) == 0 {
		return "Nothing ran, so there is no time to explain.\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Critical path: %d cycles, %.2f us, ending on %s\n", x.Cycles, x.DurationUs, x.Core)
	nameWidth := 0
	for _, c := range x.Causes {
		nameWidth = max(nameWidth, len(c.Name))
	}
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, c := range x.Causes {
		fmt.Fprintf(table, "%-*s\t%d\t%s\t%s\n", nameWidth, c.Name, c.Cycles, format.Share(x.share(c.Cycles)), x.largestLines(c))
	}
	_ = table.Flush() // a strings.Builder never fails
	if len(x.Advice) > 0 {
		b.WriteString("Advice\n")
	}
	for _, a := range x.Advice {
		if a.At != "" {
			a.Text = a.At + ": " + a.Text
		}
		if len(a.Flags) > 0 {
			a.Text += " Add " + format.ShellJoin(a.Flags)
		}
		fmt.Fprintf(&b, "  - Saves %s. %s\n", a.Saving(x.DurationUs), a.Text)
	}
	return b.String()
}

func (x *Explanation) share(cycles int64) float64 { return float64(cycles) / float64(x.Cycles) }

func (x *Explanation) largestLines(c Cause) string {
	const most, leastShare = 3, 0.001
	var b strings.Builder
	for _, line := range c.Lines[:min(most, len(c.Lines))] {
		if share := x.share(line.Cycles); line.At != "" && share >= leastShare {
			fmt.Fprintf(&b, "  %s %s", line.At, format.Share(share))
		}
	}
	return b.String()
}
