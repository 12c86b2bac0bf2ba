package ascendc_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// inFractals lays a matrix out as the cube's A, with rows of so many fractals. Its transpose gives B if byColumns is set.
func inFractals(rows, columns, perBlock int, byColumns bool, at func(row, column int) float64) []float64 {
	down, across := CeilDiv(rows, 16), CeilDiv(columns, perBlock)
	values := make([]float64, down*across*16*perBlock)
	for i := range rows * columns {
		row, column := i/columns, i%columns
		fractal := row/16*across + column/perBlock
		if byColumns {
			fractal = column/perBlock*down + row/16
		}
		values[(fractal*16+row%16)*perBlock+column%perBlock] = at(row, column)
	}
	return values
}

// cubeProduct lets the body fill L0A and L0B from two tensors, and returns their product as rows.
func cubeProduct[T, C Element](t *testing.T, p MmadParams, x, y []float64, body func(k *Core, a, b LocalTensor[T])) []float64 {
	t.Helper()
	out := tensorOf[C](make([]float64, p.M*p.N))
	inputs := tensorOf[T]
	if _, packed := any(*new(T)).(Int4); packed {
		inputs = packedInt4
	}
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		a, b, c := cubeBuffers[T, C](k)
		body(k, a, b)
		k.PipeBarrier(PIPE_ALL)
		p.CmatrixInitVal = true
		Mmad(c, a, b, p)
		k.SetWaitFlag(M_FIX)
		Fixpipe(Global[C](k, "c"), c, FixpipeParams{NSize: p.N, MSize: p.M, SrcStride: AlignUp(p.M, 16), DstStride: p.N})
	}}, sim.In("x", inputs(x)), sim.In("y", inputs(y)), sim.Out("c", out))
	return out.Floats()
}

// inL1 loads all of a tensor, and waits for it.
func inL1[T Element](k *Core, name string, addr int) LocalTensor[T] {
	gm := ReinterpretGlobal[uint8](Global[T](k, name))
	l1 := NewLocalTensor[uint8](k, name, A1, addr, AlignUp(gm.GetSize(), 32))
	DataCopy(l1, gm, l1.GetSize())
	k.PipeBarrier(PIPE_ALL)
	return ReinterpretCast[T](l1)
}

func loadFractals[T Element](dst, src LocalTensor[T]) {
	LoadData(dst, src, LoadDataParams{RepeatTimes: ReinterpretCast[uint8](src).GetSize() / 512, SrcStride: 1})
}

func loadBoth[T Element](k *Core, a, b LocalTensor[T]) {
	loadFractals(a, inL1[T](k, "x", 0))
	loadFractals(b, inL1[T](k, "y", 64<<10))
}

func pairsOf(values []float64) (bytes []float64) {
	for pair := range slices.Chunk(values, 2) {
		bytes = append(bytes, float64(int(pair[0])&15+16*(int(pair[1])&15)))
	}
	return bytes
}

func packedInt4(values []float64) *tensor.Tensor { return tensorOf[uint8](pairsOf(values)) }

func TestCastOfInt4(t *testing.T) {
	halves := laidOut(128, []float64{0.5, 1.5, -2.5, 100, -100, -1, 6.9, 3}, nil, nil)
	got := inUB(t, "a2", halves, func(k *Core, ub LocalTensor[Half]) {
		packed := ReinterpretCast[Int4](ub.At(128))
		Cast(packed, ub, CAST_RINT, 8)
		Cast(ub.At(256), packed, CAST_NONE, 8)
		Cast(ub.At(272), packed, CAST_NONE, Repeat{MaskBits: [2]uint64{0b1100}, Times: 1})
		assert.Equal(t, 0x7e20, ReinterpretCast[uint16](packed).GetValue(0).Int())
		assert.Equal(t, packed.GetSize()-64, packed.At(64).GetSize())
	})
	assert.Equal(t, []float64{0, 2, -2, 7, -8, -1, 7, 3, 0}, got[256:265])
	assert.Equal(t, []float64{0, 0, -2, 7, 0}, got[272:277])
}

func TestCastOfInt4OverSeveralRepeats(t *testing.T) {
	values := make([]float64, 1024)
	for i := range 300 {
		values[i] = float64(i%15 - 8)
	}
	got := inUB(t, "a2", values, func(k *Core, ub LocalTensor[Half]) {
		packed := NewLocalTensor[Int4](k, "packed", VECCALC, 4096, 320) // the rest of which is never written
		Cast(packed, ub, CAST_NONE, 300)
		Cast(ub.At(512), packed, CAST_NONE, 300)
	})
	assert.Equal(t, values[:301], got[512:813])
}

func TestMmadOfInt4(t *testing.T) {
	p := newPaperProduct(20, 64, 70)
	a := inFractals(p.m, p.k, 64, false, func(i, k int) float64 { return p.a[i*p.k+k] })
	b := inFractals(p.n, p.k, 64, true, func(j, k int) float64 { return p.b[k*p.n+j] })
	sizes := MmadParams{M: p.m, N: p.n, K: p.k}
	assert.Equal(t, p.c, cubeProduct[Int4, int32](t, sizes, a, b, loadBoth))

	byRows := append(slices.Clone(p.b), make([]float64, (128-p.k)*p.n)...) // with 64 columns, that is zN
	assert.Equal(t, p.c, cubeProduct[Int4, int32](t, sizes, a, byRows, func(k *Core, a, b LocalTensor[Int4]) {
		loadFractals(a, inL1[Int4](k, "x", 0))
		LoadDataWithTranspose(b, inL1[Int4](k, "y", 64<<10), LoadDataParams{RepeatTimes: 2, SrcStride: 1, DstGap: 3})
	}))
}

func TestLongSumsOfInt8AreExact(t *testing.T) {
	const k = 2001
	random, want := rand.New(rand.NewPCG(1, 2)), 0.0
	x, y := make([]float64, k), make([]float64, k)
	for i := range x {
		x[i], y[i] = float64(127-random.IntN(4)), float64(random.IntN(4)-128)
		want += x[i] * y[i]
	}
	b := inFractals(1, k, 32, true, func(_, i int) float64 { return y[i] })
	assert.Equal(t, []float64{want}, cubeProduct[int8, int32](t, MmadParams{M: 1, N: 1, K: k}, laidOut(2048, x), b, loadBoth))
}

func TestHF32(t *testing.T) {
	const ulp = 0x1p-11
	column := []float64{1 + ulp/2, -1 - ulp/2, 1 + 3*ulp/2, 1 + ulp/4, 2 - ulp/4, 1 + ulp}
	a := inFractals(len(column), 1, 8, false, func(i, _ int) float64 { return column[i] })
	product := func(one float64, set func(k *Core)) []float64 {
		return cubeProduct[float32, float32](t, MmadParams{M: len(column), N: 1, K: 1}, a, laidOut(128, []float64{one}),
			func(k *Core, a, b LocalTensor[float32]) {
				loadBoth(k, a, b)
				SetHF32Mode(k, true)
				set(k)
			})
	}
	assert.Equal(t, []float64{1, -1, 1 + 2*ulp, 1, 2, 1 + ulp}, product(1+ulp/4, SetMMRowMajor))
	assert.Equal(t, []float64{1 + ulp, -1 - ulp, 1 + 2*ulp, 1, 2, 1 + ulp}, product(1, func(k *Core) { SetHF32TransMode(k, true) }))
	assert.Equal(t, column, product(1, func(k *Core) { SetHF32Mode(k, false) }))
}

func TestABiasInHalfWhosePaddingWasNeverWritten(t *testing.T) {
	out := tensorOf[float32](make([]float64, 2*16))
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		a, b, c := cubeBuffers[Half, float32](k)
		l1, table := NewLocalTensor[Half](k, "l1", C1, 0, 32), NewLocalTensor[float32](k, "table", C2, 0, 32)
		DataCopy(l1, Global[Half](k, "bias"), 16)
		k.SetWaitFlag(MTE2_MTE1)
		DataCopyBias(table, l1, DataCopyParams{BlockCount: 1, BlockLen: 1})
		InitConstValue(a, 2, InitConstValueParams{RepeatTimes: 1, BlockNum: 1})
		InitConstValue(b, 3, InitConstValueParams{RepeatTimes: 1, BlockNum: 2})
		k.SetWaitFlag(MTE1_M)
		MmadWithBias(c, a, b, table, MmadParams{M: 2, N: 32, K: 5})
		k.SetWaitFlag(M_FIX)
		Fixpipe(Global[float32](k, "c"), c, FixpipeParams{NSize: 16, MSize: 2, SrcStride: 16, DstStride: 16})
	}}, sim.In("bias", tensorOf[Half](counting(100, 16))), sim.Out("c", out))
	assert.Equal(t, slices.Repeat(counting(130, 16), 2), out.Floats())
}

func TestRulesOfTheCubesTypes(t *testing.T) {
	onVector := func(body func(k *Core)) sim.Kernel { return sim.Kernel{Main: body} }
	requireFault(t, "a2", onVector(func(k *Core) {
		Cast(placedAt[Int4](k, VECOUT), NewLocalTensor[Half](k, "x", VECIN, 64<<10, 16), CAST_RINT, 7)
	}), diag.Parameter, "whole bytes")
	requireFault(t, "a2", onVector(func(k *Core) { placedAt[Int4](k, VECIN).At(3) }), diag.Misaligned, "inside a byte")
	requireFault(t, "a2", onCube(func(k *Core) {
		Mmad(placedAt[int32](k, CO1), placedAt[Int4](k, A2), placedAt[Int4](k, B2), MmadParams{M: 16, N: 16, K: 63})
	}), diag.Parameter, "must be even")
	requireFault(t, "a2", onCube(func(k *Core) {
		LoadDataWithTranspose(placedAt[Int4](k, A2), placedAt[Int4](k, A1), LoadDataParams{RepeatTimes: 1})
	}), diag.Parameter, "only into L0B")
	requireFault(t, "310p", onVector(func(k *Core) { SetHF32Mode(k, true) }), diag.Parameter, "HF32")

	_, err := tensor.New(tensor.Int4, 2)
	assert.ErrorContains(t, err, "pack two")
}
