package devkit

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Gather sets dst[i] to the element at byte baseBytes + offsets[i] of src.
func Gather(dst, src, offsets View, baseBytes, count int) {
	ByOffsets(isa.Gather, dst, src, offsets, baseBytes, Count(count))
}

// ByOffsets is Gather or Scatter over any extent. Each repeat has an offset for every lane, on or off.
func ByOffsets(op isa.Op, dst, src, offsets View, baseBytes int, e Extent) {
	k := dst.core
	in := Begin(op, dst, src, offsets)
	in.BaseBytes = baseBytes
	if e.repeat != nil {
		k.run(e)
		return
	}
	k.setStrides(Strides{}, Strides{}, Strides{})
	in.Mask = isa.Mask{Form: isa.MaskCounter, Count: e.count}
	if e.count > 0 && !isa.Has(k.Chip(), isa.RegisterLoops) {
		k.NeedsNormalMask(op.String())
		lastLanes := (e.count-1)%in.Lanes() + 1
		k.leaveMask(isa.Mask{Count: lastLanes}, in.Site)
	}
	k.Exec()
}

// Gatherb takes the blocks at byte offsets of src, eight a repeat. It resets the mask. A block stride of 0 acts as 1.
func Gatherb(dst, src, offsets View, repeatTimes int, dstStrides Strides) {
	k := dst.core
	in := Begin(isa.Gatherb, dst, src, offsets)
	k.turnOnEveryLane(in.Site)
	dstStrides.apply(&in.Dst, blocksPerRepeat)
	if in.Dst.BlkStride == 0 {
		in.Dst.BlkStride = 1
	}
	in.Mask, in.Repeat = isa.Mask{Form: isa.MaskCounter, Count: repeatTimes * in.Lanes()}, repeatTimes
	k.Exec()
}

// GatherMaskParams are the repeats of GatherMask. Strides count blocks.
type GatherMaskParams struct{ Src0BlockStride, RepeatTimes, Src0RepeatStride, Src1RepeatStride int }

// A GatherPattern picks the elements of GatherMask. Set one of its first two fields.
type GatherPattern struct {
	BuiltIn int
	Bits    View
	// IsShared says that a library means its bits for every repeat, so that a stride of 0 is no slip.
	IsShared bool
}

// GatherMask packs the elements that the pattern picks at the start of dst.
func GatherMask(dst, src View, pattern GatherPattern, reduceMode bool, mask int, p GatherMaskParams) GatherCount {
	k := dst.core
	in := Begin(isa.GatherMask, dst, src, pattern.Bits)
	in.Pattern = pattern.BuiltIn
	in.Repeat = p.RepeatTimes
	in.Src0.BlkStride = p.Src0BlockStride
	in.Src0.RepStride = p.Src0RepeatStride
	in.Src1.RepStride = p.Src1RepeatStride

	registerLoops := isa.Has(k.Chip(), isa.RegisterLoops)
	alwaysWhole := registerLoops && !pattern.Bits.IsSet() && src.dtype.Size() == 4
	switch {
	case !reduceMode || alwaysWhole:
		in.Mask = isa.Mask{Count: in.Lanes()}
	case isa.Has(k.Chip(), isa.GatherMaskPerRepeat):
		in.Mask = isa.Mask{Form: isa.MaskPerRepeat, Count: mask}
	default:
		in.Mask = isa.Mask{Form: isa.MaskCounter, Count: mask}
	}
	if !pattern.IsShared {
		k.checkGatherMaskFields(p)
	}
	k.Exec()

	if registerLoops {
		k.RestoreMask(in.Site)
	} else {
		k.leaveMask(bitsOf(mask), in.Site)
	}
	return GatherCount{k.scalarResult(tensor.Uint64)}
}

// checkGatherMaskFields warns of a field that is 0 where that changes the result.
func (k *Core) checkGatherMaskFields(p GatherMaskParams) {
	const call = "GatherMask"
	in := &k.instr
	passes := in.Passes()
	repeats := passes[0].Repeats + passes[1].Repeats
	lanes := passes[0].Lanes
	if passes[0].Repeats == 0 {
		lanes = passes[1].Lanes
	}
	// One pattern for all repeats is common. A buffer too short for a pattern each shows that this is meant.
	pattern := &in.Src1
	lastPattern := pattern.Addr + (repeats-1)*isa.RepeatBytes
	holdsMore := pattern.Buffer != nil && lastPattern < pattern.Buffer.Addr+pattern.Buffer.Bytes

	switch {
	case p == GatherMaskParams{} && in.Mask.Form != isa.MaskCounter:
		k.warnOfZero(call, "GatherMaskParams.RepeatTimes",
			"does nothing", "so are the strides, whose defaults in Ascend C are 1, 8 and 8")
	case p.Src0BlockStride == 0 && lanes*in.Src0.Type.Size() > isa.BlockBytes:
		k.warnOfZero(call, "GatherMaskParams.Src0BlockStride",
			"reads one block over and over", "Ascend C's default is 1")
	case p.Src0RepeatStride == 0 && repeats > 1:
		k.warnOfZero(call, "GatherMaskParams.Src0RepeatStride",
			"reads the same elements in every repeat", "Ascend C's default is 8")
	case p.Src1RepeatStride == 0 && repeats > 1 && holdsMore:
		k.warnOfZero(call, "GatherMaskParams.Src1RepeatStride",
			"uses the same pattern in every repeat", "Ascend C's default is 8")
	}
}

// A GatherCount is the number of elements that GatherMask kept, which is still in the vector unit.
type GatherCount struct{ count Scalar }

// Get makes the scalar unit wait for the vector unit, and returns the count.
func (g GatherCount) Get() Scalar {
	g.count.core.AwaitGatherCount()
	return g.count
}

// Peek returns the count without the wait, for a front end that must deliver it before the kernel asks.
func (g GatherCount) Peek() Scalar { return g.count }

// AwaitGatherCount is that wait alone.
func (k *Core) AwaitGatherCount() { k.Handshake(isa.V, isa.S, "GatherMask") }
