package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// tensorFlags say where a call's tensors come from.
type tensorFlags struct {
	// dtypes has the float type under no name. Only a sweep takes more than one for each.
	dtypes                        map[string][]tensor.DType
	shapes, values, files, expect pairs
	omit                          []string
}

func (f *tensorFlags) register(flags *pflag.FlagSet) {
	f.dtypes = map[string][]tensor.DType{}
	flags.Func("dtype", "the operator's float `TYPE`, or one tensor's as NAME=TYPE (default: the first file's, else float16)",
		f.setDType)
	f.shapes.register(flags, "shape", "NAME=AxB", "a seeded random tensor; or the shape of a .bin file or of --values")
	f.values.register(flags, "values", "NAME=1,2,3", "a tensor's contents, in C order")
	f.files.register(flags, "input", "NAME=FILE", "read a .npy, .bin or .safetensors file; FILE.safetensors:KEY picks a tensor")
	flags.StringSliceVar(&f.omit, "omit", nil, "pass a null tensor for `NAME`")
	f.expect.register(flags, "expect", "NAME=FILE", "compare an output with a file")
}

func (f *tensorFlags) setDType(text string) error {
	name, list, isNamed := strings.Cut(text, "=")
	if !isNamed {
		name, list = "", text
	} else if name == "" {
		return errors.New("it must be TYPE or NAME=TYPE")
	}
	f.dtypes[name] = nil
	for _, item := range splitList(list) {
		dtype, err := tensor.ParseDType(item)
		if err != nil {
			return err
		}
		if !slices.Contains(f.dtypes[name], dtype) {
			f.dtypes[name] = append(f.dtypes[name], dtype)
		}
	}
	return nil
}

func checkNames(op *sim.Operator, flag, what string, given, valid []string) error {
	for _, name := range given {
		if !slices.Contains(valid, name) {
			return fmt.Errorf("--%s: %s has no %s %q; it has %s", flag, op.Name, what, name, format.ListOrNone(valid))
		}
	}
	return nil
}

func (f *tensorFlags) check(op *sim.Operator) error {
	for _, name := range format.InputNames(op) {
		_, shaped := f.shapes.values[name]
		_, spelt := f.values.values[name]
		_, filed := f.files.values[name]
		switch {
		case spelt && filed:
			return fmt.Errorf("%s has both --values and --input", name)
		case (shaped || spelt || filed) && slices.Contains(f.omit, name):
			return fmt.Errorf("%s is given, and also named by --omit", name)
		}
	}
	return cmp.Or(
		checkNames(op, "shape", "input", format.SortedKeys(f.shapes.values), format.InputNames(op)),
		checkNames(op, "values", "input", format.SortedKeys(f.values.values), format.InputNames(op)),
		checkNames(op, "input", "input", format.SortedKeys(f.files.values), format.InputNames(op)),
		checkNames(op, "expect", "output", format.SortedKeys(f.expect.values), format.OutputNames(op)))
}

// addInputs gives the job the tensors that the flags name. Files come first, because they may decide the float type.
func (f *tensorFlags) addInputs(op *sim.Operator, job *sim.Job) error {
	if err := f.check(op); err != nil {
		return err
	}
	job.Tensors, job.DTypes, job.Omit = map[string]*tensor.Tensor{}, map[string]tensor.DType{}, slices.Clone(f.omit)
	for name, dtypes := range f.dtypes {
		switch {
		case len(dtypes) > 1:
			return errors.New("--dtype has a list of types, which only sweep takes")
		case name == "":
			job.DType = dtypes[0]
		default:
			job.DTypes[name] = dtypes[0]
		}
	}
	for _, in := range op.Inputs {
		if file, ok := f.files.values[in.Name]; ok {
			if err := f.addFile(op, job, in, file); err != nil {
				return fmt.Errorf("--input %s: %w", in.Name, err)
			}
		}
	}
	for _, in := range op.Inputs {
		if job.Tensors[in.Name] != nil {
			continue
		}
		t, err := f.spelt(in.Name, op.InputType(job, in))
		switch {
		case err != nil:
			return err
		case t != nil:
			job.Tensors[in.Name] = t
		case len(f.files.values) > 0:
			job.Omit = append(job.Omit, in.Name) // random values must not slip in beside real ones
		}
	}
	return nil
}

// named lists the inputs that the flags give.
func (f *tensorFlags) named() []string {
	return slices.Concat(format.SortedKeys(f.shapes.values), format.SortedKeys(f.values.values), format.SortedKeys(f.files.values))
}

// shape is nil unless --shape names the tensor.
func (f *tensorFlags) shape(name string) (tensor.Shape, error) {
	text, ok := f.shapes.values[name]
	if !ok {
		return nil, nil
	}
	return tensor.ParseShape(text)
}

// spelt returns the tensor of --values, the placeholder of --shape, or nil.
func (f *tensorFlags) spelt(name string, dtype tensor.DType) (t *tensor.Tensor, err error) {
	flag := "shape"
	shape, err := f.shape(name)
	if text, ok := f.values.values[name]; err == nil && ok {
		flag = "values"
		t, err = tensor.ParseValues(dtype, text, shape...)
	} else if err == nil && shape != nil {
		t, err = tensor.Placeholder(dtype, shape...)
	}
	if err != nil {
		return nil, fmt.Errorf("--%s %s: %w", flag, name, err)
	}
	return t, nil
}

// record notes in a report where its inputs and expected outputs came from, so that the run can be repeated.
func (f *tensorFlags) record(r *sim.Report) {
	for name, in := range r.Call.Inputs {
		in.File, in.Values = portable(f.files.values[name]), f.values.values[name]
		r.Call.Inputs[name] = in
	}
	r.Call.Expect = map[string]string{}
	for name, file := range f.expect.values {
		r.Call.Expect[name] = portable(file)
	}
}

// plan returns a report with the types and shapes of all the tensors of a job.
func plan(ctx context.Context, op *sim.Operator, d *sim.Device, job sim.Job) (*sim.Report, error) {
	job.PlanOnly, job.WarmL2 = true, false
	return op.Run(ctx, d, job)
}
