package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func TestTPipeSetsThreeFlags(t *testing.T) {
	withPipe := func(calls ...func(k *Core, event HardEvent, id int)) sim.Kernel {
		return onCube(func(k *Core) {
			NewTPipe(k)
			for _, call := range calls {
				call(k, M_MTE1, 2)
			}
		})
	}
	set, wait := (*Core).SetFlag, (*Core).WaitFlag
	for _, chip := range []string{"a2", "310b"} {
		simtest.Launch(t, chip, withPipe(wait, set))
		requireFault(t, chip, withPipe(set, wait), diag.FlagDoubleSet, "M_MTE1 id 2", "a TPipe keeps ids 0 to 2")
		requireFault(t, chip, withPipe(wait), diag.Deadlock, "M_MTE1 id 2")
		simtest.Launch(t, chip, onCube(func(k *Core) {
			NewTPipe(k).Destroy()
			assert.Equal(t, 3, NewTPipe(k).FetchEventID(M_MTE1))
		}))
	}
	simtest.Launch(t, "310p", withPipe(set, wait))
}

func TestResetGivesBackIDsWhoseFlagsStaySet(t *testing.T) {
	requireFault(t, "a2", onCube(func(k *Core) {
		pipe := NewTPipe(k)
		pipe.Reset()
		q := NewTQue[Half](pipe, "a", A2, 1, 512)
		q.FreeTensor(q.AllocTensor())
	}), diag.FlagDoubleSet, "M_MTE1 id 0", "Destroy the pipe")
}

func TestMatmulAfterReset(t *testing.T) {
	p := newPaperProduct(16, 32, 48)
	assert.Equal(t, p.c, byMatmul(t, p, (*TPipe).Reset, func(Matmul[Half, float32]) {}))
}

func byMatmul(t *testing.T, p paperProduct, first func(*TPipe), setUp func(Matmul[Half, float32])) []float64 {
	t.Helper()
	out := tensorOf[float32](make([]float64, len(p.c)))
	simtest.Launch(t, "a2", onCube(func(k *Core) {
		pipe := NewTPipe(k)
		first(pipe)
		tiling := TCubeTiling{M: p.m, N: p.n, K: p.k, SingleCoreM: p.m, SingleCoreN: p.n}
		mm := NewMatmul[Half, float32](pipe, GetMatmulTiling(k.Chip(), tiling, MatmulLayout{}))
		setUp(mm)
		mm.SetTensorA(Global[Half](k, "a"), false)
		mm.SetTensorB(Global[Half](k, "b"), false)
		mm.IterateAll(Global[float32](k, "c"), false)
		mm.End()
	}), sim.In("a", tensorOf[Half](p.a)), sim.In("b", tensorOf[Half](p.b)), sim.Out("c", out))
	return out.Floats()
}

func TestDestroyFlushesTheScalarCacheOn310P(t *testing.T) {
	storeThenLoad := onVector(func(k *Core) {
		pipe, gm := NewTPipe(k), GetUserWorkspace[int32](k)
		gm.SetValue(0, Int(7))
		pipe.Destroy()
		k.PipeBarrier(PIPE_ALL)
		DataCopy(placedAt[int32](k, VECIN), gm, 8)
	})
	simtest.Launch(t, "310p", storeThenLoad, roomyWorkspace())
	requireFault(t, "a2", storeThenLoad, diag.CacheStale)
}

func TestC1IsInUBOnEarlyChips(t *testing.T) {
	for _, chip := range []string{"310p", "910"} {
		data := tensorOf[Half](counting(0, 16))
		simtest.Launch(t, chip, onVector(func(k *Core) {
			q, gm := NewTQue[Half](NewTPipe(k), "bias", C1, 1, 32), Global[Half](k, "data")
			bias := q.AllocTensor()
			DataCopy(bias, gm, 16)
			q.EnQue(bias)
			Adds(q.DeQue(), bias, 5, 16)
			k.SetWaitFlag(V_MTE3)
			DataCopy(gm, bias, 16)
			q.FreeTensor(bias)
		}), sim.InOut("data", data))
		assert.Equal(t, counting(5, 16), data.Floats())
	}
	requireFault(t, "310b", onVector(func(k *Core) { Duplicate(placedAt[Half](k, C1), 0, 16) }), diag.Parameter, "is in L1")
}

func TestC2IsInL0COnEarlyChips(t *testing.T) {
	for _, chip := range []string{"310p", "910"} {
		got := ofConstants(t, chip, 2, 3, func(k *Core, _ LocalTensor[float32], a, b LocalTensor[Half]) {
			Mmad(placedAt[float32](k, C2), a, b, MmadParams{M: 16, N: 16, K: 16, CmatrixInitVal: true})
		})
		assert.Equal(t, filledWith(16*2*3, 256), got, "CO1 has the same bytes")

		simtest.Launch(t, chip, onCube(func(k *Core) {
			pipe := NewTPipe(k)
			q := NewTQue[float32](pipe, "bias", C2, 1, 1024)
			for range 2 {
				q.EnQue(q.AllocTensor())
				q.FreeTensor(q.DeQue())
			}
			assert.Zero(t, pipe.FetchEventID(M_MTE1), "the queue holds no id")
		}))
	}
}

func TestTQueBindTakesTheVendorsEvents(t *testing.T) {
	for _, c := range []struct {
		chip     string
		src, dst TPosition
		forward  HardEvent
	}{
		{"310p", VECIN, VECOUT, MTE2_MTE3}, {"310p", VECOUT, VECIN, MTE2_MTE3}, {"310p", VECOUT, A1, MTE3_MTE1},
		{"310p", CO1, CO2, M_V}, {"a2", CO1, CO2, M_FIX}, {"a2", B1, B2, MTE1_M}, {"a2", C1, C2, MTE1_M},
	} {
		simtest.Launch(t, c.chip, onCube(func(k *Core) {
			pipe := NewTPipe(k)
			q := NewTQueBind[Half](pipe, "q", c.src, c.dst, 1, 512)
			q.EnQue(q.AllocTensor())
			assert.Equal(t, 1, pipe.FetchEventID(c.forward), "%s to %s holds id 0 of %s", c.src, c.dst, c.forward)
			q.FreeTensor(q.DeQue())
		}))
	}
}

func TestRowsOfCAreAsLongAsThoseOfBByDefault(t *testing.T) {
	p := newPaperProduct(16, 32, 48)
	assert.Equal(t, p.c, byMatmul(t, p, func(*TPipe) {}, func(mm Matmul[Half, float32]) { mm.SetOrgShape(16, 32, 48, 0) }))
}

func TestEarlyChipsHaveNoSystemCounter(t *testing.T) {
	for _, chip := range []string{"310p", "910"} {
		requireFault(t, chip, onVector(func(k *Core) { k.GetSystemCycle() }), diag.Parameter, "lacks GetSystemCycle")
	}
}
