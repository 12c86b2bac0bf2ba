package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/aicoresim/aicoresim/cli/internal/changes"
	"github.com/aicoresim/aicoresim/cli/internal/stored"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/internal/format"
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
FILE.json:N is row N of a sweep's result, or launch N of what exec --json printed.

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
	Failure string           `json:"failure,omitempty"`
	Changes []changes.Change `json:"changes"`
}

func (a *app) diff(pathA, pathB string, f *diffFlags) error {
	before, err := stored.Report(pathA)
	if err != nil {
		return err
	}
	after, err := stored.Report(pathB)
	if err != nil {
		return err
	}
	d := difference{Changes: changes.Between(before, after)}
	if before.Completed && after.Completed {
		d.SlowerPercent = changes.PercentChange(before.DurationUs, after.DurationUs)
	}
	if f.threshold != nil {
		d.Failure = regression(before, after, *f.threshold)
	}
	if f.json {
		err = format.WriteJSON(a.stdout, d)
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
		return "B did not pass: " + format.OneLine(after.Err().Error())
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
	times := fmt.Sprintf("%s -> %s", format.Microseconds(before.DurationUs), format.Microseconds(after.DurationUs))
	switch slower := d.SlowerPercent; {
	case len(d.Changes) == 0:
		fmt.Fprintln(a.stdout, "The reports do not differ.")
	case !after.Completed:
		fmt.Fprintln(a.stdout, "B did not run to its end, so times are not compared.")
	case slower == nil:
		fmt.Fprintln(a.stdout, "A has no time to compare with.")
	case before.DurationUs == after.DurationUs:
		fmt.Fprintf(a.stdout, "B takes as long as A: %s\n", format.Microseconds(after.DurationUs))
	case *slower > 0:
		fmt.Fprintf(a.stdout, "B takes %s: %s\n", a.Bad(fmt.Sprintf("%.1f%% more time", *slower)), times)
	default:
		fmt.Fprintf(a.stdout, "B takes %s: %s\n", a.Good(fmt.Sprintf("%.1f%% less time", math.Abs(*slower))), times)
	}
	a.writeChanges(d.Changes)
	if d.Failure != "" {
		fmt.Fprintf(a.stdout, "\n%s  %s\n", a.Bad("FAIL"), d.Failure)
	}
}

func (a *app) writeChanges(changes []changes.Change) {
	figures := terminal.Table{Indent: "  ", Right: []int{2, 3, 4}}
	findings := terminal.Table{Indent: "  "}
	section := ""
	for _, c := range changes {
		label := ""
		if c.Section != section {
			label, section = a.Dim(c.Section), c.Section
		}
		switch {
		case c.Section != "findings":
			if len(figures.Rows) == 0 {
				figures.Heading(a.Palette, "", "", "A", "B", "change")
			}
			figures.Add(label, c.Name, cell(c.A), cell(c.B), c.PercentText())
		case c.B == nil:
			findings.Add(label, a.Good("gone"), fmt.Sprintf("%s: %s", c.Name, c.A))
		case c.A == nil:
			findings.Add(label, a.Bad("new"), fmt.Sprintf("%s: %s", c.Name, c.B))
		default:
			findings.Add(label, a.Caution("now"), fmt.Sprintf("%s: %s", c.Name, c.B))
		}
	}
	for _, t := range []terminal.Table{figures, findings} {
		if len(t.Rows) > 0 {
			fmt.Fprintln(a.stdout)
			t.Write(a.stdout)
		}
	}
}

func cell(value any) string {
	switch v := value.(type) {
	case nil:
		return "-"
	case int64:
		return format.Grouped(v)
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
