package rmsnorm

import (
	"math"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	y, gamma := c.Tensors["x"].Floats(), c.Tensors["gamma"].Floats()
	for at := 0; at < len(y); at += len(gamma) {
		row, squares := y[at:][:len(gamma)], 0.0
		for _, x := range row {
			squares += x * x
		}
		rms := math.Sqrt(squares/float64(len(row)) + c.Float("epsilon"))
		for i, x := range row {
			row[i] = x / rms * gamma[i]
		}
	}
	return []sim.Expected{{Name: "y", Values: y}}
}
