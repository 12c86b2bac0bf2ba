package ascendc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

// A paperProduct is a product of small whole numbers, which every type holds exactly.
type paperProduct struct {
	m, n, k int
	a, b, c []float64
}

func newPaperProduct(m, n, k int) paperProduct {
	random := rand.New(rand.NewPCG(uint64(m), uint64(n*k)))
	p := paperProduct{m, n, k, make([]float64, m*k), make([]float64, k*n), make([]float64, m*n)}
	for _, list := range [][]float64{p.a, p.b} {
		for i := range list {
			list[i] = float64(random.IntN(7) - 3)
		}
	}
	for i := range p.c {
		for step := range k {
			p.c[i] += p.a[i/n*k+step] * p.b[step*n+i%n]
		}
	}
	return p
}

func flipped(values []float64, rows, columns int) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i%columns*rows+i/columns] = v
	}
	return out
}

func loadNZ[T Element](k *Core, name string, addr, rows, columns int) LocalTensor[T] {
	l1 := NewLocalTensor[T](k, name, A1, addr, 32<<10/SizeOf[T]())
	DataCopy(l1, Global[T](k, name), Nd2NzParams{NdNum: 1, NValue: rows, DValue: columns, SrcDValue: columns,
		DstNzC0Stride: AlignUp(rows, 16), DstNzNStride: 1})
	return l1
}

func cubeBuffers[T, C Element](k *Core) (a, b LocalTensor[T], c LocalTensor[C]) {
	n := 32 << 10 / SizeOf[T]()
	return NewLocalTensor[T](k, "l0a", A2, 0, n), NewLocalTensor[T](k, "l0b", B2, 0, n), NewLocalTensor[C](k, "l0c", CO1, 0, 8<<10)
}

// multiply follows the vendor's four recipes for loading L0 from zN.
func multiply[T, C Element](t *testing.T, chip string, p paperProduct, transposeA, transposeB bool) {
	fractal := 512 / SizeOf[T]()
	m1, n1, k1 := CeilDiv(p.m, 16), CeilDiv(p.n, 16), CeilDiv(p.k*SizeOf[T](), 32)
	a, b, out := p.a, p.b, tensorOf[C](make([]float64, p.m*p.n))
	if transposeA {
		a = flipped(a, p.m, p.k)
	}
	if transposeB {
		b = flipped(b, p.k, p.n)
	}
	simtest.Launch(t, chip, sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		l0a, l0b, l0c := cubeBuffers[T, C](k)
		if transposeA {
			l1 := loadNZ[T](k, "a", 0, p.k, p.m)
			k.SetWaitFlag(MTE2_MTE1)
			LoadData(l0a, l1, LoadDataParams{RepeatTimes: m1 * k1, SrcStride: 1, IfTranspose: true})
		} else {
			l1 := loadNZ[T](k, "a", 0, p.m, p.k)
			k.SetWaitFlag(MTE2_MTE1)
			for i := range m1 {
				LoadData(l0a.At(i*k1*fractal), l1, LoadDataParams{StartIndex: i, RepeatTimes: k1, SrcStride: m1})
			}
		}
		if transposeB {
			l1 := loadNZ[T](k, "b", 32<<10, p.n, p.k)
			k.SetWaitFlag(MTE2_MTE1)
			LoadData(l0b, l1, LoadDataParams{RepeatTimes: k1 * n1, SrcStride: 1})
		} else {
			l1 := loadNZ[T](k, "b", 32<<10, p.k, p.n)
			k.SetWaitFlag(MTE2_MTE1)
			for i := range k1 {
				LoadData(l0b.At(i*n1*fractal), l1, LoadDataParams{StartIndex: i, RepeatTimes: n1, SrcStride: k1, IfTranspose: true})
			}
		}
		k.SetWaitFlag(MTE1_M)
		Mmad(l0c, l0a, l0b, MmadParams{M: p.m, N: p.n, K: p.k, CmatrixInitVal: true})
		k.SetWaitFlag(M_FIX)
		Fixpipe(Global[C](k, "c"), l0c, FixpipeParams{NSize: p.n, MSize: p.m, SrcStride: 16 * m1, DstStride: p.n})
	}}, sim.In("a", tensorOf[T](a)), sim.In("b", tensorOf[T](b)), sim.Out("c", out))
	assert.Equal(t, p.c, out.Floats(), fmt.Sprint(out.DType(), transposeA, transposeB))
}

func TestMmadOfRaggedMatrices(t *testing.T) {
	p := newPaperProduct(30, 40, 70)
	for i := range 4 {
		multiply[Half, float32](t, "a2", p, i&1 == 1, i&2 == 2)
	}
	multiply[BFloat16, float32](t, "310b", p, true, false)
	multiply[float32, float32](t, "a2", p, false, true)
	multiply[int8, int32](t, "a2", p, false, true)
}

// packed lays a matrix of 32 columns out by the vendor's formula for an element's offset.
func packed(values []float64, offset func(row, column int) int) []float64 {
	const columns = 32
	out := make([]float64, 2048)
	for i, v := range values {
		out[offset(i/columns, i%columns)] = v
	}
	return out
}

func zZ(m, k int) int { return (m/16*2+k/16)*256 + m%16*16 + k%16 }
func nZ(k, n int) int { return (k/16*2+n/16)*256 + n%16*16 + k%16 }
func zN(m, n int) int { return n/16*512 + m*16 + n%16 }

// fromPacked runs the body with a 32 x 32 A and B that come straight from GM into L0.
func fromPacked[O Element](t *testing.T, chip string, a, b []float64, body func(k *Core, a, b LocalTensor[Half], out GlobalTensor[O])) []float64 {
	out := tensorOf[O](make([]float64, 1024))
	simtest.Launch(t, chip, sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		l0a, l0b, _ := cubeBuffers[Half, float32](k)
		LoadData(l0a, Global[Half](k, "a"), LoadDataParams{RepeatTimes: 4, SrcStride: 1})
		LoadData(l0b, Global[Half](k, "b"), LoadDataParams{RepeatTimes: 4, SrcStride: 1})
		k.SetWaitFlag(MTE2_M)
		body(k, l0a, l0b, Global[O](k, "c"))
	}}, sim.In("a", tensorOf[Half](a)), sim.In("b", tensorOf[Half](b)), sim.In("bias", tensorOf[float32](counting(0, 32))), sim.InOut("c", out))
	return out.Floats()
}

func TestCubeLayoutsAndResults(t *testing.T) {
	assert.Equal(t, []int{530, 545, 274}, []int{zZ(17, 2), nZ(17, 2), zN(17, 2)}, "the vendor's examples")
	p := newPaperProduct(32, 32, 32)
	a, b := packed(p.a, zZ), packed(p.b, nZ)
	whole, rows := MmadParams{M: 32, N: 32, K: 32, CmatrixInitVal: true}, FixpipeParams{NSize: 32, MSize: 32, SrcStride: 32, DstStride: 32}
	expect := func(f func(i int, c float64) float64) (want []float64) {
		for i, c := range p.c {
			want = append(want, f(i, c))
		}
		return want
	}
	l0c := func(k *Core) LocalTensor[float32] { return NewLocalTensor[float32](k, "l0c", CO1, 0, 1024) }

	t.Run("NZ out, with ReLU, as half", func(t *testing.T) {
		got := fromPacked(t, "a2", a, b, func(k *Core, a, b LocalTensor[Half], out GlobalTensor[Half]) {
			Mmad(l0c(k), a, b, whole)
			k.SetWaitFlag(M_FIX)
			Fixpipe(out, l0c(k), FixpipeParams{NSize: 32, MSize: 32, SrcStride: 32, DstStride: 32, NZ: true, ReluEn: true})
		})
		assert.Equal(t, packed(expect(func(_ int, c float64) float64 { return max(c, 0) }), zN)[:1024], got)
	})
	t.Run("unit flag, accumulation and atomic add", func(t *testing.T) {
		got := fromPacked(t, "a2", a, b, func(k *Core, a, b LocalTensor[Half], out GlobalTensor[float32]) {
			SetAtomicAdd[float32](k)
			for range 2 {
				Mmad(l0c(k), a, b, MmadParams{M: 32, N: 32, K: 32, CmatrixInitVal: true, UnitFlag: 2})
				k.PipeBarrier(PIPE_M)
				Mmad(l0c(k), a, b, MmadParams{M: 32, N: 32, K: 32, UnitFlag: 3})
				Fixpipe(out, l0c(k), FixpipeParams{NSize: 32, MSize: 32, SrcStride: 32, DstStride: 32, UnitFlag: 3})
			}
			SetAtomicNone(k)
		})
		assert.Equal(t, expect(func(_ int, c float64) float64 { return 4 * c }), got)
	})
	t.Run("bias", func(t *testing.T) {
		got := fromPacked(t, "a2", a, b, func(k *Core, a, b LocalTensor[Half], out GlobalTensor[float32]) {
			l1, table := NewLocalTensor[float32](k, "l1", C1, 0, 32), NewLocalTensor[float32](k, "table", C2, 0, 32)
			DataCopy(l1, Global[float32](k, "bias"), 32)
			k.SetWaitFlag(MTE2_MTE1)
			DataCopy(table, l1, 32)
			k.SetWaitFlag(MTE1_M)
			MmadWithBias(l0c(k), a, b, table, MmadParams{M: 32, N: 32, K: 32})
			k.SetWaitFlag(M_FIX)
			Fixpipe(out, l0c(k), rows)
		})
		assert.Equal(t, expect(func(i int, c float64) float64 { return c + float64(i%32) }), got)
	})
	t.Run("one row is read as a plain vector", func(t *testing.T) {
		got := fromPacked(t, "a2", laidOut(1024, p.a[:32]), b, func(k *Core, a, b LocalTensor[Half], out GlobalTensor[float32]) {
			Mmad(l0c(k), a, b, MmadParams{M: 1, N: 32, K: 32, CmatrixInitVal: true})
			k.SetWaitFlag(M_FIX)
			Fixpipe(out, l0c(k), FixpipeParams{NSize: 32, MSize: 1, SrcStride: 16, DstStride: 32})
		})
		assert.Equal(t, p.c[:32], got[:32])
	})
	for _, chip := range []string{"310p", "910"} {
		t.Run("through UB on "+chip, func(t *testing.T) {
			got := fromPacked(t, chip, a, b, func(k *Core, a, b LocalTensor[Half], out GlobalTensor[float32]) {
				ub := NewLocalTensor[float32](k, "ub", CO2, 0, 1024)
				Mmad(l0c(k), a, b, whole)
				k.SetWaitFlag(M_V)
				DataCopyMatrix(ub, l0c(k), DataCopyParams{BlockCount: 1, BlockLen: 4}, false)
				k.SetWaitFlag(V_MTE3)
				for strip := range 2 {
					DataCopy(out.At(16*strip), ub.At(512*strip), DataCopyParams{BlockCount: 32, BlockLen: 2, DstGap: (32 - 16) / 8})
				}
			})
			assert.Equal(t, p.c, got)
		})
	}
}

// B is stored K x N, which only a transposing load turns into nZ. One square of it is one or two fractals each way.
func transposingLoad[T, C Element](t *testing.T) {
	side := max(16, 32/SizeOf[T]())
	p := newPaperProduct(16, side, side)
	out := tensorOf[C](make([]float64, len(p.c)))
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: func(k *Core) {
		l0a, l0b, l0c := cubeBuffers[T, C](k)
		a, b := loadNZ[T](k, "a", 0, p.m, p.k), loadNZ[T](k, "b", 32<<10, p.k, p.n)
		k.SetWaitFlag(MTE2_MTE1)
		LoadData(l0a, a, LoadDataParams{RepeatTimes: side * SizeOf[T]() / 32, SrcStride: 1})
		LoadDataWithTranspose(l0b, b, LoadDataParams{RepeatTimes: 1})
		k.SetWaitFlag(MTE1_M)
		Mmad(l0c, l0a, l0b, MmadParams{M: p.m, N: p.n, K: p.k, CmatrixInitVal: true})
		k.SetWaitFlag(M_FIX)
		Fixpipe(Global[C](k, "c"), l0c, FixpipeParams{NSize: p.n, MSize: p.m, SrcStride: 16, DstStride: p.n})
	}}, sim.In("a", tensorOf[T](p.a)), sim.In("b", tensorOf[T](p.b)), sim.Out("c", out))
	assert.Equal(t, p.c, out.Floats())
}

func TestLoadDataWithTranspose(t *testing.T) {
	transposingLoad[int8, int32](t)
	transposingLoad[Half, float32](t)
	transposingLoad[float32, float32](t)
}
