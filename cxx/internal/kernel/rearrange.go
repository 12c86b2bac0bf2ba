package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The calls that put elements in another order. The devkit describes each.

func (*Block) Brcb(dst, src devkit.View, times, dstBlkStride, dstRepStride int) {
	devkit.Brcb(dst, src, times, devkit.Stride(dstBlkStride, dstRepStride))
}

func (*Block) ByOffsets(op isa.Op, dst, src, offsets devkit.View, baseBytes int, extent devkit.Extent) {
	devkit.ByOffsets(op, dst, src, offsets, baseBytes, extent)
}

func (*Block) Gatherb(dst, src, offsets devkit.View, times, dstBlkStride, dstRepStride int) {
	devkit.Gatherb(dst, src, offsets, times, devkit.Stride(dstBlkStride, dstRepStride))
}

// GatherMask returns its count at once. The child calls AwaitGatherCount if the kernel comes to read it.
func (*Block) GatherMask(dst, src devkit.View, pattern devkit.GatherPattern, reduceMode bool, mask int,
	params devkit.GatherMaskParams) uint64 {
	return devkit.GatherMask(dst, src, pattern, reduceMode, mask, params).Peek().Bits(tensor.Uint64)
}

func (b *Block) AwaitGatherCount() {
	if !b.drops(isa.V) {
		b.core.AwaitGatherCount()
	}
}

func (*Block) Transpose(dst, src devkit.View) { devkit.Transpose(dst, src) }

func (*Block) TransDataTo5HD(dst, src [isa.FractalRows]devkit.View, params devkit.TransDataTo5HDParams) {
	devkit.TransDataTo5HD(dst, src, params)
}

func (*Block) Unmasked(op isa.Op, dst, src0, src1 devkit.View, times int) {
	devkit.Unmasked(op, dst, src0, src1, times)
}
