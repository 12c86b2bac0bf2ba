package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

func TestPipesOverlap(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		load(k, gm, 4*kb)
		abs(k, 100)
		store(k, gm.At(8*kb), 4*kb)
	})
	at(t, o.nth(isa.DataCopy, 0, 0), 0, 64, 64+200)
	at(t, o.nth(isa.Abs, 0, 0), 0, 120, 120)
	at(t, o.nth(isa.DataCopy, 0, 1), 0, 128, 128+150)
	assert.EqualValues(t, 278, o.Cycles)
}

func TestTwoLoadsAndAFlagPayOneLatency(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		load(k, gm, 4*kb)
		load(k, gm.At(4*kb), 4*kb)
		k.SetWaitFlag(MTE2_V)
		abs(k, 10)
	})
	second, set, wait := o.nth(isa.DataCopy, 0, 1), o.nth(isa.SetFlag, 0, 0), o.nth(isa.WaitFlag, 0, 0)
	at(t, second, 64, 128, 328)
	at(t, o.nth(isa.Abs, 0, 0), 338, 368, 368)
	assert.InDelta(t, 328, o.busy(isa.MTE2), 0.1, "the union of the two")
	assert.InDelta(t, 30, o.busy(isa.V), 0.1, "without the wait")

	assert.Equal(t, pipeline.Moment{Index: second.Index, Phase: pipeline.Done}, set.Awaited)
	assert.Equal(t, pipeline.Moment{Index: set.Index, Phase: pipeline.Done}, wait.Awaited)
	assert.Equal(t, pipeline.Moment{Index: wait.Index, Phase: pipeline.End}, o.nth(isa.Abs, 0, 0).After)
}

func TestASetDoesNotHoldItsPipeButABarrierDoes(t *testing.T) {
	o := experiment{set: "barrier_cycles=3"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		load(k, gm, 4*kb)
		k.SetWaitFlag(MTE2_V)
		load(k, gm.At(4*kb), 4*kb)
		k.PipeBarrier(PIPE_MTE2)
		load(k, gm, 4*kb)
	})
	at(t, o.nth(isa.DataCopy, 0, 1), 64, 128, 328)
	at(t, o.nth(isa.DataCopy, 0, 2), 331, 331+32, 363+100)
}

func TestABarrierOnAllPipesHoldsTheProgram(t *testing.T) {
	o := experiment{}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		load(k, gm, 4*kb)
		k.PipeBarrier(PIPE_ALL)
		abs(k, 10)
	})
	at(t, o.nth(isa.Abs, 0, 0), 264, 294, 294)
}

func TestAFullFIFOStallsIssueToOtherPipes(t *testing.T) {
	kernel := func(k *Core, gm GlobalTensor[uint8]) {
		for range 5 {
			abs(k, 80)
		}
		load(k, gm, 4*kb)
	}
	// The fifth call finds room when the third starts.
	at(t, experiment{set: "fifo_depth=2"}.run(t, kernel).nth(isa.DataCopy, 0, 0), 200, 264, 464)
	at(t, experiment{set: "fifo_depth=5"}.run(t, kernel).nth(isa.DataCopy, 0, 0), 0, 64, 264)
}

func TestTheScalarUnitIssuesInTurn(t *testing.T) {
	o := experiment{set: "issue_cycles=50 scalar_op_cycles=4"}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
		abs(k, 10)
		k.Scalar(5)
		abs(k, 10)
	})
	at(t, o.nth(isa.Abs, 0, 1), 120, 150, 150)
	assert.InDelta(t, 120, o.busy(isa.S), 0.1)
}

func TestBlocksGoToTheFirstFreeCore(t *testing.T) {
	o := experiment{set: "ai_cores=1 launch_ns=500 launch_per_core_ns=10", blocks: 4}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
		abs(k, []int{80, 10, 20, 30}[k.GetBlockIdx()])
	})
	at(t, o.nth(isa.Abs, 0, 0), 500, 600, 600)
	last := o.nth(isa.Abs, 1, 2)
	at(t, last, 510+30+40, 630, 630)
	assert.Equal(t, 3, last.Block)
}

func TestTilingDataTakesLongerOnMoreCoresAndOnlyOnce(t *testing.T) {
	e := experiment{set: "ai_cores=2 tiling_data_ns=1000 tiling_data_per_core_ns=100"}
	for blocks, want := range map[int]int{1: 1000, 4: 1300, 8: 1301} {
		e.blocks = blocks
		o := e.run(t, func(k *Core, _ GlobalTensor[uint8]) { k.GetTilingData() })
		assert.EqualValues(t, want, o.Cycles, blocks)
		assert.InDelta(t, blocks/8, o.busy(isa.S), 0.1, "a stall is not busy time")
	}
}

func TestThePrologueIsShorterFromAWarmL2(t *testing.T) {
	kernel := func(k *Core, gm GlobalTensor[uint8]) {
		NewTPipe(k)
		load(k, gm, 4*kb)
	}
	at(t, experiment{set: "pipe_prologue_ns=1000"}.run(t, kernel).nth(isa.DataCopy, 0, 0), 1000, 1064, 1264)
	at(t, experiment{set: "pipe_prologue_ns=1000", warm: true}.run(t, kernel).nth(isa.DataCopy, 0, 0), 500, 532, 632)
}

func TestSyncAllWaitsForTheSlowest(t *testing.T) {
	o := experiment{blocks: 3}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
		abs(k, 10+35*k.GetBlockIdx())
		k.SyncAll()
		abs(k, 10)
	})
	for core := range 3 {
		at(t, o.nth(isa.Abs, core, 1), 100+50, 180, 180)
	}
}

func TestACrossCoreFlagFollowsItsPipe(t *testing.T) {
	o := experiment{kind: sim.MixedKernel}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		if k.IsAIC() {
			DataCopy(NewLocalTensor[uint8](k, "l1", A1, 0, 4*kb), gm, 4*kb)
			k.CrossCoreSetFlag(2, PIPE_MTE2, 0)
			return
		}
		k.CrossCoreWaitFlag(0)
		abs(k, 10)
	})
	at(t, o.nth(isa.Abs, 2, 0), 264+50, 344, 344)
	assert.Equal(t, pipeline.Moment{Index: o.nth(isa.CrossCoreSetFlag, 0, 0).Index, Phase: pipeline.Done},
		o.nth(isa.CrossCoreWaitFlag, 2, 0).Signal)
}

// product multiplies 64 x 128 by 128 x 64 in 4 x 8 x 4 = 128 cycles, and writes 16 KB.
func product(k *Core, gm GlobalTensor[uint8], unitFlag int) {
	a, b := NewLocalTensor[Half](k, "a", A2, 0, 64*128), NewLocalTensor[Half](k, "b", B2, 0, 64*128)
	c := NewLocalTensor[float32](k, "c", CO1, 0, 64*64)
	Mmad(c, a, b, MmadParams{M: 64, N: 64, K: 128, CmatrixInitVal: true, UnitFlag: unitFlag})
	if unitFlag == 0 {
		k.SetWaitFlag(M_FIX)
	}
	Fixpipe(ReinterpretGlobal[float32](gm), c, FixpipeParams{MSize: 64, NSize: 64, SrcStride: 64, DstStride: 64, UnitFlag: unitFlag})
}

func TestTheUnitFlagLetsFixpipeTrailMmad(t *testing.T) {
	fixpipe := func(set string, unitFlag int) pipeline.Event {
		return experiment{set: set, kind: sim.CubeKernel}.
			run(t, func(k *Core, gm GlobalTensor[uint8]) { product(k, gm, unitFlag) }).nth(isa.Fixpipe, 0, 0)
	}
	at(t, fixpipe("", 0), 128+60+10, 198+256, 454+150)
	at(t, fixpipe("", 3), 10, 266, 416)
	at(t, fixpipe("fixpipe_bpc=1024", 3), 10, 128, 278) // it cannot overtake
}

func TestACubeThatWaitsForTheUnitFlagIsNotBusy(t *testing.T) {
	o := experiment{set: "fixpipe_bpc=16", kind: sim.CubeKernel}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		product(k, gm, 3)
		product(k, gm, 3)
	})
	at(t, o.nth(isa.Mmad, 0, 1), 128, 10+1024, 1034+60)
	assert.InDelta(t, 2*(128+60), o.busy(isa.M), 0.1)
}

func TestATPipeMakesTheScalarUnitWorkOutOperands(t *testing.T) {
	o := experiment{set: "issue_cycles=2 operand_cycles=30"}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
		abs(k, 1)
		NewTPipe(k)
		abs(k, 1)
		k.PipeBarrier(PIPE_V)
	})
	issuing := func(e pipeline.Event) float64 { return (e.Issued - e.IssueStart).Cycles() }
	assert.Equal(t, []float64{2, 2 + 30, 2},
		[]float64{issuing(o.nth(isa.Abs, 0, 0)), issuing(o.nth(isa.Abs, 0, 1)), issuing(o.nth(isa.PipeBarrier, 0, 0))})
}
