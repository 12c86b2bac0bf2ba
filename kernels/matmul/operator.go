// Package matmul is c = a @ b + bias on the cube, summed in float32 or int32. Either input may be stored transposed, and
// either may be a batch of matrices.
//
// The host picks the quickest tile by an estimate, and each core gives its tiles to an [ascendc.Matmul]. Cores take
// tiles in turn, so that they share their inputs in L2; or in runs, which keep one input in L1 if all of K fits there.
// A batch of small matrices goes to the cube without the library, several matrices to a copy. A long K with few tiles is
// split among the cores, and summed through the workspace.
package matmul

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "matmul".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:    "matmul",
		Aliases: []string{"aclnnMatmul"},
		Summary: "c = a @ b + bias, summed in float32 or int32",
		DTypes:  dtypes(),
		Inputs: []sim.Input{
			{Name: "a", Doc: "(..., M, K), or (..., K, M) with transpose-a", Generate: random, Opaque: true},
			{Name: "b", Doc: "(..., K, N), or (..., N, K) with transpose-b; the batches broadcast", Generate: random, Opaque: true},
			{Name: "bias", Doc: "(N), of float32; or float16 for float16, and int32 for int8", Optional: true,
				DType: tensor.Float32, Generate: random},
		},
		Outputs: []sim.Output{{Name: "c", Doc: "(..., M, N), of a's type, or int32 for int8", Like: like}},
		Attrs: []sim.Attr{
			{Name: "transpose-a", Doc: "a is stored transposed", Default: false},
			{Name: "transpose-b", Doc: "b is stored transposed, as the weight of a linear layer is", Default: false},
		},
		Tunings: append(cube.Tunings("a", "b"),
			tuning.Switch("runs", "1 gives each core consecutive tiles; 0 deals them out in turn", tuning.Quickest),
			sim.Tuning{Name: "group", Doc: "whole matrices per copy, for a batch of float matrices that fit L0 and have no bias; " +
				"0 gives each product to the library", DefaultDoc: "as many as L0 holds", Max: 255, Values: []int{0, 1, 2, 4, 8, 16}}),
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    limits,
	}
}

// GetWorkspaceSize is the first phase of c = a @ b, for a and b as they are stored.
func GetWorkspaceSize(d *sim.Device, a, b *tensor.Tensor, transposeA, transposeB bool,
	c *tensor.Tensor) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"a": a, "b": b, "c": c},
		Attrs:   map[string]any{"transpose-a": transposeA, "transpose-b": transposeB},
	})
}

func dtypes() []tensor.DType { return append(cube.Floats(), tensor.Int8) }

// random gives integers the whole range of int8.
func random(_ *sim.Call, t *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
	if t.DType() == tensor.Int8 || t.DType() == tensor.Int32 {
		return tensor.Random(t.DType(), seed, -128, 128, t.Shape()...)
	} else if t.DType().IsFloat() {
		return tensor.Random(t.DType(), seed, -2, 2, t.Shape()...)
	}
	return tensor.New(t.DType(), t.Shape()...) // which is refused
}

// sizes gives the rows and columns of a matrix as it is multiplied. They are 0 for what is no matrix.
func sizes(t *tensor.Tensor, transposed bool) (rows, columns int) {
	if t == nil || t.Rank() < 2 {
		return 0, 0
	}
	rows, columns = t.Shape()[t.Rank()-2], t.Shape()[t.Rank()-1]
	if transposed {
		return columns, rows
	}
	return rows, columns
}

func shapes(c *sim.Call) map[string]tensor.Shape {
	m, ka := sizes(c.Tensors["a"], c.Bool("transpose-a"))
	kb, n := sizes(c.Tensors["b"], c.Bool("transpose-b"))
	cm, cn := sizes(c.Tensors["c"], false)
	if bias := c.Tensors["bias"]; bias != nil {
		cn = cmp.Or(cn, bias.Elements())
	}
	m, k, n := cmp.Or(m, cm, 512), cmp.Or(ka, kb, 1024), cmp.Or(n, cn, 4096) // the feed-forward layer of BERT-large
	stored := func(rows, columns int, attr string) tensor.Shape {
		if c.Bool(attr) {
			return tensor.Shape{columns, rows}
		}
		return tensor.Shape{rows, columns}
	}
	return map[string]tensor.Shape{
		"a": slices.Concat(batchOf(c.Tensors["c"]), stored(m, k, "transpose-a")),
		"b": slices.Concat(batchOf(c.Tensors["c"]), stored(k, n, "transpose-b")),
	}
}

func like(c *sim.Call) (tensor.DType, tensor.Shape) {
	m, _ := sizes(c.Tensors["a"], c.Bool("transpose-a"))
	_, n := sizes(c.Tensors["b"], c.Bool("transpose-b"))
	batch, _ := broadcast(batchOf(c.Tensors["a"]), batchOf(c.Tensors["b"]))
	return resultOf(c.Tensors["a"].DType()), append(batch, m, n)
}

func resultOf(in tensor.DType) tensor.DType {
	if in == tensor.Int8 {
		return tensor.Int32
	}
	return in
}

func validate(c *sim.TilingContext) (m, n, k int, err error) {
	a, b, bias := c.Tensors["a"], c.Tensors["b"], c.Tensors["bias"]
	if err := checkTypes(c); err != nil {
		return 0, 0, 0, err
	}
	for _, name := range []string{"a", "b"} {
		if rows, columns := sizes(c.Tensors[name], false); min(rows, columns) < 1 || max(rows, columns) > cube.MaxSize {
			return 0, 0, 0, sim.Refuse(sim.StatusParamInvalid, "%s is %s; it must end in two axes of 1 to %d elements each",
				name, c.Tensors[name].Shape(), cube.MaxSize)
		}
	}
	m, k = sizes(a, c.Bool("transpose-a"))
	kb, n := sizes(b, c.Bool("transpose-b"))
	switch _, agree := broadcast(batchOf(a), batchOf(b)); {
	case k != kb:
		err = sim.Refuse(sim.StatusParamInvalid,
			"K is %d in a (%s, transpose-a=%t) and %d in b (%s, transpose-b=%t); they must be equal",
			k, a.Shape(), c.Bool("transpose-a"), kb, b.Shape(), c.Bool("transpose-b"))
	case !agree:
		err = sim.Refuse(sim.StatusParamInvalid,
			"a is %s and b is %s; before the last two, their axes must be equal or 1", a.Shape(), b.Shape())
	case bias != nil && !slices.Equal(bias.Shape(), tensor.Shape{n}):
		err = sim.Refuse(sim.StatusParamInvalid, "bias is %s; it must be %d, a value for each column", bias.Shape(), n)
	}
	return m, n, k, err
}

func checkTypes(c *sim.TilingContext) error {
	if err := kit.CheckTypes(c, sim.StatusParamInvalid, dtypes(), "a", "b"); err != nil {
		return err
	}
	in, out, bias, sums := c.Tensors["a"].DType(), c.Tensors["c"].DType(), c.Tensors["bias"], tensor.Float32
	if in == tensor.Int8 {
		sums = tensor.Int32
	}
	kAlongRows := !c.Bool("transpose-a") && c.Bool("transpose-b")
	switch {
	case out != resultOf(in):
		return sim.Refuse(sim.StatusParamInvalid, "c is %s; it must be %s, since a is %s", out, resultOf(in), in)
	case in == tensor.Int8 && !kAlongRows && !isa.Supports(c.Chip, isa.LoadDataWithTranspose, in):
		return sim.Refuse(sim.StatusParamInvalid,
			"%s cannot transpose int8 on its way to the cube; give a as (M, K), and b as (N, K) with transpose-b", c.Chip.Name)
	case bias == nil:
	case !isa.Has(c.Chip, isa.MmadBias):
		return sim.Refuse(sim.StatusParamInvalid, "there is a bias, which the cube of %s does not take", c.Chip.Name)
	case bias.DType() != sums && (bias.DType() != in || in != tensor.Float16):
		return sim.Refuse(sim.StatusParamInvalid, "bias is %s, which does not suit %s; make it %s", bias.DType(), in, sums)
	}
	return nil
}

func limits(c *chip.Chip) []sim.Limit { return cube.Unbounded(c, "a", "b") }
