package num

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Type is an element type. The zero value is invalid.
type Type uint8

// The element types. Each has a row in the table below.
const (
	F16 Type = iota + 1
	BF16
	F32
	F64
	S8
	U8
	S16
	U16
	S32
	U32
	S64
	U64
	// S4 is packed two to a byte, the first in the low half. Only a kernel's tensors hold it.
	S4
	// NumTypes is above every Type, and so the length of a table by type.
	NumTypes
)

// A Row is all that is known of an element type.
type Row struct {
	// Name is NumPy's and PyTorch's, and Aliases are the other names that people write.
	Name    string
	Aliases []string
	// NPY is NumPy's descr without the byte order, and Safetensors the dtype of a safetensors header.
	NPY, Safetensors string
	Bits             int
	// Min and Max bound the finite values. For the 64-bit integers, Max is rounded up to a power of two.
	Min, Max float64

	kind   kind
	format format // of a float
}

type kind uint8

const (
	float kind = iota + 1
	signed
	unsigned
)

var rows = [NumTypes]Row{
	F16: {
		Name: "float16", Aliases: []string{"fp16", "f16", "half"}, NPY: "f2", Safetensors: "F16",
		Bits: 16, Min: -0x1.ffcp15, Max: 0x1.ffcp15, kind: float, format: format{expBits: 5, fracBits: 10},
	},
	BF16: {
		Name: "bfloat16", Aliases: []string{"bf16"}, NPY: "V2", Safetensors: "BF16",
		Bits: 16, Min: -0x1.fep127, Max: 0x1.fep127, kind: float, format: format{expBits: 8, fracBits: 7},
	},
	F32: {
		Name: "float32", Aliases: []string{"fp32", "f32", "float"}, NPY: "f4", Safetensors: "F32",
		Bits: 32, Min: -math.MaxFloat32, Max: math.MaxFloat32, kind: float, format: format{expBits: 8, fracBits: 23},
	},
	F64: {
		Name: "float64", Aliases: []string{"fp64", "f64", "double"}, NPY: "f8", Safetensors: "F64",
		Bits: 64, Min: -math.MaxFloat64, Max: math.MaxFloat64, kind: float, format: format{expBits: 11, fracBits: 52},
	},
	S8: {
		Name: "int8", Aliases: []string{"i8", "s8"}, NPY: "i1", Safetensors: "I8",
		Bits: 8, Min: math.MinInt8, Max: math.MaxInt8, kind: signed,
	},
	U8: {
		Name: "uint8", Aliases: []string{"u8"}, NPY: "u1", Safetensors: "U8",
		Bits: 8, Min: 0, Max: math.MaxUint8, kind: unsigned,
	},
	S16: {
		Name: "int16", Aliases: []string{"i16", "s16"}, NPY: "i2", Safetensors: "I16",
		Bits: 16, Min: math.MinInt16, Max: math.MaxInt16, kind: signed,
	},
	U16: {
		Name: "uint16", Aliases: []string{"u16"}, NPY: "u2", Safetensors: "U16",
		Bits: 16, Min: 0, Max: math.MaxUint16, kind: unsigned,
	},
	S32: {
		Name: "int32", Aliases: []string{"i32", "s32"}, NPY: "i4", Safetensors: "I32",
		Bits: 32, Min: math.MinInt32, Max: math.MaxInt32, kind: signed,
	},
	U32: {
		Name: "uint32", Aliases: []string{"u32"}, NPY: "u4", Safetensors: "U32",
		Bits: 32, Min: 0, Max: math.MaxUint32, kind: unsigned,
	},
	S64: {
		Name: "int64", Aliases: []string{"i64", "s64", "long"}, NPY: "i8", Safetensors: "I64",
		Bits: 64, Min: math.MinInt64, Max: math.MaxInt64, kind: signed,
	},
	U64: {
		Name: "uint64", Aliases: []string{"u64"}, NPY: "u8", Safetensors: "U64",
		Bits: 64, Min: 0, Max: math.MaxUint64, kind: unsigned,
	},
	S4: {Name: "int4", Aliases: []string{"i4", "s4", "int4b"}, Bits: 4, Min: -8, Max: 7, kind: signed},
}

// The columns that are read for every element. They cover all values of a Type, so a look-up needs no bounds check.
var (
	sizes   = column(func(r *Row) uint8 { return uint8((r.Bits + 7) / 8) })
	widths  = column(func(r *Row) uint8 { return uint8(r.Bits) })
	kinds   = column(func(r *Row) kind { return r.kind })
	formats = column(func(r *Row) format { return r.format })
)

func column[T any](cell func(*Row) T) (cells [1 << 8]T) {
	for t := range rows {
		cells[t] = cell(&rows[t])
	}
	return cells
}

// Valid reports whether t is one of the element types.
func (t Type) Valid() bool { return t != 0 && t < NumTypes }

// Row describes the type. It is empty for an invalid one.
func (t Type) Row() Row {
	if !t.Valid() {
		return Row{}
	}
	return rows[t]
}

// Size returns the bytes that hold one element.
func (t Type) Size() int { return int(sizes[t]) }

// Bytes returns the whole bytes that n adjacent elements fill.
func (t Type) Bytes(n int) int { return n * int(widths[t]) >> 3 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return kinds[t] == float }

func (t Type) isSigned() bool { return kinds[t] == signed }

// MaxFinite returns the largest finite value of t. For the 64-bit integers that is rounded up to a power of two.
func MaxFinite(t Type) float64 { return rows[t].Max }

func maxInt(t Type) uint64 {
	all := uint64(math.MaxUint64) >> (64 - rows[t].Bits)
	if t.isSigned() {
		return all >> 1
	}
	return all
}

// FindType returns the first type whose row matches.
func FindType(match func(Row) bool) (Type, bool) {
	for t := Type(1); t < NumTypes; t++ {
		if match(rows[t]) {
			return t, true
		}
	}
	return 0, false
}

// ParseType reads a name or an alias in any letter case, also as Ascend C (bfloat16_t), the profiler (DT_BF16),
// aclnn (ACL_FLOAT) and PyTorch (torch.float16) spell it.
func ParseType(text string) (Type, bool) {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "_t")
	for _, prefix := range []string{"dt_", "acl_", "torch."} {
		name = strings.TrimPrefix(name, prefix)
	}
	for t := Type(1); t < NumTypes; t++ {
		if rows[t].Name == name || slices.Contains(rows[t].Aliases, name) {
			return t, true
		}
	}
	return 0, false
}

// TypeNames words the choice of a host tensor's types for a message: each float, and the integers from narrowest to widest.
func TypeNames() string {
	bySize := slices.DeleteFunc(slices.Clone(rows[:]), func(r Row) bool { return r.Bits < 8 })
	slices.SortStableFunc(bySize, func(a, b Row) int { return a.Bits - b.Bits })
	names := map[kind][]string{}
	for _, r := range bySize {
		names[r.kind] = append(names[r.kind], r.Name)
	}
	span := func(k kind) string { return names[k][0] + " to " + names[k][len(names[k])-1] }
	return fmt.Sprintf("%s, %s or %s", strings.Join(names[float], ", "), span(signed), span(unsigned))
}
