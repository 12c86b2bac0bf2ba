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

// inUB loads the values into UB, runs the body on them, and returns what UB then holds. There must be no
// findings but the expected ones.
func inUB[T Element](t *testing.T, chip string, values []float64, body func(k *Core, ub LocalTensor[T]), expected ...diag.Kind) []float64 {
	t.Helper()
	return tensorInUB(t, chip, values, body, expected...).Floats()[:len(values)]
}

func tensorInUB[T Element](t *testing.T, chip string, values []float64, body func(k *Core, ub LocalTensor[T]), expected ...diag.Kind) *tensor.Tensor {
	t.Helper()
	padded := make([]float64, AlignUp(len(values), 32))
	copy(padded, values)
	data := tensorOf[T](padded)
	result := simtest.Try(t, chip, sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		gm, ub := Global[T](k, "data"), NewLocalTensor[T](k, "ub", VECCALC, 0, len(padded))
		DataCopy(ub, gm, len(padded))
		k.PipeBarrier(PIPE_ALL)
		body(k, ub)
		k.PipeBarrier(PIPE_ALL)
		DataCopy(gm, ub, len(padded))
	}}, sim.InOut("data", data))
	var found []diag.Kind
	var text string
	for _, f := range result.Diagnostics {
		found, text = append(found, f.Kind), text+f.Render()
	}
	assert.Equal(t, expected, slices.Compact(found), text)
	return data
}

func tensorOf[T Element](values []float64) *tensor.Tensor {
	return tensor.Must(tensor.FromFloats(tensor.DTypeOf[T](), values))
}

// counting returns first, first+1, and so on.
func counting(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

// laidOut puts each list at the start of a stretch of its own, and leaves zeros between.
func laidOut(stretch int, lists ...[]float64) []float64 {
	values := make([]float64, stretch*len(lists))
	for i, list := range lists {
		copy(values[i*stretch:], list)
	}
	return values
}

func nonZeroAt(values []float64) (positions []int) {
	for i, v := range values {
		if v != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// requireFault runs a kernel whose first finding must be of that kind and say all of the given things.
func requireFault(t *testing.T, chip string, kernel sim.Kernel, kind diag.Kind, says ...string) {
	t.Helper()
	kernel.BlockDim = 1
	findings := simtest.Try(t, chip, kernel, sim.Workspace(tensor.Must(tensor.New(tensor.Uint8, 1<<16)))).Diagnostics
	require.NotEmpty(t, findings)
	assert.Equal(t, kind, findings[0].Kind, findings[0].Render())
	for _, text := range says {
		assert.Contains(t, findings[0].Render(), text)
	}
}
