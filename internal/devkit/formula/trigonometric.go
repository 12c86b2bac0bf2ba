package formula

import (
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// piParts add up to π. The first are so short that their products with a count of half turns are exact.
var piParts = [...]float64{
	3.140625, 9.670257568359375e-4, 6.2771141529083251953125e-7, 1.21644916362129151821136474609375e-10,
	-1.0291767438275201e-13,
}

// π/2 as a float32, and what that leaves.
const quarterTurn, quarterTurnRest = 1.57079637050628662109375, -4.371139000189375e-8

// A reduction takes whole half turns off an angle, one of piParts at a time.
type reduction struct {
	chunk
	turns, product devkit.View
}

func (r reduction) subtract(part int, rest, angle devkit.View) {
	r.Muls(r.product, r.turns, piParts[part])
	r.Sub(rest, angle, r.product)
}

// sine sets y to the sine of rest and the half turns.
func (r reduction) sine(rest devkit.View) {
	square, series := r.product, r.turns
	r.Mul(square, rest, rest)
	r.alternatingSign(r.y, r.turns)
	r.smallSine(series, rest, square)
	r.Mul(r.y, series, r.y)
}

// smallSine is for x within a quarter turn of 0.
func (k chunk) smallSine(y, x, square devkit.View) {
	k.polynomial(y, square, 2.604926501e-6, -1.980894471e-4, 8.333049340e-3, -0.1666665792, 1)
	k.Mul(y, y, x)
}

func sin(k chunk) {
	r, rest := reduction{k, k.temp(), k.temp()}, k.sourceOrTemp()
	k.Muls(r.turns, k.x, 1/math.Pi)
	k.integral(r.turns, r.turns, isa.CastRound)
	r.subtract(0, rest, k.x)
	r.subtract(1, rest, rest)
	r.subtract(2, rest, rest)
	r.subtract(3, rest, rest)
	r.sine(rest)
}

// cos is the sine of a quarter turn more, which is added once the angle is small.
func cos(k chunk) {
	r, rest := reduction{k, k.temp(), k.temp()}, k.sourceOrTemp()
	k.polynomial(r.turns, k.x, 1/math.Pi, 0.5)
	k.integral(r.turns, r.turns, isa.CastRint)
	r.subtract(0, rest, k.x)
	r.subtract(1, rest, rest)
	k.Adds(rest, rest, quarterTurn)
	r.subtract(2, rest, rest)
	r.subtract(3, rest, rest)
	r.subtract(4, rest, rest)
	k.Adds(rest, rest, quarterTurnRest)
	r.sine(rest)
	k.clip(k.y, k.y, 1)
}

// tan is a quotient of polynomials. The distances to the two poles are reduced apart, which keeps them exact.
func tan(k chunk) {
	r, rest, fromLower, fromUpper := reduction{k, k.temp(), k.y}, k.temp(), k.temp(), k.temp()
	k.Adds(rest, k.x, 0)
	k.Muls(r.turns, rest, 1/math.Pi)
	k.integral(r.turns, r.turns, isa.CastRint)
	r.subtract(0, rest, rest)
	r.subtract(1, rest, rest)
	k.Adds(fromLower, rest, quarterTurn)
	k.Adds(fromUpper, rest, -quarterTurn)
	for part := 2; part < len(piParts); part++ {
		r.subtract(part, rest, rest)
		k.Sub(fromLower, fromLower, r.product)
		k.Sub(fromUpper, fromUpper, r.product)
		if part == 2 {
			k.Adds(fromLower, fromLower, quarterTurnRest)
			k.Adds(fromUpper, fromUpper, -quarterTurnRest)
		}
	}

	square := r.turns
	k.Mul(square, rest, rest)
	k.polynomial(k.y, square, 0.06985208315519988, -6.87115736516342, 61.20362572811089)
	k.Mul(k.y, k.y, rest)
	k.Adds(square, square, -24.804892886112677)
	k.Mul(square, square, fromLower)
	k.Mul(square, square, fromUpper)
	k.Div(k.y, k.y, square)
}

func asin(k chunk) {
	if y := k.arcsine(); y != k.y {
		k.Convert(k.y, y)
	}
}

func acos(k chunk) {
	y := k.arcsine()
	k.Adds(y, y, -math.Pi/2)
	k.last().Muls(y, y, -1)
	if y != k.y {
		k.Call().Settle()
		k.last().Convert(k.y, y)
	}
}

// arcsine gives a float32, in y if that is one. Up to √½ it is a Taylor series, and beyond that a quarter turn less the
// series of √(1 - x²).
func (k chunk) arcsine() devkit.View {
	series := func(y, square devkit.View) {
		k.polynomial(y, square, 143.0/10240, 231.0/13312, 63.0/2816, 35.0/1152, 5.0/112, 3.0/40, 1.0/6, 1)
		k.Sqrt(square, square)
		k.Mul(y, y, square)
	}
	a, b, y := k.temp(), k.temp(), k.y
	source := func() devkit.View { // there is no room to keep it widened
		if k.x.DType() == tensor.Float32 {
			return k.x
		}
		k.Convert(a, k.x)
		return a
	}
	if y.DType() != tensor.Float32 {
		y = k.temp()
	}
	x := source()
	k.Mul(a, x, x)
	k.subtractFrom(b, 1, a)
	series(y, b)
	k.subtractFrom(y, math.Pi/2, y)
	series(b, a)

	// a has |x|, and becomes 1 where the series of x itself counts, and 0 elsewhere.
	k.Mins(a, a, math.Sqrt2/2)
	k.Adds(a, a, -math.Sqrt2/2)
	k.throughInteger(a, a, isa.CastFloor)
	k.Muls(a, a, -1)
	k.Mul(b, b, a)
	k.subtractFrom(a, 1, a)
	k.Mul(y, y, a)
	k.Add(y, b, y)

	k.signOf(a, source(), b)
	k.Mul(y, y, a)
	return y
}

// atan is the least of four Taylor series, about 0, π/8, π/4 and 3π/8. Each ends on a term that makes it too large.
func atan(k chunk) {
	x, size, t, u, square := k.temp(), k.temp(), k.temp(), k.temp(), k.temp()
	coefficients := []float64{1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1}
	series := func(y, z devkit.View, terms int) {
		k.Mul(square, z, z)
		k.polynomial(y, square, coefficients[len(coefficients)-terms:]...)
		k.Mul(y, y, z)
	}
	// turnBack sets y to the size of the tangent of an angle less the one whose tangent is by.
	turnBack := func(y, tangent devkit.View, by float64) {
		k.polynomial(y, tangent, by, 1)
		k.Adds(square, tangent, -by)
		k.Div(y, square, y)
		k.Abs(y, y)
	}
	offer := func(angle devkit.View, about float64) {
		k.Adds(angle, angle, about)
		k.Min(k.y, k.y, angle)
	}

	k.clip(x, k.x, 10000)
	k.Abs(size, x)
	series(k.y, size, 5)
	turnBack(t, size, math.Sqrt2-1)
	series(u, t, 5)
	offer(u, math.Pi/8)
	turnBack(t, size, 1)
	series(u, t, 5)
	offer(u, math.Pi/4)
	turnBack(u, t, math.Sqrt2-1)
	series(t, u, 7)
	offer(t, 3*math.Pi/8)

	k.signOf(t, x, u)
	k.Mul(k.y, k.y, t)
}
