package frame

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// An Operand is the elements of a tensor that a call uses.
type Operand struct {
	view     devkit.View
	role     string
	elements int
	written  bool
	inPlace  bool
}

// In is an operand that the call only reads. Findings name it by its role, such as "src".
func In(role string, v devkit.View, elements int) Operand {
	return Operand{view: v, role: role, elements: elements}
}

// Out is an operand that the call writes. It may share no byte with another.
func Out(role string, v devkit.View, elements int) Operand {
	return Operand{view: v, role: role, elements: elements, written: true}
}

// InPlace lets an operand that is written lie at the start of one that is read, if the call allows that.
func (o Operand) InPlace(allowed bool) Operand {
	o.inPlace = allowed
	return o
}

func (o *Operand) bytes() int { return o.view.DType().Bytes(o.elements) }

// Operands wants each to be set, to start on a block of UB, to hold its elements, and to be apart from the others,
// those of earlier calls of Operands included.
func (c *Call) Operands(operands ...Operand) {
	for _, o := range operands {
		c.checkPlace(o.role, o.view)
		if o.elements < 0 {
			c.Refuse("", "the count of %s is %d; it must be 0 or more", o.role, o.elements)
		}
		if o.view.Size() < o.elements {
			c.Fail(diag.LocalBounds, "check the count, or reserve more",
				"%s: %s must hold %d elements, and %q has %d from there on",
				c.Name, o.role, o.elements, o.view.Buffer().Name, o.view.Size())
		}
		c.checkApart(&o)
		c.operands = append(c.operands, o)
	}
}

func (c *Call) checkPlace(role string, v devkit.View) {
	switch {
	case !v.IsSet():
		c.Refuse("", "%s is not set", role)
	case v.Buffer().Space != isa.UB:
		c.Refuse("", "%s %q is in %s; it must be in UB", role, v.Buffer().Name, v.Buffer().Space)
	case v.Addr()%isa.BlockBytes != 0:
		c.Fail(diag.Misaligned, "start it at a multiple of 32 B", "%s: %s starts %d B past a block, in %q",
			c.Name, role, v.Addr()%isa.BlockBytes, v.Buffer().Name)
	}
}

func (o *Operand) writtenFirst(other *Operand) (first, second *Operand) {
	if o.written {
		return o, other
	}
	return other, o
}

func (c *Call) checkApart(a *Operand) {
	for i := range c.operands {
		b := &c.operands[i]
		from, to := a.view.Addr(), b.view.Addr()
		shared := min(from+a.bytes(), to+b.bytes()) - max(from, to)
		if shared <= 0 || !a.written && !b.written {
			continue
		}
		remedy := "give each its own bytes"
		if out, in := a.writtenFirst(b); out.inPlace && !in.written {
			if from == to && out.bytes() <= in.bytes() {
				continue
			}
			remedy += ", or start both at one address"
		}
		c.Fail(diag.OperandOverlap, remedy, "%s: %s in %q and %s in %q share %d B",
			c.Name, a.role, a.view.Buffer().Name, b.role, b.view.Buffer().Name, shared)
	}
}
