package num

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func random(t Type, n int, seed uint64, lo, hi float32) []float64 {
	b := make([]byte, n*t.Size())
	Random(t, b, seed, 0, lo, hi)
	return decode(t, b, n)
}

func TestRandomStaysInRangeAfterRounding(t *testing.T) {
	for _, typ := range []Type{F16, BF16, F32, F64} {
		for _, r := range [][2]float32{{-1, 1}, {0.1, 0.11}, {-3, 0}, {-math.MaxFloat32, math.MaxFloat32}} {
			values := random(typ, 20000, 1, r[0], r[1])
			assert.GreaterOrEqual(t, slices.Min(values), float64(r[0]))
			assert.Less(t, slices.Max(values), float64(r[1]))
			assert.Less(t, slices.Min(values), slices.Max(values))
		}
	}
}

func TestRandomDependsOnSeedAndIndexAlone(t *testing.T) {
	long := random(F16, 3000, 7, -1, 1)
	for _, n := range []int{0, 1, 13, 1024, 1025} {
		assert.Equal(t, long[:n], random(F16, n, 7, -1, 1))
	}
	assert.NotEqual(t, long[:8], random(F16, 8, 8, -1, 1))
}

func TestRandomPairsAreUniform(t *testing.T) {
	const n, bins = 1 << 17, 16
	values := random(F32, n+1024, 3, 0, bins)
	for _, lag := range []int{1, 2, 8, 1024} {
		var counts [bins * bins]float64
		for i := range n {
			counts[int(values[i])*bins+int(values[i+lag])]++
		}
		chiSquare, expected := 0.0, float64(n/len(counts))
		for _, c := range counts {
			chiSquare += (c - expected) * (c - expected) / expected
		}
		assert.InDelta(t, 255, chiSquare, 4*math.Sqrt(2*255), "lag %d", lag) // mean and four standard deviations
	}
}
