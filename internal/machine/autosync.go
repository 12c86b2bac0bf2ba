package machine

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

const autoSync = "auto-sync"

// order finds the earlier accesses that nothing orders before an instruction. The compiler's auto-sync cures some of
// them, at their usual cost; the rest are races. It leaves cube cores alone.
func (c *Core) order(step *check.Step) {
	if !c.autoSynced && !c.checks.NeedsOrder() {
		return
	}
	pipes := c.checks.Hazards().Unordered(step.Instr, step.Accesses, step.Use())
	switch {
	case pipes == 0 || !c.autoSynced:
	case needsOnlyBarrier(step.Instr, pipes):
		c.addVectorBarrier(step.Site)
		pipes = 0
	default:
		c.cure(step)
	}
	c.checks.Order(step, pipes != 0)
}

// needsOnlyBarrier picks what is by far the commonest cure.
func needsOnlyBarrier(in *isa.Instr, unordered uint8) bool {
	return unordered == 1<<isa.V && in.Pipe == isa.V
}

func (c *Core) addVectorBarrier(at *diag.Site) {
	c.checks.Hazards().Barrier(isa.V)
	c.stream.Add(c.sync(isa.PipeBarrier, isa.V, isa.Flag{Src: isa.V}, autoSync, at))
}

func (c *Core) cure(step *check.Step) {
	vectorSide := func(p isa.Pipe) bool { return p == isa.V || p == isa.MTE2 || p == isa.MTE3 }
	var cured [isa.NumPipes]bool
	for _, race := range c.checks.Hazards().Races(step.Instr, step.Accesses) {
		first, second := race.First.Pipe, step.Pipe
		switch {
		case cured[first]:
		case first == isa.V && second == isa.V:
			c.addVectorBarrier(step.Site)
		case first == isa.S && vectorSide(second), second == isa.S && vectorSide(first):
			c.Handshake(first, second, autoSync, step.Site)
		}
		cured[first] = true
	}
}
