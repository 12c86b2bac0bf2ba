package embeddingrenorm

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/estimate"
	"github.com/aicoresim/aicoresim/kit"
)

// share is about the rows of the busiest core. The host does not read the indices, so it takes them to be random.
func (t *tiling) share(cores int) int {
	mean := float64(t.distinct()) / float64(cores)
	return min(t.distinct(), int(mean+2*math.Sqrt(mean))+1)
}

// distinct is about the rows that random indices name.
func (t *tiling) distinct() int {
	return max(1, int(float64(t.indices)/(1+float64(t.indices)/float64(t.rows))+0.5))
}

// scanCycles is the time in which a core finds its rows. Each chunk is some calls, and a wait for their count.
func (t *tiling) scanCycles(costs estimate.Chip, cores int) float64 {
	const calls, perRepeat, sortCalls, perSorted = 9, 21, 36, 3
	chunks, own := CeilDiv(t.indices, t.scanChunk), float64(t.indices)/float64(cores)
	scan := costs.Passes(calls*chunks, t.indices, perRepeat)
	if t.kept > 0 {
		return scan + costs.Calls(sortCalls, perSorted*own)
	}
	load := costs.Cycles(costs.ReadMissNs) + float64(8*min(t.indices, t.scanChunk))/costs.ReadMissBpc
	windows := float64(CeilDiv(t.rows, t.windowPeriods<<t.periodBits))
	return windows * (scan + float64(chunks-1)*load + own*(bitOps+3)*costs.ScalarOpCycles)
}

func (t *tiling) cycles(costs estimate.Chip, cores, tile int) float64 {
	rowBytes, copies := float64(t.dtype.Bytes(t.cols)), 2*(costs.Issue()+rowOps*costs.ScalarOpCycles)
	if t.kept > 0 {
		copies = copies/2 + 2*costs.ScalarOpCycles
	}
	passes, reductions := 2*t.floatCopies(), 1.0
	if t.method != plainMethod {
		passes, reductions = passes+3, 2
	}
	s := estimate.Stream{Cores: cores, Buffers: t.buffers, Items: t.distinct(), Share: t.share(cores), Tile: t.rowsIn(tile),
		LoadBytes: max(rowBytes, kit.LineBytes), StoreBytes: rowBytes, Held: 1}
	s.Vector = func(rows int) float64 {
		n, small := float64(rows), int(8*reductions)-7
		flat := costs.Passes(passes, rows*t.pitch, float64(passes)) + costs.Passes(small, rows, 2)
		if t.broadcast {
			vector := flat + reductions*costs.Reduce(rows, t.cols) + costs.Passes(6, rows, 22) +
				costs.Passes(1, rows*t.pitch, 1) + 2*costs.ByRow(rows, t.cols)
			return max(n*copies+float64(passes+small+12)*costs.Issue(), vector)
		}
		scale := costs.Passes(4*rows, rows*t.pitch, 2) + 3*n*costs.ScalarOpCycles
		return max(n*copies, flat) + reductions*costs.ReduceRows(rows, t.cols) + scale
	}
	if s.Tile == 0 {
		pieces := CeilDiv(t.cols, tile)
		s.Tile, s.LoadBytes, s.Vector = 1, 2*rowBytes, func(int) float64 {
			return costs.Passes(20*pieces, t.cols, float64(passes+6)) + 2*costs.MissLatency(0.5) + rowBytes/costs.ReadMissBpc
		}
	}
	return costs.Start(cores) + t.scanCycles(costs, cores) + costs.Stream(s)
}
