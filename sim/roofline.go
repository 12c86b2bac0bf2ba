package sim

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Roof is one of the chip's peak rates.
type Roof string

// The roofs.
const (
	RoofDRAM   Roof = "dram"
	RoofL2     Roof = "l2"
	RoofCube   Roof = "cube"
	RoofVector Roof = "vector"
)

// findRoofline counts each byte of a tensor once, however often the kernel moved it, and shares the arithmetic among all
// the chip's cores, however many the kernel used.
func (r *Result) findRoofline(c *chip.Chip, gm *memory.Global, stats *pipeline.Stats) {
	var read, fetched, written int64
	for i, moved := range stats.Tensors {
		if t := gm.Tensors[i]; t.Role != memory.Workspace {
			read += min(int64(t.Bytes), moved.ReadBytes)
			fetched += min(int64(t.Bytes), moved.ReadBytes, moved.FetchedBytes)
			written += min(int64(t.Bytes), moved.WriteBytes)
		}
	}
	// Results that fit L2 need not reach DRAM before the task ends.
	throughDRAM := min(fetched+max(0, written-int64(c.L2Bytes)), stats.Traffic.DRAMBytes)
	var cube, vector pipeline.Time
	for _, core := range stats.Cores {
		cube, vector = cube+core.CubeAtPeak, vector+core.VectorAtPeak
	}
	for _, roof := range []struct {
		Roof
		us float64
	}{
		{RoofDRAM, float64(throughDRAM) / (1000 * c.Timing.DRAMBudgetGBps)},
		{RoofL2, float64(read+written) / (c.Timing.L2BudgetBpc * float64(c.AICores*c.FreqMHz))},
		{RoofCube, cube.Microseconds(c.FreqMHz) / float64(c.AICores)},
		{RoofVector, vector.Microseconds(c.FreqMHz) / float64(c.VectorCores())},
	} {
		if us := rounded(roof.us); us > r.RooflineUs {
			r.RooflineUs, r.Roof, r.RooflineDistance = us, roof.Roof, rounded(r.DurationUs/us)
		}
	}
}
