package faults_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

var softSynced = setup{chip: atlas300, blocks: 4, gm: []gmTensor{workspace(8 * 32), out[float32]("y", all(32, 1))}}

// throughSoftSync passes a block to the next core, once clear has prepared the barrier's words.
func throughSoftSync(k *Core, clear func(words GlobalTensor[int32], zeros LocalTensor[int32])) {
	pipe := NewTPipe(k)
	words, zeros := GetUserWorkspace[int32](k).At(32), buffer[int32](pipe, "zeros", 32)
	Duplicate(zeros, 0, 32)
	k.SetWaitFlag(V_MTE3)
	clear(words, zeros)
	readNeighbour(k, pipe, func() {
		SoftSyncAll(words, zeros) // <- clearsOnlyItsOwn, firstCoreClears
	})
}

// backOff doubles 12 elements in two blocks of 8, the second of which is moved back over the first.
func backOff(k *Core, half int, between func()) {
	t := buffer[float32](NewTPipe(k), "t", 16)
	for i := range 2 {
		if half < 0 || half == i {
			DataCopy(t.At(8*i), f32(k, "x").At(4*i), 8)
			k.SetWaitFlag(MTE2_V)
			Muls(t.At(8*i), t.At(8*i), 2, 8)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y").At(4*i), t.At(8*i), 8) // <- tailMovedBack, neighbourMovesBack
		}
		between()
	}
}

// Stores to the same bytes, whose order may or may not matter.
var ofEqualStores = []pair{
	{name: "tailMovedBack", setup: setup{chip: atlas300, gm: xy(12, twice)}, kind: diag.RaceInPipe, severity: diag.Warning,
		says: []string{`both write "y"[16,32)`, "only with this run's data", "PipeBarrier(PIPE_MTE3)"},
		main: func(k *Core, fixed bool) {
			backOff(k, -1, choose(fixed, func() { k.PipeBarrier(PIPE_MTE3) }, func() {}))
		}},
	{name: "neighbourMovesBack", setup: setup{blocks: 2, gm: xy(12, twice)}, kind: diag.RaceCores, severity: diag.Warning,
		says: []string{`aiv0 and aiv1 both write "y"[16,32)`, "only with this run's data"},
		main: func(k *Core, fixed bool) { backOff(k, k.GetBlockIdx(), choose(fixed, k.SyncAll, func() {})) }},
	{name: "constantFromData", setup: setup{blocks: 2, gm: []gmTensor{in[float32]("x", all(2, 3)), out[float32]("y", all(8, 3))}},
		kind: diag.RaceCores, severity: diag.Warning, says: []string{"only with this run's data"},
		main: func(k *Core, fixed bool) {
			value := 3
			if !fixed {
				value = f32(k, "x").GetValue(k.GetBlockIdx()).Int()
			}
			DataCopy(f32(k, "y"), filled(k, NewTPipe(k), value), 8) // <- constantFromData
		}},
	{name: "constantTouchedUp", setup: setup{blocks: 2, gm: justY(all(8, 1))}, kind: diag.RaceCores, says: []string{"whichever is later wins"},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			k.SetWaitFlag(V_S)
			t.SetValue(5, Int(choose(fixed, 1, k.GetBlockIdx())))
			k.SetWaitFlag(S_MTE3)
			DataCopy(f32(k, "y"), t, 8) // <- constantTouchedUp
		}},
	{name: "clearsOnlyItsOwn", setup: softSynced, kind: diag.UninitEscapes, says: []string{`SoftSyncAll polls "workspace"[160,164)`, "every core"},
		main: func(k *Core, fixed bool) {
			throughSoftSync(k, func(words GlobalTensor[int32], zeros LocalTensor[int32]) {
				DataCopy(words.At(choose(fixed, 0, 8*k.GetBlockIdx())), zeros, choose(fixed, 32, 8))
			})
		}},
	{name: "firstCoreClears", setup: softSynced, kind: diag.UninitEscapes, says: []string{"when core1 arrives"},
		main: func(k *Core, fixed bool) {
			throughSoftSync(k, func(words GlobalTensor[int32], zeros LocalTensor[int32]) {
				if fixed || k.GetBlockIdx() == 0 {
					DataCopy(words, zeros, 32)
				}
			})
		}},
	{name: "clearedAgain", setup: softSynced, kind: diag.RaceCores, says: []string{`reads "workspace"[128,256)`},
		main: func(k *Core, fixed bool) {
			throughSoftSync(k, func(words GlobalTensor[int32], zeros LocalTensor[int32]) {
				DataCopy(words, zeros, 32)
				SoftSyncAll(words, zeros) // <- clearedAgain
				if !fixed {
					DataCopy(words, zeros, 32) // <- clearedAgain note
				}
			})
		}},
	{name: "equalWordInACopiedLine", setup: setup{blocks: 2, gm: justY(all(8, 1))}, kind: diag.CacheLineShared, says: []string{"may undo"},
		main: func(k *Core, fixed bool) {
			if k.GetBlockIdx() == 1 {
				DataCopy(f32(k, "y"), ones(k, NewTPipe(k)), 8) // <- equalWordInACopiedLine note
			} else if !fixed {
				f32(k, "y").SetValue(0, Int(1)) // <- equalWordInACopiedLine
			}
		}},
	{name: "addAndMax", setup: setup{blocks: 2, gm: []gmTensor{inOut[float32]("y", all(8, 0), all(8, 1))}}, kind: diag.RaceCores,
		says: []string{"atomic add of float32 and atomic max of float32"},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			for turn, set := range []func(*Core){SetAtomicAdd[float32], SetAtomicMax[float32]} {
				if set(k); turn == k.GetBlockIdx() {
					DataCopy(f32(k, "y"), t, 8) // <- addAndMax
				}
				if fixed {
					k.SyncAll()
				}
			}
			SetAtomicNone(k)
		}},
	{name: "addAndMaxInOnePipe", setup: setup{gm: []gmTensor{inOut[float32]("y", all(8, 0), all(8, 1))}}, kind: diag.RaceInPipe,
		says: []string{"atomic add of float32 and atomic max of float32", "PipeBarrier(PIPE_MTE3)"},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			for _, set := range []func(*Core){SetAtomicAdd[float32], SetAtomicMax[float32]} {
				set(k)
				DataCopy(f32(k, "y"), t, 8) // <- addAndMaxInOnePipe
				if fixed {
					k.PipeBarrier(PIPE_MTE3)
				}
			}
			SetAtomicNone(k)
		}},
	{name: "floatsInAnyOrder", setup: setup{blocks: 3, gm: []gmTensor{inOut[float32]("y", all(8, 0), all(8, 3))}}, kind: diag.AtomicOrder,
		says: []string{`add float32 to "y"[0,32) in no fixed order`},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			SetAtomicAdd[float32](k)
			for turn := range 3 {
				if turn == k.GetBlockIdx() {
					DataCopy(f32(k, "y"), t, 8) // <- floatsInAnyOrder
				}
				if fixed {
					k.SyncAll()
				}
			}
			SetAtomicNone(k)
		}},
}

var harmlessStores = []correct{
	{"every core clears SoftSyncAll's words with scalar stores", softSynced, func(k *Core) {
		throughSoftSync(k, func(words GlobalTensor[int32], _ LocalTensor[int32]) {
			for i := range 32 {
				words.SetValue(i, Int(0))
			}
			DataCacheCleanAndInvalid(words, ENTIRE_DATA_CACHE)
		})
	}},
	{"neighbours clear overlapping blocks", setup{chip: atlas300, blocks: 4, gm: justY(all(4*20+4, 0))}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 24)
		Duplicate(t, 0, 24)
		k.SetWaitFlag(V_MTE3)
		DataCopy(f32(k, "y").At(20*k.GetBlockIdx()), t, 24)
	}},
	{"a tail of one constant is moved back", setup{chip: atlas300, gm: justY(all(12, 1))}, func(k *Core) {
		t := ones(k, NewTPipe(k))
		DataCopy(f32(k, "y"), t, 8)
		DataCopy(f32(k, "y").At(4), t, 8)
	}},
	{"all cores store the same table, which no data went into", setup{blocks: 3, gm: justY(each(64, func(i int) float64 { return 2 * float64(i) }))}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 64)
		k.SetWaitFlag(V_S)
		CreateVecIndex(t, 0, 64)
		k.PipeBarrier(PIPE_V)
		Muls(t, t, 2, 64)
		storeY(k, t)
	}},
	{"zeros are cast before all cores store them", setup{blocks: 2, gm: []gmTensor{out[BFloat16]("y", all(16, 0))}}, func(k *Core) {
		pipe := NewTPipe(k)
		wide, narrow := buffer[float32](pipe, "wide", 16), buffer[BFloat16](pipe, "narrow", 16)
		Duplicate(wide, 0, 16)
		k.PipeBarrier(PIPE_V)
		Cast(narrow, wide, CAST_RINT, 16)
		storeY(k, narrow)
	}},
}

func TestConstantsAreJudgedWithoutValues(t *testing.T) {
	run := func(main func(*Core)) *sim.Result {
		args := []sim.Arg{sim.In("x", tensor.Must(tensor.Placeholder(tensor.Float32, 12))), sim.Out("y", tensor.Must(tensor.Placeholder(tensor.Float32, 12)))}
		result, _ := simtest.Device(t, a2).Launch(t.Context(), sim.Kernel{BlockDim: 2, Main: main}, args, sim.Options{TimingOnly: true})
		return result
	}
	fill := func(value func(*Core) int) *sim.Result {
		return run(func(k *Core) { DataCopy(f32(k, "y").At(4*k.GetBlockIdx()), filled(k, NewTPipe(k), value(k)), 8) })
	}
	equal, unequal := fill(func(*Core) int { return 5 }), fill((*Core).GetBlockIdx)
	assert.Empty(t, equal.Diagnostics)
	assert.Equal(t, []diag.Kind{diag.RaceCores}, kindsOf(unequal.Diagnostics))
	assert.Empty(t, equal.Notes)

	blind := run(func(k *Core) { backOff(k, k.GetBlockIdx(), func() {}) })
	require.Len(t, blind.Diagnostics, 1)
	assert.Equal(t, diag.Error, blind.Diagnostics[0].Severity)
	assert.Contains(t, blind.Notes[0], "only values tell")
}

func TestAnOperatorMakesTheValuesThatAVerdictNeeds(t *testing.T) {
	op := &sim.Operator{Name: "back-off", Inputs: []sim.Input{{Name: "x"}}, Outputs: []sim.Output{{Name: "y"}},
		Shapes: func(*sim.Call) map[string]tensor.Shape { return shapes{"x": {12}} },
		Tiling: func(*sim.TilingContext) (sim.Plan, error) {
			return sim.Plan{Kernel: sim.Kernel{BlockDim: 2, Main: func(k *Core) { backOff(k, k.GetBlockIdx(), func() {}) }}}, nil
		}}
	report, err := op.Run(t.Context(), simtest.Device(t, a2), sim.Job{DType: tensor.Float32, Options: sim.Options{TimingOnly: true}})
	require.NoError(t, err)
	require.NoError(t, report.Err())
	require.Len(t, report.Diagnostics, 1)
	assert.Contains(t, report.Notes[0], "values were computed after all")
}

func TestAWarningOfOrderHidesNoOtherFinding(t *testing.T) {
	o := sim.Options{Checks: diag.Checks{Enable: []diag.Kind{diag.AtomicOrder}}}
	r := setup{blocks: 4, gm: justY(all(8, 4))}.launch(t, mode{}, o, func(k *Core) {
		t := ones(k, NewTPipe(k))
		SetAtomicAdd[float32](k)
		DataCopy(f32(k, "y"), t, 8)
		SetAtomicNone(k)
	})
	assert.Equal(t, []diag.Kind{diag.AtomicOrder, diag.UninitEscapes}, kindsOf(r.Diagnostics))
}
