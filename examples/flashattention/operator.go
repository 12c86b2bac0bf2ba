package main

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func operator() *sim.Operator {
	return &sim.Operator{
		Name:     "flash-attention",
		Summary:  "out = softmax(query keyᵀ / sqrt(D)) value",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3},
		DTypes:   []tensor.DType{tensor.Float16},
		Inputs: []sim.Input{
			{Name: "query", Doc: "heads x Sq x D, where D is 64 or 128"},
			{Name: "key", Doc: "heads x Sk x D, where Sk is a multiple of 64"},
			{Name: "value", Doc: "key's shape"},
		},
		Outputs: []sim.Output{{Name: "out", Doc: "query's shape"}},
		Tunings: []sim.Tuning{
			{Name: "queries", Doc: "queries per step", DefaultDoc: "128", Min: 1, Max: 256},
			{Name: "keys", Doc: "keys per step, a multiple of 64", DefaultDoc: "256", Min: 64, Max: 512},
			{Name: "buffers", Doc: "buffers per queue", DefaultDoc: "1", Min: 1, Max: 2},
		},
		Shapes:    shapes,
		Tiling:    plan,
		Reference: reference,
	}
}

// shapes gives the missing tensors the shape of another, or that of BERT-large on 512 tokens.
func shapes(c *sim.Call) map[string]tensor.Shape {
	shape := tensor.Shape{16, 512, 64}
	for _, name := range []string{"query", "value", "key"} {
		if t := c.Tensors[name]; t != nil {
			shape = t.Shape()
		}
	}
	return map[string]tensor.Shape{"query": shape, "key": shape, "value": shape}
}

func validate(c *sim.Call) error {
	for _, name := range []string{"query", "key", "value"} {
		if t := c.Tensors[name]; t.DType() != tensor.Float16 || t.Rank() != 3 || t.Elements() == 0 {
			return sim.Refuse(sim.StatusParamInvalid,
				"%s is %s %s; it must be float16, of rank 3, and not empty", name, t.DType(), t.Shape())
		}
	}
	query, key, value := c.Tensors["query"].Shape(), c.Tensors["key"].Shape(), c.Tensors["value"].Shape()
	switch {
	case query[0] != key[0] || query[2] != key[2] || !slices.Equal(key, value):
		return sim.Refuse(sim.StatusParamInvalid,
			"query is %s, key %s and value %s; only query's length may differ", query, key, value)
	case key[2] != 64 && key[2] != 128:
		return sim.Refuse(sim.StatusParamInvalid, "D is %d; it must be 64 or 128", key[2])
	case key[1]%lanes != 0:
		return sim.Refuse(sim.StatusParamInvalid, "Sk is %d; it must be a multiple of %d", key[1], lanes)
	}
	return nil
}

type tiling struct {
	heads, sq, sk, d int
	queries, keys    int // per step
	buffers          int
	cube             TCubeTiling
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := validate(c.Call); err != nil {
		return sim.Plan{}, err
	}
	query := c.Tensors["query"].Shape()
	t := &tiling{heads: query[0], sq: query[1], sk: c.Tensors["key"].Shape()[1], d: query[2]}
	t.queries, t.keys, t.buffers = c.Tuning("queries", 128), c.Tuning("keys", 256), c.Tuning("buffers", 1)
	if t.keys%lanes != 0 {
		return sim.Plan{}, sim.Refuse(sim.StatusTilingError, "keys is %d; it must be a multiple of %d", t.keys, lanes)
	}
	// One Matmul does both products, so its base block suits either.
	cube := TCubeTiling{M: t.queries, N: t.keys, K: t.keys, BaseM: 128, BaseN: 128, BaseK: 128}
	t.cube = GetMatmulTiling(c.Chip, cube, MatmulLayout{TransposeB: true})

	groups := min(c.Cores(sim.MixedKernel), t.heads*CeilDiv(t.sq, t.queries))
	return sim.Plan{
		Kernel:         sim.Kernel{Type: sim.MixedKernel, BlockDim: groups, Main: t.kernel},
		WorkspaceBytes: groups * slots * t.slotBytes(),
	}, nil
}
