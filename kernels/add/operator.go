// Package add is z = x + y for tensors of one shape: the plain queue kernel with which Ascend C is taught.
//
// Each core takes one contiguous part, and moves it a tile at a time through two VECIN queues and one VECOUT queue.
// No chip adds bfloat16, so that type is added in float32.
package add

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "add".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:    "add",
		Aliases: []string{"aclnnAdd"},
		Summary: "z = x + y",
		DTypes:  kit.Floats(),
		Inputs:  []sim.Input{{Name: "x", Doc: "any shape"}, {Name: "y", Doc: "x's shape and type"}},
		Outputs: []sim.Output{{Name: "z", Doc: "x's shape and type"}},
		Tunings: []sim.Tuning{
			tuning.TileElements("elements per tile", tuning.Quickest),
			tuning.Buffers("2"),
			tuning.BypassL2(),
		},
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is the first phase of z = x + y.
func GetWorkspaceSize(d *sim.Device, x, y, z *tensor.Tensor) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{Tensors: map[string]*tensor.Tensor{"x": x, "y": y, "z": z}})
}

func shapes(c *sim.Call) map[string]tensor.Shape {
	shape := tensor.Shape{2048, 4096} // the residual connection of Llama 2 7B, for 2048 tokens
	for _, name := range []string{"z", "y", "x"} {
		if t := c.Tensors[name]; t != nil {
			shape = t.Shape()
		}
	}
	return map[string]tensor.Shape{"x": shape, "y": shape}
}

func validate(c *sim.TilingContext) error {
	if err := kit.CheckFloats(c, sim.StatusParamInvalid, "x", "y", "z"); err != nil {
		return err
	}
	if x, y := c.Tensors["x"].Shape(), c.Tensors["y"].Shape(); !slices.Equal(x, y) {
		return sim.Refuse(sim.StatusParamInvalid, "y is %s; it must be %s, as x is, since nothing broadcasts", y, x)
	}
	return nil
}

func limits(c *chip.Chip) []sim.Limit {
	return tuning.Unbounded(c, "elements", func(dtype tensor.DType) map[string]*tensor.Tensor {
		large := tensor.Must(tensor.Placeholder(dtype, 1<<23))
		return map[string]*tensor.Tensor{"x": large, "y": large}
	})
}
