package cube

import (
	"math"
	"sync"

	"github.com/aicoresim/aicoresim/tensor"
)

// Vectors are the rows of A or the columns of B, each K values long and contiguous.
type Vectors struct {
	values   []float64
	count, k int
}

// VectorsOf reads a matrix whose rows run along K, or with kDown its columns.
func VectorsOf(t *tensor.Tensor, kDown bool) Vectors {
	if kDown {
		t = tensor.Must(t.Transpose(0, 1)).Contiguous()
	}
	return Vectors{t.Floats(), t.Shape()[0], t.Shape()[1]}
}

// magnitudes returns the absolute values of a part of each vector.
func (v Vectors) magnitudes(from, to int) Vectors {
	abs := Vectors{make([]float64, 0, v.count*(to-from)), v.count, to - from}
	for i := range v.count {
		for _, x := range v.part(i, from, to) {
			abs.values = append(abs.values, math.Abs(x))
		}
	}
	return abs
}

// part is a part of a vector. Past the last one it repeats that, so that callers can take several at a time.
func (v Vectors) part(i, from, to int) []float64 { return v.values[min(i, v.count-1)*v.k:][from:to] }

// AddProduct adds to c the product of a and b over [from, to) of K. It returns the absolute tolerance for the same sums
// in float32, which is 2^-20 of the largest sum of magnitudes: terms that cancel leave their rounding errors behind.
func AddProduct(c []float64, a, b Vectors, from, to int) (atol float64) {
	var wait sync.WaitGroup
	wait.Go(func() { eachDot(a, b, from, to, func(i int, sum float64) { c[i] += sum }) })
	largest := 0.0
	eachDot(a.magnitudes(from, to), b.magnitudes(from, to), 0, to-from, func(_ int, sum float64) {
		if sum > largest && !math.IsInf(sum, 0) {
			largest = sum
		}
	})
	wait.Wait()
	return largest / (1 << 20)
}

// eachDot visits the elements of a product with their index. It keeps a few of b's vectors in the host's cache while
// those of a stream past.
func eachDot(a, b Vectors, from, to int, visit func(i int, sum float64)) {
	const cached = 24
	for first := 0; first < b.count; first += cached {
		for i := 0; i < a.count; i += 2 {
			for j := first; j < min(first+cached, b.count); j += 3 {
				sums := dots(a.part(i, from, to), a.part(i+1, from, to), b.part(j, from, to), b.part(j+1, from, to),
					b.part(j+2, from, to))
				for n, sum := range sums {
					if row, column := i+n/3, j+n%3; row < a.count && column < b.count {
						visit(row*b.count+column, sum)
					}
				}
			}
		}
	}
}

// dots multiplies two vectors by three, which is as many sums as stay in registers. The products of 16-bit floats are
// exact, so a host that fuses them with the additions gets the same result.
func dots(a0, a1, b0, b1, b2 []float64) [6]float64 {
	var s0, s1, s2, s3, s4, s5 float64
	a1, b0, b1, b2 = a1[:len(a0)], b0[:len(a0)], b1[:len(a0)], b2[:len(a0)]
	for k, x := range a0 {
		y := a1[k]
		s0, s1, s2 = s0+x*b0[k], s1+x*b1[k], s2+x*b2[k]
		s3, s4, s5 = s3+y*b0[k], s4+y*b1[k], s5+y*b2[k]
	}
	return [...]float64{s0, s1, s2, s3, s4, s5}
}
