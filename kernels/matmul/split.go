package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// pieceOps is the scalar work of finding a piece of the result.
const pieceOps = 4

// splitKernel is for a long K and few tiles. Cube cores multiply a slice of K each, into a float32 copy of the result for
// each slice. Vector cores then add the copies up in a fixed order, and round once.
func splitKernel[T Half | BFloat16, B Element](k *Core, t *tiling) {
	k.GetTilingData()
	if k.IsAIC() {
		multiplySlices[T, B](k, t)
	} else {
		addSlices[T](k, t)
	}
}

func (t *tiling) usedSlices() int { return CeilDiv(t.K, t.SliceDepth) }

// copyPitch is the elements from one slice's copy of the result to the next.
func (t *tiling) copyPitch() int { return AlignUp(t.M*t.N, kit.LineBytes/SizeOf[float32]()) }

func multiplySlices[T Half | BFloat16, B Element](k *Core, t *tiling) {
	a, b, sums := kit.Input[T](k, "a", t.BypassA), kit.Input[T](k, "b", t.BypassB), GetUserWorkspace[float32](k)
	mm := NewMatmul[T, float32](NewTPipe(k), t.TCubeTiling)
	for i := k.GetBlockIdx(); i < t.usedSlices()*t.Tiles(); i += k.GetBlockNum() {
		slice, tile := i/t.Tiles(), t.Tile(i%t.Tiles())
		from := slice * t.SliceDepth
		mm.SetSingleShape(tile.M, tile.N, min(t.SliceDepth, t.K-from))
		mm.SetTensorA(a.At(t.inA(tile.Row, from)), t.transposeA)
		mm.SetTensorB(b.At(t.inB(from, tile.Column)), t.transposeB)
		if t.hasBias && slice == 0 {
			mm.SetBias(Global[B](k, "bias").At(tile.Column))
		} else if t.hasBias {
			mm.DisableBias()
		}
		mm.IterateAllAsync(sums.At(slice*t.copyPitch()+tile.Row*t.N+tile.Column), false)
	}
	mm.End()
	k.SyncAllMixed()
}

func addSlices[T Half | BFloat16](k *Core, t *tiling) {
	const buffers = 2
	slices, grain := t.usedSlices(), kit.LineBytes/SizeOf[T]()
	piece := k.Chip().UBTilingBytes / (buffers * (4*slices + SizeOf[T]()))
	piece = min(max(piece-piece%kit.PerBlock[T](), kit.PerBlock[T]()), isa.MaxRepeat*kit.Lanes)
	pipe, sums, c := NewTPipe(k), GetUserWorkspace[float32](k), Global[T](k, "c")
	inQueue := NewTQue[float32](pipe, "slices", VECIN, buffers, slices*piece*4)
	outQueue := NewTQue[T](pipe, "c", VECOUT, buffers, piece*SizeOf[T]())
	k.SyncAllMixed()

	from, to := kit.Share(k, t.M*t.N, grain)
	for offset, n := range kit.Steps(from, to, piece) {
		k.Scalar(pieceOps)
		in := inQueue.AllocTensor()
		kit.Load(k, in, sums, kit.Tile{Offset: offset, Rows: slices, Cols: n, Stride: t.copyPitch()})
		inQueue.EnQue(in)

		in, pitch := inQueue.DeQue(), AlignUp(n, kit.PerBlock[float32]())
		for left := slices; left > 1; left -= left / 2 {
			Add(in, in, in.At((left-left/2)*pitch), (left/2-1)*pitch+n)
		}
		out := outQueue.AllocTensor()
		kit.Narrow(k, out, in, n)
		outQueue.EnQue(out)
		inQueue.FreeTensor(in)

		out = outQueue.DeQue()
		kit.Store(k, c, out, kit.Span(offset, n))
		outQueue.FreeTensor(out)
	}
}
