package softmax

import (
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	rows, cols := flatten(c.Tensors["src"])
	dst, max, sum := c.Tensors["src"].Floats(), make([]float64, rows), make([]float64, rows)
	for i := range rows {
		row := dst[i*cols:][:cols]
		max[i] = slices.Max(row)
		for j, v := range row {
			row[j] = math.Exp(v - max[i])
			sum[i] += row[j]
		}
		for j := range row {
			row[j] /= sum[i]
		}
	}
	return []sim.Expected{{Name: "dst", Values: dst}, {Name: "max", Values: max}, {Name: "sum", Values: sum}}
}
