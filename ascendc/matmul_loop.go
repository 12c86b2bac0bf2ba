package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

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
	pipe.holdOwnIDs() // which a Reset has given back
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
		mm.k.fail(diag.Parameter, "call GetTensorC after each Iterate that returns true",
			"Matmul: the last tile is still in L0C")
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
	step := MmadParams{M: max(mm.tile.m, 2), N: mm.tile.n}
	m1, n1 := fractalsOf(step.M), fractalsOf(step.N)
	for from := 0; from < p.k; from += t.BaseK {
		step.K, step.CmatrixInitVal = min(t.BaseK, p.k-from), from == 0
		if t.UnitFlag {
			step.UnitFlag = 2
			if from+step.K == p.k {
				step.UnitFlag = 3
			}
		}
		k.Scalar(mm.work.perStep)
		turn, k1 := mm.steps%len(mm.l0a), fractalsOf(step.K)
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
		mmad(mm.result.view, a.view, b, view{}, step)
		a.setEmpty()
		mm.prefetch()
	}
}

func fractalsOf(elements int) int { return CeilDiv(elements, isa.FractalRows) }
