package machine

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/isa"
)

// The ids that SyncAll takes.
const (
	syncAmongCubes = 11 + iota
	syncToCube
	syncToVectors
	syncAmongVectors
)

const syncAll = "SyncAll"

// crossHistory is a core's last cross-core wait and sets, for reports.
type crossHistory struct {
	id            int
	call          string
	setAt, waitAt [crosscore.IDs]*diag.Site
	// sets counts the kernel's own sets.
	sets  [crosscore.IDs][isa.CrossGroup + 1]int
	waits [crosscore.IDs]int
	modes [crosscore.IDs]isa.CrossMode
}

func (c *Core) history() *crossHistory {
	if c.cross == nil {
		c.cross = &crossHistory{}
	}
	return c.cross
}

func (c *Core) needCrossFlags(what string, at *diag.Site) {
	if !c.Chip.CrossCoreFlags {
		f := findings.Lacks(c.Chip, what, func(other *chip.Chip) bool { return other.CrossCoreFlags })
		f.Site = at
		c.Fail(*f)
	}
}

// crossID checks an id that the kernel chose, and returns what the chip makes of it.
func (c *Core) crossID(id int, at *diag.Site) int {
	c.needCrossFlags("cross-core flags", at)
	kept := id & (crosscore.IDs - 1)
	if id != kept {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: at, Remedy: "use the ids 0 to 10",
			Message: fmt.Sprintf("cross-core flag id %d is not 0 to 15, and acts as %d", id, kept)}, nil)
	}
	if kept >= syncAmongCubes && kept <= syncAmongVectors {
		c.reservedIDAt = at
		c.checkReservedIDs()
	}
	return kept
}

func (c *Core) checkReservedIDs() {
	if c.reservedIDAt != nil && c.syncAllAt != nil {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: c.reservedIDAt, Remedy: "use the ids 0 to 10",
			Message: "the cross-core flag ids 11 to 14 belong to SyncAll, which this kernel calls",
			Related: []diag.Related{{Message: "SyncAll is called here", Site: c.syncAllAt}}}, nil)
	}
}

// CrossCoreSetFlag signals other cores once a pipe has finished its work so far.
func (c *Core) CrossCoreSetFlag(mode isa.CrossMode, pipe isa.Pipe, id int, at *diag.Site) {
	f := isa.Flag{Src: pipe, Mode: mode, ID: c.crossID(id, at)}
	c.validate(c.sync(isa.CrossCoreSetFlag, pipe, f, "", at))
	if mode == isa.CrossGroup && !c.Mixed {
		c.Fail(diag.Finding{Kind: diag.Parameter, Site: at, Remedy: "launch a mixed kernel, or use mode 0",
			Message: "CrossCoreSetFlag: mode 2 joins cube and vector cores, and this kernel runs on only one kind"})
	}
	c.checkModeSwitch(f, at)
	c.history().sets[f.ID][mode]++
	c.crossSet(f, "", at)
}

// checkModeSwitch reports an id that changes its mode while the core has yet to wait for a round of the old one.
func (c *Core) checkModeSwitch(f isa.Flag, at *diag.Site) {
	h := c.history()
	last, sets := h.modes[f.ID], &h.sets[f.ID]
	h.modes[f.ID] = f.Mode
	if last != f.Mode && last != isa.CrossGroup && sets[isa.CrossAll]+sets[isa.CrossVectors] > h.waits[f.ID] {
		c.Report(diag.Finding{Kind: diag.CrossFlagRange, Site: at, Remedy: "wait for that set first, or use another id",
			Message: fmt.Sprintf("cross-core flag %d is set in mode %d while a set in mode %d has not been waited for", f.ID, f.Mode, last),
			Related: []diag.Related{{Message: "set before here", Site: h.setAt[f.ID]}}}, nil)
	}
}

func (c *Core) crossSet(f isa.Flag, call string, at *diag.Site) {
	c.history().setAt[f.ID] = at
	c.order.CrossSet(f, call, at)
	c.stream.Add(c.sync(isa.CrossCoreSetFlag, f.Src, f, call, at))
	c.count(at)
}

// CrossCoreWaitFlag parks the kernel until the timing engine has passed the wait.
func (c *Core) CrossCoreWaitFlag(id int, at *diag.Site) { c.crossWait(c.crossID(id, at), "", at) }

func (c *Core) crossWait(id int, call string, at *diag.Site) {
	w := c.history()
	w.id, w.call, w.waitAt[id] = id, call, at
	w.waits[id]++
	in := c.sync(isa.CrossCoreWaitFlag, isa.S, isa.Flag{ID: id}, call, at)
	c.stream.Add(in)
	c.waiting = true
	c.park()
	if c.waiting = false; !c.order.CrossWait(id) {
		f := about(in, diag.CrossFlagRange)
		f.Severity = diag.Warning
		c.Report(f, func(f *diag.Finding) {
			f.Message = fmt.Sprintf("nothing keeps the other cores from setting flag %d more than %d times ahead of this wait of %s",
				id, crosscore.MaxCount, c.name)
			f.Remedy = "signal back with a second flag, and let the setter wait for it"
		})
	}
	c.count(at)
}

// SyncAll is a barrier among the launch's cores of this kind or, with mixed, among all of them.
func (c *Core) SyncAll(mixed bool, at *diag.Site) {
	c.needCrossFlags("the hardware SyncAll", at)
	c.syncAllAt = at
	c.checkReservedIDs()
	if mixed && !c.Mixed {
		c.Fail(diag.Finding{Kind: diag.BarrierMismatch, Site: at, Instruction: syncAll, Remedy: "call SyncAll, or launch a mixed kernel",
			Message: "SyncAllMixed waits for ever for cube and vector cores alike, and this kernel runs on only one kind"})
	}
	c.beginMeeting(at)
	c.meet(mixed, at)
}

func (c *Core) beginMeeting(at *diag.Site) {
	if c.inRounds() {
		c.Fail(diag.Finding{Kind: diag.BarrierMismatch, Site: at, Remedy: "launch no more blocks than there are cores",
			Message: fmt.Sprintf("SyncAll waits for %d blocks, but only %d cores can run at a time", c.BlockDim, len(c.Cores))})
	}
	c.PipeBarrier(isa.All, syncAll, at)
}

func (c *Core) meet(mixed bool, at *diag.Site) {
	set := func(mode isa.CrossMode, id int) { c.crossSet(isa.Flag{Src: isa.MTE3, Mode: mode, ID: id}, syncAll, at) }
	wait := func(id int) { c.crossWait(id, syncAll, at) }
	switch {
	case !mixed && c.ID.Kind == isa.AIC:
		set(isa.CrossAll, syncAmongCubes)
		wait(syncAmongCubes)
	case !mixed:
		set(isa.CrossAll, syncAmongVectors)
		wait(syncAmongVectors)
	case c.ID.Kind == isa.AIV:
		set(isa.CrossGroup, syncToCube)
		wait(syncToVectors)
	default:
		wait(syncToCube)
		set(isa.CrossAll, syncAmongCubes)
		wait(syncAmongCubes)
		set(isa.CrossGroup, syncToVectors)
	}
}
