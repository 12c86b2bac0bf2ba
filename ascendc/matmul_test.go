package ascendc_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

var cubeChips = []string{"910B3", "310B1", "310P3", "910A"}

// smallIntegers are exact in every type, and so are their sums in any order.
func smallIntegers(t tensor.DType, seed uint64, shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.Must(tensor.Random(tensor.Int8, seed, -2, 3, shape...)).Convert(t))
}

// A matmulCase multiplies into the middle of a larger C, whose other elements must stay as they are.
type matmulCase struct {
	tiling                    TCubeTiling
	transposeA, transposeB    bool
	atomic, oneByOne          bool
	rowsAround, columnsAround int
}

func checkMatmul[U Half | float32](t *testing.T, chip string, c matmulCase) *sim.Result {
	t.Helper()
	m, n, depth := c.tiling.M, c.tiling.N, c.tiling.K
	rowC := n + 2*c.columnsAround
	a, b := smallIntegers(tensor.Float16, 1, m*depth), smallIntegers(tensor.Float16, 2, depth*n)
	out := smallIntegers(tensor.DTypeOf[U](), 3, m+2*c.rowsAround, rowC)
	first := c.rowsAround*rowC + c.columnsAround

	want, x, y := out.Floats(), a.Floats(), b.Floats()
	at := func(v []float64, row, column, rows, columns int, transposed bool) float64 {
		if transposed {
			return v[column*rows+row]
		}
		return v[row*columns+column]
	}
	for i := range m * n {
		sum := &want[first+i/n*rowC+i%n]
		if !c.atomic {
			*sum = 0
		}
		for l := range depth {
			*sum += at(x, i/n, l, m, depth, c.transposeA) * at(y, l, i%n, depth, n, c.transposeB)
		}
	}

	tiling := c.tiling
	tiling.SingleCoreM, tiling.SingleCoreN = m, n
	tiling = GetMatmulTiling(simtest.Device(t, chip).Chip(), tiling, c.transposeA, c.transposeB)
	tiling.UnitFlag = tiling.UnitFlag && c.tiling.UnitFlag
	result := simtest.Launch(t, chip, sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		mm, dst := NewMatmul[Half, U](NewTPipe(k), tiling), Global[U](k, "c").At(first)
		mm.SetOrgShape(m, n, depth, rowC)
		mm.SetTensorA(Global[Half](k, "a"), c.transposeA)
		mm.SetTensorB(Global[Half](k, "b"), c.transposeB)
		for c.oneByOne && mm.Iterate() {
			mm.GetTensorC(dst, c.atomic)
		}
		if !c.oneByOne {
			mm.IterateAll(dst, c.atomic)
		}
		mm.End()
	}}, sim.In("a", a), sim.In("b", b), sim.InOut("c", out))
	got := out.Floats()
	for i := range want {
		require.True(t, want[i] == got[i], "element %d is %v, not %v, with %+v", i, got[i], want[i], tiling)
	}
	return result
}

func TestMatmulAnyShapeAndTiling(t *testing.T) {
	for _, chip := range cubeChips {
		r := rand.New(rand.NewPCG(1, 2))
		size := func() int { return 1 + r.IntN([]int{2, 18, 70, 150}[r.IntN(4)]) }
		heads := func() bool { return r.IntN(2) == 0 }
		for i := range 80 {
			c := matmulCase{transposeA: heads(), transposeB: heads(), oneByOne: heads(), rowsAround: r.IntN(2), columnsAround: 3 * r.IntN(2)}
			c.tiling = TCubeTiling{M: size(), N: size(), K: size(), BaseM: 16 * r.IntN(5), BaseN: 16 * r.IntN(5), BaseK: 16 * r.IntN(4),
				StepKa: r.IntN(4), StepKb: r.IntN(4), DbL0AB: r.IntN(3), DbL0C: r.IntN(3), IterateOrder: IterateOrder(r.IntN(2)), UnitFlag: heads()}
			c.tiling.DepthA1, c.tiling.DepthB1 = c.tiling.StepKa*r.IntN(3), c.tiling.StepKb*r.IntN(3)
			t.Run(fmt.Sprint(chip, "/", i), func(t *testing.T) {
				if c.atomic = i%4 == 1; i%2 == 0 {
					checkMatmul[Half](t, chip, c)
				} else {
					checkMatmul[float32](t, chip, c)
				}
			})
		}
	}
}

func TestMatmulRowsLongerThanAStrideField(t *testing.T) {
	for _, chip := range cubeChips {
		checkMatmul[float32](t, chip, matmulCase{tiling: TCubeTiling{M: 2, N: 3, K: 65537}, transposeB: true})
		checkMatmul[float32](t, chip, matmulCase{tiling: TCubeTiling{M: 1, N: 65544, K: 2}})
	}
}

func TestMatmulKeepsAnOperandThatFitsL1(t *testing.T) {
	tiling := TCubeTiling{M: 32, N: 128, K: 64, BaseM: 32, BaseN: 32, BaseK: 16, StepKa: 2, DepthA1: 4}
	kept := checkMatmul[Half](t, "910B3", matmulCase{tiling: tiling})
	assert.EqualValues(t, 2*(32*64+64*128), kept.Traffic.ReadBytes)

	tiling.DepthA1 = 2
	streamed := checkMatmul[Half](t, "910B3", matmulCase{tiling: tiling})
	assert.EqualValues(t, 2*(4*32*64+64*128), streamed.Traffic.ReadBytes)
}
