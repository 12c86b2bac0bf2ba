package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

func (mm *Matmul) endIteration() {
	mm.checkTaken()
	if mm.iterated != nil {
		mm.iterated = nil
		mm.forgetL1()
	}
}

func (mm *Matmul) checkTaken() {
	if mm.result != nil {
		failUntaken(mm.core)
	}
}

func failUntaken(k *devkit.Core) {
	k.Fail(diag.Parameter, "call GetTensorC after each Iterate that returns true", "Matmul: the last tile is still in L0C")
}

func failNoTile(k *devkit.Core) {
	k.Fail(diag.Parameter, "call it once after each Iterate that returns true", "Matmul: GetTensorC has no tile to take")
}

// forgetL1 is for when the kernel gets control back, and may change A or B.
func (mm *Matmul) forgetL1() {
	mm.a.forget()
	mm.b.forget()
}

// enqueue makes a product of the present settings, and lets the loads run on into it.
func (mm *Matmul) enqueue(c devkit.View, atomic bool) *product {
	p := new(mm.setup)
	p.c, p.atomic = c, atomic
	mm.checkOperands()
	if mm.held != nil {
		mm.held.next = p
	} else {
		mm.a.ahead, mm.b.ahead = l1Cursor{product: p}, l1Cursor{product: p}
	}
	mm.prefetch()
	return p
}

func (mm *Matmul) prefetch() {
	for more := true; more; {
		more = mm.b.prefetch()
		more = mm.a.prefetch() || more
	}
}

func (mm *Matmul) finish(p *product) {
	for p != nil && p.done < p.tiles() {
		mm.multiply(p)
		mm.copyOut(p)
	}
}

// The values of UnitFlag, for a step along K that others follow, and for the last one and its Fixpipe.
const unitFlagMore, unitFlagLast = 2, 3

// multiply computes a product's next tile into L0C.
func (mm *Matmul) multiply(p *product) {
	const orderedByHardware = 10 // fractals of C
	k, t := mm.core, &mm.tiling
	mm.checkTaken()
	mm.tile = p.tile(p.done)
	mm.result = &mm.l0c[mm.results%len(mm.l0c)]
	p.done++
	mm.results++
	k.ChargeScalar(mm.work.perTile)
	mm.result.awaitEmpty()

	// With M = 1, Mmad would read A as a vector and not as fractals.
	step := isa.MmadParams{M: max(mm.tile.m, 2), N: mm.tile.n}
	m1, n1 := fractalsOf(step.M), fractalsOf(step.N)
	for from := 0; from < p.k; from += t.BaseK {
		step.K, step.CmatrixInitVal = min(t.BaseK, p.k-from), from == 0
		if t.UnitFlag {
			step.UnitFlag = unitFlagMore
			if from+step.K == p.k {
				step.UnitFlag = unitFlagLast
			}
		}
		k.ChargeScalar(mm.work.perStep)
		turn, k1 := mm.steps%len(mm.l0a), fractalsOf(step.K)
		a := &mm.l0a[turn]
		b := k.ViewOf(&mm.l0b[turn], a.DType())
		mm.steps++

		a.awaitEmpty()
		mm.a.loadL0(a.View, k1, k1, 1) // zZ
		mm.b.loadL0(b, k1, 1, n1)      // nZ
		a.setFull()
		a.awaitFull()
		if from > 0 && m1*n1 < orderedByHardware {
			k.PipeBarrier(isa.M)
		}
		devkit.Mmad(mm.result.View, a.View, b, devkit.View{}, step)
		a.setEmpty()
		mm.prefetch()
	}
}

func fractalsOf(elements int) int { return devkit.CeilDiv(elements, isa.FractalRows) }
