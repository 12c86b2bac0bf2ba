package machine

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Core runs one block of a kernel.
type Core struct {
	*Launch
	*hardware
	ID isa.Core
	// Block counts the programs of the launch: in a mixed kernel, each core of a group has its own.
	Block int
	// Source starts as the launch's. A front end whose blocks have stacks apart gives each its own.
	Source Source

	// Mask is the vector mask, and MaskAt the line of this kernel that last set it.
	Mask   MaskRegister
	MaskAt *diag.Site
	// Doubt is that of the scalar operand of the next instruction; and afterwards, of its scalar result.
	Doubt Doubt
	// extremeDoubt is that of the register that WholeReduceMax and WholeReduceMin write.
	extremeDoubt Doubt

	index      int // in the launch's cores
	autoSynced bool
	checks     *check.Core
	stream     *pipeline.Stream
	poller     poller
	step       check.Step // the instruction in progress
	own        isa.Instr  // for the instructions that have no operands
	// pipeFlags are by source, destination and id.
	pipeFlags [isa.All + 1][isa.All + 1][]*flag
	// validBarriers has a bit for each pipe whose barrier has been validated.
	validBarriers uint64
	// servedAt is the line of another core's request, while this core carries it out.
	servedAt *diag.Site

	yield func(struct{}) bool
	stop  func()
	state runState
	// turn is what is left of the calls that were granted until the next pause.
	turn, granted int64
}

type runState uint8

const (
	working runState = iota
	waiting          // at a cross-core wait
	ended
	stopped // by a fault, of this core or of another
)

// A MaskRegister is the state that vector instructions use when they bring no mask of their own.
type MaskRegister struct {
	Mask    isa.Mask
	Counter bool
	// counterAt is where the kernel that left it so began counter mode.
	counterAt *diag.Site
}

// FullMask is the state that a kernel should find, and leave.
func FullMask() MaskRegister { return MaskRegister{Mask: isa.Mask{Count: isa.RepeatBytes / 2}} }

func (l *Launch) newCore(index, block int, stream *pipeline.Stream) *Core {
	c := &Core{Launch: l, hardware: l.hardwareOf(index), ID: l.Cores[index], Block: block, Source: l.Source, index: index, stream: stream, Mask: FullMask()}
	c.checks = l.Checks.NewCore(index, block, &c.unit, stream.Events, func() { c.Abort(ErrFault) })
	c.poller.core, c.autoSynced = c, l.AutoSync && c.ID.Kind != isa.AIC
	if left, ok := l.Masks[c.ID]; ok {
		c.Mask = left
	}
	clear(c.cache.slots)
	c.unit.Reset()
	c.known.ub.Reset(false)
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		c.unit.Local[space].Reset()
	}
	return c
}

// unwind is the panic that ends a kernel early.
type unwind struct{}

func (c *Core) run() {
	defer func() {
		if r := recover(); r != nil && r != (unwind{}) && c.state != stopped {
			c.Report(diag.Finding{Kind: diag.Panic, Site: c.Source.Panicked(), Message: fmt.Sprint("the kernel panicked: ", r)}, nil)
			c.err = ErrFault
		}
	}()
	c.beginTurn()
	c.Main(c)
	c.flushAtEnd()
	c.charge()
	c.checks.End()
	if c.Mask.Counter && c.MaskAt != nil {
		c.checks.EndInCounterMode(c.MaskAt)
	}
	c.Mask.counterAt = cmp.Or(c.MaskAt, c.Mask.counterAt)
	c.Masks[c.ID], c.state = c.Mask, ended
}

// Here is the source line of the call in progress.
func (c *Core) Here() *diag.Site {
	if c.servedAt != nil {
		return c.servedAt
	}
	return c.Source.Here()
}

// Local is one of the core's memories.
func (c *Core) Local(space isa.Space) *memory.Local { return c.unit.Local[space] }

// Report logs a finding on this core. describe, if not nil, fills in its text when it is the first of its line.
func (c *Core) Report(f diag.Finding, describe func(*diag.Finding)) {
	if c.Mask.Counter && f.Kind == diag.StateLeak {
		c.noteCounterMode(f.Site)
	}
	c.checks.Report(f, describe)
}

func (c *Core) noteCounterMode(callAt *diag.Site) {
	c.checks.Mask.Note(callAt, cmp.Or(c.MaskAt, c.Mask.counterAt), c.MaskAt == nil)
}

// Fail logs a finding and ends the launch.
func (c *Core) Fail(f diag.Finding) {
	if c.state != stopped {
		c.Report(f, nil)
	}
	c.Abort(ErrFault)
}

// Abort ends the launch with an error. It does not return.
func (c *Core) Abort(err error) {
	if c.err == nil && c.state != stopped {
		c.err = err
	}
	c.unwind()
}

// unwind ends the kernel. If it recovers, or has deferred calls, each of those ends it again.
func (c *Core) unwind() {
	c.state = stopped
	c.charge()
	panic(unwind{})
}

// count charges a call to the budget, and lets the timing engine catch up when it is due.
func (c *Core) count(at *diag.Site) {
	c.turn--
	if c.turn <= 0 {
		c.endTurn(at)
	}
}

func (c *Core) endTurn(at *diag.Site) {
	c.charge()
	if c.calls > c.MaxCalls {
		c.Fail(diag.Finding{Kind: diag.Runaway, Site: at,
			Message: fmt.Sprintf("the kernel is still running after %d instructions", c.MaxCalls),
			Remedy:  "look for a loop that never ends, or raise the budget (--max-instructions)"})
	}
	c.park()
}

// charge ends the turn, and adds its calls to those of the launch, of which it tells now and then.
func (c *Core) charge() {
	c.calls += c.granted - c.turn
	c.turn, c.granted = 0, 0
	const reportEvery = 1 << 14
	if c.calls >= c.nextProgress && c.Progress != nil && c.state != stopped {
		c.nextProgress = c.calls + reportEvery
		c.Progress(c.calls)
	}
}

// beginTurn grants the calls until the next pause, or one more than the budget has left.
func (c *Core) beginTurn() {
	c.granted = 1 + min(c.turnCalls-1, c.MaxCalls-c.calls)
	c.turn = c.granted
}

// Now lets the timing engine catch up, and returns the scalar unit's time.
func (c *Core) Now() pipeline.Time {
	c.park()
	return c.stream.Now()
}

func (c *Core) park() {
	c.charge()
	if c.state == stopped || !c.yield(struct{}{}) {
		c.unwind()
	}
	c.beginTurn()
}
