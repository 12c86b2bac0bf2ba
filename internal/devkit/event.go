package devkit

import "github.com/aicoresim/aicoresim/isa"

// An Event is a HardEvent: a pair of pipes, of which the first sets a flag and the second waits for it. Each pipe
// takes three bits.
type Event uint8

const numEvents = 1 << 6

// The events.
const (
	MTE2_V    = Event(isa.MTE2<<3 | isa.V)
	V_MTE2    = Event(isa.V<<3 | isa.MTE2)
	V_MTE3    = Event(isa.V<<3 | isa.MTE3)
	MTE3_V    = Event(isa.MTE3<<3 | isa.V)
	MTE2_MTE3 = Event(isa.MTE2<<3 | isa.MTE3)
	MTE3_MTE2 = Event(isa.MTE3<<3 | isa.MTE2)
	S_V       = Event(isa.S<<3 | isa.V)
	V_S       = Event(isa.V<<3 | isa.S)
	S_MTE2    = Event(isa.S<<3 | isa.MTE2)
	MTE2_S    = Event(isa.MTE2<<3 | isa.S)
	S_MTE3    = Event(isa.S<<3 | isa.MTE3)
	MTE3_S    = Event(isa.MTE3<<3 | isa.S)
	MTE2_MTE1 = Event(isa.MTE2<<3 | isa.MTE1)
	MTE1_MTE2 = Event(isa.MTE1<<3 | isa.MTE2)
	MTE3_MTE1 = Event(isa.MTE3<<3 | isa.MTE1)
	MTE1_MTE3 = Event(isa.MTE1<<3 | isa.MTE3)
	MTE1_M    = Event(isa.MTE1<<3 | isa.M)
	M_MTE1    = Event(isa.M<<3 | isa.MTE1)
	MTE1_V    = Event(isa.MTE1<<3 | isa.V)
	V_MTE1    = Event(isa.V<<3 | isa.MTE1)
	MTE2_M    = Event(isa.MTE2<<3 | isa.M)
	M_MTE2    = Event(isa.M<<3 | isa.MTE2)
	M_V       = Event(isa.M<<3 | isa.V)
	V_M       = Event(isa.V<<3 | isa.M)
	M_FIX     = Event(isa.M<<3 | isa.FIX)
	FIX_M     = Event(isa.FIX<<3 | isa.M)
	MTE1_FIX  = Event(isa.MTE1<<3 | isa.FIX)
	FIX_MTE1  = Event(isa.FIX<<3 | isa.MTE1)
	MTE2_FIX  = Event(isa.MTE2<<3 | isa.FIX)
	FIX_MTE2  = Event(isa.FIX<<3 | isa.MTE2)
	M_S       = Event(isa.M<<3 | isa.S)
	S_M       = Event(isa.S<<3 | isa.M)
	FIX_S     = Event(isa.FIX<<3 | isa.S)
	S_FIX     = Event(isa.S<<3 | isa.FIX)
	FIX_V     = Event(isa.FIX<<3 | isa.V)
	V_FIX     = Event(isa.V<<3 | isa.FIX)
	FIX_MTE3  = Event(isa.FIX<<3 | isa.MTE3)
	MTE3_FIX  = Event(isa.MTE3<<3 | isa.FIX)
)

// EventOf is the event that src sets and dst waits for.
func EventOf(src, dst isa.Pipe) Event { return Event(src<<3 | dst) }

func (e Event) src() isa.Pipe  { return isa.Pipe(e >> 3) }
func (e Event) dst() isa.Pipe  { return isa.Pipe(e & 7) }
func (e Event) flag() isa.Flag { return isa.Flag{Src: e.src(), Dst: e.dst()} }

// Pipes are the one that sets, and the one that waits.
func (e Event) Pipes() (src, dst isa.Pipe) { return e.src(), e.dst() }

// Back is the event in the other direction.
func (e Event) Back() Event { return EventOf(e.dst(), e.src()) }

func (e Event) String() string { return e.flag().String() }
