package summary

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/sim"
)

// A Program is a run of Ascend C source.
type Program struct {
	*cxx.Outcome
	Name   string
	Chip   *chip.Chip
	Checks diag.Checks
	// Detail is the launch whose gauges are shown below the table of several, or nil.
	Detail *sim.Report
}

// mostKernels and mostNotes keep the summary to a screen.
const mostKernels, mostNotes = 20, 5

// WriteProgram prints a program's only launch as [Write] would, or a row for each kernel if it made several.
func WriteProgram(out io.Writer, colours terminal.Palette, p Program) {
	whole := summary{Report: p.AsOne(), Palette: colours, chip: p.Chip, out: out}
	whole.headline(p.Headline())
	whole.changedChip()
	switch len(p.Launches) {
	case 0:
	case 1:
		only := whole.nth(0, p.Launches)
		only.launch(format.Counted(only.Blocks, "block"))
	default:
		whole.kernels(launches.ByKernel(p.Launches))
		if i := slices.Index(p.Launches, p.Detail); i >= 0 {
			r := p.Detail
			whole.nth(i, p.Launches).launch(fmt.Sprintf("%d of %d: %s, %s", i+1, len(p.Launches), r.Op, format.Counted(r.Blocks, "block")))
		}
	}
	whole.checks()
	whole.remarks()
}

// AsOne is a report of what all launches and the host code have in common, and of all that they found.
func (p Program) AsOne() *sim.Report {
	r := &sim.Report{Op: p.Name, Chip: p.Chip.Name, Call: sim.CallRecord{
		ChecksOff: p.Checks.Off, Enable: p.Checks.Enable, Disable: p.Checks.Disable, WarningsFail: p.Checks.WarningsFail,
	}}
	r.Call.Base, r.Call.Set = p.Chip.Changes()
	r.DurationUs, r.Calibrated, r.Diagnostics = p.DurationUs, p.Chip.Calibrated, launches.Findings(p.Outcome)
	for _, launch := range p.Launches {
		r.SkippedChecks = union(r.SkippedChecks, launch.SkippedChecks)
		r.Notes = union(r.Notes, launch.Notes)
		r.Notes = r.Notes[:min(len(r.Notes), max(mostNotes, len(p.Launches[0].Notes)))]
	}
	return r
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Headline ends with the exit status, since only the program's own check says whether its values are right.
func (p Program) Headline() verdict.Headline {
	whole, ending := p.AsOne(), launches.Ending(p.Outcome)
	if len(p.Launches) == 1 {
		whole.Op = p.Launches[0].Op
	}
	switch {
	case p.Err() != nil:
		return verdict.Failed(whole, ending)
	case len(p.Launches) == 0:
		return verdict.Untimed(whole, "no kernel was launched; "+ending)
	case len(p.Launches) == 1:
		return verdict.Passed(whole, ", "+verdict.Limit(p.Launches[0])+"; "+ending)
	}
	return verdict.Passed(whole, " in "+format.Counted(len(p.Launches), "launch")+"; "+ending)
}

func (s summary) launch(text string) {
	s.field("launch", text)
	s.figures()
	fmt.Fprintln(s.out)
}

func (s summary) kernels(all []*launches.Kernel) {
	table := terminal.Table{Indent: "  ", Right: []int{1, 2, 3, 4, 5, 6}}
	table.Heading(s.Palette, "kernel", "launches", "total", "shortest", "longest", "blocks", "UB", "bound")
	for _, k := range all[:min(len(all), mostKernels)] {
		byTime := func(a, b *sim.Report) int { return cmp.Compare(a.DurationUs, b.DurationUs) }
		shortest, longest := slices.MinFunc(k.Launches, byTime), slices.MaxFunc(k.Launches, byTime)
		bound := longest.Bound + " " + format.Percent(longest.Pipes[longest.Bound].Ratio)
		if slices.ContainsFunc(k.Launches, func(r *sim.Report) bool { return !r.Completed }) {
			bound = s.Bad("stopped")
		}
		table.Add(k.Name, format.Grouped(len(k.Launches)), format.Microseconds(k.TotalUs),
			format.Microseconds(shortest.DurationUs), format.Microseconds(longest.DurationUs),
			format.Grouped(longest.Blocks), format.Grouped(longest.Memory["ub"].PeakBytes)+" B", bound)
	}
	table.Write(s.out)
	if len(all) > mostKernels {
		fmt.Fprintf(s.out, "  and %s, which --json lists\n", format.Counted(len(all)-mostKernels, "shorter kernel"))
	}
	fmt.Fprintln(s.out)
}
