package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The vector unit's calls. The devkit describes each.

func (*Block) Unary(op isa.Op, dst, src devkit.View, extent devkit.Extent) {
	devkit.Unary(op, dst, src, extent)
}

func (*Block) Binary(op isa.Op, dst, src0, src1 devkit.View, extent devkit.Extent) {
	devkit.Binary(op, dst, src0, src1, extent)
}

func (*Block) WithScalar(op isa.Op, dst, src devkit.View, scalar devkit.Scalar, extent devkit.Extent) {
	devkit.WithScalar(op, dst, src, scalar, extent)
}

func (*Block) Duplicate(dst devkit.View, scalar devkit.Scalar, extent devkit.Extent) {
	devkit.Duplicate(dst, scalar, extent)
}

func (*Block) CreateVecIndex(dst devkit.View, first devkit.Scalar, extent devkit.Extent) {
	devkit.CreateVecIndex(dst, first, extent)
}

func (*Block) Cast(dst, src devkit.View, mode isa.RoundMode, extent devkit.Extent) {
	devkit.Cast(dst, src, mode, extent)
}

func (b *Block) SetDeqScale(scale devkit.Scalar) {
	if !b.drops(isa.V) {
		b.core.SetDeqScale(scale)
	}
}

func (*Block) Compare(dst, src0, src1 devkit.View, mode isa.CmpMode, extent devkit.Extent) {
	devkit.Compare(dst, src0, src1, mode, extent)
}

func (*Block) CompareScalar(dst, src devkit.View, scalar devkit.Scalar, mode isa.CmpMode, extent devkit.Extent) {
	devkit.CompareScalar(dst, src, scalar, mode, extent)
}

func (*Block) Select(dst, bits, src0, src1 devkit.View, mode isa.SelMode, extent devkit.Extent) {
	devkit.Select(dst, bits, src0, src1, mode, extent)
}

func (*Block) SelectScalar(dst, bits, src devkit.View, scalar devkit.Scalar, extent devkit.Extent) {
	devkit.SelectScalar(dst, bits, src, scalar, extent)
}

func (b *Block) SetMaskCount() {
	if !b.drops(isa.V) {
		b.core.SetMaskCount()
	}
}

func (b *Block) SetMaskNorm() {
	if !b.drops(isa.V) {
		b.core.SetMaskNorm()
	}
}

func (b *Block) ResetMask() {
	if !b.drops(isa.V) {
		b.core.ResetMask()
	}
}

func (b *Block) SetVectorMask(lanes int) {
	if !b.drops(isa.V) {
		b.core.SetVectorMask(lanes)
	}
}

func (b *Block) SetVectorMaskBits(high, low uint64) {
	if !b.drops(isa.V) {
		b.core.SetVectorMaskBits(high, low)
	}
}
