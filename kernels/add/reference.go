package add

import (
	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	z := c.Tensors["x"].Floats()
	for i, y := range c.Tensors["y"].Floats() {
		z[i] += y
	}
	return []sim.Expected{{Name: "z", Values: z}}
}
