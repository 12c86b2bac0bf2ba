// Package launches sums up the launches of a program, and picks the one to show.
package launches

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// A Kernel is all the launches of one name.
type Kernel struct {
	Name     string
	Launches []*sim.Report
	TotalUs  float64
}

// ByKernel groups launches, with the kernel that takes the most time first.
func ByKernel(all []*sim.Report) (kernels []*Kernel) {
	named := map[string]*Kernel{}
	for _, r := range all {
		if named[r.Op] == nil {
			named[r.Op] = &Kernel{Name: r.Op}
			kernels = append(kernels, named[r.Op])
		}
		k := named[r.Op]
		k.Launches, k.TotalUs = append(k.Launches, r), k.TotalUs+r.DurationUs
	}
	slices.SortStableFunc(kernels, func(a, b *Kernel) int { return cmp.Compare(b.TotalUs, a.TotalUs) })
	return kernels
}

// Findings has those of all launches and of the host code, errors first. A fault that several launches have at one line
// appears once, as the first of them had it.
func Findings(o *cxx.Outcome) []diag.Finding {
	type fault struct {
		kind diag.Kind
		at   diag.Frame
	}
	var all []diag.Finding
	first, launches := map[fault]int{}, map[fault][]int{}
	for i, r := range o.Launches {
		for _, f := range r.Diagnostics {
			key := fault{kind: f.Kind}
			if f.Site != nil {
				key.at = f.Site.Frame
			}
			if launches[key] == nil {
				first[key], all = len(all), append(all, f)
			} else if kept := &all[first[key]]; f.Severity == diag.Error && kept.Severity != diag.Error {
				*kept, launches[key] = f, nil
			}
			launches[key] = append(launches[key], i+1)
		}
	}
	for key, numbers := range launches {
		if f := &all[first[key]]; len(o.Launches) > 1 {
			f.Related = append(slices.Clip(f.Related), diag.Related{Message: where(o, numbers)})
		}
	}
	return errorsFirst(append(all, o.Diagnostics...))
}

func where(o *cxx.Outcome, numbers []int) string {
	text := fmt.Sprintf("in launch %d, of %s", numbers[0], o.Launches[numbers[0]-1].Op)
	if len(numbers) > 1 {
		text += ", and in " + format.Counted(len(numbers)-1, "later launch")
	}
	return text
}

func errorsFirst(findings []diag.Finding) []diag.Finding {
	isError := func(f diag.Finding) bool { return f.Severity == diag.Error }
	isWarning := func(f diag.Finding) bool { return !isError(f) }
	return append(slices.DeleteFunc(slices.Clone(findings), isWarning), slices.DeleteFunc(findings, isError)...)
}

// exitStatus is the kind under which a program's own failure appears where only a report can be shown.
const exitStatus diag.Kind = "exit-status"

// Alone gives a launch's report as it must be when it stands for its program, as in a comparison: with
// the findings of the host code, and failing if the program's own check did.
func Alone(o *cxx.Outcome, launch *sim.Report) *sim.Report {
	r := *launch
	r.Diagnostics = errorsFirst(append(slices.Clone(r.Diagnostics), o.Diagnostics...))
	if i := slices.IndexFunc(o.Launches, func(other *sim.Report) bool { return other.Err() != nil }); i >= 0 && launch.Err() == nil {
		r.Notes = append(slices.Clip(r.Notes), fmt.Sprintf("launch %d of this program, of %s, failed", i+1, o.Launches[i].Op))
	}
	if o.ExitCode != 0 && r.Err() == nil {
		r.Diagnostics = slices.Insert(r.Diagnostics, 0, diag.Finding{
			Kind: exitStatus, Severity: diag.Error, Message: Ending(o), Count: 1,
		})
	}
	return &r
}

// Ending says how a program ended.
func Ending(o *cxx.Outcome) string {
	if slices.ContainsFunc(o.Launches, func(r *sim.Report) bool { return !r.Completed }) ||
		slices.ContainsFunc(o.Diagnostics, func(f diag.Finding) bool { return f.Kind.Fatal() }) {
		return "the program was stopped"
	}
	return fmt.Sprintf("the program exited with %d", o.ExitCode)
}
