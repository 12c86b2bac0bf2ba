package embeddingrenorm

import (
	"math"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	self, cols := c.Tensors["self"].Floats(), c.Tensors["self"].Shape()[1]
	maxNorm, done := c.Float("max-norm"), map[int64]bool{}
	for _, i := range c.Tensors["indices"].Ints() {
		if done[i] || len(self) == 0 {
			continue
		}
		done[i] = true
		row := self[int(i)*cols:][:cols]
		if norm := pNorm(row, c.Float("norm-type")); norm > maxNorm {
			for j := range row {
				row[j] *= maxNorm / (norm + epsilon)
			}
		}
	}
	return []sim.Expected{{Name: "self", Values: self}}
}

func pNorm(row []float64, p float64) float64 {
	norm := 0.0
	if math.IsInf(p, -1) {
		norm = math.Inf(1)
	}
	for _, x := range row {
		switch x = math.Abs(x); {
		case math.IsInf(p, 1):
			norm = max(norm, x)
		case math.IsInf(p, -1):
			norm = min(norm, x)
		case p == 2:
			norm += x * x // as below, but several times faster
		case p != 0 || x != 0:
			norm += math.Pow(x, p)
		}
	}
	if p == 0 || math.IsInf(p, 0) {
		return norm
	}
	return math.Pow(norm, 1/p)
}
