package num

import "math"

// ln 2 in two parts. The first has so few bits that its product with any exponent is exact.
const (
	ln2Hi = 355.0 / 512
	ln2Lo = math.Ln2 - ln2Hi
)

// exp computes e^x as 2^n·e^r with |r| ≤ ln(2)/2. The assembly rounds at the same steps.
func exp(x float32) float32 {
	if x != x {
		return x
	}
	x = min(max(x, -104), 89)     // beyond these the result is 0 or infinite anyway
	const rounder = 3<<22 + 2*127 // a sum with this has no bits left for a fraction
	n := float32(float32(x*math.Log2E)+rounder) - rounder
	hi, lo := x-float32(n*ln2Hi), float32(n*ln2Lo)
	r := hi - lo

	// e^r = 1 + r + r²·p(r), where p is fitted for the least relative error, 3e-9. The large terms are added last,
	// and r in its two parts, to stay within 1 ulp.
	p := float32(0.00138145977)
	for _, c := range [...]float32{0.00836871696, 0.0416683881, 0.166665206, 0.499999934} {
		p = float32(p*r) + c
	}
	y := float32(p*float32(r*r)) - lo + hi + 1

	// 2^n itself may be out of range, so it is applied in halves, of which only the second can round.
	half := int32(n) >> 1
	return float32(y*pow2(half)) * pow2(int32(n)-half)
}

func pow2(n int32) float32 { return math.Float32frombits(uint32(n+127) << 23) }

// ln computes ln x as n·ln 2 + ln(1+f) with √½ ≤ 1+f < √2. The assembly takes the same steps in the same order.
func ln(x float32) float32 {
	if !(0 < x && x <= math.MaxFloat32) {
		return float32(math.Log(float64(x))) // an infinity or NaN
	}
	var n float32
	if x < 0x1p-126 {
		x, n = x*0x1p23, -23
	}
	const sqrtHalfBits = 0x3f3504f3
	offset := int32(math.Float32bits(x)) - sqrtHalfBits
	n += float32(offset >> 23)
	f := math.Float32frombits(uint32(offset&(1<<23-1)+sqrtHalfBits)) - 1

	// With s = f/(2+f), ln(1+f) = 2s + 2s³/3 + 2s⁵/5 + …, and 2s = f - f²/2 + s·f²/2, whose largest term is exact.
	s := f / (f + 2)
	z := float32(s * s)
	p := float32(2.0 / 9)
	for _, c := range [...]float32{2.0 / 7, 2.0 / 5, 2.0 / 3} {
		p = float32(p*z) + c
	}
	halfSquare := float32(float32(f*f) * 0.5)
	small := float32(s*(float32(p*z)+halfSquare)) + float32(n*ln2Lo)
	return small - halfSquare + f + float32(n*ln2Hi)
}

// reciprocal models the chip's estimate of 1/x as a table indexed by 9 significant bits, with entries of 9 bits.
func reciprocal(x float32) float32 {
	return float32(math.Copysign(nineBits(1/midpoint(math.Abs(float64(x)), 9)), float64(x)))
}

// rsqrt models the chip's estimate of 1/√x as a table indexed by 8 significant bits, with entries of 9 bits.
func rsqrt(x float32) float32 {
	return float32(nineBits(1 / math.Sqrt(midpoint(float64(x), 8))))
}

// midpoint returns the middle of the interval of numbers that share the first significant bits of v.
func midpoint(v float64, significant int) float64 {
	if v == 0 || math.IsInf(v, 0) {
		return v
	}
	half := uint64(1) << (52 - significant)
	return math.Float64frombits(math.Float64bits(v)&^(half-1) | half)
}

// nineBits rounds v to 9 significant bits. No entry of either table is a tie.
func nineBits(v float64) float64 {
	if math.IsNaN(v) {
		return v
	}
	const half = 1 << (52 - 9)
	return math.Float64frombits((math.Float64bits(v) + half) &^ (2*half - 1))
}
