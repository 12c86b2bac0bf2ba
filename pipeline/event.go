// Package pipeline gives each instruction its time.
//
// A core's scalar unit issues instructions in program order into one FIFO per pipe, and runs ahead of them until a
// FIFO is full or it waits itself. A pipe starts its next instruction when the last one's occupancy ends; the result,
// and any flag behind it, follows after a latency. GM transfers also take turns on the L2 and DRAM bandwidth that
// all cores share, and a read takes longer the more those are loaded. Instruction caches (beyond a kernel's start-up)
// and TLBs are left out. docs/accuracy.md has the rules and their errors.
//
// A [Listener] sees the events of a launch. A tool that has instructions but no kernel, such as a compiler, can time
// them with [Run], which checks nothing and computes no values.
package pipeline

import "github.com/aicoresim/aicoresim/isa"

// Time is a moment or a span on the core clock, in fractions of a cycle.
type Time int64

// Cycle is one cycle of the core clock.
const Cycle Time = 1 << 10

// Cycles gives the time in cycles.
func (t Time) Cycles() float64 { return float64(t) / float64(Cycle) }

// Microseconds gives the time at a clock rate.
func (t Time) Microseconds(freqMHz int) float64 { return t.Cycles() / float64(freqMHz) }

func cycles(n float64) Time { return Time(n * float64(Cycle)) }

// A Listener sees every instruction once its times are known. The events of one pipe come in order, and an event
// comes after those that its After, Awaited and Signal name. IssueAfter may name one that is still in a FIFO. Pipes and
// cores interleave in no order of time.
type Listener interface {
	// Event must copy what it keeps of e. It may keep e.Instr.
	Event(e *Event)
}

// An Event is one instruction with its times, which count from the start of the task, launch included.
type Event struct {
	// Core is an index into the launch's cores. Index is the instruction's place in that core's program order.
	Core, Block int
	Index       int64
	Instr       *isa.Instr

	// The scalar unit spends [IssueStart, Issued] on the call. For work of pipe S, that is all there is.
	IssueStart, Issued Time
	// The instruction holds its pipe over [Start, End], and its result is there at Done. A wait or a barrier ends when
	// it lets the pipe go on. A set does not hold its pipe, and fires at Done.
	Start, End, Done Time

	// Trailed is the part of [Start, End] for which work within the core only waits for the unit flag.
	Trailed Time

	// IssueAfter is the moment that fixed IssueStart, and After the one that fixed Start.
	IssueAfter, After Moment
	// Awaited is what a wait, a barrier or a set had to wait for after its Start, if anything.
	Awaited Moment
	// Signal is the set that a wait consumed, whether or not it had to wait.
	Signal Moment

	// Cost splits the [Start, Done] of an instruction that does work.
	Cost Cost
}

// A Moment is one of the times of an event. The zero Moment is none: the core has just been launched.
type Moment struct {
	Index int64
	Core  int32
	Phase Phase
}

// A Phase picks one of an event's times.
type Phase uint8

// The phases, named after the fields of [Event].
const (
	Never Phase = iota
	Issued
	Start
	End
	Done
)

// A Cause is a reason why an instruction takes time.
type Cause uint8

// The causes.
const (
	Arithmetic      Cause = iota // the vector or cube unit at its full rate
	Startup                      // the fixed cost of a vector or cube call
	BankConflict                 // UB banks
	CopyRate                     // bytes at the rate of the core's own path
	SmallCopies                  // copies and bursts too short to reach that rate
	Misalignment                 // L2 lines, and blocks of GM, that a burst touches only in part
	DRAMBandwidth                // waiting for the chip's DRAM
	L2Bandwidth                  // waiting for the chip's L2
	Latency                      // from the end of the occupancy to the result
	ChannelConflict              // bursts at a stride, or cores on the same lines, that take turns on one channel of memory
	maxCauses       = 16
)

func (c Cause) String() string {
	return [maxCauses]string{"arithmetic", "start-up", "bank conflicts", "copy rate", "small copies", "misalignment",
		"DRAM bandwidth", "L2 bandwidth", "latency", "channel conflicts"}[c]
}

// A Cost is time by [Cause]. It has room for causes to come.
type Cost [maxCauses]Time

func (c *Cost) total() (sum Time) {
	for _, t := range c {
		sum += t
	}
	return sum
}
