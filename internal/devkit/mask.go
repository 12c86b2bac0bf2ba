package devkit

import (
	"math"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
)

// mostLanes is what a repeat has of the narrowest elements that a mask can pick, those of 16 bits.
const mostLanes = isa.RepeatBytes / 2

// InCounterMode reports whether the mask counts the elements of all repeats, and not the lanes of one.
func (k *Core) InCounterMode() bool { return k.machine.Mask.Counter }

// SetMaskCount puts the mask in counter mode.
func (k *Core) SetMaskCount() {
	k.writeMask(machine.MaskRegister{Mask: k.machine.Mask.Mask, Counter: true})
}

// SetMaskNorm puts the mask in normal mode. The bits of a count then stand for lanes, until the mask is set again.
func (k *Core) SetMaskNorm() {
	mask := k.machine.Mask.Mask
	switch {
	case mask == everyBit():
		mask = machine.FullMask().Mask
	case k.InCounterMode() && mask.Form != isa.MaskBitwise:
		mask = bitsOf(mask.Count)
	}
	k.writeMask(machine.MaskRegister{Mask: mask})
}

// SetVectorMask turns on the first lanes, or in counter mode sets the count.
func (k *Core) SetVectorMask(lanes int) {
	if lanes > mostLanes && !k.InCounterMode() {
		k.warnOfLongMask("SetVectorMask", lanes, mostLanes)
	}
	k.writeMask(machine.MaskRegister{Mask: isa.Mask{Count: lanes}, Counter: k.InCounterMode()})
}

// SetVectorMaskBits turns on lane i for bit i of low, and lane 64+i for bit i of high.
func (k *Core) SetVectorMaskBits(high, low uint64) {
	mask := isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{low, high}}
	k.writeMask(machine.MaskRegister{Mask: mask, Counter: k.InCounterMode()})
}

// ResetMask turns on every lane.
func (k *Core) ResetMask() { k.writeMask(k.fullMask()) }

// writeMask is the instruction that sets the register.
func (k *Core) writeMask(register machine.MaskRegister) {
	in := k.begin(isa.SetVectorMask)
	in.Mask = effectiveMask(register, mostLanes)
	if register.Counter && register.Mask.Form == isa.MaskBitwise {
		in.Mask.Count = 0 // the bits are judged as a count only if an instruction uses them
	}
	k.Exec()
	// In counter mode, findings name the line that began it.
	staysInCounterMode := register.Counter && k.InCounterMode()
	if !staysInCounterMode || k.machine.MaskAt == nil {
		k.machine.MaskAt = in.Site
	}
	k.machine.Mask = register
}

// RestoreMask records that a call leaves every lane on, in normal mode. It is no instruction, and takes no time.
func (k *Core) RestoreMask(at *diag.Site) {
	k.machine.Mask = machine.FullMask()
	k.machine.MaskAt = at
}

// turnOnEveryLane is RestoreMask for a call that leaves the mode as it is.
func (k *Core) turnOnEveryLane(at *diag.Site) {
	if k.InCounterMode() {
		k.machine.Mask = k.fullMask()
	} else {
		k.RestoreMask(at)
	}
}

// leaveMask records the normal mask that a call sets on its way, and does not restore.
func (k *Core) leaveMask(mask isa.Mask, at *diag.Site) {
	k.machine.Mask = machine.MaskRegister{Mask: mask}
	k.machine.MaskAt = at
}

// KeepingMask runs a library's own instructions, which must neither heed nor change the kernel's mask.
func (k *Core) KeepingMask(instructions func()) {
	mask, at := k.machine.Mask, k.machine.MaskAt
	k.RestoreMask(at)
	instructions()
	k.machine.Mask, k.machine.MaskAt = mask, at
}

// fullMask is the register with every bit set, in the mode that it has. As a count, that is more than UB holds.
func (k *Core) fullMask() machine.MaskRegister {
	if k.InCounterMode() {
		return machine.MaskRegister{Mask: everyBit(), Counter: true}
	}
	return machine.FullMask()
}

func everyBit() isa.Mask {
	return isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{math.MaxUint64, math.MaxUint64}}
}

// bitsOf is what a count in the register means in normal mode.
func bitsOf(count int) isa.Mask {
	return isa.Mask{Form: isa.MaskBitwise, Bits: [2]uint64{uint64(count)}}
}

// effectiveMask is what the register means for an instruction with that many lanes.
func effectiveMask(register machine.MaskRegister, lanes int) isa.Mask {
	mask := register.Mask
	switch {
	case register.Counter && mask.Form == isa.MaskBitwise:
		return isa.Mask{Form: isa.MaskCounter, Count: int(uint32(mask.Bits[0]))}
	case register.Counter:
		mask.Form = isa.MaskCounter
	case mask.Form != isa.MaskBitwise:
		mask.Count = min(mask.Count, lanes)
	case lanes <= 64:
		mask.Bits[1] = 0
	}
	return mask
}
