package sim_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// doubling takes "x" to "y" in many small steps, so that two launches at a time would meet.
var doubling = sim.Kernel{BlockDim: 1, Main: func(k *Core) {
	x, y := Global[float32](k, "x"), Global[float32](k, "y")
	t := NewLocalTensor[float32](k, "t", VECCALC, 0, 8)
	for i := 0; i < y.GetSize(); i += 8 {
		DataCopy(t, x.At(i), 8)
		k.PipeBarrier(PIPE_ALL)
		Add(t, t, t, 8)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(y.At(i), t, 8)
		k.PipeBarrier(PIPE_ALL)
	}
}}

func twiceOf(t *tensor.Tensor) []float64 {
	values := t.Floats()
	for i := range values {
		values[i] *= 2
	}
	return values
}

func TestLaunchesOnOneDeviceTakeTurns(t *testing.T) {
	device := simtest.Device(t, "a2")
	var launches sync.WaitGroup
	for seed := range uint64(4) {
		launches.Go(func() {
			x, y := tensor.Must(tensor.Random(tensor.Float32, seed, -2, 2, 80_000)), tensor.Must(tensor.New(tensor.Float32, 80_000))
			_, err := device.Launch(t.Context(), doubling, []sim.Arg{sim.In("x", x), sim.Out("y", y)}, sim.Options{})
			assert.NoError(t, err)
			simtest.Close(t, y, twiceOf(x))
		})
	}
	launches.Wait()
}

func TestArgumentsThatShareMemory(t *testing.T) {
	whole := tensor.Must(tensor.Random(tensor.Float32, 1, -2, 2, 4, 16))
	slice := func(axis, from, to int) *tensor.Tensor { return tensor.Must(whole.Slice(axis, from, to, 1)) }
	launch := func(args ...sim.Arg) error {
		_, err := simtest.Device(t, "a2").Launch(t.Context(), doubling, args, sim.Options{})
		return err
	}
	const refusal = `"x" and "y" are the same memory`
	assert.ErrorContains(t, launch(sim.In("x", slice(0, 0, 2)), sim.Out("y", slice(0, 1, 3))), refusal)
	assert.ErrorContains(t, launch(sim.In("x", slice(0, 1, 3)), sim.Out("y", slice(0, 0, 2))), refusal)
	assert.ErrorContains(t, launch(sim.InOut("x", slice(1, 0, 8)), sim.Out("y", slice(1, 7, 15))), refusal)

	for _, apart := range [][2]*tensor.Tensor{{slice(0, 0, 2), slice(0, 2, 4)}, {slice(1, 0, 8), slice(1, 8, 16)}} {
		require.NoError(t, launch(sim.InOut("x", apart[0]), sim.Out("y", apart[1])))
		simtest.Close(t, apart[1], twiceOf(apart[0]))
	}
	// A strided input is packed before the kernel starts.
	x, y := slice(1, 0, 8), slice(1, 4, 12)
	want := twiceOf(x)
	require.NoError(t, launch(sim.In("x", x), sim.Out("y", y)))
	simtest.Close(t, y, want)
}

func TestAGeneratedOutputIsNotZero(t *testing.T) {
	op := &sim.Operator{Name: "idle", Inputs: []sim.Input{{Name: "x"}}, Outputs: []sim.Output{{Name: "y"}},
		Shapes: func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": {8}} },
		Tiling: func(*sim.TilingContext) (sim.Plan, error) {
			return sim.Plan{Kernel: sim.Kernel{BlockDim: 1, Main: func(*Core) {}}}, nil
		}}
	report, err := op.Run(t.Context(), simtest.Device(t, "a2"), sim.Job{})
	require.NoError(t, err)
	assert.NotContains(t, report.Tensors["y"].Floats(), 0.0)
}
