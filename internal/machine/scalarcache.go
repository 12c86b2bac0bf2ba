package machine

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/cacheline"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

// A scalarCache decides whether the scalar unit's access to GM takes the time of a miss. It is direct-mapped.
type scalarCache struct {
	// slots is nil until the cache is used.
	slots []cacheSlot
	// fetches counts the core's trips to GM for small reads.
	fetches int
}

type cacheSlot struct {
	// number is that of its line, and fetch counts from 1 the trip that brought it.
	number, fetch int
}

func (s *cacheSlot) holds(number int) bool { return s.fetch != 0 && s.number == number }

func (s *scalarCache) slotOf(number int) *cacheSlot {
	if s.slots == nil {
		s.slots = make([]cacheSlot, cacheline.PerCache)
	}
	return &s.slots[number%cacheline.PerCache]
}

func (c *Core) useScalarCache(step *check.Step) (missed bool) {
	a := &step.Accesses[0]
	if a.Buffer.Space != isa.GM {
		return false
	}
	number := cacheline.Of(a.Addr)
	slot := c.cache.slotOf(number)
	if slot.holds(number) {
		return false
	}
	c.dropLine(slot)
	c.cache.fetches++
	*slot = cacheSlot{number, c.cache.fetches}
	if !c.poller.free {
		c.stream.AddCacheMiss(step.Instr, a.Buffer, cacheline.Region(number))
	}
	return true
}

func (c *Core) dropLine(slot *cacheSlot) {
	if slot.fetch != 0 {
		c.checks.Dropped(slot.number)
		*slot = cacheSlot{}
	}
}

// FlushScalarCache writes back and drops the line that holds an element, or with nil every line.
func (c *Core) FlushScalarCache(element *isa.Operand, at *diag.Site) {
	c.flush(element)
	c.Scalar(isa.DataCacheCleanAndInvalid, 1, at)
	c.poller.land(element, false)
}

// flushAtEnd is the flush that the compiler adds.
func (c *Core) flushAtEnd() {
	c.flush(nil)
	c.poller.land(nil, true)
}

func (c *Core) flush(element *isa.Operand) {
	c.checks.Flush(element)
	if element == nil {
		for i := range c.cache.slots {
			c.dropLine(&c.cache.slots[i])
		}
		return
	}
	number := cacheline.Of(element.Addr)
	if slot := c.cache.slotOf(number); slot.holds(number) {
		c.dropLine(slot)
	}
}
