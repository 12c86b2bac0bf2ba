package machine

import (
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

const autoSync = "auto-sync"

// order finds the earlier accesses that nothing orders before an instruction. The compiler's auto-sync cures some of
// them, at their usual cost; the rest are races. It leaves cube cores alone.
func (c *Core) order(step *check.Step) {
	autoSynced := c.AutoSync && c.ID.Kind != isa.AIC
	if !autoSynced && !c.checks.NeedsOrder() {
		return
	}
	pipes := c.checks.Hazards().Unordered(step.Instr, step.Accesses)
	switch {
	case pipes == 0 || !autoSynced:
	case pipes == 1<<isa.V && step.Pipe == isa.V: // by far the commonest
		c.addVectorBarrier(step)
		pipes = 0
	default:
		c.cure(step)
	}
	c.checks.Order(step, pipes != 0)
}

func (c *Core) addVectorBarrier(before *check.Step) {
	c.checks.Hazards().Barrier(isa.V)
	c.stream.Add(c.sync(isa.PipeBarrier, isa.V, isa.Flag{Src: isa.V}, autoSync, before.Site))
}

func (c *Core) cure(step *check.Step) {
	vectorSide := func(p isa.Pipe) bool { return p == isa.V || p == isa.MTE2 || p == isa.MTE3 }
	var cured [isa.NumPipes]bool
	for _, race := range c.checks.Hazards().Races(step.Instr, step.Accesses) {
		first, second := race.First.Pipe, step.Pipe
		switch {
		case cured[first]:
		case first == isa.V && second == isa.V:
			c.addVectorBarrier(step)
		case first == isa.S && vectorSide(second), second == isa.S && vectorSide(first):
			c.Handshake(first, second, autoSync, step.Site)
		}
		cured[first] = true
	}
}
