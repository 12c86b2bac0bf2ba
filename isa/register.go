package isa

import "github.com/aicoresim/aicoresim/diag"

// registerForm writes a register of the vector unit.
type registerForm struct{}

// The instructions of [FormRegister].
const (
	SetVectorMask = Op(FormRegister)*opsPerForm + iota
	SetCmpMask
)

func (registerForm) rows() []row {
	return []row{
		{op: SetVectorMask, name: "SetVectorMask", effect: "writes the mask or its mode"},
		{op: SetCmpMask, name: "SetCmpMask", effect: "loads the compare register for Select"},
	}
}

// cmpMaskBytes is the size of the compare register, which has a bit for each lane.
const cmpMaskBytes = RepeatBytes / 2 / 8

func (registerForm) validate(v validator) *diag.Finding {
	v.in.Pipe = V
	v.mask()
	v.placed("selection", &v.in.Src2, UB, BlockBytes)
	return v.finding
}

func (registerForm) footprint(f footprint) []Access {
	if f.in.Src2.Buffer != nil {
		f.add(&f.in.Src2, Read, 0, cmpMaskBytes, 1, 0)
	}
	return f.list
}

func (registerForm) sizes(*Instr) string { return "" }
