package ascendc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// reduceKernel loads "src", reduces it into a block of zeros, and stores that block to "dst". Auto-sync is off.
func reduceKernel[T Element](workBytes int, reduce func(dst, src, work LocalTensor[T])) sim.Kernel {
	return sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		pipe, in, block := NewTPipe(k), Global[T](k, "src"), 32/SizeOf[T]()
		src := NewTBuf[T](pipe, "src", VECCALC, in.GetSize()*SizeOf[T]()).Get()
		dst, work := NewTBuf[T](pipe, "dst", VECCALC, 32).Get(), NewTBuf[T](pipe, "work", VECCALC, workBytes).Get()
		DataCopy(src, in, src.GetSize())
		Duplicate(dst, 0, block)
		k.PipeBarrier(PIPE_ALL)
		reduce(dst, src, work)
		k.SetWaitFlag(V_MTE3)
		DataCopy(Global[T](k, "dst"), dst, block)
	}}
}

// reduceOn returns the value that a reduction leaves, and the bits of the element after it.
func reduceOn[T Element](t *testing.T, chip string, values []float64,
	reduce func(dst, src, work LocalTensor[T])) (float64, int) {
	t.Helper()
	dtype := tensor.DTypeOf[T]()
	src := tensor.Must(tensor.FromFloats(dtype, values))
	dst := tensor.Must(tensor.New(dtype, 32/dtype.Size()))
	simtest.Launch(t, chip, reduceKernel(8192, reduce), sim.In("src", src), sim.Out("dst", dst))
	index := dst.Bytes()[dtype.Size():]
	return dst.Floats()[0], int(index[0]) | int(index[1])<<8
}

func TestReduceOfAnyLength(t *testing.T) {
	for _, chip := range []string{"910B3", "310P3", "310B1", "910A"} {
		for _, n := range []int{1, 63, 64, 129, 2048, 4097, 8200, 40001} {
			t.Run(fmt.Sprint(chip, "/", n), func(t *testing.T) {
				checkReductions[Half](t, chip, n, true)
				checkReductions[float32](t, chip, n, chip != "910A")
			})
		}
	}
}

func checkReductions[T Element](t *testing.T, chip string, n int, extremes bool) {
	// Small whole numbers keep every partial sum exact. The extremes occur twice, and larger ones lie past the end.
	random, values, want := rand.New(rand.NewPCG(1, uint64(n))), make([]float64, n), 0.0
	for i := range values {
		values[i] = float64(random.IntN(3) - 1)
	}
	for _, v := range []float64{7, -7, 7, -7} {
		values[random.IntN(n)] = v
	}
	for _, v := range values {
		want += v
	}
	largest, smallest := slices.Max(values), slices.Min(values)
	values = append(values, 99, -98)

	sum, _ := reduceOn(t, chip, values, func(dst, src, work LocalTensor[T]) { ReduceSum(dst, src, work, n) })
	assert.Equal(t, want, sum)
	if !extremes {
		return
	}
	got, _ := reduceOn(t, chip, values, func(dst, src, work LocalTensor[T]) { ReduceMax(dst, src, work, n) })
	assert.Equal(t, largest, got)
	got, index := reduceOn(t, chip, values, func(dst, src, work LocalTensor[T]) { ReduceMaxWithIndex(dst, src, work, n) })
	assert.Equal(t, []any{largest, slices.Index(values, largest)}, []any{got, index})
	got, index = reduceOn(t, chip, values, func(dst, src, work LocalTensor[T]) { ReduceMinWithIndex(dst, src, work, n) })
	assert.Equal(t, []any{smallest, slices.Index(values, smallest)}, []any{got, index})
}

func TestReduceStridedBeyond255Repeats(t *testing.T) {
	values := make([]float64, 300*16)
	for i := range values {
		values[i] = float64(i % 16)
	}
	values[280*16+1] = 12
	firstThree := Repeat{Mask: 3, Times: 300, Src0: Stride(1, 2)}
	for _, chip := range []string{"910B3", "310P3", "310B1"} {
		sum, _ := reduceOn(t, chip, values, func(dst, src, work LocalTensor[float32]) { ReduceSum(dst, src, work, firstThree) })
		assert.Equal(t, 300*3+11.0, sum, chip)
		got, index := reduceOn(t, chip, values, func(dst, src, work LocalTensor[float32]) {
			ReduceMaxWithIndex(dst, src, work, firstThree)
		})
		assert.Equal(t, []any{12.0, 280*16 + 1}, []any{got, index}, chip)
	}
}

// Half cannot hold 2049, so ones that come one at a time are lost, and a pair of them is not.
func TestReduceSumAddsRepeatsInTurnOnA2(t *testing.T) {
	values := make([]float64, 4*128)
	values[0], values[2*128], values[3*128] = 2048, 1, 1
	for chip, want := range map[string]float64{"910B3": 2048, "310P3": 2050} {
		sum, _ := reduceOn(t, chip, values, func(dst, src, work LocalTensor[Half]) { ReduceSum(dst, src, work, len(values)) })
		assert.Equal(t, want, sum, chip)
	}
}

func TestReduceIndexNeedsNoValuesToBeTimed(t *testing.T) {
	kernel := reduceKernel(8192, func(dst, src, work LocalTensor[float32]) { ReduceMaxWithIndex(dst, src, work, 5000) })
	src, dst := tensor.Must(tensor.Random(tensor.Float32, 1, -1, 1, 5000)), tensor.Must(tensor.New(tensor.Float32, 8))
	args := []sim.Arg{sim.In("src", src), sim.Out("dst", dst)}
	timed, err := simtest.Device(t, "910B3").Launch(t.Context(), kernel, args, sim.Options{TimingOnly: true})
	require.NoError(t, err)
	assert.Empty(t, timed.Notes)
	assert.Equal(t, simtest.Launch(t, "910B3", kernel, args...).Cycles, timed.Cycles)
}

func TestReduceWithTooLittleWork(t *testing.T) {
	kernel := reduceKernel(32, func(dst, src, work LocalTensor[float32]) { ReduceMax(dst, src, work, 640) })
	src, dst := tensor.Must(tensor.New(tensor.Float32, 640)), tensor.Must(tensor.New(tensor.Float32, 8))
	found := simtest.Try(t, "910B3", kernel, sim.In("src", src), sim.Out("dst", dst)).Diagnostics
	require.Len(t, found, 1)
	assert.Equal(t, diag.TmpTooSmall, found[0].Kind)
	assert.Contains(t, found[0].Message, `needs 96 B of work, and "work" has 32 B`)
}
