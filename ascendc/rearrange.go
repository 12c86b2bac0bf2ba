package ascendc

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Brcb fills one block of dst from each element of src, eight a repeat. It always reads 8 * repeatTimes elements and
// writes as many blocks, and it resets the mask. On chips that do it in software, it writes to the library's scratch.
func Brcb[T Element](dst, src LocalTensor[T], repeatTimes int, dstStrides Strides) {
	brcb(dst.v, src.v, repeatTimes, dstStrides)
}

func brcb(dst, src view, repeatTimes int, dstStrides Strides) {
	k := vector(isa.Brcb, dst, src, view{})
	switch {
	case isa.Has(k.Chip(), isa.SoftwareBrcb):
		k.core.UseScratch("Brcb", k.in.Site)
		k.restoreMask(k.in.Site)
	case k.core.Mask.Counter:
		k.core.Mask = k.fullMask()
	default:
		k.restoreMask(k.in.Site)
	}
	dstStrides.apply(&k.in.Dst, isa.RepeatBytes/isa.BlockBytes)
	k.in.Repeat = repeatTimes
	k.core.Exec(&k.in)
}

// Gather sets dst[i] to the element at byte baseBytes + offsets[i] of src.
//
// Except on 310B, count must be below 256 repeats, the mask must be in normal mode, and the call leaves it as its last
// repeat had it. On 310B, an offset must be below 65536 elements of 8 or 16 bits.
func Gather[T Element](dst, src LocalTensor[T], offsets LocalTensor[uint32], baseBytes, count int) {
	gather(dst.v, src.v, offsets.v, baseBytes, count)
}

func gather(dst, src, offsets view, baseBytes, count int) {
	k := vector(isa.Gather, dst, src, offsets)
	in := &k.in
	in.BaseBytes, in.Mask = baseBytes, isa.Mask{Form: isa.MaskCounter, Count: count}
	if count > 0 && !isa.Has(k.Chip(), isa.RegisterLoops) {
		k.needsNormalMask("Gather")
		k.leaveMask(isa.Mask{Count: (count-1)%in.Lanes() + 1}, in.Site)
	}
	k.core.Exec(in)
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
	return k.gatherMask(reduceMode, mask, p)
}

func (k *Core) gatherMask(reduceMode bool, mask int, p GatherMaskParams) GatherCount {
	in, loops := &k.in, isa.Has(k.Chip(), isa.RegisterLoops)
	if loops && in.Src1.Buffer == nil && in.Src0.Type.Size() == 4 {
		reduceMode = false
	}
	in.Src0.BlkStride, in.Src0.RepStride, in.Src1.RepStride = p.Src0BlockStride, p.Src0RepeatStride, p.Src1RepeatStride
	in.Repeat, in.Mask = p.RepeatTimes, isa.Mask{Count: in.Lanes()}
	if reduceMode {
		in.Mask = isa.Mask{Form: isa.MaskCounter, Count: mask}
		if isa.Has(k.Chip(), isa.GatherMaskPerRepeat) {
			in.Mask.Form = isa.MaskPerRepeat
		}
	}
	k.checkGatherMaskFields(p)
	k.core.Exec(in)
	if loops {
		k.restoreMask(in.Site)
	} else {
		k.leaveMask(bitsOf(mask), in.Site)
	}
	return GatherCount{k.result(tensor.Uint64)}
}

func (k *Core) checkGatherMaskFields(p GatherMaskParams) {
	const call, defaultStride = "GatherMask", isa.RepeatBytes / isa.BlockBytes
	in, passes := &k.in, k.in.Passes()
	repeats, lanes := passes[0].Repeats+passes[1].Repeats, passes[0].Lanes
	if passes[0].Repeats == 0 {
		lanes = passes[1].Lanes
	}
	// One pattern for all repeats is common. A buffer too short for a pattern each shows that this is meant.
	pattern := &in.Src1
	holdsMore := pattern.Buffer != nil &&
		pattern.Addr+(repeats-1)*defaultStride*isa.BlockBytes < pattern.Buffer.Addr+pattern.Buffer.Bytes
	switch {
	case p == GatherMaskParams{} && in.Mask.Form != isa.MaskCounter:
		k.warnOfZero(call, "GatherMaskParams.RepeatTimes", "does nothing", "so are the strides, whose defaults in Ascend C are 1, 8 and 8")
	case p.Src0BlockStride == 0 && lanes*in.Src0.Type.Size() > isa.BlockBytes:
		k.warnOfZero(call, "GatherMaskParams.Src0BlockStride", "reads one block over and over", "Ascend C's default is 1")
	case p.Src0RepeatStride == 0 && repeats > 1:
		k.warnOfZero(call, "GatherMaskParams.Src0RepeatStride", "reads the same elements in every repeat", "Ascend C's default is 8")
	case p.Src1RepeatStride == 0 && repeats > 1 && holdsMore:
		k.warnOfZero(call, "GatherMaskParams.Src1RepeatStride", "uses the same pattern in every repeat", "Ascend C's default is 8")
	}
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
	// RepeatTimes starts as 1 in Ascend C. 0 does nothing, and gets a warning.
	RepeatTimes int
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
	k.transData(p)
}

func (k *Core) transData(p TransDataTo5HDParams) {
	in := &k.in
	if p.RepeatTimes == 0 {
		k.warnOfZero("TransDataTo5HD", "TransDataTo5HDParams.RepeatTimes", "does nothing", "Ascend C's default is 1")
	}
	in.Repeat, in.Dst.RepStride, in.Src0.RepStride = p.RepeatTimes, p.DstRepStride, p.SrcRepStride
	k.core.Exec(in)
}
