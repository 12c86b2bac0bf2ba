package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/tensor"
)

// A Comparison is one output held against the reference, or against an expected tensor.
type Comparison struct {
	Output string `json:"output"`
	// Against is "reference" or "expected".
	Against string            `json:"against"`
	Result  tensor.Comparison `json:"result"`
}

func (r *runner) reference() (expected []Expected, err error) {
	// The reference also knows how close the operator can come to an expected tensor.
	wantsTolerance := len(r.job.Expect) > 0 && r.op.Reference != nil && (r.job.Rtol == nil || r.job.Atol == nil)
	if !r.job.Verify && !wantsTolerance {
		return nil, nil
	}
	defer r.op.survive("Reference", &err)
	// A reference holds its inputs and outputs in float64, and each output once more to compare it.
	elements := 0
	for _, t := range r.call.Tensors {
		elements += t.Elements()
	}
	if err := tensor.CheckHostMemory(elements * tensor.Float64.Size()); err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	expected = r.op.Reference(r.call)
	for _, out := range r.op.Outputs {
		if !slices.ContainsFunc(expected, func(e Expected) bool { return e.Name == out.Name }) {
			return nil, fmt.Errorf("the reference of %s leaves out %s", r.op.Name, out.Name)
		}
	}
	return expected, nil
}

func (r *runner) compare(expected []Expected) ([]Comparison, error) {
	comparisons := []Comparison{}
	add := func(name, against string, want *tensor.Tensor, tolerance tensor.Tolerance) error {
		got := r.call.Tensors[name]
		usual := tensor.DefaultTolerance(got.DType())
		tolerance = tensor.Tolerance{Rtol: cmp.Or(tolerance.Rtol, usual.Rtol), Atol: cmp.Or(tolerance.Atol, usual.Atol)}
		if r.job.Rtol != nil {
			tolerance.Rtol = *r.job.Rtol
		}
		if r.job.Atol != nil {
			tolerance.Atol = *r.job.Atol
		}
		result, err := tensor.Compare(got, want, tolerance)
		if err != nil {
			return fmt.Errorf("comparing %s: %w", name, err)
		}
		comparisons = append(comparisons, Comparison{name, against, result})
		return nil
	}

	tolerances := map[string]tensor.Tolerance{}
	for _, e := range expected {
		tolerances[e.Name] = e.Tolerance
		if !r.job.Verify {
			continue
		}
		if !r.op.isOutput(e.Name) {
			return nil, fmt.Errorf("the reference of %s gives %q, which is no output", r.op.Name, e.Name)
		}
		want, err := tensor.FromFloats(tensor.Float64, e.Values, r.call.Tensors[e.Name].Shape()...)
		if err != nil {
			return nil, fmt.Errorf("the reference's %s: %w", e.Name, err)
		}
		if err := add(e.Name, "reference", want, e.Tolerance); err != nil {
			return nil, err
		}
	}
	for _, out := range r.op.Outputs {
		if want := r.job.Expect[out.Name]; want != nil {
			if err := add(out.Name, "expected", want, tolerances[out.Name]); err != nil {
				return nil, err
			}
		}
	}
	return comparisons, nil
}
