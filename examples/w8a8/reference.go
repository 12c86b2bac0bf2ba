package main

import "github.com/aicoresim/aicoresim/sim"

func reference(c *sim.Call) []sim.Expected {
	m, n, k := sizes(c)
	x, w, bias := c.Tensors["x"].Floats(), c.Tensors["w"].Floats(), c.Tensors["bias"].Floats()
	tokens, channels, y := c.Tensors["x-scale"].Floats(), c.Tensors["w-scale"].Floats(), make([]float64, m*n)
	for i := range m {
		for j := range n {
			sum, weights := bias[j], w[j*k:][:k]
			for l, value := range x[i*k:][:k] {
				sum += value * weights[l]
			}
			y[i*n+j] = sum * tokens[i] * channels[j]
		}
	}
	return []sim.Expected{{Name: "y", Values: y}}
}
