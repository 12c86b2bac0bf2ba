package devkit

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// registers are those that one call sets and a later one reads. A kernel finds in them what an earlier one left, so
// each knows whether this one has set it.
type registers struct {
	deq deqRegister
	// pad is the bits that DataCopyPad pads with, and sum the accumulator's.
	pad, sum element
	// cmpMask is the first bytes of the compare register. The machine has all of it.
	cmpMask element
	// merged is the last merge.
	merged *isa.MergeLists
}

// An element is a value in a register, which keeps its bits but not its type. Its dtype is 0 while it was never set.
type element struct {
	value Scalar
	dtype tensor.DType
}

// as reads the bits as another type.
func (e element) as(k *Core, dtype tensor.DType) Scalar {
	return k.ScalarFromBits(dtype, e.value.Bits(e.dtype), e.value.doubt)
}

// SetPadValue sets what DataCopyPad pads with while IsPad is off. One with IsPad on sets it anew.
func (k *Core) SetPadValue(value Scalar, dtype tensor.DType) {
	k.needsFeature(isa.PadRegister)
	k.ChargeScalar(1)
	k.registers.pad = element{value, dtype}
}

// withPadRegister gives a load the padding that it has after SetPadValue.
func (k *Core) withPadRegister(padding Padding, dtype tensor.DType) Padding {
	switch {
	case padding.IsPad:
		k.registers.pad = element{padding.Value, dtype}
	case padding.Left|padding.Right != 0:
		padding.IsPad, padding.Value = true, k.registers.pad.as(k, dtype)
	}
	return padding
}

// SetOverflow chooses between Inf and NaN, and saturation, for the rest of the kernel.
func (k *Core) SetOverflow(infNaN bool) {
	k.needsFeature(isa.OverflowSwitch)
	k.ChargeScalar(1)
	k.machine.SetOverflow(infNaN)
}

// AccVal is GetReduceRepeatSumSpr: the bits of the last [Core.Accumulate], as that type. ReduceSum has waited for them.
func (k *Core) AccVal(dtype tensor.DType) Scalar {
	const call = "GetReduceRepeatSumSpr"
	k.Needs(call, func(c *chip.Chip) bool { return isa.Supports(c, isa.ReduceSum, tensor.Float32) })
	sum := k.registers.sum
	switch {
	case sum.dtype == 0:
		k.Fail(diag.Parameter, "call ReduceSum with a count first; no other reduction writes it",
			"%s reads an accumulator that its kernel never wrote", call)
	case dtype.IsFloat() && dtype != sum.dtype:
		k.Fail(diag.Parameter, "", "%s reads a sum of %s as %s", call, sum.dtype, dtype)
	}
	k.ChargeScalar(1)
	return sum.as(k, dtype)
}

// Extreme is GetReduceRepeatMaxMinSpr: it waits for pipe V, and gives the winner of all the repeats of the last
// WholeReduceMax or WholeReduceMin. The index counts from the start of its source.
func (k *Core) Extreme(dtype tensor.DType, indexed bool) (value, index Scalar) {
	const call = "GetReduceRepeatMaxMinSpr"
	k.needsFeature(isa.ExtremeRegister)
	if indexed {
		k.needsFeature(isa.ExtremeIndex)
	}
	e, ok := k.machine.Extreme()
	switch {
	case !ok:
		k.Fail(diag.Parameter, "call it after a WholeReduceMax or WholeReduceMin with a mask, over contiguous repeats",
			"%s reads a register that no reduction has defined: strides and counter mode leave it arbitrary", call)
	case e.Type != 0 && e.Type != dtype:
		k.Fail(diag.Parameter, "", "%s reads a value of %s as %s", call, e.Type, dtype)
	}
	k.Handshake(isa.V, isa.S, call)
	return Scalar{core: k, float: e.Value, isFloat: true, doubt: e.Doubt}, Scalar{core: k, integer: int64(e.Index), doubt: e.Doubt}
}
