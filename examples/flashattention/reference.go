package main

import (
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// reference is attention as it is defined, with whole rows of scores.
func reference(c *sim.Call) []sim.Expected {
	query, key, value := c.Tensors["query"].Floats(), c.Tensors["key"].Floats(), c.Tensors["value"].Floats()
	sq, sk, d := c.Tensors["query"].Shape()[1], c.Tensors["key"].Shape()[1], c.Tensors["key"].Shape()[2]
	out, scores := make([]float64, len(query)), make([]float64, sk)
	for i := range len(query) / d {
		head := i / sq * sk
		for j := range scores {
			scores[j] = dot(query[i*d:][:d], key[(head+j)*d:]) / math.Sqrt(float64(d))
		}
		for j, weight := range softmax(scores) {
			for l, v := range value[(head+j)*d:][:d] {
				out[i*d+l] += weight * v
			}
		}
	}
	// The cube takes the weights as half, which moves each by up to 2⁻¹¹ of itself. They add up to 1.
	tolerance := tensor.DefaultTolerance(tensor.Float16)
	tolerance.Atol += 0x1p-11 * max(slices.Max(value), -slices.Min(value))
	return []sim.Expected{{Name: "out", Values: out, Tolerance: tolerance}}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// softmax works in place.
func softmax(row []float64) []float64 {
	largest, sum := slices.Max(row), 0.0
	for i := range row {
		row[i] = math.Exp(row[i] - largest)
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
	return row
}
