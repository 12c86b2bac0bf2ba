package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// repeatArgs returns the command line that gives a report's run again. Defaults are spelt out, since they may change.
// A report of source needs no operator.
func repeatArgs(op *sim.Operator, r *sim.Report) []string {
	call := r.Call
	if call.Source != nil && call.Source.Program {
		return programArgs(append([]string{call.Source.Path}, call.Source.Callees...), call, l2Args(call.L2 == "warm"))
	}
	args := []string{"run", r.Op, "--chip", call.Base}
	add := func(flag string, values ...string) { args = append(args, each(flag, values)...) }
	addIf := func(given bool, words ...string) {
		if given {
			args = append(args, words...)
		}
	}
	add("--set", format.Assignments(call.Set)...)
	inputs := format.SortedKeys(call.Inputs)
	if source := call.Source; source != nil {
		args[1] = format.AsPath(source.Path)
		args = append(args, sourceArgs(source)...)
	} else {
		inputs = format.InputNames(op)
	}
	for i, name := range inputs {
		record, ok := call.Inputs[name]
		if !ok {
			addIf(!op.Inputs[i].Optional, "--omit", name)
			continue
		}
		add("--dtype", name+"="+record.DType.String())
		add("--shape", name+"="+tensor.Shape(record.Shape).String())
		addIf(record.Values != "", "--values", name+"="+record.Values)
		addIf(record.File != "", "--input", name+"="+record.File)
	}
	add("--attr", format.Assignments(call.Attrs)...)
	add("--tune", format.Assignments(r.Tune)...)
	addIf(call.Cores > 0, "--cores", fmt.Sprint(call.Cores))
	args = append(args, l2Args(call.L2 == "warm")...)
	addIf(call.Seed != 1, "--seed", fmt.Sprint(call.Seed))
	addIf(call.PastLimits, "--past-limits")
	addIf(call.LikeVendor, "--like-vendor")
	addIf(call.TimingOnly, "--timing-only")
	args = append(args, checkArgs(call)...)
	addIf(slices.ContainsFunc(r.Comparisons, func(c sim.Comparison) bool { return c.Against == "reference" }), "--verify")
	add("--expect", format.Assignments(call.Expect)...)
	if call.Rtol != nil {
		add("--rtol", fmt.Sprint(*call.Rtol))
	}
	if call.Atol != nil {
		add("--atol", fmt.Sprint(*call.Atol))
	}
	return args
}

func sourceArgs(s *sim.SourceRecord) []string {
	args := slices.Concat(each("-D", s.Defines), each("-I", s.Includes), each("--in-place", s.InPlace), each("--omit", s.Omit),
		each("--format", format.Assignments(s.Formats)))
	if s.Kernel != "" {
		args = append(args, "--kernel", s.Kernel)
	}
	for _, name := range format.SortedKeys(s.Outputs) {
		out := s.Outputs[name]
		args = append(args, "--dtype", name+"="+out.DType.String(), "--out", name+"="+tensor.Shape(out.Shape).String())
	}
	return args
}

// programArgs is the same for a program.
func programArgs(paths []string, call sim.CallRecord, more []string) []string {
	args := slices.Concat([]string{"exec"}, paths, sourceArgs(call.Source), []string{"--chip", call.Base},
		each("--set", format.Assignments(call.Set)), checkArgs(call), more)
	if len(call.Source.Args) > 0 {
		args = slices.Concat(args, []string{"--"}, call.Source.Args)
	}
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
	if call.MaxInstructions > 0 {
		args = append(args, "--max-instructions", fmt.Sprint(call.MaxInstructions))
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

// repeatCommand is repeatArgs for a POSIX shell.
func (a *app) repeatCommand(op *sim.Operator, r *sim.Report) string {
	return format.ShellJoin(slices.Concat(a.invocation, repeatArgs(op, r)))
}

// repeatCommand gives the command line that runs a program again. call is that of one of its launches.
func (e *execution) repeatCommand(call sim.CallRecord) string {
	more := l2Args(e.options.WarmL2)
	call.Source = &sim.SourceRecord{
		Defines: portableWords(e.source.Defines), Includes: portableWords(e.source.Includes), Args: portableWords(e.args),
	}
	if e.noAutoSync {
		more = append(more, "--no-auto-sync")
	}
	if launch := e.choice.String(); launch != "" {
		more = append(more, "--launch", launch)
	}
	return format.ShellJoin(slices.Concat(e.invocation, programArgs(portableWords(e.source.Paths), call, more)))
}

func l2Args(warm bool) []string {
	if warm {
		return []string{"--l2", "warm"}
	}
	return nil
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
