package formula

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Both compute every piece of their domain in every lane, and select. Below 0 they reflect.

// From here on, every float32 is a whole number.
const allWhole = 1 << 23

// fromWhole sets y to x less the nearest whole number.
func (k chunk) fromWhole(y, x devkit.View) {
	k.integral(y, x, isa.CastRint)
	k.Sub(y, x, y)
}

// sinPi sets y to sin(πx), for x within ±½. It overwrites x.
func (k chunk) sinPi(y, x, square devkit.View) {
	k.Muls(x, x, math.Pi)
	k.Mul(square, x, x)
	k.smallSine(y, x, square)
}

func lgamma(k chunk) {
	size, result, piece, t, u := k.temp(), k.sourceOrTemp(), k.temp(), k.temp(), k.temp()
	bits, isNegative := k.bits(), k.bits()
	takeBelow := func(bound float64) {
		k.CompareScalar(bits, size, isa.LT, bound)
		k.Select(result, bits, piece, result)
	}
	k.Abs(size, k.x)
	k.CompareScalar(isNegative, k.x, isa.LT, 0)

	// Stirling's series. Half of its largest term is added twice, which puts off an overflow.
	k.Unary(isa.Reciprocal, t, size)
	k.Mul(u, t, t)
	k.polynomial(piece, u, 7.77830660809e-4, -2.77765537612e-3, 0.0833332762122)
	k.Mul(piece, piece, t)
	k.Adds(piece, piece, 0.91893851757)
	k.Ln(t, size)
	k.Muls(t, t, 0.5)
	k.Adds(u, size, -0.5)
	k.Mul(u, u, t)
	k.Add(piece, piece, u)
	k.Sub(piece, piece, size)
	k.Add(piece, piece, u)
	k.CompareScalar(bits, size, isa.LT, math.Inf(1))
	k.Select(result, bits, piece, size)

	k.Adds(t, size, -3)
	k.polynomial(piece, t, -748.890319824, -12349.7421875, -41061.375, -48310.6640625, -143033.40625)
	k.polynomial(u, t, -259.250976562, -10777.1796875, -92685.046875, -206353.578125)
	k.Div(piece, piece, u)
	k.Add(piece, piece, t)
	takeBelow(5.8)

	k.Adds(t, size, -2)
	k.polynomial(piece, t, 4.95984932058e-5, -2.20894842641e-4, 5.41314249858e-4, -1.20451697148e-3, 2.88425176404e-3,
		-7.38275796175e-3, 0.0205813199282, -0.067352488637, 0.322467029095, 0.422784328461)
	k.Mul(piece, piece, t)
	takeBelow(3)

	k.subtractFrom(t, 1, size)
	k.polynomial(piece, t, 0.0458826646209, 0.103739671409, 0.122803635895, 0.127524212003, 0.143216684461,
		0.169343575835, 0.207407936454, 0.27058750391, 0.400685429573, 0.82246696949, 0.577215671539)
	k.Mul(piece, piece, t)
	takeBelow(1.5)

	// The polynomial is 1 / Γ(x + 1).
	k.polynomial(piece, size, 3.58751555905e-3, -5.47128543258e-3, -0.0446271263063, 0.167317703366, -0.0421359799802,
		-0.655867278576, 0.577215373516, 1)
	k.Mul(piece, piece, size)
	k.Ln(piece, piece)
	k.Muls(piece, piece, -1)
	takeBelow(0.7)

	// ln π - ln|sin πx| - ln|x| - lgamma|x|, in which only the sine may give Inf.
	k.Mins(size, size, allWhole)
	k.fromWhole(t, size)
	k.sinPi(piece, t, u)
	k.Abs(piece, piece)
	k.Ln(piece, piece)
	k.Ln(t, size)
	k.Add(piece, piece, t)
	k.Mins(t, result, math.MaxFloat32)
	k.Add(piece, piece, t)
	k.subtractFrom(piece, math.Log(math.Pi), piece)
	k.Select(k.y, isNegative, piece, result)
}

func digamma(k chunk) {
	z, reflected, ones, t, u, bits := k.temp(), k.temp(), k.temp(), k.temp(), k.temp(), k.bits()
	// aboveZero is the asymptotic series at x + 10, less the reciprocals on the way there.
	aboveZero := func(y, x devkit.View) {
		const shift = 10
		k.Adds(t, x, shift)
		k.Ln(y, t)
		k.Div(t, ones, t)
		k.Muls(u, t, 0.5)
		k.Sub(y, y, u)
		k.Mul(t, t, t)
		k.polynomial(u, t, 1.0/12, -691.0/32760, 1.0/132, -1.0/240, 1.0/252, -1.0/120, 1.0/12)
		k.Mul(u, u, t)
		k.Div(t, ones, x)
		k.Add(u, u, t)
		for i := 1.0; i < shift; i++ {
			k.Adds(t, x, i)
			k.Div(t, ones, t)
			k.Add(u, u, t)
		}
		k.Sub(y, y, u)
	}
	k.Fill(ones, 1)
	aboveZero(k.y, k.x)
	k.subtractFrom(z, 1, k.x)
	aboveZero(reflected, z)

	// Less π cot πx. At a pole it is NaN, as 0 / 0.
	sine, cosine := ones, z
	k.Maxs(t, k.x, -allWhole)
	k.fromWhole(z, t)
	k.Abs(t, z)
	k.sinPi(sine, z, u)
	k.subtractFrom(t, 0.5, t)
	k.sinPi(cosine, t, u)
	k.Div(t, sine, sine)
	k.Mul(cosine, cosine, t)
	k.Div(t, cosine, sine)
	k.Muls(t, t, math.Pi)
	k.CompareScalar(bits, k.x, isa.LT, 0)
	belowZero := reflected
	if k.IsReuseSource {
		belowZero = k.x
	}
	k.Sub(belowZero, reflected, t)
	k.Select(k.y, bits, belowZero, k.y)
}
