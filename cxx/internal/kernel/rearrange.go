package kernel

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The calls that put elements in another order. The devkit describes each.

func (*Block) Brcb(dst, src devkit.View, times, dstBlkStride, dstRepStride int) {
	devkit.Brcb(dst, src, times, devkit.Stride(dstBlkStride, dstRepStride))
}

func (*Block) Gather(dst, src, offsets devkit.View, baseBytes, count int) {
	devkit.Gather(dst, src, offsets, baseBytes, count)
}

// GatherRepeats is Gather with a mask. The instruction has a count, so repeats with gaps are one instruction each.
func (b *Block) GatherRepeats(dst, src, offsets devkit.View, baseBytes, dstRepStride int, extent devkit.Extent) {
	_, r := extent.Parts()
	if r.MaskBits != [2]uint64{} {
		b.core.Fail(diag.Parameter, "give a number of lanes", "aicoresim lacks Gather with a mask of bits")
	}
	lanes := isa.RepeatBytes / dst.DType().Size()
	if r.Mask >= lanes && dstRepStride*isa.BlockBytes == isa.RepeatBytes {
		devkit.Gather(dst, src, offsets, baseBytes, r.Times*lanes)
		return
	}
	for i := range r.Times {
		devkit.Gather(dst.AtBlock(i*dstRepStride), src, offsets.At(i*lanes), baseBytes, min(r.Mask, lanes))
	}
}

// GatherMask does not make the scalar unit wait for its count: most kernels never read it, and C++ does not tell.
func (*Block) GatherMask(dst, src devkit.View, pattern devkit.GatherPattern, reduceMode bool, mask int,
	params devkit.GatherMaskParams) uint64 {
	kept := devkit.GatherMask(dst, src, pattern, reduceMode, mask, params).Peek()
	return kept.Bits(tensor.Uint64)
}

func (*Block) Transpose(dst, src devkit.View) { devkit.Transpose(dst, src) }

func (*Block) TransDataTo5HD(dst, src [isa.FractalRows]devkit.View, params devkit.TransDataTo5HDParams) {
	devkit.TransDataTo5HD(dst, src, params)
}

func (*Block) Unmasked(op isa.Op, dst, src0, src1 devkit.View, times int) {
	devkit.Unmasked(op, dst, src0, src1, times)
}
