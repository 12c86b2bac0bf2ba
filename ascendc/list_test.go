package ascendc_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func allOf(value float64, shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.FromFloats(tensor.Float32, slices.Repeat([]float64{value}, tensor.Shape(shape).Elements()), shape...))
}

func TestAKernelGoesThroughListsOfTensors(t *testing.T) {
	var shapes []tensor.Shape
	copyEach := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		from, to := NewListTensorDesc[float32](k, "x"), NewListTensorDesc[float32](k, "y")
		ub := NewLocalTensor[float32](k, "ub", VECCALC, 0, 64)
		for i := range from.GetSize() {
			x, shape := from.GetDesc(i)
			shapes = append(shapes, shape)
			DataCopy(ub, x, shape.Elements())
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(to.GetDataPtr(i), ub, shape.Elements())
			k.SetWaitFlag(MTE3_MTE2)
		}
	}}
	x, y := []*tensor.Tensor{allOf(1, 2, 4), allOf(2, 8, 3)}, []*tensor.Tensor{allOf(0, 8), allOf(0, 2, 3, 4)}
	args := slices.Concat(sim.List(sim.In, "x", x...), sim.List(sim.Out, "y", y...))
	result := simtest.Launch(t, "910B3", copyEach, args...)
	assert.Equal(t, []tensor.Shape{{2, 4}, {8, 3}}, shapes)
	assert.Equal(t, x[0].Floats(), y[0].Floats())
	assert.Equal(t, x[1].Floats(), y[1].Floats())
	const heads, pointers, dims, copiesAndFlags = 2 * 2, 2, 2, 2 + 4
	assert.EqualValues(t, heads+2*(pointers+dims+copiesAndFlags), result.Instructions)

	timed, err := simtest.Device(t, "910B3").Launch(t.Context(), copyEach, args, sim.Options{TimingOnly: true})
	require.NoError(t, err)
	assert.Equal(t, result.Cycles, timed.Cycles)

	simtest.Launch(t, "910B3", copyEach, slices.Concat(sim.List(sim.In, "x"), sim.List(sim.Out, "y"))...)
}

func TestBadUseOfLists(t *testing.T) {
	ragged := sim.List(sim.In, "x", allOf(1, 8), allOf(1, 2, 4))
	for says, body := range map[string]func(k *Core){
		"has 2 tensors, and is asked for index 2": func(k *Core) { NewListTensorDesc[float32](k, "x").GetDataPtr(2) },
		"has no shapes":                 func(k *Core) { NewListTensorDesc[float32](k, "x").GetDesc(0) },
		`"x.1" holds float32, not int8`: func(k *Core) { NewListTensorDesc[int8](k, "x").GetDataPtr(1) },
	} {
		findings := simtest.Try(t, "910B3", sim.Kernel{BlockDim: 1, Main: body}, ragged...).Diagnostics
		require.Len(t, findings, 1, says)
		assert.Equal(t, diag.Parameter, findings[0].Kind)
		assert.Contains(t, findings[0].Message, says)
	}
	_, err := simtest.Device(t, "910B3").Launch(t.Context(), sim.Kernel{BlockDim: 1, Main: func(*Core) {}},
		sim.List(sim.In, "x", nil), sim.Options{})
	assert.ErrorContains(t, err, `"x.0" is nil`)
}
