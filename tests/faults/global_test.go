package faults_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

func withWorkspace(bytes int, gm []gmTensor) []gmTensor {
	return append(slices.Clone(gm), workspace(bytes))
}

// roundTrip takes n results of pipe V to the workspace, and returns them in a new buffer.
func roundTrip[T Element](k *Core, pipe *TPipe, t LocalTensor[T], n int) LocalTensor[T] {
	back := buffer[T](pipe, "back", n)
	k.SetWaitFlag(V_MTE3)
	DataCopy(GetUserWorkspace[T](k), t, n)
	k.SetWaitFlag(MTE3_MTE2)
	DataCopy(back, GetUserWorkspace[T](k), n)
	k.SetWaitFlag(MTE2_V)
	return back
}

// Marks in GM, and on their way through it.
var throughGM = []pair{
	{name: "addOntoJunk", setup: setup{blocks: 4, gm: justY(all(8, 4))}, kind: diag.UninitEscapes,
		says: []string{`"y"[0,32), which was never written`, "clear them first"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			if fixed {
				DataCopy(f32(k, "y"), filled(k, pipe, 0), 8)
				k.SyncAll()
			}
			SetAtomicAdd[float32](k)
			DataCopy(f32(k, "y"), ones(k, pipe), 8) // <- addOntoJunk
			SetAtomicNone(k)
		}},
	{name: "loadsItsOutput", setup: setup{gm: xy(64, same)}, kind: diag.UninitEscapes, says: []string{`"y"[0,256)`, "updated in place"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, y := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "y", 64)
			if fixed {
				Duplicate(y, 0, 64)
				k.PipeBarrier(PIPE_V)
			} else {
				DataCopy(y, f32(k, "y"), 64) // <- loadsItsOutput note
				k.SetWaitFlag(MTE2_V)
			}
			Add(y, y, x, 64)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), y, 64) // <- loadsItsOutput
		}},
	{name: "freshWorkspace", setup: setup{gm: withWorkspace(256, xy(64, same))}, kind: diag.UninitEscapes,
		says: []string{`element 56 of "y"`, `"workspace"[224,256)`},
		main: func(k *Core, fixed bool) {
			x := loaded[float32](k, NewTPipe(k), "x")
			k.SetWaitFlag(V_MTE3)
			DataCopy(GetUserWorkspace[float32](k), x, choose(fixed, 64, 56))
			k.SetWaitFlag(MTE3_MTE2)
			DataCopy(x, GetUserWorkspace[float32](k), 64) // <- freshWorkspace note
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(f32(k, "y"), x, 64) // <- freshWorkspace
		}},
	{name: "branchOnWorkspace", setup: setup{gm: []gmTensor{workspace(64)}}, kind: diag.UninitEscapes, says: []string{"a branch", `"workspace"[4,8)`},
		main: func(k *Core, fixed bool) {
			counts := GetUserWorkspace[int32](k)
			counts.SetValue(choose(fixed, 1, 0), Int(1))
			k.Scalar(counts.GetValue(1).Int() & 1) // <- branchOnWorkspace
		}},
	{name: "junkTakesATrip", setup: setup{gm: withWorkspace(256, justY(all(64, 1)))}, kind: diag.UninitEscapes,
		says: []string{`element 61 of "y"`, `"t"[244,256)`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			t := buffer[float32](pipe, "t", 64)
			Duplicate(t, 1, choose(fixed, 64, 61))
			back := roundTrip(k, pipe, t, 64)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), back, 64) // <- junkTakesATrip
		}},
	{name: "junkTakesATripToTheCube", setup: setup{on: sim.CubeKernel, gm: []gmTensor{cubeSetup.gm[0], workspace(512), out[float32]("y", all(4*16, 4))}},
		kind: diag.UninitEscapes, says: []string{`element 48 of "y"`, `"workspace"[96,512)`},
		main: func(k *Core, fixed bool) {
			l1, a, b, c := cubeBuffers(k)
			DataCopy(l1, Global[Half](k, "x"), 256)
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(GetUserWorkspace[Half](k), l1, 16*choose(fixed, 4, 3))
			k.SetWaitFlag(MTE3_MTE2)
			DataCopy(l1, GetUserWorkspace[Half](k), Nd2NzParams{NdNum: 1, NValue: 16, DValue: 16, SrcDValue: 16, DstNzC0Stride: 16, DstNzNStride: 1})
			LoadData(b, Global[Half](k, "x"), LoadDataParams{RepeatTimes: 1})
			k.SetWaitFlag(MTE2_MTE1)
			LoadData(a, l1, LoadDataParams{RepeatTimes: 1})
			k.SetWaitFlag(MTE1_M)
			Mmad(c, a, b, squareOnce)
			k.SetWaitFlag(M_FIX)
			Fixpipe(f32(k, "y"), c, FixpipeParams{NSize: 16, MSize: 4, SrcStride: 16, DstStride: 16}) // <- junkTakesATripToTheCube
		}},
	{name: "nanTakesATrip", setup: setup{gm: withWorkspace(256, xy(64, math.Sqrt))}, kind: diag.NotFinite, says: []string{"Sqrt makes Inf or NaN"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x := loaded[float32](k, pipe, "x")
			Muls(x, x, choose(fixed, 1, -1), 64)
			k.PipeBarrier(PIPE_V)
			Sqrt(x, x, 64) // <- nanTakesATrip
			storeY(k, roundTrip(k, pipe, x, 64))
		}},
	{name: "paddingTakesATrip", setup: setup{gm: []gmTensor{in[float32]("x", ramp(5)), workspace(32), out[float32]("y", all(1, 15))}},
		kind: diag.PaddingReduced, says: []string{"3 lanes"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			t := buffer[float32](pipe, "t", 8)
			DataCopyPad(t, f32(k, "x"), DataCopyExtParams{BlockCount: 1, BlockLen: 20}) // <- paddingTakesATrip note
			k.SetWaitFlag(MTE2_V)
			t = roundTrip(k, pipe, t, 8)
			WholeReduceSum(t, t, choose(fixed, 5, 8)) // <- paddingTakesATrip
			k.SetWaitFlag(V_MTE3)
			DataCopyPad(f32(k, "y"), t, DataCopyExtParams{BlockCount: 1, BlockLen: 4})
		}},
	{name: "junkDecidesASelect", setup: setup{gm: justY(all(64, 1))}, kind: diag.UninitEscapes, says: []string{`element 61 of "y"`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			t, y, bits := buffer[float32](pipe, "t", 64), buffer[float32](pipe, "y", 64), buffer[uint8](pipe, "bits", 32)
			Duplicate(t, 0, choose(fixed, 64, 61))
			Duplicate(y, 1, 64)
			k.PipeBarrier(PIPE_V)
			CompareScalar(bits, t, 0, EQ, 64)
			k.PipeBarrier(PIPE_V)
			SelectScalar(y, bits, y, 2, 64)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), y, 64) // <- junkDecidesASelect
		}},

	{name: "saturates", setup: setup{chip: atlas300, gm: []gmTensor{in[Half]("x", all(16, 300)), out[Half]("y", all(16, 45000))}},
		kind: diag.NotFinite, says: []string{"Mul makes Inf or NaN", "this chip saturates"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, t := loaded[Half](k, pipe, "x"), buffer[Half](pipe, "t", 16)
			Muls(t, x, choose(fixed, 0.5, 1), 16)
			k.PipeBarrier(PIPE_V)
			Mul(t, t, x, 16) // <- saturates
			k.PipeBarrier(PIPE_V)
			Muls(t, t, choose(fixed, 1, 0.5), 16)
			storeY(k, t)
		}},
	{name: "sumSaturates", setup: setup{chip: atlas300, gm: []gmTensor{in[Half]("x", all(128, 1000)), out[Half]("y", all(1, 64000))}},
		kind: diag.NotFinite, says: []string{"WholeReduceSum makes"},
		main: func(k *Core, fixed bool) {
			x := loaded[Half](k, NewTPipe(k), "x")
			WholeReduceSum(x, x, choose(fixed, 64, 128)) // <- sumSaturates
			k.SetWaitFlag(V_S)
			Global[Half](k, "y").SetValue(0, x.GetValue(0))
		}},
	{name: "scalarSaturates", setup: setup{chip: atlas300, gm: []gmTensor{in[Half]("x", all(1, 300)), out[Half]("y", all(1, 600))}},
		kind: diag.NotFinite, says: []string{"SetValue makes"},
		main: func(k *Core, fixed bool) {
			x := Global[Half](k, "x").GetValue(0)
			Global[Half](k, "y").SetValue(0, x.Mul(choose(fixed, Int(2), x))) // <- scalarSaturates
		}},
	{name: "atomicSaturates", setup: setup{chip: atlas300, gm: []gmTensor{inOut[Half]("y", all(16, 40000), all(16, 60000))}},
		kind: diag.NotFinite, says: []string{"DataCopy makes"},
		main: func(k *Core, fixed bool) {
			t := buffer[Half](NewTPipe(k), "t", 16)
			Duplicate(t, choose(fixed, 20000, 40000), 16)
			k.SetWaitFlag(V_MTE3)
			SetAtomicAdd[Half](k)
			DataCopy(Global[Half](k, "y"), t, 16) // <- atomicSaturates
			SetAtomicNone(k)
		}},
	{name: "besideAGivenInf", setup: setup{gm: []gmTensor{in[float32]("x", append(all(1, math.Inf(1)), ramp(7)...)),
		out[float32]("y", append(all(1, math.Inf(1)), each(7, func(i int) float64 { return math.Exp(float64(i + 1)) })...))}},
		kind: diag.NotFinite, says: []string{"Exp makes", `element 5 of "y"`},
		main: func(k *Core, fixed bool) {
			x := loaded[float32](k, NewTPipe(k), "x")
			Muls(x, x, choose(fixed, 1, 20), 8)
			k.PipeBarrier(PIPE_V)
			Exp(x, x, 8) // <- besideAGivenInf
			storeY(k, x)
		}},
	{name: "scalarDividesByZero", setup: setup{gm: xy(1, same)}, kind: diag.NotFinite, says: []string{`element 0 of "y"`},
		main: func(k *Core, fixed bool) {
			f32(k, "y").SetValue(0, f32(k, "x").GetValue(0).Div(Float(choose(fixed, 1.0, 0)))) // <- scalarDividesByZero
		}},

	{name: "writeBackUndoesCopy", setup: setup{gm: justY(append(all(8, 1), 7))}, kind: diag.CacheLineShared,
		says: []string{`cache line "y"[0,64)`, `DataCopy on aiv0 stores to "y"[0,32)`},
		main: func(k *Core, fixed bool) {
			t, y := ones(k, NewTPipe(k)), f32(k, "y")
			y.SetValue(8, Int(7)) // <- writeBackUndoesCopy
			if fixed {
				DataCacheCleanAndInvalid(y, SINGLE_CACHE_LINE)
			}
			DataCopy(y, t, 8) // <- writeBackUndoesCopy note
		}},
	{name: "lineFetchedTooSoon", setup: setup{gm: justY(append(all(8, 1), 7))}, kind: diag.CacheLineShared, says: []string{"may undo"},
		main: func(k *Core, fixed bool) {
			t, y := ones(k, NewTPipe(k)), f32(k, "y")
			DataCopy(y, t, 8) // <- lineFetchedTooSoon note
			flagIf(k, fixed, MTE3_S)
			y.SetValue(8, Int(7)) // <- lineFetchedTooSoon
		}},
	{name: "copyOverDirtyWord", setup: setup{gm: justY(all(8, 1))}, kind: diag.CacheLineShared, says: []string{"may undo"},
		main: func(k *Core, fixed bool) {
			t, y := ones(k, NewTPipe(k)), f32(k, "y")
			y.SetValue(0, Int(7)) // <- copyOverDirtyWord
			if fixed {
				DataCacheCleanAndInvalid(y, SINGLE_CACHE_LINE)
			}
			k.SetWaitFlag(S_MTE3)
			DataCopy(y, t, 8) // <- copyOverDirtyWord note
		}},
	{name: "firstCoreCopies", setup: setup{blocks: 2, gm: justY(append(all(8, 1), 7))}, main: copyBesideScalar(0), kind: diag.CacheLineShared,
		says: []string{"aiv1 write back", "DataCopy on aiv0"}},
	{name: "lastCoreCopies", setup: setup{blocks: 2, gm: justY(append(all(8, 1), 7))}, main: copyBesideScalar(1), kind: diag.CacheLineShared,
		says: []string{"aiv0 write back", "DataCopy on aiv1"}},
	{name: "storeToStaleLine", setup: setup{blocks: 2, gm: []gmTensor{inOut[float32]("y", all(2, 0), ramp(2))}}, kind: diag.CacheLineShared,
		says: []string{"SetValue on aiv0"},
		main: func(k *Core, fixed bool) {
			y := f32(k, "y")
			y.GetValue(1)
			for turn := range 2 {
				if k.SyncAll(); fixed {
					DataCacheCleanAndInvalid(y, SINGLE_CACHE_LINE)
				}
				if turn == k.GetBlockIdx() {
					y.SetValue(turn, Int(turn+1)) // <- storeToStaleLine
					DataCacheCleanAndInvalid(y, SINGLE_CACHE_LINE)
				}
			}
		}},
}

func copyBesideScalar(copier int) func(*Core, bool) {
	return func(k *Core, fixed bool) {
		if k.GetBlockIdx() == copier {
			DataCopy(f32(k, "y"), ones(k, NewTPipe(k)), 8) // <- firstCoreCopies note, lastCoreCopies note
		}
		if fixed {
			k.SyncAll()
		}
		if k.GetBlockIdx() != copier {
			f32(k, "y").SetValue(8, Int(7)) // <- firstCoreCopies, lastCoreCopies
		}
	}
}

var harmlessInGM = []correct{
	{"garbage padding goes through the workspace and stays out of the output", setup{gm: withWorkspace(256, xy(5, twice))}, func(k *Core) {
		pipe := NewTPipe(k)
		t, row := buffer[float32](pipe, "t", 64), DataCopyExtParams{BlockCount: 1, BlockLen: 20}
		DataCopyPad(t, f32(k, "x"), row, DataCopyPadExtParams{RightPadding: 3})
		k.SetWaitFlag(MTE2_V)
		Add(t, t, t, 64)
		t = roundTrip(k, pipe, t, 64)
		k.SetWaitFlag(V_MTE3)
		DataCopyPad(f32(k, "y"), t, row)
	}},
	{"each row's garbage tail is overwritten by the next row", setup{chip: atlas300, gm: justY(all(3*12+4, 1))}, func(k *Core) {
		t := buffer[float32](NewTPipe(k), "t", 16)
		Duplicate(t, 1, 12)
		k.SetWaitFlag(V_MTE3)
		for row := range 3 {
			DataCopy(f32(k, "y").At(12*row), t, 16)
			k.PipeBarrier(PIPE_MTE3)
		}
		DataCopy(f32(k, "y").At(32), t, 8)
	}},
	{"never-written rows of a product go through the workspace", setup{on: sim.MixedKernel,
		gm: []gmTensor{cubeSetup.gm[0], workspace(1024), out[float32]("y", all(3*16, 4))}}, func(k *Core) {
		if k.IsAIV() {
			if k.CrossCoreWaitFlag(0); k.GetSubBlockIdx() == 0 {
				t := buffer[float32](NewTPipe(k), "t", 256)
				DataCopy(t, GetUserWorkspace[float32](k), 256)
				k.SetWaitFlag(MTE2_V)
				storeY(k, t)
			}
			return
		}
		l1, a, b, c := cubeBuffers(k)
		DataCopy(l1, Global[Half](k, "x"), 3*16)
		LoadData(b, Global[Half](k, "x"), LoadDataParams{RepeatTimes: 1})
		k.SetWaitFlag(MTE2_MTE1)
		LoadData(a, l1, LoadDataParams{RepeatTimes: 1})
		k.SetWaitFlag(MTE1_M)
		Mmad(c, a, b, squareOnce)
		k.SetWaitFlag(M_FIX)
		Fixpipe(GetUserWorkspace[float32](k), c, oneFractal(0))
		k.CrossCoreSetFlag(2, PIPE_FIX, 0)
	}},
	{"Exp saturates on the way to a sigmoid", setup{chip: atlas300, gm: xy(128, func(x float64) float64 { return x / (1 + math.Exp(x)) })}, func(k *Core) {
		pipe := NewTPipe(k)
		x, t := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "t", 128)
		Exp(t, x, 128)
		k.PipeBarrier(PIPE_V)
		Adds(t, t, 1, 128)
		k.PipeBarrier(PIPE_V)
		Div(t, x, t, 128)
		storeY(k, t)
	}},
	{"the largest half is an ordinary result", setup{chip: atlas300, gm: []gmTensor{in[Half]("x", all(16, 32752)), out[Half]("y", all(16, 65504))}}, func(k *Core) {
		x := loaded[Half](k, NewTPipe(k), "x")
		Add(x, x, x, 16)
		storeY(k, x)
	}},
}

func TestATimingOnlyRunSaysWhereItLosesTrack(t *testing.T) {
	kernel := func(k *Core) {
		pipe := NewTPipe(k)
		x, junk, bits := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "junk", 64), buffer[uint8](pipe, "bits", 32)
		CompareScalar(bits, x, 9, LT, 64)
		k.PipeBarrier(PIPE_V)
		SelectScalar(x, bits, junk, 0, 64)
		storeY(k, x)
	}
	s := setup{gm: xy(64, same)}
	require.Equal(t, []diag.Kind{diag.UninitEscapes}, kindsOf(s.launch(t, mode{}, sim.Options{}, kernel).Diagnostics))
	assert.Contains(t, s.launch(t, mode{timingOnly: true}, sim.Options{}, kernel).SkippedChecks, diag.UninitEscapes)
}
