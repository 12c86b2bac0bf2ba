package formulas

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/tensor"
)

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

func product(values []float64) float64 {
	total := 1.0
	for _, x := range values {
		total *= x
	}
	return total
}

type reduction[T Element] struct {
	name      string
	call      func(dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams)
	sizes     func(tensor.Shape, int, ReducePattern, bool) (int, int)
	reference func([]float64) float64
	// lo and hi bound the elements. If either is 0, they are truth values, of which about half of the results are true.
	lo, hi float64
}

func (r reduction[T]) source(rows, columns, terms int) []float64 {
	pitch := AlignUp(columns, perBlock[T]())
	values := uniform(uint64(columns), rows*pitch, 0, 1)
	for i, x := range values {
		switch isRare := x*float64(terms) < 0.7; {
		case i%pitch >= columns: // padding that would show in a result
			values[i] = float64(i % 2)
		case r.lo != 0 && r.hi != 0:
			values[i] = r.lo + (r.hi-r.lo)*x
		case isRare:
			values[i] = r.hi
		default:
			values[i] = r.lo
		}
	}
	return values
}

func (r reduction[T]) testShape(t *testing.T, rows, columns int, pattern ReducePattern, reuses bool) {
	sizes := sizesOf(r.sizes(tensor.Shape{rows, columns}, SizeOf[T](), pattern, reuses))
	withEither(t, labelled[T](r.name, rows, columns, pattern, reuses), sizes, func(t *testing.T, b *bench, tmpBytes int) {
		results, terms, apart, step := rows, columns, AlignUp(columns, perBlock[T]()), 1
		if pattern == PatternRA {
			results, terms, apart, step = terms, results, step, apart
		}
		src, dst := input[T](b, r.source(rows, columns, terms)), output[T](b, results)
		b.run(t, "a2", tmpBytes, func() {
			r.call(dst.ub, src.ub, pattern, rows, columns, LibraryParams{SharedTmpBuffer: b.tmp, IsReuseSource: reuses})
		}).clean(t)
		near(t, dst.after(), func(i int) float64 {
			line := make([]float64, terms)
			for j := range line {
				line[j] = src.before[i*apart+j*step]
			}
			return r.reference(line)
		}, tolerance{0x1p-24 * math.Sqrt(float64(terms)) * 4, 0})
		if !reuses {
			assert.Equal(t, src.before, src.after())
		}
	})
}

func (r reduction[T]) test(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {1, 256}, {3, 5}, {20, 8}, {9, 16}, {11, 43}, {8, 64}, {13, 65}, {4, 128}, {5, 300}, {3, 2100}, {270, 70}} {
		for _, pattern := range []ReducePattern{PatternAR, PatternRA} {
			r.testShape(t, shape[0], shape[1], pattern, false)
			r.testShape(t, shape[0], shape[1], pattern, true)
		}
	}
}

func TestReductionsByPattern(t *testing.T) {
	most, least := slices.Max[[]float64], slices.Min[[]float64]
	reduction[float32]{"sum", ReduceSumPattern[float32], GetReduceSumMaxMinTmpSize, sum, 1, 2}.test(t)
	reduction[float32]{"mean", ReduceMean[float32], GetReduceMeanMaxMinTmpSize, mean, 1, 2}.test(t)
	reduction[float32]{"product", ReduceProd[float32], GetReduceProdMaxMinTmpSize, product, 0.9, 1.1}.test(t)
	reduction[float32]{"max", ReduceMaxPattern[float32], GetReduceMaxMaxMinTmpSize, most, -9, -1}.test(t)
	reduction[Half]{"min", ReduceMinPattern[Half], GetReduceMinMaxMinTmpSize, least, 1, 9}.test(t)
	reduction[uint8]{"any", ReduceAny[uint8], GetReduceAnyMaxMinTmpSize, most, 0, 1}.test(t)
	reduction[uint8]{"all", ReduceAll[uint8], GetReduceAllMaxMinTmpSize, least, 1, 0}.test(t)
	reduction[float32]{"all", ReduceAll[float32], GetReduceAllMaxMinTmpSize, least, 1, 0}.test(t)
}

func testSumAndMean[T Element](t *testing.T, chip string, rows, n int) {
	p := SumParams{Outter: rows, Inner: AlignUp(n, perBlock[T]()), N: n}
	check := func(name string, tmpBytes int, want func([]float64) float64, call func(dst, src LocalTensor[T], p LibraryParams)) {
		t.Run(labelled[T](name, chip, p), func(t *testing.T) {
			b := new(bench)
			src, dst := input[T](b, uniform(1, rows*p.Inner, 0, 1)), output[T](b, rows)
			b.run(t, chip, tmpBytes, func() { call(dst.ub, src.ub, b.shared()) }).clean(t)
			near(t, dst.after(), func(i int) float64 { return want(src.before[i*p.Inner:][:n]) }, summed[T]())
		})
	}
	ofSum, _ := GetSumMaxMinTmpSize(n, SizeOf[T]())
	ofMean, _ := GetMeanMaxMinTmpSize(n, SizeOf[T](), 4)
	check("sum", ofSum, sum, func(dst, src LocalTensor[T], tmp LibraryParams) { SumRows(dst, src, p, tmp) })
	check("mean", ofSum, mean, func(dst, src LocalTensor[T], tmp LibraryParams) { MeanRows(dst, src, p, false, tmp) })
	check("wide", ofMean+4*ofSum, mean, func(dst, src LocalTensor[T], tmp LibraryParams) { MeanRows(dst, src, p, true, tmp) })
}

func TestSumAndMean(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, shape := range [][2]int{{19, 3}, {5, 128}, {3, 1001}, {2, 4200}} {
			testSumAndMean[Half](t, chip, shape[0], shape[1])
			testSumAndMean[float32](t, chip, shape[0], shape[1])
		}
	}
}

func TestReduceXorSum(t *testing.T) {
	for _, chip := range []string{"a2", "310p"} {
		for _, reuses := range []bool{false, true} {
			for _, count := range []int{5, 224} {
				b := new(bench)
				x, y, dst := input[int16](b, whole(uniform(1, count, -40, 40))), input[int16](b, smallWholes(count)), output[int16](b, 1)
				tmpBytes, _ := GetReduceXorSumMaxMinTmpSize(tensor.Shape{count}, reuses)
				b.run(t, chip, tmpBytes, func() {
					ReduceXorSum(dst.ub, x.ub, y.ub, count, LibraryParams{SharedTmpBuffer: b.tmp, IsReuseSource: reuses})
				}).clean(t)
				want := 0
				for i := range count {
					want += int(x.before[i]) ^ int(y.before[i])
				}
				assert.Equal(t, []float64{float64(want)}, dst.after())
			}
		}
	}
}
