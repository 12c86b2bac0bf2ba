package maskedsoftmax_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kernels/maskedsoftmax"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

const f16, bf16, f32 = tensor.Float16, tensor.BFloat16, tensor.Float32

// The vendor's example, and the largest value in each of its two rows.
func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x := tensor.Must(tensor.Of([]float32{
		1.08, -1.56, -1.3, -2.01, 2.18, -2.23, -3.58, 3.22, 1.25, -0.56, -0.3, -1.01, 1.08, -1.13, -3.08, -2.22,
		-0.08, -2.56, 1.35, 1.01, 0.35, -1.03, -1.28, 1.22, 0.08, -2.56, -1.01, -1.01, -0.18, -6.23, 4.55, -1.82,
	}, 1, 1, 1, 2, 16))
	mask := tensor.Must(tensor.Of(slices.Repeat([]float32{2, 2, 2, 2, 3, 3, 3, 3}, 4), 1, 2, 16))
	bias := tensor.Must(tensor.Of(slices.Repeat([]float32{1, 1, 1, 1, 4, 4, 4, 4}, 4), 1, 2, 16))
	out := tensor.Must(tensor.New(tensor.Float32, x.Shape()...))

	workspaceBytes, executor, err := maskedsoftmax.GetWorkspaceSize(device, x, mask, bias, 1, 0, out)
	if err != nil {
		log.Fatal(err)
	}
	workspace := tensor.Must(tensor.New(tensor.Uint8, workspaceBytes))
	if _, err := executor.Execute(context.Background(), workspace, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.5f %.5f\n", out.Floats()[7], out.Floats()[16+14])
	// Output: 0.66578 0.93467
}

func job(tensors Tensors) sim.Job { return sim.Job{Call: sim.Call{Tensors: tensors}} }

func swin(dtype tensor.DType, batches int) sim.Job {
	return job(Tensors{"x": Shaped(dtype, batches, 64, 4, 49, 49), "mask": Shaped(dtype, 64, 49, 49), "bias": Shaped(dtype, 4, 49, 49)})
}

func TestRandomCalls(t *testing.T) {
	Property(t, maskedsoftmax.Operator(), 60, func(d Draw) sim.Job {
		dtype, b, w, n, s1, s2 := d.Float(), d.Size(9), d.Size(4), d.Size(3), d.Size(20), d.Size(200)
		tunings := map[string][]int{"rows": {1, 7, 16}, "buffers": {1, 2, 3}, "split": {1}, "pack": {0, 1},
			"bypass-l2": {1}, "library": {0, 0, 1}}
		if d.IntN(5) == 0 {
			b, s1, s2, tunings["rows"] = d.Size(2), d.Size(2), d.Size(4000), []int{1}
		}
		if !d.Chip.DataCopyPad {
			s2 = kit.Pitch(dtype, s2)
		}
		j := job(Tensors{
			"x":    OneOf(d, Shaped(dtype, b*w, n, s1, s2), Shaped(dtype, b, w, n, s1, s2)),
			"mask": OneOf(d, nil, Shaped(dtype, w, s1, s2), Shaped(dtype, w, 1, s1, s2), Shaped(dtype, 1, w, 1, s1, s2)),
			"bias": OneOf(d, Shaped(dtype, n, s1, s2), Shaped(dtype, 1, n, s1, s2), Shaped(dtype, 1, 1, n, s1, s2)),
		})
		j.Attrs, j.Tune = map[string]any{"scale": OneOf(d, 1, 0.176, -2, 0)}, d.Tune(tunings)
		return j
	})
}

func TestTheRowsOfRealModels(t *testing.T) {
	for _, s := range []int{49, 144, 197, 577} {
		for _, dtype := range kit.Floats() {
			j := job(Tensors{"x": Shaped(dtype, 3, 2, 2, min(s, 70), s), "mask": Shaped(dtype, 2, min(s, 70), s)})
			j.MaxCores, j.Tune, j.Attrs = 3, map[string]int{"pack": 1}, map[string]any{"scale": 0.176}
			Check(t, maskedsoftmax.Operator(), j, "a2")
		}
	}
}

func TestPackedRowsTakeUnderHalfTheTime(t *testing.T) {
	j := swin(f16, 16)
	j.TimingOnly = true
	packed := simtest.Run(t, maskedsoftmax.Operator(), j)[0]
	j.LikeVendor = true
	assert.Less(t, 2*packed.Cycles, simtest.Run(t, maskedsoftmax.Operator(), j)[0].Cycles)
}

func TestManySmallBatchesShareATile(t *testing.T) {
	j := job(Tensors{"x": Shaped(f16, 1001, 2, 1, 3, 16), "mask": Shaped(f16, 2, 3, 16)})
	for _, name := range []string{"a2", "310p"} {
		assert.Greater(t, Check(t, maskedsoftmax.Operator(), j, name).Tune["rows"], 6)
	}
}

// Logits of ln 1 and ln 3 give 1/4 and 3/4, and each of scale, mask and bias moves them in a way of its own.
func TestReferenceOnPaper(t *testing.T) {
	ln3 := math.Log(3)
	call := &sim.Call{Attrs: map[string]any{"scale": 0.5}, Tensors: Tensors{
		"x":    Filled(tensor.Float64, append([]float64{0, 2 * ln3}, make([]float64, 14)...), 4, 2, 1, 2),
		"mask": Filled(tensor.Float64, []float64{0, 0, ln3, 0}, 2, 1, 2),
		"bias": Filled(tensor.Float64, []float64{0, 0, ln3, 0}, 2, 1, 2),
	}}
	assert.InDeltaSlice(t, []float64{
		0.25, 0.75, 0.75, 0.25, 0.75, 0.25, 0.9, 0.1,
		0.5, 0.5, 0.75, 0.25, 0.75, 0.25, 0.9, 0.1,
	}, maskedsoftmax.Operator().Reference(call)[0].Values, 1e-12)
}

func TestEdges(t *testing.T) {
	inf := math.Inf(-1)
	for _, dtype := range kit.Floats() {
		out := Check(t, maskedsoftmax.Operator(), job(Tensors{
			"x":    Filled(dtype, []float64{-90, 5, -90, 1, 2, 3}, 1, 1, 2, 3),
			"mask": Filled(dtype, []float64{0, inf, 0, inf, inf, inf}, 1, 2, 3),
			"bias": Filled(dtype, make([]float64, 6), 1, 2, 3),
		}), "a2").Tensors["out"]
		assert.Equal(t, "[0.5 0 0.5 NaN NaN NaN]", fmt.Sprint(out.Floats()))

		out = Check(t, maskedsoftmax.Operator(), job(Tensors{"x": Shaped(dtype, 2, 1, 2, 1)}), "a2").Tensors["out"]
		assert.Equal(t, []float64{1, 1, 1, 1}, out.Floats())
	}
}

func TestDocumentedLimits(t *testing.T) {
	op := maskedsoftmax.Operator()
	for name, want := range map[string][]int{
		"a2":   {6112, 8160, 6112, 8160, 6120, 8168},
		"310p": {8176, 10896, 8176, 10904},
	} {
		device := simtest.Device(t, name)
		var got []int
		for _, l := range op.Limits(device.Chip()) {
			got = append(got, l.Largest)
			Check(t, op, sim.Job{Call: l.Call}, name) // a buffer past the tiling size would be a finding

			longer := job(Tensors{})
			for input, at := range l.Call.Tensors {
				longer.Tensors[input] = Shaped(l.DType, append(at.Shape()[:at.Rank()-1], l.Largest+32/l.DType.Size())...)
			}
			report, err := op.Run(t.Context(), device, longer)
			require.NoError(t, err)
			assert.Equal(t, sim.StatusTilingError, report.Status)
			require.Len(t, report.Diagnostics, 1)
			assert.Equal(t, diag.TilingInfeasible, report.Diagnostics[0].Kind)
			assert.Contains(t, report.Diagnostics[0].Remedy, fmt.Sprint("S2 = ", l.Largest))
		}
		assert.Equal(t, want, got, name)
	}
}

func TestLimitsFollowTheChip(t *testing.T) {
	c := chip.Default()
	l := maskedsoftmax.Operator().Limits(c)[4]
	assert.Equal(t, []any{f32, "8 * xSize + 288", 196128}, []any{l.DType, l.Formula, l.FormulaBytes})
	c.UBTilingBytes = 262144
	assert.Equal(t, 8176, maskedsoftmax.Operator().Limits(c)[4].Largest)
}

func TestPastLimits(t *testing.T) {
	past := func(s2 int) sim.Job {
		j := job(Tensors{"x": Shaped(f32, 1, 1, 2, s2), "mask": Shaped(f32, 1, 2, s2)})
		j.PastLimits = true
		return j
	}
	Check(t, maskedsoftmax.Operator(), past(6128), "a2")

	report, err := maskedsoftmax.Operator().Run(t.Context(), simtest.Device(t, "a2"), past(13000))
	require.NoError(t, err)
	assert.Equal(t, sim.StatusSuccess, report.Status)
	require.NotEmpty(t, report.Diagnostics)
	assert.Equal(t, diag.Capacity, report.Diagnostics[0].Kind)
}

func TestKeepingMaskAndBiasReadsLess(t *testing.T) {
	j := swin(f16, 8)
	j.TimingOnly = true
	kept := simtest.Run(t, maskedsoftmax.Operator(), j)[0]
	j.Tune = map[string]int{"split": 1}
	reloaded := simtest.Run(t, maskedsoftmax.Operator(), j)[0]
	assert.Less(t, 2*kept.Traffic.ReadBytes, reloaded.Traffic.ReadBytes)
}

func TestDefaultCallSuitsEveryChip(t *testing.T) {
	simtest.Run(t, maskedsoftmax.Operator(), sim.Job{Options: sim.Options{TimingOnly: true}}, "a2", "a3", "310p")
}

func TestRefusals(t *testing.T) {
	x, bad := Shaped(f32, 6, 2, 4, 8), sim.StatusTilingError
	strided := tensor.Must(tensor.Must(tensor.New(f32, 2, 8, 4)).Transpose(1, 2))
	Refusals(t, maskedsoftmax.Operator(), []Refusal{
		{Chip: "310b", Status: sim.StatusNoKernel, Says: "310B"},
		{Chip: "910", Status: sim.StatusNoKernel, Says: "910"},
		{Omit: []string{"x"}, Status: sim.StatusParamNull, Says: "x is required"},
		{Omit: []string{"bias"}, Status: sim.StatusParamNull, Says: "bias is required"},
		{Omit: []string{"out"}, Status: sim.StatusParamNull, Says: "out is required"},
		{Tensors: Tensors{"x": Shaped(tensor.Int32, 6, 2, 4, 8)}, Status: bad, Says: "x is int32"},
		{Tensors: Tensors{"x": x, "mask": Shaped(f16, 3, 4, 8)}, Status: bad, Says: "mask is float16"},
		{Chip: "310p", Tensors: Tensors{"x": Shaped(bf16, 1, 1, 1, 16)}, Status: bad, Says: "x is bfloat16"},
		{Tensors: Tensors{"x": Shaped(f32, 2, 4, 8)}, Status: bad, Says: "x has rank 3"},
		{Tensors: Tensors{"x": Shaped(f32, 0, 2, 4, 8)}, Status: bad, Says: "no dimension may be 0"},
		{Tensors: Tensors{"x": x, "bias": Shaped(f32, 1, 4, 8)}, Status: bad, Says: "bias is 1x4x8"},
		{Tensors: Tensors{"x": x, "mask": Shaped(f32, 1, 3, 4, 8)}, Status: bad, Says: "mask is 1x3x4x8"},
		{Tensors: Tensors{"x": x, "mask": Shaped(f32, 0, 4, 8)}, Status: bad, Says: "mask is 0x4x8"},
		{Tensors: Tensors{"x": Shaped(f32, 2, 3, 2, 4, 8), "mask": Shaped(f32, 6, 4, 8)}, Status: bad, Says: "mask is 6x4x8"},
		{Tensors: Tensors{"x": x, "mask": Shaped(f32, 4, 4, 8)}, Status: bad, Says: "a multiple of the mask's W, 4"},
		{Tensors: Tensors{"x": x, "out": Shaped(f32, 6, 2, 4, 9)}, Status: bad, Says: "out must be"},
		{Chip: "310p", Tensors: Tensors{"x": Shaped(f16, 1, 1, 4, 49)}, Status: bad, Says: "S2 = 49 is 98 B"},
		{Tensors: Tensors{"x": Shaped(f32, 1, 1, 2, 6121), "mask": Shaped(f32, 1, 2, 6121)}, Status: bad, Says: "196384 B"},
		{Tensors: Tensors{"x": x, "bias": strided}, Status: bad, Says: "bias is a strided view"},
	})
}

func TestOddShapes(t *testing.T) { OddShapes(t, maskedsoftmax.Operator()) }

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range kit.Floats() {
		WrongOutputsFail(t, maskedsoftmax.Operator(), job(Tensors{"x": Shaped(dtype, 1, 1, 2, 8160)}))
	}
}

func BenchmarkSwinLaunch(b *testing.B) {
	op, device := maskedsoftmax.Operator(), simtest.Device(b, "a2")
	report, err := op.Run(b.Context(), device, swin(f16, 32))
	require.NoError(b, err)
	for b.Loop() {
		_, executor, err := op.GetWorkspaceSize(device, sim.Call{Tensors: report.Tensors})
		require.NoError(b, err)
		_, err = executor.Execute(b.Context(), nil, sim.Options{})
		require.NoError(b, err)
	}
}
