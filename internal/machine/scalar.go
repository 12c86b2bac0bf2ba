package machine

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
)

// A Doubt says where a scalar's value comes from, and why it cannot be relied on. The zero value is for a constant.
type Doubt struct {
	// Unknown is set in a timing-only run for a value that was not computed.
	Unknown  bool
	fromData bool
	// uninit and infinite are its marks.
	uninit, infinite shadow.Origin
}

// And is the doubt of a value computed from two others.
func (d Doubt) And(o Doubt) Doubt {
	return Doubt{d.Unknown || o.Unknown, d.fromData || o.fromData, max(d.uninit, o.uninit), max(d.infinite, o.infinite)}
}

// AsDivisor is what a quotient keeps of its divisor's doubt: an overflow there gives 0.
func (d Doubt) AsDivisor() Doubt {
	d.infinite = 0
	return d
}

// Trust is called when Go code takes a value, and so may branch on it or make an address of it.
func (c *Core) Trust(d Doubt) {
	c.trusted++
	if d.uninit != 0 {
		c.reportEscape(diag.Finding{Site: c.Here()}, "a branch or an address", d.uninit)
	}
	if d.Unknown {
		c.abort(&NeedsValues{c.Here()})
	}
}

// Peek returns some bytes of a tensor without executing anything, or nil if they were not computed.
func (c *Core) Peek(o *isa.Operand, bytes int) []byte {
	known := c.Values || o.Buffer.Space == isa.GM || c.marks[knownPlane][o.Buffer.Space].All(isa.Span(o.Addr, bytes))
	if data := c.bytes(o); known && len(data) >= bytes {
		return data[:bytes]
	}
	return nil
}
