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
	// preloaded says that the time of that trip has yet to be spent.
	preloaded bool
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
	if a.Mode == isa.Read {
		c.checks.Hazards().Fence()
	}
	if !step.Op.UsesScalarCache() {
		c.stall(step, a.Region)
		return true
	}
	number := cacheline.Of(a.Addr)
	slot := c.cache.slotOf(number)
	missed = !slot.holds(number)
	if missed {
		c.fetch(slot, number)
	}
	if missed || slot.preloaded {
		c.stall(step, cacheline.Region(number))
		slot.preloaded = false
	}
	return missed
}

func (c *Core) fetch(slot *cacheSlot, number int) {
	c.dropLine(slot)
	c.cache.fetches++
	*slot = cacheSlot{number: number, fetch: c.cache.fetches}
}

// stall holds the scalar unit for a trip to GM.
func (c *Core) stall(step *check.Step, bytes isa.Region) {
	if !c.poller.free {
		c.stream.AddCacheMiss(step.Instr, step.Accesses[0].Buffer, bytes)
	}
}

// Preload takes the line that holds an element into the cache, where it may go stale. That is assumed to save no time.
func (c *Core) Preload(element *isa.Operand, at *diag.Site) {
	c.Scalar(isa.DataCachePreload, 1, at)
	b, number := element.Buffer, cacheline.Of(element.Addr)
	slot := c.cache.slotOf(number)
	if slot.holds(number) || element.Addr < b.Addr || element.Addr >= b.Addr+b.Bytes {
		return
	}
	c.fetch(slot, number)
	slot.preloaded = true
	c.checks.Preloaded(b, number, at)
}

// DataSyncBarrier waits for the scalar unit's accesses. Only its stores past the cache can overtake each other, so the
// barrier gives order only if it is for GM.
func (c *Core) DataSyncBarrier(forGM bool, at *diag.Site) {
	c.Scalar(isa.DataSyncBarrier, 1, at)
	if forGM {
		c.checks.Hazards().Fence()
	}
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
