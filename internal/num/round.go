package num

import (
	"math"
	"math/bits"
)

// Round is a rounding mode.
type Round uint8

// The rounding modes of Cast.
const (
	Rint  Round = iota // to nearest, ties to even
	Away               // to nearest, ties away from 0
	Floor              // down
	Ceil               // up
	Trunc              // towards 0
	Odd                // towards 0, then the last bit is set if inexact
)

// exact is the number ±mant·2^exp. It holds any finite element of any type, so nothing is rounded twice.
type exact struct {
	neg  bool
	mant uint64
	exp  int
}

// exactFloat takes v apart. An infinity becomes ±2^1024, which overflows every type.
func exactFloat(v float64) exact {
	b := math.Float64bits(v)
	mant, biased := b&(1<<52-1), int(b>>52&0x7ff)
	if biased != 0 {
		mant |= 1 << 52
	}
	return exact{neg: math.Signbit(v), mant: mant, exp: max(biased, 1) - 1075}
}

func exactInt(t Type, v int64) exact {
	if v < 0 && t.isSigned() {
		return exact{neg: true, mant: -uint64(v)}
	}
	return exact{mant: uint64(v)}
}

// width returns the least w with |x| < 2^w, for an x other than 0.
func (x exact) width() int { return bits.Len64(x.mant) + x.exp }

// inUnits returns |x| as a whole number of units of 2^unit. The result must fit 64 bits.
func (x exact) inUnits(unit int, mode Round) uint64 {
	drop := unit - x.exp
	if drop <= 0 {
		return x.mant << -drop
	}
	const half = 1 << 63
	kept, rest := x.mant>>drop, min(x.mant, 1) // far below the unit, all that matters is whether anything is left
	if drop <= 64 {
		rest = x.mant << (64 - drop)
	}
	var up bool
	switch mode {
	case Rint:
		up = rest > half || rest == half && kept&1 == 1
	case Away:
		up = rest >= half
	case Floor:
		up = rest != 0 && x.neg
	case Ceil:
		up = rest != 0 && !x.neg
	case Odd:
		up = rest != 0 && kept&1 == 0
	}
	if up {
		kept++
	}
	return kept
}

// toInt rounds x to the integer type t, saturating, and returns its bits.
func (x exact) toInt(t Type, mode Round) uint64 {
	magnitude := uint64(math.MaxUint64)
	if x.width() <= 64 {
		magnitude = x.inUnits(0, mode)
	}
	switch {
	case !x.neg:
		return min(magnitude, maxInt(t))
	case t.isSigned():
		return -min(magnitude, maxInt(t)+1)
	}
	return 0
}

// format is the layout of a float type.
type format struct{ expBits, fracBits int }

func (f format) inf() uint64 { return (1<<f.expBits - 1) << f.fracBits }

func (f format) isFinite(bits uint64) bool { return bits&f.inf() != f.inf() }

// round returns the bits of v in this format.
func (f format) round(v float64, mode Round) uint64 {
	if math.IsNaN(v) {
		return f.inf() | 1<<(f.fracBits-1)
	}
	return f.encode(exactFloat(v), mode)
}

// encode returns the bits of x in this format. What is still too large after rounding is infinite in every mode.
func (f format) encode(x exact, mode Round) uint64 {
	var sign uint64
	if x.neg {
		sign = 1 << (f.expBits + f.fracBits)
	}
	if x.mant == 0 {
		return sign
	}
	minExp := 2 - 1<<(f.expBits-1)
	exp := max(x.width()-1, minExp)
	// The leading 1 of a normal number, and any carry from rounding, add themselves to the exponent field.
	return sign | min(uint64(exp-minExp)<<f.fracBits+x.inUnits(exp-f.fracBits, mode), f.inf())
}
