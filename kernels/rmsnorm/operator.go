// Package rmsnorm is the normalisation of Llama and its relatives. Along the last axis, in float32:
//
//	y = x / sqrt(mean(x²) + epsilon) * gamma
//
// Each core takes contiguous rows, as many to a tile as is quickest. Rows that UB cannot hold are read twice. A call that
// is LikeVendor gets the tiles of the vendor's RmsNorm, with one buffer and two more passes over short rows.
//
// Where float32 has an infinity, a row whose sum of squares overflows gives 0, as the formula does in float32. Chips
// that saturate would give huge values instead, so there the kernel takes a second sum, which cannot overflow.
package rmsnorm

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "rmsnorm".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:    "rmsnorm",
		Aliases: []string{"aclnnRmsNorm"},
		Summary: "y = x / sqrt(mean(x²) + epsilon) * gamma, along the last axis",
		DTypes:  kit.Floats(),
		Inputs:  []sim.Input{{Name: "x", Doc: "rank 1 or more"}, {Name: "gamma", Doc: "one weight for each element of a row"}},
		Outputs: []sim.Output{{Name: "y", Doc: "x's shape and type"}},
		Attrs:   []sim.Attr{{Name: "epsilon", Doc: "added to the mean square; not negative", Default: 1e-6}},
		Tunings: []sim.Tuning{
			tuning.TileElements("elements per tile; a tile takes several rows when they are shorter", tuning.Quickest),
			tuning.Buffers("1 or 2: one makes room for larger tiles"),
			tuning.BypassL2(),
			tuning.Switch("broadcast", "1 works out the rows' scales on the vector unit, where that has Brcb; 0 on the scalar unit",
				"whichever is quicker"),
		},
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is aclnnRmsNormGetWorkspaceSize, without the output rstd that only training needs.
func GetWorkspaceSize(d *sim.Device, x, gamma *tensor.Tensor, epsilon float64, y *tensor.Tensor) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"x": x, "gamma": gamma, "y": y},
		Attrs:   map[string]any{"epsilon": epsilon},
	})
}

func shapes(c *sim.Call) map[string]tensor.Shape {
	x := tensor.Shape{2048, 4096} // 2048 tokens of Llama 2 7B
	if gamma := c.Tensors["gamma"]; gamma != nil {
		x[1] = gamma.Elements()
	}
	for _, name := range []string{"y", "x"} {
		if t := c.Tensors[name]; t != nil {
			x = t.Shape()
		}
	}
	return map[string]tensor.Shape{"x": x, "gamma": lastAxis(x)}
}

func lastAxis(s tensor.Shape) tensor.Shape { return s[max(0, len(s)-1):] }

func validate(c *sim.TilingContext) error {
	if err := kit.CheckFloats(c, sim.StatusParamInvalid, "x", "gamma", "y"); err != nil {
		return err
	}
	switch x, gamma, epsilon := c.Tensors["x"].Shape(), c.Tensors["gamma"].Shape(), c.Float("epsilon"); {
	case len(x) == 0:
		return sim.Refuse(sim.StatusParamInvalid, "x has rank 0, so it has no last axis")
	case !slices.Equal(gamma, lastAxis(x)):
		return sim.Refuse(sim.StatusParamInvalid, "gamma is %s; it must be %s, the last axis of x", gamma, lastAxis(x))
	case !(epsilon >= 0):
		return sim.Refuse(sim.StatusParamInvalid, "epsilon is %v; it must be 0 or more", epsilon)
	}
	return nil
}

func limits(c *chip.Chip) []sim.Limit {
	return tuning.Unbounded(c, "row length", func(dtype tensor.DType) map[string]*tensor.Tensor {
		const cols = 1 << 20
		return map[string]*tensor.Tensor{
			"x":     tensor.Must(tensor.Placeholder(dtype, 8, cols)),
			"gamma": tensor.Must(tensor.Placeholder(dtype, cols)),
		}
	})
}
