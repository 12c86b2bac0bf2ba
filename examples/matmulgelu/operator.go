package main

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func operator() *sim.Operator {
	return &sim.Operator{
		Name:     "matmul-gelu",
		Summary:  "y = GELU(x w), with the tanh form of GELU",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3},
		DTypes:   []tensor.DType{tensor.Float16},
		Inputs: []sim.Input{
			{Name: "x", Doc: "M x K"},
			{Name: "w", Doc: "K x N, where N is a multiple of 16", Generate: weights},
		},
		Outputs: []sim.Output{{Name: "y", Doc: "M x N", Like: func(c *sim.Call) (tensor.DType, tensor.Shape) {
			m, n, _ := sizes(c)
			return tensor.Float16, tensor.Shape{m, n}
		}}},
		Tunings: []sim.Tuning{
			{Name: "slots", Doc: "tiles of workspace for each cube core", DefaultDoc: "2", Min: 1, Max: 8},
			{Name: "rows", Doc: "rows that a vector core takes at a time", DefaultDoc: "16", Min: 1, Max: 256},
			{Name: "buffers", Doc: "buffers per queue", DefaultDoc: "2", Min: 1, Max: 4},
		},
		Shapes: func(c *sim.Call) map[string]tensor.Shape {
			m, n, k := sizes(c)
			return map[string]tensor.Shape{"x": {m, k}, "w": {k, n}}
		},
		Tiling:    plan,
		Reference: reference,
	}
}

// sizes are those of the matrices that the call has, and otherwise those of BERT-base on 512 tokens.
func sizes(c *sim.Call) (m, n, k int) {
	m, n, k = 512, 3072, 768
	if w := c.Tensors["w"]; w != nil && w.Rank() == 2 {
		k, n = w.Shape()[0], w.Shape()[1]
	}
	if x := c.Tensors["x"]; x != nil && x.Rank() == 2 {
		m, k = x.Shape()[0], x.Shape()[1]
	}
	return m, n, k
}

// weights are as small as a model's, so that the product lies where GELU bends.
func weights(c *sim.Call, w *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
	_, _, k := sizes(c)
	bound := 2 / math.Sqrt(float64(max(k, 1)))
	return tensor.Random(w.DType(), seed, -bound, bound, w.Shape()...)
}

func validate(x, w *tensor.Tensor) error {
	switch {
	case x.DType() != tensor.Float16 || w.DType() != tensor.Float16:
		return sim.Refuse(sim.StatusParamInvalid, "x is %s and w is %s; both must be float16", x.DType(), w.DType())
	case x.Rank() != 2 || w.Rank() != 2 || x.Shape()[1] != w.Shape()[0] || x.Elements() == 0 || w.Elements() == 0:
		return sim.Refuse(sim.StatusParamInvalid,
			"x is %s and w is %s; they must be M x K and K x N, and not empty", x.Shape(), w.Shape())
	case w.Shape()[1]%16 != 0:
		return sim.Refuse(sim.StatusParamInvalid, "N is %d; it must be a multiple of 16", w.Shape()[1])
	}
	return nil
}

type tiling struct {
	TCubeTiling
	slots, rows, buffers int
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c.Tensors["x"], c.Tensors["w"]); err != nil {
		return sim.Plan{}, err
	}
	m, n, k := sizes(c.Call)
	cube := TCubeTiling{M: m, N: n, K: k, UsedCoreNum: c.Cores(sim.MixedKernel)}
	t := &tiling{
		TCubeTiling: GetMatmulTiling(c.Chip, cube, MatmulLayout{}),
		slots:       c.Tuning("slots", 2),
		rows:        c.Tuning("rows", 16),
		buffers:     c.Tuning("buffers", 2),
	}
	return sim.Plan{
		Kernel:         sim.Kernel{Type: sim.MixedKernel, BlockDim: t.UsedCoreNum, Main: t.kernel},
		WorkspaceBytes: t.UsedCoreNum * t.slots * t.BaseM * t.BaseN * SizeOf[float32](),
	}, nil
}
