package swiglu_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kernels/swiglu"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x := tensor.Must(tensor.Of([]float32{0, 1, 2, 3}, 2, 2))
	out := tensor.Must(tensor.New(tensor.Float32, 2, 1))

	workspaceBytes, executor, err := swiglu.GetWorkspaceSize(device, x, -1, out)
	if err != nil {
		log.Fatal(err)
	}
	workspace := tensor.Must(tensor.New(tensor.Uint8, workspaceBytes))
	if _, err := executor.Execute(context.Background(), workspace, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.5f\n", out.Floats())
	// Output: [0.00000 5.28478]
}

func job(x *tensor.Tensor, dim int) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: Tensors{"x": x}, Attrs: map[string]any{"dim": dim}}}
}

func TestRandomCalls(t *testing.T) {
	Property(t, swiglu.Operator(), 60, func(d Draw) sim.Job {
		rows, cols := d.Size(300), d.Size(400)
		if d.IntN(4) == 0 {
			rows, cols = d.Size(3), d.Size(30000)
		}
		if !d.Chip.DataCopyPad {
			cols += -cols & 31
		}
		dtype := d.Float()
		j := OneOf(d, job(Shaped(dtype, rows, 2*cols), -1), job(Shaped(dtype, rows, 2, cols), 1))
		j.Tune = d.Tune(map[string][]int{"tile": {100, 512, 3000}, "buffers": {1, 2, 3}, "bypass-l2": {1}})
		return j
	})
}

func TestReferenceOnPaper(t *testing.T) {
	// swish(ln 3) = 3/4 ln 3 and swish(-ln 3) = -1/4 ln 3.
	ln3 := math.Log(3)
	call := job(Filled(tensor.Float64, []float64{ln3, -ln3, 4, 8}, 2, 2), 0).Call
	assert.InDeltaSlice(t, []float64{3 * ln3, -2 * ln3}, swiglu.Operator().Reference(&call)[0].Values, 1e-12)
}

func TestExpOverflowGivesZero(t *testing.T) {
	x := Filled(tensor.Float32, []float64{-200, 200, math.Inf(-1), 3, 3, 3})
	out := Check(t, swiglu.Operator(), job(x, 0), "a2").Tensors["out"].Floats()
	assert.Equal(t, []float64{0, 600}, out[:2])
	assert.True(t, math.IsNaN(out[2]))
}

func TestEmptyAndStridedInputs(t *testing.T) {
	assert.Zero(t, Check(t, swiglu.Operator(), job(Shaped(tensor.Float16, 0, 8), -1), "a3").Blocks)
	transposed := tensor.Must(tensor.Must(tensor.Random(tensor.Float16, 1, -2, 2, 10, 7)).Transpose(0, 1))
	Check(t, swiglu.Operator(), job(transposed, -1), "a2")
}

func TestTheStandInHasTheVendorsTiles(t *testing.T) {
	for chipName, want := range map[string][2]int{"a2": {9808, 7008}, "310p": {13104, 9360}} {
		for i, dtype := range []tensor.DType{tensor.Float16, tensor.Float32} {
			j := sim.Job{Call: sim.Call{LikeVendor: true}, DType: dtype, Options: sim.Options{TimingOnly: true}}
			report := simtest.Run(t, swiglu.Operator(), j, chipName)[0]
			assert.Equal(t, want[i], report.Tune["tile"], "%s on %s", dtype, chipName)
		}
	}
}

func TestATunedTileCanOverflow(t *testing.T) {
	for buffers := 1; buffers <= 2; buffers++ {
		j := job(Shaped(tensor.Float16, 4096, 65536), -1)
		j.Tune, j.TimingOnly = map[string]int{"tile": 32768, "buffers": buffers}, true
		report, err := swiglu.Operator().Run(t.Context(), simtest.Device(t, "a2"), j)
		require.NoError(t, err)
		require.NotEmpty(t, report.Diagnostics)
		assert.Equal(t, diag.Capacity, report.Diagnostics[0].Kind)
	}
}

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range kit.Floats() {
		WrongOutputsFail(t, swiglu.Operator(), job(Shaped(dtype, 8, 256), -1))
	}
}

func TestRefusals(t *testing.T) {
	half := func(shape ...int) *tensor.Tensor { return Shaped(tensor.Float16, shape...) }
	Refusals(t, swiglu.Operator(), []Refusal{
		{Chip: "910", Status: sim.StatusNoKernel, Says: "Ascend910A"},
		{Chip: "310b", Status: sim.StatusNoKernel, Says: "Ascend310B1"},
		{Omit: []string{"x"}, Status: sim.StatusParamNull, Says: "x is required"},
		{Omit: []string{"out"}, Status: sim.StatusParamNull, Says: "out is required"},
		{Tensors: Tensors{"x": Shaped(tensor.Int32, 2, 2)}, Status: sim.StatusParamInvalid, Says: "x is int32"},
		{Chip: "310p", Tensors: Tensors{"x": Shaped(tensor.BFloat16, 2, 64)}, Status: sim.StatusParamInvalid,
			Says: "x is bfloat16"},
		{Tensors: Tensors{"x": half(2), "out": Shaped(tensor.Float32, 1)}, Status: sim.StatusParamInvalid,
			Says: "out is float32"},
		{Attrs: map[string]any{"dim": 2}, Status: sim.StatusParamInvalid, Says: "dim is 2"},
		{Attrs: map[string]any{"dim": -3}, Status: sim.StatusParamInvalid, Says: "dim is -3"},
		{Tensors: Tensors{"x": half()}, Status: sim.StatusParamInvalid, Says: "rank 0"},
		{Tensors: Tensors{"x": half(3, 4)}, Attrs: map[string]any{"dim": 0}, Status: sim.StatusTilingError, Says: "size 3"},
		{Chip: "310p", Tensors: Tensors{"x": half(4, 32)}, Status: sim.StatusTilingError, Says: "is 32 B"},
		{Chip: "310p", Tensors: Tensors{"x": half(0, 64)}, Status: sim.StatusTilingError, Says: "must not be empty"},
		{Tensors: Tensors{"x": half(2, 4), "out": half(1, 4)}, Status: sim.StatusTilingError, Says: "out must be float16 2x2"},
	})
	OddShapes(t, swiglu.Operator())
}

func TestTheGateClosesWhereExpSaturates(t *testing.T) {
	x := make([]float64, 32)
	copy(x, []float64{-88, -88.7, -88.8, -90, -100, -1000, -1e30, -math.MaxFloat32, 1, 1e8})
	for i := 16; i < len(x); i++ {
		x[i] = 1e30
	}
	out := Check(t, swiglu.Operator(), job(Filled(tensor.Float32, x), -1), "310p").Tensors["out"].Floats()
	assert.InEpsilon(t, -90*math.Exp(-90)*1e30, out[3], 2e-5)
	assert.Equal(t, []float64{0, 0, 0}, out[5:8])
}
