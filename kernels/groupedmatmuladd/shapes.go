package groupedmatmuladd

import (
	"cmp"
	"slices"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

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
