package sim_test

import (
	"context"
	"fmt"
	"log"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func ExampleDevice_Launch() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x := tensor.Must(tensor.Of([]float32{1, 4, 9, 16, 25, 36, 49, 64}))
	root := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		gm, ub := Global[float32](k, "x"), NewLocalTensor[float32](k, "ub", VECIN, 0, 8)
		DataCopy(ub, gm, 8)
		k.SetWaitFlag(MTE2_V)
		Sqrt(ub, ub, 8)
		DataCopy(gm, ub, 8) // the flag before this store is missing
	}}

	result, _ := device.Launch(context.Background(), root, []sim.Arg{sim.InOut("x", x)}, sim.Options{})
	fmt.Println(x.Floats())
	fmt.Println(result.Diagnostics[0].Kind, result.Diagnostics[0].At)
	// Output:
	// [1 2 3 4 5 6 7 8]
	// race-pipes example_test.go:25
}
