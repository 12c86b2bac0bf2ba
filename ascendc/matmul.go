package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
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
type Matmul[T Half | BFloat16, U Half | BFloat16 | float32] struct{ *matmul }

// NewMatmul is REGIST_MATMUL_OBJ and Init: it reserves the tiling's buffers in L1 and L0, and their event ids.
func NewMatmul[T Half | BFloat16, U Half | BFloat16 | float32](pipe *TPipe, tiling TCubeTiling) Matmul[T, U] {
	return Matmul[T, U]{newMatmul(pipe, tiling, tensor.DTypeOf[T](), tensor.DTypeOf[U]())}
}

// SetTensorA says where this core's part of A starts. A is stored M x K, or K x M if it is transposed.
func (mm Matmul[T, U]) SetTensorA(a GlobalTensor[T], isTransposed bool) {
	p := mm.edit()
	p.a, p.transposeA = a.v, isTransposed
}

// SetTensorB says where this core's part of B starts. B is stored K x N, or N x K if it is transposed.
func (mm Matmul[T, U]) SetTensorB(b GlobalTensor[T], isTransposed bool) {
	p := mm.edit()
	p.b, p.transposeB = b.v, isTransposed
}

// SetSingleShape replaces the tiling's SingleCoreM, SingleCoreN and SingleCoreK.
func (mm Matmul[T, U]) SetSingleShape(m, n, k int) {
	if min(m, n, k) < 1 {
		mm.k.fail(diag.Parameter, "skip a product that is empty",
			"Matmul: the single shape has M = %d, N = %d and K = %d; each must be 1 or more", m, n, k)
	}
	p := mm.edit()
	p.m, p.n, p.k = m, n, k
}

// SetTail is SetSingleShape for the last core's smaller part. A size of -1 stays as it is.
func (mm Matmul[T, U]) SetTail(m, n, k int) {
	or := func(size, otherwise int) int {
		if size == -1 {
			return otherwise
		}
		return size
	}
	mm.SetSingleShape(or(m, mm.setup.m), or(n, mm.setup.n), or(k, mm.setup.k))
}

// SetOrgShape replaces the tiling's M, N and K, which give the row lengths of A and B, and sets that of C.
func (mm Matmul[T, U]) SetOrgShape(m, n, k, rowC int) {
	if min(m, n, k, rowC) < 1 {
		mm.k.fail(diag.Parameter, "", "Matmul: SetOrgShape is given %d, %d, %d and %d; each must be 1 or more", m, n, k, rowC)
	}
	p := mm.edit()
	p.orgM, p.orgN, p.orgK, p.rowC = m, n, k, rowC
}

// Iterate computes the next tile of the single shape into L0C, for GetTensorC to take. When there is none it returns
// false, and the next call starts again.
func (mm Matmul[T, U]) Iterate() bool {
	if mm.iterated == nil {
		mm.WaitIterateAll()
		mm.iterated = mm.enqueue(view{}, false)
	}
	if mm.iterated.done == mm.iterated.tiles() {
		mm.edit()
		return false
	}
	mm.multiply(mm.iterated)
	return true
}

// Tile gives the place within the single shape, and the size, of the tile that Iterate has just computed.
func (mm Matmul[T, U]) Tile() (row, column, m, n int) {
	return mm.tile.row, mm.tile.column, mm.tile.m, mm.tile.n
}

// GetTensorC writes Iterate's tile to its place in c, which is where this core's part of C starts. With enAtomic it
// adds the tile to what is there.
func (mm Matmul[T, U]) GetTensorC(c GlobalTensor[U], enAtomic bool) {
	if mm.result == nil {
		mm.k.fail(diag.Parameter, "call it once after each Iterate that returns true", "Matmul: GetTensorC has no tile to take")
	}
	mm.iterated.c, mm.iterated.atomic = c.v, enAtomic
	mm.copyOut(mm.iterated)
}

// IterateAll is Iterate and GetTensorC for every tile of the single shape.
func (mm Matmul[T, U]) IterateAll(c GlobalTensor[U], enAtomic bool) {
	mm.IterateAllAsync(c, enAtomic)
	mm.WaitIterateAll()
}

// IterateAllAsync is IterateAll<false>. It holds the product back until the next one is known, so that the loads of
// the two overlap and share what is in L1. A and B must not change, nor C be used, before WaitIterateAll or End.
func (mm Matmul[T, U]) IterateAllAsync(c GlobalTensor[U], enAtomic bool) {
	mm.edit()
	earlier := mm.held
	mm.held = mm.enqueue(c.v, enAtomic)
	mm.finish(earlier)
}

// WaitIterateAll issues what IterateAllAsync has held back. Like IterateAll, it does not wait for the pipes.
func (mm Matmul[T, U]) WaitIterateAll() {
	if mm.held != nil {
		mm.finish(mm.held)
		mm.held = nil
		mm.forgetL1()
	}
}

// End issues what is held back and consumes the flags that are still set. A kernel must call it after its last product.
func (mm Matmul[T, U]) End() {
	mm.edit()
	mm.WaitIterateAll()
	for _, buffers := range [...][]cubeBuffer{mm.a.buffers, mm.b.buffers, mm.l0a, mm.l0c} {
		for i := range buffers {
			buffers[i].awaitEmpty()
		}
	}
}

// matmul is a Matmul without its static types.
type matmul struct {
	k      *Core
	tiling TCubeTiling
	work   matmulScalarWork

	// setup is what the setters have said. held is IterateAllAsync's product, and iterated is Iterate's.
	setup          product
	held, iterated *product

	a, b l1Operand
	// A buffer of L0B shares the flags of its twin in L0A.
	l0a, l0c       []cubeBuffer
	l0b            []isa.Buffer
	steps, results int // so far, which says whose turn it is among those buffers
	// result holds tile, from its last Mmad until it is copied out.
	result *cubeBuffer
	tile   cubeTile
	// staging is nil on chips with Fixpipe.
	staging *ubStaging
}

// matmulScalarWork is the library's bookkeeping in scalar operations, beyond issuing its instructions.
type matmulScalarWork struct{ perTile, perStep, perLoad int }

// These are derived from the scalar times that the vendor measured for its library in the sample
// matmul_high_performance: with issue, 449 cycles a step when each step loads A and B, 248 when 3 steps in 8 load one,
// and then 165 with constant tiling.
var (
	runtimeTilingWork  = matmulScalarWork{perTile: 50, perStep: 32, perLoad: 23}
	constantTilingWork = matmulScalarWork{perTile: 30, perStep: 19, perLoad: 14}
)

func newMatmul(pipe *TPipe, t TCubeTiling, in, out tensor.DType) *matmul {
	k := pipe.k
	k.checkTiling(&t)
	mm := &matmul{k: k, tiling: t, work: runtimeTilingWork}
	mm.setup = product{tiling: &mm.tiling, orgM: t.M, orgN: t.N, orgK: t.K, rowC: t.N,
		m: t.SingleCoreM, n: t.SingleCoreN, k: t.SingleCoreK}
	if t.Constant {
		mm.work = constantTilingWork
	}
	loaded, multiplied := MTE2_MTE1, M_FIX
	if !k.Chip().Fixpipe {
		loaded, multiplied, mm.staging = MTE3_MTE1, M_V, newUBStaging(pipe, in, out)
	}
	bytesA, bytesB := t.BaseM*t.BaseK*in.Size(), t.BaseN*t.BaseK*in.Size()
	l1a := newCubeBuffers(pipe, A1, in, t.DepthA1/t.StepKa, t.StepKa*bytesA, loaded)
	l1b := newCubeBuffers(pipe, B1, in, t.DepthB1/t.StepKb, t.StepKb*bytesB, loaded)
	mm.a, mm.b = newL1Operand(mm, (*product).partOfA, t.StepKa, l1a), newL1Operand(mm, (*product).partOfB, t.StepKb, l1b)
	mm.l0a = newCubeBuffers(pipe, A2, in, t.DbL0AB, bytesA, MTE1_M)
	mm.l0b = pipe.initBuffer("Matmul B2", B2, t.DbL0AB, bytesB)
	mm.l0c = newCubeBuffers(pipe, CO1, tensor.Float32, t.DbL0C, t.BaseM*t.BaseN*tensor.Float32.Size(), multiplied)
	return mm
}

// edit ends an iteration, as every setter does.
func (mm *matmul) edit() *product {
	mm.checkTaken()
	if mm.iterated != nil {
		mm.iterated = nil
		mm.forgetL1()
	}
	return &mm.setup
}

func (mm *matmul) checkTaken() {
	if mm.result != nil {
		mm.k.fail(diag.Parameter, "call GetTensorC after each Iterate that returns true", "Matmul: the last tile is still in L0C")
	}
}

// forgetL1 is for when the kernel gets control back, and may change A or B.
func (mm *matmul) forgetL1() {
	mm.a.forget()
	mm.b.forget()
}

// enqueue makes a product of the present settings, and lets the loads run on into it.
func (mm *matmul) enqueue(c view, atomic bool) *product {
	p := new(mm.setup)
	p.c, p.atomic = c, atomic
	if p.a.buffer == nil || p.b.buffer == nil {
		mm.k.fail(diag.Parameter, "call SetTensorA and SetTensorB first", "Matmul: A or B is not set")
	}
	if mm.held != nil {
		mm.held.next = p
	} else {
		mm.a.ahead, mm.b.ahead = l1Cursor{product: p}, l1Cursor{product: p}
	}
	mm.prefetch()
	return p
}

func (mm *matmul) prefetch() {
	for more := true; more; {
		more = mm.b.prefetch()
		more = mm.a.prefetch() || more
	}
}

func (mm *matmul) finish(p *product) {
	for p != nil && p.done < p.tiles() {
		mm.multiply(p)
		mm.copyOut(p)
	}
}

// multiply computes a product's next tile into L0C.
func (mm *matmul) multiply(p *product) {
	const orderedByHardware = 10 // fractals of C
	k, t := mm.k, &mm.tiling
	mm.checkTaken()
	mm.tile, mm.result = p.tile(p.done), &mm.l0c[mm.results%len(mm.l0c)]
	p.done++
	mm.results++
	k.Scalar(mm.work.perTile)
	mm.result.awaitEmpty()

	// With M = 1, Mmad would read A as a vector and not as fractals.
	mmad := MmadParams{M: max(mm.tile.m, 2), N: mm.tile.n}
	m1, n1 := fractalsOf(mmad.M), fractalsOf(mmad.N)
	for from := 0; from < p.k; from += t.BaseK {
		mmad.K, mmad.CmatrixInitVal = min(t.BaseK, p.k-from), from == 0
		if t.UnitFlag {
			mmad.UnitFlag = 2
			if from+mmad.K == p.k {
				mmad.UnitFlag = 3
			}
		}
		k.Scalar(mm.work.perStep)
		turn, k1 := mm.steps%len(mm.l0a), fractalsOf(mmad.K)
		a := &mm.l0a[turn]
		b := k.viewOfBuffer(&mm.l0b[turn], a.dtype)
		mm.steps++

		a.awaitEmpty()
		mm.a.loadL0(a.view, k1, k1, 1) // zZ
		mm.b.loadL0(b, k1, 1, n1)      // nZ
		a.setFull()
		a.awaitFull()
		if from > 0 && m1*n1 < orderedByHardware {
			k.PipeBarrier(PIPE_M)
		}
		transfer(isa.Mmad, mm.result.view, a.view)
		k.in.Src1, k.in.Mmad = b.operand(), mmad
		k.exec()
		a.setEmpty()
		mm.prefetch()
	}
}

func fractalsOf(elements int) int { return CeilDiv(elements, isa.FractalRows) }

// A product is the work of one IterateAll.
type product struct {
	tiling                 *TCubeTiling
	a, b, c                view
	transposeA, transposeB bool
	atomic                 bool
	m, n, k                int
	orgM, orgN, orgK, rowC int
	done                   int // tiles
	next                   *product
}

// A cubeTile is a part of a product's C that L0C holds at once.
type cubeTile struct{ row, column, m, n int }

func (p *product) tiles() int { return CeilDiv(p.m, p.tiling.BaseM) * CeilDiv(p.n, p.tiling.BaseN) }

func (p *product) tile(i int) cubeTile {
	t := p.tiling
	down, across := CeilDiv(p.m, t.BaseM), CeilDiv(p.n, t.BaseN)
	row, column := i%down*t.BaseM, i/down*t.BaseN
	if t.IterateOrder == ORDER_N {
		row, column = i/across*t.BaseM, i%across*t.BaseN
	}
	return cubeTile{row, column, min(t.BaseM, p.m-row), min(t.BaseN, p.n-column)}
}

func (p *product) partOfA(t cubeTile, from, depth int) l1Part {
	if p.transposeA {
		return l1Part{p.a.at(from*p.orgM + t.row), p.orgM, t.m, depth, true}
	}
	return l1Part{p.a.at(t.row*p.orgK + from), p.orgK, t.m, depth, false}
}

func (p *product) partOfB(t cubeTile, from, depth int) l1Part {
	if p.transposeB {
		return l1Part{p.b.at(t.column*p.orgK + from), p.orgK, t.n, depth, false}
	}
	return l1Part{p.b.at(from*p.orgN + t.column), p.orgN, t.n, depth, true}
}
