package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
)

// resultFlags say in which forms sweep and merge give the ranked points.
type resultFlags struct {
	json            bool
	top             int
	save, csv, html outfile.Flag
}

func (f *resultFlags) register(flags *pflag.FlagSet) {
	flags.IntVar(&f.top, "top", 30, "list at most `N` ranked and N failed points in the table; 0 lists all")
	flags.BoolVar(&f.json, "json", false, "print an array of reports, fastest first and failed points last")
	f.save.Register(flags, "save", "write that array to `FILE`, for diff and merge")
	f.csv.Register(flags, "csv", "write a row for each point to `FILE`")
	f.html.Register(flags, "html", "write a page with a plot of time against UB to `FILE`")
}

func (f *resultFlags) open(files *outfile.Set) error {
	if f.top < 0 {
		return fmt.Errorf("--top must be 0 or more, not %d", f.top)
	}
	return files.Open(&f.save, &f.csv, &f.html)
}

func (a *app) writeResults(points []sweep.Point, f *resultFlags) (err error) {
	if f.json {
		err = sweep.WriteJSON(a.stdout, points)
	} else if len(points) > 0 {
		a.writeRanking(points, cmp.Or(f.top, len(points)))
	}
	return errors.Join(err, a.stdout.Err(),
		f.save.Write(func(w io.Writer) error { return sweep.WriteJSON(w, points) }),
		f.csv.Write(func(w io.Writer) error { return sweep.WriteCSV(w, points) }),
		f.html.Write(func(w io.Writer) error { return sweep.WriteHTML(w, points, sweep.Describe(points), a.repeatPoint) }))
}

func (a *app) repeatPoint(p sweep.Point) string {
	op, err := a.operator(p.Op)
	if err != nil && p.Call.Source == nil || p.Senseless() {
		return ""
	}
	return a.repeatCommand(op, p.Report)
}

func (a *app) writeRanking(points []sweep.Point, top int) {
	passed := sweep.Passed(points)
	failed := sweep.Failed(points)
	notRun := sweep.NotRun(points)
	shard := ""
	if s := points[0].Shard; s.Count > 0 {
		shard = " of shard " + s.String()
	}
	best, incomplete := "best", ""
	if len(notRun) > 0 {
		best, incomplete = "best so far", fmt.Sprintf(", %s not run: %s", format.Grouped(len(notRun)), a.Bad("the sweep is incomplete"))
	}
	fmt.Fprintf(a.stdout, "%s  %s\n%s%s: %s passed, %s failed%s\n", a.Bold(points[0].Op), sweep.Describe(points),
		format.Counted(len(points), "point"), shard, format.Grouped(len(passed)), format.Grouped(len(failed)), incomplete)
	if len(passed) > 0 {
		fmt.Fprintln(a.stdout, format.OneLine(sweep.Verdict(points)))
		a.writePassed(passed, top, best)
	}
	a.writeUnranked(failed, "failed", len(passed), top)
	a.writeUnranked(notRun, "not run", len(passed)+len(failed), top)
}

// writeUnranked lists points with their reasons. They are numbered on from the rows above them.
func (a *app) writeUnranked(points []sweep.Point, heading string, above, top int) {
	if len(points) == 0 {
		return
	}
	t := a.pointTable(points[0], "#", heading)
	for i, p := range points[:min(top, len(points))] {
		t.Add(pointCells(above+i+1, p, a.Bad(format.OneLine(p.Failure)))...)
	}
	a.writePoints(t, len(points)-top)
}

func (a *app) writePassed(passed []sweep.Point, top int, best string) {
	t := a.pointTable(passed[0], "rank", "time", "behind", "UB", "bound", "")
	n := len(passed[0].Choices)
	t.Right = append(t.Right, n+1, n+2, n+3)
	for _, p := range passed[:min(top, len(passed))] {
		var marks []string
		if p.Rank == 1 {
			marks = append(marks, a.Good(best))
		} else if p.Tie {
			marks = append(marks, a.Good("tie"))
		}
		if p.Front {
			marks = append(marks, a.Accent("front"))
		}
		if p.Rank == 1 && !p.Verified {
			marks = append(marks, a.Caution("unverified"))
		}
		if !p.Calibrated {
			marks = append(marks, a.Caution("uncalibrated"))
		}
		t.Add(pointCells(p.Rank, p, format.Microseconds(p.DurationUs), p.Behind(passed[0]), format.Grouped(p.UBBytes())+" B",
			fmt.Sprintf("%s %s", p.Bound, format.Percent(p.Pipes[p.Bound].Ratio)), strings.Join(marks, ", "))...)
	}
	a.writePoints(t, len(passed)-top)
	if len(passed) > 1 {
		legend := fmt.Sprintf("tie: within %d%% of the best; front: no point beats it on time and UB together",
			sweep.TiePercent)
		fmt.Fprintf(a.stdout, "  %s\n", a.Dim(legend))
	}
}

// pointTable starts a table with a number, a column for each axis, and some more.
func (a *app) pointTable(p sweep.Point, number string, more ...string) *terminal.Table {
	t, heading := &terminal.Table{Indent: "  ", Right: []int{0}}, []string{number}
	for i, c := range p.Choices {
		heading = append(heading, c.Name)
		t.Right = append(t.Right, i+1)
	}
	t.Heading(a.Palette, append(heading, more...)...)
	return t
}

func pointCells(number int, p sweep.Point, more ...string) []string {
	cells := []string{fmt.Sprint(number)}
	for _, c := range p.Choices {
		cells = append(cells, c.Value)
	}
	return append(cells, more...)
}

func (a *app) writePoints(t *terminal.Table, hidden int) {
	fmt.Fprintln(a.stdout)
	t.Write(a.stdout)
	if hidden > 0 {
		fmt.Fprintf(a.stdout, "  and %s more; --top 0 lists all\n", format.Grouped(hidden))
	}
}
