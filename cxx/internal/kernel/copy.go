package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/nz"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The copies. The devkit describes each.

func (b *Block) DataCopyCount(dst, src devkit.View, count int) {
	if b.isTSCM(dst) {
		b.copyToTSCM(dst, src, func(dst, src devkit.View) { devkit.DataCopyCount(dst, src, count) })
		return
	}
	devkit.DataCopyCount(dst, src, count)
}

func (b *Block) DataCopy(dst, src devkit.View, params devkit.DataCopyParams) {
	if b.isTSCM(dst) {
		b.copyToTSCM(dst, src, func(dst, src devkit.View) { devkit.DataCopy(dst, src, params) })
		return
	}
	devkit.DataCopy(dst, src, params)
}

func (b *Block) DataCopyND2NZ(dst, src devkit.View, params isa.Nd2NzParams) {
	if b.isTSCM(dst) {
		b.copyToTSCM(dst, src, func(dst, src devkit.View) { nz.Copy(dst, src, new(params)) })
		return
	}
	nz.Copy(dst, src, &params)
}

func (*Block) DataCopyPad(dst, src devkit.View, params devkit.DataCopyExtParams, padding devkit.Padding) {
	if !padding.IsPad && padding.Left == 0 && padding.Right == 0 {
		padding = devkit.Padding{}
	}
	devkit.DataCopyPad(dst, src, params, padding)
}

func (b *Block) SetAtomicAdd(dtype tensor.DType) { b.core.SetAtomic(isa.AtomicAdd, dtype) }

func (b *Block) SetAtomicMax(dtype tensor.DType) { b.core.SetAtomic(isa.AtomicMax, dtype) }

func (b *Block) SetAtomicMin(dtype tensor.DType) { b.core.SetAtomic(isa.AtomicMin, dtype) }

func (b *Block) SetAtomicType(dtype tensor.DType) { b.core.SetAtomicType(dtype) }

func (b *Block) SetAtomicNone() { b.core.SetAtomicNone() }
