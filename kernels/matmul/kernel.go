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

	from, to, step := k.GetBlockIdx(), t.allTiles(), k.GetBlockNum()
	if t.Runs {
		from, to = kit.Share(k, t.allTiles(), 1)
		step = 1
	}
	for i := from; i < to; i += step {
		product, tile := i/t.Tiles(), t.Tile(i%t.Tiles())
		mm.SetSingleShape(tile.M, tile.N, t.K)
		mm.SetTensorA(a.At(matrixFor(product, t.batchA, t.batch)*t.M*t.K+t.inA(tile.Row, 0)), t.transposeA)
		mm.SetTensorB(b.At(matrixFor(product, t.batchB, t.batch)*t.K*t.N+t.inB(0, tile.Column)), t.transposeB)
		if t.hasBias {
			mm.SetBias(Global[B](k, "bias").At(tile.Column))
		}
		mm.IterateAllAsync(c.At((product*t.M+tile.Row)*t.N+tile.Column), false)
	}
	mm.End()
}
