package kernels_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func operator(name string) *sim.Operator {
	all := kernels.All()
	return all[slices.IndexFunc(all, func(op *sim.Operator) bool { return op.Is(name) })]
}

func shaped(shapes map[string]tensor.Shape) map[string]*tensor.Tensor {
	tensors := map[string]*tensor.Tensor{}
	for name, shape := range shapes {
		tensors[name] = tensor.Must(tensor.Placeholder(tensor.Float16, shape...))
	}
	return tensors
}

// BenchmarkLaunch times model-sized launches, without the making of their inputs.
func BenchmarkLaunch(b *testing.B) {
	for _, c := range []struct {
		op     string
		shapes map[string]tensor.Shape
	}{
		{"swiglu", map[string]tensor.Shape{"x": {4096, 8192}}},
		{"masked-softmax", map[string]tensor.Shape{"x": {32, 64, 4, 49, 49}, "mask": {64, 49, 49}, "bias": {4, 49, 49}}},
		{"grouped-matmul-add", map[string]tensor.Shape{"x": {4096, 2048}, "weight": {4096, 2048}, "y": {2048, 2048}}},
	} {
		for _, mode := range []struct {
			name    string
			options sim.Options
		}{{"values", sim.Options{}}, {"unchecked", sim.Options{Checks: diag.Checks{Off: true}}}, {"timing-only", sim.Options{TimingOnly: true}}} {
			b.Run(c.op+"/"+mode.name, func(b *testing.B) {
				op, device := operator(c.op), simtest.Device(b, "a2")
				job := sim.Job{Call: sim.Call{Tensors: shaped(c.shapes)}, Options: mode.options}
				if y := job.Tensors["y"]; y != nil {
					job.Tensors["y"] = tensor.Must(tensor.Placeholder(tensor.Float32, y.Shape()...))
				}
				run := func() {
					report, err := op.Run(b.Context(), device, job)
					require.NoError(b, err)
					require.NoError(b, report.Err())
					job.Tensors = report.Tensors
				}
				for run(); b.Loop(); {
					run()
				}
			})
		}
	}
}
