package cli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/aicoresim/aicoresim/cli"
)

// A program's main calls cli.Main(scale()), and a test calls Run.
func ExampleRun() {
	status := cli.Run(context.Background(), []string{"run", "scale", "--shape", "x=3x5"}, os.Stdout, os.Stdout, scale())
	fmt.Println("exit status", status)
	// Output:
	// REFUSED  scale on Ascend910B3
	//
	//   in       x float16 3x5
	//   attrs    factor=2
	//   status   161002 ACLNN_ERR_PARAM_INVALID
	//   reason   x has 15 elements; it must have a multiple of 16
	// exit status 1
}
