package critical

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Cause is a [pipeline.Cause], or one of those below, which no single instruction shows.
type Cause uint8

// The causes that only the path shows.
const (
	CopyLatency Cause = Cause(len(pipeline.Cost{})) + iota
	VectorStartup
	CubeStartup
	ScalarUnit
	Flags
	CrossCoreFlags
	SingleBuffer
	FullBarrier
	ScalarStalls
	UnevenCores
	Launch
)

// The causes that an instruction's cost has.
const (
	Arithmetic       = Cause(pipeline.Arithmetic)
	BankConflicts    = Cause(pipeline.BankConflict)
	CopyRate         = Cause(pipeline.CopyRate)
	SmallCopies      = Cause(pipeline.SmallCopies)
	Misalignment     = Cause(pipeline.Misalignment)
	DramBandwidth    = Cause(pipeline.DRAMBandwidth)
	ChannelConflicts = Cause(pipeline.ChannelConflict)
	L2Bandwidth      = Cause(pipeline.L2Bandwidth)
)

func (c Cause) String() string {
	if c < CopyLatency {
		return pipeline.Cause(c).String()
	}
	return causeNames[c]
}

var causeNames = map[Cause]string{
	CopyLatency:    "copy latency",
	VectorStartup:  "vector start-up",
	CubeStartup:    "cube start-up",
	ScalarUnit:     "scalar unit",
	Flags:          "flags",
	CrossCoreFlags: "cross-core flags",
	SingleBuffer:   "single buffer",
	FullBarrier:    "full barrier",
	ScalarStalls:   "scalar stalls",
	UnevenCores:    "uneven cores",
	Launch:         "launch",
}

// isShared says that the time goes to waiting for what all cores share.
func (c Cause) isShared() bool {
	return c == DramBandwidth || c == L2Bandwidth || c == ChannelConflicts
}

// causeOn names the fixed costs of an instruction by the unit that has them.
func causeOn(pipe isa.Pipe, c pipeline.Cause) Cause {
	switch {
	case c != pipeline.Startup && c != pipeline.Latency:
		return Cause(c)
	case pipe == isa.V:
		return VectorStartup
	case pipe == isa.M:
		return CubeStartup
	}
	return CopyLatency
}

func isCopyPipe(p isa.Pipe) bool { return p != isa.S && p != isa.V && p != isa.M }

// An account is a heading under which time on the critical path is added up.
type account struct {
	cause Cause
	pipe  isa.Pipe
	site  *diag.Site
	serialisers
}
