// Package core executes a kernel's instructions on one core, in program order: it validates each, checks it for
// faults, applies it to the bytes of memory, and hands it to the timing engine.
package machine

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/findings"
	"github.com/aicoresim/aicoresim/internal/hazard"
	"github.com/aicoresim/aicoresim/internal/num"
	"github.com/aicoresim/aicoresim/internal/shadow"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// ErrFault ends a launch that has a fatal finding.
var ErrFault = errors.New("the kernel has a fatal fault")

// A NeedsValues error ends a timing-only launch whose Go code looked at a value that was not computed.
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

// Config describes a launch.
type Config struct {
	Chip  *chip.Chip
	GM    *memory.Global
	Pool  *memory.Pool
	Cores []isa.Core
	// BlockDim is the kernel's own count of blocks. In a mixed kernel each is a group of cores.
	BlockDim int
	Mixed    bool
	Main     func(*Core)
	Source   Source

	AutoSync bool
	// Values is false for a timing-only run.
	Values bool
	Log    *findings.Log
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
	hardware []*hardware
	locals   [isa.NumSpaces][]memory.Local
	running  []*Core
	hazards  *hazard.Launch
	decoded  decodedSet
	calls    int64
	// nextProgress is the count of calls at which to tell of them again.
	nextProgress int64
	err          error
	// turnCalls is how far a kernel runs before the timing engine catches up.
	turnCalls int64

	checks   checks
	uninit   tracker
	padding  tracker
	infinite tracker
	unread   tracker
	touched  []bool // by GM tensor
	// givenInfinite says that Inf or NaN has been loaded from an input. ieee is the chip, were it not to saturate.
	givenInfinite bool
	ieee          *chip.Chip
	globalState
	pollState
	scalarLines map[int]*scalarLine
	dirtyLines  []*scalarLine
	sharedLines []sharedLine
	lostStores  []lostStore
	// undecided is the first race that only values could judge.
	undecided *diag.Site
	// partlyChecked are the kinds that the launch could not follow everywhere.
	partlyChecked []diag.Kind
	// counterSlip is set once a call has run in counter mode that seems not to be meant for it.
	counterSlip *diag.Related

	syncAllAt, reservedIDAt *diag.Site
	cube                    num.Scratch

	// Working memory that is kept between instructions.
	row            []byte
	places         []isa.Region
	written        []bool
	footprint      []isa.Access
	saved          []byte
	markedSources  []markedSource
	undecidedLanes []spreadMark
	contests       []contest
}

// checks caches which of the costly checks are on.
type checks struct{ races, overlap, uninitRead, offsetWidth bool }

// hardware is the part of a core that passes from one block to the next.
type hardware struct {
	local [isa.NumSpaces]*memory.Local
	marks [numPlanes]planes
	// marked counts, for each plane, the times that it has gained marks.
	marked [numPlanes]uint32
	// cached is the scalar cache, or nil until that is used. fetches counts the core's trips to GM for small reads.
	cached  []cacheSlot
	fetches int
}

// NewLaunch prepares a launch. Start is then its half of a [pipeline.Launch].
func NewLaunch(config Config) *Launch {
	on := config.Log.On
	l := &Launch{
		Config:   config,
		hardware: make([]*hardware, len(config.Cores)),
		running:  make([]*Core, len(config.Cores)),
		touched:  make([]bool, len(config.GM.Tensors)),
		globalState: globalState{unstored: shadow.Paged{Fresh: true}, followed: make([]bool, len(config.GM.Tensors)),
			racedAt: map[*diag.Site]bool{}, raced: map[[2]*diag.Site]bool{}},
		pollState:   pollState{versions: map[int][]*version{}, flagStores: map[*diag.Site]bool{}, polls: map[*diag.Site]bool{}},
		scalarLines: map[int]*scalarLine{},
		ieee:        new(*config.Chip),
		checks: checks{
			races:   on(raceKinds...) || on(diag.AtomicOrder, diag.OutputUnwritten, diag.UninitEscapes, diag.Uninit, diag.CacheLineShared, diag.CacheStale),
			overlap: on(diag.OperandOverlap), uninitRead: on(diag.Uninit), offsetWidth: on(diag.OffsetWidth),
		},
		uninit:   tracker{plane: uninitPlane, on: on(diag.UninitEscapes, diag.Uninit)},
		padding:  tracker{plane: paddingPlane, on: on(diag.PaddingReduced) && config.Values},
		infinite: tracker{plane: infinitePlane, on: on(diag.NotFinite) && config.Values},
		unread:   tracker{plane: unreadPlane, on: on(diag.DeadStore)},
	}
	for space := isa.UB; int(space) < isa.NumSpaces; space++ {
		l.locals[space] = config.Pool.Locals(config.Chip, space, len(config.Cores))
	}
	// Short turns keep the records in the host's cache. With values, it matters more that a core's UB stays there.
	l.turnCalls = 128
	if config.Values {
		l.turnCalls = 2048
	}
	writable := make([]bool, len(config.GM.Tensors))
	for i, t := range config.GM.Tensors {
		writable[i] = t.Role != memory.Input
		l.followed[i] = config.Values && l.checks.races
	}
	l.hazards = hazard.NewLaunch(config.Chip, config.Cores, writable, l.judgeRaceOfCores)
	l.hazards.ReportRounding = on(diag.AtomicOrder)
	l.ieee.InfNaN = true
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
		hw := &hardware{}
		for space := isa.UB; int(space) < isa.NumSpaces; space++ {
			hw.local[space] = &l.locals[space][index]
			for p := range hw.marks {
				hw.marks[p][space].Size = memory.Capacity(l.Chip, space)
			}
		}
		l.hardware[index] = hw
	}
	return l.hardware[index]
}

// Finish stops the cores that are still running, and makes the checks that need the whole launch. completed says that
// the timing engine ran out of work, and was not stopped by an error.
func (l *Launch) Finish(stats *pipeline.Stats, completed bool) {
	hung := completed && l.reportHangs(stats)
	for _, c := range l.running {
		if c != nil {
			c.stop()
		}
	}
	if l.checks.races {
		l.hazards.Finish()
		l.reportSuspects()
		l.reportScalarLines()
		l.checkLimits()
	}
	l.reportOutputs(&l.uninit)
	l.reportOutputs(&l.infinite)
	if completed && !hung {
		l.checkCrossFlags(stats)
		l.checkTensors()
	}
}

// Usage gives the fullest that a memory was on any core.
func (l *Launch) Usage(space isa.Space) memory.Usage {
	fullest := memory.Unused(l.Chip, space)
	for _, hw := range l.hardware {
		if hw != nil && hw.local[space].Usage().PeakBytes > fullest.PeakBytes {
			fullest = hw.local[space].Usage()
		}
	}
	return fullest
}

// Skipped lists the enabled checks that this launch could not make, or not everywhere.
func (l *Launch) Skipped() []diag.Kind {
	skipped := []diag.Kind{}
	for _, kind := range l.partlyChecked {
		if l.Log.On(kind) && !slices.Contains(skipped, kind) {
			skipped = append(skipped, kind)
		}
	}
	if l.Log.On(diag.PaddingReduced) && !l.padding.on {
		skipped = append(skipped, diag.PaddingReduced)
	}
	if l.Log.On(diag.NotFinite) && !l.infinite.on {
		skipped = append(skipped, diag.NotFinite)
	}
	return skipped
}
