// Package matmul is c = a @ b on the cube, summed in float32. Either input may be stored transposed.
//
// The host picks the tile that keeps all cores busy, and each core gives its tiles to an [ascendc.Matmul]. Cores take
// tiles in turn, so that they share their inputs in L2; or, where all of K fits L1, in runs that keep one input there.
package matmul

import (
	"cmp"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Operator returns the operator "matmul".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:    "matmul",
		Aliases: []string{"aclnnMatmul"},
		Summary: "c = a @ b, summed in float32",
		DTypes:  cube.Floats(),
		Inputs: []sim.Input{
			{Name: "a", Doc: "(M, K), or (K, M) with transpose-a"},
			{Name: "b", Doc: "(K, N), or (N, K) with transpose-b"},
		},
		Outputs: []sim.Output{{Name: "c", Doc: "(M, N), of a's type", Like: like}},
		Attrs: []sim.Attr{
			{Name: "transpose-a", Doc: "a is stored transposed", Default: false},
			{Name: "transpose-b", Doc: "b is stored transposed, as the weight of a linear layer is", Default: false},
		},
		Tunings: append(cube.Tunings("a", "b", buffers), sim.Tuning{Name: "runs", Max: 1,
			Doc: "1 gives each core consecutive tiles; 0 deals them out in turn", DefaultDoc: "1 if that keeps an input in L1"}),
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

// sizes gives the rows and columns of a matrix as it is multiplied. They are 0 for what is no matrix.
func sizes(t *tensor.Tensor, transposed bool) (rows, columns int) {
	switch {
	case t == nil || t.Rank() != 2:
		return 0, 0
	case transposed:
		return t.Shape()[1], t.Shape()[0]
	}
	return t.Shape()[0], t.Shape()[1]
}

func shapes(c *sim.Call) map[string]tensor.Shape {
	m, ka := sizes(c.Tensors["a"], c.Bool("transpose-a"))
	kb, n := sizes(c.Tensors["b"], c.Bool("transpose-b"))
	cm, cn := sizes(c.Tensors["c"], false)
	m, k, n := cmp.Or(m, cm, 512), cmp.Or(ka, kb, 1024), cmp.Or(n, cn, 4096) // the feed-forward layer of BERT-large
	stored := func(rows, columns int, attr string) tensor.Shape {
		if c.Bool(attr) {
			return tensor.Shape{columns, rows}
		}
		return tensor.Shape{rows, columns}
	}
	return map[string]tensor.Shape{"a": stored(m, k, "transpose-a"), "b": stored(k, n, "transpose-b")}
}

func like(c *sim.Call) (tensor.DType, tensor.Shape) {
	m, _ := sizes(c.Tensors["a"], c.Bool("transpose-a"))
	_, n := sizes(c.Tensors["b"], c.Bool("transpose-b"))
	return c.Tensors["a"].DType(), tensor.Shape{m, n}
}

func validate(c *sim.TilingContext) (m, n, k int, err error) {
	if err := kit.CheckTypes(c, sim.StatusParamInvalid, cube.Floats(), "a", "b", "c"); err != nil {
		return 0, 0, 0, err
	}
	for _, name := range []string{"a", "b"} {
		if rows, columns := sizes(c.Tensors[name], false); min(rows, columns) < 1 || max(rows, columns) > cube.MaxSize {
			return 0, 0, 0, sim.Refuse(sim.StatusParamInvalid, "%s is %s; it must have two axes, of 1 to %d elements each",
				name, c.Tensors[name].Shape(), cube.MaxSize)
		}
	}
	m, k = sizes(c.Tensors["a"], c.Bool("transpose-a"))
	kb, n := sizes(c.Tensors["b"], c.Bool("transpose-b"))
	if k != kb {
		err = sim.Refuse(sim.StatusParamInvalid,
			"K is %d in a (%s, transpose-a=%t) and %d in b (%s, transpose-b=%t); they must be equal",
			k, c.Tensors["a"].Shape(), c.Bool("transpose-a"), kb, c.Tensors["b"].Shape(), c.Bool("transpose-b"))
	}
	return m, n, k, err
}

func limits(c *chip.Chip) []sim.Limit { return cube.Unbounded(c, "a", "b") }
