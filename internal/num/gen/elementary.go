package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

const (
	ln2Hi = 355.0 / 512
	ln2Lo = math.Ln2 - ln2Hi
)

// horner evaluates a polynomial, given from its highest coefficient down.
func (g *gen) horner(x vec, coefficients ...float32) vec {
	p := g.like(x, g.float(coefficients[0]))
	for _, c := range coefficients[1:] {
		p = g.mul(p, x)
		p = g.add(p, g.load(g.float(c)))
	}
	return p
}

// A reducedExp is e^x as 2^n·e^r, with r = hi - lo. The low bits of biased are n plus a bias.
type reducedExp struct{ r, hi, lo, biased vec }

// reduceExp overwrites x.
func (g *gen) reduceExp(x vec, bias float32) reducedExp {
	rounder := g.float(3<<22 + bias)
	biased := g.add(g.mul(x, g.float(math.Log2E)), rounder)
	n := g.sub(biased, rounder)
	for i := range x {
		g.VFNMADD231PS(g.float(ln2Hi)[0], n[i], x[i]) // the product is exact, so fusing changes no bit
	}
	lo := g.mul(n, g.float(ln2Lo))
	return reducedExp{g.sub(x, lo), x, lo, biased}
}

func (g *gen) expOfR(e reducedExp) vec {
	p := g.horner(e.r, 0.00138145977, 0.00836871696, 0.0416683881, 0.166665206, 0.499999934)
	return g.add(g.add(g.sub(g.mul(p, g.mul(e.r, e.r)), e.lo), e.hi), g.float(1))
}

func (g *gen) exp(x vec) vec {
	x = g.greater(g.like(x, g.float(-104)), x) // in this order a NaN passes
	e := g.reduceExp(g.lesser(g.like(x, g.float(89)), x), 2*127)
	y, half := g.expOfR(e), g.shiftSigned(e.biased, 1)
	return g.mul(g.mul(y, g.shiftLeft(half, 23)), g.shiftLeft(g.subInt(e.biased, half), 23))
}

// expTogether is for arguments whose results are normal, so that n can just be added to the exponent. It keeps only r
// in registers, which lets more polynomials be under way at once.
func (g *gen) expTogether(blocks vec, giveUp string) vec {
	const normalBelow = 86
	magnitudes := g.binary(g.VANDPS, g.like(blocks, g.bits(math.MaxInt32)), blocks)
	largest := magnitudes[:1]
	for i := 1; i < len(blocks); i++ {
		largest = g.binary(g.VPMAXUD, largest, magnitudes[i:i+1])
	}
	beyond := g.binary(g.VPCMPGTD, largest, g.float(normalBelow))[0]
	g.VTESTPS(beyond, beyond)
	g.JNE(operand.LabelRef(giveUp))

	var all reducedExp
	for i := range blocks {
		e := g.reduceExp(g.load(blocks[i:i+1]), 0)
		all = reducedExp{append(all.r, e.r...), append(all.hi, g.spill(e.hi)...), append(all.lo, g.spill(e.lo)...),
			append(all.biased, g.spill(g.shiftLeft(e.biased, 23))...)}
	}
	return g.addInt(g.expOfR(all), all.biased)
}

func (g *gen) ln(x vec) vec {
	subnormal := g.compare(x, less, g.float(0x1p-126))
	normal := g.replace(x, subnormal, g.mul(x, g.float(0x1p23)))
	sqrtHalf := g.bits(0x3f3504f3)
	offset := g.subInt(normal, sqrtHalf)
	n := g.add(g.and(subnormal, g.float(-23)), g.toFloat(g.shiftSigned(offset, 23)))
	f := g.sub(g.addInt(g.and(offset, g.bits(1<<23-1)), sqrtHalf), g.float(1))

	s := g.div(f, g.add(f, g.float(2)))
	z := g.mul(s, s)
	series := g.mul(g.horner(z, 2.0/9, 2.0/7, 2.0/5, 2.0/3), z)
	halfSquare := g.mul(g.mul(f, f), g.float(0.5))
	small := g.add(g.mul(s, g.add(series, halfSquare)), g.mul(n, g.float(ln2Lo)))
	y := g.add(g.add(g.sub(small, halfSquare), f), g.mul(n, g.float(ln2Hi)))

	y = g.replace(y, g.compare(x, equal, g.float(0)), g.float(float32(math.Inf(-1))))
	y = g.replace(y, g.compare(x, equal, g.inf()), x)
	return g.or(y, g.compare(x, notAtLeast, g.float(0)))
}

func (g *gen) reciprocal(x vec) vec {
	scale := g.towardsOne(x)
	return g.mul(g.nineBits(g.div(g.like(x, g.float(1)), g.midpoint(g.mul(x, scale), 9))), scale)
}

func (g *gen) rsqrt(x vec) vec {
	scale := g.towardsOne(x)
	root := g.sqrt(g.midpoint(g.mul(x, scale), 8))
	return g.mul(g.nineBits(g.div(g.like(x, g.float(1)), root)), g.sqrt(scale))
}

// towardsOne returns a power of 4 whose product with x is normal, and has a normal reciprocal.
func (g *gen) towardsOne(x vec) vec {
	return g.replace(g.like(x, g.float(0x1p-24)), g.compare(g.abs(x), less, g.float(1)), g.float(0x1p24))
}

func (g *gen) midpoint(x vec, significant int) vec {
	half := uint32(1) << (23 - significant)
	ordinary := g.compare(g.add(x, x), notEqual, x) // neither 0 nor infinite
	return g.or(g.and(x, g.bits(^(half-1))), g.and(ordinary, g.bits(half)))
}

func (g *gen) nineBits(x vec) vec {
	half := uint32(1) << (23 - 9)
	return g.and(g.addInt(g.oneNaN(x), g.bits(half)), g.bits(^(2*half - 1)))
}
