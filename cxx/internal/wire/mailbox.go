// Package wire carries the calls of a C++ program, which is a child process, to the simulator, and the answers back.
//
// The two share one mailbox in memory and take turns with it, so a run is deterministic. The child runs its host code
// or one block of a kernel, and writes a record for each call. It hands over when the mailbox is full or a call needs
// an answer. The simulator hands back with the answer, and says who is to go on.
//
// runtime/mailbox.h is the other half of this layout.
package wire

import (
	"errors"
	"sync/atomic"
	"unsafe"
)

// ErrEnded says that the program is gone.
var ErrEnded = errors.New("the program has ended")

// A Runner is the host code, or from 0 up one of the fibers that run blocks.
type Runner int32

const (
	// Host is the program's own code.
	Host Runner = -1
	// nobody asks the program to flush its output and end.
	nobody Runner = -2
)

const (
	childsTurn = iota
	simulatorsTurn
)

const (
	mailWords  = 1 << 14
	stackWords = 1 << 22
)

type shared struct {
	turn                         atomic.Uint32
	childAsleep, simulatorAsleep atomic.Uint32
	next                         Runner
	_                            uint32 // set by the first process to attach
	// patienceMs is how long a kernel may compute between two calls.
	patienceMs uint32
	length     uint64
	words      [mailWords]uint64
	// stacks only grows. Each entry is a depth, then that many return addresses; a record names one by its offset.
	stacks [stackWords]uint64
}

const sharedBytes = int(unsafe.Sizeof(shared{}))

// A Mailbox is the simulator's end.
type Mailbox struct {
	*shared
	link
	ended bool
}

// SetPatience bounds the processor time that a kernel may spend between two calls.
func (m *Mailbox) SetPatience(milliseconds uint32) { m.patienceMs = milliseconds }

// Stack gives the return addresses that a record's number stands for, innermost first.
func (m *Mailbox) Stack(number uint32) []uint64 {
	return m.stacks[number+1:][:m.stacks[number]]
}

// Dismiss tells the program to end. It must be waiting.
func (m *Mailbox) Dismiss() { m.handOver(nobody, nil) }

// exchange lets a runner go on, and returns its next records. They last until the next exchange.
func (m *Mailbox) exchange(runner Runner, answer []uint64) ([]uint64, error) {
	m.handOver(runner, answer)
	if !m.awaitTurn() {
		return nil, ErrEnded
	}
	return m.words[:min(m.length, mailWords)], nil
}

func (m *Mailbox) handOver(runner Runner, answer []uint64) {
	m.next = runner
	copy(m.words[:], answer)
	m.turn.Store(childsTurn)
	if m.childAsleep.Swap(0) == 1 {
		m.wake()
	}
}

// awaitTurn spins first: most answers come sooner than a sleeping thread can be woken.
func (m *Mailbox) awaitTurn() bool {
	const spins = 20_000
	for range spins {
		if m.turn.Load() == simulatorsTurn {
			return true
		}
	}
	for !m.ended {
		m.simulatorAsleep.Store(1)
		if m.turn.Load() == simulatorsTurn {
			m.simulatorAsleep.Store(0)
			return true
		}
		m.ended = !m.sleep()
	}
	return false
}
