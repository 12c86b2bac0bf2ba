package ascendc_test

import (
	"context"
	"fmt"
	"log"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Two cores multiply a matrix of 3 x 2 by one of 2 x 2. The first takes two rows, and the second the tail.
func ExampleMatmul() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	t := GetMatmulTiling(device.Chip(), TCubeTiling{M: 3, N: 2, K: 2, SingleCoreM: 2}, MatmulLayout{})

	kernel := sim.Kernel{Type: sim.CubeKernel, BlockDim: t.UsedCoreNum, Main: func(k *Core) {
		row := k.GetBlockIdx() * t.SingleCoreM
		mm := NewMatmul[Half, float32](NewTPipe(k), t)
		mm.SetTensorA(Global[Half](k, "a").At(row*t.K), false)
		mm.SetTensorB(Global[Half](k, "b"), false)
		mm.SetTail(min(t.SingleCoreM, t.M-row), -1, -1)
		mm.IterateAll(Global[float32](k, "c").At(row*t.N), false)
		mm.End()
	}}

	a := tensor.Must(tensor.ParseValues(tensor.Float16, "1,2,3,4,5,6", 3, 2))
	b := tensor.Must(tensor.ParseValues(tensor.Float16, "1,10,1,100", 2, 2))
	c := tensor.Must(tensor.New(tensor.Float32, 3, 2))
	args := []sim.Arg{sim.In("a", a), sim.In("b", b), sim.Out("c", c)}
	if _, err := device.Launch(context.Background(), kernel, args, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Floats())
	// Output: [3 210 7 430 11 650]
}
