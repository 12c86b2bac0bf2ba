package add_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/add"
	. "github.com/aicoresim/aicoresim/kernels/internal/kerneltest"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x, y := tensor.Must(tensor.Of([]float32{1, 2, 3})), tensor.Must(tensor.Of([]float32{10, 20, 30}))
	z := tensor.Must(tensor.New(tensor.Float32, 3))

	_, executor, err := add.GetWorkspaceSize(device, x, y, z)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := executor.Execute(context.Background(), nil, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(z.Floats())
	// Output: [11 22 33]
}

func job(dtype tensor.DType, shape ...int) sim.Job {
	return sim.Job{Call: sim.Call{Tensors: Tensors{"x": Shaped(dtype, shape...)}}}
}

func TestRandomCalls(t *testing.T) {
	Property(t, add.Operator(), 40, func(d Draw) sim.Job {
		j := job(d.Float(), d.Size(100), d.Size(2000))
		j.Tune = d.Tune(map[string][]int{"tile": {100, 512, 3001}, "buffers": {1, 2}, "bypass-l2": {1}})
		return j
	})
}

func TestEverySoC(t *testing.T) {
	ran := 0
	for _, c := range chip.All() {
		if c.HasAscendC() {
			report := Check(t, add.Operator(), job(tensor.Float16, 37, 1001), c.Name)
			assert.Equal(t, c.UBBytes, report.Memory["ub"].CapacityBytes)
			ran++
		}
	}
	assert.Equal(t, 26, ran)
}

func TestSmallInputsUseFewCores(t *testing.T) {
	for elements, want := range map[int]int{0: 0, 1: 1, 4096: 4, 1 << 17: 40} {
		j := job(tensor.Float32, elements)
		assert.LessOrEqual(t, Check(t, add.Operator(), j, "910B4").Blocks, want)
		j.LikeVendor = true
		assert.Equal(t, want, Check(t, add.Operator(), j, "910B4").Blocks)
	}
}

func TestReferenceOnPaper(t *testing.T) {
	x, y := Filled(tensor.Float16, []float64{2048, -1}), Filled(tensor.Float16, []float64{1, 0.5})
	call := sim.Call{Tensors: Tensors{"x": x, "y": y}}
	assert.Equal(t, []float64{2049, -0.5}, add.Operator().Reference(&call)[0].Values)
}

func TestWrongOutputsFail(t *testing.T) {
	for _, dtype := range kit.Floats() {
		WrongOutputsFail(t, add.Operator(), job(dtype, 1000))
	}
}

func TestRefusals(t *testing.T) {
	x := Shaped(tensor.Float16, 2, 3)
	Refusals(t, add.Operator(), []Refusal{
		{Chip: "Ascend310", Status: sim.StatusNoKernel, Says: "no Ascend C"},
		{Omit: []string{"y"}, Status: sim.StatusParamNull, Says: "y is required"},
		{Tensors: Tensors{"x": Shaped(tensor.Float64, 2)}, Status: sim.StatusParamInvalid, Says: "x is float64"},
		{Chip: "910", Tensors: Tensors{"x": Shaped(tensor.BFloat16, 2)}, Status: sim.StatusParamInvalid, Says: "x is bfloat16"},
		{Tensors: Tensors{"x": x, "y": Shaped(tensor.Float32, 2, 3)}, Status: sim.StatusParamInvalid, Says: "y is float32"},
		{Tensors: Tensors{"x": x, "y": Shaped(tensor.Float16, 3)}, Status: sim.StatusParamInvalid,
			Says: "y is 3; it must be 2x3"},
		{Tensors: Tensors{"x": x, "z": Shaped(tensor.Float16, 6)}, Status: sim.StatusTilingError,
			Says: "z must be float16 2x3"},
	})
	OddShapes(t, add.Operator())
}
