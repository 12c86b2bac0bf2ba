package core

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
	sets [crosscore.IDs][isa.CrossGroup + 1]int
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
	c.history().sets[f.ID][mode]++
	c.crossSet(f, "", at)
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
