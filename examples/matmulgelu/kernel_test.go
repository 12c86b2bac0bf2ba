package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func job(x, w tensor.Shape) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{
		"x": tensor.Must(tensor.Placeholder(tensor.Float16, x...)),
		"w": tensor.Must(tensor.Placeholder(tensor.Float16, w...)),
	}}}
}

func TestKnownValues(t *testing.T) {
	known := job(tensor.Shape{4, 1}, tensor.Shape{1, 16})
	known.Tensors["x"] = tensor.Must(tensor.FromFloats(tensor.Float16, []float64{1, -1, 2, -100}, 4, 1))
	ones := slices.Repeat([]float64{1}, 16)
	known.Tensors["w"] = tensor.Must(tensor.FromFloats(tensor.Float16, ones, 1, 16))
	y := simtest.Run(t, operator(), known)[0].Tensors["y"]
	// From PyTorch's gelu(approximate="tanh").
	simtest.Close(t, tensor.Must(y.Slice(1, 0, 1, 1)), []float64{0.841192, -0.158808, 1.954598, 0})
}

// Few cores give each group more tiles than slots.
func TestRandomCallsVerifyAndAreClean(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		m, n, k := 1+r.IntN(1<<r.IntN(11)), 16*(1+r.IntN(48)), 1+r.IntN(100)
		random := job(tensor.Shape{m, k}, tensor.Shape{k, n})
		random.MaxCores = r.IntN(3)
		random.Tune = map[string]int{"slots": 1 + r.IntN(3), "rows": 1 + r.IntN(16), "buffers": 1 + r.IntN(2)}
		simtest.Run(t, operator(), random, "a2", "a3")
	}
}

func TestCubeAndVectorCoresWorkAtTheSameTime(t *testing.T) {
	layer := job(tensor.Shape{8192, 768}, tensor.Shape{768, 3072})
	layer.TimingOnly = true
	report := simtest.Run(t, operator(), layer)[0]
	assert.Less(t, report.DurationUs, report.Pipes["mac"].BusyUs+report.Pipes["vec"].BusyUs)
}

func TestRefusals(t *testing.T) {
	for reason, bad := range map[string]sim.Job{
		"N is 24":              job(tensor.Shape{4, 8}, tensor.Shape{8, 24}),
		"x is 4x8 and w is 9x": job(tensor.Shape{4, 8}, tensor.Shape{9, 16}),
		"x is scalar":          job(tensor.Shape{}, tensor.Shape{8, 16}),
		"not empty":            job(tensor.Shape{4, 0}, tensor.Shape{0, 16}),
		"must be float16":      {DType: tensor.Float32},
	} {
		report, err := operator().Run(t.Context(), simtest.Device(t, "a2"), bad)
		require.NoError(t, err)
		assert.Contains(t, report.Refusal, reason)
	}
}
