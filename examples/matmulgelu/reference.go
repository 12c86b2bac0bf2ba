package main

import (
	"math"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func reference(c *sim.Call) []sim.Expected {
	m, n, k := sizes(c)
	x, w, y := c.Tensors["x"].Floats(), c.Tensors["w"].Floats(), make([]float64, m*n)
	for i := range m {
		row := y[i*n:][:n]
		for l, factor := range x[i*k:][:k] {
			for j, weight := range w[l*n:][:n] {
				row[j] += factor * weight
			}
		}
	}
	largest := 0.0
	for i, v := range y {
		y[i] = v / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(v+0.044715*v*v*v)))
		largest = max(largest, math.Abs(v))
	}
	// Terms that cancel leave float32's rounding errors behind: about one of the largest sum's, times the root of K.
	tolerance := tensor.DefaultTolerance(tensor.Float16)
	tolerance.Atol += largest * 0x1p-24 * math.Sqrt(float64(k))
	return []sim.Expected{{Name: "y", Values: y, Tolerance: tolerance}}
}
