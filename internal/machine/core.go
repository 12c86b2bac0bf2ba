package machine

import (
	"cmp"
	"fmt"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/hazard"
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
	index int // in the launch's cores
	name  string

	stream  *pipeline.Stream
	order   *hazard.Core
	yield   func(struct{}) bool
	stop    func()
	stopped bool
	// ended says that the kernel has returned, and waiting that it is at a cross-core wait.
	ended, waiting bool
	// turn is what is left of the calls that were granted until the next pause.
	turn, granted int64

	// Mask is the vector mask, and MaskAt the line of this kernel that last set it.
	Mask   MaskRegister
	MaskAt *diag.Site
	// Doubt is that of the scalar operand of the next instruction; and afterwards, of its scalar result.
	Doubt Doubt

	atomic      atomicState
	flags       flagState
	units       []unitRegion
	unitSignals []*hazard.Signal
	cross       *crossHistory
	// issued counts each pipe's instructions that have operands, and trusted the values that Go code has taken.
	issued  [isa.All + 1]int
	trusted int
	fills   []constantFill
	// partlyMarked are the bytes of Compare's results in which only some lanes have a mark.
	partlyMarked []markedBits
	pollerState
	// softSynced is the area that SoftSyncAll last used.
	softSynced isa.Region
	// executing is the last instruction that was begun in counter mode.
	executing *isa.Instr
	own       isa.Instr // for the instructions that have no operands
	accesses  []isa.Access
	spread    []spreadMark
	overrun   bool                  // the instruction in progress passes the end of a GM tensor, as a copy of whole blocks may
	clamped   bool                  // the instruction in progress has saturated a value as it stored it
	reported  bool                  // a mark of the instruction in progress has raised its finding
	filled    [isa.BlockBytes]byte  // a scalar operand, as a block
	aside     [isa.RepeatBytes]byte // one repeat
}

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
	id := l.Cores[index]
	c := &Core{Launch: l, hardware: l.hardwareOf(index), ID: id, Block: block, index: index, name: id.String(), stream: stream,
		order: l.hazards.NewCore(index, block), Mask: FullMask()}
	if left, ok := l.Masks[id]; ok {
		c.Mask = left
	}
	clear(c.cached)
	c.marked[uninitPlane]++
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		c.local[space].Reset()
		for p := range c.marks {
			c.marks[p][space].Reset(p == uninitPlane && l.uninit.on && id.Kind.HasSpace(space))
		}
	}
	return c
}

// unwind is the panic that ends a kernel early.
type unwind struct{}

func (c *Core) run() {
	defer func() {
		if r := recover(); r != nil && r != (unwind{}) && !c.stopped {
			c.Report(diag.Finding{Kind: diag.Panic, Site: c.Source.Panicked(), Message: fmt.Sprint("the kernel panicked: ", r)}, nil)
			c.err = ErrFault
		}
	}()
	c.beginTurn()
	c.Main(c)
	c.flushAtEnd()
	c.charge()
	c.checkFlagsConsumed()
	c.checkStateRestored()
	c.Mask.counterAt = cmp.Or(c.MaskAt, c.Mask.counterAt)
	c.Masks[c.ID], c.ended = c.Mask, true
	c.order.End()
}

// Here is the source line of the API call in progress.
func (c *Core) Here() *diag.Site { return c.Source.Here() }

// Local is one of the core's memories.
func (c *Core) Local(space isa.Space) *memory.Local { return c.local[space] }

// Report logs a finding on this core. describe, if not nil, fills in its text when it is the first of its line.
func (c *Core) Report(f diag.Finding, describe func(*diag.Finding)) {
	f.Core = c.name
	if !c.Mask.Counter {
		c.Log.Add(f, describe)
		return
	}
	c.Log.Add(f, func(f *diag.Finding) {
		if describe != nil {
			describe(f)
		}
		c.blameCounterMode(f)
	})
}

// Fail logs a finding and ends the launch.
func (c *Core) Fail(f diag.Finding) {
	if !c.stopped {
		c.Report(f, nil)
	}
	c.abort(ErrFault)
}

func (c *Core) abort(err error) {
	if c.err == nil && !c.stopped {
		c.err = err
	}
	c.unwind()
}

// unwind ends the kernel. If it recovers, or has deferred calls, each of those ends it again.
func (c *Core) unwind() {
	c.stopped = true
	c.charge()
	panic(unwind{})
}

// about starts a finding about an instruction.
func about(in *isa.Instr, kind diag.Kind) diag.Finding {
	return diag.Finding{Kind: kind, Site: in.Site, Pipe: in.Pipe.String(), Instruction: in.Op.String()}
}

func (c *Core) validate(in *isa.Instr) {
	if f := in.Validate(c.Chip, c.ID.Kind); f != nil {
		f.Site, f.Instruction = in.Site, in.Op.String()
		c.Fail(*f)
	}
}

// Exec executes an instruction that has operands. One with a scalar result leaves it in in.Scalar.
func (c *Core) Exec(in *isa.Instr) {
	if in.Op != isa.GetValue || !c.byCopy {
		c.work++
	}
	if c.Mask.Counter {
		c.executing = in
		c.checkCounterMode(in)
	}
	switch from, to := in.Src0.Buffer, in.Dst.Buffer; {
	case to != nil && to.Space == isa.GM:
		c.execStore(in)
	case c.writable(from):
		if r, ok := smallAccess(in, &in.Src0, mostPollBytes); ok && len(c.Cores) > 1 {
			c.poll(in, r)
		} else {
			c.execShared(in)
		}
	default:
		d := c.begin(in)
		if len(c.accesses) > 0 {
			c.checkOrder(in)
			if in.Pipe == isa.S {
				c.useScalarCache(in)
			}
			if in.Op != isa.SetCmpMask { // the Select that follows takes the bits from UB
				c.apply(in, d.unmarkedOn(c.index))
			}
		}
		c.finish(in, d)
	}
	c.count(in.Site)
}

// execShared executes a read of a tensor that the launch may write.
func (c *Core) execShared(in *isa.Instr) {
	d := c.begin(in)
	if len(c.accesses) > 0 {
		if c.uninit.on && c.startsUnwritten(in.Src0.Buffer) {
			c.follow(in.Src0.Buffer)
		}
		c.checkOrder(in)
		c.useScalarCache(in)
		c.apply(in, nil)
	}
	c.finish(in, d)
}

func (c *Core) execStore(in *isa.Instr) {
	if in.Op != isa.SetValue {
		in.Atomic = c.atomic.store(in)
	}
	d := c.begin(in)
	if len(c.accesses) == 0 {
		c.finish(in, d)
		return
	}
	if in.Atomic != isa.AtomicNone && c.uninit.on && c.startsUnwritten(in.Dst.Buffer) {
		c.follow(in.Dst.Buffer)
	}
	c.checkOrder(in)
	c.useScalarCache(in)
	var versions []*version
	if c.Values && len(c.Cores) > 1 {
		versions = c.prepareVersions(in)
	}
	c.apply(in, nil)
	c.noteStored(in)
	c.settleContests()
	c.finish(in, d)
	c.publish(in, versions)
	if c.spinning = false; len(c.watches) > 0 {
		c.forgetWatches()
	}
}

// begin decodes an instruction, and makes the checks that need nothing else.
func (c *Core) begin(in *isa.Instr) *decoded {
	d := c.decode(in)
	c.checkBounds(in)
	if !d.complete {
		c.stream.Plan(&d.plan, in, c.accesses)
		d.complete = c.checkOverlap(in) && c.CheckOwnWrites(in)
	}
	if unitFlag(in) != 0 && len(c.accesses) > 0 {
		c.awaitUnitFlag(in)
	}
	return d
}

// finish hands an instruction to the timing engine.
func (c *Core) finish(in *isa.Instr, d *decoded) {
	if !c.free {
		c.stream.AddPlanned(in, &d.plan)
	}
	c.issued[in.Pipe&isa.All]++
	if unitFlag(in) == unitFlagFlips && len(c.accesses) > 0 {
		c.raiseUnitFlag(in)
	}
}

// Scalar spends the scalar unit's time on an instruction of [isa.FormScalar].
func (c *Core) Scalar(op isa.Op, ops int, at *diag.Site) {
	in := &c.own
	in.Op, in.Pipe, in.Site, in.Ops, in.Call, in.Flag = op, isa.S, at, ops, "", isa.Flag{}
	c.validate(in)
	c.stream.Add(in)
	c.count(at)
}

// QueueCall spends the scalar unit's time on a queue's bookkeeping for one of its buffers.
func (c *Core) QueueCall(step isa.QueueStep, buffer *isa.Buffer, at *diag.Site) {
	c.stream.AddQueueCall(step, buffer, at)
	c.count(at)
}

// count charges a call to the budget, and lets the timing engine catch up when it is due.
func (c *Core) count(at *diag.Site) {
	if c.turn--; c.turn <= 0 {
		c.endTurn(at)
	}
}

func (c *Core) endTurn(at *diag.Site) {
	if c.charge(); c.calls > c.MaxCalls {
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
	if c.calls >= c.nextProgress && c.Progress != nil && !c.stopped {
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
	if c.charge(); c.stopped || !c.yield(struct{}{}) {
		c.unwind()
	}
	c.beginTurn()
}

// bytes returns the memory of an operand, from its address on. It is nil for a GM tensor whose values are not known.
func (c *Core) bytes(o *isa.Operand) []byte {
	if o.Buffer.Space != isa.GM {
		return c.local[o.Buffer.Space].Bytes()[o.Addr:]
	}
	data := c.GM.Tensors[o.Buffer.Index].Data
	return data[min(len(data), o.Addr-o.Buffer.Addr):]
}
