package matmul_test

import (
	"context"
	"fmt"
	"log"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/matmul"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	device, err := sim.NewDevice(chip.Default())
	if err != nil {
		log.Fatal(err)
	}
	a := tensor.Must(tensor.ParseValues(tensor.Float16, "1,2,3,4,5,6", 2, 3))
	b := tensor.Must(tensor.ParseValues(tensor.Float16, "1,1,1,1,10,100", 2, 3)) // stored (N, K)
	c := tensor.Must(tensor.New(tensor.Float16, 2, 2))

	_, executor, err := matmul.GetWorkspaceSize(device, a, b, false, true, c)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := executor.Execute(context.Background(), nil, sim.Options{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Floats())
	// Output: [6 321 15 654]
}
