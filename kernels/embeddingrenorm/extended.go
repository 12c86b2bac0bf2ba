package embeddingrenorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
)

// unitPower stretches float32's range beyond that of float64, which maxNorm may use all of.
const unitPower = 16

// An extended is the number mantissa * unit^unitPower, in two float32 of the scalar unit. unit is a power of two, so
// changing it rounds nothing. A mantissa that is finite and not 0 lies within 2^±48.
type extended struct{ mantissa, unit Scalar }

// extend converts a constant.
func extend(v float64) extended {
	if math.IsInf(v, 0) {
		return extended{Float(v), Float(0x1p110)} // above the unit of any norm
	}
	_, exponent := math.Frexp(v)
	unitExponent := int(math.Floor(float64(exponent-1) / unitPower))
	mantissa := float32(math.Ldexp(v, -unitExponent*unitPower))
	return extended{Float(float64(mantissa)), Float(math.Ldexp(1, unitExponent))}
}

// in returns the mantissa that a would have with another unit. It goes no further than 2^64 times up or down, which
// is enough to outweigh any other mantissa or to vanish beside it, and never makes 0 or an infinity.
func (a extended) in(unit Scalar) Scalar {
	return a.mantissa.Mul(power(clamp(a.unit.Div(unit), 0x1p-4, 0x1p4), unitPower))
}

func (a extended) add(b extended) extended {
	unit := a.unit.Max(b.unit)
	inUnit := func(e extended) Scalar { return e.mantissa.Mul(power(e.unit.Div(unit), unitPower)) }
	return extended{inUnit(a).Add(inUnit(b)), unit}
}

func (a extended) div(b extended) extended {
	return extended{a.mantissa.Div(b.mantissa), a.unit.Div(b.unit)}
}

// root returns the nth root as a float32, where n is 2 or 4. The unit gives at most 2^120 of it, so 0 stays 0.
func (a extended) root(n int) Scalar {
	mantissa := a.mantissa
	for i := 1; i < n; i *= 2 {
		mantissa = mantissa.Sqrt()
	}
	unit := a.unit.Min(Float(math.Ldexp(1, 120*n/unitPower)))
	return mantissa.Mul(power(unit, unitPower/n))
}

// power returns s^n, where n is a power of two.
func power(s Scalar, n int) Scalar {
	for i := 1; i < n; i *= 2 {
		s = s.Mul(s)
	}
	return s
}

func clamp(s Scalar, least, most float64) Scalar { return s.Max(Float(least)).Min(Float(most)) }
