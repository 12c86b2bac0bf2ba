package traces

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func gainUs(x *Explanation, cause string) float64 {
	if i := slices.IndexFunc(x.Advice, func(a Advice) bool { return a.Cause == cause }); i >= 0 {
		return x.Advice[i].GainUs
	}
	return 0
}

func TestATapeGivesTheLaunchsOwnTime(t *testing.T) {
	for _, k := range tracetest.KernelsWithLongPaths() {
		x := NewExplainer(nil)
		tracetest.Timed(t, k.Chip, k.Kernel, x)
		assert.Zero(t, x.tape.Gain(0), k.Name)
		assert.Positive(t, x.tape.Gain(pipeline.NoLaunch), k.Name)
	}
}

// rows sums each row of a tile. If it reads the sum, the scalar unit waits for it.
type rows struct {
	blocks, rounds, tile, buffers int
	readsSum, pastL2              bool
}

func (r rows) kernel() sim.Kernel {
	return sim.Kernel{BlockDim: r.blocks, Main: func(k *Core) {
		x, y, pipe := Global[Half](k, "x"), Global[Half](k, "y"), NewTPipe(k)
		if r.pastL2 {
			x.SetL2CacheHint(CACHE_MODE_DISABLE)
		}
		in, out := NewTQue[Half](pipe, "in", VECIN, r.buffers, 2*r.tile), NewTQue[Half](pipe, "out", VECOUT, r.buffers, 2*r.tile)
		for i := range r.rounds {
			at := (k.GetBlockIdx()*r.rounds + i) * r.tile
			src := in.AllocTensor()
			DataCopy(src, x.At(at), r.tile)
			in.EnQue(src)
			src, dst := in.DeQue(), out.AllocTensor()
			for range 4 {
				Exp(dst, src, r.tile)
			}
			in.FreeTensor(src)
			if r.readsSum {
				dst.GetValue(0)
			}
			out.EnQue(dst)
			dst = out.DeQue()
			DataCopy(y.At(at), dst, r.tile)
			out.FreeTensor(dst)
		}
	}}
}

// Each gain is held against that of a kernel in which the change was really made.
func TestAGainIsWhatTheChangeGains(t *testing.T) {
	good := rows{blocks: 2, rounds: 100, tile: 8192, buffers: 2}
	for cause, change := range map[string][2]sim.Kernel{
		"single buffer": {rows{blocks: 2, rounds: 100, tile: 8192, buffers: 1}.kernel(), good.kernel()},
		"scalar stalls": {rows{blocks: 2, rounds: 100, tile: 8192, buffers: 2, readsSum: true}.kernel(), good.kernel()},
		"idle cores":    {good.kernel(), rows{blocks: 40, rounds: 5, tile: 8192, buffers: 2}.kernel()},
		"full barrier": {tracetest.ExpTiles{Blocks: 2, Tiles: 100, Buffers: 2, Barrier: true}.Kernel(),
			tracetest.ExpTiles{Blocks: 2, Tiles: 100, Buffers: 2}.Kernel()},
		"uneven cores": {tracetest.ExpTiles{Blocks: 2, Tiles: 50, ExtraTiles: 100, Buffers: 2}.Kernel(),
			tracetest.ExpTiles{Blocks: 2, Tiles: 100, Buffers: 2}.Kernel()},
	} {
		before, after := explained(t, change[0]), explained(t, change[1])
		assert.InEpsilon(t, before.DurationUs-after.DurationUs, gainUs(before, cause), 0.05, "%s\n%s", cause, before)
		assert.Zero(t, gainUs(after, cause), cause)
	}
}

func TestASecondBufferIsNotAdvisedWhereItGainsNothing(t *testing.T) {
	stalled := rows{blocks: 2, rounds: 100, tile: 8192, buffers: 1, readsSum: true}
	single := explained(t, stalled.kernel())
	stalled.buffers = 2
	require.InEpsilon(t, single.DurationUs, explained(t, stalled.kernel()).DurationUs, 0.01)
	assert.NotContains(t, advised(single), "single buffer")
	stalled.readsSum = false
	assert.InEpsilon(t, single.DurationUs-explained(t, stalled.kernel()).DurationUs, gainUs(single, "scalar stalls"), 0.05, "%s", single)
	assert.Contains(t, single.String(), "also needs a second buffer at advice_test.go:")

	full := explained(t, rows{blocks: 2, rounds: 20, tile: 40960, buffers: 1}.kernel())
	assert.Positive(t, cyclesOf(full, "single buffer"))
	assert.NotContains(t, advised(full), "single buffer", "it would overflow")
}

func TestTheL2BypassIsTried(t *testing.T) {
	c, err := simtest.Device(t, "910B3").Chip().With(map[string]string{"l2_bytes": "40MB", "dram_budget_gbps": "400"})
	require.NoError(t, err)
	explain := func(pastL2 bool) *Explanation {
		device, err := sim.NewDevice(c)
		require.NoError(t, err)
		x, large := NewExplainer(nil), func() *tensor.Tensor { return tensor.Must(tensor.Placeholder(tensor.Float16, 1<<24)) }
		result, err := device.Launch(t.Context(), rows{blocks: 32, rounds: 64, tile: 8192, buffers: 2, pastL2: pastL2}.kernel(),
			[]sim.Arg{sim.In("x", large()), sim.Out("y", large())},
			sim.Options{TimingOnly: true, Checks: diag.Checks{Off: true}, Listeners: []sim.Listener{x}})
		require.NoError(t, err)
		return x.Explain(result)
	}
	through, past := explain(false), explain(true)
	assert.InDelta(t, through.DurationUs-past.DurationUs, gainUs(through, "L2 bypass"), 1e-3)
	assert.Contains(t, through.String(), "Read x past L2")
	assert.NotContains(t, advised(past), "L2 bypass")
}

func TestACubeKernelGetsAdvice(t *testing.T) {
	matmul := func(l0Buffers int) *Explanation {
		return explained(t, sim.Kernel{Type: sim.CubeKernel, BlockDim: 20, Main: func(k *Core) {
			const side = 128
			pipe := NewTPipe(k)
			l1 := NewLocalTensor[Half](k, "l1", A1, 0, side*side)
			left, right := NewTQue[Half](pipe, "a", A2, l0Buffers, 2*side*side), NewTQue[Half](pipe, "b", B2, l0Buffers, 2*side*side)
			c := NewLocalTensor[float32](k, "c", CO1, 0, side*side)
			for i := range 200 {
				a, b := left.AllocTensor(), right.AllocTensor()
				LoadData(a, l1, LoadDataParams{RepeatTimes: 64, SrcStride: 1})
				LoadData(b, l1, LoadDataParams{RepeatTimes: 64, SrcStride: 1})
				left.EnQue(a)
				right.EnQue(b)
				a, b = left.DeQue(), right.DeQue()
				Mmad(c, a, b, MmadParams{M: side, N: side, K: side, CmatrixInitVal: i == 0})
				left.FreeTensor(a)
				right.FreeTensor(b)
			}
		}})
	}
	single := matmul(1)
	assert.InEpsilon(t, single.DurationUs-matmul(2).DurationUs, gainUs(single, "single buffer"), 0.05, "%s", single)
}
