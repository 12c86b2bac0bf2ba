package machine

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/crosscore"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
)

// CrossCoreSetFlag signals other cores once a pipe has finished its work so far.
func (c *Core) CrossCoreSetFlag(mode isa.CrossMode, pipe isa.Pipe, id int, at *diag.Site) {
	f := isa.Flag{Src: pipe, Mode: mode, ID: c.checks.Cross.ID(id, at)}
	c.validate(c.sync(isa.CrossCoreSetFlag, pipe, f, "", at))
	c.crossSet(f, "", at)
}

func (c *Core) crossSet(f isa.Flag, call string, at *diag.Site) {
	c.checks.Cross.Set(f, call, at)
	c.stream.Add(c.sync(isa.CrossCoreSetFlag, f.Src, f, call, at))
	c.count(at)
}

// CrossCoreWaitFlag parks the kernel until the timing engine has passed the wait.
func (c *Core) CrossCoreWaitFlag(id int, at *diag.Site) {
	c.crossWait(c.checks.Cross.ID(id, at), "", at)
}

func (c *Core) crossWait(id int, call string, at *diag.Site) {
	c.parkAtWait(id, call, at)
	c.checks.Cross.EndWait(id, at)
	c.count(at)
}

func (c *Core) parkAtWait(id int, call string, at *diag.Site) {
	c.checks.Cross.BeginWait(id, call, at)
	c.stream.Add(c.sync(isa.CrossCoreWaitFlag, isa.S, isa.Flag{ID: id}, call, at))
	if c.state == working {
		c.state = waiting
	}
	c.park()
	c.state = working
}

// SyncAll is a barrier among the launch's cores of this kind or, with mixed, among all of them.
func (c *Core) SyncAll(mixed bool, at *diag.Site) {
	c.checks.Cross.HardwareBarrier(mixed, at)
	c.arrive(at)
	c.meet(mixed, 0, at)
}

// SoftSyncAll is the barrier that polls a GM area. Its time is that of the hardware's, plus a write and a read there.
// It is among the first usedCores cores, or with 0 among all. me is this core's number, and one beyond those gets no order.
func (c *Core) SoftSyncAll(area *isa.Operand, usedCores, me int, at *diag.Site) {
	words := isa.Span(area.Addr, cmp.Or(usedCores, c.BlockDim)*isa.BlockBytes)
	c.stream.AddCacheMiss(c.sync(isa.Scalar, isa.S, isa.Flag{}, check.SyncAll, at), area.Buffer, isa.Span(area.Addr, isa.BlockBytes))
	c.arrive(at)
	if usedCores == 0 || me < usedCores {
		c.checks.SoftSync.Arrive(area.Buffer, words, at)
		c.meet(false, uint8(usedCores), at)
		c.checks.SoftSync.Leave(area.Buffer, words, at)
	}
	c.stream.AddCacheMiss(c.sync(isa.Scalar, isa.S, isa.Flag{}, check.SyncAll, at), area.Buffer, words)
}

// NeedsAllBlocks ends the launch unless all its blocks run at the same time, as a call that waits for others needs.
func (c *Core) NeedsAllBlocks(call string, at *diag.Site) { c.checks.Cross.Barrier(call, at) }

func (c *Core) arrive(at *diag.Site) {
	c.NeedsAllBlocks(check.SyncAll, at)
	c.PipeBarrier(isa.All, check.SyncAll, at)
}

func (c *Core) meet(mixed bool, among uint8, at *diag.Site) {
	set := func(mode isa.CrossMode, id int) {
		c.crossSet(isa.Flag{Src: isa.MTE3, Mode: mode, Among: among, ID: id}, check.SyncAll, at)
	}
	wait := func(id int) { c.crossWait(id, check.SyncAll, at) }
	switch {
	case !mixed && c.ID.Kind == isa.AIC:
		set(isa.CrossAll, crosscore.SyncAmongCubes)
		wait(crosscore.SyncAmongCubes)
	case !mixed:
		set(isa.CrossAll, crosscore.SyncAmongVectors)
		wait(crosscore.SyncAmongVectors)
	case c.ID.Kind == isa.AIV:
		set(isa.CrossGroup, crosscore.SyncToCube)
		wait(crosscore.SyncToVectors)
	default:
		wait(crosscore.SyncToCube)
		set(isa.CrossAll, crosscore.SyncAmongCubes)
		wait(crosscore.SyncAmongCubes)
		set(isa.CrossGroup, crosscore.SyncToVectors)
	}
}
