package cli

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/cli/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// repeatArgs returns the command line that gives a report's run again. Defaults are spelt out, since they may change.
func repeatArgs(op *sim.Operator, r *sim.Report) []string {
	call := r.Call
	args := []string{"run", r.Op, "--chip", call.Base}
	add := func(flag string, values ...string) {
		for _, value := range values {
			args = append(args, flag, value)
		}
	}
	addIf := func(given bool, words ...string) {
		if given {
			args = append(args, words...)
		}
	}
	add("--set", format.Assignments(call.Set)...)
	for _, in := range op.Inputs {
		record, ok := call.Inputs[in.Name]
		if !ok {
			addIf(!in.Optional, "--omit", in.Name)
			continue
		}
		add("--dtype", in.Name+"="+record.DType.String())
		add("--shape", in.Name+"="+tensor.Shape(record.Shape).String())
		addIf(record.Values != "", "--values", in.Name+"="+record.Values)
		addIf(record.File != "", "--input", in.Name+"="+record.File)
	}
	add("--attr", format.Assignments(call.Attrs)...)
	add("--tune", format.Assignments(r.Tune)...)
	addIf(call.Cores > 0, "--cores", fmt.Sprint(call.Cores))
	addIf(call.L2 != "cold", "--l2", call.L2)
	addIf(call.Seed != 1, "--seed", fmt.Sprint(call.Seed))
	addIf(call.PastLimits, "--past-limits")
	addIf(call.TimingOnly, "--timing-only")
	addIf(call.ChecksOff, "--no-checks")
	addIf(call.WarningsFail, "--warnings-fail")
	add("--enable", format.Texts(call.Enable)...)
	add("--disable", format.Texts(call.Disable)...)
	addIf(slices.ContainsFunc(r.Comparisons, func(c sim.Comparison) bool { return c.Against == "reference" }), "--verify")
	return args
}

// unrecorded returns the flags that bear on the verdict, and that a report does not hold.
func (f *jobFlags) unrecorded() (args []string) {
	for _, name := range format.SortedKeys(f.tensors.expect.values) {
		args = append(args, "--expect", name+"="+portable(f.tensors.expect.values[name]))
	}
	if f.job.Rtol != nil {
		args = append(args, "--rtol", fmt.Sprint(*f.job.Rtol))
	}
	if f.job.Atol != nil {
		args = append(args, "--atol", fmt.Sprint(*f.job.Atol))
	}
	if f.checks.maxInstructions != sim.DefaultMaxInstructions {
		args = append(args, "--max-instructions", fmt.Sprint(f.checks.maxInstructions))
	}
	return args
}

// repeatCommand is repeatArgs, and any more, for a POSIX shell.
func (a *app) repeatCommand(op *sim.Operator, r *sim.Report, more ...string) string {
	return format.ShellJoin(slices.Concat([]string{a.name}, repeatArgs(op, r), more))
}
