package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/sequence"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// sourceFlags are for an operator that is a path: a project's folder, or a kernel's file.
type sourceFlags struct {
	source        cxx.OperatorSource
	outs, formats pairs
}

func (f *sourceFlags) register(flags *pflag.FlagSet) {
	s := &f.source
	flags.StringArrayVarP(&s.Defines, "define", "D", nil, "for a path: define the macro `NAME[=VALUE]`")
	flags.StringArrayVarP(&s.Includes, "include", "I", nil, "for a path: look for headers in `DIR` too")
	flags.StringVar(&s.Kernel, "kernel", "", "for a path: the `NAME` of the kernel or operator, if it has several")
	f.outs.register(flags, "out", "NAME=AxB", "for a path: a tensor that the kernel must write, and its shape")
	f.formats.register(flags, "format", "NAME=NCHW", "for a project: the names of a tensor's axes, if its host code asks")
	flags.StringSliceVar(&s.InPlace, "in-place", nil, "for a path: the input `NAME` is written too")
}

func (f *sourceFlags) isUsed() bool {
	s := f.source
	return len(s.Defines)+len(s.Includes)+len(s.Kernel)+len(s.InPlace)+len(f.outs.values)+len(f.formats.values) > 0
}

// A subject is what a command's argument names: a built-in operator, Ascend C source, or a sequence.
type subject struct {
	*sim.Operator
	source   *cxx.OperatorSource
	sequence *sequenceFile
}

// subject does not load source yet. inputs are the tensors that flags give.
func (a *app) subject(ctx context.Context, name string, f *sourceFlags, c *chip.Chip, inputs []string) (subject, error) {
	if sequence.Is(name) {
		if f.isUsed() {
			return subject{}, errors.New("a sequence has -D, -I, --kernel, --out, --format and --in-place as keys of each call")
		}
		return a.loadSequence(ctx, name, c)
	}
	op, err := a.operator(name)
	if err == nil && f.isUsed() {
		err = fmt.Errorf("%s is built in, and -D, -I, --kernel, --out, --format and --in-place are for source; write a folder as ./%[1]s", name)
	}
	if _, missing := os.Stat(name); op != nil || missing != nil && !strings.ContainsAny(name, `./\`) {
		return subject{Operator: op}, err
	}
	source := f.source
	source.Paths, source.Chip, source.Warnings = []string{name}, c, a.stderr
	source.Outs, source.ListLengths, source.Formats = map[string]tensor.Shape{}, map[string]int{}, f.formats.values
	for _, out := range format.SortedKeys(f.outs.values) {
		if source.Outs[out], err = tensor.ParseShape(f.outs.values[out]); err != nil {
			return subject{}, fmt.Errorf("--out %s: %w", out, err)
		}
		if slices.Contains(inputs, out) {
			source.InPlace = append(source.InPlace, out)
		}
	}
	for _, name := range slices.Concat(inputs, format.SortedKeys(f.outs.values)) {
		list, index, _ := strings.Cut(name, ".")
		if i, err := strconv.ParseUint(index, 10, 16); err == nil {
			source.ListLengths[list] = max(source.ListLengths[list], int(i)+1)
		}
	}
	return subject{source: &source}, nil
}

// load gives the subject of a path its operator.
func (a *app) load(ctx context.Context, s subject) (_ subject, err error) {
	if s.source != nil {
		a.stderr.ProgressNow("compiling " + s.name())
		defer a.stderr.Clear()
		s.Operator, err = cxx.LoadOperator(ctx, *s.source)
	}
	return s, verbatimIfCompiler(err)
}

func (a *app) loadSubject(ctx context.Context, name string, f *sourceFlags, c *chip.Chip, inputs []string) (subject, error) {
	s, err := a.subject(ctx, name, f, c, inputs)
	if err != nil {
		return s, err
	}
	return a.load(ctx, s)
}

func (s subject) name() string { return nameOfPath(s.source.Paths[0]) }

func nameOfPath(path string) string {
	path, _ = filepath.Abs(path) // "." has a name too
	return filepath.Base(path)
}

// run is the operator's Run, whose report then says what the operator was made of.
func (s subject) run(ctx context.Context, d *sim.Device, job sim.Job) (*sim.Report, error) {
	report, err := s.Run(ctx, d, job)
	if err == nil && s.sequence != nil {
		report.Call.Source = &sim.SourceRecord{Path: portable(s.sequence.path)}
	}
	if err != nil || s.source == nil {
		return report, verbatimIfCompiler(err)
	}
	record := s.record()
	record.Outputs, record.Omit = map[string]sim.TensorRecord{}, job.Omit
	for name, t := range report.Tensors {
		if _, isInput := report.Call.Inputs[name]; !isInput {
			record.Outputs[name] = sim.TensorRecord{DType: t.DType(), Shape: t.Shape()}
		}
	}
	for name, shape := range s.source.Outs {
		if report.Tensors == nil && !slices.Contains(record.InPlace, name) { // it was refused
			record.Outputs[name] = sim.TensorRecord{DType: cmp.Or(job.DTypes[name], job.DType, tensor.Float16), Shape: shape}
		}
	}
	report.Call.Source = record
	return report, nil
}

func (s subject) record() *sim.SourceRecord {
	return &sim.SourceRecord{
		Path: portable(s.source.Paths[0]), Defines: portableWords(s.source.Defines), Includes: portableWords(s.source.Includes),
		Callees: portableWords(s.source.Paths[1:]), Kernel: s.source.Kernel, InPlace: s.source.InPlace, Formats: s.source.Formats,
	}
}

func verbatimIfCompiler(err error) error {
	if _, ok := errors.AsType[*cxx.CompileError](err); ok {
		return verbatimError{err}
	}
	return err
}
