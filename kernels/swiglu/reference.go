package swiglu

import (
	"math"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	rows, cols := flatten(c)
	x, out, b := c.Tensors["x"].Contiguous(), make([]float64, rows*cols), make([]float64, min(rows*cols, cols))
	for at := 0; at < len(out); at += cols {
		row := out[at:][:cols]
		x.ReadFloats(row, 2*at)
		x.ReadFloats(b, 2*at+cols)
		for i, a := range row {
			row[i] = a / (1 + math.Exp(-a)) * b[i]
		}
	}
	return []sim.Expected{{Name: "out", Values: out}}
}
