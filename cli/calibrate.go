package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/correlate"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/fit"
	"github.com/aicoresim/aicoresim/internal/format"
)

// openChip takes an earlier fit off a chip that is to be fitted, since that fit may have seen the rows to be held out.
func (f *correlateFlags) openChip() (*chip.Chip, error) {
	if f.fit.Path == "" {
		return openChip(f.chip, f.set.values)
	}
	c, err := chip.Open(f.chip)
	if err == nil {
		c, err = c.WithoutFit()
	}
	if err != nil {
		return nil, err
	}
	return setFigures(c, f.set.values)
}

func (a *app) calibrate(ctx context.Context, path string, f *correlateFlags, r *correlate.Result) (err error) {
	o := correlate.FitOptions{
		Profile: printable(filepath.Base(path)),
		Progress: func(chips int) {
			a.stderr.Progress(func() string { return "fitting: " + format.Counted(chips, "chip") + " tried" })
		},
	}
	for key := range f.set.values {
		o.Keep = append(o.Keep, strings.ReplaceAll(strings.ToLower(key), "-", "_"))
	}
	if r.Fit, err = r.Calibrate(ctx, o); err != nil {
		return fmt.Errorf("--fit: %w", err)
	}
	return nil
}

func (a *app) writeCalibration(c *correlate.Calibration) {
	fmt.Fprintf(a.stdout, "\n%s\n", a.Bold("Fit to "+format.Counted(len(c.Calls), "different call")))
	a.writeFittedFigures(c)

	t := terminal.Table{Indent: "  ", Right: []int{1, 2, 3}}
	t.Heading(a.Palette, "calls", "median error", "mean", "90th percentile")
	add := func(label string, s correlate.Summary) {
		t.Add(label, errorSize(s.MedianPercent), errorSize(s.MeanPercent), errorSize(s.P90Percent))
	}
	add("before the fit", c.Before)
	add("in the fit", c.Fitted)
	add(a.Bold("held out of the fit"), c.HeldOut)
	t.Write(a.stdout)
	fmt.Fprintln(a.stdout)

	if c.Rejected {
		fmt.Fprintln(a.stdout, "The calls that were held out got no better, so the chip keeps its figures, and its errors are those before the fit.")
	}
	if c.Calibrated {
		fmt.Fprintf(a.stdout, "The chip is %s.\n", a.Good("calibrated"))
	} else {
		fmt.Fprintf(a.stdout, "The chip is %s: %s.\n", a.Caution("uncalibrated"), strings.Join(c.Shortfalls, "; "))
	}
}

func (a *app) writeFittedFigures(c *correlate.Calibration) {
	figures, heading := c.Figures, "moved"
	if c.Rejected {
		heading = "tried"
	}
	moved := terminal.Table{Indent: "  ", Right: []int{1, 2, 3}}
	moved.Heading(a.Palette, heading, "from", "to", "give or take", "cannot be told from")
	keys, tied := map[fit.Verdict][]string{}, map[string][]string{}
	for _, f := range figures {
		keys[f.Verdict], tied[f.TiedTo] = append(keys[f.Verdict], f.Key), append(tied[f.TiedTo], f.Key)
	}
	for _, f := range figures {
		if f.Verdict == fit.Moved {
			moved.Add(f.Key, fmt.Sprint(f.From), fmt.Sprint(f.To), fmt.Sprintf("%.0f%%", 100*f.Uncertainty),
				strings.Join(tied[f.Key], ", "))
		}
	}
	if len(keys[fit.Moved]) > 0 {
		moved.Write(a.stdout)
	} else {
		fmt.Fprintln(a.stdout, "  No figure moved.")
	}
	fmt.Fprintln(a.stdout)

	kept := terminal.Table{Indent: "  "}
	label := "determined, and kept"
	for _, line := range terminal.Wrap(keys[fit.Confirmed], ", ", 90) {
		kept.Add(label, line)
		label = ""
	}
	kept.Add("not determined", format.Counted(len(figures)-len(keys[fit.Moved])-len(keys[fit.Confirmed]), "figure")+
		", which --json lists")
	kept.Write(a.stdout)
	fmt.Fprintln(a.stdout)
}
