package groupedmatmuladd

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kit"
)

func kernel[T Half | BFloat16](k *Core, t *tiling) {
	k.GetTilingData()
	x, weight, y := kit.Input[T](k, "x", t.BypassA), kit.Input[T](k, "weight", t.BypassB), Global[float32](k, "y")
	mm := NewMatmul[T, float32](NewTPipe(k), t.TCubeTiling)
	for _, task := range t.tasks(k, k.GetBlockIdx()) {
		mm.SetSingleShape(task.M, task.N, task.k)
		mm.SetTensorA(x.At(task.x), true)
		mm.SetTensorB(weight.At(task.weight), false)
		mm.IterateAllAsync(y.At(task.y), true)
	}
	mm.End()
}

// A task is one tile of one group: k rows deep, and at these elements of the three tensors.
type task struct {
	cube.Tile
	k, x, weight, y int
}

// tasks reads the group list, and yields one block's tasks with their count so far.
func (t *tiling) tasks(k *Core, block int) iter.Seq2[int, task] {
	return func(yield func(int, task) bool) {
		list, from, next, count := Global[int64](k, "group-list"), 0, block, 0
		for g := range t.groups {
			to := list.GetValue(g).Int()
			if to == from {
				continue
			}
			for ; next < t.Tiles(); next, count = next+k.GetBlockNum(), count+1 {
				tile := t.Tile(next)
				x, weight, y := from*t.M+tile.Row, from*t.N+tile.Column, (g*t.M+tile.Row)*t.N+tile.Column
				if !yield(count, task{tile, to - from, x, weight, y}) {
					return
				}
			}
			from, next = to, next-t.Tiles()
		}
	}
}
