package tensor

import (
	"fmt"

	"github.com/aicoresim/aicoresim/internal/num"
)

// DType is the type of a tensor's elements. The zero value means "not given".
type DType uint8

// The element types.
const (
	Float16  = DType(num.F16)
	BFloat16 = DType(num.BF16)
	Float32  = DType(num.F32)
	Float64  = DType(num.F64)
	Int8     = DType(num.S8)
	Uint8    = DType(num.U8)
	Int16    = DType(num.S16)
	Uint16   = DType(num.U16)
	Int32    = DType(num.S32)
	Uint32   = DType(num.U32)
	Int64    = DType(num.S64)
	Uint64   = DType(num.U64)
	// Int4 is only a kernel's view of bytes. On the host, a tensor of Int8 holds two in each, the first in the low half.
	Int4 = DType(num.S4)
)

// ParseDType reads a type's name in any letter case. It knows the short forms (fp16, bf16, half, float) and the
// spellings of Ascend C (bfloat16_t), the profiler (DT_BF16), aclnn (ACL_FLOAT) and PyTorch (torch.float16).
func ParseDType(text string) (DType, error) {
	t, ok := num.ParseType(text)
	if !ok {
		return 0, fmt.Errorf("unknown element type %q: want %s", text, num.TypeNames())
	}
	return DType(t), nil
}

func findDType(match func(num.Row) bool) (DType, bool) {
	t, ok := num.FindType(match)
	return DType(t), ok
}

func (t DType) row() num.Row { return num.Type(t).Row() }

func (t DType) valid() bool { return num.Type(t).Valid() }

// Bits returns the bits of one element.
func (t DType) Bits() int { return t.row().Bits }

// Size returns the bytes that hold one element.
func (t DType) Size() int { return num.Type(t).Size() }

// Bytes returns the whole bytes that so many adjacent elements fill.
func (t DType) Bytes(elements int) int { return num.Type(t).Bytes(elements) }

// Elements returns how many elements some bytes hold.
func (t DType) Elements(bytes int) int { return 8 * bytes / t.Bytes(8) }

// IsFloat reports whether t is a floating-point type.
func (t DType) IsFloat() bool { return num.Type(t).IsFloat() }

func (t DType) isUnsigned() bool { return t.row().Min == 0 }

// String returns the name that NumPy and PyTorch use, such as "float16".
func (t DType) String() string {
	if !t.valid() {
		return fmt.Sprintf("DType(%d)", uint8(t))
	}
	return t.row().Name
}

// MarshalText writes the type's name, and nothing for the zero value.
func (t DType) MarshalText() ([]byte, error) {
	if t == 0 {
		return nil, nil
	}
	return []byte(t.String()), nil
}

// UnmarshalText reads what [ParseDType] reads, and empty text as the zero value.
func (t *DType) UnmarshalText(text []byte) (err error) {
	*t = 0
	if len(text) > 0 {
		*t, err = ParseDType(string(text))
	}
	return err
}

// Element is the set of Go types that stand for a [DType].
type Element interface {
	F16 | BF16 | float32 | float64 | int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | I4
}

// I4 stands for [Int4]. It has no values.
type I4 struct{ _ byte }

// DTypeOf returns the DType that T stands for.
func DTypeOf[T Element]() DType {
	switch any((*T)(nil)).(type) {
	case *F16:
		return Float16
	case *BF16:
		return BFloat16
	case *float32:
		return Float32
	case *float64:
		return Float64
	case *int8:
		return Int8
	case *uint8:
		return Uint8
	case *int16:
		return Int16
	case *uint16:
		return Uint16
	case *int32:
		return Int32
	case *uint32:
		return Uint32
	case *int64:
		return Int64
	case *I4:
		return Int4
	default:
		return Uint64
	}
}
