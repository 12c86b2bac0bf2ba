package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Brcb fills one block of dst from each element of src, eight a repeat. It always reads 8 * repeatTimes elements and
// writes as many blocks. On chips that do it in software, it writes to the library's scratch.
func Brcb[T Element](dst, src LocalTensor[T], repeatTimes int, dstStrides Strides) {
	k := vector(isa.Brcb, dst.v, src.v, view{})
	if isa.Has(k.Chip(), isa.SoftwareBrcb) {
		k.core.UseScratch("Brcb", k.in.Site)
	}
	dstStrides.apply(&k.in.Dst, isa.RepeatBytes/isa.BlockBytes)
	k.in.Repeat = repeatTimes
	k.core.Exec(&k.in)
}

// Gather sets dst[i] to the element at byte baseBytes + offsets[i] of src.
func Gather[T Element](dst, src LocalTensor[T], offsets LocalTensor[uint32], baseBytes, count int) {
	k := vector(isa.Gather, dst.v, src.v, offsets.v)
	k.in.BaseBytes, k.in.Mask = baseBytes, isa.Mask{Form: isa.MaskCounter, Count: count}
	k.core.Exec(&k.in)
}

// GatherMaskParams are the repeats of GatherMask. Strides count blocks.
type GatherMaskParams struct{ Src0BlockStride, RepeatTimes, Src0RepeatStride, Src1RepeatStride int }

// A GatherPattern picks elements: a tensor of bits, or 1 for the even lanes, 2 for the odd ones, 3 to 6 for one lane of
// every four, and 7 for all.
type GatherPattern interface {
	int | LocalTensor[uint8] | LocalTensor[uint16] | LocalTensor[uint32]
}

// GatherMask packs the elements that the pattern picks at the start of dst, and returns their number. With reduceMode,
// mask counts the elements of a repeat, or on 310P of all repeats; without it, repeats are whole.
//
// The scalar unit waits for the count only if the kernel asks for it.
func GatherMask[T Element, P GatherPattern](dst, src LocalTensor[T], pattern P, reduceMode bool, mask int, p GatherMaskParams) GatherCount {
	k := vector(isa.GatherMask, dst.v, src.v, view{})
	in := &k.in
	switch pattern := any(pattern).(type) {
	case int:
		in.Pattern = pattern
	case LocalTensor[uint8]:
		in.Src1 = pattern.v.operand()
	case LocalTensor[uint16]:
		in.Src1 = pattern.v.operand()
	case LocalTensor[uint32]:
		in.Src1 = pattern.v.operand()
	}
	in.Src0.BlkStride, in.Src0.RepStride, in.Src1.RepStride = p.Src0BlockStride, p.Src0RepeatStride, p.Src1RepeatStride
	in.Repeat, in.Mask = p.RepeatTimes, isa.Mask{Count: in.Lanes()}
	if reduceMode {
		in.Mask = isa.Mask{Form: isa.MaskCounter, Count: mask}
		if isa.Has(k.Chip(), isa.GatherMaskPerRepeat) {
			in.Mask.Form = isa.MaskPerRepeat
		}
	}
	k.core.Exec(in)
	k.restoreMask(in.Site)
	return GatherCount{k.result(tensor.Uint64)}
}

// A GatherCount is the number of elements that GatherMask kept, which is still in the vector unit.
type GatherCount struct{ count Scalar }

// Get makes the scalar unit wait for the vector unit, and returns the count.
func (g GatherCount) Get() Scalar {
	c := g.count.k.core
	c.Handshake(isa.V, isa.S, "GatherMask", c.Here())
	return g.count
}

// Transpose transposes 16 x 16 contiguous elements of 16 bits. It may work in place.
func Transpose[T Element](dst, src LocalTensor[T]) {
	k := vector(isa.Transpose, dst.v, src.v, view{})
	k.core.Exec(&k.in)
}

// TransDataTo5HDParams are the repeats of TransDataTo5HD.
type TransDataTo5HDParams struct {
	// The half of each block to use, for 8-bit elements.
	DstHighHalf, SrcHighHalf bool
	RepeatTimes              int
	// Each repeat adds these blocks to every address. A single repeat adds them once, so give 0 then.
	DstRepStride, SrcRepStride int
}

// TransDataTo5HD transposes the matrix whose 16 rows are the blocks of srcList into the blocks of dstList.
func TransDataTo5HD[T Element](dstList, srcList [16]LocalTensor[T], p TransDataTo5HDParams) {
	k := vector(isa.TransDataTo5HD, dstList[0].v, srcList[0].v, view{})
	in := &k.in
	in.Trans = &isa.TransLists{DstHighHalf: p.DstHighHalf, SrcHighHalf: p.SrcHighHalf}
	for i := range dstList {
		in.Trans.Dst[i], in.Trans.Src[i] = dstList[i].v.operand(), srcList[i].v.operand()
		if dstList[i].v.k == nil || srcList[i].v.k == nil {
			k.fail(diag.Parameter, "", "TransDataTo5HD: entry %d of a list is not set", i)
		}
	}
	in.Repeat, in.Dst.RepStride, in.Src0.RepStride = p.RepeatTimes, p.DstRepStride, p.SrcRepStride
	k.core.Exec(in)
}
