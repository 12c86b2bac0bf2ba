package groupedmatmuladd_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/groupedmatmuladd"
	"github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

type tensors = kerneltest.Tensors

func half(shape ...int) *tensor.Tensor  { return kerneltest.Shaped(tensor.Float16, shape...) }
func float(shape ...int) *tensor.Tensor { return kerneltest.Shaped(tensor.Float32, shape...) }
func list(ends ...int64) *tensor.Tensor { return tensor.Must(tensor.Of(ends)) }

func check(t *testing.T, given tensors) {
	t.Helper()
	kerneltest.Check(t, groupedmatmuladd.Operator(), sim.Job{Call: sim.Call{Tensors: given}}, "a2")
}

func TestAnyShape(t *testing.T) {
	kerneltest.Property(t, groupedmatmuladd.Operator(), 80, func(d kerneltest.Draw) sim.Job {
		dtype, k := kerneltest.OneOf(d, tensor.Float16, tensor.BFloat16), d.Size(700)
		return sim.Job{Seed: d.Uint64(), Call: sim.Call{
			Tensors: tensors{"x": kerneltest.Shaped(dtype, k, d.Size(300)), "weight": kerneltest.Shaped(dtype, k, d.Size(300)),
				"group-list": kerneltest.Shaped(tensor.Int64, d.Size(7))},
			Tune: d.Tune(map[string][]int{"mixed": {1}, "buffers": {1, 2}, "l0c-buffers": {1, 2}, "base-m": {16, 48, 128},
				"base-n": {16, 128}, "base-k": {16, 64}, "step-ka": {1, 3}, "unit-flag": {0}, "bypass-l2": {1, 2},
				"band": {1, 2}, "split-k": {1, 2, 3, 7, 24}}),
		}}
	})
}

// The opt-in check finds sums that reach the same bytes in no fixed order.
func TestSlicesOfKAddUpInAFixedOrder(t *testing.T) {
	kerneltest.Property(t, groupedmatmuladd.Operator(), 40, func(d kerneltest.Draw) sim.Job {
		k := 100 + d.Size(3000)
		ends := []int64{int64(kerneltest.OneOf(d, k, k, d.Size(k)))}
		for range d.IntN(6) {
			ends = append(ends, kerneltest.OneOf(d, 0, ends[0], d.Int64N(ends[0]), d.Int64N(ends[0])/16*16))
		}
		slices.Sort(ends)
		j := sim.Job{Call: sim.Call{Tensors: tensors{"x": half(k, d.Size(130)), "weight": half(k, d.Size(70)), "group-list": list(ends...)},
			Tune: d.Tune(map[string][]int{"base-m": {16, 48}, "base-n": {16, 32}, "l0c-buffers": {1}})}}
		j.Tune["split-k"] = kerneltest.OneOf(d, 2, 3, 5, 20)
		j.Checks.Enable = []diag.Kind{diag.AtomicOrder}
		return j
	})
}

func TestALongKTakesUnderHalfTheTime(t *testing.T) {
	j := sim.Job{Call: sim.Call{Tensors: tensors{"x": half(16384, 256), "weight": half(16384, 256), "group-list": list(16384)}}}
	j.TimingOnly = true
	split := simtest.Run(t, groupedmatmuladd.Operator(), j)[0]
	j.Tune = map[string]int{"split-k": 1}
	assert.Less(t, 2*split.Cycles, simtest.Run(t, groupedmatmuladd.Operator(), j)[0].Cycles)
}

func TestVendorExample(t *testing.T) {
	check(t, tensors{"x": half(512, 256), "weight": half(512, 256), "group-list": list(256, 512), "y": float(512, 256)})
}

func TestEdges(t *testing.T) {
	transposed := tensor.Must(tensor.Must(tensor.Random(tensor.Float16, 1, -1, 1, 7, 40)).Transpose(0, 1))
	for name, given := range map[string]tensors{
		"rows after the last group": {"x": half(40, 7), "weight": half(40, 9), "group-list": list(0, 3, 3, 17)},
		"only empty groups":         {"x": half(40, 7), "weight": half(40, 9), "group-list": list(0, 0)},
		"no groups":                 {"x": half(40, 7), "weight": half(40, 9), "group-list": list()},
		"not contiguous":            {"x": transposed, "weight": transposed},
		"rows of 65536 and more":    {"x": half(5, 2), "weight": half(5, 65540), "group-list": list(2, 5)},
	} {
		t.Run(name, func(t *testing.T) { check(t, given) })
	}
}

func TestOtherTensorsFitTheGivenOne(t *testing.T) {
	for _, given := range []tensors{{"group-list": list(3, 9)}, {"x": half(1, 5)}, {"weight": half(3, 5)},
		{"y": float(3, 4, 5)}, {"y": float(16, 5)}, {"y": float(7, 5)}, {"y": float(12, 5), "x": half(9, 4)}} {
		check(t, given)
	}
}

func TestReferenceAgainstPaper(t *testing.T) {
	got := groupedmatmuladd.Operator().Reference(&sim.Call{Tensors: tensors{
		"x":          kerneltest.Filled(tensor.Float16, []float64{4, -4, 5}, 3, 1),
		"weight":     kerneltest.Filled(tensor.Float16, []float64{1, 8, 2, 8, 1, 10}, 3, 2),
		"group-list": list(2, 2, 3),
		"y":          kerneltest.Filled(tensor.Float32, []float64{1, 2, 3, 4, 5, 6}, 3, 2),
	}})[0]
	assert.Equal(t, []float64{-3, 2, 3, 4, 10, 56}, got.Values)
	assert.Equal(t, tensor.Tolerance{Rtol: 1e-5, Atol: 64.0 / (1 << 20)}, got.Tolerance) // 4*8 + |-4*8|
}

func TestRefusals(t *testing.T) {
	const invalid, tiling = sim.StatusParamInvalid, sim.StatusTilingError
	x := half(8, 4)
	strided := tensor.Must(tensor.Must(tensor.New(tensor.Float32, 4, 8)).Transpose(0, 1))
	kerneltest.Refusals(t, groupedmatmuladd.Operator(), []kerneltest.Refusal{
		{Chip: "310P3", Status: sim.StatusNoKernel, Says: "310P"},
		{Omit: []string{"group-list"}, Status: sim.StatusParamNull, Says: "group-list"},
		{Omit: []string{"y"}, Status: sim.StatusParamNull, Says: "y is required"},
		{Tensors: tensors{"x": float(8, 4)}, Status: invalid, Says: "x is float32"},
		{Tensors: tensors{"x": x, "weight": kerneltest.Shaped(tensor.BFloat16, 8, 4)}, Status: invalid,
			Says: "weight is bfloat16"},
		{Tensors: tensors{"group-list": tensor.Must(tensor.Of([]int32{8}))}, Status: invalid, Says: "group-list is int32"},
		{Tensors: tensors{"y": half(2, 4, 4)}, Status: invalid, Says: "y is float16"},
		{Attrs: map[string]any{"transpose-x": false}, Status: invalid, Says: "transpose-x is false"},
		{Attrs: map[string]any{"transpose-weight": true}, Status: invalid, Says: "transpose-weight is true"},
		{Attrs: map[string]any{"group-type": 0}, Status: invalid, Says: "group-type is 0"},
		{Tensors: tensors{"y": strided}, Status: invalid, Says: "not contiguous"},
		{Tensors: tensors{"x": half(2, 8, 4)}, Status: tiling, Says: "x is 2x8x4"},
		{Tensors: tensors{"weight": half(8)}, Status: tiling, Says: "weight is 8"},
		{Tensors: tensors{"group-list": kerneltest.Shaped(tensor.Int64, 2, 2)}, Status: tiling, Says: "group-list is 2x2"},
		{Tensors: tensors{"x": x, "weight": half(9, 4)}, Status: tiling, Says: "K is 8 in x"},
		{Tensors: tensors{"x": x, "group-list": list(8), "y": float(2, 4, 4)}, Status: tiling, Says: "y is 2x4x4"},
		{Tensors: tensors{"x": half(8, 0)}, Status: tiling, Says: "empty"},
		{Tensors: tensors{"x": half(0, 8)}, Status: tiling, Says: "empty"},
		{Tensors: tensors{"x": half(1<<31, 1), "weight": half(1<<31, 1)}, Status: tiling, Says: "2147483632"},
		{Tensors: tensors{"x": x, "group-list": list(-1, 8)}, Status: invalid, Says: "group-list[0] is -1"},
		{Tensors: tensors{"x": x, "group-list": list(5, 4)}, Status: invalid, Says: "group-list[1] is 4"},
		{Tensors: tensors{"x": x, "group-list": list(5, 9)}, Status: invalid, Says: "group-list[1] is 9"},
	})
}

func TestOddShapes(t *testing.T) { kerneltest.OddShapes(t, groupedmatmuladd.Operator()) }

func TestWrongOutputsFail(t *testing.T) {
	kerneltest.WrongOutputsFail(t, groupedmatmuladd.Operator(),
		sim.Job{Call: sim.Call{Tensors: tensors{"x": half(4096, 20), "weight": half(4096, 30)}}})
}

func TestDefaultTilingSuitsFewEventIDs(t *testing.T) {
	c, err := chip.Default().With(map[string]string{"event_ids": "4"})
	require.NoError(t, err)
	device, err := sim.NewDevice(c)
	require.NoError(t, err)
	job := sim.Job{Call: sim.Call{Tensors: tensors{"x": half(700, 300), "weight": half(700, 520)}}, Verify: true}
	report, err := groupedmatmuladd.Operator().Run(t.Context(), device, job)
	require.NoError(t, err)
	require.NoError(t, report.Err())
}
