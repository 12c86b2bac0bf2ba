package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The pipes, for barriers and cross-core flags.
const (
	PIPE_S    = isa.S
	PIPE_V    = isa.V
	PIPE_M    = isa.M
	PIPE_MTE1 = isa.MTE1
	PIPE_MTE2 = isa.MTE2
	PIPE_MTE3 = isa.MTE3
	PIPE_FIX  = isa.FIX
	PIPE_ALL  = isa.All
)

// A HardEvent is a pair of pipes: the first sets a flag, and the second waits for it.
type HardEvent uint8

// The events.
const (
	MTE2_V    = HardEvent(devkit.MTE2_V)
	V_MTE2    = HardEvent(devkit.V_MTE2)
	V_MTE3    = HardEvent(devkit.V_MTE3)
	MTE3_V    = HardEvent(devkit.MTE3_V)
	MTE2_MTE3 = HardEvent(devkit.MTE2_MTE3)
	MTE3_MTE2 = HardEvent(devkit.MTE3_MTE2)
	S_V       = HardEvent(devkit.S_V)
	V_S       = HardEvent(devkit.V_S)
	S_MTE2    = HardEvent(devkit.S_MTE2)
	MTE2_S    = HardEvent(devkit.MTE2_S)
	S_MTE3    = HardEvent(devkit.S_MTE3)
	MTE3_S    = HardEvent(devkit.MTE3_S)
	MTE2_MTE1 = HardEvent(devkit.MTE2_MTE1)
	MTE1_MTE2 = HardEvent(devkit.MTE1_MTE2)
	MTE3_MTE1 = HardEvent(devkit.MTE3_MTE1)
	MTE1_MTE3 = HardEvent(devkit.MTE1_MTE3)
	MTE1_M    = HardEvent(devkit.MTE1_M)
	M_MTE1    = HardEvent(devkit.M_MTE1)
	MTE1_V    = HardEvent(devkit.MTE1_V)
	V_MTE1    = HardEvent(devkit.V_MTE1)
	MTE2_M    = HardEvent(devkit.MTE2_M)
	M_MTE2    = HardEvent(devkit.M_MTE2)
	M_V       = HardEvent(devkit.M_V)
	V_M       = HardEvent(devkit.V_M)
	M_FIX     = HardEvent(devkit.M_FIX)
	FIX_M     = HardEvent(devkit.FIX_M)
	MTE1_FIX  = HardEvent(devkit.MTE1_FIX)
	FIX_MTE1  = HardEvent(devkit.FIX_MTE1)
	MTE2_FIX  = HardEvent(devkit.MTE2_FIX)
	FIX_MTE2  = HardEvent(devkit.FIX_MTE2)
	M_S       = HardEvent(devkit.M_S)
	S_M       = HardEvent(devkit.S_M)
	FIX_S     = HardEvent(devkit.FIX_S)
	S_FIX     = HardEvent(devkit.S_FIX)
	FIX_V     = HardEvent(devkit.FIX_V)
	V_FIX     = HardEvent(devkit.V_FIX)
	FIX_MTE3  = HardEvent(devkit.FIX_MTE3)
	MTE3_FIX  = HardEvent(devkit.MTE3_FIX)
)

func (e HardEvent) String() string { return devkit.Event(e).String() }

// SetFlag sets a flag once the event's first pipe has finished all its earlier work. It does not hold that pipe.
func (k *Core) SetFlag(event HardEvent, id int) { k.kit().SetFlag(devkit.Event(event), id) }

// WaitFlag holds the event's second pipe until the flag is set, and clears it. The set must come first in the program.
func (k *Core) WaitFlag(event HardEvent, id int) { k.kit().WaitFlag(devkit.Event(event), id) }

// SetWaitFlag is FetchEventID, SetFlag and WaitFlag in one: what follows on the event's second pipe comes after all
// that went before on its first.
func (k *Core) SetWaitFlag(event HardEvent) { k.kit().SetWaitFlag(devkit.Event(event)) }

// PipeBarrier holds a pipe until its earlier work is done. PIPE_ALL drains every pipe.
func (k *Core) PipeBarrier(pipe isa.Pipe) { k.kit().PipeBarrier(pipe) }

// The modes of a cross-core flag, which Ascend C knows by their numbers.
const (
	AllOfKind   = 0 // all cube cores, or all vector cores, among themselves
	VectorPair  = 1 // the two vector cores of a group
	WithinGroup = 2 // a cube core to its two vector cores, or both of them to it
)

// CrossCoreSetFlag signals other cores once the pipe has finished its earlier work. A counter rises when every core on
// the setting side has set.
func (k *Core) CrossCoreSetFlag(mode int, pipe isa.Pipe, id int) {
	k.kit().CrossCoreSetFlag(mode, pipe, id)
}

// CrossCoreWaitFlag stops all issue until the flag's counter is above 0, and lowers it. Queued work goes on.
func (k *Core) CrossCoreWaitFlag(id int) { k.kit().CrossCoreWaitFlag(id) }

// SyncAll is a barrier among the launch's vector cores; or, on a cube core, among its cube cores.
func (k *Core) SyncAll() { k.kit().SyncAll(false) }

// SyncAllMixed is a barrier among all cores of a mixed kernel, as SyncAll<false> in Ascend C.
func (k *Core) SyncAllMixed() { k.kit().SyncAll(true) }

// SoftSyncAll is the SyncAll of chips without cross-core flags. Each tensor needs 32 B for every block.
func SoftSyncAll(gmWorkspace GlobalTensor[int32], ubWorkspace LocalTensor[int32]) {
	devkit.SoftSyncAll(gmWorkspace.view, ubWorkspace.view, 0)
}

// SoftSyncAllAmong is [SoftSyncAll] for the first usedCores blocks. The others need not call it, and get no order if they do.
func SoftSyncAllAmong(gmWorkspace GlobalTensor[int32], ubWorkspace LocalTensor[int32], usedCores int) {
	devkit.SoftSyncAll(gmWorkspace.view, ubWorkspace.view, usedCores)
}
