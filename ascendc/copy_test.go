package ascendc_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func TestDataCopyRoundsItsCountDown(t *testing.T) {
	out := tensorOf[Half](make([]float64, 32))
	result := simtest.Try(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		ub := NewLocalTensor[Half](k, "ub", VECOUT, 0, 32)
		Duplicate(ub, 1, 32)
		k.SetWaitFlag(V_MTE3)
		DataCopy(Global[Half](k, "out"), ub, 20)
	}}, sim.InOut("out", out))
	assert.Len(t, nonZeroAt(out.Floats()), 16)
	require.Len(t, result.Diagnostics, 1)
	assert.Equal(t, diag.CopyLength, result.Diagnostics[0].Kind)
}

func TestDataCopyGapsRunFromEndToStart(t *testing.T) {
	got := inUB(t, "a2", laidOut(64, counting(1, 64), nil), func(_ *Core, ub LocalTensor[float32]) {
		DataCopy(ub.At(64), ub, DataCopyParams{BlockCount: 2, BlockLen: 3, SrcGap: 1, DstGap: 2})
	})
	assert.Equal(t, slices.Concat(counting(1, 24), make([]float64, 16), counting(33, 24)), got[64:])
}

func TestDataCopyPad(t *testing.T) {
	loaded := func(padding ...DataCopyPadExtParams) []float64 {
		return inUB(t, "a2", counting(1, 64), func(k *Core, ub LocalTensor[Half]) {
			DataCopyPad(ub.At(32), Global[Half](k, "data"), DataCopyExtParams{BlockCount: 2, BlockLen: 20, SrcStride: 4}, padding...)
		})[32:]
	}
	fill := func(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }
	assert.Equal(t, slices.Concat(counting(1, 10), fill(1, 6), counting(13, 10), fill(13, 6)), loaded())
	assert.Equal(t, slices.Concat(fill(-1, 2), counting(1, 10), fill(-1, 6), counting(13, 10), fill(-1, 4)),
		loaded(DataCopyPadExtParams{IsPad: true, LeftPadding: 2, RightPadding: 1, PaddingValue: Float(-1)}))

	out := tensorOf[Half](make([]float64, 9))
	simtest.Launch(t, "310b", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		ub := NewLocalTensor[Half](k, "ub", VECOUT, 0, 48)
		CreateVecIndex(ub, 1, 48)
		k.SetWaitFlag(V_MTE3)
		DataCopyPad(Global[Half](k, "out").At(1), ub, DataCopyExtParams{BlockCount: 2, BlockLen: 6, SrcStride: 1, DstStride: 2})
	}}, sim.InOut("out", out))
	assert.Equal(t, []float64{0, 1, 2, 3, 0, 33, 34, 35, 0}, out.Floats())
}

func atomicStores[T Element](t *testing.T, mode func(*Core), want float64) {
	out, in := tensorOf[T](slices.Repeat([]float64{2}, 32)), tensorOf[T](laidOut(32, []float64{1}, []float64{5}, []float64{3}))
	simtest.Launch(t, "a2", sim.Kernel{BlockDim: 3, Main: func(k *Core) {
		ub := NewLocalTensor[T](k, "ub", VECOUT, 0, 32)
		DataCopy(ub, Global[T](k, "in").At(32*k.GetBlockIdx()), 32)
		k.SetWaitFlag(MTE2_MTE3)
		mode(k)
		DataCopy(Global[T](k, "out"), ub, 32)
		SetAtomicNone(k)
	}}, sim.In("in", in), sim.InOut("out", out))
	assert.Equal(t, want, out.Floats()[0], out.DType())
}

func TestAtomicStores(t *testing.T) {
	atomicStores[float32](t, SetAtomicAdd[float32], 11)
	atomicStores[Half](t, SetAtomicAdd[Half], 11)
	atomicStores[BFloat16](t, SetAtomicAdd[BFloat16], 11)
	atomicStores[int8](t, SetAtomicAdd[int8], 11)
	atomicStores[int32](t, SetAtomicMax[int32], 5)
	atomicStores[float32](t, SetAtomicMin[float32], 1)
}

func TestND2NZPlacesElementsInStrips(t *testing.T) {
	const rows, columns = 3, 20
	out := tensorOf[Half](make([]float64, 1024))
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		l1, gm := NewLocalTensor[Half](k, "l1", A1, 0, 1024), Global[Half](k, "out")
		DataCopy(l1, Global[Half](k, "x"), Nd2NzParams{NdNum: 1, NValue: rows, DValue: columns, SrcDValue: columns, DstNzC0Stride: 32, DstNzNStride: 1})
		k.SetWaitFlag(MTE2_MTE3)
		DataCopy(gm, l1, DataCopyParams{BlockCount: 2, BlockLen: rows, SrcGap: 32 - rows, DstGap: 32 - rows})
	}}, sim.In("x", tensorOf[Half](counting(0, rows*columns))), sim.InOut("out", out))
	got := out.Floats()
	assert.Equal(t, float64(2*columns+17), got[545])
	assert.Equal(t, laidOut(16, counting(16, 4)), got[512:528], "a row's last block is filled with zeros")
}
