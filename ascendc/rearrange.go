package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// Brcb fills one block of dst from each element of src, eight a repeat. It always reads 8 * repeatTimes elements and
// writes as many blocks, and it resets the mask. On chips that do it in software, it writes to the library's scratch.
func Brcb[T Element](dst, src LocalTensor[T], repeatTimes int, dstStrides Strides) {
	devkit.Brcb(dst.view, src.view, repeatTimes, devkit.Strides(dstStrides))
}

// Gather sets dst[i] to the element at byte baseBytes + offsets[i] of src.
//
// Except on 310B, count must be below 256 repeats, the mask must be in normal mode, and the call leaves it as its last
// repeat had it. On 310B, an offset must be below 65536 elements of 8 or 16 bits.
func Gather[T Element](dst, src LocalTensor[T], offsets LocalTensor[uint32], baseBytes, count int) {
	devkit.Gather(dst.view, src.view, offsets.view, baseBytes, count)
}

// GatherByRepeat is [Gather] with a mask. Each repeat has an offset for every lane, on or off. Of the strides, only the
// destination's from repeat to repeat counts.
func GatherByRepeat[T Element](dst, src LocalTensor[T], offsets LocalTensor[uint32], baseBytes int, r Repeat) {
	devkit.ByOffsets(isa.Gather, dst.view, src.view, offsets.view, baseBytes, extentOf(&r))
}

// Gatherb sets each block of dst, eight a repeat, to the block at that byte offset of src. It resets the mask.
func Gatherb[T Element](dst, src LocalTensor[T], offsets LocalTensor[uint32], repeatTimes int, dstStrides Strides) {
	devkit.Gatherb(dst.view, src.view, offsets.view, repeatTimes, devkit.Strides(dstStrides))
}

// Scatter puts src[i] at byte baseBytes + offsets[i] of dst. The offsets must differ. A2 and A3 lack it.
func Scatter[T Element, E Extent](dst, src LocalTensor[T], offsets LocalTensor[uint32], baseBytes int, e E) {
	devkit.ByOffsets(isa.Scatter, dst.view, src.view, offsets.view, baseBytes, extentOf(&e))
}

// GatherMaskParams are the repeats of GatherMask. Strides count blocks. In Ascend C they start as 1, 8 and 8, so one
// that is 0 gets a warning where that changes the result.
type GatherMaskParams struct{ Src0BlockStride, RepeatTimes, Src0RepeatStride, Src1RepeatStride int }

// A GatherPattern picks elements: a tensor of bits, or 1 for the even lanes, 2 for the odd ones, 3 to 6 for one lane of
// every four, and 7 for all. The tensor is of uint16 for elements of 16 bits, and of uint32 for those of 32.
type GatherPattern interface {
	int | LocalTensor[uint8] | LocalTensor[uint16] | LocalTensor[uint32]
}

// GatherMask packs the elements that the pattern picks at the start of dst, and returns their number. With reduceMode,
// mask counts the elements of a repeat, or on 310P of all repeats; without it, repeats are whole. On 310B they
// are whole too when a built-in pattern picks elements of 32 bits.
//
// The scalar unit waits for the count only if the kernel asks for it. The call leaves the core's mask in normal mode,
// and except on 310B with the bits of mask.
func GatherMask[T Element, P GatherPattern](dst, src LocalTensor[T], pattern P, reduceMode bool, mask int, p GatherMaskParams) GatherCount {
	params := devkit.GatherMaskParams(p)
	return GatherCount{devkit.GatherMask(dst.view, src.view, patternOf(pattern), reduceMode, mask, params)}
}

// A GatherCount is the number of elements that GatherMask kept, which is still in the vector unit.
type GatherCount struct{ count devkit.GatherCount }

// Get makes the scalar unit wait for the vector unit, and returns the count.
func (g GatherCount) Get() Scalar { return Scalar(g.count.Get()) }

// Transpose transposes 16 x 16 contiguous elements of 16 bits. It may work in place.
func Transpose[T Element](dst, src LocalTensor[T]) { devkit.Transpose(dst.view, src.view) }

// TransDataTo5HDParams are the repeats of TransDataTo5HD.
type TransDataTo5HDParams struct {
	// The half of each block to use, for 8-bit elements.
	DstHighHalf, SrcHighHalf bool
	// RepeatTimes starts as 1 in Ascend C. 0 does nothing, and gets a warning.
	RepeatTimes int
	// Each repeat adds these blocks to every address. A single repeat adds them once, so give 0 then.
	DstRepStride, SrcRepStride int
}

// TransDataTo5HD transposes the matrix whose 16 rows are the blocks of srcList into the blocks of dstList.
func TransDataTo5HD[T Element](dstList, srcList [16]LocalTensor[T], p TransDataTo5HDParams) {
	devkit.TransDataTo5HD(viewsOf(dstList), viewsOf(srcList), devkit.TransDataTo5HDParams(p))
}
