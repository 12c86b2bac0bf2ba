package instructions

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

// controlCases are the scalar unit's work, and what orders pipes and cores.
var controlCases = table{
	isa.GetValue: inUB(values{x: list{4, 5, 6}, want: list{5, 5}}, func(_ *Core, z, x, _ f32) { Duplicate(z, x.GetValue(1), 2) }),
	isa.SetValue: inUB(values{want: list{old, 5}}, func(_ *Core, z, _, _ f32) { z.SetValue(1, Float(5)) }),

	isa.ReadGmByPassDCache:  pastTheCache(func(_ *Core, x, z GlobalTensor[int32]) { z.SetValue(0, ReadGmByPassDCache(x.At(1))) }),
	isa.WriteGmByPassDCache: pastTheCache(func(_ *Core, x, z GlobalTensor[int32]) { WriteGmByPassDCache(z, x.GetValue(1)) }),

	isa.DataSyncBarrier:  spends(func(k *Core) { k.DataSyncBarrier(DSB_ALL) }),
	isa.DataCachePreload: spends(func(k *Core) { DataCachePreload(Global[float32](k, "x")) }),
	isa.Scalar:           spends(func(k *Core) { k.Scalar(10) }),
	isa.InitPipe:         spends(func(k *Core) { NewTPipe(k) }),
	isa.GetTilingData:    spends(func(k *Core) { k.GetTilingData() }),
	isa.QueueCall: takesTime(func(keep bool) testCase {
		return inGM(values{}, func(k *Core, _, _, _ gmF32) {
			q := NewTQue[float32](NewTPipe(k), "q", VECIN, 1, 32)
			if keep {
				q.FreeTensor(q.AllocTensor())
			}
		})
	}),

	// The copy reads GM itself, and so misses a value that is still in the scalar cache.
	isa.DataCacheCleanAndInvalid: prevents(diag.CacheStale, func(keep bool) testCase {
		return inUB(values{want: list{5}}, func(k *Core, z, _, _ f32) {
			x := Global[float32](k, "x")
			x.SetValue(0, Float(5))
			if keep {
				DataCacheCleanAndInvalid(x, SINGLE_CACHE_LINE)
			}
			k.SetWaitFlag(S_MTE2)
			DataCopy(z, x, 8)
		})
	}),
	isa.PipeBarrier: prevents(diag.RaceInPipe, func(keep bool) testCase {
		return inUB(values{want: list{6}}, func(k *Core, z, x, _ f32) {
			Duplicate(x, 5, 1)
			if keep {
				k.PipeBarrier(PIPE_V)
			}
			Adds(z, x, 1, 1)
		})
	}),
	isa.SetFlag:           prevents(diag.Deadlock, func(keep bool) testCase { return betweenPipes(keep, true) }),
	isa.WaitFlag:          prevents(diag.RacePipes, func(keep bool) testCase { return betweenPipes(true, keep) }),
	isa.CrossCoreSetFlag:  prevents(diag.Deadlock, func(keep bool) testCase { return betweenCores(keep, true) }),
	isa.CrossCoreWaitFlag: prevents(diag.RaceCores, func(keep bool) testCase { return betweenCores(true, keep) }),
}

// spends is the case of a call that needs nothing around it.
func spends(call func(k *Core)) testCase {
	return takesTime(func(keep bool) testCase {
		return inGM(values{}, func(k *Core, _, _, _ gmF32) {
			if keep {
				call(k)
			}
		})
	})
}

// pastTheCache is the case of a body that copies the second integer of x to the first of z.
func pastTheCache(body func(k *Core, x, z GlobalTensor[int32])) testCase {
	return inGM(values{x: list{4, -5, 6}, want: list{-5}}, func(k *Core, z, x, _ GlobalTensor[int32]) { body(k, x, z) })
}

// betweenPipes hands a block from MTE2 to V.
func betweenPipes(set, wait bool) testCase {
	return inUB(values{y: list{5}, want: list{6}}, func(k *Core, z, x, _ f32) {
		DataCopy(x, Global[float32](k, "y"), 8)
		if set {
			k.SetFlag(MTE2_V, 0)
		}
		if wait {
			k.WaitFlag(MTE2_V, 0)
		}
		Adds(z, x, 1, 1)
	})
}

// betweenCores hands a block from x to z by way of y, which one core writes and the other reads.
func betweenCores(set, wait bool) testCase {
	return inGM(values{x: counting(1, 8), want: counting(1, 8)}, func(k *Core, z, x, y gmF32) {
		move := func(dst, src gmF32) {
			ub := NewLocalTensor[float32](k, "ub", VECCALC, 0, 8)
			DataCopy(ub, src, 8)
			k.SetWaitFlag(MTE2_MTE3)
			DataCopy(dst, ub, 8)
		}
		if k.GetBlockIdx() == 0 {
			move(y, x)
		}
		if set {
			k.CrossCoreSetFlag(AllOfKind, PIPE_MTE3, 0)
		}
		if wait {
			k.CrossCoreWaitFlag(0)
		}
		if k.GetBlockIdx() == 1 {
			move(z, y)
		}
	}).onCores(sim.VectorKernel, 2)
}
