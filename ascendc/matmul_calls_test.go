package ascendc_test

import (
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
