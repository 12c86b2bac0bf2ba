package isa

import "github.com/aicoresim/aicoresim/diag"

// valueForm moves one element between memory and the scalar unit.
type valueForm struct{}

// The instructions of [FormValue].
const (
	GetValue = Op(FormValue)*opsPerForm + iota
	SetValue
)

func (valueForm) rows() []row {
	return []row{
		{op: GetValue, name: "GetValue", effect: "reads one element of UB or GM"},
		{op: SetValue, name: "SetValue", effect: "writes one element of UB or GM"},
	}
}

// element returns the one operand, and what is done to it.
func (in *Instr) element() (*Operand, AccessMode) {
	if in.Op == SetValue {
		return &in.Dst, Write
	}
	return &in.Src0, Read
}

func (valueForm) validate(v validator) *diag.Finding {
	v.in.Pipe = S
	o, _ := v.in.element()
	v.typed(o.Type)
	space := UB
	if o.Buffer.Space == GM {
		space = GM
	}
	v.placed("element", o, space, o.Type.Size())
	return v.finding
}

func (valueForm) footprint(f footprint) []Access {
	o, mode := f.in.element()
	f.add(o, mode, 0, o.Type.Size(), 1, 0)
	return f.list
}

func (valueForm) sizes(*Instr) string { return "" }
