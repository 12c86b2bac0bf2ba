package main

import (
	"testing"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// job has an x that gets seeded random values.
func job(dtype tensor.DType, shape ...int) sim.Job {
	x := tensor.Must(tensor.Placeholder(dtype, shape...))
	return sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{"x": x}}}
}

// simtest.Run fails the test on a wrong value, and on any finding.
func TestValues(t *testing.T) {
	for _, dtype := range operator().DTypes {
		simtest.Run(t, operator(), job(dtype, 600, 1008), "910B3", "310P3", "310B1", "910A")
		simtest.Run(t, operator(), job(dtype, 4099), "910B3", "310P3", "310B1", "910A")
	}
}

func TestSpeed(t *testing.T) {
	large := job(tensor.Float16, 2048, 4096)
	large.TimingOnly = true
	report := simtest.Run(t, operator(), large, "910B3")[0]
	simtest.AtMostCycles(t, &report.Result, 60_000)
}
