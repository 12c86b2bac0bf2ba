package kernel

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// drops reports whether a call on these pipes is for the other kind of core of a mixed kernel.
func (b *Block) drops(pipes ...isa.Pipe) bool {
	c := b.core.Machine()
	for _, pipe := range pipes {
		if c.Mixed && pipe != isa.All && !c.ID.Kind.HasPipe(pipe) {
			return true
		}
	}
	return false
}

// SetFlag is Ascend C's.
func (b *Block) SetFlag(event devkit.Event, id int) {
	if !b.drops(event.Pipes()) {
		b.core.SetFlag(event, id)
	}
}

// WaitFlag is Ascend C's.
func (b *Block) WaitFlag(event devkit.Event, id int) {
	if !b.drops(event.Pipes()) {
		b.core.WaitFlag(event, id)
	}
}

// PipeBarrier is Ascend C's.
func (b *Block) PipeBarrier(pipe isa.Pipe) {
	if !b.drops(pipe) {
		b.core.PipeBarrier(pipe)
	}
}

// FetchEventID is TPipe's.
func (b *Block) FetchEventID(event devkit.Event) int { return b.pipe.FetchEventID(event) }

// AllocEventID is TPipe's.
func (b *Block) AllocEventID(event devkit.Event) int { return b.pipe.AllocEventID(event) }

// ReleaseEventID is TPipe's.
func (b *Block) ReleaseEventID(event devkit.Event, id int) { b.pipe.ReleaseEventID(event, id) }

// CrossCoreSetFlag is Ascend C's.
func (b *Block) CrossCoreSetFlag(mode int, pipe isa.Pipe, id int) {
	b.core.CrossCoreSetFlag(mode, pipe, id)
}

// CrossCoreWaitFlag is Ascend C's.
func (b *Block) CrossCoreWaitFlag(id int) { b.core.CrossCoreWaitFlag(id) }

// SyncAll is the barrier of the hardware. With isAIVOnly, the cube cores of a mixed kernel pass by.
func (b *Block) SyncAll(isAIVOnly bool) {
	if !isAIVOnly || !b.drops(isa.V) {
		b.core.SyncAll(!isAIVOnly)
	}
}

// SoftSyncAll is the barrier through GM.
func (b *Block) SoftSyncAll(gmWorkspace, ubWorkspace devkit.View, usedCores int) {
	devkit.SoftSyncAll(gmWorkspace, ubWorkspace, usedCores)
}

// InitSocState puts the mask and atomic stores as a kernel expects them.
func (b *Block) InitSocState() {
	b.core.SetAtomicNone()
	b.core.RestoreMask(b.core.Here())
}
