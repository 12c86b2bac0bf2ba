package ascendc_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// stored lays rows out as the case has them.
func (c softMaxCase) stored(rows []float64) []float64 {
	values := make([]float64, c.m*c.pitch)
	for i, v := range rows {
		values[c.index(i/c.k, i%c.k)] = v
	}
	return values
}

func (c softMaxCase) rowsOf(stored []float64) []float64 {
	return eachValue(make([]float64, c.m*c.k), func(i int, _ float64) float64 { return stored[c.index(i/c.k, i%c.k)] })
}

func (c softMaxCase) params(b *bench, scratchBytes int) SoftMaxParams {
	return SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: c.m, SrcK: c.pitch, OriSrcK: c.k},
		IsDataFormatNZ: c.nz, IsBasicBlock: c.basicBlock, SharedTmpBuffer: b.scratch(scratchBytes)}
}

// familyCases lie on both sides of each change of method, in ND and NZ.
func familyCases(t *testing.T, chips []string, check func(t *testing.T, c softMaxCase)) {
	for _, chip := range chips {
		for i, c := range []softMaxCase{{m: 3, k: 20}, {m: 19, k: 130}, {m: 2, k: 530}, {m: 16, k: 128, basicBlock: true},
			{m: 16, k: 40, nz: true}} {
			if c.chip, c.pitch, c.inPlace = chip, AlignUp(c.k, 16), i%2 == 0; !c.nz || chip != "310B1" {
				t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) { check(t, c) })
			}
		}
	}
}

func rowMaxima(x []float64, k int) []float64 {
	return eachRow(x, k, func(_ int, row []float64) []float64 { return []float64{slices.Max(row)} })
}

func rowTotals(x []float64, k int) []float64 {
	return eachRow(x, k, func(_ int, row []float64) []float64 { return []float64{total(row)} })
}

// checkFlashV2 holds a step against the formulas, with the least scratch or the most.
func checkFlashV2[T, U Element](t *testing.T, c softMaxCase, update, packed, least bool) (instructions int) {
	t.Helper()
	x, inMax := eighths(1, c.m*c.k), eachValue(eighths(2, c.m), func(_ int, v float64) float64 { return v + 2 })
	inSum := eachValue(eighths(3, c.m), func(_ int, v float64) float64 { return v + 3 })
	perU, perT := 32/SizeOf[U](), 32/SizeOf[T]()
	if packed {
		perU, perT = 1, 1
	}
	got, instructions := onBench(t, c.chip, func(b *bench) {
		shape := tensor.Shape{c.m, c.pitch}
		z := SoftMaxFlashV2Sizing{DataTypeSize1: SizeOf[T](), DataTypeSize2: SizeOf[U](), IsBasicBlock: c.basicBlock, IsFlashOutputBrc: packed}
		bytes, fewest := GetSoftMaxFlashV2MaxMinTmpSize(shape, z)
		if least {
			bytes = fewest
		}
		src := given[T](b, "src", c.stored(x))
		f := SoftmaxFlashState[T, U]{IsUpdate: update,
			InExpSum: given[U](b, "inSum", repeated(inSum, perU)), InMax: given[U](b, "inMax", repeated(inMax, perU))}
		dst := readBack(b, "dst", src, c.m*c.pitch)
		f.ExpSum, f.Max = readBack(b, "sum", f.InExpSum, c.m*perU), readBack(b, "max", f.InMax, c.m*perU)
		if !c.inPlace {
			dst, f.ExpSum, f.Max = room[T](b, "dst", c.m*c.pitch), room[U](b, "sum", c.m*perU), room[U](b, "max", c.m*perU)
		}
		var ownMax LocalTensor[U]
		if update {
			f.ExpMax = room[T](b, "expMax", c.m*perT)
		}
		if update && packed {
			ownMax = room[U](b, "ownMax", c.m)
		}
		if tiling := SoftMaxFlashV2TilingFunc(shape, z, bytes); packed { // which can take a float a row beyond the host's figure
			SoftmaxFlashV2WithoutBrc(dst, ownMax, src, f, tiling, c.params(b, bytes+4*c.m))
		} else {
			SoftmaxFlashV2(dst, src, f, tiling, c.params(b, bytes))
		}
	})

	largest, scale := rowMaxima(x, c.k), make([]float64, c.m)
	if update {
		if packed {
			assert.Equal(t, largest, got["ownMax"])
		}
		largest = eachValue(largest, func(i int, v float64) float64 { return max(v, inMax[i]) })
		scale = eachValue(largest, func(i int, v float64) float64 { return math.Exp(inMax[i] - v) })
		closeAs[T](t, got["expMax"], repeated(scale, perT))
	}
	exps := eachValue(x, func(i int, v float64) float64 { return math.Exp(v - largest[i/c.k]) })
	sums := eachValue(rowTotals(exps, c.k), func(i int, v float64) float64 { return v + scale[i]*inSum[i] })
	closeAs[T](t, c.rowsOf(got["dst"]), exps)
	closeAs[U](t, got["sum"], repeated(sums, perU))
	assert.Equal(t, repeated(largest, perU), got["max"])
	return instructions
}

func TestSoftmaxFlashV2(t *testing.T) {
	familyCases(t, []string{"910B3", "310P3", "310B1"}, func(t *testing.T, c softMaxCase) {
		for i := range 8 {
			if update, packed, least := i&1 != 0, i&2 != 0, i&4 != 0; !packed || c.chip == "910B3" && !c.nz {
				checkFlashV2[Half, Half](t, c, update, packed, least)
				if update || !packed || c.basicBlock {
					checkFlashV2[Half, float32](t, c, update, packed, least)
				}
				checkFlashV2[float32, float32](t, c, update, packed, least)
			}
		}
	})
}

// The vendor's takes 11 and 17: in a first step, it spreads straight into the outputs.
func TestSoftmaxFlashV2Instructions(t *testing.T) {
	c := softMaxCase{chip: "910B3", m: 16, k: 128, pitch: 128, basicBlock: true}
	assert.Equal(t, 13, checkFlashV2[float32, float32](t, c, false, false, false))
	assert.Equal(t, 17, checkFlashV2[float32, float32](t, c, true, false, false))
}

// The figures are worked out on paper from the vendor's formulas.
func TestSoftmaxFamilyScratchAndTiling(t *testing.T) {
	for _, c := range []struct {
		m, k                     int
		z                        SoftMaxFlashV2Sizing
		most, least, bytes, rows int
	}{
		{50, 144, SoftMaxFlashV2Sizing{4, 4, false, false}, 50 * 288, 288, 20 * 288, 16},
		{50, 144, SoftMaxFlashV2Sizing{2, 2, false, false}, 50 * 960, 960, 7 * 960, 7},
		{50, 144, SoftMaxFlashV2Sizing{2, 4, false, true}, 50 * 896, 16 * 896, 30 * 896, 16},
		{40, 64, SoftMaxFlashV2Sizing{4, 4, false, false}, 40 * 288, 288, 33 * 288, 32},
		{40, 64, SoftMaxFlashV2Sizing{4, 4, true, false}, 40 * 288, 8 * 288, 33 * 288, 8},
		{64, 1024, SoftMaxFlashV2Sizing{4, 4, true, false}, 8 * 544, 8 * 544, 64 * 544, 8},
		{24, 1024, SoftMaxFlashV2Sizing{2, 4, true, false}, 12 * 4640, 8 * 4640, 24 * 4640, 8},
		{7, 128, SoftMaxFlashV2Sizing{2, 2, true, false}, 7 * 896, 8 * 832, 8 * 832, 7},
	} {
		shape := tensor.Shape{c.m, c.k}
		most, least := GetSoftMaxFlashV2MaxMinTmpSize(shape, c.z)
		assert.Equal(t, []int{c.most, c.least, c.rows}, []int{most, least, SoftMaxFlashV2TilingFunc(shape, c.z, c.bytes).SplitM}, "%+v", c)
	}
	pair := func(most, least int) [2]int { return [2]int{most, least} }
	assert.Equal(t, [2]int{8 * 4512, 4512}, pair(GetSoftMaxFlashV3MaxMinTmpSize(tensor.Shape{8, 512})))
	assert.Equal(t, [2]int{3 * 1152, 1152}, pair(GetSoftMaxGradMaxMinTmpSize(tensor.Shape{3, 64}, 2, true)))
	assert.Equal(t, [2]int{3 * 576, 576}, pair(GetSoftMaxGradMaxMinTmpSize(tensor.Shape{3, 64}, 4, false)))
	assert.Equal(t, [2]int{3 * 544, 544}, pair(GetSoftMaxGradMaxMinTmpSize(tensor.Shape{3, 64}, 4, true)))
}

func checkSimpleLogAndGrad[T Element](t *testing.T, c softMaxCase) {
	x, grad, n, per := eighths(1, c.m*c.k), eighths(2, c.m*c.k), c.m*c.pitch, 32/SizeOf[T]()
	largest, sums := rowMaxima(x, c.k), eachValue(eighths(3, c.m), func(_ int, v float64) float64 { return v + 3 })
	hasLog := c.chip != "310B1" && (!c.nz || SizeOf[T]() == 2)
	got, _ := onBench(t, c.chip, func(b *bench) {
		shape, src, g := tensor.Shape{c.m, c.pitch}, given[T](b, "src", c.stored(x)), given[T](b, "g", c.stored(grad))
		bytes := 9 * GetSoftMaxMinTmpSize(shape, SizeOf[T]())
		tiling, p := SoftMaxTilingFunc(shape, SizeOf[T](), bytes), c.params(b, bytes)
		SimpleSoftMax(room[T](b, "simple", n), given[T](b, "sum", repeated(sums, per)), given[T](b, "max", repeated(largest, per)), src, tiling, p)
		if hasLog {
			// The logarithm of the padding is as finite as the rest.
			LogSoftMax(room[T](b, "log", n), room[T](b, "logSum", c.m*per), room[T](b, "logMax", c.m*per), src, tiling, p)
		}
		_, bytes = GetSoftMaxGradMaxMinTmpSize(shape, SizeOf[T](), false)
		p = c.params(b, 2*bytes)
		SoftmaxGrad(room[T](b, "grad", n), g, src, SoftMaxGradTilingFunc(shape, SizeOf[T](), 2*bytes, false), p)
		SoftmaxGradFront(room[T](b, "front", c.m*per), g, src, SoftMaxTiling{}, c.params(b, 8*bytes))
	})

	exps := eachValue(x, func(i int, v float64) float64 { return math.Exp(v - largest[i/c.k]) })
	closeAs[T](t, c.rowsOf(got["simple"]), eachValue(exps, func(i int, v float64) float64 { return v / sums[i/c.k] }))
	if sums = rowTotals(exps, c.k); hasLog {
		closeAs[T](t, c.rowsOf(got["log"]), eachValue(exps, func(i int, v float64) float64 { return math.Log10(v / sums[i/c.k]) }))
		closeAs[T](t, got["logSum"], repeated(sums, per))
	}
	dots := rowTotals(eachValue(x, func(i int, v float64) float64 { return v * grad[i] }), c.k)
	closeAs[T](t, got["front"], repeated(dots, per))
	closeAs[T](t, c.rowsOf(got["grad"]), eachValue(x, func(i int, v float64) float64 { return (grad[i] - dots[i/c.k]) * v }))
}

func TestSimpleSoftMaxLogSoftMaxAndSoftmaxGrad(t *testing.T) {
	familyCases(t, []string{"910B3", "310P3", "310B1"}, func(t *testing.T, c softMaxCase) {
		checkSimpleLogAndGrad[Half](t, c)
		checkSimpleLogAndGrad[float32](t, c)
	})
}

// The values are those that the vendor's source gives when it is run on the simulator.
func TestSoftmaxFamilyHasTheVendorsSideEffects(t *testing.T) {
	c := softMaxCase{m: 8, k: 64, pitch: 64, basicBlock: true}
	x, nz := eighths(1, 8*64), softMaxCase{m: 16, k: 3, pitch: 16, nz: true}
	got, _ := onBench(t, "910B3", func(b *bench) {
		src, p := readBack(b, "src", given[float32](b, "src", x), len(x)), c.params(b, 4096)
		f := SoftmaxFlashState[float32, float32]{ExpSum: room[float32](b, "sum", 64), Max: room[float32](b, "max", 64)}
		SoftmaxFlashV2(room[float32](b, "dst", len(x)), src, f, SoftMaxTiling{}, p)
		b.PipeBarrier(PIPE_ALL)

		f.IsUpdate, f.InMax, f.ExpMax = true, given[float32](b, "inMax", repeated([]float64{-1}, 64)), room[float32](b, "expMax", 64)
		f.InExpSum = readBack(b, "inSum", given[float32](b, "inSum", repeated([]float64{3}, 64)), 64)
		SoftmaxFlashV2(room[float32](b, "next", len(x)), src, f, SoftMaxTiling{}, p)

		wide, slabs := softMaxCase{m: 4, k: 20, pitch: 32, nz: true}, given[float32](b, "wide", repeated([]float64{1}, 128))
		SoftmaxGrad(room[float32](b, "grad", 128), slabs, slabs, SoftMaxTiling{}, wide.params(b, 4096))
		ones, shape := given[float32](b, "ones", repeated([]float64{1}, 256)), tensor.Shape{16, 16}
		_, least := GetSoftMaxGradMaxMinTmpSize(shape, 4, true)
		SoftmaxGradFront(room[float32](b, "front", 128), ones, ones, SoftMaxGradTilingFunc(shape, 4, least, true), nz.params(b, least))
	})
	largest := rowMaxima(x, 64)
	assert.Equal(t, eachValue(x, func(i int, v float64) float64 { return v - largest[i/64] }), got["src"])
	closeAs[float32](t, got["inSum"], repeated([]float64{3 / math.E}, 64))
	assert.Equal(t, repeated([]float64{16}, 128), got["front"])
	assert.Equal(t, repeated([]float64{1 - 32}, 128), got["grad"])
}

func TestAdjustSoftMaxRes(t *testing.T) {
	for _, c := range []softMaxCase{{}, {nz: true}, {reuse: true}} {
		c.m, c.k, c.pitch = 3, 32, 32
		packed := c.reuse
		x := counting(1, 96)
		got, _ := onBench(t, "910B3", func(b *bench) {
			rows := readBack(b, "rows", given[Half](b, "rows", c.stored(x)), 96)
			largest := given[float32](b, "max", repeated([]float64{1, -2, 3}, map[bool]int{false: 8, true: 1}[packed]))
			assert.False(t, AdjustSoftMaxRes(rows, largest, math.Float32bits(2), 7, packed, c.params(b, 0)))
			assert.True(t, AdjustSoftMaxRes(rows, largest, math.Float32bits(-2), 0, packed, c.params(b, 0)))
		})
		clear(x[32:64])
		assert.Equal(t, x, c.rowsOf(got["rows"]))
	}
}

// Two stretches, each less alpha times the means of its eighths, must give the softmax of the scores as they were.
func TestSoftmaxFlashV3(t *testing.T) {
	const m, k, alpha = 8, 512, 0.5
	var scores, lowered [2][]float64
	for i := range scores {
		// Each eighth is some noise, its negative, and a mean of its own.
		means, noise := eighths(i, m*8), eighths(i+2, m*k/2)
		scores[i] = eachValue(make([]float64, m*k), func(j int, _ float64) float64 { return means[j/64] + noise[j/2]*float64(1-j%2*2) })
		lowered[i] = eachValue(scores[i], func(j int, v float64) float64 { return v - alpha*means[j/64] })
	}
	got, _ := onBench(t, "910B3", func(b *bench) {
		_, least := GetSoftMaxFlashV3MaxMinTmpSize(tensor.Shape{m, k})
		const used = 4 * (3*(k+96) + k) // what the vendor's touches in a pass of 3 rows
		tiling, p := SoftMaxFlashV3TilingFunc(tensor.Shape{m, k}, 3*least), SoftMaxParams{SharedTmpBuffer: b.scratch(used)}
		f, s := SoftmaxFlashState[Half, float32]{}, SoftmaxFlashShift{Alpha: alpha}
		for i, name := range []string{"0", "1"} {
			f.InExpSum, f.InMax, s.InMean, f.IsUpdate, s.LoopCnt = f.ExpSum, f.Max, s.Mean, i > 0, i+1
			f.ExpSum, f.Max, s.Mean = room[float32](b, "sum"+name, m*8), room[float32](b, "max"+name, m*8), room[float32](b, "mean"+name, m*8)
			if f.IsUpdate {
				f.ExpMax = room[Half](b, "expMax", m*16)
			}
			SoftmaxFlashV3(room[Half](b, "dst"+name, m*k), given[Half](b, "src"+name, lowered[i]), f, s, tiling, p)
		}
	})
	exp := func(_ int, v float64) float64 { return math.Exp(v) }
	first, second := rowTotals(eachValue(scores[0], exp), k), rowTotals(eachValue(scores[1], exp), k)
	for i, name := range []string{"dst0", "dst1"} {
		for j, v := range got[name] {
			row := j / k
			scale := cmp.Or(float64(i), got["expMax"][row*16]) / got["sum1"][row*8]
			assert.InEpsilon(t, math.Exp(scores[i][j])/(first[row]+second[row]), v*scale, 2e-3) // two roundings to half
		}
	}
}

func TestSoftmaxFamilyFindings(t *testing.T) {
	type floats = LocalTensor[float32]
	p := SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: 16, SrcK: 64}}
	state := func(x floats) SoftmaxFlashState[float32, float32] {
		return SoftmaxFlashState[float32, float32]{ExpSum: x.At(2048), Max: x.At(4096)}
	}
	inPassesOf := func(rows int) SoftMaxTiling { return SoftMaxTilingFunc(tensor.Shape{16, 64}, 4, rows*544) }
	basic, nz := SoftMaxParams{IsBasicBlock: true}, SoftMaxParams{ShapeInfo: p.ShapeInfo, IsDataFormatNZ: true}
	requireRefusals(t, []refusal{
		{"910B3", diag.Parameter, "passes of 5, so a chip leaves out the last 1", func(_ *bench, x floats) {
			SimpleSoftMax(x, x.At(2048), x.At(4096), x, inPassesOf(5), basic)
		}},
		{"910B3", diag.Parameter, "passes of 4 rows, for which a chip writes the statistics of 8", func(_ *bench, x floats) {
			SoftMax(x, x.At(2048), x.At(4096), x, inPassesOf(4), basic)
		}},
		{"910B3", diag.Parameter, "the tiling has 16 elements for a row's sum", func(_ *bench, x floats) {
			h := ReinterpretCast[Half](x)
			SoftMax(h, x.At(2048), x.At(4096), h, SoftMaxTilingFunc(tensor.Shape{16, 64}, 2, 1<<14), p)
		}},
		{"910B3", diag.Parameter, "only takes the logarithm", func(_ *bench, x floats) {
			LogSoftMax(x, x.At(2048), x.At(4096), x, SoftMaxTiling{}, nz)
		}},
		{"910B3", diag.TmpTooSmall, "needs at least 12864 B", func(b *bench, x floats) {
			h, shape := ReinterpretCast[Half](x), tensor.Shape{16, 128}
			z := SoftMaxFlashV2Sizing{DataTypeSize1: 2, DataTypeSize2: 4, IsBasicBlock: true, IsFlashOutputBrc: true}
			bytes, _ := GetSoftMaxFlashV2MaxMinTmpSize(shape, z)
			sum, largest := x.At(2048), x.At(4096)
			f := SoftmaxFlashState[Half, float32]{IsUpdate: true, ExpSum: sum, InExpSum: sum, Max: largest, InMax: largest, ExpMax: h.At(16384)}
			SoftmaxFlashV2WithoutBrc(h, floats{}, h, f, SoftMaxFlashV2TilingFunc(shape, z, bytes),
				SoftMaxParams{IsBasicBlock: true, SharedTmpBuffer: b.scratch(bytes)})
		}},
		{"910B3", diag.Parameter, "temporaries overlap", func(_ *bench, x floats) {
			h := ReinterpretCast[Half](x)
			SoftmaxFlashV2WithoutBrc(h, floats{}, h, SoftmaxFlashState[Half, float32]{ExpSum: x.At(2048), Max: x.At(4096)}, SoftMaxTiling{}, p)
		}},
		{"310P3", diag.Parameter, "lacks SOFTMAX_OUTPUT_WITHOUT_BRC", func(_ *bench, x floats) {
			SoftmaxFlashV2WithoutBrc(x, floats{}, x, state(x), SoftMaxTiling{}, p)
		}},
		{"910B3", diag.TmpTooSmall, "has 3 rows a pass; it needs a multiple of 8", func(b *bench, x floats) {
			SoftmaxFlashV2WithoutBrc(x, floats{}, x, state(x), SoftMaxTiling{}, SoftMaxParams{ShapeInfo: p.ShapeInfo, SharedTmpBuffer: b.scratch(900)})
		}},
		{"910B3", diag.Parameter, "inExpSum is not set", func(_ *bench, x floats) {
			f := state(x)
			f.IsUpdate = true
			SoftmaxFlashV2(x, x, f, SoftMaxTiling{}, p)
		}},
		{"910B3", diag.Parameter, "a multiple of 64 from 512 on", func(_ *bench, x floats) {
			h := ReinterpretCast[Half](x)
			SoftmaxFlashV3(h, h, SoftmaxFlashState[Half, float32]{ExpSum: x.At(2048), Max: x.At(4096)}, SoftmaxFlashShift{Mean: x.At(8192)}, SoftMaxTiling{}, p)
		}},
	})
}
