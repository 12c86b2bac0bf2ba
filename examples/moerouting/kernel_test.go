package main

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func job(k int, shape ...int) sim.Job {
	return sim.Job{Call: sim.Call{
		Tensors: map[string]*tensor.Tensor{"logits": tensor.Must(tensor.Placeholder(tensor.Float32, shape...))},
		Attrs:   map[string]any{"k": k},
	}}
}

func TestKnownValues(t *testing.T) {
	known, masked := job(2, 3, 4), math.Inf(-1)
	known.Tensors["logits"] = tensor.Must(tensor.FromFloats(tensor.Float32, []float64{
		0, -1, math.Log(3), -2,
		1, 5, 5, 5,
		masked, masked, 9, masked,
	}, 3, 4))
	got := simtest.Run(t, operator(), known)[0].Tensors
	simtest.Close(t, got["experts"], []float64{2, 0, 1, 2, 2, 0})
	simtest.Close(t, got["weights"], []float64{0.75, 0.25, 0.5, 0.5, 1, 0})
}

func TestRandomCallsVerifyAndAreClean(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		experts := 1 + r.IntN(8<<r.IntN(8))
		random := job(1+r.IntN(min(experts, 20)), 1+r.IntN(150), experts)
		random.MaxCores = r.IntN(3)
		simtest.Run(t, operator(), random, "a2", "a3")
	}
	simtest.Run(t, operator(), job(mostExperts, 5, mostExperts))
	simtest.Run(t, operator(), job(32, 300, 32))
	simtest.Run(t, operator(), sim.Job{})
}

func TestRefusals(t *testing.T) {
	for reason, bad := range map[string]sim.Job{
		"k is 9":            job(9, 4, 8),
		"k is -1":           job(-1, 4, 8),
		"1 to 1024 experts": job(2, 4, 1025),
		"some tokens":       job(2, 0, 8),
		"logits is 8;":      job(2, 8),
		"must be float32":   {DType: tensor.Float16},
	} {
		report, err := operator().Run(t.Context(), simtest.Device(t, "a2"), bad)
		require.NoError(t, err)
		assert.Contains(t, report.Refusal, reason)
	}
}
