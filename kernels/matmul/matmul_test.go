package matmul_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kernels/matmul"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func job(dtype tensor.DType, m, k, n int, transposeA, transposeB bool) sim.Job {
	stored := func(rows, columns int, transposed bool) *tensor.Tensor {
		if transposed {
			rows, columns = columns, rows
		}
		return kerneltest.Shaped(dtype, rows, columns)
	}
	return sim.Job{Call: sim.Call{
		Tensors: kerneltest.Tensors{"a": stored(m, k, transposeA), "b": stored(k, n, transposeB)},
		Attrs:   map[string]any{"transpose-a": transposeA, "transpose-b": transposeB},
	}}
}

func TestAnyShape(t *testing.T) {
	kerneltest.Property(t, matmul.Operator(), 40, func(d kerneltest.Draw) sim.Job {
		dtype := tensor.Float16
		if d.Chip.BF16 {
			dtype = kerneltest.OneOf(d, dtype, tensor.BFloat16)
		}
		j := job(dtype, d.Size(300), d.Size(600), d.Size(300), d.IntN(2) == 0, d.IntN(2) == 0)
		j.Tune = d.Tune(map[string][]int{
			"buffers": {1, 2}, "l0-buffers": {1, 2}, "l0c-buffers": {1, 2},
			"base-m": {16, 40, 128}, "base-n": {16, 48, 128}, "base-k": {16, 64}, "step-ka": {1, 3}, "step-kb": {1, 2},
			"unit-flag": {0}, "bypass-l2": {1, 2, 3}, "band": {1, 3}, "runs": {0, 1},
		})
		return j
	})
}

func TestBatchesBiasAndInt8(t *testing.T) {
	kerneltest.Property(t, matmul.Operator(), 25, func(d kerneltest.Draw) sim.Job {
		dtype, transposeA, transposeB := kerneltest.OneOf(d, tensor.Float16, tensor.Int8), d.IntN(2) == 0, d.IntN(2) == 0
		bias := kerneltest.OneOf(d, tensor.Float16, tensor.Float32)
		if dtype == tensor.Int8 {
			bias, transposeA, transposeB = tensor.Int32, transposeA && d.Chip.Fixpipe, transposeB || !d.Chip.Fixpipe
		}
		n := d.Size(150)
		j := job(dtype, d.Size(150), d.Size(200), n, transposeA, transposeB)
		for _, name := range []string{"a", "b"} {
			batch := kerneltest.OneOf(d, nil, []int{1}, []int{3}, []int{2, 1}, []int{2, 3})
			j.Tensors[name] = kerneltest.Shaped(dtype, append(batch, j.Tensors[name].Shape()...)...)
		}
		if d.Chip.Fixpipe && d.IntN(3) > 0 {
			j.Tensors["bias"] = kerneltest.Shaped(bias, n)
		}
		j.Tune = d.Tune(map[string][]int{
			"l0-buffers": {1}, "base-m": {16, 48}, "base-n": {16, 48}, "base-k": {16, 64}, "unit-flag": {0}, "runs": {0, 1},
		})
		return j
	})
}

func TestBatchesOfSmallMatrices(t *testing.T) {
	kerneltest.Property(t, matmul.Operator(), 30, func(d kerneltest.Draw) sim.Job {
		dtype := tensor.Float16
		if d.Chip.BF16 {
			dtype = kerneltest.OneOf(d, dtype, tensor.BFloat16)
		}
		j, heads := job(dtype, d.Size(64), d.Size(64), d.Size(64), d.IntN(2) == 0, d.IntN(2) == 0), d.Size(30)
		for _, name := range []string{"a", "b"} {
			batch := kerneltest.OneOf(d, []int{3, heads}, []int{3, heads}, []int{heads}, []int{3, 1})
			j.Tensors[name] = kerneltest.Shaped(dtype, append(batch, j.Tensors[name].Shape()...)...)
		}
		j.Tune = d.Tune(map[string][]int{"group": {1, 3}, "buffers": {1, 2}, "l0-buffers": {1}, "l0c-buffers": {1}})
		return j
	})
}

func TestSlicesOfK(t *testing.T) {
	kerneltest.Property(t, matmul.Operator(), 30, func(d kerneltest.Draw) sim.Job {
		dtype, bias, n := tensor.Float16, kerneltest.OneOf(d, tensor.Float16, tensor.Float32), d.Size(150)
		if d.Chip.BF16 && d.IntN(2) == 0 {
			dtype, bias = tensor.BFloat16, tensor.Float32
		}
		j := job(dtype, d.Size(150), d.Size(2000), n, d.IntN(2) == 0, d.IntN(2) == 0)
		if d.Chip.Fixpipe && d.IntN(2) == 0 {
			j.Tensors["bias"] = kerneltest.Shaped(bias, n)
		}
		j.Tune = d.Tune(map[string][]int{"base-m": {16, 48}, "base-n": {16, 48}, "base-k": {16, 64}})
		j.Tune["split-k"] = kerneltest.OneOf(d, 2, 3, 7, 20)
		return j
	})
}

func TestALongKIsSplit(t *testing.T) {
	split := timed(t, 256, 16384, 256, nil)
	assert.Greater(t, split.Tune["split-k"], 1)
	assert.Less(t, split.Cycles, timed(t, 256, 16384, 256, map[string]int{"split-k": 1}).Cycles)
}

func TestGroupsBeatTheLibraryOnWindowAttention(t *testing.T) {
	j := job(tensor.Float16, 49, 32, 49, false, true)
	j.Tensors["a"], j.Tensors["b"] = kerneltest.Shaped(tensor.Float16, 6144, 49, 32), kerneltest.Shaped(tensor.Float16, 6144, 49, 32)
	j.TimingOnly = true
	grouped := simtest.Run(t, matmul.Operator(), j)[0]
	j.Tune = map[string]int{"group": 0}
	assert.Less(t, 3*grouped.Cycles, simtest.Run(t, matmul.Operator(), j)[0].Cycles)
}

func TestBatchesAgainstPaper(t *testing.T) {
	c := kerneltest.Check(t, matmul.Operator(), sim.Job{Call: sim.Call{Tensors: kerneltest.Tensors{
		"a":    kerneltest.Filled(tensor.Int8, []float64{1, 2, -128, 127}, 2, 1, 1, 2),
		"b":    kerneltest.Filled(tensor.Int8, []float64{1, 0, 0, 1, -128, 3}, 3, 2, 1),
		"bias": kerneltest.Filled(tensor.Int32, []float64{1000}),
	}}}, "910B3").Tensors["c"]
	assert.Equal(t, tensor.Shape{2, 3, 1, 1}, c.Shape())
	assert.Equal(t, []float64{1001, 1002, 878, 872, 1127, 17765}, c.Floats())
}

func TestEdges(t *testing.T) {
	for _, chip := range []string{"910B3", "310B1", "310P3", "910A"} {
		for _, s := range [][3]int{{1, 1, 1}, {1, 700, 513}, {129, 40, 1}, {35, 9, 257}, {3, 70000, 2}, {2, 3, 70001},
			{300, 64, 600}} {
			kerneltest.Check(t, matmul.Operator(), job(tensor.Float16, s[0], s[1], s[2], false, false), chip)
		}
	}
}

func TestReferenceAgainstPaper(t *testing.T) {
	a, b := kerneltest.Filled(tensor.Float16, []float64{1, 2, 3, -4}, 2, 2),
		kerneltest.Filled(tensor.Float16, []float64{5, 6, 7, 8}, 2, 2)
	for transposes, want := range map[[2]bool][]float64{
		{false, false}: {19, 22, -13, -14}, {true, false}: {26, 30, -18, -20},
		{false, true}: {17, 23, -9, -11}, {true, true}: {23, 31, -14, -18},
	} {
		got := matmul.Operator().Reference(&sim.Call{
			Tensors: kerneltest.Tensors{"a": a, "b": b, "c": kerneltest.Shaped(tensor.Float16, 2, 2)},
			Attrs:   map[string]any{"transpose-a": transposes[0], "transpose-b": transposes[1]},
		})
		assert.Equal(t, want, got[0].Values)
	}
}

func TestRefusals(t *testing.T) {
	half := func(shape ...int) *tensor.Tensor { return kerneltest.Shaped(tensor.Float16, shape...) }
	bytes := kerneltest.Shaped(tensor.Int8, 4, 4)
	const invalid = sim.StatusParamInvalid
	kerneltest.Refusals(t, matmul.Operator(), []kerneltest.Refusal{
		{Omit: []string{"b"}, Status: sim.StatusParamNull, Says: "b is required"},
		{Tensors: kerneltest.Tensors{"a": kerneltest.Shaped(tensor.Float32, 4, 4)}, Status: invalid, Says: "a is float32"},
		{Chip: "310P3", Tensors: kerneltest.Tensors{"a": kerneltest.Shaped(tensor.BFloat16, 4, 4)}, Status: invalid,
			Says: "a is bfloat16"},
		{Tensors: kerneltest.Tensors{"a": half(4, 4), "b": kerneltest.Shaped(tensor.BFloat16, 4, 4)}, Status: invalid,
			Says: "b is bfloat16"},
		{Tensors: kerneltest.Tensors{"a": half(4)}, Status: invalid, Says: "a is 4;"},
		{Tensors: kerneltest.Tensors{"a": half(2, 3, 4), "b": half(3, 4, 5)}, Status: invalid, Says: "equal or 1"},
		{Tensors: kerneltest.Tensors{"b": half(4, 5), "bias": half(4)}, Status: invalid, Says: "bias is 4; it must be 5"},
		{Tensors: kerneltest.Tensors{"bias": kerneltest.Shaped(tensor.Int32, 4)}, Status: invalid, Says: "make it float32"},
		{Chip: "310P3", Tensors: kerneltest.Tensors{"bias": half(4)}, Status: invalid, Says: "there is a bias"},
		{Chip: "310P3", Tensors: kerneltest.Tensors{"a": bytes, "b": bytes}, Status: invalid, Says: "cannot transpose int8"},
		{Tensors: kerneltest.Tensors{"a": bytes, "b": bytes, "c": bytes}, Status: invalid, Says: "c is int8"},
		{Tensors: kerneltest.Tensors{"b": half(4, 0)}, Status: invalid, Says: "b is 4x0"},
		{Tensors: kerneltest.Tensors{"a": half(1, 1<<31), "b": half(1, 1)}, Status: invalid, Says: "a is 1x2147483648"},
		{Tensors: kerneltest.Tensors{"a": half(4, 5), "b": half(6, 5)}, Status: invalid, Says: "K is 5 in a"},
		{Tensors: kerneltest.Tensors{"a": half(4, 5), "b": half(5, 6), "c": half(6, 4)}, Status: sim.StatusTilingError,
			Says: "4x6"},
	})
}

func TestOddShapes(t *testing.T) { kerneltest.OddShapes(t, matmul.Operator()) }

func TestWrongOutputsFail(t *testing.T) {
	kerneltest.WrongOutputsFail(t, matmul.Operator(), job(tensor.BFloat16, 20, 4096, 30, false, true))
}

func timed(t *testing.T, m, k, n int, tune map[string]int) *sim.Report {
	j := job(tensor.Float16, m, k, n, false, true)
	j.TimingOnly, j.Tune = true, tune
	return simtest.Run(t, matmul.Operator(), j)[0]
}

func TestSkinnyShapesBeatTheLibrarysTiles(t *testing.T) {
	for _, s := range [][3]int{{1, 4096, 4096}, {64, 4096, 512}, {4096, 1024, 16}} {
		j := job(tensor.Float16, s[0], s[1], s[2], false, true)
		j.TimingOnly, j.LikeVendor = true, true
		library := simtest.Run(t, matmul.Operator(), j)[0]
		assert.GreaterOrEqual(t, library.Blocks, 16, "%v", s)
		assert.LessOrEqual(t, timed(t, s[0], s[1], s[2], nil).Cycles, library.Cycles, "%v", s)
	}
}

func TestRunsKeepAnInputInL1(t *testing.T) {
	kept := timed(t, 4096, 256, 4096, map[string]int{"base-m": 128, "base-n": 256})
	dealt := timed(t, 4096, 256, 4096, map[string]int{"base-m": 128, "base-n": 256, "runs": 0, "band": 7})
	assert.Less(t, kept.Traffic.ReadBytes, dealt.Traffic.ReadBytes/2)
}

func TestTheOrderOfTilesSuitsTheCall(t *testing.T) {
	j := job(tensor.Float16, 512, 1024, 2048, true, false)
	j.TimingOnly = true
	chosen := simtest.Run(t, matmul.Operator(), j)[0]
	j.Tune = maps.Clone(chosen.Tune)
	for _, j.Tune["band"] = range []int{1, 2, 4, 8, 16} {
		for _, j.Tune["runs"] = range []int{0, 1} {
			assert.LessOrEqual(t, chosen.DurationUs, 1.01*simtest.Run(t, matmul.Operator(), j)[0].DurationUs, "%v", j.Tune)
		}
	}
}

func TestTunedTileCanOverflow(t *testing.T) {
	j := job(tensor.Float16, 512, 64, 512, false, false)
	j.Tune = map[string]int{"base-m": 256, "base-n": 256}
	report, err := matmul.Operator().Run(t.Context(), simtest.Device(t, "a2"), j)
	if assert.NoError(t, err) && assert.Len(t, report.Diagnostics, 1) {
		assert.Equal(t, diag.Capacity, report.Diagnostics[0].Kind)
		assert.Equal(t, "L0C", report.Diagnostics[0].Memory)
	}
}

func TestTilesToSmallMemories(t *testing.T) {
	const small = "base = 'Ascend310P3'\nub_bytes = 49152\nl1_bytes = 65536\nl0b_bytes = 8192\nl0c_bytes = 32768\n"
	path := filepath.Join(t.TempDir(), "small.toml")
	require.NoError(t, os.WriteFile(path, []byte(small), 0o600))
	kerneltest.Check(t, matmul.Operator(), job(tensor.Float16, 150, 300, 701, false, false), path)
}

func TestATimingOnlyRunGeneratesNoInt8(t *testing.T) {
	j := job(tensor.Int8, 64, 256, 64, false, true)
	withValues := simtest.Run(t, matmul.Operator(), j)[0]
	j.TimingOnly = true
	without := simtest.Run(t, matmul.Operator(), j)[0]
	assert.False(t, without.Tensors["a"].HasData() || without.Tensors["b"].HasData())
	assert.Equal(t, withValues.Cycles, without.Cycles)
}
