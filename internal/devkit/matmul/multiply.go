package matmul

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The values of UnitFlag, for a step along K that others follow, and for the last one and its Fixpipe.
const unitFlagMore, unitFlagLast = 2, 3

// multiply computes a product's next result into L0C.
func (c *cube) multiply(p *product, s sum) {
	const orderedByHardware = 10 // fractals of C
	k, t := c.core, &c.tiling
	c.tile = p.tile(p.done)
	k.ChargeScalar(c.work.perTile)
	l0c := c.claimL0C(s)
	c.prefetchScales(&p.to)

	mmad := isa.MmadParams{M: c.tile.m, N: c.tile.n}
	if c.config.A.Format != Vector {
		mmad.M = max(mmad.M, 2) // with M = 1, Mmad would read A as a vector and not as fractals
	}
	mmad.KDirectionAlign = p.transposeA && p.a.DType() == tensor.Float32
	first, last := p.doneSteps, p.doneSteps+p.stepsOfResult()-1
	for step := first; step <= last; step++ {
		term, from := p.step(step)
		adds := step > first || s.partial
		mmad.K = min(t.BaseK, p.k-from)
		if t.UnitFlag {
			mmad.UnitFlag = unitFlagMore
			if step == last {
				mmad.UnitFlag = unitFlagLast
			}
		}
		k.ChargeScalar(c.work.perStep)
		turn := c.steps % len(c.l0a)
		a := &c.l0a[turn]
		b := k.ViewOf(&c.l0b[turn], a.DType())

		a.awaitEmpty()
		c.a.loadL0(a.View, p, term, c.tile.row, c.tile.m, from, mmad.K)
		c.b.loadL0(b, p, term, c.tile.column, c.tile.n, from, mmad.K)
		var bias devkit.View
		if step == 0 && p.bias.IsSet() {
			bias = c.loadBiasTable(p)
		}
		a.setFull()
		a.awaitFull()
		if adds && fractalsOf(mmad.M)*fractalsOf(mmad.N) < orderedByHardware {
			k.PipeBarrier(isa.M)
		}
		mmad.CmatrixInitVal = !adds && !bias.IsSet()
		devkit.Mmad(l0c, a.View, b, bias, mmad)
		a.setEmpty()
		c.steps++
		c.prefetch()
	}
	p.doneSteps = (last + 1) % p.steps()
	if p.doneSteps == 0 {
		p.done++
	}
}

// claimL0C returns the place of the next result, once pipe M may write there.
func (c *cube) claimL0C(s sum) devkit.View {
	switch {
	case s.into.IsSet():
		return s.into
	case !s.partial:
		c.checkStored()
		c.result = &c.l0c[c.results%len(c.l0c)]
		c.results++
	case c.result == nil:
		c.core.Fail(diag.Parameter, "pass false to the first Iterate", "Matmul: L0C holds no sum of this object's to add to")
	}
	c.unstored = true
	c.result.awaitEmpty()
	return c.result.View
}

// checkStored is for what a [Matmul] cannot see: that another object, or another vector core, wants L0C.
func (c *cube) checkStored() {
	if c.unstored {
		c.core.Fail(diag.Parameter, "call GetTensorC after each Iterate that returns true",
			"Matmul: the last tile is still in L0C")
	}
}
