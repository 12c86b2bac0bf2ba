// Package machine runs the cores of a launch. A front end gives a [Core] its instructions in program order, and each
// takes the same way:
//
//	decode -> check -> apply to bytes -> record for the timing engine
//
// Package exec has the effects, and package check the faults. What is left here is what decides a value or a time:
// the order of those steps, the compiler's auto-sync, the scalar cache, and the waits that park a kernel.
package machine

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// ErrFault ends a launch that has a fatal finding.
var ErrFault = errors.New("the kernel has a fatal fault")

// A NeedsValues error ends a timing-only launch whose kernel looked at a value that was not computed.
type NeedsValues struct{ Site *diag.Site }

func (e *NeedsValues) Error() string {
	return fmt.Sprintf("%s: the kernel's course depends on a computed value", e.Site)
}

// A Source is how a front end names the lines of its kernel.
type Source interface {
	// Here is the line of the call in progress.
	Here() *diag.Site
	// Panicked is the line at which the kernel is panicking.
	Panicked() *diag.Site
}

// A Job is a front end's part of a launch: the kernel, and the memory that it works on.
type Job struct {
	Main   func(*Core)
	Source Source
	GM     *memory.Global
	// Residents is nil unless GM outlives the launch.
	Residents []*check.Resident
	L2        *memory.L2
	Log       *check.Log
}

// Config describes a launch.
type Config struct {
	check.Setup
	Pool   *memory.Pool
	Main   func(*Core)
	Source Source

	AutoSync bool
	// MaxCalls bounds the instructions and scalar operations of all cores together.
	MaxCalls int64
	// Progress, if set, is called now and then with the calls made so far.
	Progress func(calls int64)
	// Print receives what the kernel prints.
	Print io.Writer
	// Masks has each core's vector mask, which outlives a launch.
	Masks map[isa.Core]MaskRegister
}

// A Launch is what the cores of one launch share.
type Launch struct {
	Config
	// Checks has what the checks made of the launch, once it has finished.
	Checks *check.Launch

	hardware []*hardware
	locals   [isa.NumSpaces][]memory.Local
	running  []*Core
	decoded  decodedSet
	scratch  exec.Scratch
	flags    flagsInGM
	requests map[mailbox][]request
	err      error

	calls int64
	// nextProgress is the count of calls at which to tell of them again.
	nextProgress int64
	// turnCalls is how far a kernel runs before the timing engine catches up.
	turnCalls int64
}

// hardware is the part of a core that passes from one block to the next.
type hardware struct {
	unit  exec.Unit
	known knownBytes
	cache scalarCache
}

// NewLaunch prepares a launch. Start is then its half of a [pipeline.Launch].
func NewLaunch(config Config) *Launch {
	l := &Launch{Config: config, Checks: check.NewLaunch(config.Setup), requests: map[mailbox][]request{},
		hardware: make([]*hardware, len(config.Cores)), running: make([]*Core, len(config.Cores))}
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		l.locals[space] = config.Pool.Locals(config.Chip, space, len(config.Cores))
	}
	// Short turns keep the records in the host's cache. With values, it matters more that a core's UB stays there.
	l.turnCalls = 128
	if config.Values {
		l.turnCalls = 2048
	}
	return l
}

// Start begins a block on a core, as a coroutine.
func (l *Launch) Start(index, block int, stream *pipeline.Stream) pipeline.Program {
	c := l.newCore(index, block, stream)
	l.running[index] = c
	next, stop := iter.Pull(func(yield func(struct{}) bool) {
		c.yield = yield
		c.run()
	})
	c.stop = stop
	return func() (bool, error) {
		_, more := next()
		return more, l.err
	}
}

func (l *Launch) hardwareOf(index int) *hardware {
	if l.hardware[index] == nil {
		hw := &hardware{unit: exec.Unit{Chip: l.Chip, GM: l.GM, Scratch: &l.scratch}}
		for space := isa.UB; int(space) < isa.NumSpaces; space++ {
			hw.unit.Local[space] = &l.locals[space][index]
		}
		hw.known.ub.Size = l.Chip.UBBytes
		l.hardware[index] = hw
	}
	return l.hardware[index]
}

// Finish stops the cores that are still running, and makes the checks that need the whole launch. completed says that
// the timing engine ran out of work, and was not stopped by an error.
func (l *Launch) Finish(stats *pipeline.Stats, completed bool) {
	l.Checks.Finish(stats, completed)
	for _, c := range l.running {
		if c != nil {
			c.stop()
		}
	}
}

// Usage gives the fullest that a memory was on any core.
func (l *Launch) Usage(space isa.Space) memory.Usage {
	fullest := memory.Unused(l.Chip, space)
	for _, hw := range l.hardware {
		if hw != nil && hw.unit.Local[space].Usage().PeakBytes > fullest.PeakBytes {
			fullest = hw.unit.Local[space].Usage()
		}
	}
	return fullest
}
