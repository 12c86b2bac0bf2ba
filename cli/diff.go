package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/sim"
)

type diffFlags struct {
	threshold *float64
	json      bool
}

func (a *app) diffCommand() *cobra.Command {
	f := &diffFlags{}
	cmd := &cobra.Command{
		Use:   "diff A.json B.json",
		Short: "Show what changed between two reports, or two points of a sweep",
		Long: `Show what changed from report A to report B: the call, the tiling, time, pipes, memory and findings.
FILE.json:N is row N of a sweep's result.

Exit status: 0; with --threshold, 1 if B is slower by more than that or did not pass; 2 a bad flag or file.`,
		Example: a.examples(`
			$ diff before.json after.json --threshold 2
			$ diff sweep.json:1 sweep.json:4`),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("diff takes two reports, not %d", len(args))
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(args[0], args[1], f) },
	}
	cmd.Flags().Func("threshold", "fail if B is more than `PERCENT` slower than A, or did not pass", func(text string) error {
		return nonNegative(&f.threshold)(strings.TrimSuffix(text, "%"))
	})
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

// A difference is what diff prints.
type difference struct {
	// SlowerPercent is negative if B is faster, and null unless both kernels ran to their end.
	SlowerPercent *float64 `json:"slower_percent"`
	// Failure says why the threshold is not met.
	Failure string   `json:"failure,omitempty"`
	Changes []change `json:"changes"`
}

func (a *app) diff(pathA, pathB string, f *diffFlags) error {
	before, err := readReport(pathA)
	if err != nil {
		return err
	}
	after, err := readReport(pathB)
	if err != nil {
		return err
	}
	d := difference{Changes: changesBetween(before, after)}
	if before.Completed && after.Completed {
		d.SlowerPercent = percentChange(before.DurationUs, after.DurationUs)
	}
	if f.threshold != nil {
		d.Failure = regression(before, after, *f.threshold)
	}
	if f.json {
		err = writeJSON(a.stdout, d)
	} else {
		a.writeDifference(d, before, after)
	}
	if err == nil && d.Failure != "" {
		return errFailed
	}
	return err
}

func regression(before, after *sim.Report, threshold float64) string {
	switch {
	case after.Err() != nil:
		return "B did not pass: " + oneLine(after.Err().Error())
	case !after.Completed:
		return "B did not run to its end"
	case !before.Completed:
		return "A did not run to its end, so it has no time to hold B against"
	case 100*after.DurationUs > (100+threshold)*before.DurationUs:
		return fmt.Sprintf("B is more than %g%% slower", threshold)
	}
	return ""
}

func (a *app) writeDifference(d difference, before, after *sim.Report) {
	times := fmt.Sprintf("%s -> %s", microseconds(before.DurationUs), microseconds(after.DurationUs))
	switch slower := d.SlowerPercent; {
	case len(d.Changes) == 0:
		fmt.Fprintln(a.stdout, "The reports do not differ.")
	case !after.Completed:
		fmt.Fprintln(a.stdout, "B did not run to its end, so times are not compared.")
	case slower == nil:
		fmt.Fprintln(a.stdout, "A has no time to compare with.")
	case before.DurationUs == after.DurationUs:
		fmt.Fprintf(a.stdout, "B takes as long as A: %s\n", microseconds(after.DurationUs))
	case *slower > 0:
		fmt.Fprintf(a.stdout, "B takes %s: %s\n", a.bad(fmt.Sprintf("%.1f%% more time", *slower)), times)
	default:
		fmt.Fprintf(a.stdout, "B takes %s: %s\n", a.good(fmt.Sprintf("%.1f%% less time", math.Abs(*slower))), times)
	}
	a.writeChanges(d.Changes)
	if d.Failure != "" {
		fmt.Fprintf(a.stdout, "\n%s  %s\n", a.bad("FAIL"), d.Failure)
	}
}

func (a *app) writeChanges(changes []change) {
	figures, findings := table{indent: "  ", right: []int{2, 3, 4}}, table{indent: "  "}
	section := ""
	for _, c := range changes {
		label := ""
		if c.Section != section {
			label, section = a.dim(c.Section), c.Section
		}
		switch {
		case c.Section != "findings":
			if len(figures.rows) == 0 {
				figures.heading(a.palette, "", "", "A", "B", "change")
			}
			figures.add(label, c.Name, cell(c.A), cell(c.B), c.percentText())
		case c.B == nil:
			findings.add(label, a.good("gone"), fmt.Sprintf("%s: %s", c.Name, c.A))
		case c.A == nil:
			findings.add(label, a.bad("new"), fmt.Sprintf("%s: %s", c.Name, c.B))
		default:
			findings.add(label, a.caution("now"), fmt.Sprintf("%s: %s", c.Name, c.B))
		}
	}
	for _, t := range []table{figures, findings} {
		if len(t.rows) > 0 {
			fmt.Fprintln(a.stdout)
			t.write(a.stdout)
		}
	}
}

func cell(value any) string {
	switch v := value.(type) {
	case nil:
		return "-"
	case int64:
		return grouped(v)
	case float64:
		return fmt.Sprintf("%.2f", v)
	}
	const most = 40
	text := []rune(fmt.Sprint(value))
	if len(text) > most {
		return string(text[:most/2-2]) + "..." + string(text[len(text)-most/2+1:])
	}
	return string(text)
}
