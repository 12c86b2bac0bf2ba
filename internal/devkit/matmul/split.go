package matmul

import (
	"cmp"
	"math"

	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// SplitAmongCores chooses SingleCoreM and SingleCoreN, where they are 0, so that C has at most one part for each of
// UsedCoreNum cores. A part is whole base blocks if those are given. Among equals it cuts M, as kernels expect.
func SplitAmongCores(t Tiling) Tiling {
	// Bringing a row or a column to the cube takes about as long as multiplying it by this many others.
	const loadCost = 85
	size := func(given, whole, parts, base int) int {
		return cmp.Or(given, min(whole, devkit.AlignUp(devkit.CeilDiv(whole, parts), cmp.Or(base, isa.FractalRows))))
	}
	best, least := t, math.Inf(1)
	for down := t.UsedCoreNum; down > 0; down-- {
		m := size(t.SingleCoreM, t.M, down, t.BaseM)
		n := size(t.SingleCoreN, t.N, max(1, t.UsedCoreNum/devkit.CeilDiv(t.M, m)), t.BaseN)
		rounds := devkit.CeilDiv(devkit.CeilDiv(t.M, m)*devkit.CeilDiv(t.N, n), t.UsedCoreNum)
		if cost := float64(rounds) * float64(m*n+loadCost*(m+n)); cost < least {
			least, best.SingleCoreM, best.SingleCoreN = cost, m, n
		}
	}
	return best
}
