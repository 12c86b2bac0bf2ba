package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/matmul"
	"github.com/aicoresim/aicoresim/tensor"
)

// The element types of a [Matmul]. Floats are summed in float32, and give any float, or with a scale int8 unless they
// are float32. Integers are summed in int32, and give that, or with a scale Half, or from int8 also int8.
type (
	MatmulIn interface {
		Half | BFloat16 | float32 | int8 | Int4
	}
	MatmulOut interface {
		Half | BFloat16 | float32 | int32 | int8
	}
)

// A Matmul computes C = A B + bias on the cube. A and B hold T, and C holds U.
//
// It cuts this core's part of C, the single shape, into tiles of BaseM x BaseN. A tile steps through K: parts of A and
// B go to L1, base blocks from there to L0A and L0B, and Mmad adds their product to L0C. L1 is loaded as far ahead as
// its buffers allow, and a part that is still there is not loaded again. Sizes need no alignment. It sets all its own
// flags and barriers, so it needs no auto-sync.
//
// C leaves on PIPE_FIX. On chips without Fixpipe, A, B and C all pass through UB, of which the Matmul reserves 98 KB
// of 256 (130 KB for a float32 C), and C leaves on PIPE_MTE3. Stores there are whole blocks: if the rows of a single shape are
// shorter than 32 B and not adjacent, their neighbours are read and written back, so no other core may own those.
type Matmul[T MatmulIn, U MatmulOut] struct{ kit *matmul.Matmul }

// NewMatmul is REGIST_MATMUL_OBJ and Init: it reserves the tiling's buffers in L1 and L0, and their event ids. A, B and
// C are row-major.
func NewMatmul[T MatmulIn, U MatmulOut](pipe *TPipe, tiling TCubeTiling) Matmul[T, U] {
	return NewMatmulWith[T, U](pipe, tiling, MatmulConfig{})
}

// NewMatmulWith is [NewMatmul] with a configuration.
func NewMatmulWith[T MatmulIn, U MatmulOut](pipe *TPipe, tiling TCubeTiling, config MatmulConfig) Matmul[T, U] {
	return Matmul[T, U]{matmul.New(pipe.kit(), tiling.kit(), config.kit(tensor.DTypeOf[T](), tensor.DTypeOf[U]()))}
}

// SetTensorA says where this core's part of A starts. A is stored M x K, or K x M if it is transposed.
func (mm Matmul[T, U]) SetTensorA(a GlobalTensor[T], isTransposed bool) {
	mm.kit.SetTensorA(a.input(), isTransposed)
}

// SetTensorB says where this core's part of B starts. B is stored K x N, or N x K if it is transposed.
func (mm Matmul[T, U]) SetTensorB(b GlobalTensor[T], isTransposed bool) {
	mm.kit.SetTensorB(b.input(), isTransposed)
}

// SetLocalTensorA is SetTensorA for a single shape in L1, as zN; or on a vector core for an A in UB, which it copies out.
func (mm Matmul[T, U]) SetLocalTensorA(a LocalTensor[T], isTransposed bool) {
	mm.kit.SetTensorA(a.input(), isTransposed)
}

// SetLocalTensorB is the same for B.
func (mm Matmul[T, U]) SetLocalTensorB(b LocalTensor[T], isTransposed bool) {
	mm.kit.SetTensorB(b.input(), isTransposed)
}

// SetBias gives a value for each column of the single shape, from which every row's sum starts. It is float32 or Half,
// or for integers int32.
func (mm Matmul[T, U]) SetBias(bias AnyTensor) { mm.kit.SetBias(bias.input()) }

// DisableBias holds until the next SetBias.
func (mm Matmul[T, U]) DisableBias() { mm.kit.DisableBias() }

// SetQuantScalar gives the scale of every element of a C that takes one.
func (mm Matmul[T, U]) SetQuantScalar(scale Scale) { mm.kit.SetQuantScalar(scale) }

// SetQuantVector gives a [Scale] for each column of the single shape instead, as uint64 in GM or L1.
func (mm Matmul[T, U]) SetQuantVector(scales AnyTensor) { mm.kit.SetQuantVector(scales.input().Tensor) }

// SetHF32 rounds float32 operands to HF32, which doubles the cube's speed. Ties go away from zero, or to even.
func (mm Matmul[T, U]) SetHF32(enable, tiesAway bool) { mm.kit.SetHF32(enable, tiesAway) }

// SetSingleShape replaces the tiling's SingleCoreM, SingleCoreN and SingleCoreK.
func (mm Matmul[T, U]) SetSingleShape(m, n, k int) { mm.kit.SetSingleShape(m, n, k) }

// SetTail is SetSingleShape for the last core's smaller part. A size of -1 stays as it is.
func (mm Matmul[T, U]) SetTail(m, n, k int) { mm.kit.SetTail(m, n, k) }

// SetOrgShape replaces the tiling's M, N and K, which give the row lengths of A and B, and sets that of C.
// A rowC of 0 means n.
func (mm Matmul[T, U]) SetOrgShape(m, n, k, rowC int) { mm.kit.SetOrgShape(m, n, k, k, rowC) }

// Iterate computes the next tile of the single shape into L0C, for GetTensorC to take. When there is none it returns
// false, and the next call starts again.
func (mm Matmul[T, U]) Iterate() bool { return mm.kit.Iterate(false) }

// IteratePartialSum is Iterate that adds to the last tile, and disables the bias.
// The single shape is one base block, and the unit flag is off.
func (mm Matmul[T, U]) IteratePartialSum() bool { return mm.kit.Iterate(true) }

// IterateInto is Iterate into the kernel's own tensor, for a configuration with CInL0C.
func (mm Matmul[T, U]) IterateInto(l0c LocalTensor[U], enPartialSum bool) bool {
	return mm.kit.IterateInto(l0c.view, enPartialSum)
}

// Tile gives the place within the single shape, and the size, of the tile that Iterate has just computed.
func (mm Matmul[T, U]) Tile() (row, column, m, n int) { return mm.kit.Tile() }

// GetTensorC writes Iterate's tile to its place in c, which is where this core's part of C starts. With enAtomic it
// adds the tile to what is there.
func (mm Matmul[T, U]) GetTensorC(c GlobalTensor[U], enAtomic bool) {
	mm.kit.GetTensorC(outputTo(c, enAtomic))
}

// GetSequentialTensorC is GetTensorC with enSequentialWrite: the tile goes to the start of c, with no gaps between its
// rows. c is in GM, or on a vector core in UB.
func (mm Matmul[T, U]) GetSequentialTensorC(c AnyTensor) {
	out := outputTo(c, false)
	out.Sequential = true
	mm.kit.GetTensorC(out)
}

// IterateAll is Iterate and GetTensorC for every tile of the single shape.
func (mm Matmul[T, U]) IterateAll(c GlobalTensor[U], enAtomic bool) {
	mm.kit.IterateAll(outputTo(c, enAtomic))
}

// IterateAllLocal is IterateAll into L1, as zN, or on a vector core into UB.
func (mm Matmul[T, U]) IterateAllLocal(c LocalTensor[U]) { mm.kit.IterateAll(outputTo(c, false)) }

// IterateAllAsync is IterateAll<false>. It holds the product back until the next one is known, so that the loads of
// the two overlap and share what is in L1. A and B must not change, nor C be used, before WaitIterateAll or End.
func (mm Matmul[T, U]) IterateAllAsync(c GlobalTensor[U], enAtomic bool) {
	out := outputTo(c, enAtomic)
	out.Async, out.WillWait = true, true
	mm.kit.IterateAll(out)
}

// WaitIterateAll issues what IterateAllAsync has held back. Like IterateAll, it does not wait for the pipes. On a vector
// core it waits until the oldest such product is in GM.
func (mm Matmul[T, U]) WaitIterateAll() { mm.kit.WaitIterateAll() }

// IterateBatch is IterateAll for each product of a batch. c is in GM, or on a vector core in UB.
func (mm Matmul[T, U]) IterateBatch(c AnyTensor, batch MatmulBatch, enAtomic bool) {
	mm.kit.IterateBatch(batch.kit(), outputTo(c, enAtomic))
}

// IterateAsync is SetWorkspace and Iterate<false> on a vector core: the cube core computes all tiles without waiting for
// this one, each into a base block of the workspace. GetSequentialTensorC then takes them to UB, in order.
func (mm Matmul[T, U]) IterateAsync(workspace GlobalTensor[U]) {
	mm.kit.SetWorkspace(workspace.view)
	mm.kit.IterateAsync(false)
}

// End issues what is held back and consumes the flags that are still set. A kernel must call it after its last product.
func (mm Matmul[T, U]) End() { mm.kit.End() }

// A MatmulService is the cube core of a mixed kernel, as one of its vector cores sees it.
type MatmulService struct{ kit *matmul.Connection }

// ServeMatmul is REGIST_MATMUL_OBJ in a mixed kernel, and all its cores call it. The vector cores run main, while the
// cube core does what their Matmuls ask for. Tensors in UB go through the workspace, which the vector cores share
// equally, and which may otherwise be the zero tensor.
func ServeMatmul(pipe *TPipe, workspace GlobalTensor[uint8], main func(MatmulService)) {
	matmul.Register(pipe.kit(), workspace.view, func(c *matmul.Connection) { main(MatmulService{c}) })
}

// NewMatmulClient is [NewMatmulWith] on a vector core. Its IterateAll and GetTensorC return when C is there.
func NewMatmulClient[T MatmulIn, U MatmulOut](s MatmulService, tiling TCubeTiling, config MatmulConfig) Matmul[T, U] {
	return Matmul[T, U]{s.kit.New(0, tiling.kit(), config.kit(tensor.DTypeOf[T](), tensor.DTypeOf[U]()))}
}
