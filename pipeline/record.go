package pipeline

import "github.com/aicoresim/aicoresim/isa"

// A record is what the engine keeps of an instruction. The host's cache holds thousands, so it is small.
type record struct {
	// time is at first the scalar time that the call takes, then when it was issued, and at last when it started.
	time Time
	busy Time
	class
}

type kind uint8

const (
	local kind = iota
	global
	moved // a global record whose transfer is over
	set
	wait
	barrier
	unitSet
	barrierAll
	crossSet
	crossWait
	crossed // a crossWait whose signal has come
)

// A class packs a record's kind, its pipe and a detail into one word, which Go moves faster than three fields. The
// detail is the [latencyClass] of local work, the [flagSlot] of a flag, and the [crossSlot] of a cross-core one.
type class uint64

func classOf(k kind, p isa.Pipe, detail int) class { return class(k) | class(p)<<8 | class(detail)<<16 }

func (c class) kind() kind     { return kind(c) }
func (c class) pipe() isa.Pipe { return isa.Pipe(c>>8) & isa.All }
func (c class) detail() int    { return int(c >> 16) }

const pipeBits, pairBits = 3, 6

// flagSlot numbers the flags, of which the unit flag has the odd ids. The lowest bits are the pipe that waits.
func flagSlot(src, dst isa.Pipe, id int) int { return (id<<pipeBits|int(src))<<pipeBits | int(dst) }

// crossSlot gives a byte each to what the board needs of a cross-core set, and crossFlagOf takes them apart again.
func crossSlot(f *isa.Flag) int { return int(f.Among)<<16 | int(f.Mode)<<8 | f.ID }

func crossFlagOf(slot int) isa.Flag {
	return isa.Flag{Among: uint8(slot >> 16), Mode: isa.CrossMode(slot >> 8), ID: int(uint8(slot))}
}
