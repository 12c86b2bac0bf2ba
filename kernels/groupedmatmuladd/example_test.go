package groupedmatmuladd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/groupedmatmuladd"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Three groups: two rows, none, and one.
func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	x := tensor.Must(tensor.ParseValues(tensor.Float16, "1,2,5", 3, 1))
	weight := tensor.Must(tensor.ParseValues(tensor.Float16, "1,10,1,10,1,10", 3, 2))
	groupList := tensor.Must(tensor.Of([]int64{2, 2, 3}))
	y := tensor.Must(tensor.Of([]float32{1, 1, 1, 1, 1, 1}, 3, 2))

	workspaceBytes, executor, err := groupedmatmuladd.GetWorkspaceSize(device, x, weight, groupList, y, true, false, 2)
	if err != nil {
		log.Fatal(err)
	}
	var workspace *tensor.Tensor
	if workspaceBytes > 0 {
		workspace = tensor.Must(tensor.New(tensor.Uint8, workspaceBytes))
	}
	if _, err := executor.Execute(context.Background(), workspace, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y.Floats())
	// Output: [4 31 1 1 6 51]
}
