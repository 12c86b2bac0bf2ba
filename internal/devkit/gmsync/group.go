package gmsync

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Each member of a group has 512 B of the workspace, with two counters in lines of their own. Every arrival adds 1 to
// the first counter of all members, and every wait that ends adds 1 to the second.
const (
	memberBytes = 512
	waitsAtWord = 64 / 4
	mostMembers = 50
)

// A GroupBarrier lets one group of vector cores wait for another, round after round.
type GroupBarrier struct {
	call
	arrivals, waits counters
	// ones has a block that starts with 1 for each member. It is at the end of UB.
	ones              devkit.View
	arrivers, waiters int
	// round counts from 1. A core that has arrived in it has begun the next.
	round      int
	hasArrived bool
}

// The counters of one kind.
type counters struct {
	first devkit.View
	// added says that this core has added to them since it last polled its own.
	added bool
}

// NewGroupBarrier takes a workspace that has been cleared.
func NewGroupBarrier(workspace devkit.View, arrivers, waiters int) *GroupBarrier {
	const name = "GroupBarrier"
	workspace = workspace.As(tensor.Int32)
	b := &GroupBarrier{
		call: begin(name, name, workspace), arrivals: counters{first: workspace}, waits: counters{first: workspace.At(waitsAtWord)},
		arrivers: arrivers, waiters: waiters, round: 1,
	}
	if !b.IsAIV() {
		return b
	}
	if cores := min(mostMembers, b.BlockNum()*b.TaskRation()); min(arrivers, waiters) < 1 || b.members() > cores {
		b.Fail(diag.Parameter, "", "%s: the groups have %d and %d cores; each must have 1 to %d", name, arrivers, waiters, cores)
	}
	if (workspace.Addr()-workspace.Buffer().Addr)%memberBytes != 0 {
		b.Fail(diag.Misaligned, "", "%s: the workspace must start on a multiple of %d B", name, memberBytes)
	}
	b.needs("workspace", workspace, b.WorkspaceBytes()/isa.BlockBytes)

	const onesBytes = mostMembers * isa.BlockBytes
	ones := &isa.Buffer{Name: name, Space: isa.UB, Addr: b.Chip().UBBytes - onesBytes, Bytes: onesBytes, Site: b.Here()}
	b.Machine().UseFixedUB(ones, name, b.Here())
	b.ones = b.ViewOf(ones, tensor.Int32)
	for member := range mostMembers {
		b.ones.At(member * flagWords).SetValue(devkit.Int(1))
	}
	return b
}

func (b *GroupBarrier) members() int { return max(b.arrivers, b.waiters) }

// WorkspaceBytes is GetWorkspaceLen.
func (b *GroupBarrier) WorkspaceBytes() int { return b.members() * memberBytes }

// Arrive tells the waiting group of this core's stores so far. It first waits until all of that have left the last round.
func (b *GroupBarrier) Arrive(index int) {
	if !b.IsAIV() {
		return
	}
	b.checkIndex("Arrive", index, b.arrivers)
	if b.round > 1 {
		b.await(&b.waits, index, (b.round-1)*b.waiters)
	}
	// The vendor's counts on MTE3 to keep the order of its stores, which the model does not promise.
	b.Machine().PipeBarrier(isa.MTE3, b.name, b.Here())
	b.count(&b.arrivals)
	b.round, b.hasArrived = b.round+1, true
}

// Wait holds this core until all of the other group have arrived.
func (b *GroupBarrier) Wait(index int) {
	if !b.IsAIV() {
		return
	}
	b.checkIndex("Wait", index, b.waiters)
	if !b.hasArrived {
		b.round++
	}
	b.hasArrived = false
	b.await(&b.arrivals, index, (b.round-1)*b.arrivers)
	b.count(&b.waits)
}

func (b *GroupBarrier) checkIndex(method string, index, members int) {
	if index < 0 || index >= members {
		b.Fail(diag.Parameter, "", "%s's %s: the index is %d; it must be 0 to %d", b.name, method, index, members-1)
	}
}

func (b *GroupBarrier) await(all *counters, member, least int) {
	if all.added { // the count that it waits for includes its own, so this flag is no further delay
		b.Handshake(isa.MTE3, isa.S, b.name)
		all.added = false
	}
	counter := all.first.At(member * memberBytes / 4)
	b.Machine().Awaits(isa.Span(counter.Addr(), 4), b.Here())
	for done := false; !done; {
		devkit.DataCacheCleanAndInvalid(counter, false)
		done = counter.GetValue().Int() >= least
	}
}

// count adds 1 to every member's counter. The vendor's adds whole blocks, of which the other words are junk.
func (b *GroupBarrier) count(all *counters) {
	all.added = true
	b.Handshake(isa.S, isa.MTE3, b.name)
	b.SetAtomic(isa.AtomicAdd, tensor.Int32)
	words := devkit.DataCopyExtParams{BlockCount: b.members(), BlockLen: 4, DstStride: memberBytes - 4}
	b.Machine().Signal(func() { devkit.DataCopyPad(all.first, b.ones, words, devkit.Padding{}) })
	b.SetAtomicNone()
}
