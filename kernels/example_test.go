package kernels_test

import (
	"fmt"

	"github.com/aicoresim/aicoresim/kernels"
)

func ExampleAll() {
	for _, operator := range kernels.All() {
		fmt.Println(operator.Name)
	}
	// Unordered output:
	// add
	// embedding-renorm
	// grouped-matmul-add
	// masked-softmax
	// matmul
	// rmsnorm
	// softmax
	// swiglu
}
