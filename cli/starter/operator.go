package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

var dtypes = []tensor.DType{tensor.Float16, tensor.Float32}

func operator() *sim.Operator {
	return &sim.Operator{
		Name:    "starter",
		Summary: formula,
		DTypes:  dtypes,
		Inputs:  []sim.Input{{Name: "x", Doc: "any shape"}},
		Outputs: []sim.Output{{Name: "y", Doc: "x's shape and type"}},
		Tunings: []sim.Tuning{
			{Name: "tile", Doc: "elements per tile, a multiple of 16", DefaultDoc: "4096", Min: 16, Max: 1 << 20},
			{Name: "buffers", Doc: "buffers per queue", DefaultDoc: "2", Min: 1, Max: 4},
		},
		Shapes:    func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": {2048, 4096}} },
		Tiling:    plan,
		Reference: reference,
	}
}

// A tiling is what the host tells the kernel.
type tiling struct{ elements, tile, buffers int }

// plan validates a call, and decides how to launch it.
func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := kit.CheckTypes(c, sim.StatusParamInvalid, dtypes, "x"); err != nil {
		return sim.Plan{}, err
	}
	x := c.Tensors["x"]
	t := tiling{
		elements: x.Elements(),
		tile:     c.Tuning("tile", 4096),
		buffers:  c.Tuning("buffers", 2),
	}
	if t.tile%16 != 0 {
		return sim.Plan{}, sim.Refuse(sim.StatusTilingError, "tile is %d; it must be a multiple of 16", t.tile)
	}
	run := kit.ForType(x.DType(), kernel[Half], kernel[BFloat16], kernel[float32])
	blocks := kit.Blocks(t.elements, t.tile, c.Cores(sim.VectorKernel))
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { run(k, t) }}}, nil
}
