package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
)

func reference(c *sim.Call) []sim.Expected {
	_, count := sizes(c)
	var weights, experts []float64
	for logits := range slices.Chunk(c.Tensors["logits"].Floats(), count) {
		best := make([]int, count)
		for i := range best {
			best[i] = i
		}
		slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
		best = best[:c.Int("k")]
		sum := 0.0
		for _, expert := range best {
			sum += math.Exp(logits[expert] - logits[best[0]])
		}
		for _, expert := range best {
			weights, experts = append(weights, math.Exp(logits[expert]-logits[best[0]])/sum), append(experts, float64(expert))
		}
	}
	return []sim.Expected{{Name: "weights", Values: weights}, {Name: "experts", Values: experts}}
}
