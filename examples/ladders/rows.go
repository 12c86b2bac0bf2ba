package main

import (
	"context"
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

//go:embed kernels.csv
var kernelsCSV string

// A row is a published time of one of the vendor's operators. docs/accuracy.md credits each source.
type row struct {
	chip, op, layout, cache string
	dtype                   tensor.DType
	// shape is rows x width, or M x K x N.
	shape    tensor.Shape
	measured times
}

func allRows() ([]row, error) {
	records, err := csv.NewReader(strings.NewReader(kernelsCSV)).ReadAll()
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(records)-1)
	for i, f := range records[1:] {
		r := &rows[i]
		var errs [5]error
		r.chip, r.cache = f[0], f[4]
		r.op, r.layout, _ = strings.Cut(f[1], "-")
		r.dtype, errs[0] = tensor.ParseDType(f[2])
		r.shape, errs[1] = tensor.ParseShape(f[3])
		r.measured.task, errs[2] = strconv.ParseFloat(f[5], 64)
		r.measured.vec, errs[3] = strconv.ParseFloat(f[6], 64)
		r.measured.cube, errs[4] = strconv.ParseFloat(f[7], 64)
		if err := errors.Join(errs[:]...); err != nil {
			return nil, fmt.Errorf("kernels.csv:%d: %w", i+2, err)
		}
	}
	return rows, nil
}

func (r row) String() string {
	op := strings.TrimSuffix(r.op+"-"+r.layout, "-")
	return fmt.Sprintf("%s %s %s %s %s", r.chip, op, r.dtype, r.shape, r.cache)
}

// runOn times the built-in stand-in for the vendor's operator on the row's call.
func (r row) runOn(ctx context.Context, c *chip.Chip, check bool) (*sim.Result, error) {
	d, err := sim.NewDevice(c)
	if err != nil {
		return nil, err
	}
	all := kernels.All()
	i := slices.IndexFunc(all, func(op *sim.Operator) bool { return op.Name == r.op })
	if i < 0 {
		return nil, fmt.Errorf("%s: no such operator", r)
	}
	// Inside a model, the operator before has left the activations in L2; weights come from DRAM.
	warm := r.cache == "warm" || r.cache == "model" && r.op != "matmul"
	call := r.call()
	call.LikeVendor = true
	report, err := all[i].Run(ctx, d,
		sim.Job{Call: call, Options: sim.Options{TimingOnly: true, WarmL2: warm, Checks: diag.Checks{Off: !check}}})
	if err == nil {
		err = report.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r, err)
	}
	return &report.Result, nil
}

func (r row) call() sim.Call {
	type tensors = map[string]*tensor.Tensor
	switch r.op {
	case "softmax":
		dtype := r.dtype
		if dtype == tensor.BFloat16 {
			dtype = tensor.Float16 // SoftMax has no bfloat16; this moves the same bytes and makes the same casts
		}
		return sim.Call{Tensors: tensors{"src": placeholder(dtype, r.shape...)}}
	case "matmul":
		a, b := slices.Clone(r.shape[:2]), slices.Clone(r.shape[1:])
		switch r.layout {
		case "ta":
			slices.Reverse(a)
		case "tb":
			slices.Reverse(b)
		}
		return sim.Call{
			Tensors: tensors{"a": placeholder(r.dtype, a...), "b": placeholder(r.dtype, b...)},
			Attrs:   map[string]any{"transpose-a": r.layout == "ta", "transpose-b": r.layout == "tb"},
		}
	}
	return sim.Call{Tensors: tensors{"x": placeholder(r.dtype, r.shape...)}}
}
