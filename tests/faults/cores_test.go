package faults_test

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

// ones returns a block of ones that is ready to be stored, followed by a block to load into.
func ones(k *Core, pipe *TPipe) LocalTensor[float32] { return filled(k, pipe, 1) }

func filled(k *Core, pipe *TPipe, value int) LocalTensor[float32] {
	t := buffer[float32](pipe, "t", 16)
	Duplicate(t, value, 8)
	k.SetWaitFlag(V_MTE3)
	return t
}

var (
	fourBlocks = setup{blocks: 4, gm: []gmTensor{workspace(4 * 32), out[float32]("y", all(32, 1))}}
	oneGroup   = setup{on: sim.MixedKernel}
	twoSlots   = setup{on: sim.MixedKernel, gm: []gmTensor{cubeSetup.gm[0], workspace(2 * 1024), out[float32]("y", all(6*256, 4))}}
	scalarWord = setup{blocks: 2, gm: []gmTensor{inOut[float32]("word", all(16, 0), append(all(1, 7), all(15, 0)...))}}
)

// Faults that take more than one core.
var betweenCores = []pair{
	{name: "noSyncAll", setup: fourBlocks, kind: diag.RaceCores, says: []string{`reads "workspace"[0,32), which aiv0 writes`, "call SyncAll"},
		main: func(k *Core, fixed bool) {
			readNeighbour(k, NewTPipe(k), choose(fixed, k.SyncAll, func() { k.PipeBarrier(PIPE_ALL) }))
		}},
	{name: "noSoftSyncAll", setup: setup{chip: atlas300, blocks: 4, gm: append([]gmTensor{inOut[int32]("sync", all(32, 0), nil)}, fourBlocks.gm...)},
		kind: diag.RaceCores, says: []string{"call SoftSyncAll"},
		main: func(k *Core, fixed bool) {
			pipe := NewTPipe(k)
			barrier := func() { SoftSyncAll(Global[int32](k, "sync"), buffer[int32](pipe, "sync", 32)) }
			readNeighbour(k, pipe, choose(fixed, barrier, func() {}))
		}},
	{name: "setOnWrongPipe", setup: fourBlocks, kind: diag.RaceCores, says: []string{"nothing orders them", "PIPE_V does not wait", "fix: make that set of aiv0 on PIPE_MTE3"},
		main: func(k *Core, fixed bool) {
			readNeighbour(k, NewTPipe(k), func() {
				k.CrossCoreSetFlag(0, choose(fixed, PIPE_MTE3, PIPE_V), 0)
				k.CrossCoreWaitFlag(0)
			})
		}},
	{name: "onlyThePair", setup: fourBlocks, kind: diag.RaceCores, says: []string{"aiv3 reads", "which aiv0 writes"},
		main: func(k *Core, fixed bool) {
			readNeighbour(k, NewTPipe(k), func() {
				k.CrossCoreSetFlag(choose(fixed, 0, 1), PIPE_MTE3, 0)
				k.CrossCoreWaitFlag(0)
			})
		}},
	{name: "clearedLate", setup: setup{blocks: 4, gm: justY(all(8, 5))}, kind: diag.RaceCores, says: []string{"atomically", "aiv0 overwrites", "call SyncAll"},
		main: func(k *Core, fixed bool) {
			t := ones(k, NewTPipe(k))
			if k.GetBlockIdx() == 0 {
				DataCopy(f32(k, "y"), t, 8) // <- clearedLate note
			}
			if k.PipeBarrier(PIPE_ALL); fixed {
				k.SyncAll()
			}
			SetAtomicAdd[float32](k)
			DataCopy(f32(k, "y"), t, 8) // <- clearedLate
			SetAtomicNone(k)
		}},
	{name: "columnsOverlap", setup: setup{blocks: 2, gm: justY(each(80, func(i int) float64 { return float64(i % 10 / 5) }))}, kind: diag.RaceCores, says: []string{`both write "y"[20,24)`},
		main: func(k *Core, fixed bool) {
			t, columns := buffer[float32](NewTPipe(k), "t", 64), choose(fixed, 5, 6-k.GetBlockIdx())
			Duplicate(t, k.GetBlockIdx(), 64)
			k.SetWaitFlag(V_MTE3)
			rows := DataCopyExtParams{BlockCount: 8, BlockLen: 4 * columns, DstStride: 4 * (10 - columns)}
			DataCopyPad(f32(k, "y").At(5*k.GetBlockIdx()), t, rows) // <- columnsOverlap
		}},
	{name: "laterRound", setup: setup{blocks: 100, gm: []gmTensor{workspace(100 * 32)}}, kind: diag.RaceCores,
		says: []string{"block 0 and block 40 both write"},
		main: func(k *Core, fixed bool) {
			slot := k.GetBlockIdx() % choose(fixed, 100, 40)
			DataCopy(GetUserWorkspace[float32](k).At(8*slot), filled(k, NewTPipe(k), k.GetBlockIdx()), 8) // <- laterRound
		}},
	{name: "afterTheBarrier", setup: setup{blocks: 2, gm: []gmTensor{workspace(32 * manyTiles)}}, kind: diag.RaceCores,
		says: []string{`aiv1 reads "workspace"[3200,3232)`, "fix: move the SyncAll at"},
		main: func(k *Core, fixed bool) {
			t, scratch := ones(k, NewTPipe(k)), GetUserWorkspace[float32](k)
			for tile := range manyTiles {
				if tile == 100 {
					k.SyncAll()
				}
				if k.GetBlockIdx() == 0 {
					DataCopy(scratch.At(8*tile), t, 8) // <- afterTheBarrier note
				} else {
					Duplicate(t.At(8), 0, 8)
					k.Scalar(1000) // so that the writer is far ahead
				}
				k.PipeBarrier(PIPE_ALL)
			}
			if k.GetBlockIdx() == 1 {
				DataCopy(t.At(8), scratch.At(8*choose(fixed, 99, 100)), 8) // <- afterTheBarrier
			}
		}},
	{name: "slotNotFreed", setup: twoSlots, kind: diag.RaceCores, says: []string{"aic0 writes", "aic0 on PIPE_FIX", "on PIPE_MTE2"},
		main: func(k *Core, fixed bool) { pingPong(k, choose(fixed, 2, 3), PIPE_FIX) }},
	{name: "setBeforeFixpipe", setup: twoSlots, kind: diag.RaceCores, says: []string{"aic0 on PIPE_FIX"},
		main: func(k *Core, fixed bool) { pingPong(k, 2, choose(fixed, PIPE_FIX, PIPE_M)) }},

	{name: "oneVectorSets", setup: oneGroup, kind: diag.Deadlock, says: []string{"aic0 will wait for ever for cross-core flag 4", "aiv1 set 0 times"},
		main: func(k *Core, fixed bool) {
			if k.IsAIC() {
				k.CrossCoreWaitFlag(4) // <- oneVectorSets
			} else if fixed || k.GetSubBlockIdx() == 0 {
				k.CrossCoreSetFlag(2, PIPE_MTE3, 4) // <- oneVectorSets note
			}
		}},
	{name: "bothWaitFirst", setup: oneGroup, kind: diag.Deadlock, says: []string{"aiv0-1 will wait here"},
		main: func(k *Core, fixed bool) {
			if k.IsAIC() {
				if !fixed {
					k.CrossCoreWaitFlag(1) // <- bothWaitFirst
				}
				k.CrossCoreSetFlag(2, PIPE_FIX, 0)
				return
			}
			k.CrossCoreWaitFlag(0) // <- bothWaitFirst note
			if !fixed {
				k.CrossCoreSetFlag(2, PIPE_MTE3, 1)
			}
		}},
	{name: "barrierInLoop", setup: setup{blocks: 4}, kind: diag.BarrierMismatch, says: []string{"aiv0-1 will wait", "aiv2-3 ended"},
		main: func(k *Core, fixed bool) {
			for row := k.GetBlockIdx(); row < choose(fixed, 8, 6); row += 4 {
				k.SyncAll() // <- barrierInLoop
			}
		}},
	{name: "cubeStaysAway", setup: oneGroup, kind: diag.BarrierMismatch, says: []string{"aic0 ended without reaching it"},
		main: func(k *Core, fixed bool) {
			if fixed || k.IsAIV() {
				k.SyncAllMixed() // <- cubeStaysAway
			}
		}},
	{name: "moreBlocksThanCores", setup: setup{blocks: 41}, kind: diag.BarrierMismatch, says: []string{"41 blocks", "40 cores"},
		main: func(k *Core, fixed bool) {
			if !fixed {
				k.SyncAll() // <- moreBlocksThanCores
			}
		}},
	{name: "idTooHigh", setup: oneGroup, kind: diag.CrossFlagRange, says: []string{"id 17", "acts as 1"},
		main: func(k *Core, fixed bool) {
			if k.IsAIC() {
				k.CrossCoreSetFlag(2, PIPE_FIX, choose(fixed, 1, 17)) // <- idTooHigh
			} else {
				k.CrossCoreWaitFlag(1)
			}
		}},
	{name: "syncAllsID", setup: setup{blocks: 2}, kind: diag.CrossFlagRange, says: []string{"11 to 14 belong to SyncAll"},
		main: func(k *Core, fixed bool) {
			k.SyncAll()                                             // <- syncAllsID note
			k.CrossCoreSetFlag(0, PIPE_MTE3, choose(fixed, 10, 12)) // <- syncAllsID
			k.CrossCoreWaitFlag(choose(fixed, 10, 12))
		}},
	{name: "counterOverflows", setup: oneGroup, kind: diag.CrossFlagRange, says: []string{"aiv0's counter of cross-core flag 0 passed 15", "it reached 16", "aiv0 waits here"},
		main: func(k *Core, fixed bool) { runAhead(k, choose(fixed, 15, 16), k.IsAIV()) }},
	{name: "counterMayOverflow", setup: oneGroup, kind: diag.CrossFlagRange, severity: diag.Warning, says: []string{"more than 15 times ahead"},
		main: func(k *Core, fixed bool) { runAhead(k, choose(fixed, 15, 16), k.IsAIC()) }},
	{name: "countLeft", setup: oneGroup, kind: diag.FlagUnpaired, says: []string{"flag 0 of aiv1 still counts 1"},
		main: func(k *Core, fixed bool) {
			if k.IsAIC() {
				k.CrossCoreSetFlag(2, PIPE_FIX, 0) // <- countLeft
			} else if fixed || k.GetSubBlockIdx() == 0 {
				k.CrossCoreWaitFlag(0)
			}
		}},
	{name: "halfARound", setup: oneGroup, kind: diag.FlagUnpaired, says: []string{"aiv0 set cross-core flag 0 once and aiv1 0 times"},
		main: func(k *Core, fixed bool) {
			if !fixed && k.IsAIV() && k.GetSubBlockIdx() == 0 {
				k.CrossCoreSetFlag(2, PIPE_MTE3, 0) // <- halfARound
			}
		}},

	{name: "staleForCopy", setup: setup{gm: scalarWord.gm}, kind: diag.CacheStale, says: []string{`DataCopy reads "word"[0,4)`, "DataCacheCleanAndInvalid"},
		main: func(k *Core, fixed bool) {
			word := f32(k, "word")
			word.SetValue(0, Int(7)) // <- staleForCopy note
			if fixed {
				DataCacheCleanAndInvalid(word, SINGLE_CACHE_LINE)
			}
			k.SetWaitFlag(S_MTE2)
			DataCopy(buffer[float32](NewTPipe(k), "t", 8), word, 8) // <- staleForCopy
		}},
	{name: "staleFromFirst", setup: scalarWord, main: flushAfterBarrier(0), kind: diag.CacheStale, says: []string{"aiv0 stored", "before the SyncAll"}},
	{name: "staleFromLast", setup: scalarWord, main: flushAfterBarrier(1), kind: diag.CacheStale, says: []string{"aiv1 stored", "before the SyncAll"}},
	{name: "readAgain", setup: setup{blocks: 2, gm: []gmTensor{workspace(32)}}, kind: diag.CacheStale, severity: diag.Warning,
		says: []string{`GetValue reads "workspace"[4,8) from the scalar cache`, "before this read"},
		main: func(k *Core, fixed bool) {
			t, scratch := ones(k, NewTPipe(k)), GetUserWorkspace[float32](k)
			scratch.GetValue(0) // <- readAgain note
			if k.SyncAll(); k.GetBlockIdx() == 0 {
				DataCopy(scratch, t, 8) // <- readAgain note
			}
			if k.SyncAll(); fixed {
				DataCacheCleanAndInvalid(scratch, SINGLE_CACHE_LINE)
			}
			scratch.GetValue(1) // <- readAgain
		}},
	{name: "sixtyBytesApart", setup: setup{blocks: 4, gm: []gmTensor{workspace(256)}}, kind: diag.CacheLineShared, says: []string{"2 cores (aiv0-1)"},
		main: func(k *Core, fixed bool) {
			GetUserWorkspace[int32](k).SetValue(choose(fixed, 16, 15)*k.GetBlockIdx(), Int(1)) // <- sixtyBytesApart
		}},
}

// readNeighbour passes a block to the next core through the workspace.
func readNeighbour(k *Core, pipe *TPipe, between func()) {
	t, scratch, me := ones(k, pipe), GetUserWorkspace[float32](k), k.GetBlockIdx()
	DataCopy(scratch.At(8*me), t, 8) // <- noSyncAll note
	between()
	DataCopy(t.At(8), scratch.At(8*((me+1)%4)), 8) // <- noSyncAll, noSoftSyncAll, setOnWrongPipe, onlyThePair, waitsForTheWrongBlock, noWaitAtGroupBarrier, tooFewUsedCores
	k.SetWaitFlag(MTE2_MTE3)
	DataCopy(f32(k, "y").At(8*me), t.At(8), 8)
}

// pingPong passes results from a cube core to its vector cores through two slots, and lets the cube run some ahead.
func pingPong(k *Core, ahead int, setOn isa.Pipe) {
	const rounds, full, free = 6, 0, 1
	slot := func(round int) GlobalTensor[float32] { return GetUserWorkspace[float32](k).At(round % 2 * 256) }
	if k.IsAIC() {
		a, b, c := cubeOperands(k)
		Mmad(c, a, b, squareOnce)
		k.SetWaitFlag(M_FIX)
		for round := range rounds {
			if round >= ahead {
				k.CrossCoreWaitFlag(free)
			}
			Fixpipe(slot(round), c, oneFractal(0)) // <- slotNotFreed note, setBeforeFixpipe note
			k.CrossCoreSetFlag(2, setOn, full)
		}
		return
	}
	t, half := buffer[float32](NewTPipe(k), "t", 128), 128*k.GetSubBlockIdx()
	for round := range rounds {
		k.CrossCoreWaitFlag(full)
		DataCopy(t, slot(round).At(half), 128) // <- slotNotFreed, setBeforeFixpipe
		if round < rounds-ahead {
			k.CrossCoreSetFlag(2, PIPE_MTE2, free)
		}
		k.SetWaitFlag(MTE2_MTE3)
		DataCopy(f32(k, "y").At(256*round+half), t, 128)
		k.SetWaitFlag(MTE3_MTE2)
	}
}

// runAhead has the cube core signal with no flag back.
func runAhead(k *Core, rounds int, slow bool) {
	for range rounds {
		if slow {
			k.Scalar(100_000)
		}
		if k.IsAIC() {
			k.CrossCoreSetFlag(2, PIPE_FIX, 0) // <- counterOverflows
		} else {
			k.CrossCoreWaitFlag(0) // <- counterMayOverflow, counterOverflows note
		}
	}
}

// flushAfterBarrier flushes too late, though in time for this run: the reader takes long.
func flushAfterBarrier(writer int) func(*Core, bool) {
	return func(k *Core, fixed bool) {
		word := f32(k, "word")
		if k.GetBlockIdx() != writer {
			k.SyncAll()
			k.Scalar(100_000)
			word.GetValue(0) // <- staleFromFirst, staleFromLast
			return
		}
		word.SetValue(0, Int(7)) // <- staleFromFirst note, staleFromLast note
		if fixed {
			DataCacheCleanAndInvalid(word, SINGLE_CACHE_LINE)
		}
		k.SyncAll()
		DataCacheCleanAndInvalid(word, SINGLE_CACHE_LINE)
	}
}
