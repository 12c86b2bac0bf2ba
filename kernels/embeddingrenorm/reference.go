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
		renormRow(self[int(i)*cols:][:cols], c.Float("norm-type"), maxNorm)
	}
	return []sim.Expected{{Name: "self", Values: self}}
}

func renormRow(row []float64, p, maxNorm float64) {
	base, stretch := pNorm(row, p)
	norm := base * stretch * stretch
	if base > 0 {
		norm = max(norm, math.SmallestNonzeroFloat64) // it is above a maxNorm of 0, however small
	}
	if !(norm > maxNorm) {
		return
	}
	factor := maxNorm / (norm + epsilon)
	switch {
	case math.IsInf(norm, 1):
		factor = maxNorm / stretch / stretch / base
	case math.IsInf(factor, 0) && !math.IsInf(maxNorm, 0):
		factor = math.Copysign(math.MaxFloat64, factor) // a finite factor leaves 0 as it is
	}
	for j := range row {
		row[j] *= factor
	}
}

// pNorm gives the norm as base * stretch², since a p near 0 takes it out of float64's range.
func pNorm(row []float64, p float64) (base, stretch float64) {
	if p == 0 || p == 1 || p == 2 {
		return plainNorm(row, p), 1
	}
	// The peak has the largest pth power, so relative to it every term is at most 1.
	peak := math.Abs(row[0])
	for _, x := range row {
		if p > 0 {
			peak = max(peak, math.Abs(x))
		} else {
			peak = min(peak, math.Abs(x))
		}
	}
	if math.IsInf(p, 0) || peak == 0 || math.IsInf(peak, 0) {
		return peak, 1
	}
	sum := 0.0
	for _, x := range row {
		sum += math.Pow(math.Abs(x)/peak, p)
	}
	// Beyond these bounds, no result changes.
	return peak, min(max(math.Pow(sum, 0.5/p), 1e-300), 1e300)
}

// plainNorm is for a p of 0, 1 or 2, with which no float32 leaves float64's range.
func plainNorm(row []float64, p float64) float64 {
	sum := 0.0
	for _, x := range row {
		switch {
		case p == 2:
			sum += x * x
		case p == 1:
			sum += math.Abs(x)
		case x != 0:
			sum++
		}
	}
	if p == 2 {
		return math.Sqrt(sum)
	}
	return sum
}
