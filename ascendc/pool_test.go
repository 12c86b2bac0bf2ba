package ascendc_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func TestTheReportOfUBHasPoolsAndWhatIsInThem(t *testing.T) {
	result := simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		pipe := NewTPipe(k)
		NewTBuf[float32](pipe, "before", VECCALC, 32)
		outer := pipe.InitBufPool("outer", VECCALC, 1000)
		NewPoolTQue[float32](outer, "q", VECIN, 2, 100)
		first := outer.InitBufPool("first", VECCALC, 512)
		NewPoolTBuf[float32](first, "a", VECCALC, 512)
		NewPoolTBuf[float32](first.Share("second", VECCALC, 64), "b", VECCALC, 64)
		NewTBuf[float32](pipe, "after", VECCALC, 32)
	}})
	type entry struct {
		name, pool    string
		offset, bytes int
	}
	var got []entry
	for _, b := range result.Memory["ub"].Buffers {
		got = append(got, entry{b.Name, b.Pool, b.OffsetBytes, b.Count * b.Bytes})
	}
	assert.Equal(t, []entry{
		{"before", "", 0, 32}, {"outer", "", 32, 1024}, {"q", "outer", 32, 256}, {"first", "outer", 288, 512},
		{"a", "first", 288, 512}, {"second", "first", 288, 512}, {"b", "second", 288, 64}, {"after", "", 1056, 32},
	}, got)
	assert.Equal(t, 1088, result.Memory["ub"].PeakBytes)
}

func TestAPoolCanBeLaidOutAgainAndAgain(t *testing.T) {
	result := simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		pool := NewTPipe(k).InitBufPool("pool", VECCALC, 64)
		for range 100 {
			q := NewPoolTQueBind[float32](pool, "q", VECIN, VECOUT, 2, 32)
			q.FreeTensor(q.AllocTensor())
			pool.Reset()
			q.FreeTensor(q.AllocTensor()) // its buffers are still there
		}
	}})
	assert.Len(t, result.Memory["ub"].Buffers, 2)
}

func TestBadUseOfPools(t *testing.T) {
	for _, c := range []struct {
		kind diag.Kind
		says string
		body func(pipe *TPipe, pool *TBufPool)
	}{
		{diag.Capacity, "to 2048 of 1024 B", func(_ *TPipe, pool *TBufPool) { pool.Share("other", VECCALC, 2048) }},
		{diag.Capacity, "takes UB to", func(pipe *TPipe, _ *TBufPool) { pipe.InitBufPool("other", VECCALC, 192<<10) }},
		{diag.EventExhausted, "room for 16", func(_ *TPipe, pool *TBufPool) { NewPoolTQue[Half](pool, "q", VECIN, 17, 32) }},
		{diag.Parameter, "is in L1, but its pool", func(_ *TPipe, pool *TBufPool) { NewPoolTBuf[Half](pool, "t", A1, 32) }},
		{diag.Parameter, "1 x 0 B", func(_ *TPipe, pool *TBufPool) { NewPoolTBuf[Half](pool, "t", VECIN, 0) }},
		{diag.Parameter, "TPipe has been reset", func(pipe *TPipe, pool *TBufPool) {
			pipe.Reset()
			NewPoolTBuf[Half](pool, "t", VECIN, 32)
		}},
		{diag.NotOwned, `"old"`, func(_ *TPipe, pool *TBufPool) {
			old := NewPoolTBuf[Half](pool, "old", VECIN, 32)
			pool.Reset()
			NewPoolTBuf[Half](pool, "new", VECIN, 32)
			Duplicate(old.Get(), 1, 16)
		}},
	} {
		requireFault(t, "910B3", sim.Kernel{Main: func(k *Core) {
			pipe := NewTPipe(k)
			c.body(pipe, pipe.InitBufPool("pool", VECCALC, 1024))
		}}, c.kind, c.says)
	}
}

func TestFillingGM(t *testing.T) {
	const count, duplicateAndFlag = 40_003, 3
	for _, c := range []struct {
		chip         string
		fill         func(GlobalTensor[float32], int, float64)
		instructions int64
	}{
		{"910B3", InitOutput[float32, float64], duplicateAndFlag + 20},          // pieces of 2,040 elements
		{"910B3", InitGlobalMemory[float32, float64], duplicateAndFlag + 3 + 1}, // of 16,320, and a barrier
		{"310P3", InitGlobalMemory[float32, float64], duplicateAndFlag + 3 + 3 + 1},
	} {
		data := tensorOf[float32](make([]float64, 16+count+5))
		result := simtest.Launch(t, c.chip, sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
			c.fill(Global[float32](k, "data").At(16), count, 2.5)
		}}, sim.InOut("data", data))
		assert.Equal(t, slices.Concat(make([]float64, 16), slices.Repeat([]float64{2.5}, count), make([]float64, 5)), data.Floats())
		assert.Equal(t, c.instructions, result.Instructions, c.chip)
	}

	requireFault(t, "910B3", sim.Kernel{Main: func(k *Core) { InitOutput(GetUserWorkspace[int8](k), 8, 0) }},
		diag.Parameter, "InitOutput on int8")
	requireFault(t, "310P3", sim.Kernel{Main: func(k *Core) {
		NewTBuf[Half](NewTPipe(k), "all", VECCALC, k.Chip().UBBytes)
		InitGlobalMemory(GetUserWorkspace[Half](k), 16, 0)
	}}, diag.TmpTooSmall, "needs free UB")
}
