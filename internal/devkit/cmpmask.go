package devkit

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The compare register has a bit for each lane of a repeat. [Select] loads it by itself; these calls leave that to the kernel.

func (k *Core) needsCmpMask(call string) {
	k.Needs(call, func(c *chip.Chip) bool { return isa.Supports(c, isa.GetCmpMask, tensor.Uint8) })
}

// SetCmpMask loads the register from the first 16 B of src.
func SetCmpMask(src View) {
	Begin(isa.SetCmpMask, src, View{}, View{})
	src.core.needsCmpMask("SetCmpMask")
	src.core.loadCmpMask(src)
}

func (k *Core) loadCmpMask(src View) {
	src.put(&k.begin(isa.SetCmpMask).Src0)
	k.Exec()
	k.registers.cmpMask = element{k.scalarResult(tensor.Uint32), tensor.Uint32}
}

// CompareToRegister is Compare of one repeat into the register. Lanes that are off give 0.
func CompareToRegister(src0, src1 View, mode isa.CmpMode, r Repeat) {
	k := src0.core
	in := k.begin(isa.CompareToRegister)
	src0.put(&in.Src0)
	src1.put(&in.Src1)
	in.Cmp, r.Times = mode, 1
	k.run(Repeats(&r))
	k.registers.cmpMask = element{k.scalarResult(tensor.Uint32), tensor.Uint32}
}

// readCmpMask lets the instruction in progress use the register, and returns its first word.
func (k *Core) readCmpMask() Scalar {
	call, register := k.instr.Op.String(), k.registers.cmpMask
	k.needsCmpMask(call + " with the compare register")
	if register.dtype == 0 {
		k.Fail(diag.Parameter, "call SetCmpMask, or Compare without a destination, first",
			"%s uses a compare register that its kernel never set, so it gets whatever an earlier kernel left", call)
	}
	k.machine.Doubt = machine.Doubt{Unknown: register.value.doubt.Unknown}
	return register.value
}

// GetCmpMask stores the register's 16 B.
func GetCmpMask(dst View) {
	Begin(isa.GetCmpMask, dst, View{}, View{})
	dst.core.readCmpMask()
	dst.core.Exec()
}

// SelectByRegister is [Select] under the core's mask. The register holds the bits or, where they run on, their address.
func SelectByRegister(dst, src0, src1 View, mode isa.SelMode, r Repeat) {
	k := dst.core
	in := Begin(isa.Select, dst, src0, src1)
	in.Sel = mode
	switch word := k.readCmpMask(); mode {
	case isa.SelCmpMask:
		in.FromRegister = true
	case isa.SelTensorTensor:
		ub := &isa.Buffer{Name: "UB", Space: isa.UB, Bytes: k.Chip().UBBytes, Site: in.Site}
		k.View(ub, word.Int(), tensor.Uint8).put(&in.Src2)
	default:
		k.Fail(diag.Parameter, "pass the bits and one source", "Select in %s is given two sources", mode)
	}
	r.KeepMask = true
	k.run(Repeats(&r))
}

// SelectScalarByRegister is [SelectScalar] under the core's mask, with the register's first element as its scalar.
func SelectScalarByRegister(dst, bits, src View, r Repeat) {
	in := Begin(isa.Select, dst, src, View{})
	bits.put(&in.Src2)
	in.Sel, in.FromRegister = isa.SelTensorScalar, true
	dst.core.readCmpMask()
	r.KeepMask = true
	dst.core.run(Repeats(&r))
}
