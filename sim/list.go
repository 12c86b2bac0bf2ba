package sim

import (
	"github.com/aicoresim/aicoresim/internal/devkit/list"
	"github.com/aicoresim/aicoresim/tensor"
)

// List returns the arguments for a list of tensors, which a kernel opens with [ascendc.NewListTensorDesc]. role is [In],
// [Out] or [InOut]. Findings call the tensors of a list x "x.0", "x.1" and so on.
func List(role func(string, *tensor.Tensor) Arg, name string, tensors ...*tensor.Tensor) []Arg {
	var args []Arg
	shapes := make([]tensor.Shape, len(tensors))
	for i, t := range tensors {
		args = append(args, role(list.NameOf(name, i), t))
		if t != nil { // which the launch refuses
			shapes[i] = t.Shape()
		}
	}
	return append(args, In(name, tensor.Must(tensor.Of(list.Words(shapes)))))
}
