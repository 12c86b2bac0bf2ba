package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// kernel has inputs of T, a bias of B and a result of U.
func kernel[T MatmulIn, B Element, U MatmulOut](k *Core, t *tiling) {
	k.GetTilingData()
	a, b, c := kit.Input[T](k, "a", t.BypassA), kit.Input[T](k, "b", t.BypassB), Global[U](k, "c")
	mm := NewMatmul[T, U](NewTPipe(k), t.TCubeTiling)

	// The elements from one row of the product to the next in a, and from one column to the next in b.
	rowStep, columnStep := t.K, 1
	if t.transposeA {
		rowStep = 1
	}
	if t.transposeB {
		columnStep = t.K
	}
	from, to, step := k.GetBlockIdx(), t.allTiles(), k.GetBlockNum()
	if t.Runs {
		from, to = kit.Share(k, t.allTiles(), 1)
		step = 1
	}
	for i := from; i < to; i += step {
		product, tile := i/t.Tiles(), t.Tile(i%t.Tiles())
		mm.SetSingleShape(tile.M, tile.N, t.K)
		mm.SetTensorA(a.At(matrixFor(product, t.batchA, t.batch)*t.M*t.K+tile.Row*rowStep), t.transposeA)
		mm.SetTensorB(b.At(matrixFor(product, t.batchB, t.batch)*t.K*t.N+tile.Column*columnStep), t.transposeB)
		if t.hasBias {
			mm.SetBias(Global[B](k, "bias").At(tile.Column))
		}
		mm.IterateAllAsync(c.At((product*t.M+tile.Row)*t.N+tile.Column), false)
	}
	mm.End()
}
