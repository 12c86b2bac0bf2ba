// Package softmax runs the kernel API's SoftMax as an operator. Along the last axis of src, it computes in float32
//
//	max = max(src);  e = exp(src - max);  sum = sum(e);  dst = e / sum
//
// The vector cores get equal shares of the rows, and take them a tile at a time. Rows are padded to whole blocks in
// UB, and stripped again. SoftMax needs a whole row there, so UB limits the row's length.
package softmax

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "softmax".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:     "softmax",
		Summary:  "dst = exp(src - max) / sum, along the last axis",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3, chip.Family310P, chip.Family310B},
		DTypes:   dtypes(),
		Inputs:   []sim.Input{{Name: "src", Doc: "rank 1 or more, not empty"}},
		Outputs: []sim.Output{
			{Name: "dst", Doc: "src's shape"},
			{Name: "max", Doc: "each row's maximum; the last axis is 1", Like: statsLike},
			{Name: "sum", Doc: "each row's sum of exp(src - max); the last axis is 1", Like: statsLike},
		},
		Tunings: []sim.Tuning{
			tuning.Buffers("2, or 1 if larger tiles save more"),
			tuning.Rows(tuning.Quickest, maxTileRows),
			{Name: "scratch", Doc: "bytes of scratch for SoftMax; with less it makes more passes",
				DefaultDoc: "enough for a tile", Min: 1, Max: 1 << 24, Values: []int{8 << 10, 16 << 10, 32 << 10, 64 << 10, 96 << 10}},
			tuning.Switch("basic-block", "1 takes SoftMax's basic-block path, for tiles of a multiple of 8 rows",
				"1 where the rows' length allows it and it takes fewer instructions"),
			tuning.Switch("nz", "1 rearranges each tile as NZ for SoftMax, and back; not on 310B", "1 on A2 and A3, where that saves calls"),
			tuning.Pack(),
			tuning.BypassL2(),
		},
		Tiling:    plan,
		Shapes:    func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"src": bertLayer()} },
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is the first phase of a call, in aclnn's manner.
func GetWorkspaceSize(d *sim.Device, src, dst, max, sum *tensor.Tensor) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"src": src, "dst": dst, "max": max, "sum": sum},
	})
}

func dtypes() []tensor.DType { return []tensor.DType{tensor.Float16, tensor.Float32} }

// bertLayer is the attention scores of two sequences of 512 tokens, in a layer of BERT-base.
func bertLayer() tensor.Shape { return tensor.Shape{2, 12, 512, 512} }

func statsLike(c *sim.Call) (tensor.DType, tensor.Shape) {
	src := c.Tensors["src"]
	shape := src.Shape()
	if len(shape) > 0 {
		shape[len(shape)-1] = 1
	}
	return src.DType(), shape
}

// flatten views the src of a valid call as a matrix.
func flatten(src *tensor.Tensor) (rows, cols int) {
	cols = src.Shape()[src.Rank()-1]
	return src.Elements() / cols, cols
}

func validate(c *sim.TilingContext) error {
	if err := kit.CheckTypes(c, sim.StatusParamInvalid, dtypes(), "src", "dst", "max", "sum"); err != nil {
		return err
	}
	switch src := c.Tensors["src"]; {
	case src.Rank() == 0:
		return sim.Refuse(sim.StatusParamInvalid, "src has rank 0; it must have an axis to reduce")
	case src.Elements() == 0:
		return sim.Refuse(sim.StatusParamInvalid, "src is %s; it must not be empty", src.Shape())
	case c.Tune["nz"] == 1 && c.Chip.Arch == chip.Arch3002:
		return sim.Refuse(sim.StatusParamInvalid, "tuning nz is 1, but SoftMax has no NZ form on %s", c.Chip.Name)
	}
	return nil
}
