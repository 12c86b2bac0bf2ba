package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/correlate"
	"github.com/aicoresim/aicoresim/cli/internal/outfile"
	"github.com/aicoresim/aicoresim/cli/internal/stored"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/plot"
)

type correlateFlags struct {
	chip, l2 string
	set      pairs
	json     bool
	svg, fit outfile.Flag
}

func (a *app) correlateCommand() *cobra.Command {
	f := &correlateFlags{}
	cmd := &cobra.Command{
		Use:   "correlate FILE.csv",
		Short: "Predict each row of a real chip's profile, and report the error",
		Long: `Simulate each row of a profiler's kernel_details.csv or op_summary_*.csv whose operator we have, and report the
error of its time, by row and by operator. The other rows are counted, with the reason.
--fit moves the timing figures that the rows determine, and writes a chip file with them.

Exit status: 0 if a row was compared; 1 if none was; 2 a bad flag or file.`,
		Example: a.examples(`
			$ correlate kernel_details.csv --chip 910B4
			$ correlate op_summary_1.csv --set freq_mhz=1850 --l2 warm --svg errors.svg
			$ correlate kernel_details.csv --chip 300i --fit my300i.toml`),
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.correlate(cmd.Context(), args[0], f) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.chip, "chip", chip.Default().Name, "the `NAME` or file of the chip that was profiled")
	f.set.register(flags, "set", "KEY=VALUE", "override a figure of the chip, such as freq_mhz=1850")
	flags.StringVar(&f.l2, "l2", string(correlate.Model), "L2's `STATE`: cold, warm, or model (as the launches before leave it)")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	f.svg.Register(flags, "svg", "draw predicted against measured times into `FILE`")
	f.fit.Register(flags, "fit", "fit the chip to the profile, and write it to `FILE.toml`")
	_ = cmd.RegisterFlagCompletionFunc("l2", choices(wholeWord, "model", "cold", "warm")) // the flag is new and exists
	a.complete(cmd)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"csv"}, cobra.ShellCompDirectiveFilterFileExt)
	return cmd
}

func (a *app) correlate(ctx context.Context, path string, f *correlateFlags) error {
	if f.fit.Path != "" && !strings.EqualFold(filepath.Ext(f.fit.Path), ".toml") {
		return fmt.Errorf("--fit: %s must end in .toml, as a chip file does", f.fit.Path)
	}
	files := outfile.NewSet(ctx, []string{path, f.chip})
	defer files.Discard()
	if err := files.Open(&f.svg, &f.fit); err != nil {
		return err
	}
	result, err := promptly(ctx, func() (*correlate.Result, error) { return a.compareProfile(ctx, path, f) })
	a.stderr.Clear()
	if err != nil {
		return err
	}
	if f.json {
		err = format.WriteJSON(a.stdout, result)
	} else {
		a.writeCorrelation(result)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(a.stderr, "warning:", printable(warning))
	}
	if err != nil || len(result.Rows) == 0 {
		return cmp.Or(err, errFailed)
	}
	err = errors.Join(
		f.svg.Write(func(w io.Writer) error { return drawCorrelation(w, filepath.Base(path), result) }),
		f.fit.Write(func(w io.Writer) error { return result.Fit.Chip.WriteTOML(w) }))
	if result.Fit != nil && err == nil && !f.json {
		fmt.Fprintf(a.stdout, "Wrote %s, for --chip\n", printable(f.fit.Path))
	}
	return err
}

func (a *app) compareProfile(ctx context.Context, path string, f *correlateFlags) (*correlate.Result, error) {
	l2 := correlate.L2(strings.ToLower(f.l2))
	if l2 != correlate.Model && l2 != correlate.Cold && l2 != correlate.Warm {
		return nil, fmt.Errorf("--l2 must be model, cold or warm, not %q", f.l2)
	}
	c, err := f.openChip()
	if err != nil {
		return nil, err
	}
	text, err := stored.ReadText(path, func(text *bufio.Reader) ([]byte, error) { return io.ReadAll(text) })
	if err != nil {
		return nil, err
	}
	profile, err := correlate.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer headroom(runtime.GOMAXPROCS(0))()
	result, err := profile.Compare(ctx, correlate.Options{
		Operators: a.operators,
		Chip:      c,
		L2:        l2,
		Progress: func(done, total int) {
			a.stderr.Progress(func() string {
				full, empty := terminal.Bar(float64(done) / float64(total))
				return fmt.Sprintf("%s%s %d of %d different calls", full, empty, done, total)
			})
		},
	})
	if err == nil && f.fit.Path != "" && len(result.Rows) > 0 {
		err = a.calibrate(ctx, path, f, result)
	}
	return result, err
}

// writeCorrelation ends with the summary, which stays on the screen however long the profile is.
func (a *app) writeCorrelation(r *correlate.Result) {
	if len(r.Rows) > 0 {
		a.writeRowErrors(r.Rows)
	}
	if len(r.Skipped) > 0 {
		a.writeSkipped(r.Skipped)
	}
	verdict := fmt.Sprintf("%s of %s compared on %s",
		format.Grouped(len(r.Rows)), format.Counted(len(r.Rows)+len(r.Skipped), "row"), printable(r.Chip))
	if !r.Calibrated {
		verdict += ", whose timing is uncalibrated"
	}
	fmt.Fprintln(a.stdout, a.Bold(verdict))
	if len(r.Rows) > 0 {
		a.writeOperatorErrors(append(slices.Clone(r.Operators), r.Total))
	}
	if r.Fit != nil {
		a.writeCalibration(r.Fit)
	}
}

func (a *app) writeRowErrors(rows []correlate.Row) {
	t := terminal.Table{Right: []int{0, 1, 2, 3}}
	t.Heading(a.Palette, "line", "measured", "predicted", "error", "operator", "L2", "call")
	for _, row := range rows {
		call := row.DType + " " + row.Shapes
		for _, name := range format.SortedKeys(row.Attrs) {
			if value := row.Attrs[name]; value != false {
				call += fmt.Sprintf(" %s=%v", name, value)
			}
		}
		if row.Note != "" {
			call += " (" + row.Note + ")"
		}
		t.Add(strconv.Itoa(row.Line), format.Microseconds(row.MeasuredUs), format.Microseconds(row.PredictedUs),
			fmt.Sprintf("%+.1f%%", row.ErrorPercent), row.Op, string(row.L2), call)
	}
	t.Write(a.stdout)
	fmt.Fprintln(a.stdout)
}

func errorSize(percent float64) string { return fmt.Sprintf("%.1f%%", percent) }

func (a *app) writeOperatorErrors(summaries []correlate.Summary) {
	t := terminal.Table{Indent: "  ", Right: []int{1, 2, 3, 4, 5, 6}}
	t.Heading(a.Palette, "operator", "rows", "measured", "predicted", "median error", "mean", "90th percentile")
	for _, s := range summaries {
		t.Add(cmp.Or(s.Op, "all"), format.Grouped(s.Rows), format.Microseconds(s.MeasuredUs), format.Microseconds(s.PredictedUs),
			errorSize(s.MedianPercent), errorSize(s.MeanPercent), errorSize(s.P90Percent))
	}
	t.Write(a.stdout)
}

func (a *app) writeSkipped(skipped []correlate.Skip) {
	byReason := map[string][]correlate.Skip{}
	for _, s := range skipped {
		byReason[string(s.Reason)] = append(byReason[string(s.Reason)], s)
	}
	fmt.Fprintln(a.stdout, a.Bold(format.Counted(len(skipped), "row")+" skipped"))
	t := terminal.Table{Indent: "  ", Right: []int{0}}
	for _, reason := range format.SortedKeys(byReason) {
		count, label := format.Grouped(len(byReason[reason])), reason
		for _, example := range skipExamples(byReason[reason]) {
			t.Add(count, label, printable(example))
			count, label = "", ""
		}
	}
	t.Write(a.stdout)
	fmt.Fprintln(a.stdout)
}

// skipExamples gives the first few different causes of one reason, or the commonest of the other operators.
func skipExamples(skipped []correlate.Skip) (lines []string) {
	const shown = 5
	counts := map[string]int{}
	if skipped[0].Reason == correlate.OtherOperator {
		for _, s := range skipped {
			counts[s.Type]++
		}
		types := format.SortedKeys(counts)
		slices.SortStableFunc(types, func(x, y string) int { return counts[y] - counts[x] })
		for _, name := range types[:min(len(types), shown)] {
			lines = append(lines, fmt.Sprintf("%s (%s)", name, format.Grouped(counts[name])))
		}
		if len(types) > shown {
			lines = append(lines, "and "+format.Counted(len(types)-shown, "more type"))
		}
		return []string{strings.Join(lines, ", ")}
	}
	for _, s := range skipped {
		counts[s.Detail]++
		if counts[s.Detail] > 1 {
			continue
		}
		if len(lines) == shown {
			return append(lines, "and more, which --json lists")
		}
		lines = append(lines, fmt.Sprintf("line %d, %s: %s", s.Line, cmp.Or(s.Type, "?"), s.Detail))
	}
	return lines
}

// printable spells out the control characters in a file's text, which a terminal would obey.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

func drawCorrelation(w io.Writer, file string, r *correlate.Result) error {
	points := make([]plot.Point, len(r.Rows))
	for i, row := range r.Rows {
		points[i] = plot.Point{
			Measured:  row.MeasuredUs,
			Predicted: row.PredictedUs,
			Series:    row.Op,
			Label:     fmt.Sprintf("line %d: %s %s %s, %+.1f%%", row.Line, row.Name, row.DType, row.Shapes, row.ErrorPercent),
		}
	}
	return plot.Scatter(w, file+" on "+r.Chip, points)
}
