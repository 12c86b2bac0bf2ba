package softmax_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kernels/softmax"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

const f16, f32 = tensor.Float16, tensor.Float32

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	src := tensor.Must(tensor.Of([]float32{0, math.Ln2, 7, 7}, 2, 2))
	dst := tensor.Must(tensor.New(tensor.Float32, 2, 2))
	max, sum := tensor.Must(tensor.New(tensor.Float32, 2, 1)), tensor.Must(tensor.New(tensor.Float32, 2, 1))

	_, executor, err := softmax.GetWorkspaceSize(device, src, dst, max, sum) // it needs no workspace
	if err != nil {
		log.Fatal(err)
	}
	if _, err := executor.Execute(context.Background(), nil, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %.3f %.3f\n", dst.Floats(), max.Floats(), sum.Floats())
	// Output: [0.333 0.667 0.500 0.500] [0.693 7.000] [1.500 2.000]
}

func job(src *tensor.Tensor, tune map[string]int) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: Tensors{"src": src}, Tune: tune}}
}

// findingOf runs a job on A2, and returns the kind of its first finding.
func findingOf(t *testing.T, j sim.Job) diag.Kind {
	t.Helper()
	report, err := softmax.Operator().Run(t.Context(), simtest.Device(t, "a2"), j)
	require.NoError(t, err)
	require.NotEmpty(t, report.Diagnostics)
	return report.Diagnostics[0].Kind
}

func TestRandomCalls(t *testing.T) {
	Property(t, softmax.Operator(), 50, func(d Draw) sim.Job {
		dtype, rows, cols := OneOf(d, f16, f32), d.Size(200), d.Size(300)
		tunings := map[string][]int{"rows": {1, 5, 16}, "buffers": {1, 2, 4}, "scratch": {2000, 9999}, "nz": {1}}
		switch d.IntN(5) {
		case 0:
			rows, cols, tunings = d.Size(3), d.Size(24496), map[string][]int{"buffers": {1}}
		case 1:
			cols, tunings["basic-block"] = OneOf(d, 128, 250, 320), []int{0, 1}
		}
		tunings["pack"] = []int{0, 1, 1}
		if d.Chip.Arch == chip.Arch3002 {
			delete(tunings, "nz")
		}
		return job(OneOf(d, Shaped(dtype, rows, cols), Shaped(dtype, rows, 2, cols), Shaped(dtype, cols)), d.Tune(tunings))
	})
}

func TestReferenceOnPaper(t *testing.T) {
	src := Filled(tensor.Float64, []float64{1000, 1000 + math.Log(4), math.Inf(-1), -3}, 2, 2)
	got := softmax.Operator().Reference(&sim.Call{Tensors: Tensors{"src": src}})
	assert.InDeltaSlice(t, []float64{0.2, 0.8, 0, 1}, got[0].Values, 1e-12)
	assert.InDeltaSlice(t, []float64{1001.386294, -3}, got[1].Values, 1e-6)
	assert.InDeltaSlice(t, []float64{1.25, 1}, got[2].Values, 1e-12)
}

// Without DataCopyPad, a row's padding is the start of the next row, which is far above it here.
func TestPaddingTakesNoPart(t *testing.T) {
	for _, dtype := range []tensor.DType{f16, f32} {
		values := make([]float64, 3*19)
		for i := range values {
			values[i] = float64(i/19*200 + i%5 - 300)
		}
		simtest.Run(t, softmax.Operator(), job(Filled(dtype, values, 3, 19), nil), "a2", "310p", "310b")
	}
}

func TestLongestRow(t *testing.T) {
	op := softmax.Operator()
	// (UB - 352 or 384) / 8, in whole blocks
	for name, want := range map[string]int{"a2": 24496, "310p": 32720, "310b": 31696} {
		for _, l := range op.Limits(simtest.Device(t, name).Chip()) {
			assert.Equal(t, want, l.Largest, name)
			Check(t, op, sim.Job{Call: l.Call}, name)
		}
	}
	longer := job(Shaped(f32, 24600), nil)
	assert.Equal(t, diag.TilingInfeasible, findingOf(t, longer))
	longer.PastLimits = true
	assert.Equal(t, diag.Capacity, findingOf(t, longer))
}

func TestTuningsAreUsedAsGiven(t *testing.T) {
	src := Shaped(f32, 4096, 100)
	assert.Equal(t, diag.Capacity, findingOf(t, job(src, map[string]int{"rows": 1000})))
	assert.Equal(t, diag.TmpTooSmall, findingOf(t, job(src, map[string]int{"scratch": 256})))
	assert.Equal(t, diag.Parameter, findingOf(t, job(src, map[string]int{"basic-block": 1, "rows": 16})))

	report, err := softmax.Operator().Run(t.Context(), simtest.Device(t, "310b"), job(src, map[string]int{"nz": 1}))
	require.NoError(t, err)
	assert.Contains(t, report.Refusal, "no NZ form")
}

func TestDefaultCallSuitsEveryChip(t *testing.T) {
	simtest.Run(t, softmax.Operator(), sim.Job{Options: sim.Options{TimingOnly: true}}, "a2", "a3", "310p", "310b")
}

func TestRefusals(t *testing.T) {
	src, invalid := Shaped(f16, 8, 64), sim.StatusParamInvalid
	Refusals(t, softmax.Operator(), []Refusal{
		{Chip: "910", Status: sim.StatusNoKernel, Says: "910"},
		{Omit: []string{"src"}, Status: sim.StatusParamNull, Says: "src is required"},
		{Omit: []string{"sum"}, Status: sim.StatusParamNull, Says: "sum is required"},
		{Tensors: Tensors{"src": Shaped(tensor.BFloat16, 8, 64)}, Status: invalid, Says: "src is bfloat16"},
		{Tensors: Tensors{"src": src, "max": Shaped(f32, 8, 1)}, Status: invalid, Says: "max is float32"},
		{Tensors: Tensors{"src": Shaped(f16)}, Status: invalid, Says: "rank 0"},
		{Tensors: Tensors{"src": Shaped(f16, 0, 8)}, Status: invalid, Says: "must not be empty"},
		{Tensors: Tensors{"src": src, "sum": Shaped(f16, 8, 16)}, Status: sim.StatusTilingError, Says: "sum must be"},
		{Tensors: Tensors{"src": Shaped(f16, 24497)}, Status: sim.StatusTilingError,
			Says: "a row of 24497 needs at least 196480 B"},
	})
}

func TestOddShapes(t *testing.T) { OddShapes(t, softmax.Operator()) }

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range []tensor.DType{f16, f32} {
		WrongOutputsFail(t, softmax.Operator(), job(Shaped(dtype, 2, 24496), nil))
	}
}
