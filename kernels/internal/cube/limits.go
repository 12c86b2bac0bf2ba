package cube

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Floats lists the types that the cube multiplies on some chip.
func Floats() []tensor.DType { return []tensor.DType{tensor.Float16, tensor.BFloat16} }

// MaxSize is the largest M, N or K: in whole blocks, each must stay below 2^31 - 1.
const MaxSize = 1<<31 - isa.FractalRows

// Unbounded lists, for each type that the chip multiplies, that UB limits no size. The inputs are the two matrices.
func Unbounded(c *chip.Chip, inputs ...string) (limits []sim.Limit) {
	for _, dtype := range kit.TypesOn(c, Floats()) {
		call := sim.Call{Tensors: map[string]*tensor.Tensor{}}
		for _, name := range inputs {
			call.Tensors[name] = tensor.Must(tensor.Placeholder(dtype, 2048, 2048))
		}
		limits = append(limits, sim.Limit{DType: dtype, Dimension: "M, N, K", Call: call})
	}
	return limits
}
