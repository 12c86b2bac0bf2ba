package tensor

import (
	"encoding/binary"

	"github.com/aicoresim/aicoresim/internal/num"
)

// F16 is an IEEE 754 binary16 number, Ascend C's half.
// It is a struct so that the constant 2 cannot be taken for the bits 0x0002.
type F16 struct{ bits uint16 }

// NewF16 rounds v to the nearest float16, ties to even.
func NewF16(v float32) F16 { return F16{narrow(num.F16, float64(v))} }

// Float32 returns the value, exactly.
func (h F16) Float32() float32 { return float32(widen(num.F16, h.bits)) }

// Bits returns the encoding.
func (h F16) Bits() uint16 { return h.bits }

// String returns the shortest decimal that reads back as h.
func (h F16) String() string { return formatFloat(Float16, widen(num.F16, h.bits)) }

// BF16 is a bfloat16 number: the upper half of a float32.
type BF16 struct{ bits uint16 }

// NewBF16 rounds v to the nearest bfloat16, ties to even.
func NewBF16(v float32) BF16 { return BF16{narrow(num.BF16, float64(v))} }

// Float32 returns the value, exactly.
func (h BF16) Float32() float32 { return float32(widen(num.BF16, h.bits)) }

// Bits returns the encoding.
func (h BF16) Bits() uint16 { return h.bits }

// String returns the shortest decimal that reads back as h.
func (h BF16) String() string { return formatFloat(BFloat16, widen(num.BF16, h.bits)) }

func narrow(t num.Type, v float64) uint16 {
	var b [2]byte
	num.StoreFloat(t, b[:], v)
	return binary.LittleEndian.Uint16(b[:])
}

func widen(t num.Type, bits uint16) float64 {
	var b [2]byte
	binary.LittleEndian.PutUint16(b[:], bits)
	return num.LoadFloat(t, b[:])
}
