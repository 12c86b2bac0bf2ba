package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/tensor"
)

// A Matmul multiplies row-major matrices in GM on the cube, and sums in float32. A and B hold T, and C holds U.
//
// It cuts this core's part of C, the single shape, into tiles of BaseM x BaseN. A tile steps through K: parts of A and
// B go to L1, base blocks from there to L0A and L0B, and Mmad adds their product to L0C. L1 is loaded as far ahead as
// its buffers allow, and a part that is still there is not loaded again. Sizes need no alignment. It sets all its own
// flags and barriers, so it needs no auto-sync.
//
// C leaves on PIPE_FIX. On chips without Fixpipe, A, B and C all pass through UB, of which the Matmul reserves 98 KB
// of 256 (130 KB for a float32 C), and C leaves on PIPE_MTE3. Stores there are whole blocks: if the rows of a single shape are
// shorter than 32 B and not adjacent, their neighbours are read and written back, so no other core may own those.
type Matmul[T Half | BFloat16, U Half | BFloat16 | float32] struct{ kit *matmul.Matmul }

// NewMatmul is REGIST_MATMUL_OBJ and Init: it reserves the tiling's buffers in L1 and L0, and their event ids.
func NewMatmul[T Half | BFloat16, U Half | BFloat16 | float32](pipe *TPipe, tiling TCubeTiling) Matmul[T, U] {
	return Matmul[T, U]{matmul.New(pipe.kit(), tiling.kit(), tensor.DTypeOf[T](), tensor.DTypeOf[U]())}
}

// SetTensorA says where this core's part of A starts. A is stored M x K, or K x M if it is transposed.
func (mm Matmul[T, U]) SetTensorA(a GlobalTensor[T], isTransposed bool) {
	mm.kit.SetTensorA(a.view, isTransposed)
}

// SetTensorB says where this core's part of B starts. B is stored K x N, or N x K if it is transposed.
func (mm Matmul[T, U]) SetTensorB(b GlobalTensor[T], isTransposed bool) {
	mm.kit.SetTensorB(b.view, isTransposed)
}

// SetSingleShape replaces the tiling's SingleCoreM, SingleCoreN and SingleCoreK.
func (mm Matmul[T, U]) SetSingleShape(m, n, k int) { mm.kit.SetSingleShape(m, n, k) }

// SetTail is SetSingleShape for the last core's smaller part. A size of -1 stays as it is.
func (mm Matmul[T, U]) SetTail(m, n, k int) { mm.kit.SetTail(m, n, k) }

// SetOrgShape replaces the tiling's M, N and K, which give the row lengths of A and B, and sets that of C.
// A rowC of 0 means n.
func (mm Matmul[T, U]) SetOrgShape(m, n, k, rowC int) { mm.kit.SetOrgShape(m, n, k, rowC) }

// Iterate computes the next tile of the single shape into L0C, for GetTensorC to take. When there is none it returns
// false, and the next call starts again.
func (mm Matmul[T, U]) Iterate() bool { return mm.kit.Iterate() }

// Tile gives the place within the single shape, and the size, of the tile that Iterate has just computed.
func (mm Matmul[T, U]) Tile() (row, column, m, n int) { return mm.kit.Tile() }

// GetTensorC writes Iterate's tile to its place in c, which is where this core's part of C starts. With enAtomic it
// adds the tile to what is there.
func (mm Matmul[T, U]) GetTensorC(c GlobalTensor[U], enAtomic bool) {
	mm.kit.GetTensorC(c.view, enAtomic)
}

// IterateAll is Iterate and GetTensorC for every tile of the single shape.
func (mm Matmul[T, U]) IterateAll(c GlobalTensor[U], enAtomic bool) {
	mm.kit.IterateAll(c.view, enAtomic)
}

// IterateAllAsync is IterateAll<false>. It holds the product back until the next one is known, so that the loads of
// the two overlap and share what is in L1. A and B must not change, nor C be used, before WaitIterateAll or End.
func (mm Matmul[T, U]) IterateAllAsync(c GlobalTensor[U], enAtomic bool) {
	mm.kit.IterateAllAsync(c.view, enAtomic)
}

// WaitIterateAll issues what IterateAllAsync has held back. Like IterateAll, it does not wait for the pipes.
func (mm Matmul[T, U]) WaitIterateAll() { mm.kit.WaitIterateAll() }

// End issues what is held back and consumes the flags that are still set. A kernel must call it after its last product.
func (mm Matmul[T, U]) End() { mm.kit.End() }
