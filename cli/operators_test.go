package cli_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// The values of scale's tuning "quirk".
const (
	quirkNone = iota
	quirkWrong
	quirkLeak
	quirkPrint
	quirkEndless
)

// scale is y = factor * x. A row of x, in and out, must fit UB.
func scale() *sim.Operator {
	return &sim.Operator{
		Name: "scale", Aliases: []string{"aclnnScale"}, Summary: "y = factor * x",
		DTypes:  []tensor.DType{tensor.Float16, tensor.Float32},
		Inputs:  []sim.Input{{Name: "x", Doc: "any shape"}},
		Outputs: []sim.Output{{Name: "y"}},
		Attrs:   []sim.Attr{{Name: "factor", Default: 2.0}},
		Tunings: []sim.Tuning{
			{Name: "tile", Doc: "elements at a time", DefaultDoc: "1024", Min: 16, Max: 1 << 20},
			{Name: "buffers", Min: 1, Max: 4},
			{Name: "quirk", Min: quirkNone, Max: quirkEndless},
		},
		Shapes:    func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": {64, 1024}} },
		Tiling:    func(c *sim.TilingContext) (sim.Plan, error) { return tileScale(c, "y") },
		Reference: func(c *sim.Call) []sim.Expected { return scaled(c, "y") },
		Limits: func(c *chip.Chip) []sim.Limit {
			row := c.UBTilingBytes / 4
			x := tensor.Must(tensor.Placeholder(tensor.Float16, row))
			return []sim.Limit{{
				DType: tensor.Float16, Dimension: "row", Largest: row, Formula: "4 * row", FormulaBytes: 4 * row,
				Documented: true,
				Call:       sim.Call{Tensors: map[string]*tensor.Tensor{"x": x}},
			}}
		},
	}
}

// rescale is scale in place. It also takes two tensors that it does not read.
func rescale() *sim.Operator {
	op := scale()
	op.Name, op.Aliases, op.Limits, op.Outputs = "rescale", nil, nil, []sim.Output{{Name: "x"}}
	op.Inputs = []sim.Input{{Name: "x"}, {Name: "wide", DType: tensor.Float32},
		{Name: "ids", DType: tensor.Int64, Optional: true}}
	op.Shapes = func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": {4096}, "wide": {1}} }
	op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) { return tileScale(c, "x") }
	op.Reference = func(c *sim.Call) []sim.Expected { return scaled(c, "x") }
	return op
}

func scaled(c *sim.Call, output string) []sim.Expected {
	values := c.Tensors["x"].Floats()
	for i := range values {
		values[i] *= c.Float("factor")
	}
	return []sim.Expected{{Name: output, Values: values}}
}

type scaleTiling struct {
	output                                 string
	elements, tile, buffers, blocks, quirk int
	factor                                 float64
}

func tileScale(c *sim.TilingContext, output string) (sim.Plan, error) {
	x := c.Tensors["x"]
	kernel := map[tensor.DType]func(*Core, scaleTiling){tensor.Float16: scaleKernel[Half],
		tensor.Float32: scaleKernel[float32]}[x.DType()]
	switch {
	case kernel == nil || !x.IsContiguous():
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x must be contiguous float16 or float32, not %s", x.DType())
	case x.Elements()%16 != 0:
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x has %d elements; it must have a multiple of 16", x.Elements())
	}
	if bytes := x.Shape()[x.Rank()-1] * x.DType().Size(); 2*bytes > c.Chip.UBTilingBytes && !c.PastLimits {
		return sim.Plan{}, sim.RefuseForUB("the row", []diag.Buffer{{Name: "row", Count: 2, Bytes: bytes}},
			c.Chip.UBTilingBytes, "shorter")
	}
	t := scaleTiling{output: output, elements: x.Elements(), factor: c.Float("factor"),
		tile: c.Tuning("tile", 1024), buffers: c.Tuning("buffers", 2), quirk: c.Tuning("quirk", quirkNone)}
	t.blocks = min(c.Cores(sim.VectorKernel), (t.elements+t.tile-1)/t.tile)
	return sim.Plan{Kernel: sim.Kernel{BlockDim: t.blocks, Main: func(k *Core) { kernel(k, t) }}}, nil
}

func scaleKernel[T Half | float32](k *Core, t scaleTiling) {
	x, y := Global[T](k, "x"), Global[T](k, t.output)
	pipe := NewTPipe(k)
	in := NewTQue[T](pipe, "in", VECIN, t.buffers, t.tile*SizeOf[T]())
	out := NewTQue[T](pipe, "out", VECOUT, t.buffers, t.tile*SizeOf[T]())
	if t.quirk == quirkWrong {
		t.factor *= 1.01
	}
	for at := k.GetBlockIdx() * t.tile; at < t.elements; at += t.blocks * t.tile {
		n := min(t.tile, t.elements-at)
		a := in.AllocTensor()
		DataCopy(a, x.At(at), n)
		in.EnQue(a)

		a, b := in.DeQue(), out.AllocTensor()
		Muls(b, a, t.factor, n)
		for t.quirk == quirkEndless {
			Muls(b, a, t.factor, n)
		}
		if t.quirk == quirkPrint {
			DumpTensor(b, 2)
		}
		out.EnQue(b)
		in.FreeTensor(a)

		b = out.DeQue()
		DataCopy(y.At(at), b, n)
		out.FreeTensor(b)
	}
	if t.quirk == quirkLeak {
		in.AllocTensor()
	}
}
