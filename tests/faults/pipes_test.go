package faults_test

import (
	"slices"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// flagIf sets and waits for an event in the fixed kernel alone.
func flagIf(k *Core, fixed bool, event HardEvent) {
	if fixed {
		k.SetWaitFlag(event)
	}
}

const manyTiles = 10_000 // more than the checker keeps one by one

// Races within one core.
var withinCore = []pair{
	{name: "noEnQue", setup: setup{gm: xy(64, twice)}, kind: diag.RacePipes, says: []string{`RAW on "in"[0,256)`, "MTE2_V"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			x := q.AllocTensor()
			DataCopy(x, f32(k, "x"), 64) // <- noEnQue note
			if fixed {
				q.EnQue(x)
				q.DeQue()
			}
			Muls(x, x, 2, 64) // <- noEnQue
			storeY(k, x)
			q.FreeTensor(x)
		}},
	{name: "storeFromVecin", setup: setup{gm: xy(128, same)}, kind: diag.RacePipes, also: []diag.Kind{diag.RaceInPipe},
		says: []string{"WAR", "set and wait MTE3_MTE2"},
		main: storeFromVecin},
	{name: "followsFromAnother", setup: setup{gm: xy(128, same)}, main: storeFromVecin, kind: diag.RaceInPipe, also: []diag.Kind{diag.RacePipes},
		says: []string{"the MTE3_MTE2 flag that this line also lacks would order these too"}},
	{name: "setTooEarly", setup: setup{gm: justY(all(64, 1))}, kind: diag.RacePipes, says: []string{"only for the work before that Duplicate", "fix: move the SetFlag at"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			k.SetFlag(V_MTE3, 0)  // <- setTooEarly note
			Duplicate(t, 1, 64)   // <- setTooEarly note
			k.WaitFlag(V_MTE3, 0) // <- setTooEarly note
			flagIf(k, fixed, V_MTE3)
			DataCopy(f32(k, "y"), t, 64) // <- setTooEarly
		}},
	{name: "longAgo", setup: setup{gm: xy(64, same)}, kind: diag.RacePipes, says: []string{"MTE2_MTE3"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			DataCopy(t, f32(k, "x"), 64) // <- longAgo note
			k.Scalar(1_000_000)          // the load is long over in this run
			flagIf(k, fixed, MTE2_MTE3)
			DataCopy(f32(k, "y"), t, 64) // <- longAgo
		}},
	{name: "interleavedBlocks", setup: setup{gm: []gmTensor{in[float32]("x", ramp(64))}}, kind: diag.RacePipes, says: []string{`WAW on "t"[128,160)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 256)
			DataCopy(t, f32(k, "x"), DataCopyParams{BlockCount: 8, BlockLen: 1, DstGap: 1})        // <- interleavedBlocks note
			Duplicate(t.At(8), 0, Repeat{Mask: 64, Times: 1, Dst: Stride(choose(fixed, 2, 3), 0)}) // <- interleavedBlocks
		}},
	{name: "interleavedLanes", kind: diag.RaceInPipe, autoSyncCures: true, says: []string{`WAW on "t"[248,252)`},
		main: func(k *Core, fixed bool) {
			const even = 0x5555555555555555
			t, odd := buffer[float32](NewTPipe(k), "t", 128), uint64(even<<1)
			Duplicate(t, 0, Repeat{MaskBits: [2]uint64{even}, Times: 2})                                  // <- interleavedLanes note
			Duplicate(t, 1, Repeat{MaskBits: [2]uint64{odd | choose[uint64](fixed, 0, 1<<62)}, Times: 2}) // <- interleavedLanes
		}},
	{name: "scalarStore", setup: setup{gm: justY(all(8, 1))}, kind: diag.RacePipes, autoSyncCures: true, says: []string{"S_MTE3"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 8)
			for i := range 8 {
				t.SetValue(i, Int(1)) // <- scalarStore note
			}
			flagIf(k, fixed, S_MTE3)
			DataCopy(f32(k, "y"), t, 8) // <- scalarStore
		}},
	{name: "zeroThenLoad", setup: setup{gm: xy(64, same)}, kind: diag.RacePipes, says: []string{"WAW", "V_MTE2"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 128)
			Duplicate(t, 0, 128) // <- zeroThenLoad note
			flagIf(k, fixed, V_MTE2)
			DataCopy(t, f32(k, "x"), 64) // <- zeroThenLoad
			k.PipeBarrier(PIPE_ALL)
			storeY(k, t)
		}},
	{name: "acrossReset", setup: setup{gm: justY(all(64, 1))}, kind: diag.RacePipes,
		also: []diag.Kind{diag.RaceInPipe}, says: []string{`WAR on "second"[0,256)`, `"first"[0,256), the same bytes`, "MTE3_V"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			t := buffer[float32](pipe, "first", 64)
			Duplicate(t, 1, 64)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), t, 64) // <- acrossReset note
			flagIf(k, fixed, MTE3_V)
			pipe.Reset()
			Duplicate(buffer[float32](pipe, "second", 64), 2, 64) // <- acrossReset
		}},
	{name: "tailOverOtherValues", setup: setup{chip: atlas300, gm: justY(append(ramp(4), ramp(8)...))}, kind: diag.RaceInPipe,
		says: []string{`WAW on "y"[16,32)`, "PipeBarrier(PIPE_MTE3)"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 8)
			CreateVecIndex(t, 1, 8)
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), t, 8) // <- tailOverOtherValues note
			if fixed {
				k.PipeBarrier(PIPE_MTE3)
			}
			DataCopy(f32(k, "y").At(4), t, 8) // <- tailOverOtherValues
		}},
	{name: "overlappingLoads", setup: setup{gm: []gmTensor{in[float32]("x", ramp(16))}}, kind: diag.RaceInPipe, says: []string{"PipeBarrier(PIPE_MTE2)"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			for row := range 2 {
				DataCopy(t.At(row*choose(fixed, 16, 8)), f32(k, "x"), 16) // <- overlappingLoads
			}
		}},
	{name: "throughGM", setup: setup{gm: []gmTensor{workspace(32 * manyTiles)}}, kind: diag.RacePipes,
		says: []string{`RAW on "workspace"[96,128)`, "MTE3_MTE2"},
		main: func(k *Core, fixed bool) {
			t, scratch := buffer[float32](NewTPipe(k), "t", 16), GetUserWorkspace[float32](k)
			Duplicate(t, 1, 8)
			for tile := range manyTiles {
				k.SetWaitFlag(V_MTE3)
				DataCopy(scratch.At(8*tile), t, 8) // <- throughGM note
				k.PipeBarrier(PIPE_MTE3)
			}
			flagIf(k, fixed, MTE3_MTE2)
			DataCopy(t.At(8), scratch.At(24), 8) // <- throughGM
		}},
	{name: "afterCompaction", setup: setup{gm: justY(all(8, 1))}, kind: diag.RacePipes, says: []string{`RAW on "t"[0,32)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 800)
			Duplicate(t, 1, 8) // <- afterCompaction note
			for tile := range manyTiles {
				Duplicate(t.At(8+8*(tile%99)), 0, 8)
				k.PipeBarrier(PIPE_V)
			}
			flagIf(k, fixed, V_MTE3)
			DataCopy(f32(k, "y"), t, 8) // <- afterCompaction
		}},

	{name: "l1NotLoaded", setup: cubeSetup, main: cubeWithout(MTE2_MTE1), kind: diag.RacePipes, says: []string{`RAW on "l1"`, "MTE2_MTE1"}},
	{name: "l0NotLoaded", setup: cubeSetup, main: cubeWithout(MTE1_M), kind: diag.RacePipes, says: []string{`RAW on "a"`, "MTE1_M"}},
	{name: "l0cNotDone", setup: cubeSetup, main: cubeWithout(M_FIX), kind: diag.RacePipes, says: []string{`RAW on "c"`, "M_FIX"}},
	{name: "l0StillRead", setup: cubeSetup, main: cubeWithout(M_MTE1), kind: diag.RacePipes, says: []string{`WAR on "a"`, "M_MTE1"}},
	{name: "l0cStillRead", setup: cubeSetup, main: cubeWithout(FIX_M), kind: diag.RacePipes, says: []string{`WAR on "c"`, "FIX_M"}},
	{name: "smallMmads", setup: setup{on: sim.CubeKernel, gm: []gmTensor{cubeSetup.gm[0], out[float32]("y", all(256, 8))}},
		kind: diag.RaceInPipe, says: []string{"PipeBarrier(PIPE_M)"},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			for step := range 2 {
				Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: step == 0}) // <- smallMmads
				if fixed {
					k.PipeBarrier(PIPE_M)
				}
			}
			k.SetWaitFlag(M_FIX)
			Fixpipe(f32(k, "y"), c, oneFractal(0))
		}},
	{name: "unitFlagOnLastOnly", setup: cubeSetup, kind: diag.RacePipes, says: []string{`WAR on "c"`},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			for range 2 {
				Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: choose(fixed, 2, 0)}) // <- unitFlagOnLastOnly
				Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: 3})
				Fixpipe(f32(k, "y"), c, oneFractal(3)) // <- unitFlagOnLastOnly note
			}
		}},
	{name: "resultReadBack", setup: setup{on: sim.CubeKernel, gm: slices.Concat(cubeSetup.gm[:1], []gmTensor{workspace(512)})},
		kind: diag.RacePipes, says: []string{`RAW on "workspace"[0,512)`, "Fixpipe on FIX"},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			Mmad(c, a, b, squareOnce)
			k.SetWaitFlag(M_FIX)
			k.SetWaitFlag(M_MTE2)
			Fixpipe(GetUserWorkspace[Half](k), c, oneFractal(0)) // <- resultReadBack note
			if fixed {
				k.PipeBarrier(PIPE_ALL)
			}
			LoadData(a, GetUserWorkspace[Half](k), LoadDataParams{RepeatTimes: 1}) // <- resultReadBack
		}},
}

// cubeWithout is two rounds of a product, whose faulty form lacks one event.
func cubeWithout(missing HardEvent) func(*Core, bool) {
	return func(k *Core, fixed bool) {
		order := func(event HardEvent) { flagIf(k, fixed || event != missing, event) }
		l1, a, b, c := cubeBuffers(k)
		DataCopy(l1, Global[Half](k, "x"), 256) // <- l1NotLoaded note
		order(MTE2_MTE1)
		for range 2 {
			LoadData(a, l1, LoadDataParams{RepeatTimes: 1}) // <- l1NotLoaded, l0NotLoaded note, l0StillRead
			LoadData(b, l1, LoadDataParams{RepeatTimes: 1})
			order(MTE1_M)
			Mmad(c, a, b, squareOnce) // <- l0NotLoaded, l0cNotDone note, l0StillRead note, l0cStillRead
			order(M_FIX)
			order(M_MTE1)
			Fixpipe(f32(k, "y"), c, oneFractal(0)) // <- l0cNotDone, l0cStillRead note
			order(FIX_M)
		}
	}
}

// storeFromVecin relies on a queue for a pair of pipes that it does not join.
func storeFromVecin(k *Core, fixed bool) {
	q := inQueue(k, 1)
	for offset := 0; offset < 128; offset += 64 {
		x := q.AllocTensor()
		DataCopy(x, f32(k, "x").At(offset), 64) // <- storeFromVecin, followsFromAnother
		k.SetWaitFlag(MTE2_MTE3)
		DataCopy(f32(k, "y").At(offset), x, 64) // <- storeFromVecin note
		flagIf(k, fixed, MTE3_MTE2)
		q.FreeTensor(x)
	}
}
