package rmsnorm_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/chip"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kernels/rmsnorm"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x, gamma := tensor.Must(tensor.Of([]float32{1, 7})), tensor.Must(tensor.Of([]float32{1, 10}))
	y := tensor.Must(tensor.New(tensor.Float32, 2))

	_, executor, err := rmsnorm.GetWorkspaceSize(device, x, gamma, 1e-6, y)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := executor.Execute(context.Background(), nil, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", y.Floats())
	// Output: [0.2000 14.0000]
}

func job(dtype tensor.DType, shape ...int) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: Tensors{"x": Shaped(dtype, shape...)}}}
}

func TestRandomCalls(t *testing.T) {
	Property(t, rmsnorm.Operator(), 60, func(d Draw) sim.Job {
		shape := OneOf(d, []int{d.Size(800), d.Size(20)}, []int{d.Size(5), d.Size(20), d.Size(300)},
			[]int{d.Size(70), d.Size(2500)}, []int{d.Size(3), d.Size(40000)})
		j := job(d.Float(), shape...)
		j.Attrs = map[string]any{"epsilon": OneOf(d, 1e-6, 0.5)}
		j.Tune = d.Tune(map[string][]int{"tile": {100, 512, 5000}, "buffers": {1, 2, 3}, "bypass-l2": {1},
			"broadcast": {0, 1}})
		return j
	})
}

func TestTheStandInIsRightAndDoesMoreVectorWork(t *testing.T) {
	Property(t, rmsnorm.Operator(), 15, func(d Draw) sim.Job {
		j := job(d.Float(), OneOf(d, []int{d.Size(20000), d.Size(20)}, []int{d.Size(300), d.Size(2500)})...)
		j.LikeVendor = true
		return j
	})
	j := job(tensor.BFloat16, 4096, 128)
	usual := Check(t, rmsnorm.Operator(), j, "a2")
	j.LikeVendor = true
	work := func(r *sim.Report) float64 { return r.Pipes["vec"].BusyUs * float64(r.Blocks) }
	assert.Greater(t, work(Check(t, rmsnorm.Operator(), j, "a2")), 1.1*work(usual))
}

func TestARowEndsJustPastATile(t *testing.T) {
	for _, chipName := range []string{"a2", "310p", "910"} {
		j := job(tensor.Float16, 70, 2*32+1)
		j.Tune = map[string]int{"tile": 32}
		Check(t, rmsnorm.Operator(), j, chipName)
	}
}

func TestSquaresThatSaturate(t *testing.T) {
	const cols = 100
	var x []float64
	for _, size := range []float64{0, 1e-30, 1, 50, 1e9, 1e12, 1e18, 1e19, 1e20, 1e30, math.MaxFloat32} {
		for i := range cols {
			x = append(x, size*math.Cos(float64(i)))
		}
	}
	for _, chipName := range []string{"310p", "310b", "910"} {
		for _, tile := range []int{32, 512} {
			j := sim.Job{Call: sim.Call{Tensors: Tensors{"x": Filled(tensor.Float32, x, len(x)/cols, cols)}, MaxCores: 2}}
			j.Tune = map[string]int{"tile": tile}
			Check(t, rmsnorm.Operator(), j, chipName)
		}
	}
}

func TestReferenceOnPaper(t *testing.T) {
	// The mean squares are 25 and 5, and with epsilon 36 and 16.
	call := sim.Call{
		Tensors: Tensors{"x": Filled(tensor.Float32, []float64{1, -7, 3, 1}, 2, 2),
			"gamma": Filled(tensor.Float32, []float64{12, 6})},
		Attrs: map[string]any{"epsilon": 11.0},
	}
	assert.InDeltaSlice(t, []float64{2, -7, 9, 1.5}, rmsnorm.Operator().Reference(&call)[0].Values, 1e-12)
}

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range kit.Floats() {
		WrongOutputsFail(t, rmsnorm.Operator(), job(dtype, 4, 300))
	}
}

func TestRefusals(t *testing.T) {
	x := Shaped(tensor.Float16, 2, 3)
	Refusals(t, rmsnorm.Operator(), []Refusal{
		{Omit: []string{"gamma"}, Status: sim.StatusParamNull, Says: "gamma is required"},
		{Chip: "310p", Tensors: Tensors{"x": Shaped(tensor.BFloat16, 2)}, Status: sim.StatusParamInvalid,
			Says: "x is bfloat16"},
		{Tensors: Tensors{"x": x, "gamma": Shaped(tensor.Float32, 3)}, Status: sim.StatusParamInvalid,
			Says: "gamma is float32"},
		{Tensors: Tensors{"x": x, "gamma": Shaped(tensor.Float16, 2)}, Status: sim.StatusParamInvalid,
			Says: "gamma is 2; it must be 3"},
		{Tensors: Tensors{"x": Shaped(tensor.Float16)}, Status: sim.StatusParamInvalid, Says: "rank 0"},
		{Attrs: map[string]any{"epsilon": -1.0}, Status: sim.StatusParamInvalid, Says: "epsilon is -1"},
		{Attrs: map[string]any{"epsilon": math.NaN()}, Status: sim.StatusParamInvalid, Says: "epsilon is NaN"},
	})
	OddShapes(t, rmsnorm.Operator())
}
