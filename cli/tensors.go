package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// tensorFlags say where a call's tensors come from.
type tensorFlags struct {
	dtype                         tensor.DType
	dtypes                        map[string]tensor.DType
	shapes, values, files, expect pairs
	omit                          []string
}

func (f *tensorFlags) register(flags *pflag.FlagSet) {
	f.dtypes = map[string]tensor.DType{}
	flags.Func("dtype", "the operator's float `TYPE`, or one tensor's as NAME=TYPE (default: the first file's, else float16)",
		f.setDType)
	f.shapes.register(flags, "shape", "NAME=AxB", "a seeded random tensor; or the shape of a .bin file or of --values")
	f.values.register(flags, "values", "NAME=1,2,3", "a tensor's contents, in C order")
	f.files.register(flags, "input", "NAME=FILE", "read a .npy, .bin or .safetensors file; FILE.safetensors:KEY picks a tensor")
	flags.StringSliceVar(&f.omit, "omit", nil, "pass a null tensor for `NAME`")
	f.expect.register(flags, "expect", "NAME=FILE", "compare an output with a file")
}

func (f *tensorFlags) setDType(text string) (err error) {
	if name, dtype, ok := strings.Cut(text, "="); ok {
		f.dtypes[name], err = tensor.ParseDType(dtype)
	} else {
		f.dtype, err = tensor.ParseDType(text)
	}
	return err
}

func inputNames(op *sim.Operator) (names []string) {
	for _, in := range op.Inputs {
		names = append(names, in.Name)
	}
	return names
}

func outputNames(op *sim.Operator) (names []string) {
	for _, out := range op.Outputs {
		names = append(names, out.Name)
	}
	return names
}

func checkNames(op *sim.Operator, flag, what string, given, valid []string) error {
	for _, name := range given {
		if !slices.Contains(valid, name) {
			return fmt.Errorf("--%s: %s has no %s %q; it has %s", flag, op.Name, what, name, listOrNone(valid))
		}
	}
	return nil
}

func (f *tensorFlags) check(op *sim.Operator) error {
	for _, name := range inputNames(op) {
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
		checkNames(op, "shape", "input", sortedKeys(f.shapes.values), inputNames(op)),
		checkNames(op, "values", "input", sortedKeys(f.values.values), inputNames(op)),
		checkNames(op, "input", "input", sortedKeys(f.files.values), inputNames(op)),
		checkNames(op, "expect", "output", sortedKeys(f.expect.values), outputNames(op)))
}

// addInputs gives the job the tensors that the flags name. Files come first, because they may decide the float type.
func (f *tensorFlags) addInputs(op *sim.Operator, job *sim.Job) error {
	if err := f.check(op); err != nil {
		return err
	}
	job.Tensors, job.DType, job.DTypes, job.Omit = map[string]*tensor.Tensor{}, f.dtype, f.dtypes, slices.Clone(f.omit)
	for _, in := range op.Inputs {
		if file, ok := f.files.values[in.Name]; ok {
			if err := f.addFile(job, in, file); err != nil {
				return fmt.Errorf("--input %s: %w", in.Name, err)
			}
		}
	}
	for _, in := range op.Inputs {
		if job.Tensors[in.Name] != nil {
			continue
		}
		t, err := f.spelt(in.Name, typeOf(job, in))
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

// typeOf is the type of an input that does not bring its own.
func typeOf(job *sim.Job, in sim.Input) tensor.DType {
	return cmp.Or(job.DTypes[in.Name], in.DType, job.DType, tensor.Float16)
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

func (f *tensorFlags) addFile(job *sim.Job, in sim.Input, file string) error {
	shape, err := f.shape(in.Name)
	if err != nil {
		return err
	}
	if isRaw(file) && shape == nil {
		return fmt.Errorf("%s does not hold its shape: add --shape %s=AxB", file, in.Name)
	}
	t, err := load(file, in.Name, tensor.LoadOptions{DType: typeOf(job, in), Shape: shape})
	if err != nil {
		return err
	}
	if shape != nil && !slices.Equal(shape, t.Shape()) {
		return fmt.Errorf("%s holds a tensor of shape %s, but --shape says %s", file, t.Shape(), shape)
	}

	dtype, err := convertedType(job, in, t.DType())
	if err != nil {
		return err
	}
	if t, err = t.Convert(dtype); err != nil {
		return err
	}
	job.Tensors[in.Name], err = packed(t)
	return err
}

// packed puts a tensor in C order, so that the order in which it was saved changes nothing.
func packed(t *tensor.Tensor) (*tensor.Tensor, error) {
	if t.IsContiguous() {
		return t, nil
	}
	own, err := tensor.New(t.DType(), t.Shape()...)
	if err != nil {
		return nil, err
	}
	return own, own.CopyFrom(t)
}

// convertedType is the type in which a file's tensor enters the call. The first float file sets the job's, if need be.
// Between integers and floats nothing is converted unasked: the operator refuses the wrong kind.
func convertedType(job *sim.Job, in sim.Input, stored tensor.DType) (tensor.DType, error) {
	if dtype, named := job.DTypes[in.Name]; named {
		return dtype, nil
	}
	if !stored.IsFloat() || in.DType != 0 && !in.DType.IsFloat() {
		return stored, nil
	}
	if in.DType == 0 && job.DType == 0 {
		if job.DType = stored; stored == tensor.Float64 {
			job.DType = tensor.Float32
		}
	}
	dtype := typeOf(job, in)
	if !dtype.IsFloat() {
		return 0, fmt.Errorf("the file holds %s; to round that to %s, say --dtype %[3]s=%[2]s", stored, dtype, in.Name)
	}
	return dtype, nil
}

func isRaw(file string) bool { return strings.EqualFold(filepath.Ext(file), ".bin") }

var keyedFile = regexp.MustCompile(`(?is)^(.*\.safetensors):(.+)$`)

// splitKey parts "model.safetensors:layers.0.weight" into the path and the tensor's key.
func splitKey(file string) (path, key string) {
	if m := keyedFile.FindStringSubmatch(file); m != nil {
		return m[1], m[2]
	}
	return file, ""
}

// load reads a tensor. Of several in a file, it takes the one that the key names, or else the one of its own name.
func load(file, name string, o tensor.LoadOptions) (*tensor.Tensor, error) {
	if file == "" {
		return nil, errors.New("the file name is empty")
	}
	file, o.Name = splitKey(file)
	t, err := tensor.Load(file, o)
	if err != nil && o.Name == "" && strings.EqualFold(filepath.Ext(file), ".safetensors") {
		if named, failure := tensor.Load(file, tensor.LoadOptions{Name: name}); failure == nil {
			return named, nil
		}
	}
	return t, err
}

// addExpected reads the files of --expect. A raw file is taken to be like the output that it is compared with.
func (f *tensorFlags) addExpected(ctx context.Context, op *sim.Operator, d *sim.Device, job *sim.Job) error {
	expect := map[string]*tensor.Tensor{}
	for _, name := range sortedKeys(f.expect.values) {
		file, o := f.expect.values[name], tensor.LoadOptions{}
		if isRaw(file) {
			report, err := plan(ctx, op, d, *job)
			if err != nil || report.Status != sim.StatusSuccess {
				return err // a refusal is for the real run to report
			}
			o.DType, o.Shape = report.Tensors[name].DType(), report.Tensors[name].Shape()
		}
		var err error
		if expect[name], err = load(file, name, o); err != nil {
			return fmt.Errorf("--expect %s: %w", name, err)
		}
	}
	job.Expect = expect
	return nil
}

// paths lists the files that are read.
func (f *tensorFlags) paths() (paths []string) {
	for _, files := range []map[string]string{f.files.values, f.expect.values} {
		for _, file := range files {
			path, _ := splitKey(file)
			paths = append(paths, path)
		}
	}
	return paths
}

// record notes in a report where its inputs came from, so that the run can be repeated.
func (f *tensorFlags) record(r *sim.Report) {
	for name, in := range r.Call.Inputs {
		in.File, in.Values = f.files.values[name], f.values.values[name]
		r.Call.Inputs[name] = in
	}
}

// plan stops a job at its first instruction. The report has the types and shapes of all its tensors.
func plan(ctx context.Context, op *sim.Operator, d *sim.Device, job sim.Job) (*sim.Report, error) {
	job.Verify, job.Expect, job.Options = false, nil, sim.Options{TimingOnly: true, MaxInstructions: 1}
	return op.Run(ctx, d, job)
}
