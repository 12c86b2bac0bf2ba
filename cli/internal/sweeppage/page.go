// Package sweeppage writes a sweep's result as one HTML file with no script: for each call, a plot along whichever axis
// the reader picks (axes.go, plot.go), and the tables.
package sweeppage

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/internal/format"
)

//go:embed page.html
var layout string

type page struct {
	Op         string
	Calls      []call
	TiePercent int
}

type call struct {
	Heading, Tally, Verdict, Memory string
	Designs                         []sweep.BestDesign
	Plots                           []plot
	Passed, Failed, NotRun          table
}

type table struct {
	Columns []string
	Rows    []row
}

type row struct {
	sweep.Point
	Cells, Marks             []string
	Time, Lag, Room, Command string
}

// Write writes the page. command gives the command line that repeats a point.
func Write(w io.Writer, points []sweep.Point, command func(sweep.Point) string) error {
	t, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	view := page{TiePercent: sweep.TiePercent}
	for _, own := range sweep.ByCall(points) {
		view.Op, view.Calls = own[0].Op, append(view.Calls, newCall(own, command))
	}
	return t.Execute(w, view)
}

func newCall(points []sweep.Point, command func(sweep.Point) string) call {
	passed, notRun := sweep.Passed(points), sweep.NotRun(points)
	tableOf := func(listed []sweep.Point) table {
		t := table{Columns: sweep.Columns(listed)}
		for _, p := range listed {
			r := row{Point: p, Marks: p.Marks(len(notRun) > 0), Time: format.Microseconds(p.DurationUs), Lag: p.Behind(points[0]),
				Room: format.Grouped(p.LimitingBytes()) + " B", Command: command(p)}
			for _, name := range t.Columns {
				r.Cells = append(r.Cells, p.Choice(name))
			}
			t.Rows = append(t.Rows, r)
		}
		return t
	}
	c := call{
		Heading: sweep.Describe(points),
		Tally:   sweep.Tally(points),
		Verdict: sweep.Verdict(points),
		Memory:  strings.ToUpper(cmp.Or(points[0].Limiting, "ub")),
		Designs: sweep.BestDesigns(passed),
		Passed:  tableOf(passed),
		Failed:  tableOf(sweep.Failed(points)),
		NotRun:  tableOf(notRun),
	}
	for _, a := range axesOf(passed, c.Memory) {
		c.Plots = append(c.Plots, newPlot(passed, a))
	}
	return c
}
