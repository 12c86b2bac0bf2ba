package main

import "github.com/aicoresim/aicoresim/sim"

const formula = "y = x * x"

// reference computes the formula in float64, for --verify and the tests.
func reference(c *sim.Call) []sim.Expected {
	y := c.Tensors["x"].Floats()
	for i, x := range y {
		y[i] = x * x
	}
	return []sim.Expected{{Name: "y", Values: y}}
}
