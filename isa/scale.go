package isa

import "math"

// A Scale says how Fixpipe quantises a column.
//
//	bits 13 to 31  the factor: a float32, of whose fraction 10 bits count
//	bits 32 to 35  one less than the bits by which an int32 is first shifted right, and then saturated to 16 bits
//	bit  36        whether it is
//	bits 37 to 45  a signed offset, which is added to an 8-bit result after rounding
//	bit  46        whether that result saturates as int8, and not as uint8
type Scale uint64

// ScaleBytes is the size of a [Scale] in memory.
const ScaleBytes = 8

// NewScale makes a scale without a shift. The offset is -256 to 255.
func NewScale(factor float32, offset int, signed bool) Scale {
	s := Scale(math.Float32bits(factor)) | Scale(offset)&0x1ff<<37
	if signed {
		s |= 1 << 46
	}
	return s
}

// Factor is what a value is multiplied by.
func (s Scale) Factor() float32 { return math.Float32frombits(uint32(s) &^ (1<<13 - 1)) }

// Shift is the bits by which an int32 is shifted first, or 0.
func (s Scale) Shift() int { return int(s>>36&1) * int(s>>32&0xf+1) }

// Offset is what is added to an 8-bit result.
func (s Scale) Offset() int { return int(int64(s) << (63 - 45) >> (64 - 9)) }

// Signed reports whether an 8-bit result is an int8.
func (s Scale) Signed() bool { return s>>46&1 == 1 }

// isOrdinary reports whether the factor is 0 or a normal number.
func (s Scale) isOrdinary() bool {
	exponent := s >> 23 & 0xff
	return exponent != 0xff && (exponent != 0 || uint32(s)<<1 == 0)
}
