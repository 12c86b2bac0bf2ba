package formulas

import (
	"math"
	"testing"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/tensor"
)

const epsilon = 0x1p-10

func variance(values []float64) (total float64) {
	m := mean(values)
	for _, x := range values {
		total += (x - m) * (x - m)
	}
	return total / float64(len(values))
}

// A layer is rows of length elements, which are stored as pitch.
type layer struct {
	chip                string
	rows, pitch, length int
	NormParams
}

func (l layer) elements() int { return l.rows * l.pitch }

func (l layer) row(values []float64, i int) []float64 { return values[i*l.pitch:][:l.length] }

// each is a statistic of every row.
func (l layer) each(values []float64, statistic func([]float64) float64) (all []float64) {
	for i := range l.rows {
		all = append(all, statistic(l.row(values, i)))
	}
	return all
}

// near skips the padding.
func (l layer) near(t *testing.T, got []float64, want func(row, column, i int) float64, tol tolerance) {
	t.Helper()
	near(t, got, func(i int) float64 {
		if i%l.pitch >= l.length {
			return got[i]
		}
		return want(i/l.pitch, i%l.pitch, i)
	}, tol)
}

func (l layer) nearNormalised(t *testing.T, got, x, gamma, beta []float64, tol tolerance) {
	t.Helper()
	means, variances := l.each(x, mean), l.each(x, variance)
	l.near(t, got, func(row, column, i int) float64 {
		return (x[i]-means[row])/math.Sqrt(variances[row]+epsilon)*gamma[column] + beta[column]
	}, tol)
}

func (l layer) params(b *bench) NormParams {
	l.SharedTmpBuffer = b.tmp
	return l.NormParams
}

func nearAll(t *testing.T, got, want []float64, tol tolerance) {
	t.Helper()
	near(t, got, func(i int) float64 { return want[i] }, tol)
}

func layers() (all []layer) {
	for _, chip := range []string{"a2", "310p"} {
		all = append(all, layer{chip, 1, 16, 16, NormParams{}}, layer{chip, 19, 208, 208, NormParams{}},
			layer{chip, 5, 80, 71, NormParams{}}, layer{chip, 11, 64, 64, NormParams{IsReuseSource: true}},
			layer{chip, 24, 128, 128, NormParams{IsBasicBlock: true}})
	}
	return all
}

func testRmsNorm[T Element](t *testing.T, l layer) {
	shape := tensor.Shape{1, l.rows, l.pitch}
	withEither(t, labelled[T](l.chip, shape), sizesOf(GetRmsNormMaxMinTmpSize(shape, SizeOf[T](), l.IsBasicBlock)), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, y := input[T](b, uniform(1, l.elements(), -2, 3)), input[T](b, uniform(2, l.pitch, -2, 2)), output[T](b, l.elements())
		tiling := GetRmsNormTilingInfo(shape, tensor.Shape{1, l.rows, l.length}, tmpBytes, SizeOf[T](), l.IsBasicBlock)
		b.run(t, l.chip, tmpBytes, func() { RmsNorm(y.ub, x.ub, gamma.ub, epsilon, tiling, l.params(b)) }).clean(t)
		squares := l.each(x.before, func(row []float64) float64 { return variance(row) + mean(row)*mean(row) })
		l.near(t, y.after(), func(row, column, i int) float64 {
			return x.before[i] / math.Sqrt(squares[row]+epsilon) * gamma.before[column]
		}, summed[T]())
	})
}

func testLayerNorm[T Element](t *testing.T, l layer) {
	l.length = l.pitch // padding would count in the sums
	shape := tensor.Shape{1, l.rows, l.pitch, l.length}
	withEither(t, labelled[T](l.chip, shape), sizesOf(GetLayerNormMaxMinTmpSize(shape, SizeOf[T](), l.IsReuseSource)), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, beta := input[T](b, uniform(1, l.elements(), -2, 3)), input[T](b, uniform(2, l.pitch, -2, 2)), input[T](b, uniform(3, l.pitch, -1, 1))
		y, means, variances := output[T](b, l.elements()), output[T](b, l.rows), output[T](b, l.rows)
		tiling := GetLayerNormNDTilingInfo(shape, tmpBytes, SizeOf[T](), l.IsReuseSource)
		b.run(t, l.chip, tmpBytes, func() {
			LayerNorm(y.ub, means.ub, variances.ub, x.ub, gamma.ub, beta.ub, epsilon, tiling, l.params(b))
		}).clean(t)
		l.nearNormalised(t, y.after(), x.before, gamma.before, beta.before, summed[T]())
		nearAll(t, means.after(), l.each(x.before, mean), summed[T]())
		nearAll(t, variances.after(), l.each(x.before, variance), summed[T]())
	})
}

func testDeepNorm[T Element](t *testing.T, l layer) {
	shape := tensor.Shape{1, l.rows, l.pitch}
	sizes := sizesOf(GetDeepNormMaxMinTmpSize(shape, SizeOf[T](), l.IsReuseSource, l.IsBasicBlock))
	withEither(t, labelled[T](l.chip, shape), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, beta := input[T](b, uniform(1, l.elements(), -2, 3)), input[T](b, uniform(2, l.pitch, -2, 2)), input[T](b, uniform(3, l.pitch, -1, 1))
		gx, y, means, variances := input[T](b, uniform(4, l.elements(), -1, 1)), output[T](b, l.elements()), output[T](b, l.rows), output[T](b, l.rows)
		tiling := GetDeepNormTilingInfo(shape, tensor.Shape{1, l.rows, l.length}, tmpBytes, SizeOf[T](), l.IsReuseSource, l.IsBasicBlock)
		b.run(t, l.chip, tmpBytes, func() {
			DeepNorm(y.ub, means.ub, variances.ub, x.ub, gx.ub, beta.ub, gamma.ub, 0.75, epsilon, tiling, l.params(b))
		}).clean(t)
		joined := gx.before
		for i := range joined {
			joined[i] += 0.75 * x.before[i]
		}
		l.nearNormalised(t, y.after(), joined, gamma.before, beta.before, summed[T]())
		nearAll(t, means.after(), l.each(joined, mean), summed[T]())
		nearAll(t, variances.after(), l.each(joined, variance), summed[T]())
	})
}

// testRstd has Normalize repeat what LayerNormRstd did, without beta.
func testRstd[T, U Element](t *testing.T, l layer) {
	l.pitch = AlignUp(l.length, perBlock[T]())
	shape, para := tensor.Shape{l.rows, l.length}, LayerNormPara{ALength: l.rows, RLength: l.length, RLengthWithPadding: l.pitch}
	src := roundedTo[T](uniform(1, l.elements(), -2, 3))
	roots := l.each(src, func(row []float64) float64 { return 1 / math.Sqrt(variance(row)+epsilon) })
	withEither(t, labelled[T](l.chip, shape), sizesOf(GetLayerNormRstdMaxMinTmpSize(shape, SizeOf[T]())), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, beta := input[T](b, src), input[U](b, uniform(2, l.pitch, -2, 2)), input[U](b, uniform(3, l.pitch, -1, 1))
		y, means, rstd := output[T](b, l.elements()), output[float32](b, l.rows), output[float32](b, l.rows)
		tiling := GetLayerNormRstdTilingInfo(shape, tmpBytes, SizeOf[T]())
		b.run(t, l.chip, tmpBytes, func() {
			LayerNormRstd(y.ub, means.ub, rstd.ub, x.ub, gamma.ub, beta.ub, epsilon, para, tiling, b.shared())
		}).clean(t)
		l.nearNormalised(t, y.after(), src, gamma.before, beta.before, summed[T]())
		nearAll(t, means.after(), l.each(src, mean), summed[float32]())
		nearAll(t, rstd.after(), roots, summed[float32]())
	})
	withEither(t, labelled[T](l.chip, shape, "Normalize"), sizesOf(GetNormalizeMaxMinTmpSize(shape, SizeOf[U](), SizeOf[T]())), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, y, rstd := input[T](b, src), input[U](b, uniform(2, l.pitch, -2, 2)), output[T](b, l.elements()), output[float32](b, l.rows)
		means, variances := input[float32](b, l.each(src, mean)), input[float32](b, l.each(src, variance))
		b.run(t, l.chip, tmpBytes, func() {
			Normalize(y.ub, rstd.ub, means.ub, variances.ub, x.ub, gamma.ub, LocalTensor[U]{}, epsilon, para, b.shared())
		}).clean(t)
		l.nearNormalised(t, y.after(), src, gamma.before, make([]float64, l.pitch), summed[T]())
		nearAll(t, rstd.after(), roots, summed[float32]())
	})
}

func testLayerNormGrad[T Element](t *testing.T, l layer) {
	l.length = l.pitch
	shape, src := tensor.Shape{1, l.rows, l.pitch, l.length}, roundedTo[T](uniform(1, l.elements(), -2, 3))
	passBytes := perBlock[T]() * l.pitch * 4 * map[int]int{2: 9, 4: 6}[SizeOf[T]()]
	t.Run(labelled[T](l.chip, shape), func(t *testing.T) {
		b := new(bench)
		x, dy, gamma := input[T](b, src), input[T](b, uniform(2, l.elements(), -1, 1)), input[T](b, uniform(3, l.pitch, -2, 2))
		means, variances := input[T](b, l.each(src, mean)), input[T](b, l.each(src, variance))
		pdX, normalised := output[T](b, l.elements()), output[T](b, l.elements())
		if l.IsReuseSource && SizeOf[T]() == 4 {
			passBytes = passBytes / 6 * 4
		}
		tiling := GetLayerNormGradNDTilingInfo(shape, passBytes, SizeOf[T](), l.IsReuseSource)
		b.run(t, l.chip, passBytes, func() {
			LayerNormGrad(pdX.ub, normalised.ub, dy.ub, x.ub, variances.ub, means.ub, gamma.ub, epsilon, tiling, l.params(b))
		}).clean(t)
		// The textbook's form: (g - mean(g) - z * mean(g * z)) / deviation, for the normalised z and g = dy * gamma.
		z, g, gz := make([]float64, len(src)), make([]float64, len(src)), make([]float64, len(src))
		deviation := func(row int) float64 { return math.Sqrt(variances.before[row] + epsilon) }
		for i := range src {
			z[i], g[i] = (src[i]-means.before[i/l.pitch])/deviation(i/l.pitch), dy.before[i]*gamma.before[i%l.pitch]
			gz[i] = g[i] * z[i]
		}
		ofG, ofGZ := l.each(g, mean), l.each(gz, mean)
		nearAll(t, normalised.after(), z, summed[T]())
		l.near(t, pdX.after(), func(row, _, i int) float64 { return (g[i] - ofG[row] - z[i]*ofGZ[row]) / deviation(row) }, summed[T]())
	})
	withEither(t, labelled[T](l.chip, shape, "beta"), sizesOf(GetLayerNormGradBetaMaxMinTmpSize(shape, SizeOf[T]())), func(t *testing.T, b *bench, tmpBytes int) {
		z, dy := input[T](b, src), input[T](b, uniform(2, l.elements(), -1, 1))
		pdGamma, pdBeta := output[T](b, l.pitch), output[T](b, l.pitch)
		tiling := GetLayerNormGradBetaNDTilingInfo(shape, tmpBytes, SizeOf[T]())
		b.run(t, l.chip, tmpBytes, func() { LayerNormGradBeta(pdGamma.ub, pdBeta.ub, z.ub, dy.ub, tiling, l.params(b)) }).clean(t)
		byGamma, byBeta := make([]float64, l.pitch), make([]float64, l.pitch)
		for i, d := range dy.before {
			byGamma[i%l.pitch] += d * src[i]
			byBeta[i%l.pitch] += d
		}
		nearAll(t, pdGamma.after(), byGamma, summed[T]())
		nearAll(t, pdBeta.after(), byBeta, summed[T]())
	})
}

func testBatchNorm[T Element](t *testing.T, l layer) {
	shape := tensor.Shape{l.rows, 1, l.pitch}
	withEither(t, labelled[T](l.chip, shape), sizesOf(GetBatchNormMaxMinTmpSize(shape, shape, SizeOf[T](), l.IsBasicBlock)), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, beta := input[T](b, uniform(1, l.elements(), -2, 3)), input[T](b, uniform(2, l.rows, -2, 2)), input[T](b, uniform(3, l.rows, -1, 1))
		y, means, variances := output[T](b, l.elements()), output[T](b, l.pitch), output[T](b, l.pitch)
		tiling := GetBatchNormNDTilingInfo(shape, shape, tmpBytes, SizeOf[T](), l.IsBasicBlock)
		b.run(t, l.chip, tmpBytes, func() {
			BatchNorm(y.ub, means.ub, variances.ub, x.ub, gamma.ub, beta.ub, epsilon, tiling, l.params(b))
		}).clean(t)
		columns := make([][]float64, l.pitch)
		for i, value := range x.before {
			columns[i%l.pitch] = append(columns[i%l.pitch], value)
		}
		near(t, means.after(), func(i int) float64 { return mean(columns[i]) }, summed[T]())
		near(t, variances.after(), func(i int) float64 { return variance(columns[i]) }, summed[T]())
		near(t, y.after(), func(i int) float64 {
			row, column := i/l.pitch, columns[i%l.pitch]
			return (x.before[i]-mean(column))/math.Sqrt(variance(column)+epsilon)*gamma.before[row] + beta.before[row]
		}, summed[T]())
	})
}

func testGroupNorm[T Element](t *testing.T, shape tensor.Shape, groups int) {
	channels := layer{rows: shape[0] * shape[1], pitch: AlignUp(shape[2]*shape[3], perBlock[T]()), length: shape[2] * shape[3]}
	src, perGroup := roundedTo[T](uniform(1, channels.elements(), -2, 3)), shape[1]/groups
	members := make([][]float64, shape[0]*groups)
	for i := range channels.rows {
		members[i/perGroup] = append(members[i/perGroup], channels.row(src, i)...)
		clear(src[i*channels.pitch:][channels.length:channels.pitch])
	}
	withEither(t, labelled[T](shape), sizesOf(GetGroupNormMaxMinTmpSize(shape, SizeOf[T](), true, groups)), func(t *testing.T, b *bench, tmpBytes int) {
		x, gamma, beta := input[T](b, src), input[T](b, uniform(2, shape[1], -2, 2)), input[T](b, uniform(3, shape[1], -1, 1))
		y, means, variances := output[T](b, len(src)), output[T](b, len(members)), output[T](b, len(members))
		tiling := GetGroupNormNDTilingInfo(shape, tmpBytes, SizeOf[T](), true, groups)
		b.run(t, "a2", tmpBytes, func() {
			GroupNorm(y.ub, means.ub, variances.ub, x.ub, gamma.ub, beta.ub, epsilon, tiling, NormParams{SharedTmpBuffer: b.tmp, IsReuseSource: true})
		}).clean(t)
		near(t, means.after(), func(i int) float64 { return mean(members[i]) }, summed[T]())
		near(t, variances.after(), func(i int) float64 { return variance(members[i]) }, summed[T]())
		channels.near(t, y.after(), func(row, _, i int) float64 {
			group, channel := members[row/perGroup], row%shape[1]
			return (src[i]-mean(group))/math.Sqrt(variance(group)+epsilon)*gamma.before[channel] + beta.before[channel]
		}, summed[T]())
	})
}

func TestGroupNorm(t *testing.T) {
	for _, shape := range []tensor.Shape{{3, 12, 3, 3}, {2, 16, 8, 8}, {3, 8, 9, 11}} {
		testGroupNorm[Half](t, shape, 4)
		testGroupNorm[float32](t, shape, 4)
	}
}

func TestNormalisations(t *testing.T) {
	for name, tests := range map[string][]func(*testing.T, layer){
		"RmsNorm":       {testRmsNorm[Half], testRmsNorm[float32]},
		"LayerNorm":     {testLayerNorm[Half], testLayerNorm[float32]},
		"BatchNorm":     {testBatchNorm[Half], testBatchNorm[float32]},
		"DeepNorm":      {testDeepNorm[Half], testDeepNorm[float32]},
		"LayerNormRstd": {testRstd[Half, Half], testRstd[Half, float32], testRstd[float32, float32]},
		"LayerNormGrad": {testLayerNormGrad[Half], testLayerNormGrad[float32]},
	} {
		t.Run(name, func(t *testing.T) {
			for _, l := range layers() {
				for _, test := range tests {
					test(t, l)
				}
			}
		})
	}
}

// testWelford feeds the samples to that many lanes, a round at a time.
func testWelford[T Element](t *testing.T, chip string, samples, lanes int, hasCounts bool) {
	ofUpdate, ofFinalize := sizesOf(GetWelfordUpdateMaxMinTmpSize(tensor.Shape{1, lanes}, SizeOf[T](), false)), sizesOf(GetWelfordFinalizeMaxMinTmpSize(tensor.Shape{lanes}))
	sizes := sizesOf(max(ofUpdate[0], ofFinalize[0]), max(ofUpdate[1], ofFinalize[1]))
	withEither(t, labelled[T](chip, samples, lanes, hasCounts), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		rounds, perLane := AlignUp(samples, lanes)/lanes, make([]float64, lanes)
		for i := range samples {
			perLane[i%lanes]++
		}
		x, counts := input[T](b, uniform(1, samples, -2, 5)), input[int32](b, perLane)
		means, squares := input[float32](b, make([]float64, lanes)), input[float32](b, make([]float64, lanes))
		gotMean, gotVariance := output[float32](b, 1), output[float32](b, 1)
		para := WelfordFinalizePara{RnLength: rounds, AbLength: lanes, HeadCount: rounds, HeadCountLength: samples - (rounds-1)*lanes,
			TailCount: rounds - 1, TailCountLength: rounds*lanes - samples, AbRec: 1 / float32(lanes), RRec: 1 / float32(samples)}
		b.run(t, chip, tmpBytes, func() {
			for i := range rounds {
				WelfordUpdate(means.ub, squares.ub, means.ub, squares.ub, x.ub.At(i*lanes), WelfordUpdateParam{RnLength: 1, AbLength: lanes,
					AbComputeLength: min(lanes, samples-i*lanes), NRec: 1 / float32(i+1)}, true, NormParams{SharedTmpBuffer: b.tmp})
			}
			var given LocalTensor[int32]
			if hasCounts {
				given = counts.ub
			}
			WelfordFinalize(gotMean.ub, gotVariance.ub, means.ub, squares.ub, given, para, b.shared())
		}).clean(t)
		nearAll(t, append(gotMean.after(), gotVariance.after()...), []float64{mean(x.before), variance(x.before)}, summed[float32]())
	})
}

func TestWelford(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, hasCounts := range []bool{false, true} {
			testWelford[float32](t, chip, 96, 32, hasCounts)
			testWelford[float32](t, chip, 1003, 208, hasCounts)
			testWelford[Half](t, chip, 1003, 208, hasCounts)
		}
	}
}
