package kit

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// Floats lists the float types that a chip can have.
func Floats() []tensor.DType { return []tensor.DType{tensor.Float16, tensor.BFloat16, tensor.Float32} }

// FloatsOn lists the float types of one chip.
func FloatsOn(c *chip.Chip) []tensor.DType { return TypesOn(c, Floats()) }

// TypesOn lists those of some float types that a chip has.
func TypesOn(c *chip.Chip, dtypes []tensor.DType) []tensor.DType {
	return slices.DeleteFunc(slices.Clone(dtypes), func(t tensor.DType) bool { return t == tensor.BFloat16 && !c.BF16 })
}

// CheckFloats refuses a call unless the first of the named tensors has one of the chip's float types, and the others
// that are present have the same.
func CheckFloats(c *sim.TilingContext, status sim.Status, first string, others ...string) error {
	return CheckTypes(c, status, Floats(), first, others...)
}

// CheckTypes is [CheckFloats] for an operator that takes only some types.
func CheckTypes(c *sim.TilingContext, status sim.Status, dtypes []tensor.DType, first string, others ...string) error {
	dtype, valid := c.Tensors[first].DType(), TypesOn(c.Chip, dtypes)
	switch {
	case !slices.Contains(dtypes, dtype):
		return sim.Refuse(status, "%s is %s; it must be %s", first, dtype, anyOf(valid))
	case !slices.Contains(valid, dtype):
		return sim.Refuse(status, "%s is %s, which %s lacks; it must be %s", first, dtype, c.Chip.Name, anyOf(valid))
	}
	for _, name := range others {
		if t := c.Tensors[name]; t != nil && t.DType() != dtype {
			return sim.Refuse(status, "%s is %s; it must be %s, as %s is", name, t.DType(), dtype, first)
		}
	}
	return nil
}

// anyOf gives the form "float16, bfloat16 or float32".
func anyOf(dtypes []tensor.DType) string {
	switch len(dtypes) {
	case 1:
		return dtypes[0].String()
	case 2:
		return dtypes[0].String() + " or " + dtypes[1].String()
	}
	return dtypes[0].String() + ", " + anyOf(dtypes[1:])
}

// ForType picks the instance of a generic kernel for a type that has passed [CheckFloats].
func ForType[F any](dtype tensor.DType, half, bfloat16, float F) F {
	switch dtype {
	case tensor.Float16:
		return half
	case tensor.BFloat16:
		return bfloat16
	default:
		return float
	}
}

// IsFloat32 reports whether T is float32, and so needs no Cast.
func IsFloat32[T Element]() bool { return tensor.DTypeOf[T]() == tensor.Float32 }

// SaturatesFloat32 reports whether dtype is float32 on a chip where an overflow gives the largest finite value. That
// passes for a result in what follows, as an infinity would not.
func SaturatesFloat32(c *chip.Chip, dtype tensor.DType) bool {
	return dtype == tensor.Float32 && !c.InfNaN
}

// Wide returns the place for a float32 result that belongs in t: t itself if it is float32, and else spare.
func Wide[T Element](t LocalTensor[T], spare LocalTensor[float32]) LocalTensor[float32] {
	if IsFloat32[T]() {
		return ReinterpretCast[float32](t)
	}
	return spare
}

// Widen returns n elements of src as float32: src itself if it is, and else spare after a Cast.
func Widen[T Element](spare LocalTensor[float32], src LocalTensor[T], n int) LocalTensor[float32] {
	if !IsFloat32[T]() {
		Cast(spare, src, CAST_NONE, n)
	}
	return Wide(src, spare)
}

// Narrow rounds n elements of src, which came from [Wide], into dst, to nearest even. Float32 is there already.
func Narrow[T Element](k *Core, dst LocalTensor[T], src LocalTensor[float32], n int) {
	if !IsFloat32[T]() {
		Cast(dst, src, nearestEven[T](k.Chip()), n)
	}
}

// nearestEven is the mode in which the chip casts float32 to T to nearest, ties to even.
func nearestEven[T Element](c *chip.Chip) isa.RoundMode {
	if isa.SupportsCast(c, tensor.DTypeOf[T](), tensor.Float32, CAST_RINT) {
		return CAST_RINT
	}
	return CAST_NONE
}
