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

func job(query, key tensor.Shape) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{
		"query": tensor.Must(tensor.Placeholder(tensor.Float16, query...)),
		"key":   tensor.Must(tensor.Placeholder(tensor.Float16, key...)),
	}}}
}

// Three blocks of keys score 100, 101 and -100, beyond what exp can take in float32. Their values are 0, 1 and 2.
func TestKnownValues(t *testing.T) {
	const d, block = 64, 64
	query, key, value, want := make([]float64, d), make([]float64, 3*block*d), make([]float64, 3*block*d), make([]float64, d)
	query[0], want[0] = math.Sqrt(d), math.E/(1+math.E)
	for i := range 3 * block {
		key[i*d], value[i*d] = []float64{100, 101, -100}[i/block], float64(i/block)
	}
	head := func(values []float64) *tensor.Tensor {
		return tensor.Must(tensor.FromFloats(tensor.Float16, values, 1, len(values)/d, d))
	}
	call := sim.Call{
		Tensors: map[string]*tensor.Tensor{"query": head(query), "key": head(key), "value": head(value)},
		Tune:    map[string]int{"keys": block},
	}
	simtest.Close(t, simtest.Run(t, operator(), sim.Job{Call: call})[0].Tensors["out"], want)
}

// Few cores give each group several blocks of queries.
func TestRandomCallsVerifyAndAreClean(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		heads, sq, sk, d := 1+r.IntN(3), 1+r.IntN(1<<r.IntN(9)), 64*(1+r.IntN(7)), 64<<r.IntN(2)
		random := job(tensor.Shape{heads, sq, d}, tensor.Shape{heads, sk, d})
		random.MaxCores = r.IntN(3)
		buffers := 1 + r.IntN(2)
		random.Tune = map[string]int{"queries": 1 + r.IntN(128/buffers), "keys": 64 * (1 + r.IntN(4)), "buffers": buffers}
		simtest.Run(t, operator(), random, "a2", "a3")
	}
}

func TestWorkspaceDoesNotGrowWithTheSequence(t *testing.T) {
	for _, d := range []int{64, 128} {
		workspaceBytes := func(tokens int) int {
			layer := job(tensor.Shape{32, tokens, d}, tensor.Shape{32, tokens, d})
			layer.TimingOnly = true
			report := simtest.Run(t, operator(), layer)[0]
			assert.Empty(t, report.Notes, "timing needs no values")
			return report.WorkspaceBytes
		}
		assert.Equal(t, workspaceBytes(256), workspaceBytes(1024))
	}
}

func TestRefusals(t *testing.T) {
	for reason, bad := range map[string]sim.Job{
		"D is 80":             job(tensor.Shape{1, 4, 80}, tensor.Shape{1, 64, 80}),
		"Sk is 100":           job(tensor.Shape{1, 4, 64}, tensor.Shape{1, 100, 64}),
		"only query's length": job(tensor.Shape{2, 4, 64}, tensor.Shape{1, 64, 64}),
		"of rank 3":           job(tensor.Shape{4, 64}, tensor.Shape{64, 64}),
		"query is float32":    {DType: tensor.Float32},
		"keys is 100":         {Call: sim.Call{Tune: map[string]int{"keys": 100}}},
	} {
		report, err := operator().Run(t.Context(), simtest.Device(t, "a2"), bad)
		require.NoError(t, err)
		assert.Contains(t, report.Refusal, reason)
	}
}
