// Package groupedmatmuladd is aclnnGroupedMatmulAdd, which accumulates the weight gradients of a mixture of experts.
// A list of cumulative ends cuts K into groups, and for each group g
//
//	y[g] += transpose(x[lo:hi]) @ weight[lo:hi]
//
// Cores read the list from GM and take the tiles of y in turn, the count running on from group to group. Fixpipe adds
// each tile to y atomically. The vendor's kernel instead passes each tile through GM to a vector core, which does the
// atomic add; the tuning "mixed" selects that design.
//
// Where y has few tiles, K is split among cores as well. Their sums reach y in a fixed order, so the result is the same in
// every run, as the vendor documents.
package groupedmatmuladd

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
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
			{Name: "group-list", Doc: "(G): the row at which each group ends", DType: tensor.Int64,
				Generate: generateGroupList},
			{Name: "y", Doc: "(G, M, N) or (G*M, N), contiguous", DType: tensor.Float32},
		},
		Outputs: []sim.Output{{Name: "y", Doc: "updated in place"}},
		Attrs: []sim.Attr{
			{Name: "transpose-x", Doc: "must be true", Default: true},
			{Name: "transpose-weight", Doc: "must be false", Default: false},
			{Name: "group-type", Doc: "must be 2, which groups along K", Default: groupAlongK},
		},
		Tunings: append(cube.Tunings("x", "weight"),
			tuning.Switch("mixed", "1 has the vector cores add the tiles to y, as the vendor's kernel does; K is then not split", "0")),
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
	if err := kit.CheckTypes(c, sim.StatusParamInvalid, cube.Floats(), "x", "weight"); err != nil {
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
	case x.Elements() == 0 || weight.Elements() == 0:
		return sim.Refuse(sim.StatusTilingError, "x is %s and weight is %s; neither may be empty", x, weight)
	case x[0] != weight[0]:
		return sim.Refuse(sim.StatusTilingError, "K is %d in x (%s) and %d in weight (%s); they must be equal",
			x[0], x, weight[0], weight)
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
