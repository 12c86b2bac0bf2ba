package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
)

// resultFlags say in which forms sweep and merge give the ranked points.
type resultFlags struct {
	json            bool
	top             int
	save, csv, html outputFlag
}

func (f *resultFlags) register(flags *pflag.FlagSet) {
	flags.IntVar(&f.top, "top", 30, "list at most `N` ranked and N failed points in the table; 0 lists all")
	flags.BoolVar(&f.json, "json", false, "print an array of reports, fastest first and failed points last")
	f.save.register(flags, "save", "write that array to `FILE`, for diff and merge")
	f.csv.register(flags, "csv", "write a row for each point to `FILE`")
	f.html.register(flags, "html", "write a page with a plot of time against UB to `FILE`")
}

func (f *resultFlags) open(files *outputs) error {
	if f.top < 0 {
		return fmt.Errorf("--top must be 0 or more, not %d", f.top)
	}
	return files.open(&f.save, &f.csv, &f.html)
}

func (a *app) writeResults(points []sweep.Point, f *resultFlags) (err error) {
	if f.json {
		err = sweep.WriteJSON(a.stdout, points)
	} else if len(points) > 0 {
		a.writeRanking(points, cmp.Or(f.top, len(points)))
	}
	return errors.Join(err, a.stdout.err,
		f.save.write(func(w io.Writer) error { return sweep.WriteJSON(w, points) }),
		f.csv.write(func(w io.Writer) error { return sweep.WriteCSV(w, points) }),
		f.html.write(func(w io.Writer) error { return sweep.WriteHTML(w, points, describeSwept(points), a.repeatPoint) }))
}

func (a *app) repeatPoint(p sweep.Point) string {
	op, err := a.operator(p.Op)
	if err != nil || p.Senseless() {
		return ""
	}
	return a.repeatCommand(op, p.Report)
}

// describeSwept gives the call, and the chip if there is only one.
func describeSwept(points []sweep.Point) string {
	if len(points) == 0 {
		return ""
	}
	p := points[0]
	var parts []string
	for _, name := range sortedKeys(p.Call.Inputs) {
		parts = append(parts, name+" "+describeTensor(p.Call.Inputs[name]))
	}
	text := strings.Join(append(parts, assignments(p.Call.Attrs)...), ", ")
	if !slices.ContainsFunc(p.Choices, func(c sweep.Choice) bool { return c.Name == "chip" }) {
		text += " on " + p.Chip
	}
	return strings.TrimSpace(text)
}

func (a *app) writeRanking(points []sweep.Point, top int) {
	passed, failed, notRun := sweep.Passed(points), sweep.Failed(points), sweep.NotRun(points)
	shard := ""
	if s := points[0].Shard; s.Count > 0 {
		shard = " of shard " + s.String()
	}
	best, incomplete := "best", ""
	if len(notRun) > 0 {
		best, incomplete = "best so far", fmt.Sprintf(", %s not run: %s", grouped(len(notRun)), a.bad("the sweep is incomplete"))
	}
	fmt.Fprintf(a.stdout, "%s  %s\n%s%s: %s passed, %s failed%s\n", a.bold(points[0].Op), describeSwept(points),
		counted(len(points), "point"), shard, grouped(len(passed)), grouped(len(failed)), incomplete)
	if len(passed) > 0 {
		fmt.Fprintln(a.stdout, oneLine(sweep.Verdict(points)))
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
		t.add(pointCells(above+i+1, p, a.bad(oneLine(p.Failure)))...)
	}
	a.writePoints(t, len(points)-top)
}

func (a *app) writePassed(passed []sweep.Point, top int, best string) {
	t := a.pointTable(passed[0], "rank", "time", "behind", "UB", "bound", "")
	n := len(passed[0].Choices)
	t.right = append(t.right, n+1, n+2, n+3)
	for _, p := range passed[:min(top, len(passed))] {
		var marks []string
		if p.Rank == 1 {
			marks = append(marks, a.good(best))
		} else if p.Tie {
			marks = append(marks, a.good("tie"))
		}
		if p.Front {
			marks = append(marks, a.accent("front"))
		}
		if p.Rank == 1 && !p.Verified {
			marks = append(marks, a.caution("unverified"))
		}
		if !p.Calibrated {
			marks = append(marks, a.caution("uncalibrated"))
		}
		t.add(pointCells(p.Rank, p, microseconds(p.DurationUs), p.Behind(passed[0]), grouped(p.UBBytes())+" B",
			fmt.Sprintf("%s %s", p.Bound, percent(p.Pipes[p.Bound].Ratio)), strings.Join(marks, ", "))...)
	}
	a.writePoints(t, len(passed)-top)
	if len(passed) > 1 {
		legend := fmt.Sprintf("tie: within %d%% of the best; front: no point beats it on time and UB together",
			sweep.TiePercent)
		fmt.Fprintf(a.stdout, "  %s\n", a.dim(legend))
	}
}

// pointTable starts a table with a number, a column for each axis, and some more.
func (a *app) pointTable(p sweep.Point, number string, more ...string) *table {
	t, heading := &table{indent: "  ", right: []int{0}}, []string{number}
	for i, c := range p.Choices {
		heading, t.right = append(heading, c.Name), append(t.right, i+1)
	}
	t.heading(a.palette, append(heading, more...)...)
	return t
}

func pointCells(number int, p sweep.Point, more ...string) []string {
	cells := []string{fmt.Sprint(number)}
	for _, c := range p.Choices {
		cells = append(cells, c.Value)
	}
	return append(cells, more...)
}

func (a *app) writePoints(t *table, hidden int) {
	fmt.Fprintln(a.stdout)
	t.write(a.stdout)
	if hidden > 0 {
		fmt.Fprintf(a.stdout, "  and %s more; --top 0 lists all\n", grouped(hidden))
	}
}
