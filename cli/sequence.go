package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cli/internal/sequence"
	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// A sequenceFile is what a subject has beside its operator, if it is one.
type sequenceFile struct {
	*sequence.File
	path string
	// sources are those of its calls that are not built in.
	sources []cxx.Source
}

func (a *app) loadSequence(ctx context.Context, path string, c *chip.Chip) (s subject, err error) {
	file, err := sequence.Read(path, func(op string) bool {
		_, err := a.operator(op)
		return err == nil
	})
	if err != nil {
		return s, err
	}
	s.sequence = &sequenceFile{File: file, path: path}
	whole := sim.Sequence{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	for _, name := range format.SortedKeys(file.Tensors) {
		in, err := file.Tensors[name].Input(name)
		if err != nil {
			return s, fmt.Errorf("%s: tensor %s: %w", path, name, err)
		}
		whole.Inputs = append(whole.Inputs, in)
	}
	for i, call := range file.Calls {
		step, err := a.loadStep(ctx, s.sequence, call, c)
		if err != nil {
			return s, fmt.Errorf("%s: call %s: %w", path, cmp.Or(call.Name, fmt.Sprint(i+1)), err)
		}
		whole.Steps = append(whole.Steps, step)
	}
	if s.Operator, err = whole.Operator(); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (a *app) loadStep(ctx context.Context, file *sequenceFile, call sequence.Call, c *chip.Chip) (sim.Step, error) {
	if call.Op == "" || sequence.Is(call.Op) {
		return sim.Step{}, errors.New("its op must be an operator, or the path of Ascend C source")
	}
	flags := sourceFlags{outs: pairs{values: call.Out}, formats: pairs{values: call.Format}}
	flags.source.Defines, flags.source.Includes = call.Define, call.Include
	flags.source.Kernel, flags.source.InPlace = call.Kernel, call.InPlace
	inputs := slices.DeleteFunc(format.SortedKeys(call.Tensors), func(name string) bool { return call.Out[name] != "" })
	own, err := a.loadSubject(ctx, call.Op, &flags, c, inputs)
	if err != nil {
		return sim.Step{}, err
	}
	if own.source != nil {
		file.sources = append(file.sources, own.source.Source)
	}
	return call.Step(own.Operator)
}

// supply gives the flags what the file says of the tensors that they do not name. --shape alone only replaces a shape.
func (f *sequenceFile) supply(flags *tensorFlags) {
	if f == nil {
		return
	}
	for name, t := range f.Tensors {
		if flags.files.values[name] != "" || flags.values.values[name] != "" {
			continue
		}
		if _, isShaped := flags.shapes.values[name]; !isShaped && t.Shape != nil {
			flags.shapes.values[name] = sequence.Spell(t.Shape)
		}
		if t.File != "" {
			flags.files.values[name] = t.File
		}
		if t.Values != nil {
			flags.values.values[name] = sequence.Spell(t.Values)
		}
	}
}

// paths are those of its sources, which no result may replace.
func (f *sequenceFile) paths() (paths []string) {
	if f != nil {
		for _, source := range f.sources {
			paths = append(paths, source.Paths...)
		}
	}
	return paths
}

// digest changes with the file, and with any source that it names.
func (f *sequenceFile) digest() string {
	if f == nil {
		return ""
	}
	parts := []any{*f.File}
	for _, source := range f.sources {
		parts = append(parts, source.Digest())
	}
	return sweep.Digest(parts...)
}
