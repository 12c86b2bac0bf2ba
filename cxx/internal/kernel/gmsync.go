package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/gmsync"
)

// Order through flags in GM. Package gmsync describes each call.

func (*Block) IBSet(gm, ub devkit.View, slot gmsync.Slot) { gmsync.IBSet(gm, ub, slot) }

func (*Block) IBWait(gm, ub devkit.View, slot gmsync.Slot) { gmsync.IBWait(gm, ub, slot) }

func (*Block) InitDetermineComputeWorkspace(gm, ub devkit.View) {
	gmsync.InitDetermineComputeWorkspace(gm, ub)
}

func (*Block) WaitPreBlock(gm, ub devkit.View) { gmsync.WaitPreBlock(gm, ub) }

func (*Block) NotifyNextBlock(gm, ub devkit.View) { gmsync.NotifyNextBlock(gm, ub) }

// NewGroupBarrier returns the barrier's number.
func (b *Block) NewGroupBarrier(workspace devkit.View, arrivers, waiters int) int {
	b.barriers = append(b.barriers, gmsync.NewGroupBarrier(workspace, arrivers, waiters))
	return len(b.barriers) - 1
}

func (b *Block) ArriveAtBarrier(barrier, index int) { b.barriers[barrier].Arrive(index) }

func (b *Block) WaitAtBarrier(barrier, index int) { b.barriers[barrier].Wait(index) }

func (b *Block) BarrierWorkspaceBytes(barrier int) int { return b.barriers[barrier].WorkspaceBytes() }
