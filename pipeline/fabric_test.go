package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

func TestHitsAreFasterThanMisses(t *testing.T) {
	kernel := func(k *Core, gm GlobalTensor[uint8]) {
		load(k, gm, 4*kb)
		k.PipeBarrier(PIPE_MTE2)
		load(k, gm, 4*kb)
		load(k, gm, 8*kb)
	}
	cold := experiment{}.run(t, kernel)
	at(t, cold.nth(isa.DataCopy, 0, 0), 0, 64, 264)
	at(t, cold.nth(isa.DataCopy, 0, 1), 264, 296, 396)
	at(t, cold.nth(isa.DataCopy, 0, 2), 296, 296+32+64, 392+200)
	assert.Equal(t, pipeline.Traffic{ReadBytes: 16 * kb, L2HitBytes: 8 * kb, DRAMBytes: 8 * kb}, cold.Traffic)

	warm := experiment{warm: true}.run(t, kernel)
	assert.EqualValues(t, 32+100+96+100, warm.Cycles)
	assert.Zero(t, warm.Traffic.DRAMBytes)
}

func TestBypassLeavesNothingInL2(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		past := gm
		past.SetL2CacheHint(CACHE_MODE_DISABLE)
		load(k, past, 4*kb)
		load(k, gm, 4*kb)
	})
	assert.Equal(t, pipeline.Traffic{ReadBytes: 8 * kb, DRAMBytes: 8 * kb}, o.Traffic)
}

func TestDirtyLinesCostDRAMOnlyAsTheyLeave(t *testing.T) {
	o := experiment{set: "l2_bytes=8KB dram_budget_gbps=16 write_back_factor=2"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		store(k, gm, 8*kb)
		store(k, gm.At(8*kb), 4*kb)
	})
	at(t, o.nth(isa.DataCopy, 0, 0), 0, 256, 406)
	at(t, o.nth(isa.DataCopy, 0, 1), 256, 256+2*4*kb/16, 768+150)
	assert.Equal(t, pipeline.Traffic{WriteBytes: 12 * kb, DRAMBytes: 4 * kb}, o.Traffic)
}

func TestWriteBacksCostNoExtraWithoutReadsBetweenThem(t *testing.T) {
	o := experiment{set: "l2_bytes=8KB dram_budget_gbps=16 write_back_factor=2"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		for i := range 40 {
			store(k, gm.At(i*4*kb), 4*kb)
		}
	})
	last := o.nth(isa.DataCopy, 0, 39)
	assert.InDelta(t, 4*kb/16, (last.End - last.Start).Cycles(), 0.1)
}

func TestACopyIntoUBWaitsBesideConflictingWrites(t *testing.T) {
	for name, c := range map[string]struct {
		blockStride, awaited int
		lost                 float64
	}{"beside them": {16, 0, 2 * 32}, "after them": {16, 1, 0}, "beside others": {17, 0, 0}} {
		t.Run(name, func(t *testing.T) {
			o := experiment{set: "ub_shared_factor=3"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
				k.SetFlag(V_MTE2, 0)
				Abs(ub[Half](k, 64*kb), ub[Half](k, 128*kb), Repeat{Mask: 128, Times: 16, Dst: Stride(c.blockStride, 1)})
				k.SetFlag(V_MTE2, 1)
				k.WaitFlag(V_MTE2, c.awaited)
				load(k, gm, 4*kb)
				k.WaitFlag(V_MTE2, 1-c.awaited)
			})
			costs(t, o.nth(isa.DataCopy, 0, 0), pipeline.BankConflict, c.lost)
		})
	}
}

func TestAnAtomicStoreFetchesItsLines(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		SetAtomicAdd[float32](k)
		DataCopy(ReinterpretGlobal[float32](gm), ub[float32](k, 0), kb)
		SetAtomicNone(k)
	})
	assert.Equal(t, pipeline.Traffic{WriteBytes: 4 * kb, DRAMBytes: 4 * kb}, o.Traffic)
}

func TestCoresTakeTurnsOnTheBuses(t *testing.T) {
	kernel := func(k *Core, gm GlobalTensor[uint8]) {
		DataCopy(NewLocalTensor[uint8](k, "x", VECIN, 0, 128*kb), gm.At(k.GetBlockIdx()*128*kb), 128*kb)
	}
	// Each core has four turns of 32 KB, and each turn takes 512 cycles of the bus.
	dram := experiment{blocks: 4, set: "dram_budget_gbps=64"}.run(t, kernel)
	at(t, dram.nth(isa.DataCopy, 0, 0), 0, 13*512, 13*512+200)
	at(t, dram.nth(isa.DataCopy, 3, 0), 0, 16*512, 16*512+200)
	costs(t, dram.nth(isa.DataCopy, 3, 0), pipeline.DRAMBandwidth, 12*512)

	l2 := experiment{blocks: 4, warm: true, set: "ai_cores=2 l2_budget_bpc=32"}.run(t, kernel)
	at(t, l2.nth(isa.DataCopy, 3, 0), 0, 16*512, 16*512+100)
	costs(t, l2.nth(isa.DataCopy, 3, 0), pipeline.L2Bandwidth, 14*512)

	filling := experiment{blocks: 4, set: "ai_cores=2 l2_budget_bpc=32"}.run(t, kernel)
	at(t, filling.nth(isa.DataCopy, 3, 0), 0, 32*512, 32*512+200) // a miss crosses L2 twice
}

func TestMissesTakeLongerAsDRAMIsLoaded(t *testing.T) {
	// The core streams 64 B a cycle, so the load u is 64 over the budget, and a queue adds 100 (2u)².
	for budget, queue := range map[string]float64{"320": 16, "128": 100, "80": 256, "64": 400} {
		o := experiment{set: "queue_ns=100 dram_budget_gbps=" + budget}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			for i := range 800 {
				load(k, gm.At(i*4*kb), 4*kb)
			}
		})
		last := o.nth(isa.DataCopy, 0, 799)
		assert.InEpsilon(t, queue, (last.Done-last.End).Cycles()-200, 0.02, budget)
	}
}

func TestHitsTakeLongerAsL2IsLoaded(t *testing.T) {
	o := experiment{set: "l2_queue_ns=100 ai_cores=1 l2_budget_bpc=256", warm: true}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		for range 1600 {
			load(k, gm, 4*kb) // at half of L2's bandwidth
		}
	})
	last := o.nth(isa.DataCopy, 0, 1599)
	assert.InDelta(t, 100+100, (last.Done - last.End).Cycles(), 1)
}

func TestOnlySoManyRequestsAreInFlight(t *testing.T) {
	// 64 rows go in four rounds of 16, each of which takes a latency. Short rows take as long as whole lines.
	for _, bytes := range []int{128, 512} {
		o := experiment{set: "requests_in_flight=16"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			loadRows(k, gm, 64, bytes, 1536)
			k.PipeBarrier(PIPE_MTE2)
			loadRows(k, gm, 64, bytes, 1536)
		})
		at(t, o.nth(isa.DataCopyPad, 0, 0), 0, 4*200, 800+200)
		at(t, o.nth(isa.DataCopyPad, 0, 1), 1000, 1000+4*100, 1400+100)
	}
	o := experiment{set: "requests_in_flight=16"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		DataCopy(gm, ub[uint8](k, 0), DataCopyParams{BlockCount: 64, BlockLen: 1, DstGap: 2})
	})
	at(t, o.nth(isa.DataCopy, 0, 0), 0, 4*150, 600+150)
}

func TestALoadedBusSlowsTheRequestsInFlight(t *testing.T) {
	// At half of DRAM's budget a miss takes 200 + 56 cycles, and 16 lines in that time are half of the budget.
	o := experiment{set: "requests_in_flight=16 queue_ns=56 dram_budget_gbps=64"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		for i := range 400 {
			load(k, gm.At(i*8*kb), 8*kb)
		}
	})
	last := o.nth(isa.DataCopy, 0, 399)
	assert.InEpsilon(t, 256, (last.End - last.Start).Cycles(), 0.02)
}

func TestALineThatTwoTilesShareIsFetchedForBoth(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		loadRows(k, gm.At(32), 8, 512, 4*kb)
		loadRows(k, gm.At(32+512), 8, 512, 4*kb)
	})
	assert.EqualValues(t, 4*8*512, o.Traffic.DRAMBytes)
}

func TestAHitOnLinesInFlightWaitsForThem(t *testing.T) {
	o := experiment{blocks: 2}.run(t, func(k *Core, gm GlobalTensor[uint8]) { load(k, gm, 4*kb) })
	at(t, o.nth(isa.DataCopy, 0, 0), 0, 64, 264)
	at(t, o.nth(isa.DataCopy, 1, 0), 0, 64, 264)
	assert.EqualValues(t, 4*kb, o.Traffic.DRAMBytes)
}

func TestOnlyWhatIsStillOnItsWayGoesAtThePaceOfAMiss(t *testing.T) {
	// The first tile takes 4 rounds of 200 cycles and a latency. The next, of the same lines, starts with a fifth of that to go.
	o := experiment{set: "requests_in_flight=10"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		loadRows(k, gm, 40, 128, 1536)
		loadRows(k, gm.At(128), 40, 128, 1536)
	})
	const rounds = 4 * (0.2*200 + 0.8*100)
	at(t, o.nth(isa.DataCopyPad, 0, 1), 800, 800+rounds, 800+rounds+200)
}

func TestALongCopyFeelsTheLoadThatItMeetsOnItsWay(t *testing.T) {
	end := func(pieceBytes int) float64 {
		o := experiment{set: "requests_in_flight=16 queue_ns=56 dram_budget_gbps=64"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			for at := 0; at < 128*kb; at += pieceBytes {
				DataCopy(NewLocalTensor[uint8](k, "x", VECIN, at, pieceBytes), gm.At(at), pieceBytes)
			}
		})
		return float64(o.Cycles)
	}
	assert.Greater(t, end(128*kb), 16*200+200+100.0, "what 16 rounds take on an idle bus")
	assert.InDelta(t, end(32*kb), end(128*kb), 1)
}

func TestCoresOnTheSameLinesPastL2Conflict(t *testing.T) {
	second := func(apart int) pipeline.Event {
		return experiment{blocks: 2, set: "dram_budget_gbps=64 shared_line_factor=2"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			gm.SetL2CacheHint(CACHE_MODE_DISABLE)
			load(k, gm.At(k.GetBlockIdx()*apart), 4*kb)
		}).nth(isa.DataCopy, 1, 0)
	}
	at(t, second(4*kb), 0, 128, 328)
	at(t, second(0), 0, 64+128, 392)
	costs(t, second(0), pipeline.ChannelConflict, 64)
}

func TestTheShapeOfACopy(t *testing.T) {
	for name, c := range map[string]struct {
		set                       string
		addr, rows, bytes, stride int
		cycles                    float64
		cause                     pipeline.Cause
		lost                      float64
	}{
		"whole lines":         {"", 0, 8, 1024, 1536, 64, pipeline.SmallCopies, 0},
		"three lines for two": {"", 32, 8, 1024, 1536, 96, pipeline.Misalignment, 32},
		"short bursts":        {"", 0, 8, 160, 512, 8 * 256 / 128, pipeline.SmallCopies, 6},
		"least for a burst":   {"burst_min_cycles=3", 0, 8, 128, 512, 24, pipeline.SmallCopies, 16},
		"least for a copy":    {"copy_min_cycles=21", 0, 1, 128, 128, 21, pipeline.SmallCopies, 20},
		"all on one channel":  {"stride_line_cycles=10", 0, 64, 512, 32 * kb, 640, pipeline.ChannelConflict, 384},
		"padded by a line":    {"stride_line_cycles=10", 0, 64, 512, 32*kb + 512, 256, pipeline.ChannelConflict, 0},
	} {
		t.Run(name, func(t *testing.T) {
			e := experiment{set: c.set, warm: true}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
				loadRows(k, gm.At(c.addr), c.rows, c.bytes, c.stride)
			}).nth(isa.DataCopyPad, 0, 0)
			at(t, e, 0, c.cycles, c.cycles+100)
			costs(t, e, c.cause, c.lost)
		})
	}
}

func TestAStrideThatCrowdsOneChannelSlowsDRAM(t *testing.T) {
	for stride, cycles := range map[int]float64{32*kb + 512: 1024, 32 * kb: 1536} {
		o := experiment{set: "dram_budget_gbps=32 stride_dram_factor=1.5"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			loadRows(k, gm, 64, 512, stride)
		})
		at(t, o.nth(isa.DataCopyPad, 0, 0), 0, cycles, cycles+200)
	}
}

func TestManyMatricesInOneCopyMoveTheirOwnBytes(t *testing.T) {
	o := experiment{kind: sim.CubeKernel}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		DataCopy(NewLocalTensor[Half](k, "l1", A1, 0, 128*kb), ReinterpretGlobal[Half](gm), Nd2NzParams{NdNum: 128, NValue: 3, DValue: 32,
			SrcNdMatrixStride: 256, SrcDValue: 32, DstNzC0Stride: 16, DstNzNStride: 1, DstNzMatrixStride: 512})
	})
	assert.EqualValues(t, 128*3*32*2, o.Traffic.ReadBytes)
}

func TestRaggedStoresCostByTheBurst(t *testing.T) {
	for bytes, cycles := range map[int]float64{128: 8 * 128 / 32, 100: 8 * 90} {
		o := experiment{set: "ragged_store_cycles=90"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
			DataCopyPad(gm, ub[uint8](k, 0), DataCopyExtParams{BlockCount: 8, BlockLen: bytes})
		})
		at(t, o.nth(isa.DataCopyPad, 0, 0), 0, cycles, cycles+150)
	}
}

func TestCoresQueueToMergeRaggedStores(t *testing.T) {
	for name, c := range map[string]struct{ addr, bytes, pieces int }{
		"whole blocks":           {32, 96, 0},
		"within a piece":         {0, 100, 1},
		"over two pieces":        {64, 100, 2},
		"only the last line":     {0, 512 + 130, 2},
		"the first and the last": {386, 1024, 1 + 4},
	} {
		t.Run(name, func(t *testing.T) {
			o := experiment{blocks: 3, set: "merge_bpc=1 write_bpc=1e6"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
				DataCopyPad(gm.At(k.GetBlockIdx()*4*kb+c.addr), ub[uint8](k, 0), DataCopyExtParams{BlockCount: 1, BlockLen: c.bytes})
			})
			for core := range 3 {
				costs(t, o.nth(isa.DataCopyPad, core, 0), pipeline.Misalignment, float64((core+1)*c.pieces*128))
			}
		})
	}
}

func TestCopiesOfOneShapeCostByTheirOwnPlaceInALine(t *testing.T) {
	// Two rows of 500 B that lie 1000 B apart, and two of 600 B that lie 1100 B apart. Each place comes twice.
	places := []struct{ addr, pieces, lines int }{{0, 4 + 1 + 4, 2 + 2}, {64, 1 + 4 + 1, 2 + 2}, {448, 4 + 1 + 4, 3 + 2}}
	o := experiment{set: "merge_bpc=1 write_bpc=1e6", warm: true}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		for i := range 2 * len(places) {
			at := gm.At(i*4*kb + places[i%len(places)].addr)
			DataCopyPad(at, ub[uint8](k, 0), DataCopyExtParams{BlockCount: 2, BlockLen: 500, DstStride: 500})
			loadRows(k, at, 2, 600, 1100)
		}
	})
	for i := range 2 * len(places) {
		stored, loaded, want := o.nth(isa.DataCopyPad, 0, 2*i), o.nth(isa.DataCopyPad, 0, 2*i+1), places[i%len(places)]
		assert.InDelta(t, want.pieces*128, (stored.End - stored.Start).Cycles(), 0.1, i)
		assert.InDelta(t, want.lines*512/128, (loaded.End - loaded.Start).Cycles(), 0.1, i)
	}
}

func TestTheScalarUnitWaitsForItsMisses(t *testing.T) {
	o := experiment{}.run(t, func(_ *Core, gm GlobalTensor[uint8]) {
		gm.GetValue(0)
		gm.GetValue(1)
	})
	assert.EqualValues(t, 128/64+200+2, o.Cycles)
}

func TestALoadFromGMTouchesTheFractalsFromItsStartIndex(t *testing.T) {
	o := experiment{kind: sim.CubeKernel}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		l0 := NewLocalTensor[Half](k, "a", A2, 0, 4*256)
		for _, start := range []int{0, 4, 2} { // the last is half of each of the others
			LoadData(l0, ReinterpretGlobal[Half](gm), LoadDataParams{StartIndex: start, RepeatTimes: 4, SrcStride: 1})
		}
	})
	assert.EqualValues(t, 8*512, o.Traffic.DRAMBytes)
}
