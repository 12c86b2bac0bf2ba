package faults_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
)

func withFlags(words int) setup {
	return setup{blocks: 4, gm: append([]gmTensor{inOut[int32]("sync", all(words, 0), nil)}, fourBlocks.gm...)}
}

// The libraries that order cores, and the stores past the scalar cache.
var ofOrdering = []pair{
	{name: "waitsForTheWrongBlock", setup: withFlags(32), kind: diag.RaceCores, says: []string{`reads "workspace"[0,32), which aiv0 writes`},
		main: func(k *Core, fixed bool) {
			pipe, sync, me := NewTPipe(k), Global[int32](k, "sync"), k.GetBlockIdx()
			flag := buffer[int32](pipe, "flag", 8)
			readNeighbour(k, pipe, func() {
				IBSet(sync, flag, me, 0)
				IBWait(sync, flag, (me+choose(fixed, 1, 3))%4, 0)
			})
		}},
	{name: "noWaitAtGroupBarrier", setup: withFlags(4 * 128), kind: diag.RaceCores, says: []string{"nothing orders them"},
		main: func(k *Core, fixed bool) {
			pipe, barrier := NewTPipe(k), NewGroupBarrier(Global[int32](k, "sync"), 4, 4)
			readNeighbour(k, pipe, func() {
				if barrier.Arrive(k.GetBlockIdx()); fixed {
					barrier.Wait(k.GetBlockIdx())
				}
			})
		}},
	{name: "tooFewUsedCores", setup: withFlags(32), kind: diag.RaceCores, says: []string{"aiv3"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			flags := buffer[int32](pipe, "flags", 32)
			readNeighbour(k, pipe, func() { SoftSyncAllAmong(Global[int32](k, "sync"), flags, choose(fixed, 4, 3)) })
		}},
	{name: "outOfTurn", setup: setup{blocks: 4, gm: []gmTensor{workspace(4 * 32), out[float32]("y", all(8, 4))}},
		kind: diag.RaceCores, says: []string{"both write", "whichever is later wins"},
		main: func(k *Core, fixed bool) {
			pipe, sync := NewTPipe(k), GetUserWorkspace[int32](k)
			flags, t := buffer[int32](pipe, "flags", 40), filled(k, pipe, k.GetBlockIdx()+1)
			InitDetermineComputeWorkspace(sync, flags)
			if fixed {
				WaitPreBlock(sync, flags)
			}
			DataCopy(f32(k, "y"), t, 8) // <- outOfTurn
			if fixed {
				NotifyNextBlock(sync, flags)
			}
		}},
	{name: "flagOvertakesData", setup: setup{blocks: 2, gm: []gmTensor{inOut[int32]("words", all(2, 0), nil), out[int32]("y", all(1, 7))}},
		kind: diag.RaceCores, says: []string{`aiv1 reads "words"[4,8)`, "call DataSyncBarrier(DSB_DDR) before the flag's store"},
		main: func(k *Core, fixed bool) {
			flag := Global[int32](k, "words")
			if k.GetBlockIdx() == 0 {
				WriteGmByPassDCache(flag.At(1), 7)
				k.DataSyncBarrier(choose(fixed, DSB_DDR, DSB_UB))
				WriteGmByPassDCache(flag, 1) // <- flagOvertakesData note
				return
			}
			for ReadGmByPassDCache(flag).Int() == 0 {
			}
			data := ReadGmByPassDCache(flag.At(1)) // <- flagOvertakesData
			WriteGmByPassDCache(Global[int32](k, "y"), data)
		}},
	{name: "cacheUndoesBypass", setup: setup{gm: []gmTensor{out[int32]("y", ramp(2))}},
		kind: diag.CacheLineShared, says: []string{"may undo what WriteGmByPassDCache"},
		main: func(k *Core, fixed bool) {
			y := Global[int32](k, "y")
			y.SetValue(0, Int(1)) // <- cacheUndoesBypass
			if fixed {
				DataCacheCleanAndInvalid(y, SINGLE_CACHE_LINE)
				k.DataSyncBarrier(DSB_DDR)
			}
			WriteGmByPassDCache(y.At(1), 2) // <- cacheUndoesBypass note
		}},
	{name: "preloadedTooEarly", setup: setup{gm: []gmTensor{workspace(64), out[int32]("y", all(1, 5))}},
		kind: diag.CacheStale, severity: diag.Warning, says: []string{"as it was before GM changed"},
		main: func(k *Core, fixed bool) {
			word := GetUserWorkspace[int32](k)
			if !fixed {
				DataCachePreload(word) // <- preloadedTooEarly note
			}
			WriteGmByPassDCache(word, 5)
			k.DataSyncBarrier(DSB_DDR)
			Global[int32](k, "y").SetValue(0, word.GetValue(0)) // <- preloadedTooEarly
		}},
}
