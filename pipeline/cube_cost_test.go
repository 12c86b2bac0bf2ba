package pipeline_test

import (
	"testing"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

func onOneCube(t *testing.T, body func(k *Core)) outcome {
	return experiment{kind: sim.CubeKernel}.run(t, func(k *Core, _ GlobalTensor[uint8]) { body(k) })
}

func wholeL0[T Element](k *Core, position TPosition) LocalTensor[T] {
	return ReinterpretCast[T](NewLocalTensor[uint8](k, position.String(), position, 0, 64*kb))
}

// The cycles of a fractal are those of the manual's table.
func TestLoadsIn3D(t *testing.T) {
	for _, c := range []struct{ width, stride, toA, toB int }{
		{64, 1, 2, 4}, {4, 1, 6, 8}, {1, 1, 16, 18}, {64, 2, 4, 6}, {16, 2, 6, 8}, {128, 8, 16, 18}, {96, 3, 16, 18},
	} {
		for to, cycles := range map[TPosition]int{A2: c.toA, B2: c.toB} {
			o := onOneCube(t, func(k *Core) {
				SetFmatrix(k, Fmatrix{L1H: 32, L1W: c.width})
				LoadData3D(wholeL0[Half](k, to), NewLocalTensor[Half](k, "l1", A1, 0, 200*kb), LoadData3DParams{
					ChannelSize: 48, MExtension: 32, KExtension: 48,
					Filter: Filter{W: 1, H: 1, StrideW: c.stride, StrideH: 1, DilationW: 1, DilationH: 1},
				})
			})
			costs(t, o.nth(isa.LoadData3D, 0, 0), pipeline.CopyRate, float64(6*cycles))
		}
	}
}

func mmadTakes[T, C Element](t *testing.T, hf32 bool, cycles float64) {
	t.Helper()
	o := onOneCube(t, func(k *Core) {
		SetHF32Mode(k, hf32)
		Mmad(wholeL0[C](k, CO1), wholeL0[T](k, A2), wholeL0[T](k, B2), MmadParams{M: 32, N: 32, K: 128, CmatrixInitVal: true})
	})
	costs(t, o.nth(isa.Mmad, 0, 0), pipeline.Arithmetic, cycles)
}

func TestMmadByType(t *testing.T) {
	mmadTakes[Int4, int32](t, false, 8)
	mmadTakes[int8, int32](t, false, 16)
	mmadTakes[Half, float32](t, true, 32)
	mmadTakes[float32, float32](t, true, 64)
	mmadTakes[float32, float32](t, false, 128)
}

func TestALoadFromL1IsSlowerBesideACopyIntoIt(t *testing.T) {
	o := experiment{kind: sim.CubeKernel, set: "l1_shared_factor=1.5"}.run(t, func(k *Core, gm GlobalTensor[uint8]) {
		l1 := NewLocalTensor[Half](k, "l1", A1, 0, 64*kb)
		load := func() { // 32 cycles
			LoadData(NewLocalTensor[Half](k, "a", A2, 0, 4*kb), l1, LoadDataParams{RepeatTimes: 16, SrcStride: 1})
		}
		fill := func() { // 48 cycles
			DataCopy(l1.At(32*kb), ReinterpretGlobal[Half](gm), 6*kb)
			k.SetFlag(MTE2_MTE1, 0)
		}
		fill()
		k.WaitFlag(MTE2_MTE1, 0)
		load()
		fill()
		load()
		load()
		load()
		k.WaitFlag(MTE2_MTE1, 0)
	})
	for i, cycles := range []float64{32, 32 + 16, 32 + 8, 32} {
		costs(t, o.nth(isa.LoadData, 0, i), pipeline.CopyRate, cycles)
	}
}
