package tensor

import (
	"fmt"
	"math"
	"slices"
	"strings"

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
)

type dtypeInfo struct {
	name        string
	aliases     []string
	npy         string  // NumPy's descr, without the byte order
	safetensors string  // the dtype of a safetensors header
	min, max    float64 // the finite range
}

const (
	maxFloat16  = 0x1.ffcp15
	maxBFloat16 = 0x1.fep127
)

var dtypes = [...]dtypeInfo{
	Float16:  {"float16", []string{"fp16", "f16", "half"}, "f2", "F16", -maxFloat16, maxFloat16},
	BFloat16: {"bfloat16", []string{"bf16"}, "V2", "BF16", -maxBFloat16, maxBFloat16},
	Float32:  {"float32", []string{"fp32", "f32", "float"}, "f4", "F32", -math.MaxFloat32, math.MaxFloat32},
	Float64:  {"float64", []string{"fp64", "f64", "double"}, "f8", "F64", -math.MaxFloat64, math.MaxFloat64},
	Int8:     {"int8", []string{"i8", "s8"}, "i1", "I8", math.MinInt8, math.MaxInt8},
	Uint8:    {"uint8", []string{"u8"}, "u1", "U8", 0, math.MaxUint8},
	Int16:    {"int16", []string{"i16", "s16"}, "i2", "I16", math.MinInt16, math.MaxInt16},
	Uint16:   {"uint16", []string{"u16"}, "u2", "U16", 0, math.MaxUint16},
	Int32:    {"int32", []string{"i32", "s32"}, "i4", "I32", math.MinInt32, math.MaxInt32},
	Uint32:   {"uint32", []string{"u32"}, "u4", "U32", 0, math.MaxUint32},
	Int64:    {"int64", []string{"i64", "s64", "long"}, "i8", "I64", math.MinInt64, math.MaxInt64},
	Uint64:   {"uint64", []string{"u64"}, "u8", "U64", 0, math.MaxUint64},
}

// findDType returns the first type whose row matches.
func findDType(match func(dtypeInfo) bool) (DType, bool) {
	i := slices.IndexFunc(dtypes[Float16:], match)
	return Float16 + DType(i), i >= 0
}

// ParseDType reads a type's name in any letter case. It knows the short forms (fp16, bf16, half, float) and the
// spellings of Ascend C (bfloat16_t), the profiler (DT_BF16), aclnn (ACL_FLOAT) and PyTorch (torch.float16).
func ParseDType(text string) (DType, error) {
	name := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "_t")
	for _, prefix := range []string{"dt_", "acl_", "torch."} {
		name = strings.TrimPrefix(name, prefix)
	}
	t, ok := findDType(func(d dtypeInfo) bool { return d.name == name || slices.Contains(d.aliases, name) })
	if !ok {
		return 0, fmt.Errorf("unknown element type %q: want %s", text, dtypeNames)
	}
	return t, nil
}

const dtypeNames = "float16, bfloat16, float32, float64, int8 to int64 or uint8 to uint64"

func (t DType) valid() bool { return t >= Float16 && t <= Uint64 }

// Size returns the bytes of one element.
func (t DType) Size() int { return num.Type(t).Size() }

// IsFloat reports whether t is a floating-point type.
func (t DType) IsFloat() bool { return t.valid() && num.Type(t).IsFloat() }

func (t DType) isUnsigned() bool { return dtypes[t].min == 0 }

// String returns the name that NumPy and PyTorch use, such as "float16".
func (t DType) String() string {
	if !t.valid() {
		return fmt.Sprintf("DType(%d)", uint8(t))
	}
	return dtypes[t].name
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
	F16 | BF16 | float32 | float64 | int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64
}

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
	default:
		return Uint64
	}
}
