package machine

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// Exec executes an instruction that has operands. One with a scalar result leaves it in in.Scalar.
func (c *Core) Exec(in *isa.Instr) {
	if c.Mask.Counter {
		c.noteCounterMode(in.Site)
		c.checks.InCounterMode(in)
	}
	switch {
	case in.Dst.Buffer != nil && in.Dst.Buffer.Space == isa.GM:
		c.store(in)
	case c.Writable(in.Src0.Buffer):
		c.poller.read(in)
	default:
		c.poller.countWork(in)
		if d := c.decode(in); !c.repeat(in, d) {
			c.execute(in, d, false)
		}
	}
	c.count(in.Site)
}

// repeat is execute for an instruction that is routine, and reports whether this one is.
func (c *Core) repeat(in *isa.Instr, d *decoded) bool {
	if c.Values || d.pattern == nil || len(c.poller.loaded) > 0 {
		return false
	}
	memo := c.checks.MemoOf(d.pattern)
	if !c.checks.IsRoutine(in, &c.Doubt.taint, memo) {
		return false
	}
	pipes, sure := c.checks.Hazards().AmongRecent(d.pattern)
	switch {
	case sure && pipes == 0:
	case sure && c.autoSynced && needsOnlyBarrier(in, pipes):
		c.addVectorBarrier(in.Site)
	default:
		return false
	}
	c.checks.Repeat(in, memo)
	c.Doubt = Doubt{}
	c.stream.AddPlanned(in, &d.plan)
	return true
}

// execute takes a decoded instruction to its record. shared says that it touches a writable tensor.
func (c *Core) execute(in *isa.Instr, d *decoded, shared bool) {
	step := c.begin(in, d, shared)
	if len(step.Accesses) > 0 {
		c.prepare(step)
		c.apply(step)
	}
	c.record(step, d)
}

// store is execute for an instruction that writes GM, which another core may be waiting for.
func (c *Core) store(in *isa.Instr) {
	switch in.Op {
	case isa.SetValue:
	case isa.WriteGmByPassDCache:
		c.checks.Hazards().Post()
	default:
		in.Atomic = c.checks.Atomic.Store(in.Site)
	}
	d := c.decode(in)
	step := c.begin(in, d, true)
	if len(step.Accesses) == 0 {
		c.record(step, d)
		return
	}
	c.prepare(step)
	versions := c.poller.beforeStore(step)
	c.apply(step)
	c.checks.Stored(step)
	c.record(step, d)
	c.poller.afterStore(step, versions)
}

// begin makes the checks that need nothing but an instruction's footprint, and plans its time.
func (c *Core) begin(in *isa.Instr, d *decoded, shared bool) *check.Step {
	step, operands := &c.step, operandsOf(in)
	for i, origin := range d.origins {
		a, o := &d.accesses[i], operands[origin.operand&3]
		a.Buffer, a.Addr = o.Buffer, o.Addr+origin.offset
	}
	// Field by field, since Go builds a literal aside and then copies it.
	step.Instr, step.Accesses, step.InSharedGM, step.Polling = in, d.accesses, shared, c.poller.meets
	step.Operand, step.Result, step.Memo = c.Doubt.taint, check.Taint{}, nil
	if d.pattern != nil {
		step.Memo = c.checks.MemoOf(d.pattern)
		step.Memo.Pattern = d.pattern
	}
	if d == &c.decoded.once && len(step.Accesses) > 0 {
		c.narrow(step)
		d.accesses = step.Accesses // keeps the room, of which a Scatter needs much
	}
	c.checks.Operands(step)
	if step.Computed = c.Values; !c.Values && c.inputsKnown(step) {
		step.Computed, step.NeverRoutine = !c.Doubt.Unknown, true
	}
	if !d.complete {
		c.stream.Plan(&d.plan, in, step.Accesses)
		d.complete = c.checks.Layout(step)
	}
	return step
}

// prepare is all that an instruction waits for, or should.
func (c *Core) prepare(step *check.Step) {
	if check.UnitFlag(step.Instr) != 0 {
		step.NeverRoutine = true
		c.checks.UnitFlags.Await(step, c.recordUnitFlag)
	}
	if len(c.poller.loaded) > 0 {
		c.poller.acquireLoaded(step)
	}
	c.order(step)
	missed := step.Pipe == isa.S && c.useScalarCache(step)
	if step.InSharedGM {
		c.checks.Coherence(step, missed)
	}
}

// apply gives an instruction its effect on memory, and on the marks that shadow memory.
func (c *Core) apply(step *check.Step) {
	if step.Computed && step.Op == isa.GatherMask && step.Src1.Buffer != nil {
		c.checks.NarrowGatherMask(step)
	}
	c.checks.MoveMarks(step)
	if step.Computed {
		finite := c.checks.Compute(step)
		if !finite {
			c.unit.Saturate(step.Instr, step.Writes())
		}
	}
	if !c.Values && c.changesKnown(step) {
		c.noteKnown(step)
	}
	c.Doubt = Doubt{}
	switch {
	case step.Dst.Buffer == nil:
		c.Doubt, step.NeverRoutine = resultOf(step), true
	case step.Op == isa.WholeReduceMax, step.Op == isa.WholeReduceMin:
		c.extremeDoubt, step.NeverRoutine = resultOf(step), true
	}
	c.checks.Done(step)
}

// record hands an instruction to the timing engine.
func (c *Core) record(step *check.Step, d *decoded) {
	if !c.poller.free {
		c.stream.AddPlanned(step.Instr, &d.plan)
	}
	if check.UnitFlag(step.Instr) != 0 && len(step.Accesses) > 0 {
		c.checks.UnitFlags.Raise(step, c.recordUnitFlag)
	}
}

func (c *Core) recordUnitFlag(op isa.Op, f isa.Flag) {
	c.stream.Add(c.sync(op, c.step.Pipe, f, "unit flag", c.step.Site))
}

// ClearUnitFlags marks all of L0C as empty.
func (c *Core) ClearUnitFlags(at *diag.Site) {
	c.checks.UnitFlags.Clear(at, func(op isa.Op, f isa.Flag) { c.stream.Add(c.sync(op, isa.FIX, f, "unit flag", at)) })
}

func (c *Core) validate(in *isa.Instr) {
	if f := in.Validate(c.Chip, c.ID.Kind); f != nil {
		f.Site, f.Instruction = in.Site, in.Op.String()
		c.Fail(*f)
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
	c.stream.AddQueueCall(step.String(), buffer, at)
	c.count(at)
}

// SetAtomic chooses how the following stores combine with GM, and the type in which they do.
func (c *Core) SetAtomic(mode isa.AtomicMode, t tensor.DType, at *diag.Site) {
	c.checks.Atomic.Set(mode, t, at)
}

// ScratchBytes is the size of the part of UB that some library calls write to without asking.
const ScratchBytes = 8 << 10

// UseScratch says that a library call is about to write that part.
func (c *Core) UseScratch(call string, at *diag.Site) {
	c.checks.Scratch(isa.Span(c.Chip.UBScratchOffset, ScratchBytes), call, at)
}

// UseFixedUB says that a library call is about to write another part of UB, which it has not reserved.
func (c *Core) UseFixedUB(b *isa.Buffer, call string, at *diag.Site) {
	c.checks.Scratch(isa.Span(b.Addr, b.Bytes), call, at)
}

// CheckOwnWrites judges a valid copy that a library makes of several instructions.
func (c *Core) CheckOwnWrites(in *isa.Instr) (harmless bool) { return c.checks.OwnWrites(in) }
