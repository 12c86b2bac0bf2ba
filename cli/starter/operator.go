package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func operator() *sim.Operator {
	return &sim.Operator{
		Name:    "starter",
		Summary: formula,
		DTypes:  []tensor.DType{tensor.Float16, tensor.Float32},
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
	x := c.Tensors["x"]
	t := tiling{elements: x.Elements(), tile: c.Tuning("tile", 4096), buffers: c.Tuning("buffers", 2)}
	run := map[tensor.DType]func(*Core, tiling){tensor.Float16: kernel[Half], tensor.Float32: kernel[float32]}[x.DType()]
	switch {
	case run == nil:
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x is %s; it must be float16 or float32", x.DType())
	case t.tile%16 != 0:
		return sim.Plan{}, sim.Refuse(sim.StatusTilingError, "tile is %d; it must be a multiple of 16", t.tile)
	case x.SizeBytes()%BlockBytes != 0 && !c.Chip.DataCopyPad:
		return sim.Plan{}, sim.Refuse(sim.StatusTilingError,
			"x has %d B, and %s copies only multiples of %d B", x.SizeBytes(), c.Chip.Name, BlockBytes)
	}
	blocks := min(c.Cores(sim.VectorKernel), CeilDiv(t.elements, t.tile))
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: func(k *Core) { run(k, t) }}}, nil
}
