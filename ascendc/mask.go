package ascendc

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
)

// An Extent says which elements a vector instruction works on: a count of contiguous ones, or a [Repeat].
type Extent interface{ int | Repeat }

// A Repeat runs an instruction several times over 8 blocks of each operand, which is 128 lanes of 16-bit elements or
// 64 of 32-bit ones. It stands for the mask, repeatTimes and repeatParams of Ascend C.
type Repeat struct {
	// Mask turns on the first lanes of every repeat. After [Core.SetMaskCount] it counts the elements of all repeats,
	// and Times is ignored. Lanes that are off leave the destination as it is. More lanes than a repeat has act as all
	// of them, and 0 does nothing; both get a warning.
	Mask int
	// MaskBits, unless zero, turns on the lanes of its set bits instead.
	MaskBits [2]uint64
	// KeepMask uses the mask that the core has, as isSetMask = false does.
	KeepMask bool
	// Times is the number of repeats, up to 255. 0 does nothing, and gets a warning.
	Times int
	// The operands' strides. Those left out are contiguous.
	Dst, Src0, Src1 Strides
}

// Strides are an operand's steps. The zero value is contiguous.
type Strides struct {
	blk, rep int
	set      bool
}

// Stride gives the steps from block to block and from repeat to repeat, both in blocks of 32 B from start to start.
// Contiguous is (1, 8), and (0, 1) uses one block for each repeat. For the destination of a reduction only the second
// counts, in units of one repeat's results.
func Stride(blkStride, repStride int) Strides { return Strides{blkStride, repStride, true} }

func (s Strides) apply(o *isa.Operand, contiguous int) {
	if s.set {
		o.BlkStride, o.RepStride = s.blk, s.rep
	} else {
		o.BlkStride, o.RepStride = 1, contiguous
	}
}

// SetMaskCount puts the mask in counter mode.
func (k *Core) SetMaskCount() {
	k.writeMask(machine.MaskRegister{Mask: k.core.Mask.Mask, Counter: true})
}

// SetMaskNorm puts the mask in normal mode. The bits of a count then stand for lanes, until the mask is set again.
func (k *Core) SetMaskNorm() {
	m := k.core.Mask.Mask
	switch {
	case m == everyBit():
		m = machine.FullMask().Mask
	case k.core.Mask.Counter && m.Form != isa.MaskBitwise:
		m = bitsOf(m.Count)
	}
	k.writeMask(machine.MaskRegister{Mask: m})
}

func everyBit() isa.Mask {
	return isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{math.MaxUint64, math.MaxUint64}}
}

// bitsOf is what a count in the register means in normal mode.
func bitsOf(count int) isa.Mask {
	return isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{uint64(count)}}
}

// SetVectorMask turns on the first lanes, or in counter mode sets the count.
func (k *Core) SetVectorMask(lanes int) {
	if most := isa.RepeatBytes / 2; lanes > most && !k.core.Mask.Counter {
		k.warnOfLongMask("SetVectorMask", lanes, most)
	}
	k.writeMask(machine.MaskRegister{Mask: isa.Mask{Count: lanes}, Counter: k.core.Mask.Counter})
}

// SetVectorMaskBits turns on lane i for bit i of low, and lane 64+i for bit i of high.
func (k *Core) SetVectorMaskBits(high, low uint64) {
	k.writeMask(machine.MaskRegister{Mask: isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{low, high}}, Counter: k.core.Mask.Counter})
}

// ResetMask turns on every lane.
func (k *Core) ResetMask() { k.writeMask(k.fullMask()) }

// fullMask is the register with every bit set, in the mode that it has. As a count, that is more than UB holds.
func (k *Core) fullMask() machine.MaskRegister {
	if k.core.Mask.Counter {
		return machine.MaskRegister{Mask: everyBit(), Counter: true}
	}
	return machine.FullMask()
}

func (k *Core) writeMask(m machine.MaskRegister) {
	in := k.instr(isa.SetVectorMask)
	in.Mask = keptMask(m, isa.RepeatBytes/2)
	if m.Counter && m.Mask.Form == isa.MaskBitwise {
		in.Mask.Count = 0 // the bits are judged as a count only if an instruction uses them
	}
	k.core.Exec(in)
	if !m.Counter || !k.core.Mask.Counter || k.core.MaskAt == nil {
		k.core.MaskAt = in.Site // in counter mode it stays the line that began it
	}
	k.core.Mask = m
}

func (k *Core) restoreMask(at *diag.Site) { k.core.Mask, k.core.MaskAt = machine.FullMask(), at }

// leaveMask records the normal mask that a call sets on its way, and does not restore.
func (k *Core) leaveMask(m isa.Mask, at *diag.Site) {
	k.core.Mask, k.core.MaskAt = machine.MaskRegister{Mask: m}, at
}

// keptMask is what the register means for an instruction with that many lanes.
func keptMask(r machine.MaskRegister, lanes int) isa.Mask {
	m := r.Mask
	switch {
	case r.Counter && m.Form == isa.MaskBitwise:
		return isa.Mask{Form: isa.MaskCounter, Count: int(uint32(m.Bits[0]))}
	case r.Counter:
		m.Form = isa.MaskCounter
	case m.Form != isa.MaskBitwise:
		m.Count = min(m.Count, lanes)
	case lanes <= 64:
		m.Bits[1] = 0
	}
	return m
}

// run executes the vector instruction in progress over an extent.
func run[E Extent](k *Core, e E) {
	switch e := any(e).(type) {
	case int:
		k.runCount(e)
	case Repeat:
		k.runRepeat(&e)
	}
}

// runKeepingMask is run for a library's own instruction, which must neither heed nor change the kernel's mask.
func runKeepingMask[E Extent](k *Core, e E) {
	mask, at := k.core.Mask, k.core.MaskAt
	k.restoreMask(at)
	run(k, e)
	k.core.Mask, k.core.MaskAt = mask, at
}

func (k *Core) setStrides(dst, src0, src1 Strides) {
	in := &k.in
	lanes := in.Lanes()
	natural := func(o *isa.Operand) int { return lanes * o.Type.Size() / isa.BlockBytes }
	if in.Op.Form() == isa.FormReduce {
		dst.apply(&in.Dst, 1)
	} else {
		dst.apply(&in.Dst, natural(&in.Dst))
	}
	if in.Src0.Buffer != nil {
		src0.apply(&in.Src0, natural(&in.Src0))
	}
	if in.Src1.Buffer != nil {
		src1.apply(&in.Src1, natural(&in.Src1))
	}
}

func (k *Core) runRepeat(r *Repeat) {
	k.prepareRepeat(r)
	k.core.Exec(&k.in)
}

// prepareRepeat gives the instruction in progress its strides, repeats and mask.
func (k *Core) prepareRepeat(r *Repeat) {
	in, c := &k.in, k.core
	k.setStrides(r.Dst, r.Src0, r.Src1)
	ignoresMask := k.ignoresMask()
	if c.MaskAt == nil && (r.KeepMask && !ignoresMask || c.Mask.Counter) {
		c.Report(diag.Finding{Kind: diag.StateLeak, Site: in.Site, Instruction: in.Op.String(),
			Message: "this call uses a mask that its kernel never set, so it gets whatever an earlier kernel left",
			Remedy:  "call SetMaskNorm and SetVectorMask first"}, nil)
	}
	if !r.KeepMask && !ignoresMask {
		if r.Mask == 0 || r.Mask > in.Lanes() {
			k.checkMask(in.Op.String(), r, in.Lanes())
		}
		k.loadMask(r)
	}
	if r.Times == 0 && (!c.Mask.Counter || in.Op == isa.Copy) {
		k.warnOfNoTimes(in.Op.String())
	}
	in.Repeat, in.Mask = r.Times, keptMask(c.Mask, in.Lanes())
	switch {
	case c.Mask.Counter && in.Op == isa.Copy:
		in.Mask.Form = isa.MaskPerRepeat
	case !c.Mask.Counter && ignoresMask:
		in.Mask = isa.Mask{Count: in.Lanes()}
	}
}

// ignoresMask reports whether the call in progress neither sets the mask nor, in normal mode, heeds it.
func (k *Core) ignoresMask() bool {
	return k.in.Op.Form() == isa.FormCompare && !isa.Has(k.Chip(), isa.MaskedCompare)
}

// loadMask leaves a call's mask in the register.
func (k *Core) loadMask(r *Repeat) {
	c := k.core
	c.Mask.Mask = isa.Mask{Count: r.Mask}
	if r.MaskBits != [2]uint64{} {
		c.Mask.Mask = isa.Mask{Form: isa.MaskBitwise, Bits: r.MaskBits}
	}
	if !c.Mask.Counter {
		c.MaskAt = k.in.Site
	}
}

// runCount is one instruction in counter mode, or where there is none, whole repeats and then a masked tail.
func (k *Core) runCount(n int) {
	in := &k.in
	k.setStrides(Strides{}, Strides{}, Strides{})
	ignoresMask := k.ignoresMask()
	if !ignoresMask {
		k.restoreMask(in.Site)
	}
	if n <= 0 || isa.Has(k.Chip(), isa.CounterMask) && in.Op.Form() != isa.FormCompare {
		in.Mask.Count = n
		if n > 0 {
			in.Mask.Form = isa.MaskCounter
		}
		k.core.Exec(in)
		return
	}
	const most = 252 // of Compare, whose results then end on a block
	lanes, doubt := in.Lanes(), k.core.Doubt
	for n > 0 {
		in.Mask.Count, in.Repeat = min(n, lanes), min(max(1, n/lanes), isa.MaxRepeat)
		if in.Op.Form() == isa.FormCompare {
			in.Repeat = min(in.Repeat, most)
		}
		k.core.Doubt = doubt
		k.core.Exec(in)
		n -= in.Mask.Count * in.Repeat
		advance(in)
	}
	if !isa.Has(k.Chip(), isa.CounterMask) && !ignoresMask {
		k.leaveMask(in.Mask, in.Site)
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
