package matmul

import (
	"cmp"
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Cut bounds the single shape along one axis. It is a multiple of Unit, unless it is the whole. A Most of 0 is no bound.
type Cut struct{ Least, Most, Unit int }

// size is the smallest that cuts a length into no more than so many parts, unless one is given.
func (c Cut) size(given, whole, parts int) int {
	size := min(whole, devkit.AlignUp(max(devkit.CeilDiv(whole, parts), c.Least), c.Unit))
	if c.Most > 0 && size > c.Most {
		size = cmp.Or(c.Most/c.Unit*c.Unit, c.Most)
	}
	return cmp.Or(given, size)
}

// Cuts say how C may be dealt out to cores.
type Cuts struct {
	M, N, K Cut
	// SplitsK lets several cores add their sums into one part of C.
	SplitsK bool
	// ByTiles counts only the base blocks of each part, which must be given. Among equals, most cores then share the
	// larger of a tile's two operands.
	ByTiles bool
}

// SplitAmongCores chooses the single shape, where it is 0, so that there is at most one part for each of UsedCoreNum
// cores. Among equals it cuts M, as kernels expect.
func SplitAmongCores(t Tiling, cuts Cuts) Tiling {
	// Bringing a row or a column to the cube takes about as long as multiplying it by this many others. Adding a tile
	// into GM takes as long as this much of K.
	const loadCost, sumCost = 85, 128
	mostDeep := 1
	if cuts.SplitsK {
		mostDeep = min(t.UsedCoreNum, devkit.CeilDiv(t.K, isa.FractalRows))
	}
	best, least := t, math.Inf(1)
	for deep := 1; deep <= mostDeep; deep++ {
		k := cmp.Or(t.SingleCoreK, t.K)
		if cuts.SplitsK {
			k = cuts.K.size(t.SingleCoreK, t.K, deep)
		}
		cores := t.UsedCoreNum / deep
		for down := cores; down > 0; down-- {
			m := cuts.M.size(t.SingleCoreM, t.M, down)
			n := cuts.N.size(t.SingleCoreN, t.N, max(1, cores/devkit.CeilDiv(t.M, m)))
			rounds := devkit.CeilDiv(devkit.CeilDiv(t.M, m)*devkit.CeilDiv(t.N, n), cores)
			work := float64(m*n + loadCost*(m+n))
			if cuts.ByTiles {
				loads := devkit.CeilDiv(t.M, m)*t.BaseM + devkit.CeilDiv(t.N, n)*t.BaseN
				work = float64(devkit.CeilDiv(m, t.BaseM)*devkit.CeilDiv(n, t.BaseN)) - 1/float64(1+loads)
			}
			if cost := float64(rounds) * work * float64(k+sumCost*min(deep-1, 1)); cost < least {
				least, best.SingleCoreM, best.SingleCoreN, best.SingleCoreK = cost, m, n, k
			}
		}
	}
	return best
}
