package ascendc_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// outOfL0C makes L0C hold 2 rows of the values, and lets the body store them. The output starts as 9s.
func outOfL0C[T, C Element](t *testing.T, row []float64, scales []Scale, body func(k *Core, out GlobalTensor[T], c LocalTensor[C])) []float64 {
	t.Helper()
	n, out := len(row), tensorOf[T](slices.Repeat([]float64{9}, 2*len(row)))
	words := make([]uint64, AlignUp(len(scales)+1, 16))
	for i, s := range scales {
		words[i] = uint64(s)
	}
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		a, b, c := cubeBuffers[Half, C](k)
		InitConstValue(a, 0, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
		InitConstValue(b, 0, InitConstValueParams{RepeatTimes: 1, BlockNum: 16})
		bias, table := inL1[C](k, "row", 0), NewLocalTensor[C](k, "table", C2, 0, 256)
		for first := 0; first < n; first += 256 {
			p := MmadParams{M: 2, N: min(256, n-first), K: 2}
			DataCopy(table, bias.At(first), AlignUp(p.N, 16))
			k.PipeBarrier(PIPE_ALL)
			if tensor.DTypeOf[C]().IsFloat() {
				MmadWithBias(c.At(16*first), a, b, table, p)
			} else {
				MmadWithBias(c.At(16*first), ReinterpretCast[int8](a), ReinterpretCast[int8](b), table, p)
			}
			k.PipeBarrier(PIPE_ALL)
		}
		body(k, Global[T](k, "out"), c)
	}}, sim.In("row", tensorOf[C](laidOut(AlignUp(n, 16), row))), sim.In("scales", tensor.Must(tensor.Of(words))), sim.InOut("out", out))
	return out.Floats()
}

func asRows(n int) FixpipeParams {
	return FixpipeParams{NSize: n, MSize: 2, SrcStride: 16, DstStride: n}
}

func quantised[T, C Element](t *testing.T, scale Scale, relu bool, row ...float64) []float64 {
	t.Helper()
	return outOfL0C(t, row, nil, func(_ *Core, out GlobalTensor[T], c LocalTensor[C]) {
		p := asRows(len(row))
		p.DeqScalar, p.ReluEn = scale, relu
		Fixpipe(out, c, p)
	})[len(row):]
}

func TestFixpipeWithOneScale(t *testing.T) {
	assert.Equal(t, []float64{0, 2, -2, 127, -128}, quantised[int8, int32](t, NewScale(0.5, 0, true), false, 1, 3, -5, 999, -999))
	assert.Equal(t, []float64{10, 0, 255, 7}, quantised[uint8, float32](t, NewScale(2, 10, false), false, 0.25, -20, 200, -1.5))
	assert.Equal(t, []float64{-3, -3, 3}, quantised[int8, float32](t, NewScale(2, -3, true), true, -4, 0, 3), "ReLU comes first")
	assert.Equal(t, []float64{55}, quantised[int8, int32](t, NewScale(1, -200, true), false, 300), "the product saturates at 9 bits")
	assert.Equal(t, []float64{1.5, -250}, quantised[Half, int32](t, NewScale(0.25, 7, true), false, 6, -1000), "half has no offset")
	assert.Equal(t, []float64{100}, quantised[int8, float32](t, NewScale(1+0x1p-11, 0, true), false, 100.49), "the factor has 10 bits of fraction")

	const shiftBy4 = 1<<36 | 3<<32
	assert.Equal(t, []float64{2, -3, 32768}, quantised[Half, int32](t, NewScale(1, 0, true)|shiftBy4, false, 47, -33, 1<<24))
}

func TestFixpipeWithAScaleForEachColumn(t *testing.T) {
	for _, n := range []int{20, 256, 304} { // the last is more than the Fixpipe buffer holds
		row, scales, want := make([]float64, n), make([]Scale, n), make([]float64, n)
		for j := range row {
			factor := float64(j%7+1) / 8
			row[j], scales[j] = float64(j-150), NewScale(float32(factor), j%5, true)
			want[j] = min(max(math.RoundToEven(row[j]*factor)+float64(j%5), -128), 127)
		}
		store := func(p FixpipeParams) []float64 {
			return outOfL0C(t, row, scales, func(k *Core, out GlobalTensor[int8], c LocalTensor[int32]) {
				FixpipeWithScales(out, c, inL1[uint64](k, "scales", 4096), p)
			})
		}
		assert.Equal(t, slices.Repeat(want, 2), store(asRows(n)), n)
		if n%16 == 0 {
			assert.Equal(t, inStrips(want, 32), store(FixpipeParams{NSize: n, MSize: 2, SrcStride: 16, DstStride: 2, NZ: true}), n)
		}
	}
}

// inStrips is two equal rows, in strips of a width.
func inStrips(row []float64, width int) (values []float64) {
	for strip := range slices.Chunk(row, width) {
		values = slices.Concat(values, strip, strip)
	}
	return values
}

func TestFixpipeSplitsChannels(t *testing.T) {
	row := counting(100, 24)
	assert.Equal(t, inStrips(row, 8), outOfL0C(t, row, nil, func(_ *Core, out GlobalTensor[float32], c LocalTensor[float32]) {
		Fixpipe(out, c, FixpipeParams{NSize: 24, MSize: 2, SrcStride: 16, DstStride: 2, NZ: true, ChannelSplit: true})
	}))
}

func TestFixpipeByRegistersThroughAQueue(t *testing.T) {
	scales := []Scale{NewScale(2, 0, true), NewScale(-1, 0, true)}
	got := outOfL0C(t, []float64{3, 4}, scales, func(k *Core, out GlobalTensor[Half], c LocalTensor[int32]) {
		queue := NewTQue[uint64](NewTPipe(k), "fb", C2PIPE2GM, 1, 128)
		fb := queue.AllocTensor()
		DataCopy(fb, inL1[uint64](k, "scales", 4096), 16)
		queue.EnQue(fb)
		SetFixPipeConfig(k, queue.DeQue(), false)
		SetFixpipeNz2ndFlag(k, 1, 0, 0)
		SetFixpipePreQuantFlag(k, NewScale(10, 0, true))
		p := FixpipeParams{NSize: 2, MSize: 1, SrcStride: 16, DstStride: 2}
		DataCopyCO12Dst(out, c, VDEQF16, p)
		DataCopyCO12Dst(out.At(2), c, DEQF16, p)
		queue.FreeTensor(fb)
	})
	assert.Equal(t, []float64{6, -4, 30, 40}, got)
}

func TestClearedUnitFlagsLetTheNextMmadStart(t *testing.T) {
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		a, b, c := cubeBuffers[Half, float32](k)
		for range 2 {
			Mmad(c, a, b, MmadParams{M: 32, N: 32, K: 16, CmatrixInitVal: true, UnitFlag: 3})
			SetFixPipeConfig(k, LocalTensor[uint64]{}, true)
		}
	}})
}

func TestRulesOfQuantising(t *testing.T) {
	store := func(body func(k *Core, out GlobalTensor[int8], c LocalTensor[int32])) sim.Kernel {
		return onCube(func(k *Core) { body(k, GetUserWorkspace[int8](k), placedAt[int32](k, CO1)) })
	}
	withScale := func(scale Scale) sim.Kernel {
		return store(func(_ *Core, out GlobalTensor[int8], c LocalTensor[int32]) {
			Fixpipe(out, c, FixpipeParams{NSize: 16, MSize: 1, DstStride: 16, DeqScalar: scale})
		})
	}
	byRegisters := func(mode QuantMode) sim.Kernel {
		return store(func(_ *Core, out GlobalTensor[int8], c LocalTensor[int32]) { DataCopyCO12Dst(out, c, mode, asRows(16)) })
	}
	requireFault(t, "a2", withScale(0), diag.ZeroField, "DeqScalar is 0")
	requireFault(t, "a2", withScale(2), diag.Parameter, "subnormal")
	requireFault(t, "a2", byRegisters(REQ8), diag.Parameter, "SetFixpipePreQuantFlag")
	requireFault(t, "a2", byRegisters(VREQ8), diag.Parameter, "SetFixPipeConfig")
	requireFault(t, "a2", byRegisters(DEQF16), diag.Parameter, "REQ8 or VREQ8")
	requireFault(t, "a2", fixpipeToGM(0, FixpipeParams{NZ: true, ChannelSplit: true}), diag.Parameter, "splits channels")
}

func TestAScaleThatWasNeverWrittenSpoilsItsColumn(t *testing.T) {
	result := simtest.Try(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		a, b, c := cubeBuffers[int8, int32](k)
		scales := NewLocalTensor[uint32](k, "scales", C1, 0, 32)
		InitConstValue(ReinterpretCast[Half](a), 0, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
		InitConstValue(ReinterpretCast[Half](b), 0, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
		InitConstValue(scales, 0, InitConstValueParams{RepeatTimes: 1, BlockNum: 3})
		k.PipeBarrier(PIPE_ALL)
		Mmad(c, a, b, MmadParams{M: 2, N: 16, K: 2, CmatrixInitVal: true})
		k.SetWaitFlag(M_FIX)
		FixpipeWithScales(Global[int8](k, "out"), c, ReinterpretCast[uint64](scales), asRows(16))
	}}, sim.Out("out", tensorOf[int8](make([]float64, 32))))
	if assert.Len(t, result.Diagnostics, 1) {
		assert.Contains(t, result.Diagnostics[0].Message, `element 12 of "out" depends on "scales"[96,128)`)
	}
}
