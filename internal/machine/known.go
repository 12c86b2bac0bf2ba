package machine

import (
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// A timing-only run still computes whatever follows from integer tensors and integer constants alone, since indices
// and group lists steer a kernel's course.

// knownBytes marks what it has computed in UB. A GM tensor is known while it has its data.
type knownBytes struct{ ub shadow.Plane }

func (c *Core) inputsKnown(step *check.Step) bool {
	if len(step.Accesses) == 0 || step.Dst.Buffer != nil && step.Dst.Buffer.Space != isa.UB {
		return false
	}
	if step.Accesses[0].Mode != isa.Read {
		return step.Op == isa.SetValue || !step.Dst.Type.IsFloat()
	}
	for i := range step.Accesses {
		a := &step.Accesses[i]
		switch {
		case a.Mode != isa.Read:
		case a.Buffer.Space == isa.GM:
			return c.GM.Tensors[a.Buffer.Index].Data != nil
		case a.Buffer.Space != isa.UB || c.known.ub.Untouched() || !c.known.ub.All(a.Region):
			return false
		}
	}
	return true
}

// changesKnown spares most instructions of a timing-only run the call of noteKnown.
func (c *Core) changesKnown(step *check.Step) bool {
	return step.Computed || step.InSharedGM || !c.known.ub.Untouched()
}

func (c *Core) noteKnown(step *check.Step) {
	switch b := step.Dst.Buffer; {
	case b == nil:
	case b.Space == isa.GM:
		c.GM.Tensors[b.Index].Data = nil
	case step.Computed:
		for _, a := range step.Writes() {
			c.known.ub.Set(a.Region, 0)
		}
	case b.Space == isa.UB && !c.known.ub.Untouched():
		for _, a := range step.Writes() {
			c.known.ub.Clear(a.Region)
		}
	}
}

// Peek returns some bytes of a tensor without executing anything, or nil if they were not computed.
func (c *Core) Peek(o *isa.Operand, bytes int) []byte {
	space := o.Buffer.Space
	known := c.Values || space == isa.GM || space == isa.UB && c.known.ub.All(isa.Span(o.Addr, bytes))
	if data := c.unit.Bytes(o); known && len(data) >= bytes {
		return data[:bytes]
	}
	return nil
}

// IsUnwritten reports whether some bytes of a tensor in GM have never been written, for a read that is no instruction.
func (c *Core) IsUnwritten(b *isa.Buffer, r isa.Region) bool { return c.checks.Polls.Unwritten(b, r) }
