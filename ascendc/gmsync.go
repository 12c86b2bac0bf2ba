package ascendc

import "github.com/aicoresim/aicoresim/internal/devkit/gmsync"

// IBSet raises a flag for one other vector core, once all this core's work so far is done. The flag is the block of
// 32 B at eventID * GetBlockNum + blockIdx of gm, which must start cleared. ub needs 32 B.
func IBSet(gm GlobalTensor[int32], ub LocalTensor[int32], blockIdx, eventID int) {
	gmsync.IBSet(gm.view, ub.view, slotOf(gm, blockIdx, eventID))
}

// IBWait waits for the [IBSet] with the same arguments, and lowers the flag. Where a group has two vector cores, both
// calls count twice GetBlockNum, as with isAIVOnly = false.
func IBWait(gm GlobalTensor[int32], ub LocalTensor[int32], blockIdx, eventID int) {
	gmsync.IBWait(gm.view, ub.view, slotOf(gm, blockIdx, eventID))
}

func slotOf(gm GlobalTensor[int32], blockIdx, eventID int) gmsync.Slot {
	return gmsync.Slot{BlockIdx: blockIdx, EventID: eventID, Mixed: gm.view.Core().TaskRation() > 1}
}

// InitDetermineComputeWorkspace prepares the blocks to take turns, which makes a sum of atomic stores repeatable. gm needs
// 32 B for every block, and ub 32 B more. ub must be kept for [WaitPreBlock] and [NotifyNextBlock].
func InitDetermineComputeWorkspace(gm GlobalTensor[int32], ub LocalTensor[int32]) {
	gmsync.InitDetermineComputeWorkspace(gm.view, ub.view)
}

// WaitPreBlock waits for this block's turn, which comes after that of the block before.
func WaitPreBlock(gm GlobalTensor[int32], ub LocalTensor[int32]) {
	gmsync.WaitPreBlock(gm.view, ub.view)
}

// NotifyNextBlock ends the turn. After the last block's, the first has its next.
func NotifyNextBlock(gm GlobalTensor[int32], ub LocalTensor[int32]) {
	gmsync.NotifyNextBlock(gm.view, ub.view)
}

// A GroupBarrier lets one group of vector cores wait for another, round after round. It takes the last 1,600 B of UB.
type GroupBarrier struct{ barrier *gmsync.GroupBarrier }

// NewGroupBarrier takes a cleared workspace, with 512 B for each core of the larger group.
func NewGroupBarrier(workspace GlobalTensor[int32], arriveSize, waitSize int) GroupBarrier {
	return GroupBarrier{gmsync.NewGroupBarrier(workspace.view, arriveSize, waitSize)}
}

// Arrive tells the waiting group of this core's stores so far. index is its place in its own group.
func (b GroupBarrier) Arrive(index int) { b.barrier.Arrive(index) }

// Wait holds this core until all of the other group have arrived. Both calls switch atomic stores off.
func (b GroupBarrier) Wait(index int) { b.barrier.Wait(index) }
