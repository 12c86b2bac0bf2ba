package isa

import "github.com/aicoresim/aicoresim/diag"

// registerForm writes or reads a register of the vector unit.
type registerForm struct{}

// The instructions of [FormRegister].
const (
	SetVectorMask = Op(FormRegister)*opsPerForm + iota
	SetCmpMask
	GetCmpMask
)

func (registerForm) rows() []row {
	return []row{
		{op: SetVectorMask, name: "SetVectorMask", effect: "writes the mask or its mode"},
		{op: SetCmpMask, name: "SetCmpMask", effect: "loads the compare register for Select"},
		{op: GetCmpMask, name: "GetCmpMask", effect: "stores the compare register"},
	}
}

// CmpMaskBytes is the size of the compare register, which has a bit for each lane.
const CmpMaskBytes = RepeatBytes / 2 / 8

// WritesCmpMask reports whether the instruction's result goes to the compare register.
func (op Op) WritesCmpMask() bool { return op == SetCmpMask || op == CompareToRegister }

func (registerForm) validate(v validator) *diag.Finding {
	v.in.Pipe = V
	v.mask()
	if v.in.Op == GetCmpMask {
		v.typed(v.in.Dst.Type)
	}
	v.placed("selection", &v.in.Src0, UB, CmpMaskBytes)
	v.placed("destination", &v.in.Dst, UB, CmpMaskBytes)
	return v.finding
}

func (registerForm) footprint(f footprint) []Access {
	switch {
	case f.in.Src0.Buffer != nil:
		f.add(&f.in.Src0, Read, 0, CmpMaskBytes, 1, 0)
	case f.in.Dst.Buffer != nil:
		f.add(&f.in.Dst, Write, 0, CmpMaskBytes, 1, 0)
	}
	return f.list
}

func (registerForm) sizes(*Instr) string { return "" }
