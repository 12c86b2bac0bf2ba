package pipeline

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A Relief is some changes to a launch, each of which takes a cause of delay away. They combine with |.
type Relief uint32

// The reliefs.
const (
	NoBankConflicts Relief = 1 << iota
	NoVectorStartup
	NoCubeStartup
	NoCopyLatency
	NoSmallCopies
	NoMisalignment
	NoChannelConflicts
	NoDRAMLimit
	NoL2Limit
	NoScalarWork
	// NoScalarStalls lets the scalar unit pass its waits for the core's own pipes.
	NoScalarStalls
	NoFullBarriers
	NoFlagDelay
	NoCrossCoreDelay
	NoLaunch
	// StreamPastL2 and StreamThroughL2 change the way of the tensors that [Tape.Streamed] lists.
	StreamPastL2
	StreamThroughL2
	// EvenWork deals the instructions out evenly among the launch's cores, and AllCores among all of their kind.
	EvenWork
	AllCores
	secondBuffers
)

// SecondBuffer lets the copies of a pipe run one round further from the arithmetic, as one more buffer would.
func SecondBuffer(copies isa.Pipe) Relief { return secondBuffers << copies }

// dataflow has the pipes in the order in which a tile passes them. A flag against it gives a buffer back.
var dataflow = []isa.Pipe{isa.MTE2, isa.MTE1, isa.M, isa.FIX, isa.V, isa.MTE3}

// lags reports whether a flag gives back a buffer of which there is now one more.
func (r Relief) lags(slot int) bool {
	src, dst := isa.Pipe(slot>>pipeBits&(1<<pipeBits-1)), isa.Pipe(slot&(1<<pipeBits-1))
	if dst == isa.S || slices.Index(dataflow, src) <= slices.Index(dataflow, dst) {
		return false
	}
	if dst == isa.MTE2 || dst == isa.MTE1 {
		return r&SecondBuffer(dst) != 0
	}
	return r&SecondBuffer(src) != 0
}

// easeChip is for what the engine looks up as it runs.
func (r Relief) easeChip(c *chip.Chip) *chip.Chip {
	const boundless = 1e6
	c = new(*c)
	t := &c.Timing
	if r&NoCubeStartup != 0 {
		t.MmadLatencyCycles = 0
	}
	if r&NoCopyLatency != 0 {
		t.ReadHitNs, t.ReadMissNs, t.WriteNs, t.LoadLatencyCycles = 0, 0, 0, 0
	}
	if r&NoSmallCopies != 0 {
		t.RequestsInFlight, t.BypassShortFactor = boundless, 1
	}
	if r&NoChannelConflicts != 0 {
		t.SharedLineFactor = 1
	}
	if r&NoDRAMLimit != 0 {
		t.DRAMBudgetGBps = boundless
	}
	if r&NoL2Limit != 0 {
		t.L2BudgetBpc = boundless
	}
	if r&NoFlagDelay != 0 {
		t.FlagCycles, t.BarrierCycles = 0, 0
	}
	if r&NoCrossCoreDelay != 0 {
		t.CrossCoreFlagNs = 0
	}
	if r&NoLaunch != 0 {
		t.LaunchNs, t.LaunchPerCoreNs = 0, 0
	}
	return c
}

// ease is for what was settled as the kernel ran.
func (r Relief) ease(e entry, stats *Stats) entry {
	if e.isStartUp && r&NoLaunch != 0 || !e.isStartUp && r&NoScalarWork != 0 {
		e.time = 0
	}
	if r&NoBankConflicts != 0 {
		e.busy, e.conflict = e.busy-e.banks, 0
	}
	if e.pipe() == isa.V && r&NoVectorStartup != 0 || e.pipe() == isa.M && r&NoCubeStartup != 0 {
		e.busy -= e.startup
	}
	if e.kind() == barrierAll && r&NoFullBarriers != 0 || e.kind() == wait && e.pipe() == isa.S && r&NoScalarStalls != 0 {
		e.class = classOf(local, isa.S, 0)
	}
	if e.kind() == global {
		isStreamed := e.isStreamed(stats)
		e.shape = new(*e.shape)
		r.easeShape(e.shape, isStreamed)
	}
	return e
}

func (r Relief) easeShape(s *shape, isStreamed bool) {
	if r&NoSmallCopies != 0 || r&NoMisalignment != 0 && s.ragged.Count > 0 {
		s.least = 0
	}
	if r&NoChannelConflicts != 0 {
		s.crowding = 0
	}
	if r&NoMisalignment != 0 {
		if s.ragged = (isa.Region{}); s.bursts.Bytes >= memory.LineBytes {
			s.bursts.Stride += -s.bursts.Stride & (memory.LineBytes - 1)
		}
	}
	if isStreamed && r&StreamPastL2 != 0 {
		s.path |= bypass
	} else if isStreamed && r&StreamThroughL2 != 0 {
		s.path &^= bypass
	}
}

// easeAddr moves a long burst to the start of its line.
func (r Relief) easeAddr(t *transfer) {
	if r&NoMisalignment != 0 && t.bursts.Bytes >= memory.LineBytes {
		t.addr -= t.addr % memory.LineBytes
	}
}
