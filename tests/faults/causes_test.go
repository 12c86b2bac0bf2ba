package faults_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// Faults whose message must name the cause, which lies on another line than the symptom.
var ofCauses = []pair{
	{name: "counterModeLeftOn", setup: setup{gm: justY(all(256, 1))}, main: fillInCounterMode, kind: diag.StateLeak,
		also: []diag.Kind{diag.UninitEscapes}, says: []string{"works on 64 elements in all and ignores its 4 repeats", "SetMaskNorm"}},
	{name: "tileNotFilled", setup: setup{gm: justY(all(256, 1))}, main: fillInCounterMode, kind: diag.UninitEscapes,
		also: []diag.Kind{diag.StateLeak}, says: []string{"still in counter mode", "SetMaskNorm"}},
	{name: "oldCount", kind: diag.LocalBounds, says: []string{"counter mode, and counts 1000 elements", "SetMaskNorm"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			k.SetMaskCount() // <- oldCount note
			if k.SetVectorMask(1000); fixed {
				k.SetMaskNorm()
				k.ResetMask()
			}
			Duplicate(t, 1, Repeat{KeepMask: true, Times: 1}) // <- oldCount
			k.SetMaskNorm()
		}},
	{name: "enQueTooEarly", setup: setup{gm: xy(64, twice)}, kind: diag.RacePipes, says: []string{"fix: move the EnQue at"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			t := q.AllocTensor()
			if !fixed {
				q.EnQue(t) // <- enQueTooEarly note
			}
			if DataCopy(t, f32(k, "x"), 64); fixed {
				q.EnQue(t)
			}
			t = q.DeQue()
			Add(t, t, t, 64) // <- enQueTooEarly
			k.PipeBarrier(PIPE_ALL)
			storeY(k, t)
			q.FreeTensor(t)
		}},
	{name: "waitTooLate", setup: setup{gm: justY(all(64, 1))}, kind: diag.RacePipes, says: []string{"fix: move WaitFlag(V_MTE3, 2) before this line"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			Duplicate(t, 1, 64)
			k.SetFlag(V_MTE3, 2) // <- waitTooLate note
			if fixed {
				k.WaitFlag(V_MTE3, 2)
			}
			DataCopy(f32(k, "y"), t, 64) // <- waitTooLate
			if !fixed {
				k.WaitFlag(V_MTE3, 2)
			}
		}},
	{name: "crossSetTooEarly", setup: fourBlocks, kind: diag.RaceCores, says: []string{"fix: move the cross-core flag at"},
		main: func(k *Core, fixed bool) {
			t, scratch, me := ones(k, NewTPipe(k)), GetUserWorkspace[float32](k), k.GetBlockIdx()
			if !fixed {
				k.CrossCoreSetFlag(0, PIPE_MTE3, 0) // <- crossSetTooEarly note
			}
			if DataCopy(scratch.At(8*me), t, 8); fixed {
				k.CrossCoreSetFlag(0, PIPE_MTE3, 0)
			}
			k.CrossCoreWaitFlag(0)
			DataCopy(t.At(8), scratch.At(8*((me+1)%4)), 8) // <- crossSetTooEarly
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(f32(k, "y").At(8*me), t.At(8), 8)
		}},
	{name: "mixedBarrierAlone", setup: setup{blocks: 2}, kind: diag.BarrierMismatch, says: []string{"only one kind", "call SyncAll"},
		main: func(k *Core, fixed bool) {
			if fixed {
				k.SyncAll()
			} else {
				k.SyncAllMixed() // <- mixedBarrierAlone
			}
		}},
	{name: "modeSwitched", setup: setup{blocks: 2}, kind: diag.CrossFlagRange, says: []string{"set in mode 1 while a set in mode 0"},
		main: func(k *Core, fixed bool) {
			k.CrossCoreSetFlag(0, PIPE_MTE3, 0)                   // <- modeSwitched note
			k.CrossCoreSetFlag(1, PIPE_MTE3, choose(fixed, 1, 0)) // <- modeSwitched
			k.CrossCoreWaitFlag(0)
			k.CrossCoreWaitFlag(choose(fixed, 1, 0))
		}},
	{name: "noGroupToSignal", kind: diag.Parameter, says: []string{"mode 2 joins cube and vector cores"},
		main: func(k *Core, fixed bool) {
			k.CrossCoreSetFlag(choose(fixed, 0, 2), PIPE_MTE3, 0) // <- noGroupToSignal
			k.CrossCoreWaitFlag(0)
		}},
	{name: "noSuchEvent", setup: setup{on: sim.CubeKernel}, kind: diag.Parameter, says: []string{"no S_M flag"},
		main: func(k *Core, fixed bool) { k.SetWaitFlag(choose(fixed, FIX_MTE3, S_M)) }}, // <- noSuchEvent
	{name: "noFlushOn910", setup: setup{chip: "910A", gm: []gmTensor{workspace(64)}}, kind: diag.Parameter, says: []string{"DataCacheCleanAndInvalid"},
		main: func(k *Core, fixed bool) {
			if !fixed {
				DataCacheCleanAndInvalid(GetUserWorkspace[int32](k), ENTIRE_DATA_CACHE) // <- noFlushOn910
			}
		}},
	{name: "bitsNotReady", setup: setup{gm: xy(64, same)}, kind: diag.RaceInPipe, autoSyncCures: true, says: []string{"SetCmpMask"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, bits := loaded[float32](k, pipe, "x"), buffer[uint8](pipe, "bits", 32)
			if Compare(bits, x, x, EQ, 64); fixed { // <- bitsNotReady note
				k.PipeBarrier(PIPE_V)
			}
			Select(x, bits, x, x, VSEL_CMPMASK_SPR, 64) // <- bitsNotReady
			storeY(k, x)
		}},
	{name: "sourceTooLow", setup: setup{gm: []gmTensor{in[Half]("x", ramp(256)), out[float32]("y", ramp(256))}}, kind: diag.OperandOverlap,
		says: []string{`it writes "t"[0,1024) and reads "t"[256,768)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 256)
			narrow := ReinterpretCast[Half](t).At(choose(fixed, 256, 128))
			DataCopy(narrow, Global[Half](k, "x"), 256)
			k.SetWaitFlag(MTE2_V)
			Cast(t, narrow, CAST_NONE, 256) // <- sourceTooLow
			storeY(k, t)
		}},
	{name: "unitFlagOfAnotherResult", setup: setup{on: sim.CubeKernel, gm: append(withWorkspace(1024, cubeSetup.gm[:1]), cubeSetup.gm[1])},
		kind: diag.RacePipes, says: []string{`RAW on "other"`},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			other := NewLocalTensor[float32](k, "other", CO1, 8192, 256)
			Mmad(other, a, b, squareOnce) // <- unitFlagOfAnotherResult note
			flagIf(k, fixed, M_FIX)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: 3})
			Fixpipe(f32(k, "y"), c, oneFractal(3))
			Fixpipe(GetUserWorkspace[float32](k), other, oneFractal(0)) // <- unitFlagOfAnotherResult
		}},
}

func fillInCounterMode(k *Core, fixed bool) {
	t := buffer[float32](NewTPipe(k), "t", 256)
	k.SetMaskCount() // <- counterModeLeftOn note, tileNotFilled note
	if fixed {
		k.SetMaskNorm()
	}
	Duplicate(t, 1, Repeat{Mask: 64, Times: 4}) // <- counterModeLeftOn
	k.SetMaskNorm()
	k.SetWaitFlag(V_MTE3)
	DataCopy(f32(k, "y"), t, 256) // <- tileNotFilled
}

func TestACastMayWidenFromTheUpperHalfOfItsDestination(t *testing.T) {
	for _, chip := range []string{a2, atlas300, "310B1", "910A"} {
		for _, n := range []int{1, 7, 16, 48, 64, 100, 208, 1000, 20_000} {
			room := AlignUp(n, 16)
			values := each(room, func(i int) float64 { return float64(i%2000 - 1000) })
			s := setup{chip: chip, gm: []gmTensor{in[Half]("x", values), out[float32]("y", values[:n])}}
			s.launch(t, mode{}, sim.Options{}, func(k *Core) {
				t := buffer[float32](NewTPipe(k), "t", room)
				upper := ReinterpretCast[Half](t).At(room)
				DataCopy(upper, Global[Half](k, "x"), room)
				k.SetWaitFlag(MTE2_V)
				Cast(t, upper, CAST_NONE, n)
				k.SetWaitFlag(V_MTE3)
				DataCopy(f32(k, "y"), t, AlignUp(n, 8))
			}).assertCorrect(t, mode{})
		}
	}
}

func TestARaceWithALoadAndItsVectorWorkNamesTheVectorWork(t *testing.T) {
	r := setup{gm: xy(64, twice)}.launch(t, mode{}, sim.Options{}, func(k *Core) {
		x := loaded[float32](k, NewTPipe(k), "x")
		Muls(x, x, 2, 64)
		DataCopy(f32(k, "y"), x, 64)
	})
	require.Len(t, r.Diagnostics, 1)
	assert.Contains(t, r.Diagnostics[0].Message, "an earlier Muls")
	assert.Contains(t, r.Diagnostics[0].Remedy, "V_MTE3")
}
