package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

func TestVectorCalls(t *testing.T) {
	type tensor = LocalTensor[float32]
	for name, c := range map[string]struct {
		call   func(dst, a, b tensor)
		cycles float64
	}{
		"a cycle per repeat":    {func(dst, a, b tensor) { Add(dst, a, b, 640) }, 20 + 10},
		"a partial last repeat": {func(dst, a, b tensor) { Add(dst, a, b, 641) }, 20 + 16 + 11},
		"few lanes":             {func(dst, a, b tensor) { Add(dst, a, b, Repeat{Mask: 1, Times: 10}) }, 20 + 10},
		"Exp":                   {func(dst, a, _ tensor) { Exp(dst, a, 640) }, 30 + 2*10},
		"Div":                   {func(dst, a, b tensor) { Div(dst, a, b, 640) }, 30 + 4*10},
		"a reduction":           {func(dst, a, _ tensor) { WholeReduceSum(dst, a, 640) }, 40 + 7*10},
	} {
		o := experiment{set: "vec_partial_repeat_cycles=16 whole_reduce_startup_cycles=40"}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
			c.call(ub[float32](k, 128*kb), ub[float32](k, 0), ub[float32](k, 64*kb+256))
		})
		assert.InDelta(t, c.cycles, o.busy(isa.V), 0.1, name)
	}
}

func TestBankConflicts(t *testing.T) {
	for name, c := range map[string]struct {
		src1, dst int
		src0      Strides
		extra     float64
	}{
		"none":                       {src1: 0x10100, dst: 0x20000},
		"sources 512 B apart":        {src1: 0x10000, dst: 0x20000, extra: 16},
		"one source twice":           {src1: 0, dst: 0x20000},
		"eight blocks of one group":  {src1: 0x10020, dst: 0x20000, src0: Stride(16, 0), extra: (7 + 8) * 16 / 2},
		"writing the next read bank": {src1: 0x10100, dst: 0x4020, extra: 8},
	} {
		o := experiment{set: "bank_read_write_cycles=1.5"}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
			Add(ub[float32](k, c.dst), ub[float32](k, 0), ub[float32](k, c.src1), Repeat{Mask: 64, Times: 16, Src0: c.src0})
		})
		assert.InDelta(t, 20+16+c.extra, o.busy(isa.V), 0.1, name)
		costs(t, o.nth(isa.Add, 0, 0), pipeline.BankConflict, c.extra)
	}
}

func TestOnlyTheFirstVectorCallAfterAQueueCallCostsExtra(t *testing.T) {
	o := experiment{set: "vec_queue_cycles=12"}.run(t, func(k *Core, _ GlobalTensor[uint8]) {
		x := NewTQue[float32](NewTPipe(k), "x", VECOUT, 1, 256).AllocTensor()
		Abs(x, x, 64)
		Abs(x, x, 64)
	})
	costs(t, o.nth(isa.Abs, 0, 0), pipeline.Startup, 32)
	costs(t, o.nth(isa.Abs, 0, 1), pipeline.Startup, 20)
}

func TestCubeSideCalls(t *testing.T) {
	o := experiment{kind: sim.CubeKernel}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		l1, c := NewLocalTensor[Half](k, "l1", A1, 0, 8*kb), NewLocalTensor[float32](k, "c", CO1, 0, 8*kb)
		a, b := NewLocalTensor[Half](k, "a", A2, 0, 8*kb), NewLocalTensor[Half](k, "b", B2, 0, 8*kb)
		DataCopy(l1, ReinterpretGlobal[Half](gm),
			Nd2NzParams{NdNum: 1, NValue: 16, DValue: 256, SrcDValue: 256, DstNzC0Stride: 16, DstNzNStride: 1})
		LoadData(a, l1, LoadDataParams{RepeatTimes: 10, SrcStride: 1})
		LoadData(b, l1, LoadDataParams{RepeatTimes: 10, SrcStride: 1})
		Mmad(c, a, b, MmadParams{M: 17, N: 48, K: 64})
		Mmad(c, ReinterpretCast[float32](a), ReinterpretCast[float32](b), MmadParams{M: 16, N: 16, K: 64})
	})
	at(t, o.nth(isa.DataCopyND2NZ, 0, 0), 0, 8*kb/32, 256+200)
	at(t, o.nth(isa.LoadData, 0, 0), 0, 1+10*512/256, 21+40)
	at(t, o.nth(isa.LoadData, 0, 1), 21, 21+1+10*512/128, 62+40)
	at(t, o.nth(isa.Mmad, 0, 0), 0, 2*3*4, 24+60)
	at(t, o.nth(isa.Mmad, 0, 1), 24, 24+2*64/8, 40+60)
}
