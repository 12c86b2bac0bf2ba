package formula

import (
	"math"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// powerTemps is the scratch of an element, in words of 32 bits.
func powerTemps(c *chip.Chip, typeSize int, isInteger, hasScalar bool) int {
	temps := perType{7, 4}.of(typeSize)
	if isInteger {
		temps = 6
	}
	if hasScalar && (isInteger || typeSize == floatBytes) {
		temps++
	}
	if !roundsFloats(c) {
		temps++
	}
	return temps
}

func adaptPower(c *frame.Call, f function, a *Args, _ *Params) function {
	dtype := a.Dst.DType()
	tmpBytes := floatBytes * powerTemps(c.Chip(), dtype.Size(), !dtype.IsFloat(), a.ScalarIsSource)
	f.tmpBytes = perType{tmpBytes, tmpBytes}
	if a.ScalarIsSource {
		a.Scalar = c.AsElement(a.Scalar, dtype)
	} else {
		f.sources = 2
	}
	// Kernels do raise float32 in place. As on a chip, the base has then lost its sign by the time that is looked at.
	isOver := func(src devkit.View) bool { return src.IsSet() && src.Addr() == a.Dst.Addr() }
	if dtype == tensor.Float32 && isOver(a.Src0) && !isOver(a.Src1) {
		f.apart = never
	}
	return f
}

func power(k chunk) {
	for _, source := range []*devkit.View{&k.x, &k.x1} {
		if !source.IsSet() {
			*source = k.Temp(k.y.DType())
			k.NoBarrier().Duplicate(*source, k.scalar)
		}
	}
	k.Call().Barrier()
	if k.y.DType().IsFloat() {
		powerOfFloats(k)
	} else {
		powerOfIntegers(k)
	}
}

// powerOfFloats is exp(exponent * ln|base|), with the signs and special values of C's pow.
//
// Each comparison goes straight to its Select. Bits that were combined first would mix neighbouring lanes, and the
// checks could no longer tell padding from data.
func powerOfFloats(k chunk) {
	base, exponent := k.x, k.x1
	a, b, c, bits, hasFraction := k.temp(), k.temp(), k.temp(), k.bits(), k.bits()

	// A factor of 0 wins over Inf and NaN.
	zero := c
	k.NoBarrier().Fill(zero, 0)
	k.Abs(k.y, base)
	k.CompareScalar(bits, k.y, isa.EQ, 1)
	k.Select(a, bits, zero, exponent)
	k.Ln(k.y, k.y)
	k.CompareScalar(bits, exponent, isa.EQ, 0)
	k.Select(k.y, bits, zero, k.y)
	k.Mul(k.y, a, k.y)
	k.Exp(k.y, k.y)

	// From 2^24 on every float32 is even, and so is Inf.
	k.Abs(a, exponent)
	k.Mins(a, a, 1<<24)
	k.integral(b, a, isa.CastRint)
	k.Compare(hasFraction, a, isa.NE, b)
	sign := a
	k.alternatingSign(sign, b)
	k.Fill(b, 1)
	k.Select(sign, hasFraction, b, sign)
	k.Convert(b, base.As(tensor.Int32)) // which is below 0 for -0 too
	k.CompareScalar(bits, b, isa.LT, 0)
	k.SelectScalar(sign, bits, sign, 1)
	k.Mul(k.y, sign, k.y)

	// A finite base below 0 has no such power. The NaN is computed, so that the checks know it for one.
	k.SelectScalar(b, hasFraction, base, 0)
	k.CompareScalar(bits, b, isa.GT, math.Inf(-1))
	k.SelectScalar(b, bits, b, 0)
	if k.Call().Machine().InfNaN() {
		k.Mins(b, b, 0)
		k.Sqrt(b, b)
		k.Sub(k.y, k.y, b)
		return
	}
	// Here no instruction gives a NaN, so the vendor's selects one. The root is then 0, and only passes on its mark.
	k.CompareScalar(bits, b, isa.GE, 0)
	k.SelectScalar(k.y, bits, k.y, math.NaN())
	k.Mins(b, b, 0)
	k.Sqrt(b, b)
	k.Abs(b, b)
	k.Over(2*k.Count()).Or(k.y.As(tensor.Uint16), k.y.As(tensor.Uint16), b.As(tensor.Uint16))
}

// powerOfIntegers squares while the exponent allows, and multiplies for the rest of it. After each round the scalar
// unit waits to learn whether any lane goes on. A power below 0 is 0, unless the base is 1 or -1.
func powerOfIntegers(k chunk) {
	base, exponent := k.x, k.x1
	rest, next, floats, work, bits := k.Temp(tensor.Int32), k.Temp(tensor.Int32), k.temp(), k.temp(), k.bits()
	where := func(a devkit.View, mode isa.CmpMode, b float64) {
		k.Convert(floats, a)
		k.CompareScalar(bits, floats, mode, b)
	}
	choose := func(dst, a, b devkit.View) {
		k.Select(dst.As(tensor.Float32), bits, a.As(tensor.Float32), b.As(tensor.Float32))
	}
	// multiply takes a factor, which stands for so much of the exponent, into the lanes that have that much left.
	multiply := func(factor devkit.View, worth int) (anyLane bool) {
		k.Adds(next, rest, -float64(worth))
		where(next, isa.GE, 0)
		k.Adds(floats, floats, 1)
		k.Maxs(floats, floats, 0)
		reduce.Sum(work, floats, work, devkit.Count(k.Count()))
		k.Call().Handshake(isa.V, isa.S, k.Call().Name)
		if work.GetValue().Float() == 0 {
			return false
		}
		choose(rest, next, rest)
		k.Mul(next, k.y, factor)
		choose(k.y, next, k.y)
		return true
	}

	k.Muls(rest, exponent, -1)
	k.Max(rest, rest, exponent)
	k.Fill(next, 1)
	where(rest, isa.EQ, 0)
	choose(k.y, next, base)
	k.Sub(rest, rest, next)
	for worth := 1; multiply(k.y, worth); {
		worth *= 2
	}
	for more := true; more; {
		more = multiply(base, 1)
	}

	k.Convert(floats, base)
	k.Abs(floats, floats)
	k.CompareScalar(bits, floats, isa.EQ, 1)
	k.SelectScalar(next.As(tensor.Float32), bits, k.y.As(tensor.Float32), 0)
	where(exponent, isa.LT, 0)
	choose(k.y, next, k.y)
}
