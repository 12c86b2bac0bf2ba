package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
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
	} else {
		a.writeRankings(points, cmp.Or(f.top, len(points)))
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

// writeRankings gives a table for each call. Rows are numbered as in the whole result, for diff.
func (a *app) writeRankings(points []sweep.Point, top int) {
	rows := map[int]int{}
	for i, p := range points {
		rows[p.Number] = i + 1
	}
	for i, call := range sweep.ByCall(points) {
		if i > 0 {
			fmt.Fprintln(a.stdout)
		}
		a.writeRanking(call, rows, top)
		a.writeBestDesigns(sweep.Passed(call))
	}
}

// writeBestDesigns ends with the flags of each search's best design.
func (a *app) writeBestDesigns(passed []sweep.Point) {
	var shown []int
	for _, best := range passed {
		if best.Search == 0 || slices.Contains(shown, best.Search) {
			continue
		}
		shown = append(shown, best.Search)
		text := "The best design"
		if slices.ContainsFunc(passed, func(p sweep.Point) bool { return p.Search != best.Search }) {
			text += " on " + strings.Join(append([]string{best.Chip}, format.Assignments(best.Call.Set)...), ", ")
		}
		text += " takes " + a.Bold(format.Microseconds(best.DurationUs))
		switch i := slices.IndexFunc(passed, func(p sweep.Point) bool { return p.Default && p.Search == best.Search }); {
		case i >= 0 && passed[i].DurationUs == best.DurationUs:
			text += ", as the default does"
		case i >= 0:
			text += fmt.Sprintf(", %s less than the default", format.Share(1-best.DurationUs/passed[i].DurationUs))
		}
		if flags := best.AllFlags(); len(flags) > 0 {
			fmt.Fprintf(a.stdout, "\n%s. Its flags:\n  %s\n", text, format.ShellJoin(flags))
		} else {
			fmt.Fprintf(a.stdout, "\n%s, and needs no flags.\n", text)
		}
	}
}

func (a *app) writeRanking(points []sweep.Point, rows map[int]int, top int) {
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
		a.writePassed(passed, rows, top, best)
	}
	a.writeUnranked(failed, "failed", rows, top)
	a.writeUnranked(notRun, "not run", rows, top)
}

// writeUnranked lists points with their reasons.
func (a *app) writeUnranked(points []sweep.Point, heading string, rows map[int]int, top int) {
	if len(points) == 0 {
		return
	}
	listed := points[:min(top, len(points))]
	axes := axesOf(listed)
	t := a.pointTable(axes, "#", heading)
	for _, p := range listed {
		t.Add(pointCells(rows[p.Number], p, axes, a.Bad(format.OneLine(p.Failure)))...)
	}
	a.writePoints(t, len(points)-top)
}

func (a *app) writePassed(passed []sweep.Point, rows map[int]int, top int, best string) {
	number, limiting := "rank", strings.ToUpper(passed[0].Limiting)
	if passed[0].CallNumber > 0 {
		number = "#"
	}
	listed := passed[:min(top, len(passed))]
	axes := axesOf(listed)
	t, n := a.pointTable(axes, number, "time", "behind", limiting, "bound", ""), len(axes)
	t.Right = append(t.Right, n+1, n+2, n+3)
	for _, p := range listed {
		var marks []string
		if p.Rank == 1 {
			marks = append(marks, a.Good(best))
		} else if p.Tie {
			marks = append(marks, a.Good("tie"))
		}
		if p.Front {
			marks = append(marks, a.Accent("front"))
		}
		if p.Default {
			marks = append(marks, "default")
		}
		if p.Rank == 1 && !p.Verified {
			marks = append(marks, a.Caution("unverified"))
		}
		if !p.Calibrated {
			marks = append(marks, a.Caution("uncalibrated"))
		}
		t.Add(pointCells(rows[p.Number], p, axes, format.Microseconds(p.DurationUs), p.Behind(passed[0]), format.Grouped(p.LimitingBytes())+" B",
			fmt.Sprintf("%s %s", p.Bound, format.Percent(p.Pipes[p.Bound].Ratio)), strings.Join(marks, ", "))...)
	}
	a.writePoints(t, len(passed)-top)
	if len(passed) > 1 {
		legend := fmt.Sprintf("tie: within %d%% of the best; front: no point beats it on time and %s together",
			sweep.TiePercent, limiting)
		fmt.Fprintf(a.stdout, "  %s\n", a.Dim(legend))
	}
}

// axesOf leaves out those that the heading has. A search has many, so it also leaves out those on which the points agree.
func axesOf(points []sweep.Point) (names []string) {
	for _, p := range points {
		for _, c := range p.Choices {
			differs := func(other sweep.Point) bool { return other.Choice(c.Name) != c.Value }
			if !slices.Contains(names, c.Name) && !c.IsOfCall() && (p.Search == 0 || len(points) == 1 || slices.ContainsFunc(points, differs)) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// pointTable starts a table with a number, a column for each axis, and some more.
func (a *app) pointTable(axes []string, number string, more ...string) *terminal.Table {
	t := &terminal.Table{Indent: "  "}
	for i := range 1 + len(axes) {
		t.Right = append(t.Right, i)
	}
	t.Heading(a.Palette, slices.Concat([]string{number}, axes, more)...)
	return t
}

func pointCells(number int, p sweep.Point, axes []string, more ...string) []string {
	cells := []string{fmt.Sprint(number)}
	for _, name := range axes {
		cells = append(cells, p.Choice(name))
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
