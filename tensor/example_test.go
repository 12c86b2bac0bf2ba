package tensor_test

import (
	"fmt"

	"github.com/aicoresim/aicoresim/tensor"
)

func Example() {
	want := tensor.Must(tensor.Of([]float32{1, 2, 3, 0.1, 0.2, 0.3}, 2, 3))
	fmt.Println(tensor.Must(want.Transpose(0, 1)))

	got := tensor.Must(want.Convert(tensor.BFloat16))
	for _, t := range []tensor.DType{tensor.BFloat16, tensor.Float32} {
		comparison, _ := tensor.Compare(got, want, tensor.DefaultTolerance(t))
		fmt.Println(comparison)
	}
	// Output:
	// [[  1 0.1]
	//  [  2 0.2]
	//  [  3 0.3]]
	// 6 of 6 elements match (rtol 0.0042, atol 1e-12)
	// 3 of 6 elements differ (rtol 2e-05, atol 1e-12); the worst is at [1, 2]: got 0.3007812, want 0.3
}
