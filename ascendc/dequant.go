package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit"

// SetDeqScaleOffset is SetDeqScale for [CastDequant] from int16: every lane is multiplied by scale, of which 10 bits of
// fraction count, and gets offset, of -256 to 255, added. signMode saturates to int8, and otherwise to uint8.
func SetDeqScaleOffset[S ScalarArg](k *Core, scale S, offset int, signMode bool) {
	k.kit().SetDeqScaleOffset(devkit.Dequant{Scale: scalarOf(scale), Offset: offset, SignMode: signMode})
}

// VdeqInfo has the arguments of [SetDeqScaleOffset] for each of the 16 lanes of a block.
type VdeqInfo struct {
	Scale    [16]float32
	Offset   [16]int
	SignMode [16]bool
}

// SetDeqScaleVector is SetDeqScale for [CastDequant] with isVecDeq. The scalar unit writes the 16 elements of vdeq.
func SetDeqScaleVector(vdeq LocalTensor[uint64], info VdeqInfo) {
	devkit.SetDeqScaleVector(vdeq.view, info.kit())
}

// CastDequant takes each block of int16 to 16 bytes: the upper ones of a block of dst with halfBlock, and else the lower.
// isVecDeq goes with [SetDeqScaleVector], and otherwise [SetDeqScaleOffset]. From int32 to half it is [Cast].
func CastDequant[T, U Element, E Extent](dst LocalTensor[T], src LocalTensor[U], isVecDeq, halfBlock bool, e E) {
	devkit.CastDequant(dst.view, src.view, isVecDeq, halfBlock, extentOf(&e))
}

// AddDeqRelu sets dst to the larger of 0 and (src0 + src1) times the scale of [SetDeqScale]. On A2 and A3 it is a library
// sequence, which overwrites both sources and the library's scratch.
func AddDeqRelu[E Extent](dst LocalTensor[Half], src0, src1 LocalTensor[int32], e E) {
	devkit.AddDeqRelu(dst.view, src0.view, src1.view, extentOf(&e))
}
