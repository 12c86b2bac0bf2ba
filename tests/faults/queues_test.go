package faults_test

import (
	"fmt"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

func inQueue(k *Core, buffers int) TQue[float32] {
	return NewTQue[float32](NewTPipe(k), "in", VECIN, buffers, 256)
}

// Faults of queues, and of flags that do not pair up.
var ofQueues = []pair{
	{name: "useAfterFree", kind: diag.NotOwned, says: []string{`Duplicate writes "in"[0,256), which has been freed`},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			x := q.AllocTensor()
			if fixed {
				defer q.FreeTensor(x)
			} else {
				q.FreeTensor(x) // <- useAfterFree note
			}
			Duplicate(x, 0, 64) // <- useAfterFree
		}},
	{name: "freeTwice", kind: diag.DoubleFree, says: []string{"free already"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			x := q.AllocTensor()
			q.FreeTensor(x) // <- freeTwice note
			if !fixed {
				q.FreeTensor(x) // <- freeTwice
			}
		}},
	{name: "freeNothing", kind: diag.DoubleFree, says: []string{"never allocated"},
		main: func(k *Core, fixed bool) {
			q, x := inQueue(k, 1), LocalTensor[float32]{}
			if fixed {
				x = q.AllocTensor()
			}
			q.FreeTensor(x) // <- freeNothing
		}},
	{name: "wrongQueue", kind: diag.QueueMisuse, says: []string{`FreeTensor on "b" is given "a"`},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			a, b := NewTQue[float32](pipe, "a", VECIN, 1, 32), NewTQue[float32](pipe, "b", VECIN, 1, 32)
			choose(fixed, a, b).FreeTensor(a.AllocTensor()) // <- wrongQueue
		}},
	{name: "emptyQueue", kind: diag.QueueMisuse, says: []string{`DeQue on "in", which is empty`},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			if x := q.AllocTensor(); fixed { // <- emptyQueue note
				q.EnQue(x)
			}
			q.FreeTensor(q.DeQue()) // <- emptyQueue
		}},
	{name: "pastDepth", kind: diag.QueueMisuse, says: []string{"passes its depth of 1"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 2).WithDepth(choose(fixed, 2, 1))
			q.EnQue(q.AllocTensor())
			q.EnQue(q.AllocTensor()) // <- pastDepth
			q.FreeTensor(q.DeQue())
			q.FreeTensor(q.DeQue())
		}},
	{name: "freeQueued", kind: diag.QueueMisuse, says: []string{"still queued", "DeQue it first"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			x := q.AllocTensor()
			if q.EnQue(x); fixed {
				q.DeQue()
			}
			q.FreeTensor(x) // <- freeQueued
		}},
	{name: "neverFreed", kind: diag.Leak, says: []string{"still allocated"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, 1)
			if x := q.AllocTensor(); fixed { // <- neverFreed
				q.FreeTensor(x)
			}
		}},
	{name: "manyBuffers", kind: diag.EventExhausted, says: []string{"at most 64"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			for i := range choose(fixed, 64, 65) {
				NewTBuf[float32](pipe, fmt.Sprint("t", i), VECCALC, 32) // <- manyBuffers
			}
		}},
	{name: "freedHoldIDs", setup: setup{chip: "910A"}, kind: diag.EventExhausted, says: []string{"V_MTE2", "the limit is 4"},
		main: func(k *Core, fixed bool) {
			q := inQueue(k, choose(fixed, 4, 5))
			for range 5 {
				q.FreeTensor(q.AllocTensor()) // <- freedHoldIDs
			}
		}},
	{name: "setNoWait", kind: diag.FlagUnpaired, says: []string{"V_MTE2 id 3", "WaitFlag(V_MTE2, 3)"},
		main: func(k *Core, fixed bool) {
			k.SetFlag(V_MTE2, 3) // <- setNoWait
			if fixed {
				k.WaitFlag(V_MTE2, 3)
			}
		}},
	{name: "setTwice", kind: diag.FlagDoubleSet, says: []string{"MTE2_V id 0 is set again"},
		main: func(k *Core, fixed bool) {
			second := choose(fixed, 1, 0)
			k.SetFlag(MTE2_V, 0)      // <- setTwice note
			k.SetFlag(MTE2_V, second) // <- setTwice
			k.WaitFlag(MTE2_V, 0)
			k.WaitFlag(MTE2_V, second)
		}},
	{name: "queuesID", kind: diag.FlagDoubleSet, says: []string{"FetchEventID"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			q := NewTQue[float32](pipe, "in", VECIN, 1, 32)
			q.FreeTensor(q.AllocTensor()) // <- queuesID note
			id := choose(fixed, pipe.FetchEventID(V_MTE2), 0)
			k.SetFlag(V_MTE2, id) // <- queuesID
			k.WaitFlag(V_MTE2, id)
		}},
	{name: "firstRound", kind: diag.Deadlock, says: []string{"MTE2 waits for V_MTE2 id 0, which V has not set", "before the first round"},
		main: func(k *Core, fixed bool) {
			if fixed {
				k.SetFlag(V_MTE2, 0)
			}
			for range 3 {
				k.WaitFlag(V_MTE2, 0) // <- firstRound
				k.SetFlag(V_MTE2, 0)
			}
			k.WaitFlag(V_MTE2, 0)
		}},
	{name: "waitTwice", kind: diag.Deadlock, says: []string{"last set here", "this wait consumed that"},
		main: func(k *Core, fixed bool) {
			k.SetFlag(MTE2_V, 0)  // <- waitTwice note
			k.WaitFlag(MTE2_V, 0) // <- waitTwice note
			if !fixed {
				k.WaitFlag(MTE2_V, 0) // <- waitTwice
			}
		}},
	{name: "unitNeverFull", setup: cubeSetup, kind: diag.Deadlock, says: []string{"no Mmad fills it"},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: choose(fixed, 3, 2)})
			Fixpipe(f32(k, "y"), c, oneFractal(3)) // <- unitNeverFull
		}},
	{name: "unitNeverEmpty", setup: cubeSetup, kind: diag.Deadlock, says: []string{"no Fixpipe empties it", "UnitFlag 2"},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: choose(fixed, 2, 3)}) // <- unitNeverEmpty note
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: 3})                   // <- unitNeverEmpty
			Fixpipe(f32(k, "y"), c, oneFractal(3))
		}},
	{name: "unitLeftFull", setup: cubeSetup, kind: diag.FlagUnpaired, says: []string{"unit flag", "UnitFlag 3"},
		main: func(k *Core, fixed bool) {
			a, b, c := cubeOperands(k)
			Mmad(c, a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true, UnitFlag: 3}) // <- unitLeftFull
			k.SetWaitFlag(M_FIX)
			Fixpipe(f32(k, "y"), c, oneFractal(choose(fixed, 3, 0)))
		}},
}

// cubeSetup has a fractal of halves, whose square is all 4.
var cubeSetup = setup{on: sim.CubeKernel, gm: []gmTensor{in[Half]("x", all(256, 0.5)), out[float32]("y", all(256, 4))}}

func cubeBuffers(k *Core) (l1, a, b LocalTensor[Half], c LocalTensor[float32]) {
	pipe := NewTPipe(k)
	return NewTBuf[Half](pipe, "l1", A1, 512).Get(), NewTBuf[Half](pipe, "a", A2, 512).Get(),
		NewTBuf[Half](pipe, "b", B2, 512).Get(), NewTBuf[float32](pipe, "c", CO1, 1024).Get()
}

// cubeOperands puts "x" into L0A and L0B, ready for pipe M.
func cubeOperands(k *Core) (a, b LocalTensor[Half], c LocalTensor[float32]) {
	_, a, b, c = cubeBuffers(k)
	LoadData(a, Global[Half](k, "x"), LoadDataParams{RepeatTimes: 1})
	LoadData(b, Global[Half](k, "x"), LoadDataParams{RepeatTimes: 1})
	k.SetWaitFlag(MTE2_M)
	return a, b, c
}

func oneFractal(unitFlag int) FixpipeParams {
	return FixpipeParams{NSize: 16, MSize: 16, SrcStride: 16, DstStride: 16, UnitFlag: unitFlag}
}

var squareOnce = MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true}
