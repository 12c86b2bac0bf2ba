package main

import "math"

const (
	ln2Hi = 355.0 / 512
	ln2Lo = math.Ln2 - ln2Hi
)

// horner evaluates a polynomial, given from its highest coefficient down.
func (g *gen) horner(x vec, coefficients ...float32) vec {
	p := g.add(g.mul(x, g.float(coefficients[0])), g.float(coefficients[1]))
	for _, c := range coefficients[2:] {
		p = g.add(g.mul(p, x), g.float(c))
	}
	return p
}

func (g *gen) exp(x vec) vec {
	x = g.greater(g.like(x, g.float(-104)), x) // in this order a NaN passes
	x = g.lesser(g.like(x, g.float(89)), x)
	rounder := g.float(3<<22 + 2*127)
	twiceBiased := g.add(g.mul(x, g.float(math.Log2E)), rounder) // its low bits are n plus two exponent biases
	n := g.sub(twiceBiased, rounder)
	hi := g.sub(x, g.mul(n, g.float(ln2Hi)))
	lo := g.mul(n, g.float(ln2Lo))
	r := g.sub(hi, lo)

	p := g.horner(r, 0.00138145977, 0.00836871696, 0.0416683881, 0.166665206, 0.499999934)
	y := g.add(g.add(g.sub(g.mul(p, g.mul(r, r)), lo), hi), g.float(1))

	half := g.shiftSigned(twiceBiased, 1)
	return g.mul(g.mul(y, g.shiftLeft(half, 23)), g.shiftLeft(g.subInt(twiceBiased, half), 23))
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
