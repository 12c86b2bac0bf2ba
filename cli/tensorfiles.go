package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func (f *tensorFlags) addFile(op *sim.Operator, job *sim.Job, in sim.Input, file string) error {
	shape, err := f.shape(in.Name)
	if err != nil {
		return err
	}
	if isRaw(file) && shape == nil {
		return fmt.Errorf("%s does not hold its shape: add --shape %s=AxB", file, in.Name)
	}
	t, err := load(file, in.Name, tensor.LoadOptions{DType: op.InputType(job, in), Shape: shape})
	if err != nil {
		return err
	}
	if shape != nil && !slices.Equal(shape, t.Shape()) {
		return fmt.Errorf("%s holds a tensor of shape %s, but --shape says %s", file, t.Shape(), shape)
	}

	dtype, err := convertedType(op, job, in, t.DType())
	if err != nil {
		return err
	}
	t, err = t.Convert(dtype)
	if err != nil {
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
func convertedType(op *sim.Operator, job *sim.Job, in sim.Input, stored tensor.DType) (tensor.DType, error) {
	if dtype, named := job.DTypes[in.Name]; named {
		return dtype, nil
	}
	if !stored.IsFloat() || in.DType != 0 && !in.DType.IsFloat() {
		return stored, nil
	}
	// The tensors of source need not have one float type.
	if op.Infer != nil && in.DType == 0 && job.DType == 0 && stored != tensor.Float64 {
		return stored, nil
	}
	if in.DType == 0 && job.DType == 0 {
		job.DType = stored
		if stored == tensor.Float64 {
			job.DType = tensor.Float32
		}
	}
	dtype := op.InputType(job, in)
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

// portable names a tensor's file in results, which people pass on and which so hold no absolute path. It gives the path
// from the current folder to a file below that, and else the bare name.
func portable(file string) string {
	path, _ := splitKey(file)
	if !filepath.IsAbs(path) {
		return file
	}
	key := strings.TrimPrefix(file, path)
	here, _ := os.Getwd() // without it, Rel fails
	below, err := filepath.Rel(here, path)
	if err != nil || !filepath.IsLocal(below) {
		return filepath.Base(path) + key
	}
	return below + key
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
	for _, name := range format.SortedKeys(f.expect.values) {
		file, o := f.expect.values[name], tensor.LoadOptions{}
		if isRaw(file) {
			report, err := plan(ctx, op, d, *job)
			if err != nil || report.Status != sim.StatusSuccess {
				return err // a refusal is for the real run to report
			}
			o.DType, o.Shape = report.Tensors[name].DType(), report.Tensors[name].Shape()
		}
		var err error
		expect[name], err = load(file, name, o)
		if err != nil {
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
