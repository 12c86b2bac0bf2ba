package maskedsoftmax

import (
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	d, scale := dimsOf(c), c.Float("scale")
	out, bias, mask := c.Tensors["x"].Floats(), c.Tensors["bias"].Floats(), make([]float64, d.s1*d.s2)
	if t := c.Tensors["mask"]; t != nil {
		mask = t.Floats()
	}
	for r := range d.rows() {
		w, n, i := r/d.s1/d.n%d.w, r/d.s1%d.n, r%d.s1
		row, maskRow, biasRow := out[r*d.s2:][:d.s2], mask[(w*d.s1+i)*d.s2:], bias[(n*d.s1+i)*d.s2:]
		for j, x := range row {
			row[j] = float64(scale*x) + maskRow[j] + biasRow[j]
		}
		largest, sum := slices.Max(row), 0.0
		for j, logit := range row {
			row[j] = math.Exp(logit - largest)
			sum += row[j]
		}
		for j := range row {
			row[j] /= sum
		}
	}
	return []sim.Expected{{Name: "out", Values: out}}
}
