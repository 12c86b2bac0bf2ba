package devkit

import "github.com/aicoresim/aicoresim/isa"

const vecIndexCall = "CreateVecIndex"

// CreateVecIndex fills dst with first, first + 1, and so on. On most chips it is a library sequence: the scalar unit
// writes the first block, and each further block and repeat is an Adds on the one before.
func CreateVecIndex(dst View, first Scalar, e Extent) {
	k := dst.core
	in := beginWithScalar(isa.CreateVecIndex, dst, View{}, first)
	if isa.Has(k.Chip(), isa.RegisterLoops) || !isa.Supports(k.Chip(), isa.CreateVecIndex, dst.dtype) {
		k.run(e)
		return
	}
	x := vecIndex{
		dst:      dst,
		first:    k.scalarResult(dst.dtype),
		perBlock: isa.BlockBytes / dst.dtype.Size(),
		lanes:    in.Lanes(),
	}
	if e.repeat == nil {
		x.byCount(e.count)
	} else {
		x.byRepeat(e.repeat)
	}
}

// A vecIndex is one call of the library sequence.
type vecIndex struct {
	dst             View
	first           Scalar
	perBlock, lanes int
}

func (x vecIndex) byCount(count int) {
	k := x.dst.core
	k.setStrides(Strides{}, Strides{}, Strides{})
	k.instr.Mask = isa.Mask{Form: isa.MaskCounter, Count: count}
	if !x.writesAnything() {
		return
	}
	x.firstRepeat(isa.Mask{Count: min(count, x.lanes)}, 1)
	for done := x.lanes; done < count; done += x.lanes {
		x.step(x.dst.At(done), x.dst.At(done-x.lanes), x.lanes, Repeat{Mask: min(x.lanes, count-done)})
	}
}

func (x vecIndex) byRepeat(r *Repeat) {
	k := x.dst.core
	k.NeedsNormalMask(vecIndexCall)
	k.prepareRepeat(r)
	if !x.writesAnything() {
		return
	}
	mask, dst := k.instr.Mask, k.instr.Dst
	x.firstRepeat(mask, dst.BlkStride)
	strides := Stride(dst.BlkStride, dst.RepStride)
	each := Repeat{Mask: mask.Count, MaskBits: mask.Bits, Dst: strides, Src0: strides}
	pitch := dst.RepStride * x.perBlock
	for i := 1; i < r.Times; i++ {
		x.step(x.dst.At(i*pitch), x.dst.At((i-1)*pitch), x.lanes, each)
	}
}

// writesAnything first judges the call as the one instruction that it stands for.
func (x vecIndex) writesAnything() bool {
	k := x.dst.core
	in := &k.instr
	finding := in.Validate(k.Chip(), k.machine.ID.Kind)
	if finding != nil {
		finding.Site = in.Site
		finding.Instruction = in.Op.String()
		k.machine.Fail(*finding)
	}
	passes := in.Passes()
	return passes[0].Repeats+passes[1].Repeats > 0
}

// firstRepeat has the scalar unit write the first block, or under a bitwise mask every lane that is on.
func (x vecIndex) firstRepeat(mask isa.Mask, blkStride int) {
	place := func(lane int) View { return x.dst.At(lane/x.perBlock*blkStride*x.perBlock + lane%x.perBlock) }
	byScalar := min(mask.Count, x.perBlock)
	if mask.Form == isa.MaskBitwise {
		byScalar = x.lanes
	}
	for lane := range byScalar {
		if mask.On(lane) {
			place(lane).SetValue(x.first.Add(Int(int64(lane))))
		}
	}
	x.dst.core.Handshake(isa.S, isa.V, vecIndexCall)
	for done := byScalar; done < mask.Count; done += x.perBlock {
		x.step(place(done), place(done-x.perBlock), x.perBlock, Repeat{Mask: min(x.perBlock, mask.Count-done)})
	}
}

// step sets one repeat of dst to src + distance.
func (x vecIndex) step(dst, src View, distance int, r Repeat) {
	k := x.dst.core
	k.NeedsNormalMask(vecIndexCall)
	r.Times = 1
	WithScalar(isa.Adds, dst, src, Int(int64(distance)), Repeats(&r))
	k.machine.PipeBarrier(isa.V, vecIndexCall, k.instr.Site)
}
