// Package check finds the faults of a running kernel.
//
// Each check has a file or a few, with its own state, findings and remedies. It sees the core that it watches through
// a scope, and the launch through an env. This file makes the checks, and calls them in the order in which an
// instruction meets them:
//
//	Operands -> Layout -> Order -> Coherence -> MoveMarks -> Compute -> Done -> Stored
//
// An instruction that is routine takes a shorter way.
//
// Checks change no value and no time. Package hazard keeps the order between accesses for them, and package shadow the
// marks on bytes.
package check

import (
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Setup describes the launch that is checked.
type Setup struct {
	Chip  *chip.Chip
	GM    *memory.Global
	Cores []isa.Core
	// BlockDim is the kernel's own count of blocks. In a mixed kernel each is a group of cores.
	BlockDim int
	Mixed    bool
	// Values is false for a timing-only run.
	Values bool
	Log    *Log
	// Residents has the past of each tensor, if the launch is one of a program's. The launch brings them up to date.
	Residents []*Resident
}

// InRounds reports whether the launch has more blocks than cores, so that some run after others.
func (s *Setup) InRounds() bool { return !s.Mixed && s.BlockDim > len(s.Cores) }

// VectorsInGroup is the number of vector cores that each block of a mixed kernel has.
func (s *Setup) VectorsInGroup() int { return len(s.Cores)/s.BlockDim - 1 }

// Writable reports whether a buffer, which may be nil, is a GM tensor that the launch may write.
func (s *Setup) Writable(b *isa.Buffer) bool {
	return b != nil && b.Space == isa.GM && s.GM.Tensors[b.Index].Role != memory.Input
}

// A Launch holds what the checks keep for all cores together.
type Launch struct {
	*env
	tensors *tensorUse
	races   *launchRaces
	lines   *scalarLines
	marks   *launchMarks
	cross   *launchCross
	// routines has one for each core.
	routines []routine
}

// NewLaunch starts checking a launch.
func NewLaunch(setup Setup) *Launch {
	e := newEnv(setup)
	l := &Launch{env: e, tensors: newTensorUse(e), races: newLaunchRaces(e), lines: newScalarLines(e), marks: newLaunchMarks(e),
		cross: newLaunchCross(e), routines: make([]routine, len(setup.Cores))}
	writable := make([]bool, len(setup.GM.Tensors))
	for i, t := range setup.GM.Tensors {
		writable[i] = setup.Writable(&t.Buffer)
	}
	e.hazards = hazard.NewLaunch(setup.Chip, setup.Cores, writable, l.races.judge)
	e.hazards.Rules = hazard.Rules{OnlyWithinCores: !e.logsAccesses, OverwritesAreAsked: setup.Values, Rounding: setup.Log.On(diag.AtomicOrder)}
	l.loadResidents()
	return l
}

// Finish makes the checks that need the whole launch. completed says that the timing engine ran out of work, and was
// not stopped by an error.
func (l *Launch) Finish(stats *pipeline.Stats, completed bool) {
	hung := completed && l.cross.reportHangs(stats)
	if l.logsAccesses {
		l.races.finish()
		l.lines.finish()
	}
	l.saveResidents()
	l.marks.finish()
	if completed && !hung {
		l.cross.checkCounters(stats)
		l.tensors.finish()
	}
}

// Undecided returns a line whose race may be harmless, which a run with values would tell. It is nil if there is none.
func (l *Launch) Undecided() *diag.Site { return l.races.undecided }

// Skipped lists the enabled checks that this launch could not make, or not everywhere.
func (l *Launch) Skipped() []diag.Kind {
	skipped := []diag.Kind{}
	for _, kind := range l.partlyChecked {
		if l.Log.On(kind) && !slices.Contains(skipped, kind) {
			skipped = append(skipped, kind)
		}
	}
	return skipped
}

// A Core checks one block's run on one core. The exported fields are for the calls that have no operands.
type Core struct {
	*scope
	Flags     Flags
	Cross     Cross
	UnitFlags UnitFlags
	Atomic    Atomic
	Polls     Polls
	SoftSync  SoftSync

	bounds    bounds
	overlap   overlap
	races     races
	fills     fills
	coherence coherence
	marks     *coreMarks
}

// NewCore starts checking a block on the core with that index. events counts those of the core so far. stop ends the
// launch, and does not return.
func (l *Launch) NewCore(index, block int, unit *exec.Unit, events func() int64, stop func()) *Core {
	s := &scope{env: l.env, id: l.Cores[index], name: l.Cores[index].String(), unit: unit, order: l.hazards.NewCore(index, block),
		events: events, stop: stop, routine: &l.routines[index]}
	s.routine.upsets++
	c := &Core{scope: s, marks: l.marks.newCore(index, s)}
	c.Flags.scope, c.UnitFlags.scope, c.Atomic.scope = s, s, s
	c.Cross = Cross{scope: s, launch: l.cross}
	c.bounds = bounds{scope: s, tensors: l.tensors, scratch: scratch{scope: s}}
	c.overlap = overlap{scope: s, on: l.Log.On(diag.OperandOverlap)}
	c.races = races{scope: s, launch: l.races, flags: &c.Flags, fills: &c.fills}
	c.coherence = coherence{scope: s, lines: l.lines}
	c.SoftSync = SoftSync{scope: s, coherence: &c.coherence, tensors: l.tensors, uninit: &l.marks.uninit}
	c.Polls = Polls{scope: s, races: l.races, coherence: &c.coherence, fills: &c.fills, uninit: l.marks.uninit.on}
	l.cross.cores[index] = &c.Cross
	return c
}

// Hazards is the order among the core's accesses, which auto-sync and polling act on.
func (c *Core) Hazards() *hazard.Core { return c.order }

// NeedsOrder reports whether any check that is on depends on [Core.Order].
func (c *Core) NeedsOrder() bool { return c.logsAccesses }

// Operands checks where the accesses of a valid instruction lie.
func (c *Core) Operands(in *Step) {
	in.NeverRoutine, in.filled, in.versionBefore = false, false, c.version()
	c.bounds.check(in)
	if in.Atomic != isa.AtomicNone {
		c.Atomic.checkType(in)
	}
}

// Layout checks how the operands lie to one another. If that is harmless, it is so for every instruction of that shape.
func (c *Core) Layout(in *Step) (harmless bool) {
	return c.overlap.check(in) && c.overlap.checkOwnWrites(in.Instr)
}

// OwnWrites is the part of Layout for a copy that a library makes of several instructions.
func (c *Core) OwnWrites(in *isa.Instr) (harmless bool) { return c.overlap.checkOwnWrites(in) }

// Order reports the races of an instruction, if it is known to have any within its core, and logs its accesses.
func (c *Core) Order(in *Step, unordered bool) {
	if in.InSharedGM {
		c.marks.uninit.prepare(in)
	}
	c.races.check(in, unordered)
}

// Coherence follows an access to a writable tensor. missed says that a scalar one had to fetch its line.
func (c *Core) Coherence(in *Step, missed bool) {
	if c.logsAccesses {
		c.coherence.check(in, missed)
	}
}

// Flush is the write-back of the scalar cache's line that holds an element, or with nil of every line.
func (c *Core) Flush(element *isa.Operand) { c.coherence.flush(element) }

// Preloaded says that a line has come into the scalar cache without an access.
func (c *Core) Preloaded(b *isa.Buffer, number int, at *diag.Site) {
	if c.logsAccesses && c.Writable(b) {
		c.coherence.takeCopy(c.coherence.lineOf(b, number), b, at)
	}
}

// Dropped says that a line has left the scalar cache.
func (c *Core) Dropped(number int) { c.coherence.drop(number) }

// MoveMarks runs before the values change, or in their place.
func (c *Core) MoveMarks(in *Step) {
	c.fills.follow(in)
	c.marks.move(in)
}

// Compute has the unit compute the instruction, and reports whether all that it calculated is finite.
func (c *Core) Compute(in *Step) (finite bool) { return c.marks.infinite.compute(in) }

// Stored runs after a store has changed GM.
func (c *Core) Stored(in *Step) {
	c.marks.uninit.afterStore(in)
	c.races.settleContests()
}

// Trust is called when the kernel's own code takes a value, and so may branch on it or make an address of it.
func (c *Core) Trust(t Taint, here func() *diag.Site) {
	c.fills.sawData = true
	if t.uninit != 0 {
		c.marks.uninit.reportEscape(diag.Finding{Site: here()}, "a branch or an address", t.uninit)
	}
}

// End runs when the kernel has returned.
func (c *Core) End() {
	c.Flags.checkConsumed()
	c.UnitFlags.checkConsumed()
	c.Atomic.checkOff()
	c.order.End()
}
