package ascendc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A plainMatrix is small integers, by row and column.
type plainMatrix [][]float64

func randomMatrix(r *rand.Rand, rows, columns int) plainMatrix {
	m := make(plainMatrix, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], float64(r.IntN(5)-2))
		}
	}
	return m
}

func (m plainMatrix) times(other plainMatrix) plainMatrix {
	product := make(plainMatrix, len(m))
	for i := range m {
		product[i] = make([]float64, len(other[0]))
		for l, x := range m[i] {
			for j, y := range other[l] {
				product[i][j] += x * y
			}
		}
	}
	return product
}

// laid is the matrix in rows or, if strip is above 0, in strips that wide and padded to 16 rows.
func (m plainMatrix) laid(transposed bool, strip int) []float64 {
	rows, columns := len(m), len(m[0])
	if transposed {
		rows, columns = columns, rows
	}
	if strip == 0 {
		strip = columns
	} else {
		rows = AlignUp(rows, 16)
	}
	values := make([]float64, rows*AlignUp(columns, strip))
	for i := range m {
		for j, v := range m[i] {
			row, column := i, j
			if transposed {
				row, column = j, i
			}
			values[column/strip*strip*rows+row*strip+column%strip] = v
		}
	}
	return values
}

// operandOf packs two of Int4 into a byte.
func operandOf[T MatmulIn](values []float64) *tensor.Tensor {
	if tensor.DTypeOf[T]() != tensor.Int4 {
		return tensorOf[T](values)
	}
	bytes := make([]float64, len(values)/2)
	for i := range bytes {
		bytes[i] = float64(int(values[2*i+1])<<4 | int(values[2*i])&15)
	}
	return tensorOf[int8](bytes)
}

func cubeKernel(main func(*Core)) sim.Kernel {
	return sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, NoAutoSync: true, Main: main}
}

func wholeTiling(t *testing.T, given TCubeTiling, layout MatmulLayout) TCubeTiling {
	t.Helper()
	given.SingleCoreM, given.SingleCoreN = given.M, given.N
	return GetMatmulTiling(simtest.Device(t, "910B3").Chip(), given, layout)
}

// checkAnyMatmul draws a shape, a tiling, formats, a bias and scales. S is the type of the sums.
func checkAnyMatmul[T MatmulIn, S float32 | int32, U MatmulOut](t *testing.T, seed uint64) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 16))
	heads := func() bool { return r.IntN(2) == 0 }
	in, out := tensor.DTypeOf[T](), tensor.DTypeOf[U]()
	block := in.Elements(BlockBytes)
	square := max(16, block)
	layout := MatmulLayout{TransposeA: heads() && in != tensor.Int4, TransposeB: heads(), DType: in, HasBias: heads()}
	scaled := out == tensor.Int8 || out == tensor.Float16 && !in.IsFloat()
	layout.HasScales = scaled && heads()
	config := MatmulConfig{FormatA: CubeFormat(r.IntN(2)), FormatB: CubeFormat(r.IntN(2)), ReorderK: heads(),
		AInL1: r.IntN(5) == 0, BInL1: r.IntN(5) == 0}
	size := func() int { return AlignUp(1+r.IntN([]int{20, 100, 200}[r.IntN(3)]), 8/min(in.Bits(), 8)) }
	m, n, depth := size(), size(), size()
	stripC := 0
	if r.IntN(3) == 0 {
		config.FormatC, config.ChannelSplit, layout.CIsInt8NZ = FORMAT_NZ, out == tensor.Float32 && heads(), out == tensor.Int8
		m, n, stripC = AlignUp(m, 16), AlignUp(n, 32), max(16, out.Elements(BlockBytes))
	}
	if config.ChannelSplit {
		stripC = 8
	}
	if config.AInL1 || config.BInL1 {
		config.FormatA, config.FormatB, depth = FORMAT_NZ, FORMAT_NZ, AlignUp(depth, square)
	}
	given := TCubeTiling{M: m, N: n, K: depth, BaseM: square * r.IntN(3), BaseN: square * r.IntN(3), BaseK: block * r.IntN(4),
		StepKa: r.IntN(4), StepKb: r.IntN(4), StepM: r.IntN(3), StepN: r.IntN(3), DbL0AB: r.IntN(3),
		IterateOrder: IterateOrder(r.IntN(2))}
	if layout.CIsInt8NZ {
		given.BaseN = 0
	} else if config.FormatB == FORMAT_ND && heads() {
		given.BaseN = 48
	}
	tiling := wholeTiling(t, given, layout)
	tiling.UnitFlag = heads()

	a, b, bias := randomMatrix(r, m, depth), randomMatrix(r, depth, n), randomMatrix(r, 1, n)[0]
	want, scales := a.times(b), make([]uint64, n)
	for j := range n {
		factor := 0.5
		if layout.HasScales {
			factor = []float64{0.25, 1, -2}[j%3]
		}
		scales[j] = uint64(NewScale(float32(factor), 0, true))
		for i := range m {
			if layout.HasBias {
				want[i][j] += bias[j]
			}
			if scaled {
				want[i][j] *= factor
			}
			if out == tensor.Int8 {
				want[i][j] = min(max(math.RoundToEven(want[i][j]), -128), 127)
			}
		}
	}

	c, oneByOne := tensor.Must(tensor.New(out, m*n)), heads()
	simtest.Launch(t, "910B3", cubeKernel(func(k *Core) {
		pipe := NewTPipe(k)
		mm := NewMatmulWith[T, U](pipe, tiling, config)
		inL1 := func(name string) LocalTensor[T] {
			gm := Global[T](k, name)
			l1 := ReinterpretCast[T](NewTBuf[int8](pipe, name, A1, in.Bytes(gm.GetSize())).Get())
			DataCopy(ReinterpretCast[int8](l1), ReinterpretGlobal[int8](gm), in.Bytes(gm.GetSize()))
			k.SetWaitFlag(MTE2_MTE1)
			return l1
		}
		mm.SetTensorA(Global[T](k, "a"), layout.TransposeA)
		mm.SetTensorB(Global[T](k, "b"), layout.TransposeB)
		if layout.HasBias {
			mm.SetBias(Global[S](k, "bias"))
		}
		mm.SetQuantScalar(Scale(scales[0]))
		if layout.HasScales {
			mm.SetQuantVector(Global[uint64](k, "scales"))
		}
		if config.AInL1 {
			mm.SetLocalTensorA(inL1("a"), layout.TransposeA)
		}
		if config.BInL1 {
			mm.SetLocalTensorB(inL1("b"), layout.TransposeB)
		}
		for oneByOne && mm.Iterate() {
			mm.GetTensorC(Global[U](k, "c"), false)
		}
		if !oneByOne {
			mm.IterateAll(Global[U](k, "c"), false)
		}
		mm.End()
	}), sim.In("a", operandOf[T](a.laid(layout.TransposeA, block*int(config.FormatA)))),
		sim.In("b", operandOf[T](b.laid(layout.TransposeB, block*int(config.FormatB)))),
		sim.In("bias", tensorOf[S](bias)), sim.In("scales", tensor.Must(tensor.Of(scales))), sim.Out("c", c))
	got := c.Floats()
	for i, v := range tensorOf[U](want.laid(false, stripC)).Floats() {
		require.True(t, v == got[i], "element %d is %v, not %v, with\n%+v\n%+v\n%+v", i, got[i], v, tiling, config, layout)
	}
}

func TestMatmulOfEveryTypeAndFormat(t *testing.T) {
	for name, check := range map[string]func(*testing.T, uint64){
		"half to float":    checkAnyMatmul[Half, float32, float32],
		"bfloat16 to int8": checkAnyMatmul[BFloat16, float32, int8],
		"float to float":   checkAnyMatmul[float32, float32, float32],
		"int8 to int32":    checkAnyMatmul[int8, int32, int32],
		"int8 to half":     checkAnyMatmul[int8, int32, Half],
		"int8 to int8":     checkAnyMatmul[int8, int32, int8],
		"int4 to int32":    checkAnyMatmul[Int4, int32, int32],
	} {
		for seed := range uint64(30) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) { check(t, seed) })
		}
	}
}
