package matmul

import (
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func reference(c *sim.Call) []sim.Expected {
	a, b, out := c.Tensors["a"], c.Tensors["b"], c.Tensors["c"]
	_, k := sizes(a, c.Bool("transpose-a"))
	values, tolerance := make([]float64, out.Elements()), tensor.DefaultTolerance(out.DType())
	rows, columns := cube.VectorsOf(a, c.Bool("transpose-a")), cube.VectorsOf(b, !c.Bool("transpose-b"))
	tolerance.Atol += cube.AddProduct(values, rows, columns, 0, k)
	return []sim.Expected{{Name: "c", Values: values, Tolerance: tolerance}}
}
