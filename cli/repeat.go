package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/format"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// repeatArgs returns the command line that gives a report's run again. Defaults are spelt out, since they may change.
func repeatArgs(op *sim.Operator, r *sim.Report) []string {
	call := r.Call
	args := []string{"run", r.Op, "--chip", call.Base}
	add := func(flag string, values ...string) { args = append(args, each(flag, values)...) }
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
	args = append(args, checkArgs(call)...)
	addIf(slices.ContainsFunc(r.Comparisons, func(c sim.Comparison) bool { return c.Against == "reference" }), "--verify")
	return args
}

// checkArgs returns the flags that chose a report's checks.
func checkArgs(call sim.CallRecord) (args []string) {
	if call.ChecksOff {
		args = append(args, "--no-checks")
	}
	if call.WarningsFail {
		args = append(args, "--warnings-fail")
	}
	return slices.Concat(args, each("--enable", format.Texts(call.Enable)), each("--disable", format.Texts(call.Disable)))
}

// each puts a flag before each of its values.
func each(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag, value)
	}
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
	return append(args, f.checks.unrecorded()...)
}

func (f *checkFlags) unrecorded() []string {
	if f.maxInstructions == sim.DefaultMaxInstructions {
		return nil
	}
	return []string{"--max-instructions", fmt.Sprint(f.maxInstructions)}
}

// repeatCommand is repeatArgs, and any more, for a POSIX shell.
func (a *app) repeatCommand(op *sim.Operator, r *sim.Report, more ...string) string {
	return format.ShellJoin(slices.Concat([]string{a.name}, repeatArgs(op, r), more))
}

// repeatCommand gives the command line that shows the same launch of a program again.
func (e *execution) repeatCommand(outcome *cxx.Outcome) string {
	call := e.shown.Call
	args := slices.Concat([]string{e.name, "exec"}, portableWords(e.source.Paths),
		each("-D", portableWords(e.source.Defines)), each("-I", portableWords(e.source.Includes)),
		[]string{"--chip", call.Base}, each("--set", format.Assignments(call.Set)), checkArgs(call), e.checks.unrecorded())
	if e.options.WarmL2 {
		args = append(args, "--l2", "warm")
	}
	if len(outcome.Launches) > 1 {
		args = append(args, "--launch", fmt.Sprint(1+slices.Index(outcome.Launches, e.shown)))
	}
	if len(e.args) > 0 {
		args = slices.Concat(args, []string{"--"}, portableWords(e.args))
	}
	return format.ShellJoin(args)
}

// portableWords applies [portable] to each word, or to its value if it is like NAME=FILE or NAME="FILE".
func portableWords(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		path := strings.Trim(word[strings.Index(word, "=")+1:], `"`)
		words[i] = portable(strings.Replace(word, path, portable(path), 1))
	}
	return words
}
