package devkit

import "github.com/aicoresim/aicoresim/isa"

// An Extent says which elements a vector call works on: a count of contiguous ones, or a [Repeat].
type Extent struct {
	count  int
	repeat *Repeat // nil for a count
}

// Count is the extent of n contiguous elements.
func Count(n int) Extent { return Extent{count: n} }

// Repeats is the extent that r describes. A call neither changes nor keeps r, so it may be on the caller's stack.
func Repeats(r *Repeat) Extent { return Extent{repeat: r} }

// Parts gives the extent's Repeat, or nil and its count.
func (e Extent) Parts() (count int, repeat *Repeat) { return e.count, e.repeat }

// A Repeat is the mask, repeatTimes and repeatParams of Ascend C.
type Repeat struct {
	// Mask turns on the first lanes of every repeat, or in counter mode counts the elements of all.
	Mask int
	// MaskBits, unless zero, turns on the lanes of its set bits instead.
	MaskBits [2]uint64
	// KeepMask is isSetMask = false.
	KeepMask        bool
	Times           int
	Dst, Src0, Src1 Strides
}

func (r *Repeat) isBitwise() bool { return r.MaskBits != [2]uint64{} }

// Src0RepeatBytes is the first source's step from repeat to repeat, if no operand is wider.
func (r *Repeat) Src0RepeatBytes() int {
	if r.Src0.given {
		return r.Src0.repeat * isa.BlockBytes
	}
	return isa.RepeatBytes
}

// Strides are an operand's steps. The zero value is contiguous.
type Strides struct {
	block, repeat int
	given         bool
}

// Stride gives the steps from block to block and from repeat to repeat.
func Stride(blkStride, repStride int) Strides {
	return Strides{block: blkStride, repeat: repStride, given: true}
}

func (s Strides) apply(operand *isa.Operand, contiguousRepStride int) {
	if s.given {
		operand.BlkStride, operand.RepStride = s.block, s.repeat
	} else {
		operand.BlkStride, operand.RepStride = 1, contiguousRepStride
	}
}

// run executes the vector instruction in progress over an extent.
func (k *Core) run(e Extent) {
	if e.repeat == nil {
		k.runCount(e.count)
		return
	}
	k.prepareRepeat(e.repeat)
	k.Exec()
}

func (k *Core) setStrides(dst, src0, src1 Strides) {
	in := &k.instr
	lanes := in.Lanes()
	contiguous := func(operand *isa.Operand) int { return operand.Type.Bytes(lanes) / isa.BlockBytes }
	switch in.Op.Form() {
	case isa.FormReduce:
		dst.apply(&in.Dst, 1)
	case isa.FormDequant: // half blocks, and a table that no stride walks
		dst.apply(&in.Dst, blocksPerRepeat)
		src0.apply(&in.Src0, blocksPerRepeat)
		return
	default:
		dst.apply(&in.Dst, contiguous(&in.Dst))
	}
	if in.Src0.Buffer != nil {
		src0.apply(&in.Src0, contiguous(&in.Src0))
	}
	if in.Src1.Buffer != nil {
		src1.apply(&in.Src1, contiguous(&in.Src1))
	}
}

// prepareRepeat gives the instruction in progress its strides, repeats and mask.
func (k *Core) prepareRepeat(r *Repeat) {
	in := &k.instr
	k.setStrides(r.Dst, r.Src0, r.Src1)
	lanes := in.Lanes()
	ignoresMask := k.ignoresMask()
	counterMode := k.InCounterMode()

	readsRegister := counterMode || (r.KeepMask && !ignoresMask)
	if readsRegister && k.machine.MaskAt == nil {
		k.reportInheritedMask()
	}
	if !r.KeepMask && !ignoresMask {
		if r.Mask == 0 || r.Mask > lanes {
			k.CheckMask(in.Op.String(), r, lanes)
		}
		k.loadMask(r)
	}
	if r.Times == 0 && (!counterMode || in.Op == isa.Copy) {
		k.WarnOfNoTimes(in.Op.String())
	}

	in.Repeat = r.Times
	in.Mask = effectiveMask(k.machine.Mask, lanes)
	switch {
	case counterMode && in.Op == isa.Copy:
		in.Mask.Form = isa.MaskPerRepeat
	case !counterMode && ignoresMask:
		in.Mask = isa.Mask{Count: lanes}
	}
}

// ignoresMask reports whether the call in progress neither sets the mask nor, in normal mode, heeds it.
func (k *Core) ignoresMask() bool {
	op := k.instr.Op
	return op.Form() == isa.FormCompare && op != isa.CompareToRegister && !isa.Has(k.Chip(), isa.MaskedCompare)
}

// loadMask leaves a call's mask in the register.
func (k *Core) loadMask(r *Repeat) {
	c := k.machine
	if r.isBitwise() {
		c.Mask.Mask = isa.Mask{Form: isa.MaskBitwise, Bits: r.MaskBits}
	} else {
		c.Mask.Mask = isa.Mask{Count: r.Mask}
	}
	if !c.Mask.Counter {
		c.MaskAt = k.instr.Site
	}
}

// runCount is one instruction in counter mode, or where there is none, whole repeats and then a masked tail.
func (k *Core) runCount(count int) {
	in := &k.instr
	k.setStrides(Strides{}, Strides{}, Strides{})
	ignoresMask := k.ignoresMask()
	if !ignoresMask {
		k.RestoreMask(in.Site)
	}
	hasCounter := isa.Has(k.Chip(), isa.CounterMask)
	switch {
	case count <= 0: // for the machine to judge
		in.Mask.Count = count
		k.Exec()
	case hasCounter && in.Op.Form() != isa.FormCompare:
		in.Mask.Form, in.Mask.Count = isa.MaskCounter, count
		k.Exec()
	default:
		k.runInPieces(count)
		if !hasCounter && !ignoresMask {
			k.leaveMask(in.Mask, in.Site)
		}
	}
}

func (k *Core) runInPieces(count int) {
	in := &k.instr
	mostRepeats := isa.MaxRepeat
	if in.Op.Form() == isa.FormCompare {
		mostRepeats = 252 // so that the results end on a block
	}
	lanes := in.Lanes()
	doubt := k.machine.Doubt
	for count > 0 {
		in.Mask.Count = min(count, lanes)
		in.Repeat = min(max(1, count/lanes), mostRepeats)
		k.machine.Doubt = doubt
		k.Exec()
		count -= in.Mask.Count * in.Repeat
		advance(in)
	}
}

// advance moves the operands past the repeats that have been done.
func advance(in *isa.Instr) {
	in.Src0.Addr += in.Repeat * in.Src0.RepStride * isa.BlockBytes
	in.Src1.Addr += in.Repeat * in.Src1.RepStride * isa.BlockBytes
	switch in.Op.Form() {
	case isa.FormCompare:
		in.Dst.Addr += in.Repeat * in.Lanes() / 8
	case isa.FormReduce:
		_, _, unitBytes := in.Reduction()
		in.Dst.Addr += in.Repeat * unitBytes
	default:
		in.Dst.Addr += in.Repeat * in.Dst.RepStride * isa.BlockBytes
	}
}
