package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func TestCallsThatAChipLacksNameTheChipsThatHaveThem(t *testing.T) {
	type local = LocalTensor[float32]
	for _, c := range []struct {
		chip, says string
		call       func(k *Core, ub local)
	}{
		{"310p", "DataCopyPad on float32; the A2, A3, 310B chips", func(k *Core, ub local) {
			DataCopyPad(ub, GetUserWorkspace[float32](k), DataCopyExtParams{BlockCount: 1, BlockLen: 4})
		}},
		{"910", "Fixpipe on float32; the A2, A3, 310B chips", func(k *Core, _ local) {
			Fixpipe(GetUserWorkspace[float32](k), NewLocalTensor[float32](k, "c", CO1, 0, 256), FixpipeParams{})
		}},
		{"a2", "Add on bfloat16; no chip", func(_ *Core, ub local) {
			b := ReinterpretCast[BFloat16](ub)
			Add(b, b, b, 1)
		}},
		{"310p", "Cast from float32 to float16 with CAST_RINT; the A2, A3, 310B chips", func(_ *Core, ub local) {
			Cast(ReinterpretCast[Half](ub), ub, CAST_RINT, 1)
		}},
		{"a2", "Cast from float32 to bfloat16 with CAST_NONE; no chip", func(_ *Core, ub local) {
			Cast(ReinterpretCast[BFloat16](ub), ub, CAST_NONE, 1)
		}},
		{"910", "Maxs on float32; the A2, A3, 310P, 310B chips", func(_ *Core, ub local) { Maxs(ub, ub, 1, 1) }},
		{"910", "the counter mask", func(k *Core, _ local) { k.SetMaskCount() }},
		{"910", "Select modes 1 and 2", func(_ *Core, ub local) { SelectScalar(ub, ReinterpretCast[uint8](ub.At(64)), ub, 0, 1) }},
		{"310p", "ORDER_ONLY_VALUE; the A2, A3, 310B chips", func(_ *Core, ub local) { WholeReduceMax(ub, ub, 8, ORDER_ONLY_VALUE) }},
		{"310b", "Brcb on float32; the A2, A3, 310P chips", func(_ *Core, ub local) { Brcb(ub.At(64), ub, 1, Strides{}) }},
		{"310b", "DataCopy from UB to UB", func(_ *Core, ub local) { DataCopy(ub.At(8), ub, 8) }},
		{"310p", "the hardware SyncAll; the A2, A3 chips", func(k *Core, _ local) { k.SyncAll() }},
		{"310b", "the software SyncAll", func(k *Core, ub local) { SoftSyncAll(GetUserWorkspace[int32](k), ReinterpretCast[int32](ub)) }},
		{"310p", "atomic max and min", func(k *Core, ub local) {
			SetAtomicMax[float32](k)
			DataCopy(GetUserWorkspace[float32](k), ub, 8)
		}},
		{"910", "the event id is 4; it must be 0 to 3", func(k *Core, _ local) { k.SetFlag(MTE2_V, 4) }},
		{"310p", "pipe FIX", func(k *Core, _ local) { k.SetFlag(M_FIX, 0) }},
		{"a2", "L1, which an aiv core lacks", func(k *Core, _ local) { NewLocalTensor[Half](k, "l1", A1, 0, 16) }},
	} {
		t.Run(c.says, func(t *testing.T) {
			requireFault(t, c.chip, sim.Kernel{Main: func(k *Core) { c.call(k, NewLocalTensor[float32](k, "ub", VECCALC, 0, 256)) }},
				diag.Parameter, c.says)
		})
	}
}

func TestCountWithoutACounterMaskTakesThreeInstructions(t *testing.T) {
	const n = 20000
	fill := sim.Kernel{BlockDim: 1, Main: func(k *Core) { Duplicate(NewLocalTensor[float32](k, "ub", VECCALC, 0, n), 1, n) }}
	assert.EqualValues(t, 3, simtest.Launch(t, "910", fill).Instructions)
	assert.EqualValues(t, 1, simtest.Launch(t, "a2", fill).Instructions)

	got := inUB(t, "910", counting(0, n+8), func(_ *Core, ub LocalTensor[float32]) { Adds(ub, ub, 1, n) })
	assert.Equal(t, append(counting(1, n), counting(n, 8)...), got)
}

func TestInitBufferBumpsOnePointerForAllOfUB(t *testing.T) {
	result := simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		pipe := NewTPipe(k)
		NewTQue[Half](pipe, "in", VECIN, 2, 100)
		NewTBuf[Half](pipe, "tmp", VECCALC, 40)
	}})
	ub := result.Memory["ub"]
	assert.Equal(t, 320, ub.PeakBytes)
	assert.Equal(t, []int{0, 128, 256}, []int{ub.Buffers[0].OffsetBytes, ub.Buffers[0].Bytes, ub.Buffers[1].OffsetBytes})
}

func TestL1AndL0OverflowLikeUB(t *testing.T) {
	for position, says := range map[TPosition]string{
		A1: "L1 to 1048576 of 524288 B, 524288 B over", B2: "L0B to 1048576 of 65536 B", CO1: "L0C to 1048576 of 131072 B",
	} {
		requireFault(t, "a2", sim.Kernel{Type: sim.CubeKernel, Main: func(k *Core) { NewTQue[Half](NewTPipe(k), "big", position, 2, 512<<10) }},
			diag.Capacity, `"big" takes `+says, "chips_test.go")
	}
}

// Every core writes its number, meets the others, and adds up what all have written.
func TestSyncAllOrdersAllCores(t *testing.T) {
	for _, c := range []struct {
		chip         string
		kind         sim.KernelType
		blocks, aivs int
		meet         func(k *Core)
	}{
		{"a2", sim.VectorKernel, 5, 5, (*Core).SyncAll},
		{"a2", sim.MixedKernel, 3, 6, (*Core).SyncAllMixed},
		{"910", sim.VectorKernel, 5, 5, func(k *Core) {
			words, zeros := GetUserWorkspace[int32](k).At(512), NewLocalTensor[int32](k, "sync", VECCALC, 4096, 64)
			Duplicate(zeros, 0, 64)
			k.SetWaitFlag(V_MTE3)
			DataCopy(words, zeros, 64)
			SoftSyncAll(words, zeros)
		}},
	} {
		out := tensorOf[float32](make([]float64, 8*c.aivs))
		simtest.Launch(t, c.chip, sim.Kernel{Type: c.kind, BlockDim: c.blocks, Main: func(k *Core) {
			if !k.IsAIV() {
				c.meet(k)
				return
			}
			shared, ub, me := GetUserWorkspace[float32](k), NewLocalTensor[float32](k, "ub", VECCALC, 0, 64), k.GetBlockIdx()
			k.Scalar(1000 * (c.aivs - me))
			Duplicate(ub, me+1, 8)
			k.SetWaitFlag(V_MTE3)
			DataCopy(shared.At(8*me), ub, 8)
			c.meet(k)
			DataCopy(ub, shared, 8*c.aivs)
			k.SetWaitFlag(MTE2_V)
			WholeReduceSum(ub, ub, 8*c.aivs)
			k.SetWaitFlag(V_MTE3)
			DataCopy(Global[float32](k, "out").At(8*me), ub, 8)
		}}, sim.Out("out", out), sim.Workspace(tensorOf[float32](make([]float64, 1024))))
		for me := range c.aivs {
			assert.EqualValues(t, 8*c.aivs*(c.aivs+1)/2, out.Floats()[8*me], c.chip)
		}
	}
}

func TestScalarArithmeticIsFloat32AndCharged(t *testing.T) {
	var quotient int
	got := inUB(t, "a2", []float64{16, 16777216}, func(_ *Core, ub LocalTensor[float32]) {
		ub.SetValue(0, Float(1).Div(ub.GetValue(0).Sqrt()).Mul(Int(6)).Sub(Int(1)).Max(Int(0)).Min(Int(9)))
		ub.SetValue(1, ub.GetValue(1).Add(Int(1)).Sub(Int(16777216)))
		quotient = Int(7).Div(Int(2)).Int()
	})
	assert.Equal(t, []float64{0.5, 0}, got)
	assert.Equal(t, 3, quotient)

	cycles := func(additions int) int64 {
		return simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
			v := GetUserWorkspace[int32](k).GetValue(0)
			for range additions {
				v = v.Add(Int(1))
			}
		}}, sim.Workspace(tensorOf[int32]([]float64{1}))).Cycles
	}
	assert.InDelta(t, 100*simtest.Device(t, "a2").Chip().Timing.ScalarOpCycles, cycles(100)-cycles(0), 1)
}

func TestGetSystemCycleCountsAt50MHz(t *testing.T) {
	var ticks int
	simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		before := k.GetSystemCycle()
		k.Scalar(int(1800 * 20 / k.Chip().Timing.ScalarOpCycles)) // 20 us
		ticks = k.GetSystemCycle() - before
	}})
	assert.InDelta(t, 1000, ticks, 1)
}

func TestMisuseThatCppWouldCompile(t *testing.T) {
	type local = LocalTensor[float32]
	for _, c := range []struct {
		kind diag.Kind
		says string
		call func(k *Core, pipe *TPipe, ub local)
	}{
		{diag.Parameter, "Mul is given a source tensor that was never assigned", func(_ *Core, _ *TPipe, ub local) { Mul(ub, ub, local{}, 8) }},
		{diag.Parameter, "DataCopy is given a source", func(_ *Core, _ *TPipe, ub local) { DataCopy(ub, GlobalTensor[float32]{}, 8) }},
		{diag.Panic, "the tensor that Exp works on was never assigned", func(_ *Core, _ *TPipe, ub local) { Exp(local{}, ub, 8) }},
		{diag.Parameter, "block stride of 0", func(_ *Core, _ *TPipe, ub local) { Brcb(ub.At(64), ub, 1, Stride(0, 8)) }},
		{diag.Parameter, "the mask is 200", func(k *Core, _ *TPipe, _ local) { k.SetVectorMask(200) }},
		{diag.Parameter, "CO2 is GM", func(_ *Core, pipe *TPipe, _ local) { NewTBuf[Half](pipe, "c", CO2, 32) }},
		{diag.Misaligned, "at byte 1", func(k *Core, _ *TPipe, ub local) {
			DataCopy(ub, ReinterpretGlobal[float32](GetUserWorkspace[uint8](k).At(1)), 8)
		}},
		{diag.NotOwned, "which has been freed", func(_ *Core, pipe *TPipe, ub local) {
			pipe.Reset()
			Duplicate(ub, 1, 8)
		}},
		{diag.Parameter, "has been destroyed", func(_ *Core, pipe *TPipe, _ local) {
			pipe.Destroy()
			pipe.Reset()
		}},
		{diag.UninitEscapes, "a branch", func(_ *Core, _ *TPipe, ub local) {
			Duplicate(ub, 1, 64)
			bits := ReinterpretCast[uint32](ub.At(64))
			Duplicate(bits, 1, 2) // keeps two elements
			GatherMask(ub.At(128), ub, bits, false, 0, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1})
			ub.GetValue(130).Float()
		}},
	} {
		requireFault(t, "a2", sim.Kernel{Main: func(k *Core) {
			pipe := NewTPipe(k)
			c.call(k, pipe, NewTBuf[float32](pipe, "ub", VECCALC, 1024).Get())
		}}, c.kind, c.says, "chips_test.go")
	}
}

func TestFreeAllEventGivesAQueuesIDsBack(t *testing.T) {
	simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		pipe := NewTPipe(k)
		queue := NewTQue[Half](pipe, "x", VECIN, 1, 32)
		queue.FreeTensor(queue.AllocTensor())
		assert.Equal(t, 1, pipe.FetchEventID(V_MTE2))
		queue.FreeAllEvent()
		assert.Equal(t, 0, pipe.FetchEventID(V_MTE2))
	}})
}
