package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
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
	MTE2_V    = HardEvent(isa.MTE2<<3 | isa.V)
	V_MTE2    = HardEvent(isa.V<<3 | isa.MTE2)
	V_MTE3    = HardEvent(isa.V<<3 | isa.MTE3)
	MTE3_V    = HardEvent(isa.MTE3<<3 | isa.V)
	MTE2_MTE3 = HardEvent(isa.MTE2<<3 | isa.MTE3)
	MTE3_MTE2 = HardEvent(isa.MTE3<<3 | isa.MTE2)
	S_V       = HardEvent(isa.S<<3 | isa.V)
	V_S       = HardEvent(isa.V<<3 | isa.S)
	S_MTE2    = HardEvent(isa.S<<3 | isa.MTE2)
	MTE2_S    = HardEvent(isa.MTE2<<3 | isa.S)
	S_MTE3    = HardEvent(isa.S<<3 | isa.MTE3)
	MTE3_S    = HardEvent(isa.MTE3<<3 | isa.S)
	MTE2_MTE1 = HardEvent(isa.MTE2<<3 | isa.MTE1)
	MTE1_MTE2 = HardEvent(isa.MTE1<<3 | isa.MTE2)
	MTE3_MTE1 = HardEvent(isa.MTE3<<3 | isa.MTE1)
	MTE1_MTE3 = HardEvent(isa.MTE1<<3 | isa.MTE3)
	MTE1_M    = HardEvent(isa.MTE1<<3 | isa.M)
	M_MTE1    = HardEvent(isa.M<<3 | isa.MTE1)
	MTE1_V    = HardEvent(isa.MTE1<<3 | isa.V)
	V_MTE1    = HardEvent(isa.V<<3 | isa.MTE1)
	MTE2_M    = HardEvent(isa.MTE2<<3 | isa.M)
	M_MTE2    = HardEvent(isa.M<<3 | isa.MTE2)
	M_V       = HardEvent(isa.M<<3 | isa.V)
	V_M       = HardEvent(isa.V<<3 | isa.M)
	M_FIX     = HardEvent(isa.M<<3 | isa.FIX)
	FIX_M     = HardEvent(isa.FIX<<3 | isa.M)
	MTE1_FIX  = HardEvent(isa.MTE1<<3 | isa.FIX)
	FIX_MTE1  = HardEvent(isa.FIX<<3 | isa.MTE1)
	MTE2_FIX  = HardEvent(isa.MTE2<<3 | isa.FIX)
	FIX_MTE2  = HardEvent(isa.FIX<<3 | isa.MTE2)
	M_S       = HardEvent(isa.M<<3 | isa.S)
	S_M       = HardEvent(isa.S<<3 | isa.M)
	FIX_S     = HardEvent(isa.FIX<<3 | isa.S)
	S_FIX     = HardEvent(isa.S<<3 | isa.FIX)
	FIX_V     = HardEvent(isa.FIX<<3 | isa.V)
	V_FIX     = HardEvent(isa.V<<3 | isa.FIX)
	FIX_MTE3  = HardEvent(isa.FIX<<3 | isa.MTE3)
	MTE3_FIX  = HardEvent(isa.MTE3<<3 | isa.FIX)
)

func (e HardEvent) src() isa.Pipe { return isa.Pipe(e >> 3) }
func (e HardEvent) dst() isa.Pipe { return isa.Pipe(e & 7) }

func (e HardEvent) flag() isa.Flag { return isa.Flag{Src: e.src(), Dst: e.dst()} }

// back is the event in the other direction.
func (e HardEvent) back() HardEvent { return e&7<<3 | e>>3 }

func (e HardEvent) String() string { return e.flag().String() }

// SetFlag sets a flag once the event's first pipe has finished all its earlier work. It does not hold that pipe.
func (k *Core) SetFlag(event HardEvent, id int) {
	k.core.SetFlag(event.src(), event.dst(), id, "", k.core.Here())
}

// WaitFlag holds the event's second pipe until the flag is set, and clears it. The set must come first in the program.
func (k *Core) WaitFlag(event HardEvent, id int) {
	k.core.WaitFlag(event.src(), event.dst(), id, "", k.core.Here())
}

// SetWaitFlag is FetchEventID, SetFlag and WaitFlag in one: what follows on the event's second pipe comes after all
// that went before on its first.
func (k *Core) SetWaitFlag(event HardEvent) {
	at := k.core.Here()
	id := k.core.FreeFlag(event.flag(), at)
	k.core.SetFlag(event.src(), event.dst(), id, "", at)
	k.core.WaitFlag(event.src(), event.dst(), id, "", at)
}

// PipeBarrier holds a pipe until its earlier work is done. PIPE_ALL drains every pipe.
func (k *Core) PipeBarrier(pipe isa.Pipe) { k.core.PipeBarrier(pipe, "", k.core.Here()) }

// The modes of a cross-core flag, which Ascend C knows by their numbers.
const (
	AllOfKind   = 0 // all cube cores, or all vector cores, among themselves
	VectorPair  = 1 // the two vector cores of a group
	WithinGroup = 2 // a cube core to its two vector cores, or both of them to it
)

// CrossCoreSetFlag signals other cores once the pipe has finished its earlier work. A counter rises when every core on
// the setting side has set.
func (k *Core) CrossCoreSetFlag(mode int, pipe isa.Pipe, id int) {
	if mode < 0 || mode > int(isa.CrossGroup) {
		k.fail(diag.Parameter, "", "CrossCoreSetFlag: the mode is %d; it must be 0 to 2", mode)
	}
	k.core.CrossCoreSetFlag(isa.CrossMode(mode), pipe, id, k.core.Here())
}

// CrossCoreWaitFlag stops all issue until the flag's counter is above 0, and lowers it. Queued work goes on.
func (k *Core) CrossCoreWaitFlag(id int) { k.core.CrossCoreWaitFlag(id, k.core.Here()) }

// SyncAll is a barrier among the launch's vector cores; or, on a cube core, among its cube cores.
func (k *Core) SyncAll() { k.core.SyncAll(false, k.core.Here()) }

// SyncAllMixed is a barrier among all cores of a mixed kernel, as SyncAll<false> in Ascend C.
func (k *Core) SyncAllMixed() { k.core.SyncAll(true, k.core.Here()) }

// SoftSyncAll is the SyncAll of chips without cross-core flags. Each tensor needs 32 B for every block.
func SoftSyncAll(gmWorkspace GlobalTensor[int32], ubWorkspace LocalTensor[int32]) {
	k := gmWorkspace.v.k
	k.needs(isa.SoftwareSyncAll.String(), func(c *chip.Chip) bool { return isa.Has(c, isa.SoftwareSyncAll) })
	need := k.GetBlockNum() * isa.BlockBytes
	if gm, ub := 4*gmWorkspace.GetSize(), 4*ubWorkspace.GetSize(); min(gm, ub) < need || gmWorkspace.v.addr < gmWorkspace.v.buffer.Addr {
		k.fail(diag.TmpTooSmall, "", "SoftSyncAll needs %d B of GM and of UB, and has %d and %d", need, gm, ub)
	}
	area := gmWorkspace.v.operand()
	k.core.SoftSyncAll(&area, k.core.Here())
}
