package traces

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A cause is a [pipeline.Cause], or one of those below, which no single instruction shows.
type cause uint8

const (
	copyLatency cause = cause(len(pipeline.Cost{})) + iota
	vectorStartup
	cubeStartup
	scalarUnit
	flags
	crossCoreFlags
	singleBuffer
	fullBarrier
	unevenCores
	launch
)

const (
	arithmetic       = cause(pipeline.Arithmetic)
	bankConflicts    = cause(pipeline.BankConflict)
	copyRate         = cause(pipeline.CopyRate)
	smallCopies      = cause(pipeline.SmallCopies)
	misalignment     = cause(pipeline.Misalignment)
	dramBandwidth    = cause(pipeline.DRAMBandwidth)
	channelConflicts = cause(pipeline.ChannelConflict)
	l2Bandwidth      = cause(pipeline.L2Bandwidth)
)

func (c cause) String() string {
	if c < copyLatency {
		return pipeline.Cause(c).String()
	}
	return [...]string{"copy latency", "vector start-up", "cube start-up", "scalar unit", "flags", "cross-core flags",
		"single buffer", "full barrier", "uneven cores", "launch"}[c-copyLatency]
}

// isShared says that the time goes to waiting for what all cores share.
func (c cause) isShared() bool {
	return c == dramBandwidth || c == l2Bandwidth || c == channelConflicts
}

// causeOn names the fixed costs of an instruction by the unit that has them.
func causeOn(pipe isa.Pipe, c pipeline.Cause) cause {
	switch {
	case c != pipeline.Startup && c != pipeline.Latency:
		return cause(c)
	case pipe == isa.V:
		return vectorStartup
	case pipe == isa.M:
		return cubeStartup
	}
	return copyLatency
}

func isCopyPipe(p isa.Pipe) bool { return p != isa.S && p != isa.V && p != isa.M }

// An account is a heading under which time on the critical path is added up.
type account struct {
	cause cause
	pipe  isa.Pipe
	site  *diag.Site
	serialisers
}
