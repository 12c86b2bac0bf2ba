package ascendc_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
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

// A halfProduct is A B for a test's own calls, which find A and B set.
type halfProduct struct {
	a, b   plainMatrix
	tiling TCubeTiling
	config MatmulConfig
}

func newHalfProduct(t *testing.T, m, n, depth, base int, config MatmulConfig) halfProduct {
	t.Helper()
	r := rand.New(rand.NewPCG(3, 4))
	tiling := wholeTiling(t, TCubeTiling{M: m, N: n, K: depth, BaseM: base, BaseN: base, BaseK: base}, MatmulLayout{})
	return halfProduct{randomMatrix(r, m, depth), randomMatrix(r, depth, n), tiling, config}
}

func (p halfProduct) args(c *tensor.Tensor) []sim.Arg {
	return []sim.Arg{sim.In("a", tensorOf[Half](p.a.laid(false, 0))), sim.In("b", tensorOf[Half](p.b.laid(false, 0))),
		sim.InOut("c", c), sim.Workspace(tensor.Must(tensor.New(tensor.Uint8, 1<<18)))}
}

type halfCalls func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32])

func (p halfProduct) try(t *testing.T, elements int, calls halfCalls) ([]float64, *sim.Result) {
	t.Helper()
	c := tensor.Must(tensor.New(tensor.Float32, elements))
	result := simtest.Try(t, "910B3", cubeKernel(func(k *Core) {
		mm := NewMatmulWith[Half, float32](NewTPipe(k), p.tiling, p.config)
		mm.SetTensorA(Global[Half](k, "a"), false)
		mm.SetTensorB(Global[Half](k, "b"), false)
		calls(k, mm, Global[float32](k, "c"))
		mm.End()
	}), p.args(c)...)
	return c.Floats(), result
}

func (p halfProduct) run(t *testing.T, elements int, calls halfCalls) []float64 {
	t.Helper()
	c, result := p.try(t, elements, calls)
	require.Empty(t, result.Diagnostics)
	return c
}

func iterateAll(_ *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) { mm.IterateAll(c, false) }

func TestMatmulOfAVectorIntoAlignedRows(t *testing.T) {
	p := newHalfProduct(t, 1, 40, 600, 32, MatmulConfig{FormatA: FORMAT_VECTOR})
	assert.Equal(t, p.a.times(p.b)[0], p.run(t, 40, iterateAll))

	p = newHalfProduct(t, 2, 5, 16, 16, MatmulConfig{FormatC: FORMAT_ND_ALIGN})
	assert.Equal(t, laidOut(8, p.a.times(p.b)...), p.run(t, 16, iterateAll))
}

func TestMatmulTriangles(t *testing.T) {
	for triangle, kept := range map[MatmulTriangle]func(row, column int) bool{
		TRIANGLE_UPPER: func(row, column int) bool { return row <= column },
		TRIANGLE_LOWER: func(row, column int) bool { return row >= column },
	} {
		p := newHalfProduct(t, 40, 60, 20, 16, MatmulConfig{Triangle: triangle})
		want := p.a.times(p.b).laid(false, 0)
		for i := range want {
			if !kept(i/60/16, i%60/16) {
				want[i] = 0
			}
		}
		assert.Equal(t, want, p.run(t, len(want), iterateAll))
	}
}

func TestMatmulTilesGoInBands(t *testing.T) {
	p := newHalfProduct(t, 32, 48, 16, 16, MatmulConfig{})
	p.tiling.StepN = 2
	var order [][2]int
	p.run(t, 32*48, func(_ *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
		for mm.Iterate() {
			row, column, _, _ := mm.Tile()
			order = append(order, [2]int{row / 16, column / 16})
			mm.GetTensorC(c, false)
		}
	})
	assert.Equal(t, [][2]int{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 2}, {1, 2}}, order)
}

func TestMatmulPartialOutputsAndSums(t *testing.T) {
	p := newHalfProduct(t, 16, 16, 40, 16, MatmulConfig{PartialOutput: true})
	var want []float64
	for from := 0; from < 40; from += 16 {
		var a plainMatrix
		for _, row := range p.a {
			a = append(a, row[from:min(from+16, 40)])
		}
		want = append(want, a.times(p.b[from:]).laid(false, 0)...)
	}
	assert.Equal(t, want, p.run(t, 3*256, func(_ *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
		for i := 0; mm.Iterate(); i++ {
			mm.GetSequentialTensorC(c.At(i * 256))
		}
	}))

	inTwo := func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
		mm.SetTail(-1, -1, 20)
		mm.Iterate()
		if !p.tiling.UnitFlag {
			mm.End()
		}
		mm.SetBias(Global[Half](k, "a")) // which a partial sum leaves out
		mm.SetTensorA(Global[Half](k, "a").At(20), false)
		mm.SetTensorB(Global[Half](k, "b").At(20*16), false)
		mm.IteratePartialSum()
		mm.GetTensorC(c, false)
	}
	p.config = MatmulConfig{}
	_, result := p.try(t, 256, inTwo)
	require.Len(t, result.Diagnostics, 1)
	assert.Contains(t, result.Diagnostics[0].Message, "unit flag")
	p.tiling.UnitFlag = false
	assert.Equal(t, p.a.times(p.b).laid(false, 0), p.run(t, 256, inTwo))
}

func TestMatmulAddsToWhatItHasJustStored(t *testing.T) {
	p := newHalfProduct(t, 16, 16, 16, 16, MatmulConfig{})
	want := p.a.times(p.b).laid(false, 0)
	for i := range want {
		want[i] *= 2
	}
	for _, p.tiling.UnitFlag = range []bool{false, true} {
		for _, p.tiling.DbL0C = range []int{1, 2} {
			assert.Equal(t, want, p.run(t, 256, func(_ *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
				mm.IterateAll(c, false)
				mm.IterateAll(c, true)
			}))
		}
	}
}

func TestMatmulIntoTheKernelsL0C(t *testing.T) {
	p := newHalfProduct(t, 16, 32, 40, 16, MatmulConfig{FormatC: FORMAT_NZ, CInL0C: true})
	p.tiling.UnitFlag = false
	assert.Equal(t, p.a.times(p.b).laid(false, 0), p.run(t, 512, func(k *Core, mm Matmul[Half, float32], c GlobalTensor[float32]) {
		l0c := NewLocalTensor[float32](k, "sums", CO1, 0, 512)
		mm.IterateInto(l0c, false)
		mm.IterateInto(l0c.At(256), false)
		k.SetWaitFlag(M_FIX)
		Fixpipe(c, l0c, FixpipeParams{MSize: 16, NSize: 32, SrcStride: 16, DstStride: 32})
	}))
}

func TestMatmulRoundsToHF32(t *testing.T) {
	x, c := tensorOf[float32]([]float64{1 + 0x1p-15}), tensor.Must(tensor.New(tensor.Float32, 2))
	tiling := wholeTiling(t, TCubeTiling{M: 1, N: 1, K: 1}, MatmulLayout{DType: tensor.Float32})
	simtest.Launch(t, "910B3", cubeKernel(func(k *Core) {
		mm := NewMatmul[float32, float32](NewTPipe(k), tiling)
		mm.SetTensorA(Global[float32](k, "x"), false)
		mm.SetTensorB(Global[float32](k, "x"), false)
		for i, on := range []bool{true, false} {
			mm.SetHF32(on, false)
			mm.IterateAllAsync(Global[float32](k, "c").At(i), false)
		}
		mm.End()
	}), sim.In("x", x), sim.Out("c", c))
	assert.Equal(t, []float64{1, 1 + 0x1p-14}, c.Floats())
}

func TestMatmulBatches(t *testing.T) {
	const m, n, depth, heads, groups = 5, 24, 20, 2, 3
	r := rand.New(rand.NewPCG(5, 6))
	// place is where an element of matrix i is, among count matrices of rows x columns.
	place := func(layout LayoutMode, count, i, row, column, rows, columns int) int {
		if layout == LAYOUT_BSNGD || layout == LAYOUT_SBNGD { // B is 1
			return (row*count+i)*columns + column
		}
		return (i*rows+row)*columns + column
	}
	draw := func(layout LayoutMode, count, rows, columns int) (matrices []plainMatrix, values []float64) {
		values = make([]float64, count*rows*columns)
		for i := range count {
			matrices = append(matrices, randomMatrix(r, rows, columns))
			for e, v := range matrices[i].laid(false, 0) {
				values[place(layout, count, i, e/columns, e%columns, rows, columns)] = v
			}
		}
		return matrices, values
	}
	for _, c := range []struct {
		in, out          LayoutMode
		groupsB, groupsC int
		sharesBias       bool
	}{
		{LAYOUT_NORMAL, LAYOUT_NORMAL, groups, groups, false},
		{LAYOUT_NORMAL, LAYOUT_NORMAL, 1, groups, true},
		{LAYOUT_BSNGD, LAYOUT_BNGS1S2, 1, groups, false},
		{LAYOUT_SBNGD, LAYOUT_SBNGD, groups, groups, true},
		{LAYOUT_BNGS1S2, LAYOUT_BSNGD, groups, 1, false},
	} {
		a, valuesA := draw(c.in, heads*groups, m, depth)
		b, valuesB := draw(c.in, heads*c.groupsB, depth, n)
		bias, countC := randomMatrix(r, heads*groups, n), heads*c.groupsC
		want := make([]float64, countC*m*n)
		for i := range a {
			to := i / (groups / c.groupsC)
			for e, v := range a[i].times(b[i/(groups/c.groupsB)]).laid(false, 0) {
				if c.sharesBias {
					v += bias[0][e%n]
				} else if i%(groups/c.groupsC) == 0 {
					v += bias[to][e%n]
				}
				want[place(c.out, countC, to, e/n, e%n, m, n)] += v
			}
		}
		got := tensor.Must(tensor.New(tensor.Float32, len(want)))
		tiling := wholeTiling(t, TCubeTiling{M: m, N: n, K: depth, BaseN: 16, BaseK: 16}, MatmulLayout{HasBias: true})
		simtest.Launch(t, "910B3", cubeKernel(func(k *Core) {
			mm := NewMatmul[Half, float32](NewTPipe(k), tiling)
			mm.SetTensorA(Global[Half](k, "a"), false)
			mm.SetTensorB(Global[Half](k, "b"), false)
			mm.SetBias(Global[Half](k, "bias"))
			mm.IterateBatch(Global[float32](k, "c"), MatmulBatch{
				A:          MatmulBatched{Layout: c.in, Count: len(a), B: 1, N: heads, G: groups, D: depth},
				B:          MatmulBatched{Layout: c.in, Count: len(b), B: 1, N: heads, G: c.groupsB, D: n},
				C:          MatmulBatched{Layout: c.out, B: 1, N: heads, G: c.groupsC, D: n},
				SharesBias: c.sharesBias,
			}, false)
			mm.End()
		}), sim.In("a", tensorOf[Half](valuesA)), sim.In("b", tensorOf[Half](valuesB)),
			sim.In("bias", tensorOf[Half](bias.laid(false, 0))), sim.Out("c", got))
		assert.Equal(t, want, got.Floats(), "%+v", c)
	}
}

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

func TestMatmulRefusesWhatNoChipDoes(t *testing.T) {
	tiling := wholeTiling(t, TCubeTiling{M: 32, N: 32, K: 64}, MatmulLayout{DType: tensor.Int8})
	integers := func(calls func(*Core, Matmul[int8, Half])) sim.Kernel {
		return cubeKernel(func(k *Core) {
			mm := NewMatmul[int8, Half](NewTPipe(k), tiling)
			mm.SetTensorA(GetUserWorkspace[int8](k), false)
			mm.SetTensorB(GetUserWorkspace[int8](k), false)
			calls(k, mm)
		})
	}
	for says, kernel := range map[string]sim.Kernel{
		"int8 by int8 does not give float32": cubeKernel(func(k *Core) { NewMatmul[int8, float32](NewTPipe(k), tiling) }),
		"channels are split only": cubeKernel(func(k *Core) {
			NewMatmulWith[Half, float32](NewTPipe(k), tiling, MatmulConfig{ChannelSplit: true})
		}),
		"only in a mixed kernel": cubeKernel(func(k *Core) { ServeMatmul(NewTPipe(k), GlobalTensor[uint8]{}, nil) }),
		"no scale is set":        integers(func(k *Core, mm Matmul[int8, Half]) { mm.IterateAll(GetUserWorkspace[Half](k), false) }),
		"a bias of float32":      integers(func(k *Core, mm Matmul[int8, Half]) { mm.SetBias(GetUserWorkspace[float32](k)) }),
		"2 of A and 3 of B": integers(func(k *Core, mm Matmul[int8, Half]) {
			mm.SetQuantScalar(NewScale(1, 0, true))
			mm.IterateBatch(GetUserWorkspace[Half](k), MatmulBatch{A: MatmulBatched{Count: 2}, B: MatmulBatched{Count: 3}}, false)
		}),
	} {
		requireFault(t, "910B3", kernel, diag.Parameter, says)
	}
	requireFault(t, "310P3", cubeKernel(func(k *Core) {
		NewMatmul[Half, float32](NewTPipe(k), tiling).SetBias(GetUserWorkspace[float32](k))
	}), diag.Parameter, "a bias")
}
