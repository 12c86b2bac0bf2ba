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
	"github.com/aicoresim/aicoresim/cli/internal/sweeppage"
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
	f.html.Register(flags, "html", "write a page with plots of time against each choice to `FILE`")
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
		f.html.Write(func(w io.Writer) error { return sweeppage.Write(w, points, a.repeatPoint) }))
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
	for _, design := range sweep.BestDesigns(passed) {
		fmt.Fprintf(a.stdout, "\n%s\n", a.Bold(design.Text))
		if design.Flags != "" {
			fmt.Fprintf(a.stdout, "  %s\n", design.Flags)
		}
	}
}

func (a *app) writeRanking(points []sweep.Point, rows map[int]int, top int) {
	passed := sweep.Passed(points)
	failed := sweep.Failed(points)
	notRun := sweep.NotRun(points)
	tally := sweep.Tally(points)
	if len(notRun) > 0 {
		tally += ": " + a.Bad("the sweep is incomplete")
	}
	fmt.Fprintf(a.stdout, "%s  %s\n%s\n", a.Bold(points[0].Op), sweep.Describe(points), tally)
	if len(passed) > 0 {
		fmt.Fprintln(a.stdout, format.OneLine(sweep.Verdict(points)))
		a.writePassed(passed, rows, top, len(notRun) > 0)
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
	axes := sweep.Columns(listed)
	t := a.pointTable(axes, "#", heading)
	for _, p := range listed {
		t.Add(pointCells(rows[p.Number], p, axes, a.Bad(format.OneLine(p.Failure)))...)
	}
	a.writePoints(t, len(points)-top)
}

func (a *app) writePassed(passed []sweep.Point, rows map[int]int, top int, incomplete bool) {
	number, limiting := "rank", strings.ToUpper(passed[0].Limiting)
	if passed[0].CallNumber > 0 {
		number = "#"
	}
	listed := passed[:min(top, len(passed))]
	axes := sweep.Columns(listed)
	t, n := a.pointTable(axes, number, "time", "behind", limiting, "bound", ""), len(axes)
	t.Right = append(t.Right, n+1, n+2, n+3)
	for _, p := range listed {
		marks := p.Marks(incomplete)
		for i, mark := range marks {
			marks[i] = a.paintMark(mark)
		}
		t.Add(pointCells(rows[p.Number], p, axes, format.Microseconds(p.DurationUs), p.Behind(passed[0]), format.Grouped(p.LimitingBytes())+" B",
			p.Busiest(), strings.Join(marks, ", "))...)
	}
	a.writePoints(t, len(passed)-top)
	if len(passed) > 1 {
		legend := fmt.Sprintf("tie: within %d%% of the best; front: no point beats it on time and %s together",
			sweep.TiePercent, limiting)
		fmt.Fprintf(a.stdout, "  %s\n", a.Dim(legend))
	}
}

func (a *app) paintMark(mark string) string {
	switch mark {
	case "default":
		return mark
	case "front":
		return a.Accent(mark)
	case "unverified", "uncalibrated":
		return a.Caution(mark)
	}
	return a.Good(mark)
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
