package main

import (
	"cmp"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const mostExperts = 1024

func operator() *sim.Operator {
	perChoice := func(dtype tensor.DType) func(*sim.Call) (tensor.DType, tensor.Shape) {
		return func(c *sim.Call) (tensor.DType, tensor.Shape) {
			tokens, _ := sizes(c)
			return dtype, tensor.Shape{tokens, max(0, min(c.Int("k"), mostExperts))}
		}
	}
	return &sim.Operator{
		Name:     "moe-routing",
		Summary:  "each token's k best experts, and the softmax of their logits",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3},
		DTypes:   []tensor.DType{tensor.Float32},
		Inputs:   []sim.Input{{Name: "logits", Doc: "tokens x experts"}},
		Outputs: []sim.Output{
			{Name: "weights", Doc: "tokens x k, from the largest down", Like: perChoice(tensor.Float32)},
			{Name: "experts", Doc: "tokens x k, in int32. Of equal logits the first wins", Like: perChoice(tensor.Int32)},
		},
		Attrs:   []sim.Attr{{Name: "k", Doc: "experts for each token", Default: 8}},
		Tunings: []sim.Tuning{{Name: "rows", Doc: "tokens in a tile", DefaultDoc: "16 KiB of logits", Min: 1, Max: 255}},
		Shapes: func(c *sim.Call) map[string]tensor.Shape {
			tokens, experts := sizes(c)
			return map[string]tensor.Shape{"logits": {tokens, experts}}
		},
		Types: func(_ map[string]tensor.DType, asked tensor.DType) map[string]tensor.DType {
			return map[string]tensor.DType{"logits": cmp.Or(asked, tensor.Float32)}
		},
		Tiling:    plan,
		Reference: reference,
	}
}

func sizes(c *sim.Call) (tokens, experts int) {
	if logits := c.Tensors["logits"]; logits != nil && logits.Rank() == 2 {
		return logits.Shape()[0], logits.Shape()[1]
	}
	return 4096, 128
}

func validate(logits *tensor.Tensor, k int) error {
	switch shape := logits.Shape(); {
	case logits.DType() != tensor.Float32:
		return sim.Refuse(sim.StatusParamInvalid, "logits is %s; it must be float32", logits.DType())
	case len(shape) != 2 || logits.Elements() == 0 || shape[1] > mostExperts:
		return sim.Refuse(sim.StatusParamInvalid, "logits is %s; it must have some tokens, and 1 to %d experts", shape, mostExperts)
	case k < 1 || k > shape[1]:
		return sim.Refuse(sim.StatusParamInvalid, "k is %d; it must be 1 to %d", k, shape[1])
	}
	return nil
}

type tiling struct {
	tokens, experts, chosen int
	// TopKProblem is a tile. Its K is chosen, rounded up so that in both of TopK's modes each row of a result starts on a block.
	TopKProblem
	topK         TopkTiling
	softMax      SoftMaxTiling
	scratchBytes int
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	t := &tiling{chosen: c.Int("k")}
	err := validate(c.Tensors["logits"], t.chosen)
	if err != nil {
		return sim.Plan{}, err
	}
	t.tokens, t.experts = sizes(c.Call)
	inner := AlignUp(t.experts, group)
	t.TopKProblem = TopKProblem{Inner: inner, Outter: c.Tuning("rows", 16<<10/wordBytes/inner),
		K: AlignUp(t.chosen, perBlock), DataTypeSize: wordBytes, IsSmall: inner == group}
	if t.topK, err = TopKTilingFunc(c.Chip, t.TopKProblem); err != nil {
		return sim.Plan{}, err
	}
	best := tensor.Shape{t.Outter, t.K}
	t.scratchBytes = max(GetTopKTmpSize(c.Chip, t.TopKProblem), GetSoftMaxMaxTmpSize(best, wordBytes))
	t.softMax = SoftMaxTilingFunc(best, wordBytes, t.scratchBytes)
	blocks := kit.Blocks(t.tokens, 1, c.Cores(sim.VectorKernel))
	return sim.Plan{Kernel: sim.Kernel{BlockDim: blocks, Main: t.kernel}}, nil
}
