package hazard

import (
	"slices"

	"github.com/aicoresim/aicoresim/isa"
)

// WaitUnitFlag is Wait for the flag that the hardware keeps for one result in L0C. Of the other pipe's work, it orders
// only what that did to the result. A finished Mmad has also read its operands, and so have those before it.
func (c *Core) WaitUnitFlag(dst, src isa.Pipe, result isa.Region, s *Signal) {
	partial := *s
	if partial.clock[src] = 0; src == isa.M {
		partial.clock[byUnitFlag] = s.clock[src]
	}
	c.Wait(dst, &partial)
	c.logRecent(src)
	for _, l := range c.logsOf(&isa.Buffer{Space: isa.L0C}) {
		if l.pipe == src {
			// Whatever touches these bytes from now on has to follow the waiter's own access.
			l.entries = slices.DeleteFunc(l.entries, func(e entry) bool { return e.epoch <= s.clock[src] && e.overlaps(result) })
			l.index = index{}
		}
	}
}
