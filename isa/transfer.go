package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
)

// What the forms that move data between memories have in common.

// AtomicMode is how a store combines with what GM holds.
type AtomicMode uint8

// The atomic modes.
const (
	AtomicNone AtomicMode = iota
	AtomicAdd
	AtomicMax
	AtomicMin
)

func (m AtomicMode) String() string { return name(m, "none", "add", "max", "min") }

// transferOperands checks the type, the path and both ends. It reports whether there are operands to check further.
func (v *validator) transferOperands() bool {
	in := v.in
	if in.Src0.Buffer == nil {
		v.unassigned()
		return false
	}
	from, to := in.Src0.Buffer.Space, in.Dst.Buffer.Space
	v.typed(in.Src0.Type)
	v.route(from, to)
	v.placed("destination", &in.Dst, to, in.alignBytes(&in.Dst))
	v.placed("source", &in.Src0, from, in.alignBytes(&in.Src0))
	if in.Atomic != AtomicNone {
		v.atomic()
	}
	return true
}

// alignBytes is what a copy needs of an operand. Most take any byte of GM.
func (in *Instr) alignBytes(o *Operand) int {
	switch {
	case o.Buffer.Space != GM:
		return o.Buffer.Space.AlignBytes()
	case in.Op == Fixpipe && in.Fixpipe.NZ:
		return BlockBytes
	case in.Op == DataCopy && (in.Dst.Buffer.Space == UB || in.Src0.Buffer.Space == UB):
		return o.Type.Size()
	}
	return 1
}

func (v *validator) route(from, to Space) {
	op := v.in.Op
	r := findRoute(op, from, to)
	if r != nil {
		v.in.Pipe = r.pipe
	}
	if !r.openOn(v.chip) {
		v.lacks(fmt.Sprintf("%s from %s to %s", op, from, to), r.openOn)
	}
}

func (v *validator) atomic() {
	t := v.in.Dst.Type
	if !typesOn(v.chip, atomicTypes).has(t) {
		v.lacks(fmt.Sprintf("atomic stores of %s", t), func(c *chip.Chip) bool { return typesOn(c, atomicTypes).has(t) })
	}
	if v.in.Atomic != AtomicAdd {
		v.needs(AtomicMinMax)
	}
}

func (in *Instr) storeMode() AccessMode {
	if in.Atomic != AtomicNone {
		return Atomic
	}
	return Write
}
