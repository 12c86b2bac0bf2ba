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
		"x": tensor.Must(tensor.Placeholder(tensor.Int8, x...)),
		"w": tensor.Must(tensor.Placeholder(tensor.Int8, w...)),
	}}}
}

func TestKnownValues(t *testing.T) {
	known := sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{
		"x":       tensor.Must(tensor.Of([]int8{127, -128, 1, 2}, 2, 2)),
		"w":       tensor.Must(tensor.Of(slices.Repeat([]int8{3, 1, -128, -128}, 8), 16, 2)),
		"bias":    tensor.Must(tensor.Of(slices.Repeat([]int32{3, 0}, 8))),
		"x-scale": tensor.Must(tensor.Of([]float32{0.5, 4})),
		"w-scale": tensor.Must(tensor.Of(slices.Repeat([]float32{0.25, 2}, 8))),
	}}}
	y := simtest.Run(t, operator(), known)[0].Tensors["y"]
	assert.Equal(t, []float64{32, 128, 8, -3072}, tensor.Must(y.Slice(1, 0, 2, 1)).Floats())
}

// Few cores give each more tiles than slots.
func TestRandomCallsVerifyAndAreClean(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 15 {
		m, n, k := 1+r.IntN(1<<r.IntN(11)), 16*(1+r.IntN(48)), 1+r.IntN(100)
		random := job(tensor.Shape{m, k}, tensor.Shape{n, k})
		random.MaxCores = r.IntN(3)
		random.Tune = map[string]int{"slots": 1 + r.IntN(3), "rows": 1 + r.IntN(16)}
		simtest.Run(t, operator(), random, "a2", "a3")
	}
}

func TestASecondSlotHidesTheCube(t *testing.T) {
	cycles := func(slots int) int64 {
		layer := job(tensor.Shape{1024, 256}, tensor.Shape{512, 256})
		layer.MaxCores, layer.Tune = 1, map[string]int{"slots": slots}
		return simtest.Run(t, operator(), layer)[0].Cycles
	}
	assert.Less(t, cycles(2), cycles(1))
}

func TestRefusals(t *testing.T) {
	for reason, bad := range map[string]sim.Job{
		"N is 24":            job(tensor.Shape{4, 8}, tensor.Shape{24, 8}),
		"w is 16x9":          job(tensor.Shape{4, 8}, tensor.Shape{16, 9}),
		"x is scalar":        job(tensor.Shape{}, tensor.Shape{16, 8}),
		"K is 0":             job(tensor.Shape{4, 0}, tensor.Shape{16, 0}),
		"must be 3072 of in": {DTypes: map[string]tensor.DType{"bias": tensor.Float32}},
	} {
		report, err := operator().Run(t.Context(), simtest.Device(t, "a2"), bad)
		require.NoError(t, err)
		assert.Contains(t, report.Refusal, reason)
	}
}
