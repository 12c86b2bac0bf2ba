// Package groupedmatmuladd is aclnnGroupedMatmulAdd, which accumulates the weight gradients of a mixture of experts.
// A list of cumulative ends cuts K into groups, and for each group g
//
//	y[g] += transpose(x[lo:hi]) @ weight[lo:hi]
//
// Cores read the list from GM and take the tiles of y in turn, the count running on from group to group. Fixpipe adds
// each tile to y atomically. The vendor's kernel instead passes each tile through GM to a vector core, which does the
// atomic add; the tuning "mixed" selects that design.
package groupedmatmuladd

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

const groupAlongK = 2

// Operator returns the operator "grouped-matmul-add".
func Operator() *sim.Operator {
	return &sim.Operator{
		Name:     "grouped-matmul-add",
		Aliases:  []string{"aclnnGroupedMatmulAdd", "GroupedMatmulAdd"},
		Summary:  "y[g] += transpose(x[lo:hi]) @ weight[lo:hi], for each group of rows",
		Families: []chip.Family{chip.FamilyA2, chip.FamilyA3},
		DTypes:   cube.Floats(),
		Inputs: []sim.Input{
			{Name: "x", Doc: "(K, M)"},
			{Name: "weight", Doc: "(K, N), of x's type"},
			{Name: "group-list", Doc: "(G): the row at which each group ends", DType: tensor.Int64, Generate: generateGroupList},
			{Name: "y", Doc: "(G, M, N) or (G*M, N), contiguous", DType: tensor.Float32},
		},
		Outputs: []sim.Output{{Name: "y", Doc: "updated in place"}},
		Attrs: []sim.Attr{
			{Name: "transpose-x", Doc: "must be true", Default: true},
			{Name: "transpose-weight", Doc: "must be false", Default: false},
			{Name: "group-type", Doc: "must be 2, which groups along K", Default: groupAlongK},
		},
		Tunings: append(cube.Tunings("x", "weight", buffers), sim.Tuning{Name: "mixed", Max: 1,
			Doc: "1 has the vector cores add the tiles to y, as the vendor's kernel does", Default: "0"}),
		Tiling:    plan,
		Shapes:    shapes,
		Reference: reference,
		Limits:    func(c *chip.Chip) []sim.Limit { return cube.Unbounded(c, "x", "weight") },
	}
}

// GetWorkspaceSize is aclnnGroupedMatmulAddGetWorkspaceSize.
func GetWorkspaceSize(d *sim.Device, x, weight, groupList, yRef *tensor.Tensor,
	transposeX, transposeWeight bool, groupType int) (int, *sim.Executor, error) {
	return Operator().GetWorkspaceSize(d, sim.Call{
		Tensors: map[string]*tensor.Tensor{"x": x, "weight": weight, "group-list": groupList, "y": yRef},
		Attrs:   map[string]any{"transpose-x": transposeX, "transpose-weight": transposeWeight, "group-type": groupType},
	})
}

func validateArguments(c *sim.TilingContext) error {
	if err := cube.CheckFloats(c, "x", "weight"); err != nil {
		return err
	}
	switch list, y := c.Tensors["group-list"], c.Tensors["y"]; {
	case list.DType() != tensor.Int64:
		return sim.Refuse(sim.StatusParamInvalid, "group-list is %s; it must be int64", list.DType())
	case y.DType() != tensor.Float32:
		return sim.Refuse(sim.StatusParamInvalid, "y is %s; it must be float32", y.DType())
	case !c.Bool("transpose-x"):
		return sim.Refuse(sim.StatusParamInvalid, "transpose-x is false; it must be true")
	case c.Bool("transpose-weight"):
		return sim.Refuse(sim.StatusParamInvalid, "transpose-weight is true; it must be false")
	case c.Int("group-type") != groupAlongK:
		return sim.Refuse(sim.StatusParamInvalid, "group-type is %d; it must be 2, which groups along K", c.Int("group-type"))
	case !y.IsContiguous():
		return sim.Refuse(sim.StatusParamInvalid, "y is not contiguous; it must be, since it is updated in place")
	}
	return nil
}

func validateShapes(c *sim.TilingContext) error {
	x, weight := c.Tensors["x"].Shape(), c.Tensors["weight"].Shape()
	list, y := c.Tensors["group-list"].Shape(), c.Tensors["y"].Shape()
	switch {
	case len(x) != 2:
		return sim.Refuse(sim.StatusTilingError, "x is %s; it must have two axes, (K, M)", x)
	case len(weight) != 2:
		return sim.Refuse(sim.StatusTilingError, "weight is %s; it must have two axes, (K, N)", weight)
	case len(list) != 1:
		return sim.Refuse(sim.StatusTilingError, "group-list is %s; it must have one axis", list)
	case x[0] != weight[0]:
		return sim.Refuse(sim.StatusTilingError, "K is %d in x (%s) and %d in weight (%s); they must be equal", x[0], x, weight[0], weight)
	case min(x[0], x[1], weight[1]) < 1:
		return sim.Refuse(sim.StatusTilingError, "x is %s and weight is %s; neither may be empty", x, weight)
	case max(x[0], x[1], weight[1]) > cube.MaxSize:
		return sim.Refuse(sim.StatusTilingError, "x is %s and weight is %s; no size may be above %d", x, weight, cube.MaxSize)
	}
	stacked, flat := tensor.Shape{list[0], x[1], weight[1]}, tensor.Shape{list[0] * x[1], weight[1]}
	if !slices.Equal(y, stacked) && !slices.Equal(y, flat) {
		return sim.Refuse(sim.StatusTilingError, "y is %s; for %d groups it must be %s or %s", y, list[0], stacked, flat)
	}
	return nil
}

// validateGroupList returns the rows that the groups cover.
func validateGroupList(c *sim.TilingContext) (int, error) {
	list, k, end := c.Tensors["group-list"], c.Tensors["x"].Shape()[0], 0
	if !list.HasData() {
		return 0, sim.Refuse(sim.StatusParamInvalid, "group-list has no values, which even a timing-only run needs")
	}
	for g, next := range list.Ints() {
		if next < int64(end) || next > int64(k) {
			return 0, sim.Refuse(sim.StatusParamInvalid,
				"group-list[%d] is %d; it must be %d to %d, since the ends of groups rise from 0 to at most K", g, next, end, k)
		}
		end = int(next)
	}
	return end, nil
}

// size is one of a tensor's sizes, or 0 if it is absent or has another rank.
func size(t *tensor.Tensor, rank, axis int) int {
	if t == nil || t.Rank() != rank {
		return 0
	}
	return t.Shape()[axis]
}

// shapes defaults to eight experts of Granite 3.0 1B-A400M, with 2048 tokens routed among them.
func shapes(c *sim.Call) map[string]tensor.Shape {
	x, weight, list, y := c.Tensors["x"], c.Tensors["weight"], c.Tensors["group-list"], c.Tensors["y"]
	groups, lastEnd, flatRows := cmp.Or(size(y, 3, 0), 8), 0, size(y, 2, 0)
	switch {
	case list != nil:
		groups = list.Elements()
		for _, end := range list.Ints() {
			lastEnd = max(lastEnd, int(end))
		}
	case flatRows > 0 && size(x, 2, 1) > 0:
		groups = max(1, flatRows/size(x, 2, 1))
	case flatRows%groups != 0:
		groups = 1
	}
	k := cmp.Or(size(x, 2, 0), size(weight, 2, 0), lastEnd, 2048)
	m := cmp.Or(size(x, 2, 1), size(y, 3, 1), flatRows/max(1, groups), 1024)
	n := cmp.Or(size(weight, 2, 1), size(y, 3, 2), size(y, 2, 1), 512)
	return map[string]tensor.Shape{"x": {k, m}, "weight": {k, n}, "group-list": {groups}, "y": {groups, m, n}}
}

// generateGroupList cuts all of K at random, so groups are uneven, as routing leaves them, and may be empty.
func generateGroupList(c *sim.Call, t *tensor.Tensor, seed uint64) (*tensor.Tensor, error) {
	k := float64(size(c.Tensors["x"], 2, 0))
	cuts, err := tensor.Random(tensor.Int64, seed, 0, k+1, t.Elements())
	if err != nil {
		return nil, err
	}
	ends := cuts.Floats()
	if slices.Sort(ends); len(ends) > 0 {
		ends[len(ends)-1] = k
	}
	return tensor.FromFloats(t.DType(), ends, t.Shape()...)
}

func reference(c *sim.Call) []sim.Expected {
	x, weight, y := cube.VectorsOf(c.Tensors["x"], true), cube.VectorsOf(c.Tensors["weight"], true), c.Tensors["y"].Floats()
	ends, from, tolerance := c.Tensors["group-list"].Ints(), 0, tensor.Tolerance{Rel: 1e-5}
	for g, end := range ends {
		if to := int(end); to > from {
			tolerance.Abs = max(tolerance.Abs, cube.AddProduct(y[g*(len(y)/len(ends)):], x, weight, from, to))
			from = to
		}
	}
	return []sim.Expected{{Name: "y", Values: y, Tolerance: tolerance}}
}
