package main

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// deepest is the largest K whose products cannot fill more than half of int32.
const deepest = 1 << 16

func inputs() []sim.Input {
	return []sim.Input{
		{Name: "x", Doc: "M x K", DType: tensor.Int8, Generate: between(-128, 128)},
		{Name: "w", Doc: "N x K, where N is a multiple of 16", DType: tensor.Int8, Generate: between(-128, 128)},
		{Name: "bias", Doc: "N, in the units of the sums", DType: tensor.Int32, Generate: between(-1<<16, 1<<16)},
		{Name: "x-scale", Doc: "M, one for each token", DType: tensor.Float32, Generate: between(0.01, 0.05)},
		{Name: "w-scale", Doc: "N, one for each channel", DType: tensor.Float32, Generate: between(1e-4, 1e-3)},
	}
}

func operator() *sim.Operator {
	return &sim.Operator{
		Name:     "w8a8",
		Summary:  "y = (x wᵀ + bias) * x-scale * w-scale, from int8 to float16",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3},
		Inputs:   inputs(),
		Outputs: []sim.Output{{Name: "y", Doc: "M x N", Like: func(c *sim.Call) (tensor.DType, tensor.Shape) {
			m, n, _ := sizes(c)
			return tensor.Float16, tensor.Shape{m, n}
		}}},
		Tunings: []sim.Tuning{
			{Name: "slots", Doc: "tiles of workspace for each vector core", DefaultDoc: "2", Min: 1, Max: 8},
			{Name: "rows", Doc: "rows that a vector core takes at a time", DefaultDoc: "16", Min: 1, Max: 255},
		},
		Shapes:    shapes,
		Tiling:    plan,
		Reference: reference,
	}
}

func between(low, high float64) func(*sim.Call, *tensor.Tensor, uint64) (*tensor.Tensor, error) {
	return func(_ *sim.Call, t *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
		return tensor.Random(t.DType(), seed, low, high, t.Shape()...)
	}
}

// sizes are those of the matrices that the call has, and otherwise those of BERT-base on 512 tokens.
func sizes(c *sim.Call) (m, n, k int) {
	m, n, k = 512, 3072, 768
	if w := c.Tensors["w"]; w != nil && w.Rank() == 2 {
		n, k = w.Shape()[0], w.Shape()[1]
	}
	if x := c.Tensors["x"]; x != nil && x.Rank() == 2 {
		m, k = x.Shape()[0], x.Shape()[1]
	}
	return m, n, k
}

func shapes(c *sim.Call) map[string]tensor.Shape {
	m, n, k := sizes(c)
	return map[string]tensor.Shape{"x": {m, k}, "w": {n, k}, "bias": {n}, "x-scale": {m}, "w-scale": {n}}
}

func validate(c *sim.Call) error {
	for _, in := range inputs() {
		if t, want := c.Tensors[in.Name], shapes(c)[in.Name]; t.DType() != in.DType || !slices.Equal(t.Shape(), want) {
			return sim.Refuse(sim.StatusParamInvalid, "%s is %s of %s; it must be %s of %s",
				in.Name, t.Shape(), t.DType(), want, in.DType)
		}
	}
	if m, n, k := sizes(c); min(m, n, k) < 1 || n%16 != 0 || k > deepest {
		return sim.Refuse(sim.StatusParamInvalid,
			"M is %d, N is %d and K is %d; none may be 0, N must be a multiple of 16, and K at most %d", m, n, k, deepest)
	}
	return nil
}

type tiling struct {
	TCubeTiling
	slots, rows int
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c.Call); err != nil {
		return sim.Plan{}, err
	}
	m, n, k := sizes(c.Call)
	cube := TCubeTiling{M: m, N: n, K: k, UsedCoreNum: c.Cores(sim.MixedKernel)}
	t := &tiling{
		TCubeTiling: GetMatmulTiling(c.Chip, cube, MatmulLayout{TransposeB: true, DType: tensor.Int8, HasBias: true}),
		slots:       c.Tuning("slots", 2),
		rows:        c.Tuning("rows", 16),
	}
	return sim.Plan{
		Kernel:         sim.Kernel{Type: sim.MixedKernel, BlockDim: t.UsedCoreNum, Main: t.kernel},
		WorkspaceBytes: 2 * t.UsedCoreNum * t.slots * t.BaseM * t.BaseN * SizeOf[int32](),
	}, nil
}
