package formula

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The runs of steps that several formulas share. A destination may not be a source unless that is said.

func (k chunk) temp() devkit.View { return k.Temp(tensor.Float32) }

// bits is a temporary for the result of Compare.
func (k chunk) bits() devkit.View { return k.Temp(tensor.Uint8) }

// last gives the steps that end a call with no barrier.
func (k chunk) last() chunk {
	k.Vector = k.NoBarrier()
	return k
}

// widened casts a source, if there is one, into a temporary.
func (k chunk) widened(x devkit.View) devkit.View {
	if !x.IsSet() {
		return x
	}
	wide := k.temp()
	k.Convert(wide, x)
	return wide
}

// sourceOrTemp is a temporary that is first written by the last step to read the source.
func (k chunk) sourceOrTemp() devkit.View {
	if k.IsReuseSource {
		return k.x
	}
	return k.temp()
}

// polynomial is Horner's rule. The coefficients start with that of the highest power.
func (k chunk) polynomial(y, x devkit.View, coefficients ...float64) {
	if coefficients[0] == 1 {
		k.Adds(y, x, coefficients[1])
	} else {
		k.Muls(y, x, coefficients[0])
		k.Adds(y, y, coefficients[1])
	}
	for _, c := range coefficients[2:] {
		k.Mul(y, y, x)
		k.Adds(y, y, c)
	}
}

// subtractFrom sets y to c - x. y may be x.
func (k chunk) subtractFrom(y devkit.View, c float64, x devkit.View) {
	k.Muls(y, x, -1)
	k.Adds(y, y, c)
}

// clip sets y to x within ±bound. y may be x.
func (k chunk) clip(y, x devkit.View, bound float64) {
	k.Mins(y, x, bound)
	k.Maxs(y, y, -bound)
}

// tiny keeps a divisor from 0.
const tiny = 0x1p-62

// signOf sets y to -1, 0 or 1 with no comparison, for x within ±2^65. y may be x.
func (k chunk) signOf(y, x, work devkit.View) {
	k.Muls(y, x, 1/tiny)
	k.Abs(work, y)
	k.Adds(work, work, tiny)
	k.Div(y, y, work)
}

// integral rounds float32 to a whole number. y may be x.
func (k chunk) integral(y, x devkit.View, mode isa.RoundMode) {
	if roundsFloats(k.Call().Chip()) {
		k.Cast(y, x, mode)
		return
	}
	k.throughInteger(y, x, mode)
}

// throughInteger is integral for x within the range of int32.
func (k chunk) throughInteger(y, x devkit.View, mode isa.RoundMode) {
	k.NoBarrier().Cast(y.As(tensor.Int32), x, mode)
	k.Call().Settle()
	k.Cast(y, y.As(tensor.Int32), isa.CastNone)
}

func roundsFloats(c *chip.Chip) bool {
	return isa.SupportsCast(c, tensor.Float32, tensor.Float32, isa.CastRint)
}

// alternatingSign sets y to 1 where the whole number n is even, and to -1 where it is odd. It overwrites n.
func (k chunk) alternatingSign(y, n devkit.View) {
	k.Muls(y, n, 0.5)
	k.integral(y, y, isa.CastFloor)
	k.Muls(y, y, 4)
	k.Muls(n, n, -2)
	k.Add(y, y, n)
	k.Adds(y, y, 1)
}
