package devkit

import (
	"cmp"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
)

// SetFlag sets a flag once the event's first pipe has finished its earlier work.
func (k *Core) SetFlag(event Event, id int) {
	k.machine.SetFlag(event.src(), event.dst(), id, "", k.Here())
}

// WaitFlag holds the event's second pipe until the flag is set, and clears it.
func (k *Core) WaitFlag(event Event, id int) {
	k.machine.WaitFlag(event.src(), event.dst(), id, "", k.Here())
}

// SetWaitFlag sets a flag that is not set yet, and waits for it.
func (k *Core) SetWaitFlag(event Event) {
	at := k.Here()
	id := k.machine.FreeFlag(event.flag(), at)
	k.machine.SetFlag(event.src(), event.dst(), id, "", at)
	k.machine.WaitFlag(event.src(), event.dst(), id, "", at)
}

// Handshake is a library call's own set and wait, which takes none of the kernel's ids.
func (k *Core) Handshake(src, dst isa.Pipe, call string) {
	k.machine.Handshake(src, dst, call, k.Here())
}

// PipeBarrier holds a pipe until its earlier work is done.
func (k *Core) PipeBarrier(pipe isa.Pipe) { k.machine.PipeBarrier(pipe, "", k.Here()) }

// VectorBarrier is a library call's own barrier on pipe V, which traces show under the call's name.
func (k *Core) VectorBarrier(call string) { k.machine.PipeBarrier(isa.V, call, k.Here()) }

// CrossCoreSetFlag signals other cores once the pipe has finished its earlier work. mode is an [isa.CrossMode].
func (k *Core) CrossCoreSetFlag(mode int, pipe isa.Pipe, id int) {
	if mode < 0 || mode > int(isa.CrossGroup) {
		k.Fail(diag.Parameter, "", "CrossCoreSetFlag: the mode is %d; it must be 0 to 2", mode)
	}
	k.machine.CrossCoreSetFlag(isa.CrossMode(mode), pipe, id, k.Here())
}

// CrossCoreWaitFlag stops all issue until the flag's counter is above 0, and lowers it.
func (k *Core) CrossCoreWaitFlag(id int) { k.machine.CrossCoreWaitFlag(id, k.Here()) }

// SyncAll is a barrier among the launch's cores of this kind or, with mixed, among all of them.
func (k *Core) SyncAll(mixed bool) { k.machine.SyncAll(mixed, k.Here()) }

// SoftSyncAll is the SyncAll of chips without cross-core flags. It is among the first usedCores vector cores, or with
// 0 among all. Each workspace needs 32 B for every one.
func SoftSyncAll(gmWorkspace, ubWorkspace View, usedCores int) {
	k := gmWorkspace.core
	k.needsFeature(isa.SoftwareSyncAll)
	if cores := k.BlockNum() * k.TaskRation(); usedCores < 0 || usedCores > cores {
		k.Fail(diag.Parameter, "", "SoftSyncAll: usedCores is %d, and the launch has %d", usedCores, cores)
	}
	needBytes := cmp.Or(usedCores, k.BlockNum()) * isa.BlockBytes
	gmBytes := gmWorkspace.Size() * gmWorkspace.dtype.Size()
	ubBytes := ubWorkspace.Size() * ubWorkspace.dtype.Size()
	if min(gmBytes, ubBytes) < needBytes || gmWorkspace.addr < gmWorkspace.buffer.Addr {
		k.Fail(diag.TmpTooSmall, "",
			"SoftSyncAll needs %d B of GM and of UB, and has %d and %d", needBytes, gmBytes, ubBytes)
	}
	area := gmWorkspace.operand()
	k.machine.SoftSyncAll(&area, usedCores, k.BlockIdx(), k.Here())
}
