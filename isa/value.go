package isa

import "github.com/aicoresim/aicoresim/diag"

// valueForm moves one element between memory and the scalar unit.
type valueForm struct{}

// The instructions of [FormValue].
const (
	GetValue = Op(FormValue)*opsPerForm + iota
	SetValue
	ReadGmByPassDCache
	WriteGmByPassDCache
)

func (valueForm) rows() []row {
	return []row{
		{op: GetValue, name: "GetValue", effect: "reads one element of UB or GM"},
		{op: SetValue, name: "SetValue", effect: "writes one element of UB or GM"},
		{op: ReadGmByPassDCache, name: "ReadGmByPassDCache", effect: "reads one element of GM, past the scalar cache"},
		{op: WriteGmByPassDCache, name: "WriteGmByPassDCache", effect: "writes one element of GM, past the scalar cache"},
	}
}

// SetsValue reports whether the instruction stores a scalar, through the cache or past it.
func (op Op) SetsValue() bool { return op == SetValue || op == WriteGmByPassDCache }

// UsesScalarCache reports whether the instruction reaches GM through that cache.
func (op Op) UsesScalarCache() bool { return op == GetValue || op == SetValue }

// element returns the one operand, and what is done to it.
func (in *Instr) element() (*Operand, AccessMode) {
	if in.Op.SetsValue() {
		return &in.Dst, Write
	}
	return &in.Src0, Read
}

func (valueForm) validate(v validator) *diag.Finding {
	v.in.Pipe = S
	o, _ := v.in.element()
	v.typed(o.Type)
	space := UB
	if o.Buffer.Space == GM || !v.in.Op.UsesScalarCache() {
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
