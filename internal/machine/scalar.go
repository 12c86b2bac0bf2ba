package machine

import (
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

// A Doubt says where a scalar's value comes from, and why it cannot be relied on. The zero value is for a constant.
type Doubt struct {
	// Unknown is set in a timing-only run for a value that was not computed.
	Unknown bool
	// fromGM says that it was read from a writable tensor, and fromUB from the core's own memory.
	fromGM, fromUB bool
	taint          check.Taint
}

func resultOf(step *check.Step) Doubt {
	return Doubt{Unknown: !step.Computed, fromGM: step.InSharedGM, fromUB: step.Src0.Buffer.Space == isa.UB, taint: step.Result}
}

// And is the doubt of a value computed from two others.
func (d Doubt) And(o Doubt) Doubt {
	return Doubt{d.Unknown || o.Unknown, d.fromGM || o.fromGM, d.fromUB || o.fromUB, d.taint.And(o.taint)}
}

// AsDivisor is what a quotient keeps of its divisor's doubt.
func (d Doubt) AsDivisor() Doubt {
	d.taint = d.taint.AsDivisor()
	return d
}

// Harmless is the doubt of a value that may never have been written, where any would do.
func (d Doubt) Harmless() Doubt {
	d.taint = check.Taint{}
	return d
}

// Saturated is the doubt of a value that has been clamped to fit an element.
func (d Doubt) Saturated() Doubt {
	d.taint = d.taint.Saturated()
	return d
}

// Overflowed reports whether the value is Inf or NaN made from finite inputs, or has saturated.
func (d Doubt) Overflowed() bool { return d.taint.Overflowed() }

// Trust is called when the kernel's own code takes a value, and so may branch on it or make an address of it.
func (c *Core) Trust(d Doubt) {
	c.poller.branched(d)
	c.checks.Trust(d.taint, c.Here)
	if d.Unknown {
		c.Abort(&NeedsValues{c.Here()})
	}
}
