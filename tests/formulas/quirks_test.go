package formulas

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/tensor"
)

// Where the vendor's steps depart from the formula. What is expected is what its source did when run on the simulator.

func TestWhatAChipGetsWrongIsAFinding(t *testing.T) {
	type s = tensor.Shape
	type floats = LocalTensor[float32]
	type five = [5]floats
	reusing := NormParams{IsReuseSource: true}
	scratch := func(v floats, bytes int) LocalTensor[uint8] {
		all := ReinterpretCast[uint8](v)
		return all.At(all.GetSize() - bytes)
	}
	groupNorm := func(shape s, tiledFor, bytes int) func(five) {
		return func(v five) {
			GroupNorm(v[0], v[1], v[1].At(512), v[2], v[3], v[3], epsilon, GetGroupNormNDTilingInfo(shape, tiledFor, 4, false, shape[1]),
				NormParams{SharedTmpBuffer: scratch(v[4], bytes)})
		}
	}
	groupNormOfHalves := func(shape s, bytes, room int) func(five) {
		return func(v five) {
			y, stats, x := ReinterpretCast[Half](v[0]), ReinterpretCast[Half](v[1]), ReinterpretCast[Half](v[2])
			GroupNorm(y.At(y.GetSize()-room), stats, stats.At(512), x, x, x, epsilon, GetGroupNormNDTilingInfo(shape, bytes, 2, false, shape[1]))
		}
	}
	antiQuant := func(bytes int, scale func(five) Factor) func(five) {
		return func(v five) {
			AscendAntiQuant(ReinterpretCast[BFloat16](v[0]), ReinterpretCast[int8](v[1]), Factor{}, scale(v),
				AntiQuantParams{K: 2, N: 256, SharedTmpBuffer: scratch(v[4], bytes)})
		}
	}
	for _, c := range []struct {
		kind diag.Kind
		says string
		call func(v five)
	}{
		{diag.OperandOverlap, "whose first 1 rows each later pass overwrites", func(v five) {
			LayerNorm(v[0], v[1], v[2], v[0], v[3], v[3], epsilon, GetLayerNormNDTilingInfo(s{1, 2, 64, 64}, 512, 4, true), reusing)
		}},
		{diag.OperandOverlap, "inputDy, which it may overwrite", func(v five) {
			LayerNormGrad(v[0], v[1], v[0], v[2], v[3], v[3], v[3], epsilon, GetLayerNormGradNDTilingInfo(s{1, 8, 8, 8}, 1024, 4, true), reusing)
		}},
		{diag.Parameter, "rows of 12 are stored as 16", func(v five) {
			LayerNormGradBeta(v[0], v[1], v[2], v[3], GetLayerNormGradBetaNDTilingInfo(s{1, 4, 16, 12}, 4096, 4))
		}},
		{diag.Parameter, "a row has 1 element", func(v five) {
			RmsNorm(v[0], v[1], v[2], epsilon, GetRmsNormTilingInfo(s{1, 2, 8}, s{1, 2, 1}, 4096, 4, false))
		}},
		{diag.TmpTooSmall, "Normalize needs at least 480 B", func(v five) {
			Normalize(v[0], v[1], v[2], v[2], v[3], v[3], v[3], epsilon, LayerNormPara{ALength: 120, RLength: 8, RLengthWithPadding: 8},
				LibraryParams{SharedTmpBuffer: scratch(v[4], 448)})
		}},
		{diag.TmpTooSmall, "WelfordUpdate needs at least 512 B", func(v five) {
			WelfordUpdate(v[0], v[1], v[0], v[1], v[2], WelfordUpdateParam{RnLength: 1, AbLength: 64, AbComputeLength: 64, NRec: 1}, false,
				NormParams{SharedTmpBuffer: scratch(v[4], 480)})
		}},
		{diag.TmpTooSmall, "GroupNorm needs at least 768 B", groupNorm(s{1, 4, 4, 4}, 768, 512)},
		{diag.Parameter, "64 groups apart, and here are 72", groupNorm(s{9, 8, 2, 4}, 8192, 8192)},
		{diag.Parameter, "64 groups apart, and here are 65", groupNorm(s{13, 5, 8, 9}, 8192, 8192)},
		{diag.LocalBounds, "dst must hold 96 elements", groupNormOfHalves(s{1, 5, 4, 4}, 64+3*3*64, 80)},
		{diag.Parameter, "and 32 elements a pass", groupNormOfHalves(s{10, 4, 4, 4}, 320+3*2*64, 1024)},
		{diag.Parameter, "takes only the first 16", func(v five) {
			ReduceAny(ReinterpretCast[uint8](v[0]), ReinterpretCast[uint8](v[1]), PatternAR, 2, 31, LibraryParams{SharedTmpBuffer: scratch(v[4], 4096)})
		}},
		{diag.TmpTooSmall, "ReduceXorSum needs at least 1344 B", func(v five) {
			x := ReinterpretCast[int16](v[1])
			ReduceXorSum(ReinterpretCast[int16](v[0]), x, x, 200, LibraryParams{SharedTmpBuffer: scratch(v[4], 1216)})
		}},
		{diag.Parameter, "the joined heads have 15 columns", func(v five) {
			tiling, _ := GetTransposeTilingInfo(s{1, 3, 16, 5}, 2048, 4, TRANSPOSE_NZ2ND_012_WITHOUT_N)
			ConfusionTranspose(v[0], v[1], TRANSPOSE_NZ2ND_012_WITHOUT_N, tiling)
		}},
		{diag.Misaligned, "chunks of 132 elements", antiQuant(1056, func(five) Factor { return PerTensor(2) })},
		{diag.TmpTooSmall, "AscendAntiQuant needs at least 2048 B",
			antiQuant(1024, func(v five) Factor { return PerChannel(ReinterpretCast[BFloat16](v[2])) })},
	} {
		t.Run(c.says, func(t *testing.T) {
			b, held := new(bench), [5]*held[float32]{}
			for i := range held {
				held[i] = input[float32](b, uniform(1, 5120, 1, 2))
			}
			b.run(t, "a2", 0, func() {
				var v five
				for i := range v {
					v[i] = held[i].ub
				}
				c.call(v)
			}).finds(t, c.kind, c.says)
		})
	}
}

func TestThe310PsOwnSteps(t *testing.T) {
	for says, call := range map[string]func(y, x LocalTensor[float32], p LibraryParams){
		"Broadcast needs at least 544 B": func(y, x LocalTensor[float32], p LibraryParams) {
			Broadcast(y, x, tensor.Shape{16, 8}, tensor.Shape{16, 1}, 1, p)
		},
		"some of the last 12": func(y, x LocalTensor[float32], _ LibraryParams) {
			UnPad(y, x, 2, UnPadTilingFunc(tensor.Shape{2, 16}, 1024, 4))
		},
	} {
		b := new(bench)
		y, x := output[float32](b, 128), input[float32](b, distinct(128))
		found := b.run(t, "310p", 512, func() { call(y.ub, x.ub, b.shared()) }).findings
		require.Len(t, found, 1)
		assert.Contains(t, found[0].Message, says)
	}

	bases, exponents := []float64{-4, -1}, []float64{0.5, 3}
	near(t, elementwise(t, "310p", 0, bases, exponents, ofBoth(Power[float32])).values,
		func(i int) float64 { return math.Pow(bases[i], exponents[i]) }, exact)
	assert.Equal(t, []float64{0, -1}, elementwise(t, "310p", 0, bases, exponents, ofBoth(Power[Half])).values)
}

func TestSomeCallsLeaveLanesOff(t *testing.T) {
	type floats = LocalTensor[float32]
	long, shape := SumParams{Outter: 5, Inner: 136, N: 130}, tensor.Shape{2, 16}
	for name, c := range map[string]struct {
		call  func(y, x floats)
		lanes uint64
	}{
		"Arange of 20":  {func(y, _ floats) { Arange(y, 0, 1, 20) }, 0xff},
		"Arange of 87":  {func(y, _ floats) { Arange(y, 0, 1, 87) }, 0xffffff},
		"Arange of 128": {func(y, _ floats) { Arange(y, 0, 1, 128) }, math.MaxUint64},
		"a short Sum":   {func(y, x floats) { SumRows(y, x, SumParams{Outter: 2, Inner: 64, N: 64}) }, math.MaxUint64},
		"a long Sum":    {func(y, x floats) { SumRows(y, x, long) }, 3},
		"a long Mean":   {func(y, x floats) { MeanRows(y, x, long, false) }, 5},
		"Pad":           {func(y, x floats) { Pad(y, x, 0, 2, 0, PadTilingFunc(shape, tensor.Shape{2, 14}, 1024, 4)) }, 0xc0},
	} {
		b := new(bench)
		y, x, probe := output[float32](b, 128), input[float32](b, distinct(680)), output[float32](b, 64)
		b.run(t, "a2", 0, func() {
			c.call(y.ub, x.ub)
			Duplicate(probe.ub, 1, Repeat{KeepMask: true, Times: 1})
		}).clean(t, diag.StateLeak)
		var lanes uint64
		for i, value := range probe.after() {
			if value == 1 {
				lanes |= 1 << i
			}
		}
		assert.Equal(t, c.lanes, lanes, name)
	}
}

func TestAReusedSourceIsLost(t *testing.T) {
	type floats = LocalTensor[float32]
	reusing := LibraryParams{IsReuseSource: true}
	for name, call := range map[string]func(y, x, w floats, reuses bool){
		"Lgamma": func(y, x, _ floats, reuses bool) {
			reusing.IsReuseSource = reuses
			Lgamma(y, x, 64, reusing)
		},
		"Digamma": func(y, x, _ floats, reuses bool) {
			reusing.IsReuseSource = reuses
			Digamma(y, x, 64, reusing)
		},
		"GroupNorm": func(y, x, w floats, reuses bool) {
			GroupNorm(y, w.At(8), w.At(16), x, w, w, epsilon, GetGroupNormNDTilingInfo(tensor.Shape{1, 4, 4, 4}, 384, 4, reuses, 2),
				NormParams{IsReuseSource: reuses})
		},
	} {
		var results [][]float64
		for _, reuses := range []bool{false, true} {
			b := new(bench)
			y, x, w := output[float32](b, 64), input[float32](b, uniform(1, 64, -5, 5)), input[float32](b, distinct(24))
			b.run(t, "a2", 0, func() { call(y.ub, x.ub, w.ub, reuses) }).clean(t)
			assert.Equal(t, reuses, !slices.Equal(x.before, x.after()), name)
			results = append(results, y.after())
		}
		assert.Equal(t, results[0], results[1], name)
	}
}

// Three groups of 4 elements go in passes of two, and the last variance takes in the 4 that dst held as padding.
func TestGroupNormLeavesThePaddingOfALastSmallPass(t *testing.T) {
	b := new(bench)
	x := input[float32](b, slices.Repeat([]float64{1, -1, 1, -1, 0, 0, 0, 0}, 3))
	y, means, variances, w := output[float32](b, 24), output[float32](b, 3), output[float32](b, 3), input[float32](b, distinct(3))
	b.run(t, "a2", 0, func() {
		GroupNorm(y.ub, means.ub, variances.ub, x.ub, w.ub, w.ub, epsilon, GetGroupNormNDTilingInfo(tensor.Shape{1, 3, 2, 2}, 192, 4, false, 3))
	}).clean(t)
	assert.Equal(t, []float64{1, 1, 1 + untouched*untouched}, variances.after())
}

func TestLayerNormGradBetaInPlace(t *testing.T) {
	b := new(bench)
	z, dy := input[float32](b, slices.Repeat([]float64{2}, 24)), input[float32](b, distinct(24))
	b.run(t, "a2", 0, func() {
		LayerNormGradBeta(z.ub, dy.ub, z.ub, dy.ub, GetLayerNormGradBetaNDTilingInfo(tensor.Shape{1, 3, 8, 8}, 64, 4))
	}).clean(t)
	near(t, dy.after()[:8], func(i int) float64 { return float64(3*i + 27) }, exact)
	near(t, z.after()[:8], func(i int) float64 { return float64(6*i + 54) }, exact)
}
