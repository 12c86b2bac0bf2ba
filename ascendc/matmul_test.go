package ascendc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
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
	tiling = GetMatmulTiling(simtest.Device(t, chip).Chip(), tiling,
		MatmulLayout{TransposeA: c.transposeA, TransposeB: c.transposeB})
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
			c := matmulCase{transposeA: heads(), transposeB: heads(), oneByOne: heads(), rowsAround: r.IntN(2),
				columnsAround: 3 * r.IntN(2)}
			c.tiling = TCubeTiling{M: size(), N: size(), K: size(), BaseM: 16 * r.IntN(5), BaseN: 16 * r.IntN(5),
				BaseK:  16 * r.IntN(4),
				StepKa: r.IntN(4), StepKb: r.IntN(4), DbL0AB: r.IntN(3), DbL0C: r.IntN(3),
				IterateOrder: IterateOrder(r.IntN(2)), UnitFlag: heads()}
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

// launchMatmul gives a test's calls a Matmul of 256 x 512 x 4096, whose A and B are set and all ones.
func launchMatmul(t *testing.T, tiling TCubeTiling,
	calls func(Matmul[Half, float32], GlobalTensor[float32])) (*sim.Result, []float64) {
	t.Helper()
	tiling.M, tiling.N, tiling.K, tiling.SingleCoreM, tiling.SingleCoreN, tiling.SingleCoreK = 256, 512, 4096, 256, 512, 4096
	ones := tensor.Must(tensor.Of(slices.Repeat([]Half{tensor.NewF16(1)}, 512*4096)))
	out := tensor.Must(tensor.New(tensor.Float32, 256, 512))
	return simtest.Try(t, "910B1", sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		mm := NewMatmul[Half, float32](NewTPipe(k), tiling)
		mm.SetTensorA(Global[Half](k, "ones"), false)
		mm.SetTensorB(Global[Half](k, "ones"), true)
		calls(mm, Global[float32](k, "c"))
		mm.End()
	}}, sim.In("ones", ones), sim.InOut("c", out)), out.Floats()
}

func steppedTiling(buffers, stepKa, stepKb int) TCubeTiling {
	return TCubeTiling{BaseM: 128, BaseN: 256, BaseK: 64, StepKa: stepKa, StepKb: stepKb,
		DepthA1: buffers * stepKa, DepthB1: buffers * stepKb, DbL0AB: 2, DbL0C: 1}
}

func TestMatmulTilingsRankAsOnTheChip(t *testing.T) {
	constant := steppedTiling(2, 4, 4)
	constant.Constant = true
	unitFlag := constant
	unitFlag.UnitFlag = true
	var results []*sim.Result
	for _, tiling := range []TCubeTiling{steppedTiling(1, 1, 1), steppedTiling(2, 4, 4), constant, unitFlag} {
		r, _ := launchMatmul(t, tiling, func(mm Matmul[Half, float32], c GlobalTensor[float32]) { mm.IterateAll(c, false) })
		require.Empty(t, r.Diagnostics)
		results = append(results, r)
	}
	assert.Less(t, results[1].Cycles, results[0].Cycles*2/3)
	assert.Less(t, results[1].Pipes["scalar"].BusyUs, results[0].Pipes["scalar"].BusyUs)
	assert.Less(t, results[2].Pipes["scalar"].BusyUs, results[1].Pipes["scalar"].BusyUs)
	assert.Less(t, results[3].Cycles, results[2].Cycles)
}

func TestMatmulIterationCanBeBrokenOff(t *testing.T) {
	result, c := launchMatmul(t, steppedTiling(2, 2, 2), func(mm Matmul[Half, float32], c GlobalTensor[float32]) {
		for range 2 {
			assert.True(t, mm.Iterate())
			mm.GetTensorC(c, true)
		}
		row, column, m, n := mm.Tile()
		assert.Equal(t, [...]int{128, 0, 128, 256}, [...]int{row, column, m, n})
		mm.SetTail(1, -1, 5)
		mm.IterateAll(c, true)
	})
	assert.Empty(t, result.Diagnostics)
	assert.Equal(t, []float64{4096 + 5, 5, 4096, 0}, []float64{c[0], c[511], c[255*512], c[255*512+511]})
}

func TestMatmulMisuse(t *testing.T) {
	type mm = Matmul[Half, float32]
	type gm = GlobalTensor[float32]
	good, uneven := steppedTiling(2, 2, 2), steppedTiling(2, 2, 2)
	uneven.DepthA1 = 3
	for _, c := range []struct {
		tiling TCubeTiling
		calls  func(mm, gm)
		says   string
	}{
		{TCubeTiling{}, nil, "BaseM is 0"},
		{uneven, nil, "DepthA1 is 3"},
		{steppedTiling(2, 8, 8), nil, "Matmul B1"},
		{good, func(mm mm, c gm) { mm.GetTensorC(c, false) }, "no tile to take"},
		{good, func(mm mm, _ gm) { _, _ = mm.Iterate(), mm.Iterate() }, "still in L0C"},
		{good, func(mm mm, _ gm) { mm.SetSingleShape(1, 0, 1) }, "N = 0"},
		{good, func(mm mm, _ gm) { mm.SetOrgShape(1, 1, -4, 1) }, "-4"},
		{good, func(mm mm, c gm) { mm.SetTensorA(GlobalTensor[Half]{}, false); mm.IterateAll(c, false) }, "not set"},
	} {
		result, _ := launchMatmul(t, c.tiling, c.calls)
		require.Len(t, result.Diagnostics, 1, c.says)
		assert.Contains(t, result.Diagnostics[0].Message, c.says)
	}
}

func TestGetMatmulTiling(t *testing.T) {
	a2 := simtest.Device(t, "910B1").Chip()
	large := GetMatmulTiling(a2, TCubeTiling{M: 12288, N: 8192, K: 8192}, MatmulLayout{TransposeB: true})
	assert.Equal(t, [...]int{128, 256, 64, 24}, [...]int{large.BaseM, large.BaseN, large.BaseK, large.UsedCoreNum},
		"the vendor's choice")

	skinny := GetMatmulTiling(a2, TCubeTiling{M: 1, N: 384, K: 8192}, MatmulLayout{TransposeB: true})
	assert.Equal(t, [...]int{16, 16, 512, 24}, [...]int{skinny.BaseM, skinny.BaseN, skinny.BaseK, skinny.UsedCoreNum})

	given := GetMatmulTiling(a2, TCubeTiling{M: 512, N: 512, K: 512, BaseM: 512, BaseN: 512, StepKb: 3}, MatmulLayout{})
	assert.Equal(t, [...]int{512, 512, 3, 6}, [...]int{given.BaseM, given.BaseN, given.StepKb, given.DepthB1})
}
