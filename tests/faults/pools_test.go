package faults_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

// stage doubles 8 elements through two queues of a pool. Either may have the pool's first bytes.
func stage(k *Core, pool *TBufPool, first int, outFirst bool) {
	var in, out TQue[float32]
	if outFirst {
		out = NewPoolTQue[float32](pool, "out", VECOUT, 1, 32)
	}
	in = NewPoolTQue[float32](pool, "in", VECIN, 1, 32)
	if !outFirst {
		out = NewPoolTQue[float32](pool, "out", VECOUT, 1, 32)
	}
	x := in.AllocTensor()
	DataCopy(x, f32(k, "x").At(first), 8) // <- poolsSwapRoles, poolNotReset
	in.EnQue(x)
	x, y := in.DeQue(), out.AllocTensor()
	Muls(y, x, 2, 8)
	out.EnQue(y)
	in.FreeTensor(x)
	y = out.DeQue()
	DataCopy(f32(k, "y").At(first), y, 8) // <- poolsSwapRoles note
	out.FreeTensor(y)
}

// Pools, what else shares bytes of UB, and queues that go between other positions than their own.
var ofPools = []pair{
	{name: "poolNotReset", setup: setup{gm: xy(16, twice)}, kind: diag.RacePipes, says: []string{"WAR", `"in"[0,32)`},
		also: []diag.Kind{diag.RaceInPipe},
		main: func(k *Core, fixed bool) {
			first := NewTPipe(k).InitBufPool("first", VECCALC, 64)
			second := first.Share("second", VECCALC, 64)
			if stage(k, first, 0, false); fixed {
				first.Reset()
			}
			stage(k, second, 8, false)
		}},
	{name: "poolsSwapRoles", setup: setup{gm: xy(16, twice)}, kind: diag.RacePipes, says: []string{"WAR", "the same bytes", "MTE3_MTE2"},
		also: []diag.Kind{diag.RaceInPipe},
		main: func(k *Core, fixed bool) {
			first := NewTPipe(k).InitBufPool("first", VECCALC, 64)
			second := first.Share("second", VECCALC, 64)
			stage(k, first, 0, false)
			first.Reset()
			flagIf(k, fixed, MTE3_MTE2)
			stage(k, second, 8, true)
		}},
	{name: "poolTooSmall", kind: diag.Capacity, says: []string{`"t" takes the pool "inner" to 96 of 64 B, 32 B over`},
		main: func(k *Core, fixed bool) {
			outer := NewTPipe(k).InitBufPool("outer", VECCALC, 1024)
			inner := outer.InitBufPool("inner", VECCALC, choose(fixed, 96, 64)) // <- poolTooSmall note
			NewPoolTBuf[float32](inner, "t", VECCALC, 96)                       // <- poolTooSmall
		}},
	{name: "poolForgetsItsPlace", kind: diag.Parameter, says: []string{`"t" would start at byte 0 of UB`, "InitBufPool"},
		main: func(k *Core, fixed bool) {
			outer := NewTPipe(k).InitBufPool("outer", VECCALC, 1024)
			NewPoolTBuf[float32](outer, "kept", VECCALC, 32)
			inner := outer.InitBufPool("inner", VECCALC, 64)
			if inner.Reset(); fixed { // <- poolForgetsItsPlace note
				inner = outer.InitBufPool("inner", VECCALC, 64)
			}
			NewPoolTBuf[float32](inner, "t", VECCALC, 64) // <- poolForgetsItsPlace
		}},
	{name: "partPastTheEnd", kind: diag.LocalBounds, says: []string{`"t" is asked for 32 elements of float32 from byte 32 on, but it has 64 B`},
		main: func(k *Core, fixed bool) {
			t := NewTBuf[float32](NewTPipe(k), "t", VECCALC, 64) // <- partPastTheEnd note
			t.GetWithOffset(choose(fixed, 8, 32), 32)            // <- partPastTheEnd
		}},
	{name: "fillsWithAnotherValue", setup: setup{gm: justY(append(all(200, 0), all(100, 1)...))}, kind: diag.RacePipes, says: []string{"WAR", "MTE3_V"},
		also: []diag.Kind{diag.RaceInPipe},
		main: func(k *Core, fixed bool) {
			y := f32(k, "y")
			InitOutput(y, 100, 0)
			InitOutput(y.At(100), 100, 0)
			flagIf(k, fixed, MTE3_V)
			InitOutput(y.At(200), 100, 1) // <- fillsWithAnotherValue
		}},
	{name: "dequeuedByAnotherEvent", setup: setup{gm: xy(8, twice)}, kind: diag.QueueMisuse, says: []string{"waits for MTE2_MTE3, but its EnQue has set V_MTE3"},
		main: func(k *Core, fixed bool) {
			q := NewTQueBind[float32](NewTPipe(k), "q", VECIN, VECOUT, 1, 32)
			t := q.AllocTensor()
			DataCopy(t, f32(k, "x"), 8)
			q.EnQueBy(MTE2_V, t)
			t = q.DeQueBy(MTE2_V)
			Muls(t, t, 2, 8)
			q.EnQueBy(V_MTE3, t)
			t = q.DeQueBy(choose(fixed, V_MTE3, MTE2_MTE3)) // <- dequeuedByAnotherEvent
			DataCopy(f32(k, "y"), t, 8)
			q.FreeTensor(t)
		}},
}
