// Package swiglu is aclnnSwiGlu, the gated activation in the feed-forward layer of Llama and its relatives.
//
// It splits x along one axis into a first half a and a second half b, and computes in float32
//
//	out = a / (1 + exp(-a)) * b
//
// Flattened, x is rows of two halves. The kernel follows the vendor's design: rectangles of out go round-robin to the
// vector cores, through three double-buffered queues. Long rows are cut up, so UB limits no shape.
// The tiles, the cores and the use of L2 are chosen by an estimate, or for a call that is LikeVendor by the vendor's rules.
package swiglu

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "swiglu".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:     "swiglu",
		Aliases:  []string{"aclnnSwiGlu"},
		Summary:  "out = swish(a) * b, for the halves a and b of x along an axis",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3, chip.Family310P},
		DTypes:   kit.Floats(),
		Inputs:   []sim.Input{{Name: "x", Doc: "any shape that is even along dim"}},
		Outputs:  []sim.Output{{Name: "out", Doc: "x's shape, with dim halved", Like: outLike}},
		Attrs:    []sim.Attr{{Name: "dim", Doc: "the axis to split; a negative one counts from the last", Default: -1}},
		Tunings: []sim.Tuning{
			tuning.TileElements("output elements per tile; a tile takes several rows when they are shorter", tuning.Quickest),
			tuning.Buffers("2"),
			tuning.BypassL2(),
		},
		Tiling:    plan,
		Shapes:    func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": llamaLayer()} },
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is aclnnSwiGluGetWorkspaceSize.
func GetWorkspaceSize(d *sim.Device, x *tensor.Tensor, dim int, out *tensor.Tensor) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"x": x, "out": out},
		Attrs:   map[string]any{"dim": dim},
	})
}

// llamaLayer is 512 tokens in the feed-forward layer of Llama 2 7B.
func llamaLayer() tensor.Shape { return tensor.Shape{512, 2 * 11008} }

// axis is dim counted from the first axis, and whether x has it.
func axis(c *sim.Call) (int, bool) {
	dim, rank := c.Int("dim"), c.Tensors["x"].Rank()
	if dim < 0 {
		dim += rank
	}
	return dim, dim >= 0 && dim < rank
}

func outLike(c *sim.Call) (tensor.DType, tensor.Shape) {
	x := c.Tensors["x"]
	shape := x.Shape()
	if dim, ok := axis(c); ok {
		shape[dim] /= 2
	}
	return x.DType(), shape
}

// flatten views the out of a valid call as a matrix. A row of x is then cols of a, followed by cols of b.
func flatten(c *sim.Call) (rows, cols int) {
	shape := c.Tensors["x"].Shape()
	dim, _ := axis(c)
	return shape[:dim].Elements(), shape[dim:].Elements() / 2
}

func validate(c *sim.TilingContext) error {
	if err := kit.CheckFloats(c, sim.StatusParamInvalid, "x", "out"); err != nil {
		return err
	}
	x := c.Tensors["x"]
	dim, ok := axis(c.Call)
	switch rank := x.Rank(); {
	case rank == 0:
		return sim.Refuse(sim.StatusParamInvalid, "x has rank 0, so it has no axis %d to split", c.Int("dim"))
	case !ok:
		return sim.Refuse(sim.StatusParamInvalid, "dim is %d; for x of rank %d it must be %d to %d",
			c.Int("dim"), rank, -rank, rank-1)
	case x.Shape()[dim]%2 != 0:
		return sim.Refuse(sim.StatusTilingError, "axis %d of x has size %d; it must be even", dim, x.Shape()[dim])
	case c.Chip.DataCopyPad:
		return nil
	}

	const alignBytes = 64
	if _, cols := flatten(c.Call); cols*x.DType().Size()%alignBytes != 0 {
		return sim.Refuse(sim.StatusTilingError, "half a row of x is %d B; on %s it must be a multiple of %d B",
			cols*x.DType().Size(), c.Chip.Name, alignBytes)
	}
	if x.Elements() == 0 {
		return sim.Refuse(sim.StatusTilingError, "x is %s; on %s it must not be empty", x.Shape(), c.Chip.Name)
	}
	return nil
}

func limits(c *chip.Chip) []sim.Limit {
	return tuning.Unbounded(c, "row length", func(dtype tensor.DType) map[string]*tensor.Tensor {
		return map[string]*tensor.Tensor{"x": tensor.Must(tensor.Placeholder(dtype, 8, 1<<20))}
	})
}
