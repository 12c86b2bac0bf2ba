package faults_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

// The flags are 64 B apart, and cleared by the host.
const flagPitch = 16

func gathering(blocks int) setup {
	return setup{blocks: blocks, gm: []gmTensor{inOut[int32]("flags", all(blocks*flagPitch, 0), nil), workspace(32 * blocks), out[float32]("y", all(8*blocks, 1))}}
}

func flagOf(k *Core, block int) GlobalTensor[int32] {
	return Global[int32](k, "flags").At(flagPitch * block)
}

func raise(flag GlobalTensor[int32], value int) {
	flag.SetValue(0, Int(value)) // <- flagBeforeData note
	DataCacheCleanAndInvalid(flag, SINGLE_CACHE_LINE)
}

func peek(flag GlobalTensor[int32]) int {
	DataCacheCleanAndInvalid(flag, SINGLE_CACHE_LINE)
	return flag.GetValue(0).Int() // <- looksOnlyOnce, readsTwiceInARow, looksOnceAtAnother, flagNeverSet, flagNeverFlushed, flagsNeverCleared
}

// awaitAll starts again from the first flag whenever one is not set, as the vendor's gm_by_dcache example does.
func awaitAll(k *Core) {
	for block := 0; block < k.GetBlockNum(); block++ {
		if peek(flagOf(k, block)) != block+1 {
			block = -1
		}
	}
}

// gather has each core store a block and tell of it. One core then waits, and takes them all to the output.
func gather(k *Core, collector int, tell, wait func()) {
	pipe, scratch, n := NewTPipe(k), GetUserWorkspace[float32](k), 8*k.GetBlockNum()
	DataCopy(scratch.At(8*k.GetBlockIdx()), ones(k, pipe), 8)
	tell()
	if k.GetBlockIdx() != collector {
		return
	}
	wait()
	all := buffer[float32](pipe, "all", n)
	k.SetWaitFlag(MTE3_MTE2)
	DataCopy(all, scratch, n) // <- flagBeforeData, copiedFlagBeforeData, loadsBothTestsOne
	k.SetWaitFlag(MTE2_MTE3)
	DataCopy(f32(k, "y"), all, n)
}

func tellByScalar(k *Core) func() {
	return func() {
		k.SetWaitFlag(MTE3_S)
		raise(flagOf(k, k.GetBlockIdx()), k.GetBlockIdx()+1)
	}
}

// byCopy gives a store of an integer to a flag, and a load of one.
func byCopy(k *Core) (store func(GlobalTensor[int32], int), load func(GlobalTensor[int32]) int) {
	t := NewLocalTensor[int32](k, "flag", VECCALC, 100<<10, 16)
	store = func(flag GlobalTensor[int32], value int) {
		Duplicate(t, value, 8)
		k.SetWaitFlag(V_MTE3)
		DataCopy(flag, t, 8)
		k.PipeBarrier(PIPE_ALL)
	}
	load = func(flag GlobalTensor[int32]) int {
		DataCopy(t.At(8), flag, 8)
		k.PipeBarrier(PIPE_ALL)
		return t.GetValue(8).Int()
	}
	return store, load
}

var ofPolling = []pair{
	{name: "flagBeforeData", setup: gathering(4), kind: diag.RaceCores, says: []string{"stores its flag here, too early", "wait for MTE3_S"},
		main: func(k *Core, fixed bool) {
			gather(k, 0, func() {
				flagIf(k, fixed, MTE3_S)
				raise(flagOf(k, k.GetBlockIdx()), k.GetBlockIdx()+1)
			}, func() { awaitAll(k) })
		}},
	{name: "copiedFlagBeforeData", setup: gathering(4), kind: diag.RaceCores, says: []string{"PipeBarrier(PIPE_MTE3) before the flag's store"},
		main: func(k *Core, fixed bool) {
			store, _ := byCopy(k)
			gather(k, 3, func() {
				if fixed {
					k.PipeBarrier(PIPE_MTE3)
				}
				store(flagOf(k, k.GetBlockIdx()), k.GetBlockIdx()+1)
			}, func() { awaitAll(k) })
		}},
	{name: "looksOnlyOnce", setup: gathering(2), kind: diag.RaceCores, says: []string{`aiv1 reads "flags"[0,4)`},
		main: func(k *Core, fixed bool) {
			gather(k, 1, tellByScalar(k), func() {
				k.Scalar(1_000_000) // the flag is long set in this run
				for peek(flagOf(k, 0)) == 0 && fixed {
				}
			})
		}},
	{name: "waitsForAnEarlierValue", setup: gathering(2), kind: diag.RaceCores, says: []string{`aiv1 reads "workspace"[0,32)`, "move the flag in GM"},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			DataCopy(f32(k, "y").At(8*k.GetBlockIdx()), t, 8)
			if k.GetBlockIdx() == 0 {
				raise(flagOf(k, 0), 1)
				DataCopy(GetUserWorkspace[float32](k), t, 8)
				k.SetWaitFlag(MTE3_S)
				raise(flagOf(k, 0), 2)
				return
			}
			for k.Scalar(1_000_000); peek(flagOf(k, 0)) < choose(fixed, 2, 1); {
			}
			DataCopy(t.At(8), GetUserWorkspace[float32](k), 8) // <- waitsForAnEarlierValue
		}},
	{name: "readsTwiceInARow", setup: gathering(2), kind: diag.RaceCores, says: []string{`aiv1 reads "flags"[0,4)`},
		main: func(k *Core, fixed bool) {
			gather(k, 1, tellByScalar(k), func() {
				k.Scalar(1_000_000)
				if peek(flagOf(k, 0)) == 0 {
					for peek(flagOf(k, 0)) == 0 && fixed {
					}
				}
			})
		}},
	{name: "looksOnceAtAnother", setup: gathering(3), kind: diag.RaceCores, says: []string{`aiv2 reads "flags"[64,68)`},
		main: func(k *Core, fixed bool) {
			gather(k, 2, tellByScalar(k), func() {
				for block := range 2 {
					for peek(flagOf(k, block)) == 0 && (fixed || block == 0) {
					}
				}
			})
		}},
	{name: "loadsBothTestsOne", setup: gathering(3), kind: diag.RaceCores, says: []string{`aiv2 reads "workspace"[32,64)`},
		main: func(k *Core, fixed bool) {
			gather(k, 2, tellByScalar(k), func() {
				flags := NewLocalTensor[int32](k, "flags", VECCALC, 100<<10, 16)
				k.Scalar(1_000_000)
				for set := false; !set; {
					DataCopy(flags, flagOf(k, 0), DataCopyParams{BlockCount: 2, BlockLen: 1, SrcGap: 1})
					k.PipeBarrier(PIPE_ALL)
					set = flags.GetValue(0).Int() != 0 && (!fixed || flags.GetValue(8).Int() != 0)
				}
			})
		}},
	{name: "flagNeverSet", setup: gathering(3), kind: diag.Deadlock, says: []string{"aiv0 waits for ever", "no other core is at work"},
		main: func(k *Core, fixed bool) {
			gather(k, 0, choose(fixed || k.GetBlockIdx() != 0, tellByScalar(k), func() {}), func() { awaitAll(k) })
		}},
	{name: "flagNeverFlushed", setup: setup{blocks: 2, gm: gathering(2).gm[:1]}, kind: diag.Deadlock, says: []string{"still in the scalar cache of aiv1"},
		main: func(k *Core, fixed bool) {
			if flag := flagOf(k, 0); k.GetBlockIdx() == 0 {
				for peek(flag) == 0 {
				}
			} else if flag.SetValue(0, Int(1)); fixed { // <- flagNeverFlushed note
				DataCacheCleanAndInvalid(flag, SINGLE_CACHE_LINE)
			}
			k.SyncAll()
		}, also: []diag.Kind{diag.RaceCores}},
	{name: "pollsItsCache", setup: gathering(2), kind: diag.Deadlock, says: []string{"DataCacheCleanAndInvalid before each read"},
		also: []diag.Kind{diag.RaceCores},
		main: func(k *Core, fixed bool) {
			gather(k, 0, tellByScalar(k), func() {
				for flag := flagOf(k, 1); flag.GetValue(0).Int() == 0; { // <- pollsItsCache
					if fixed {
						DataCacheCleanAndInvalid(flag, SINGLE_CACHE_LINE)
					}
				}
			})
		}},
	{name: "flagsNeverCleared", setup: setup{blocks: 2, gm: []gmTensor{workspace(64)}}, kind: diag.UninitEscapes, says: []string{"never written"},
		main: func(k *Core, fixed bool) {
			flag := GetUserWorkspace[int32](k)
			if fixed {
				raise(flag, 0)
				k.SyncAll()
			}
			if k.GetBlockIdx() == 0 {
				raise(flag, 1)
				return
			}
			for k.Scalar(1_000_000); peek(flag) != 1; {
			}
		}},
}

var harmlessPolls = []correct{
	{"the last core polls", gathering(40), func(k *Core) { gather(k, 39, tellByScalar(k), func() { awaitAll(k) }) }},
	{"blocks of later rounds are polled", gathering(100), func(k *Core) { gather(k, 0, tellByScalar(k), func() { awaitAll(k) }) }},
	{"a counter is added to and polled with copies, and then cleared", gathering(8), func(k *Core) {
		store, load := byCopy(k)
		gather(k, 0, func() {
			k.PipeBarrier(PIPE_MTE3)
			SetAtomicAdd[int32](k)
			store(flagOf(k, 0), 1)
			SetAtomicNone(k)
		}, func() {
			for load(flagOf(k, 0)) < 8 {
			}
			store(flagOf(k, 0), 0)
		})
	}},
	{"a counter is a barrier three times over", setup{blocks: 8, gm: gathering(1).gm[:1]}, func(k *Core) {
		store, _ := byCopy(k)
		for round := 1; round <= 3; round++ {
			k.Scalar(300 * ((k.GetBlockIdx()*5 + round) % 8))
			SetAtomicAdd[int32](k)
			store(flagOf(k, 0), 1)
			SetAtomicNone(k)
			for peek(flagOf(k, 0)) < 8*round {
			}
		}
	}},
	{"a float flag follows a branch on data", setup{blocks: 2, gm: []gmTensor{in[int32]("n", all(1, 8)), inOut[float32]("flag", all(8, 0), all(8, 1))}}, func(k *Core) {
		if n := Global[int32](k, "n").GetValue(0).Int(); k.GetBlockIdx() == 0 {
			DataCopy(f32(k, "flag"), ones(k, NewTPipe(k)), n)
			return
		}
		for f32(k, "flag").GetValue(0).Float() == 0 {
			DataCacheCleanAndInvalid(f32(k, "flag"), SINGLE_CACHE_LINE)
		}
	}},
	{"order passes from flag to flag", gathering(4), func(k *Core) {
		gather(k, 3, func() {
			for me := k.GetBlockIdx(); me > 0 && peek(flagOf(k, me-1)) == 0; {
			}
			tellByScalar(k)()
		}, func() {})
	}},
	{"two cores hand one flag to and fro", setup{blocks: 2, gm: []gmTensor{inOut[int32]("flags", all(1, 0), all(1, 200))}}, func(k *Core) {
		for turn := k.GetBlockIdx(); turn < 200; turn += 2 {
			for peek(flagOf(k, 0)) != turn {
			}
			raise(flagOf(k, 0), turn+1)
		}
	}},
}

func TestAPollTakesAsLongAsItsFlag(t *testing.T) {
	cycles := func(m mode, checks diag.Checks, delayed, operations int) int64 {
		return gathering(8).launch(t, m, sim.Options{Checks: checks}, func(k *Core) {
			if k.GetBlockIdx() == delayed {
				k.Scalar(operations)
			}
			gather(k, 0, tellByScalar(k), func() { awaitAll(k) })
		}).Cycles
	}
	alone := func(operations int) int64 {
		return setup{}.launch(t, mode{}, sim.Options{}, func(k *Core) { k.Scalar(operations) }).Cycles
	}
	delay := alone(400_000) - alone(200_000)
	for _, delayed := range []int{0, 5} {
		short := cycles(mode{}, diag.Checks{}, delayed, 200_000)
		assert.InEpsilon(t, delay, cycles(mode{}, diag.Checks{}, delayed, 400_000)-short, 0.03)
		assert.Less(t, short-alone(200_000), int64(12_000), "a store, two rounds of eight misses, and the last copies")
		assert.Equal(t, short, cycles(mode{timingOnly: true}, diag.Checks{}, delayed, 200_000))
		assert.Equal(t, short, cycles(mode{}, diag.Checks{Off: true}, delayed, 200_000))
	}
}
