package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The calls that set or read a register of the vector unit, and those that depend on one. The devkit describes each.

func (b *Block) SetDeqScaleOffset(dequant devkit.Dequant) {
	if !b.drops(isa.V) {
		b.core.SetDeqScaleOffset(dequant)
	}
}

func (*Block) SetDeqScaleVector(table devkit.View, lanes [isa.DequantLanes]devkit.Dequant) {
	devkit.SetDeqScaleVector(table, lanes)
}

func (*Block) CastDequant(dst, src devkit.View, byLane, highHalf bool, extent devkit.Extent) {
	devkit.CastDequant(dst, src, byLane, highHalf, extent)
}

func (*Block) AddDeqRelu(dst, src0, src1 devkit.View, extent devkit.Extent) {
	devkit.AddDeqRelu(dst, src0, src1, extent)
}

func (b *Block) SetPadValue(value devkit.Scalar, dtype tensor.DType) {
	b.core.SetPadValue(value, dtype)
}

func (b *Block) SetOverflow(infNaN bool) { b.core.SetOverflow(infNaN) }

func (b *Block) AccVal(dtype tensor.DType) uint64 {
	if b.drops(isa.V) {
		return 0
	}
	return b.deliver(b.core.AccVal(dtype), dtype)
}

// An Extreme is the bits of a value, and its index.
type Extreme struct{ Bits, Index uint64 }

func (b *Block) ReduceExtreme(dtype tensor.DType, indexed bool) Extreme {
	if b.drops(isa.V) {
		return Extreme{}
	}
	value, index := b.core.Extreme(dtype, indexed)
	return Extreme{b.deliver(value, dtype), index.Bits(tensor.Uint64)}
}

func (*Block) SetCmpMask(src devkit.View) { devkit.SetCmpMask(src) }

func (*Block) GetCmpMask(dst devkit.View) { devkit.GetCmpMask(dst) }

func (*Block) CompareToRegister(src0, src1 devkit.View, mode isa.CmpMode, extent devkit.Extent) {
	devkit.CompareToRegister(src0, src1, mode, repeatOf(extent))
}

func (*Block) SelectByRegister(dst, src0, src1 devkit.View, mode isa.SelMode, extent devkit.Extent) {
	devkit.SelectByRegister(dst, src0, src1, mode, repeatOf(extent))
}

func (*Block) SelectScalarByRegister(dst, bits, src devkit.View, extent devkit.Extent) {
	devkit.SelectScalarByRegister(dst, bits, src, repeatOf(extent))
}

// repeatOf is for the calls that have no form with a count.
func repeatOf(extent devkit.Extent) devkit.Repeat {
	_, repeat := extent.Parts()
	return *repeat
}
