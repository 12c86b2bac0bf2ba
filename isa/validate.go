package isa

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/tensor"
)

// Validate sets in.Pipe, and returns what keeps the instruction from compiling or running on a core of this kind.
// Once it has passed, the instruction's footprint is safe to compute; whether that lies within memory is not judged here.
func (in *Instr) Validate(c *chip.Chip, kind CoreKind) *diag.Finding {
	v := validator{in: in, chip: c, kind: kind}
	v.finding = forms[in.Op.Form()].validate(v)
	if !kind.HasPipe(in.Pipe) {
		v.fail(diag.Parameter, wrongCore, "%s runs on pipe %s, which %s lacks", in.Op, in.Pipe, kind.described())
	}
	return v.finding
}

const wrongCore = "choose the kernel type that has this unit, or guard the call with IsAIC or IsAIV"

// A validator keeps the first fault, so that rules can be listed without a test after each.
type validator struct {
	in      *Instr
	chip    *chip.Chip
	kind    CoreKind
	finding *diag.Finding
}

func (v *validator) fail(kind diag.Kind, remedy, format string, args ...any) {
	if v.finding == nil {
		v.finding = &diag.Finding{Kind: kind, Message: fmt.Sprintf(format, args...), Remedy: remedy}
	}
}

func (v *validator) unassigned() {
	v.fail(diag.Parameter, "take it from a queue, a TBuf or Global first", "%s is given a source tensor that was never assigned", v.in.Op)
}

func (v *validator) within(what string, value, lowest, highest int) {
	if value < lowest || value > highest {
		v.fail(diag.Parameter, "", "%s: %s is %d; it must be %d to %d", v.in.Op, what, value, lowest, highest)
	}
}

// field checks a value against the width of its field. C++ would narrow it without a word.
func (v *validator) field(what string, value int, bits uint) {
	if uint(value)>>bits != 0 {
		v.overflow(what, value, 1<<bits-1)
	}
}

func (v *validator) overflow(what string, value, highest int) {
	if value < 0 {
		v.within(what, value, 0, highest)
	}
	v.fail(diag.FieldOverflow, "split the call into several whose counts and strides fit",
		"%s: %s %d exceeds %d and would act as %d", v.in.Op, what, value, highest, value&highest)
}

func (v *validator) lacks(what string, has func(*chip.Chip) bool) {
	if v.finding == nil {
		v.finding = findings.Lacks(v.chip, what, has)
	}
}

func (v *validator) needs(f Feature) {
	if !Has(v.chip, f) {
		v.lacks(f.String(), func(c *chip.Chip) bool { return Has(c, f) })
	}
}

func (v *validator) typed(t tensor.DType) {
	if op := v.in.Op; !Supports(v.chip, op, t) && v.finding == nil {
		v.lacks(fmt.Sprintf("%s on %s", op, t), func(c *chip.Chip) bool { return Supports(c, op, t) })
		types := typesOn(v.chip, opTypes[op])
		if types != 0 {
			v.finding.Remedy = fmt.Sprintf("here %s takes %s", op, types)
		}
	}
}

// placed checks that an operand, if there is one, lies in the right memory at an aligned address.
func (v *validator) placed(role string, o *Operand, space Space, alignBytes int) {
	if o.Buffer != nil && (o.Buffer.Space != space || o.Addr&(alignBytes-1) != 0) {
		v.misplaced(role, o, space, alignBytes)
	}
}

func (v *validator) misplaced(role string, o *Operand, space Space, alignBytes int) {
	b := o.Buffer
	if b.Space != space {
		v.fail(diag.Parameter, "", "%s: the %s %q is in %s; it must be in %s", v.in.Op, role, b.Name, b.Space, space)
	}
	v.fail(diag.Misaligned, fmt.Sprintf("round the offset up to a multiple of %d B", alignBytes),
		"%s: the %s is at byte %d of %q (%s address %d); it needs a multiple of %d",
		v.in.Op, role, o.Addr-b.Addr, b.Name, space, o.Addr, alignBytes)
}
