package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

func kernel[T Half | BFloat16](k *Core, t *tiling) {
	k.GetTilingData()
	a, b, c := kit.Input[T](k, "a", t.BypassA), kit.Input[T](k, "b", t.BypassB), Global[T](k, "c")
	mm := NewMatmul[T, T](NewTPipe(k), t.TCubeTiling)

	// The elements from one row of the product to the next in a, and from one column to the next in b.
	rowStep, columnStep := t.K, 1
	if t.transposeA {
		rowStep = 1
	}
	if t.transposeB {
		columnStep = t.K
	}
	from, to, step := k.GetBlockIdx(), t.Tiles(), k.GetBlockNum()
	if t.runs {
		from, to = kit.Share(k, t.Tiles(), 1)
		step = 1
	}
	for i := from; i < to; i += step {
		tile := t.Tile(i)
		mm.SetSingleShape(tile.M, tile.N, t.K)
		mm.SetTensorA(a.At(tile.Row*rowStep), t.transposeA)
		mm.SetTensorB(b.At(tile.Column*columnStep), t.transposeB)
		mm.IterateAllAsync(c.At(tile.Row*t.N+tile.Column), false)
	}
	mm.End()
}
