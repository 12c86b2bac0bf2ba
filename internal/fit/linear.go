package fit

import (
	"math"
	"slices"
)

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func norm(a []float64) float64 { return math.Sqrt(dot(a, a)) }

// subtract takes a multiple of b from a.
func subtract(a []float64, times float64, b []float64) {
	for i := range a {
		a[i] -= times * b[i]
	}
}

// remainder is what no combination of the others gives of v, by Gram and Schmidt.
func remainder(v []float64, others [][]float64) []float64 {
	var basis [][]float64
	reduce := func(u []float64) []float64 {
		u = slices.Clone(u)
		for _, b := range basis {
			subtract(u, dot(u, b)/dot(b, b), b)
		}
		return u
	}
	for _, other := range others {
		if b := reduce(other); norm(b) > 1e-9 {
			basis = append(basis, b)
		}
	}
	return reduce(v)
}

// solve gives x with a x = b, and uses up both. As a is positive definite, elimination needs no pivots.
func solve(a [][]float64, b []float64) []float64 {
	for p := range a {
		for r := range a {
			if r != p {
				times := a[r][p] / a[p][p]
				subtract(a[r], times, a[p])
				b[r] -= times * b[p]
			}
		}
	}
	for p := range a {
		b[p] /= a[p][p]
	}
	return b
}
