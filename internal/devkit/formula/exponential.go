package formula

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

func adaptExp(c *frame.Call, f function, _ *Args, p *Params) function {
	switch level := p.TaylorExpandLevel; {
	case level < 0 || level > math.MaxUint8:
		c.Refuse("", "taylorExpandLevel is %d; it must be 0 to 255", level)
	case level == 0:
		p.IsReuseSource = false
		return function{compute: func(k chunk) { k.last().Exp(k.y, k.x) }}
	}
	return f
}

// exp leaves the whole part of x to the instruction, and takes a Taylor series for the fraction.
func exp(k chunk) {
	fraction, term, whole, sum := k.sourceOrTemp(), k.temp(), k.temp(), k.y
	isHalf := k.x.DType() == tensor.Float16
	if isHalf {
		sum = k.temp()
		k.Convert(fraction, k.x)
	} else {
		k.Adds(fraction, k.x, 0)
	}
	k.integral(whole, fraction, isa.CastFloor)
	k.Sub(fraction, fraction, whole)
	k.Exp(whole, whole)

	k.Adds(term, fraction, 0)
	k.Adds(sum, fraction, 0)
	k.Adds(sum, sum, 1)
	for i := 2; i <= k.TaylorExpandLevel; i++ {
		k.Mul(term, fraction, term)
		k.Muls(term, term, 1/float64(i))
		k.Add(sum, sum, term)
	}
	k.Mul(sum, sum, whole)
	if isHalf {
		k.Convert(k.y, sum)
	}
}

func log(k chunk) { k.last().Ln(k.y, k.x) }

func log2(k chunk) {
	k.Ln(k.y, k.x)
	k.last().Muls(k.y, k.y, math.Log2E)
}

func log10(k chunk) {
	k.Ln(k.y, k.x)
	k.last().Muls(k.y, k.y, math.Log10E)
}

// sinh and cosh halve within the exponent, so that they overflow no sooner than their results.

func sinh(k chunk) {
	falling := k.temp()
	k.subtractFrom(falling, -math.Ln2, k.x)
	k.Exp(falling, falling)
	k.Adds(k.y, k.x, -math.Ln2)
	k.Exp(k.y, k.y)
	k.Sub(k.y, k.y, falling)
}

func cosh(k chunk) {
	rising, falling := k.temp(), k.temp()
	k.Adds(rising, k.x, -math.Ln2)
	k.Exp(rising, rising)
	k.Fill(falling, 0.25)
	k.Div(falling, falling, rising)
	k.Add(k.y, rising, falling)
}

func asinh(k chunk) {
	size, root := k.temp(), k.temp()
	k.Abs(size, k.x)
	k.Mul(root, size, size)
	k.Adds(root, root, 1)
	k.Sqrt(root, root)
	k.Add(root, root, size)
	k.Ln(root, root)
	k.signOf(k.y, k.x, size)
	k.Mul(k.y, root, k.y)
}

func acosh(k chunk) {
	sum := k.temp()
	k.Mul(sum, k.x, k.x)
	k.Adds(sum, sum, -1)
	k.Sqrt(sum, sum)
	k.Add(sum, k.x, sum)
	// Far below -1 the sum cancels to 0. This makes it NaN, like the rest of what is outside the domain.
	k.Div(k.y, sum, sum)
	k.Mul(sum, sum, k.y)
	k.Ln(k.y, sum)
}

func atanh(k chunk) {
	above := k.temp()
	k.Adds(above, k.x, 1)
	k.subtractFrom(k.y, 1, k.x)
	k.Div(k.y, above, k.y)
	k.Ln(k.y, k.y)
	k.Muls(k.y, k.y, 0.5)
}

// erf is a quotient of polynomials.
func erf(k chunk) {
	square, p, q := k.temp(), k.temp(), k.temp()
	k.clip(k.y, k.x, 3.92)
	k.Mul(square, k.y, k.y)
	k.polynomial(p, square, 0.053443748819, 7.5517016694, 101.62808918, 1393.8061484, 5063.7915060, 29639.384698)
	k.Mul(p, k.y, p)
	k.polynomial(q, square, 1, 31.212858877, 398.56963806, 3023.1248150, 13243.365831, 26267.224157)
	k.Div(k.y, p, q)
}

// erfc is exp(-x²) times a quotient of polynomials for |x|, and 2 less that below 0.
func erfc(k chunk) {
	size, p, q, sign := k.temp(), k.temp(), k.temp(), k.y
	k.clip(sign, k.x, 10)
	k.Abs(size, sign)
	k.Adds(size, size, tiny)
	k.Div(sign, sign, size)

	k.polynomial(p, size, 1.735313680e-8, -9.856738394e-7, 2.517003236e-5, -3.848015171e-4,
		0.5681528564, 5.245623129, 21.07740710, 42.12761755, 43.80524149)
	k.polynomial(q, size, 1, 9.349684299, 37.56930664, 80.58268949, 91.55653738, 43.80524152)
	k.Div(p, p, q)
	k.Mul(size, size, size)
	k.Muls(size, size, -1)
	k.Exp(size, size)
	k.Mul(p, size, p)

	k.subtractFrom(q, 1, sign)
	k.Mul(p, p, sign)
	k.Add(k.y, p, q)
}
