package faults_test

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

// Faults in what the bytes hold.
var ofData = []pair{
	{name: "lastRowsDropped", setup: setup{blocks: 4, gm: justY(all(80, 1))}, kind: diag.OutputUnwritten, says: []string{"elements 64 to 79"},
		main: func(k *Core, fixed bool) {
			t, rows := buffer[float32](NewTPipe(k), "t", 8), choose(fixed, CeilDiv(10, 4), 10/4)
			Duplicate(t, 1, 8)
			k.SetWaitFlag(V_MTE3)
			for row := k.GetBlockIdx() * rows; row < min(10, (k.GetBlockIdx()+1)*rows); row++ {
				DataCopy(f32(k, "y").At(8*row), t, 8) // <- lastRowsDropped
			}
		}},
	{name: "neverZeroed", setup: setup{gm: xy(64, same)}, kind: diag.UninitEscapes, says: []string{`"sum"[0,256), which was never written`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			x, sum := loaded[float32](k, pipe, "x"), buffer[float32](pipe, "sum", 64)
			if fixed {
				Duplicate(sum, 0, 64)
				k.PipeBarrier(PIPE_V)
			}
			Add(sum, sum, x, 64) // <- neverZeroed note
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), sum, 64) // <- neverZeroed
		}},
	{name: "maskedOffLane", setup: setup{gm: justY(all(64, 1))}, kind: diag.UninitEscapes, says: []string{`element 37 of "y"`, `"t"[148,152)`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			Duplicate(t, 1, Repeat{MaskBits: [2]uint64{^choose[uint64](fixed, 0, 1<<37)}, Times: 1})
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y"), t, 64) // <- maskedOffLane
		}},
	{name: "branchOnJunk", kind: diag.UninitEscapes, says: []string{"a branch or an address", `"count"[0,4)`},
		main: func(k *Core, fixed bool) {
			count := buffer[int32](NewTPipe(k), "count", 8)
			if fixed {
				count.SetValue(0, Int(1))
			}
			n := count.GetValue(0) // <- branchOnJunk note
			if n.Int() > 0 {       // <- branchOnJunk
				k.Scalar(1)
			}
		}},
	{name: "sumOntoJunk", setup: cubeSetup, kind: diag.UninitEscapes, says: []string{`"c"[0,1024), which was never written`},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: fixed}) // <- sumOntoJunk note
			k.SetWaitFlag(M_FIX)
			Fixpipe(f32(k, "y"), c, oneFractal(0)) // <- sumOntoJunk
		}},
	{name: "earlierBlocksBytes", setup: setup{blocks: 41, gm: justY(all(41*8, 1))}, kind: diag.UninitEscapes, says: []string{"element 320"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 8)
			if fixed || k.GetBlockIdx() < 40 {
				Duplicate(t, 1, 8)
			}
			k.SetWaitFlag(V_MTE3)
			DataCopy(f32(k, "y").At(8*k.GetBlockIdx()), t, 8) // <- earlierBlocksBytes
		}},
	{name: "repeatedFirstElement", setup: setup{gm: []gmTensor{in[float32]("x", ramp(5)), out[float32]("y", all(1, 15))}},
		kind: diag.PaddingReduced, says: []string{"3 lanes", "WholeReduceSum"},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 8)
			DataCopyPad(t, f32(k, "x"), DataCopyExtParams{BlockCount: 1, BlockLen: 20}) // <- repeatedFirstElement note
			k.SetWaitFlag(MTE2_V)
			WholeReduceSum(t, t, choose(fixed, 5, 8)) // <- repeatedFirstElement
			k.SetWaitFlag(V_MTE3)
			DataCopyPad(f32(k, "y"), t, DataCopyExtParams{BlockCount: 1, BlockLen: 4})
		}},
	{name: "expOverflows", setup: setup{gm: xy(128, func(x float64) float64 { return math.Exp(x - 128) })}, kind: diag.NotFinite,
		says: []string{"Exp makes Inf or NaN", `element 88 of "y"`},
		main: func(k *Core, fixed bool) {
			x := loaded[float32](k, NewTPipe(k), "x")
			Adds(x, x, choose(fixed, -128, 0), 128)
			k.PipeBarrier(PIPE_V)
			Exp(x, x, 128) // <- expOverflows
			k.PipeBarrier(PIPE_V)
			Abs(x, x, 128)
			storeY(k, x)
		}},
	{name: "readsJunk", kind: diag.Uninit, says: []string{`Abs reads "t"[240,256), which was never written`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			Duplicate(t, 1, 60)
			k.PipeBarrier(PIPE_V)
			Abs(t, t, choose(fixed, 60, 64)) // <- readsJunk
		}},
	{name: "neverRead", setup: setup{gm: justY(all(64, 2))}, kind: diag.DeadStore, says: []string{`"t"[0,256), written here, is overwritten`},
		main: func(k *Core, fixed bool) {
			t := buffer[float32](NewTPipe(k), "t", 64)
			if !fixed {
				Duplicate(t, 1, 64) // <- neverRead
				k.PipeBarrier(PIPE_V)
			}
			Duplicate(t, 2, 64) // <- neverRead note
			storeY(k, t)
		}},
	{name: "inputIgnored", setup: setup{gm: []gmTensor{in[float32]("bias", ramp(8))}}, kind: diag.Unused, noLine: true,
		says: []string{`never touches "bias"`},
		main: func(k *Core, fixed bool) {
			if fixed {
				loaded[float32](k, NewTPipe(k), "bias")
			}
		}},
}
