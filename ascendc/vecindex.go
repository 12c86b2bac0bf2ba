package ascendc

import "github.com/aicoresim/aicoresim/isa"

// CreateVecIndex fills dst with first, first + 1, and so on.
//
// Except on 310B it is a library sequence, which needs the mask in normal mode: the scalar unit writes the first block,
// and each further block and repeat is an Adds on the one before.
func CreateVecIndex[T Element, S ScalarArg, E Extent](dst LocalTensor[T], first S, e E) {
	k := withScalar(isa.CreateVecIndex, dst.v, view{}, scalarOf(first))
	if isa.Has(k.Chip(), isa.RegisterLoops) || !isa.Supports(k.Chip(), isa.CreateVecIndex, dst.v.dtype) {
		run(k, e)
		return
	}
	x := vecIndex{dst: dst.v, first: k.result(dst.v.dtype), perBlock: isa.BlockBytes / dst.v.dtype.Size(), lanes: k.in.Lanes()}
	switch e := any(e).(type) {
	case int:
		x.byCount(e)
	case Repeat:
		x.byRepeat(e)
	}
}

// A vecIndex is one call of the library sequence.
type vecIndex struct {
	dst             view
	first           Scalar
	perBlock, lanes int
}

func (x vecIndex) byCount(n int) {
	k := x.dst.k
	k.setStrides(Strides{}, Strides{}, Strides{})
	k.in.Mask = isa.Mask{Form: isa.MaskCounter, Count: n}
	if !x.writesAnything() {
		return
	}
	x.firstRepeat(isa.Mask{Count: min(n, x.lanes)}, 1)
	for done := x.lanes; done < n; done += x.lanes {
		x.step(x.dst.at(done), x.dst.at(done-x.lanes), x.lanes, Repeat{Mask: min(x.lanes, n-done)})
	}
}

func (x vecIndex) byRepeat(r Repeat) {
	k := x.dst.k
	k.needsNormalMask("CreateVecIndex")
	k.prepareRepeat(&r)
	if !x.writesAnything() {
		return
	}
	mask, dst := k.in.Mask, k.in.Dst
	x.firstRepeat(mask, dst.BlkStride)
	strides, pitch := Stride(dst.BlkStride, dst.RepStride), dst.RepStride*x.perBlock
	for i := 1; i < r.Times; i++ {
		x.step(x.dst.at(i*pitch), x.dst.at((i-1)*pitch), x.lanes, Repeat{Mask: mask.Count, MaskBits: mask.Bits, Dst: strides, Src0: strides})
	}
}

// writesAnything first judges the call as the one instruction that it stands for.
func (x vecIndex) writesAnything() bool {
	k := x.dst.k
	if f := k.in.Validate(k.Chip(), k.core.ID.Kind); f != nil {
		f.Site, f.Instruction = k.in.Site, k.in.Op.String()
		k.core.Fail(*f)
	}
	passes := k.in.Passes()
	return passes[0].Repeats+passes[1].Repeats > 0
}

// firstRepeat has the scalar unit write the first block, or under a bitwise mask every lane that is on.
func (x vecIndex) firstRepeat(mask isa.Mask, blkStride int) {
	place := func(lane int) view { return x.dst.at(lane/x.perBlock*blkStride*x.perBlock + lane%x.perBlock) }
	byScalar := min(mask.Count, x.perBlock)
	if mask.Form == isa.MaskBitwise {
		byScalar = x.lanes
	}
	for lane := range byScalar {
		if mask.On(lane) {
			place(lane).set(x.first.Add(Int(lane)))
		}
	}
	c := x.dst.k.core
	c.Handshake(isa.S, isa.V, "CreateVecIndex", c.Here())
	for done := byScalar; done < mask.Count; done += x.perBlock {
		x.step(place(done), place(done-x.perBlock), x.perBlock, Repeat{Mask: min(x.perBlock, mask.Count-done)})
	}
}

// step sets one repeat of dst to src + distance.
func (x vecIndex) step(dst, src view, distance int, r Repeat) {
	k := x.dst.k
	k.needsNormalMask("CreateVecIndex")
	r.Times = 1
	withScalar(isa.Adds, dst, src, Int(distance)).runRepeat(&r)
	k.core.PipeBarrier(isa.V, "CreateVecIndex", k.in.Site)
}
