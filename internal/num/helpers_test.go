package num

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	inf     = math.Inf(1)
	nan     = math.NaN()
	negZero = math.Copysign(0, -1)

	typeNames = map[Type]string{F16: "F16", BF16: "BF16", F32: "F32", F64: "F64", S8: "S8", S32: "S32"}
	opNames   = [...]string{
		"Add", "Sub", "Mul", "Div", "Max", "Min", "LeakyRelu", "MulAddDst", "FusedMulAdd",
		"Exp", "Ln", "Sqrt", "Abs", "Relu", "Reciprocal", "Rsqrt", "Move",
	}
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func store(t Type, b []byte, v float64) {
	if t.IsFloat() {
		StoreFloat(t, b, v)
	} else {
		StoreInt(t, b, int64(v))
	}
}

// encode returns the values as t, padded with zeros to whole blocks.
func encode(t Type, values ...float64) []byte {
	b := make([]byte, ceilDiv(len(values)*t.Size(), blockBytes)*blockBytes)
	for i, v := range values {
		store(t, b[i*t.Size():], v)
	}
	return b
}

func decode(t Type, b []byte, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = LoadFloat(t, b[i*t.Size():])
	}
	return values
}

// every16 returns all 65536 bit patterns.
func every16() []byte {
	var b []byte
	for i := range 1 << 16 {
		b = binary.LittleEndian.AppendUint16(b, uint16(i))
	}
	return b
}

// sweep32 returns every step-th 32-bit pattern, padded with zeros to whole blocks.
func sweep32(step uint64) []byte {
	var b []byte
	for i := uint64(0); i < 1<<32; i += step {
		b = binary.LittleEndian.AppendUint32(b, uint32(i))
	}
	return append(b, make([]byte, -len(b)&(blockBytes-1))...)
}

// noise returns elements of a float type, of which none, a few or many are special values or arbitrary bits.
func noise(r *rand.Rand, t Type, bytes int) []byte {
	b, oddShare := make([]byte, bytes), pick(r, 0, 0.005, 0.5)
	specials := []float64{0, 0, 1, inf, nan, MaxFinite(t), 0x1p-24, 0x1p-149, 88.7, 100}
	for at := 0; at < bytes; at += t.Size() {
		switch {
		case r.Float64() >= oddShare:
			StoreFloat(t, b[at:], 4*r.NormFloat64())
		case r.IntN(2) == 0:
			storeBits(t, b[at:], r.Uint64())
		default:
			StoreFloat(t, b[at:], pick(r, 1.0, -1)*pick(r, specials...))
		}
	}
	return b
}

// someBits returns those of a repeat, of which few, half or most are set, and that of the last of n lanes.
func someBits(r *rand.Rand, n int) []byte {
	bits, share := make([]byte, repeatBytes/8), pick(r, 0.05, 0.5, 0.95)
	for lane := range repeatBytes {
		if r.Float64() < share || lane == n-1 {
			bits[lane/8] |= 1 << (lane % 8)
		}
	}
	return bits
}

func contiguous(b []byte) Operand { return Operand{b, blockBytes, repeatBytes} }

// mapped applies an operation with one source to every element of src.
func mapped(op Op, t Type, src []byte) []byte {
	dst := make([]byte, len(src))
	Apply(op, t, Walk{1, len(src) / t.Size()}, contiguous(dst), contiguous(src), Operand{})
	return dst
}

// requireSameBits names the first element that differs, where testify would print both slices.
func requireSameBits(t *testing.T, typ Type, want, got []byte, context ...any) {
	t.Helper()
	if slices.Equal(want, got) {
		return
	}
	require.Len(t, got, len(want))
	for at := 0; ; at += typ.Size() {
		if w, g := loadBits(typ, want[at:]), loadBits(typ, got[at:]); w != g {
			require.Failf(t, "bits differ", "element %d: want %#x, got %#x %v", at/typ.Size(), w, g, context)
		}
	}
}
