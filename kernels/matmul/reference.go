package matmul

import (
	"math"

	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func reference(c *sim.Call) []sim.Expected {
	a, b, out := c.Tensors["a"], c.Tensors["b"], c.Tensors["c"]
	m, k := sizes(a, c.Bool("transpose-a"))
	_, n := sizes(out, false)
	values, cancelled, largestBias := make([]float64, out.Elements()), 0.0, 0.0
	if bias := c.Tensors["bias"]; bias != nil {
		for j, v := range bias.Floats() {
			for i := j; i < len(values); i += n {
				values[i] = v
			}
			if math.Abs(v) <= math.MaxFloat32 {
				largestBias = max(largestBias, math.Abs(v))
			}
		}
	}
	batch := batchOf(out)
	for i := range batch.Elements() {
		rows := cube.VectorsOf(matrixAt(a, batch, i), c.Bool("transpose-a"))
		columns := cube.VectorsOf(matrixAt(b, batch, i), !c.Bool("transpose-b"))
		cancelled = max(cancelled, cube.AddProduct(values[i*m*n:], rows, columns, 0, k))
	}
	tolerance := tensor.DefaultTolerance(out.DType())
	if out.DType().IsFloat() {
		tolerance.Atol += cancelled + largestBias/(1<<20) // the bias is one more term of the sum
	}
	return []sim.Expected{{Name: "c", Values: values, Tolerance: tolerance}}
}

// matrixAt slices out what one matrix of the result takes of an input.
func matrixAt(t *tensor.Tensor, batch tensor.Shape, i int) *tensor.Tensor {
	for axis := t.Rank() - 3; axis >= 0; axis-- {
		size := batch[axis+2+len(batch)-t.Rank()]
		if t.Shape()[axis] > 1 {
			t = tensor.Must(t.Slice(axis, i%size, i%size+1, 1))
		}
		i /= size
	}
	return tensor.Must(t.Contiguous().Reshape(t.Shape()[t.Rank()-2:]...))
}
