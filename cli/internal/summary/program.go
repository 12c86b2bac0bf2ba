package summary

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/format"
	"github.com/aicoresim/aicoresim/cli/internal/launches"
	"github.com/aicoresim/aicoresim/cli/internal/terminal"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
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
	whole := summary{Report: p.asOne(), Palette: colours, chip: p.Chip, out: out}
	of := func(launch *sim.Report) summary {
		return summary{Report: launch, Palette: colours, chip: p.Chip, out: out}
	}
	switch len(p.Launches) {
	case 0:
		fmt.Fprintf(out, "%s\n\n", whole.programVerdict(p, p.Name, "no kernel was launched"))
		whole.changedChip()
	case 1:
		only := of(p.Launches[0])
		fmt.Fprintf(out, "%s\n\n", whole.programVerdict(p, only.Op, only.duration()+", "+only.limit()))
		whole.changedChip()
		only.launch(format.Counted(only.Blocks, "block"))
	default:
		time := whole.duration() + " in " + format.Counted(len(p.Launches), "launch")
		fmt.Fprintf(out, "%s\n\n", whole.programVerdict(p, p.Name, time))
		whole.changedChip()
		whole.kernels(launches.ByKernel(p.Launches))
		if i := slices.Index(p.Launches, p.Detail); i >= 0 {
			r := *p.Detail
			if i > 0 && r.Call.L2 == "cold" {
				r.Call.L2 = "as earlier launches left it"
			}
			of(&r).launch(fmt.Sprintf("%d of %d: %s, %s", i+1, len(p.Launches), r.Op, format.Counted(r.Blocks, "block")))
		}
	}
	whole.checks()
	whole.remarks()
}

// asOne is a report of what all launches and the host code have in common, and of all that they found.
func (p Program) asOne() *sim.Report {
	r := &sim.Report{Chip: p.Chip.Name, Call: sim.CallRecord{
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

// programVerdict ends with the exit status, since only the program's own check says whether its values are right.
func (s summary) programVerdict(p Program, subject, passed string) string {
	word, details := s.Good("PASS"), []string{passed, launches.Ending(p.Outcome)}
	switch faults := s.faults(); {
	case len(faults) > 0:
		word, details[0] = s.Bad("FAIL"), strings.Join(faults, ", ")
	case p.Err() != nil:
		word, details = s.Bad("FAIL"), details[1:]
	case len(s.Diagnostics) > 0:
		word = s.Caution("PASS")
	}
	return fmt.Sprintf("%s  %s: %s", word, s.Bold(subject+" on "+s.Chip), strings.Join(details, "; "))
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
