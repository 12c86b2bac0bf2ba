package groupedmatmuladd

import (
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func reference(c *sim.Call) []sim.Expected {
	x, weight := cube.VectorsOf(c.Tensors["x"], true), cube.VectorsOf(c.Tensors["weight"], true)
	y, ends := c.Tensors["y"].Floats(), c.Tensors["group-list"].Ints()
	from, tolerance := 0, tensor.Tolerance{Rtol: 1e-5}
	for g, end := range ends {
		if to := int(end); to > from {
			tolerance.Atol = max(tolerance.Atol, cube.AddProduct(y[g*(len(y)/len(ends)):], x, weight, from, to))
			from = to
		}
	}
	return []sim.Expected{{Name: "y", Values: y, Tolerance: tolerance}}
}
