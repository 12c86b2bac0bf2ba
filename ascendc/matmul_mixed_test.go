package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// served gives each of two vector cores a Matmul and its half of c.
func (p halfProduct) served(t *testing.T, elements int, calls halfCalls) ([]float64, *sim.Result) {
	t.Helper()
	c := tensor.Must(tensor.New(tensor.Float32, 2*elements))
	result := simtest.Try(t, "910B3", sim.Kernel{Type: sim.MixedKernel, BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		ServeMatmul(NewTPipe(k), GetUserWorkspace[uint8](k), func(service MatmulService) {
			mm := NewMatmulClient[Half, float32](service, p.tiling, p.config)
			mm.SetTensorA(Global[Half](k, "a"), false)
			mm.SetTensorB(Global[Half](k, "b"), false)
			calls(k, mm, Global[float32](k, "c").At(k.GetBlockIdx()*elements))
			mm.End()
		})
	}}, append(p.args(c), sim.InOut("cache", tensor.Must(tensor.New(tensor.Float32, 2*elements))))...)
	return c.Floats(), result
}

func TestMatmulFromAndToUB(t *testing.T) {
	const m, n, depth = 32, 32, 48
	p := newHalfProduct(t, m, n, depth, 16, MatmulConfig{})
	want := p.a.times(p.b).laid(false, 0)
	storeTile := func(k *Core, mm Matmul[Half, float32], ub LocalTensor[float32], c GlobalTensor[float32]) {
		k.SetWaitFlag(MTE3_MTE2)
		mm.GetSequentialTensorC(ub)
		row, column, _, _ := mm.Tile()
		k.SetWaitFlag(V_MTE3)
		DataCopy(c.At(row*n+column), ub, DataCopyParams{BlockCount: 16, BlockLen: 2, DstGap: 2})
	}
	for name, calls := range map[string]halfCalls{
		"all of it": func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
			a, ub := NewLocalTensor[Half](k, "a", VECOUT, 0, m*depth), NewLocalTensor[float32](k, "c", VECIN, 8192, m*n)
			DataCopy(a, Global[Half](k, "a"), m*depth)
			k.SetWaitFlag(MTE2_V)
			for range 2 {
				mm.SetLocalTensorA(a, false)
				mm.IterateAllLocal(ub)
			}
			k.SetWaitFlag(V_MTE3)
			DataCopy(c, ub, m*n)
		},
		"by tiles": func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
			ub := NewLocalTensor[float32](k, "tile", VECIN, 0, 256)
			for mm.Iterate() {
				storeTile(k, mm, ub, c)
			}
		},
		"ahead of the vector core": func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
			ub := NewLocalTensor[float32](k, "tile", VECIN, 0, 256)
			mm.IterateAsync(Global[float32](k, "cache").At(k.GetBlockIdx() * m * n))
			for range 4 {
				storeTile(k, mm, ub, c)
			}
		},
	} {
		got, result := p.served(t, m*n, calls)
		require.Empty(t, result.Diagnostics, name)
		assert.Equal(t, laidOut(m*n, want, want), got, name)
	}
}

func TestMatmulSharedByTwoVectorCores(t *testing.T) {
	const m, n, depth = 16, 16, 64
	p := newHalfProduct(t, m, n, depth, 16, MatmulConfig{})
	want := p.a.times(p.b).laid(false, 0)
	_, apart := p.served(t, m*n, iterateAll)
	assert.EqualValues(t, 2*2*(m+n)*depth, apart.Traffic.ReadBytes)

	p.config.ShareB = true
	got, shared := p.served(t, m*n, iterateAll)
	assert.Equal(t, laidOut(m*n, want, want), got)
	assert.Equal(t, apart.Traffic.ReadBytes/2, shared.Traffic.ReadBytes)

	p.config.ShareA = true
	got, _ = p.served(t, m*n, iterateAll)
	assert.Equal(t, laidOut(m*n, want, nil), got, "there is one product, which is the first core's")

	_, unpaired := p.served(t, m*n, func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
		if k.GetBlockIdx() == 0 {
			mm.IterateAll(c, false)
		}
	})
	require.Len(t, unpaired.Diagnostics, 1)
	assert.Equal(t, diag.Deadlock, unpaired.Diagnostics[0].Kind)
}
