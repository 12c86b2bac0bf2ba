package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/internal/machine/check/shadow"
	"github.com/aicoresim/aicoresim/internal/machine/exec"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/memory"
)

// A Step is an instruction on its way through the checks.
type Step struct {
	*isa.Instr
	// Accesses are its footprint, reads first.
	Accesses []isa.Access
	// InSharedGM says that it touches a tensor that the launch may write.
	InSharedGM bool
	// Polling says that it reads a flag that another core stores.
	Polling bool
	// Computed is false if a timing-only run skips its arithmetic.
	Computed bool
	// Operand is what is known of its scalar operand, and Result of its scalar result.
	Operand, Result Taint
	// Memo, if set, is kept with the decoded instruction for this core.
	Memo *Memo
	// NeverRoutine is for one that uses a register, a unit flag or known values, of which no memo knows.
	NeverRoutine bool
	// pastTensorEnd says that a copy of whole blocks passes the end of its GM tensor, and filled that it may make a fill.
	pastTensorEnd, filled bool
	versionBefore         int
}

// Use is nil for an instruction without a memo.
func (s *Step) Use() *hazard.Use {
	if s.Memo == nil {
		return nil
	}
	return &s.Memo.Use
}

// Writes is the end of the footprint.
func (s *Step) Writes() []isa.Access {
	first := len(s.Accesses)
	for first > 0 && s.Accesses[first-1].Mode != isa.Read {
		first--
	}
	return s.Accesses[first:]
}

// An env is what every check knows of the launch.
type env struct {
	Setup
	hazards *hazard.Launch
	// logsAccesses says that some check is on that needs the logs of hazards.
	logsAccesses bool
	// unstored marks the bytes of GM that no store has reached, in the tensors that are followed. A run without values
	// follows one only once it is read, since that takes time for every burst.
	unstored shadow.Paged
	followed []bool
	// raced has the pairs of lines that race in GM, whether or not that is reported, and racedAt each of them. The race
	// is the cause of whatever else other checks find there.
	raced   map[[2]*diag.Site]bool
	racedAt map[*diag.Site]bool
	// counterSlip is set once a call has run in counter mode that seems not to be meant for it.
	counterSlip *diag.Related
	// partlyChecked are the kinds that the launch cannot follow everywhere.
	partlyChecked []diag.Kind
}

func newEnv(setup Setup) *env {
	e := &env{Setup: setup, raced: map[[2]*diag.Site]bool{}, racedAt: map[*diag.Site]bool{}}
	e.logsAccesses = setup.Log.On(raceKinds...) ||
		setup.Log.On(diag.AtomicOrder, diag.OutputUnwritten, diag.UninitEscapes, diag.Uninit, diag.CacheLineShared, diag.CacheStale)
	e.logsAccesses = e.logsAccesses || setup.Residents != nil && setup.Log.On(diag.RaceHost, diag.RaceStreams)
	e.followed = slices.Repeat([]bool{setup.Values && e.logsAccesses}, len(setup.GM.Tensors))
	return e
}

// startsUnwritten reports whether a GM tensor holds any arbitrary bytes when the launch begins.
func (e *env) startsUnwritten(b *isa.Buffer) bool {
	role := e.GM.Tensors[b.Index].Role
	if role == memory.Resident {
		return len(e.Residents[b.Index].unwritten) > 0
	}
	return role == memory.Output || role == memory.Workspace
}

// startsUnwrittenAt is startsUnwritten for some of a tensor's bytes.
func (e *env) startsUnwrittenAt(b *isa.Buffer, r isa.Region) bool {
	if e.GM.Tensors[b.Index].Role != memory.Resident {
		return e.startsUnwritten(b)
	}
	first, end := e.Residents[b.Index].unwritten.meeting(r.Addr-b.Addr, r.End()-b.Addr)
	return first < end
}

func (e *env) notePair(a, b *diag.Site) {
	e.raced[[2]*diag.Site{a, b}], e.raced[[2]*diag.Site{b, a}] = true, true
}

func (e *env) skip(kinds ...diag.Kind) {
	for _, kind := range kinds {
		if !slices.Contains(e.partlyChecked, kind) {
			e.partlyChecked = append(e.partlyChecked, kind)
		}
	}
}

// A scope is what every check knows of the core that it watches.
type scope struct {
	*env
	id      isa.Core
	name    string
	unit    *exec.Unit
	order   *hazard.Core
	events  func() int64
	stop    func()
	routine *routine
	// Mask is told when the core is in counter mode, which findings about an extent then name.
	Mask CounterMode
}

// Report logs a finding on this core. describe, if not nil, fills in its text when it is the first of its line.
func (s *scope) Report(f diag.Finding, describe func(*diag.Finding)) {
	f.Core = s.name
	s.routine.upsets++
	s.Log.Add(f, func(f *diag.Finding) {
		f.Parties = []diag.Party{{Core: s.name, Pipe: f.Pipe, Instruction: f.Instruction, Site: f.Site, Event: s.events()}}
		if describe != nil {
			describe(f)
		}
		s.Mask.blame(f)
	})
}

// fail logs a finding and ends the launch.
func (s *scope) fail(f diag.Finding) {
	s.Report(f, nil)
	s.stop()
}

// about starts a finding about an instruction.
func about(in *isa.Instr, kind diag.Kind) diag.Finding {
	return diag.Finding{Kind: kind, Site: in.Site, Pipe: in.Pipe.String(), Instruction: in.Op.String()}
}

func verb(mode isa.AccessMode) string {
	if mode == isa.Read {
		return "reads"
	}
	return "writes"
}

// span names bytes by the author's buffer, as in `"x"[0,1024)`.
func span(b *isa.Buffer, r isa.Region) string {
	return fmt.Sprintf("%q[%d,%d)", b.Name, r.Addr-b.Addr, r.End()-b.Addr)
}

// extent is the range from the first byte of some accesses to the last.
func extent(accesses []isa.Access) isa.Region {
	lo, hi := math.MaxInt, 0
	for _, a := range accesses {
		lo, hi = min(lo, a.Addr), max(hi, a.End())
	}
	return isa.Span(lo, hi-lo)
}

// coreList names cores in runs, as in "aic0, aiv0-4".
func coreList(cores []isa.Core) string {
	slices.SortFunc(cores, func(a, b isa.Core) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), a.Index-b.Index) })
	var runs []string
	for i := 0; i < len(cores); i++ {
		first := cores[i]
		for i+1 < len(cores) && cores[i+1].Kind == first.Kind && cores[i+1].Index == cores[i].Index+1 {
			i++
		}
		runs = append(runs, first.String())
		if cores[i] != first {
			runs[len(runs)-1] += fmt.Sprint("-", cores[i].Index)
		}
	}
	return strings.Join(runs, ", ")
}
