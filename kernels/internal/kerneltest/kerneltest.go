// Package kerneltest holds the checks that every built-in operator must pass.
package kerneltest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// Tensors are a call's tensors by name.
type Tensors = map[string]*tensor.Tensor

// Shaped returns a placeholder, which a job fills with seeded values.
func Shaped(dtype tensor.DType, shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.Placeholder(dtype, shape...))
}

// Filled returns a tensor of the values. Without a shape it has rank 1.
func Filled(dtype tensor.DType, values []float64, shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.FromFloats(dtype, values, shape...))
}

// A Draw is the source of one random job.
type Draw struct {
	*rand.Rand
	Chip *chip.Chip
}

// OneOf picks one of the choices.
func OneOf[T any](d Draw, choices ...T) T { return choices[d.IntN(len(choices))] }

// Float picks one of the chip's float types.
func (d Draw) Float() tensor.DType { return OneOf(d, kit.FloatsOn(d.Chip)...) }

// Size picks a size from 1 to most. Small sizes, and those at or beside a power of two, come up often.
func (d Draw) Size(most int) int {
	scale := 1
	for scale < most && d.IntN(8) > 0 {
		scale *= 2
	}
	return max(1, min(most, OneOf(d, scale-1, scale, scale+1, 1+d.IntN(scale), 1+d.IntN(most), 1+d.IntN(most))))
}

// Tune sets about half of the tunings, each to one of its choices.
func (d Draw) Tune(choices map[string][]int) map[string]int {
	tune := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		if d.IntN(2) == 0 {
			tune[name] = OneOf(d, choices[name]...)
		}
	}
	return tune
}

// Property runs random jobs, on varying numbers of cores, on one chip of each architecture that has the operator. Some
// ask for the stand-in for the vendor's kernel. Each must pass [Check].
func Property(t *testing.T, op *sim.Operator, jobsPerChip int, draw func(Draw) sim.Job) {
	for stream, name := range []string{"910B3", "310P3", "310B1", "910A"} {
		c := simtest.Device(t, name).Chip()
		for seed := 0; op.Supports(c) && seed < jobsPerChip; seed++ {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				d := Draw{rand.New(rand.NewPCG(uint64(seed), uint64(stream))), c}
				job := draw(d)
				job.Seed, job.MaxCores = uint64(seed), OneOf(d, 0, 0, 1, 2, 3, 7)
				job.LikeVendor = d.IntN(6) == 0 || job.LikeVendor
				Check(t, op, job, name)
			})
		}
	}
}

// Check runs a job that must match the reference, raise no finding, and take the same cycles without values.
func Check(t *testing.T, op *sim.Operator, job sim.Job, chipName string) *sim.Report {
	t.Helper()
	full := simtest.Run(t, op, job, chipName)[0]
	if t.Failed() {
		t.Fatalf("the call was %+v, tuned %v", full.Call, full.Tune)
	}
	job.TimingOnly = true
	timed := simtest.Run(t, op, job, chipName)[0]
	assert.Equal(t, full.Cycles, timed.Cycles, "cycles without values")
	job.Tune = full.Tune
	assert.Equal(t, full.Cycles, simtest.Run(t, op, job, chipName)[0].Cycles, "with the tunings that the report gives")
	assert.Equal(t, full.Notes, timed.Notes, "a timing-only run must not fall back to values")
	return full
}

// WrongOutputsFail checks that verification rejects each output of a job when it is zeroed, or 1% off.
func WrongOutputsFail(t *testing.T, op *sim.Operator, job sim.Job) {
	t.Helper()
	job.Verify = true
	report := simtest.Run(t, op, job)[0]
	require.NotEmpty(t, report.Comparisons)
	for _, c := range report.Comparisons {
		right := report.Tensors[c.Output]
		for _, factor := range []float64{0, 0.99, 1.01} {
			values := right.Floats()
			for i := range values {
				values[i] *= factor
			}
			wrong := Filled(right.DType(), values, right.Shape()...)
			result, err := tensor.Compare(wrong, right, c.Result.Tolerance)
			require.NoError(t, err)
			assert.False(t, result.OK(), "%s %s times %v passes", right.DType(), c.Output, factor)
		}
	}
}

// A Refusal is a call that phase one must refuse, with a reason that contains Says. An empty Chip is the default one.
type Refusal struct {
	Chip    string
	Tensors Tensors
	Attrs   map[string]any
	Omit    []string
	Status  sim.Status
	Says    string
}

// Refusals checks each call. Tensors that it does not name are made to fit.
func Refusals(t *testing.T, op *sim.Operator, refusals []Refusal) {
	for _, r := range refusals {
		t.Run(r.Says, func(t *testing.T) {
			if r.Chip == "" {
				r.Chip = chip.Default().Name
			}
			job := sim.Job{Call: sim.Call{Tensors: r.Tensors, Attrs: r.Attrs}, Omit: r.Omit}
			report, err := op.Run(t.Context(), simtest.Device(t, r.Chip), job)
			require.NoError(t, err)
			assert.Equal(t, r.Status, report.Status)
			assert.Contains(t, report.Refusal, r.Says)
		})
	}
}

// OddShapes gives each input in turn shapes of every small rank, empty ones too. The call may be refused, but must not
// fail in any other way.
func OddShapes(t *testing.T, op *sim.Operator) {
	for _, in := range op.Inputs {
		dtype := in.DType
		if dtype == 0 {
			dtype = tensor.Float16
		}
		for _, shape := range []tensor.Shape{{}, {0}, {1}, {0, 2}, {2, 0}, {3, 2}, {2, 0, 2}, {1, 3, 2},
			{1, 1, 1, 1, 1, 1, 1, 1, 2}} {
			job := sim.Job{Call: sim.Call{Tensors: Tensors{in.Name: Shaped(dtype, shape...)}},
				Options: sim.Options{TimingOnly: true}}
			report, err := op.Run(t.Context(), simtest.Device(t, chip.Default().Name), job)
			if assert.NoError(t, err, "%s of shape %s", in.Name, shape) && report.Status == sim.StatusSuccess {
				assert.Empty(t, report.Diagnostics, "%s of shape %s", in.Name, shape)
			}
		}
	}
}
