package num

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// LoadFloat returns the element at the start of b, which may have any type.
func LoadFloat(t Type, b []byte) float64 {
	switch t {
	case F16:
		return float64(loadF16(b))
	case BF16:
		return float64(math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16))
	case F32:
		return float64(loadF32(b))
	case F64:
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	case U64:
		return float64(binary.LittleEndian.Uint64(b))
	}
	return float64(LoadInt(t, b))
}

// LoadInt returns the integer at the start of b. A U64 above the range of int64 wraps.
func LoadInt(t Type, b []byte) int64 {
	v := int64(loadBits(t, b))
	if t.isSigned() {
		spare := 64 - rows[t].Bits
		return v << spare >> spare
	}
	return v
}

// StoreFloat rounds v once, to nearest even, and writes it as the float type t.
func StoreFloat(t Type, b []byte, v float64) {
	switch narrow := float32(v); {
	case t == F32:
		storeF32(b, narrow)
	case t == F16 && float64(narrow) == v:
		storeF16(b, narrow)
	default:
		storeBits(t, b, formats[t].round(v, Rint))
	}
}

// StoreInt writes the low bits of v as the integer type t.
func StoreInt(t Type, b []byte, v int64) { storeBits(t, b, uint64(v)) }

func loadBits(t Type, b []byte) uint64 {
	switch t.Size() {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	}
	return binary.LittleEndian.Uint64(b)
}

func storeBits(t Type, b []byte, v uint64) {
	switch t.Size() {
	case 1:
		b[0] = byte(v)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(v))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(v))
	default:
		binary.LittleEndian.PutUint64(b, v)
	}
}

// Hosts disagree on the sign and payload of a NaN, so only these are stored.
const (
	nanF16 = 0x7e00
	nanF32 = 0x7fc00000
)

func loadF16(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }

func loadF32(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }

func storeF16(b []byte, v float32) (finite bool) {
	h := float16.Fromfloat32(v)
	if h.IsNaN() {
		h = nanF16
	}
	binary.LittleEndian.PutUint16(b, h.Bits())
	return h.IsFinite()
}

func storeF32(b []byte, v float32) (finite bool) {
	bits := math.Float32bits(v)
	if v != v {
		bits = nanF32
	}
	binary.LittleEndian.PutUint32(b, bits)
	return bits<<1 < 0xff<<24
}

// loadLanes fills v from contiguous elements of F16 or F32.
func loadLanes(t Type, v []float32, b []byte) {
	for i := range v {
		if t == F16 {
			v[i] = loadF16(b[2*i:])
		} else {
			v[i] = loadF32(b[4*i:])
		}
	}
}

// storeLanes writes v as contiguous elements of F16 or F32.
func storeLanes(t Type, b []byte, v []float32) (finite bool) {
	finite = true
	for i, x := range v {
		if t == F16 {
			finite = storeF16(b[2*i:], x) && finite
		} else {
			finite = storeF32(b[4*i:], x) && finite
		}
	}
	return finite
}
