package faults_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

var raceKinds = []diag.Kind{diag.RaceCores, diag.RaceInPipe, diag.RacePipes}

func TestBothCheckersAgreeOnRandomPrograms(t *testing.T) {
	const seeds, mostPutBack = 20, 16
	var programs, racy int
	for name, s := range map[string]setup{
		"vector core": {}, "cube core": {on: sim.CubeKernel}, "four vector cores": {blocks: 4},
		"two groups": {on: sim.MixedKernel, blocks: 2}, "coupled cores": {chip: atlas300, blocks: 2},
		"no vector barriers": {chip: "310B1"},
	} {
		s.gm = []gmTensor{workspace(32 << 10)}
		for seed := range uint64(seeds) {
			var r recorder
			what, m := fmt.Sprint(name, ", seed ", seed), mode{noAutoSync: seed%4 != 0, timingOnly: true}
			o := sim.Options{Checks: diag.Checks{Off: true, Enable: raceKinds}, Listeners: []sim.Listener{&r}}
			result := s.launch(t, m, o, func(k *Core) { randomKernel(k, seed, s.on == sim.MixedKernel) })
			require.True(t, result.Completed, "%s: %s", what, rendered(result.Diagnostics))

			c := newSlowChecker(r.program(t))
			dropped := make([]bool, len(c.steps))
			races := c.requireAgreement(t, dropped, what)
			require.Equal(t, c.kindsOf(races), kindsOf(result.Diagnostics), what)
			if !m.noAutoSync {
				c.requireAutoSynced(t, races)
			}

			// Many races would hide a wrong one, so take them all out, and then put them back one at a time.
			var culprits []int
			for _, r := range races {
				if !dropped[r.first] && !dropped[r.second] {
					dropped[r.second], culprits = true, append(culprits, r.second)
				}
			}
			require.Empty(t, c.requireAgreement(t, dropped, what))
			culprits = culprits[max(0, len(culprits)-mostPutBack):]
			for _, i := range culprits {
				dropped[i] = false
				require.NotEmpty(t, c.requireAgreement(t, dropped, what))
				dropped[i] = true
			}
			programs, racy = programs+2+len(culprits), racy+min(1, len(races))+len(culprits)
		}
	}
	t.Logf("%d programs, %d of them with a race", programs, racy)
	assert.Greater(t, racy, programs/2)
}

func (p *program) kindsOf(races []conflict) []diag.Kind {
	var findings []diag.Finding
	for _, r := range races {
		kind := diag.RacePipes
		if a, b := p.steps[r.first], p.steps[r.second]; a.block != b.block {
			kind = diag.RaceCores
		} else if a.Pipe == b.Pipe {
			kind = diag.RaceInPipe
		}
		findings = append(findings, diag.Finding{Kind: kind})
	}
	return kindsOf(findings)
}

// requireAutoSynced checks that no race is left within V, or between S and the vector side.
func (p *program) requireAutoSynced(t *testing.T, races []conflict) {
	for _, r := range races {
		if a, b := p.steps[r.first], p.steps[r.second]; a.block == b.block && p.cores[a.core].Kind != isa.AIC {
			pipes := [2]isa.Pipe{min(a.Pipe, b.Pipe), max(a.Pipe, b.Pipe)}
			require.NotContains(t, [][2]isa.Pipe{{isa.V, isa.V}, {isa.S, isa.V}, {isa.S, isa.MTE2}, {isa.S, isa.MTE3}}, pipes)
		}
	}
}

// A dice is one core's source of random calls.
type dice struct {
	*rand.Rand
	k      *Core
	kind   isa.CoreKind
	calls  []func()
	gm     GlobalTensor[Half]
	unpaid []isa.Flag // sets that have no wait yet
}

// randomKernel has each core make calls of its own, between cross-core flags on which all agree.
func randomKernel(k *Core, seed uint64, mixed bool) {
	d := &dice{k: k, kind: isa.AIV, gm: GetUserWorkspace[Half](k)}
	if k.IsAIC() {
		d.kind = choose(k.IsAIV(), isa.Coupled, isa.AIC)
	}
	d.Rand = rand.New(rand.NewPCG(seed, uint64(4*k.GetBlockIdx()+int(d.kind)+1)))
	d.calls = []func(){d.barrier, d.set, d.set, d.set, d.wait, d.wait, d.wait, d.wait, d.scalarInGM}
	if k.IsAIV() {
		d.addVectorCalls()
	}
	if k.IsAIC() {
		d.addCubeCalls()
	}

	shared, calls := rand.New(rand.NewPCG(seed, 0)), 40/k.GetBlockNum()/choose(mixed, 3, 1)
	work := func() {
		for range d.IntN(calls) {
			d.calls[d.IntN(len(d.calls))]()
		}
	}
	for id := range 8 {
		work()
		if k.Chip().CrossCoreFlags {
			d.meet(shared.IntN(choose(mixed, 6, 3)), id, work)
		}
	}
}

// meet makes one round of cross-core flags, with work between the set and the wait.
func (d *dice) meet(how, id int, work func()) {
	k := d.k
	signal := func(mode int, sets, waits bool) {
		if sets {
			k.CrossCoreSetFlag(mode, d.pipe(), id)
		}
		if work(); waits {
			k.CrossCoreWaitFlag(id)
		}
	}
	switch how {
	case 0:
		k.SyncAll()
	case 1:
		signal(0, true, true)
	case 2:
		signal(1, k.IsAIV(), k.IsAIV())
	case 3:
		signal(2, k.IsAIC(), k.IsAIV())
	case 4:
		signal(2, k.IsAIV(), k.IsAIC())
	default:
		k.SyncAllMixed()
	}
}

// pipe draws one of the core's pipes other than S.
func (d *dice) pipe() isa.Pipe {
	for {
		if p := isa.Pipe(1 + d.IntN(isa.NumPipes-1)); d.kind.HasPipe(p) && (p != isa.FIX || d.k.Chip().Fixpipe) {
			return p
		}
	}
}

func (d *dice) barrier() { d.k.PipeBarrier(choose(d.IntN(8) == 0, PIPE_ALL, d.pipe())) }

func event(f isa.Flag) HardEvent { return HardEvent(f.Src<<3 | f.Dst) }

func (d *dice) set() {
	f := isa.Flag{Src: choose(d.IntN(6) == 0, isa.S, d.pipe()), Dst: choose(d.IntN(6) == 0, isa.S, d.pipe()), ID: d.IntN(2)}
	if set := (isa.Instr{Op: isa.SetFlag, Flag: f}); set.Validate(d.k.Chip(), d.kind) == nil && !slices.Contains(d.unpaid, f) {
		d.k.SetFlag(event(f), f.ID)
		d.unpaid = append(d.unpaid, f)
	}
}

func (d *dice) wait() {
	if len(d.unpaid) > 0 {
		i := d.IntN(len(d.unpaid))
		d.k.WaitFlag(event(d.unpaid[i]), d.unpaid[i].ID)
		d.unpaid = slices.Delete(d.unpaid, i, i+1)
	}
}

func (d *dice) somewhereInGM() GlobalTensor[Half] { return d.gm.At(8 * d.IntN(64)) }

func (d *dice) scalarInGM() {
	if at := d.somewhereInGM(); d.IntN(2) == 0 {
		at.GetValue(0)
	} else {
		at.SetValue(0, Int(1))
	}
}

func (d *dice) bursts() DataCopyParams {
	return DataCopyParams{BlockCount: 1 + d.IntN(3), BlockLen: 1 + d.IntN(2), SrcGap: d.IntN(4), DstGap: d.IntN(4)}
}

// maybeAtomic makes one store in three an atomic one.
func (d *dice) maybeAtomic(store func()) {
	if d.IntN(3) == 0 {
		SetAtomicAdd[Half](d.k)
	}
	store()
	SetAtomicNone(d.k)
}

func (d *dice) addVectorCalls() {
	ub := NewLocalTensor[Half](d.k, "ub", VECCALC, 0, 4096)
	at := func() LocalTensor[Half] { return ub.At(16 * d.IntN(48)) }
	strides := func() Strides { return Stride(1+d.IntN(3), d.IntN(10)) }
	d.calls = append(d.calls,
		func() { DataCopy(at(), d.somewhereInGM(), d.bursts()) },
		func() { d.maybeAtomic(func() { DataCopy(d.somewhereInGM(), at(), d.bursts()) }) },
		func() { Add(at(), at(), at(), 1+d.IntN(40)) },
		func() {
			Abs(at(), at(), Repeat{Mask: 1 + d.IntN(40), Times: 1 + d.IntN(3), Dst: strides(), Src0: strides()})
		},
		func() {
			Duplicate(at(), 0, Repeat{MaskBits: [2]uint64{d.Uint64()&d.Uint64() | 1}, Times: 1, Dst: strides()})
		},
		func() { at().GetValue(d.IntN(16)) },
		func() { at().SetValue(d.IntN(16), Int(1)) },
		func() { // the accesses of one line, which the checker joins
			from, step := at(), 16*d.IntN(3)
			for i := range 3 {
				d.maybeAtomic(func() { DataCopy(d.gm.At(i*step), from.At(i*step), 16) })
			}
		})
}

func (d *dice) addCubeCalls() {
	fractal := func(name string, position TPosition) func() LocalTensor[Half] {
		t := NewLocalTensor[Half](d.k, name, position, 0, 16*256)
		return func() LocalTensor[Half] { return t.At(256 * d.IntN(6)) }
	}
	l1, a, b, l0c := fractal("l1", A1), fractal("a", A2), fractal("b", B2), NewLocalTensor[float32](d.k, "c", CO1, 0, 32*256)
	c := func() LocalTensor[float32] { return l0c.At(256 * d.IntN(6)) }
	load := func() LoadDataParams { return LoadDataParams{RepeatTimes: 1 + d.IntN(2), SrcStride: d.IntN(3)} }
	d.calls = append(d.calls,
		func() { DataCopy(l1(), d.somewhereInGM(), d.bursts()) },
		func() { LoadData(a(), l1(), load()) },
		func() { LoadData(b(), l1(), load()) },
		func() {
			Mmad(c(), a(), b(), MmadParams{M: 16 * (1 + d.IntN(3)), N: 16 * (1 + d.IntN(5)), K: 16, CmatrixInitVal: d.IntN(3) == 0})
		})
	if d.k.Chip().Fixpipe {
		d.calls = append(d.calls, func() {
			d.maybeAtomic(func() {
				Fixpipe(d.somewhereInGM(), c(), FixpipeParams{NSize: 16, MSize: 1 + d.IntN(4), SrcStride: 16, DstStride: 16 * (1 + d.IntN(3))})
			})
		})
	}
}
