package check

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/isa"
)

// SyncAll is the name of the library call to which a barrier's sets and waits belong.
const SyncAll = "SyncAll"

// launchCross is what the check of cross-core flags keeps for all cores.
type launchCross struct {
	*env
	// cores has the latest block of each core.
	cores                   []*Cross
	syncAllAt, reservedIDAt *diag.Site
}

func newLaunchCross(e *env) *launchCross {
	return &launchCross{env: e, cores: make([]*Cross, len(e.Cores))}
}

// Cross follows a core's cross-core flags.
type Cross struct {
	*scope
	launch *launchCross
	// past is nil until the core uses one.
	past *crossHistory
}

type crossHistory struct {
	// id and call are those of the last wait.
	id   int
	call string
	// among is that of the last set.
	among         int
	setAt, waitAt [crosscore.AnyRequest + 1]*diag.Site
	// sets counts the kernel's own sets, and modes has the last one's.
	sets  [crosscore.IDs][isa.CrossGroup + 1]int
	modes [crosscore.IDs]isa.CrossMode
	waits [crosscore.AnyRequest + 1]int
}

func (c *Cross) history() *crossHistory {
	if c.past == nil {
		c.past = &crossHistory{}
	}
	return c.past
}

func (c *Cross) needFlags(what string, at *diag.Site) {
	if !c.Chip.CrossCoreFlags {
		f := findings.Lacks(c.Chip, what, func(other *chip.Chip) bool { return other.CrossCoreFlags })
		f.Site = at
		c.fail(*f)
	}
}

// ID checks an id that the kernel chose, and returns what the chip makes of it.
func (c *Cross) ID(id int, at *diag.Site) int {
	c.needFlags("cross-core flags", at)
	kept := id & (crosscore.IDs - 1)
	if id != kept {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: at, Remedy: "use the ids 0 to 10",
			Message: fmt.Sprintf("cross-core flag id %d is not 0 to 15, and acts as %d", id, kept)}, nil)
	}
	if kept >= crosscore.SyncAmongCubes && kept <= crosscore.SyncAmongVectors {
		c.launch.reservedIDAt = at
		c.checkReservedIDs()
	}
	return kept
}

func (c *Cross) checkReservedIDs() {
	if l := c.launch; l.reservedIDAt != nil && l.syncAllAt != nil {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: l.reservedIDAt, Remedy: "use the ids 0 to 10",
			Message: "the cross-core flag ids 11 to 14 belong to SyncAll, which this kernel calls",
			Related: []diag.Related{{Message: "SyncAll is called here", Site: l.syncAllAt}}}, nil)
	}
}

// Set follows a valid set. call is empty for one that the author wrote.
func (c *Cross) Set(f isa.Flag, call string, at *diag.Site) {
	if call == "" {
		if f.Mode == isa.CrossGroup && !c.Mixed {
			c.fail(diag.Finding{Kind: diag.Parameter, Site: at, Remedy: "launch a mixed kernel, or use mode 0",
				Message: "CrossCoreSetFlag: mode 2 joins cube and vector cores, and this kernel runs on only one kind"})
		}
		c.checkModeSwitch(f, at)
		c.history().sets[f.ID][f.Mode]++
	}
	c.history().setAt[f.ID], c.past.among = at, int(f.Among)
	c.order.CrossSet(f, call, at)
}

// checkModeSwitch reports an id that changes its mode while the core has yet to wait for a round of the old one.
func (c *Cross) checkModeSwitch(f isa.Flag, at *diag.Site) {
	h := c.history()
	last, sets := h.modes[f.ID], &h.sets[f.ID]
	h.modes[f.ID] = f.Mode
	if last != f.Mode && last != isa.CrossGroup && sets[isa.CrossAll]+sets[isa.CrossVectors] > h.waits[f.ID] {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: at, Remedy: "wait for that set first, or use another id",
			Message: fmt.Sprintf("cross-core flag %d is set in mode %d while a set in mode %d has not been waited for", f.ID, f.Mode, last),
			Related: []diag.Related{{Message: "set before here", Site: h.setAt[f.ID]}}}, nil)
	}
}

// BeginWait runs before the core parks at a wait.
func (c *Cross) BeginWait(id int, call string, at *diag.Site) {
	h := c.history()
	h.id, h.call, h.waitAt[id] = id, call, at
	h.waits[id]++
}

// EndWait runs once the timing engine has passed it.
func (c *Cross) EndWait(id int, at *diag.Site) {
	if c.order.CrossWait(id) {
		return
	}
	f := about(&isa.Instr{Op: isa.CrossCoreWaitFlag, Site: at}, diag.CrossFlagRange)
	f.Severity = diag.Warning
	c.Report(f, func(f *diag.Finding) {
		f.Message = fmt.Sprintf("nothing keeps the other cores from setting flag %d more than %d times ahead of this wait of %s",
			id, crosscore.MaxCount, c.name)
		f.Remedy = "signal back with a second flag, and let the setter wait for it"
	})
}

// HardwareBarrier checks a call of SyncAll, or with mixed of SyncAllMixed.
func (c *Cross) HardwareBarrier(mixed bool, at *diag.Site) {
	c.needFlags("the hardware SyncAll", at)
	c.launch.syncAllAt = at
	c.checkReservedIDs()
	if mixed && !c.Mixed {
		c.fail(diag.Finding{Kind: diag.BarrierMismatch, Site: at, Instruction: SyncAll, Remedy: "call SyncAll, or launch a mixed kernel",
			Message: "SyncAllMixed waits for ever for cube and vector cores alike, and this kernel runs on only one kind"})
	}
}

// Barrier checks that all blocks can meet, in hardware or in software.
func (c *Cross) Barrier(call string, at *diag.Site) {
	if c.InRounds() {
		c.fail(diag.Finding{Kind: diag.BarrierMismatch, Site: at, Remedy: "launch no more blocks than there are cores",
			Message: fmt.Sprintf("%s waits for %d blocks, but only %d cores can run at a time", call, c.BlockDim, len(c.Cores))})
	}
}
