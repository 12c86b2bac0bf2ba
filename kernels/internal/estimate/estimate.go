// Package estimate is the arithmetic by which the built-in operators choose their defaults: roughly how many cycles a
// design takes, from the chip's figures. It only ranks designs, and is no part of the timing model.
package estimate

import (
	"math"
	"math/bits"

	"github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
)

// Chip gives a chip's costs in cycles.
type Chip struct {
	*chip.Chip
	*chip.Timing
}

// On returns the costs on the chip of a call.
func On(c *sim.TilingContext) Chip { return Chip{c.Chip, &c.Chip.Timing} }

// Cycles converts nanoseconds.
func (c Chip) Cycles(ns float64) float64 { return ns * float64(c.FreqMHz) / 1000 }

// Launch is what so many cores add to the launch.
func (c Chip) Launch(cores int) float64 { return c.Cycles(c.LaunchPerCoreNs) * float64(cores) }

// Start is [Chip.Launch] for a kernel that also calls GetTilingData.
func (c Chip) Start(cores int) float64 {
	return c.Launch(cores) + c.Cycles(c.TilingDataPerCoreNs)*float64(cores)
}

// DRAMBpc is the DRAM's bandwidth in bytes per cycle.
func (c Chip) DRAMBpc() float64 { return c.DRAMBudgetGBps * 1000 / float64(c.FreqMHz) }

// L2Bpc is that of L2.
func (c Chip) L2Bpc() float64 { return c.L2BudgetBpc * float64(c.AICores) }

// MissLatency is that of a read from DRAM, when reads take a share of its bandwidth.
func (c Chip) MissLatency(load float64) float64 {
	return c.Cycles(c.ReadMissNs + 4*load*load*c.QueueNs)
}

// L2Queue is what a share of L2's bandwidth adds to any latency.
func (c Chip) L2Queue(load float64) float64 { return c.Cycles(4 * load * load * c.L2QueueNs) }

// readBpc is one core's rate from DRAM, with the latency at that rate, while so many cores read some bytes in all.
func (c Chip) readBpc(cores int, bytes float64) (bpc, latency float64) {
	const queuesFillCycles = 4096
	most := min(c.ReadMissBpc, c.DRAMBpc()/float64(cores))
	filled := bytes / (bytes + queuesFillCycles*c.DRAMBpc())
	bpc = most
	for range 3 { // the rate sets the load, and the load the rate
		all := filled * bpc * float64(cores)
		// A miss crosses L2 twice, and about as much is stored.
		latency = c.MissLatency(all/c.DRAMBpc()) + c.L2Queue(3*all/c.L2Bpc())
		bpc = (bpc + min(most, c.RequestsInFlight*kit.LineBytes/latency)) / 2
	}
	return bpc, latency
}

// Issue is the scalar unit's time for a copy or a vector call.
func (c Chip) Issue() float64 { return c.IssueCycles + c.OperandCycles }

// Calls is the time of n vector calls that share some cycles of arithmetic.
func (c Chip) Calls(n int, arithmetic float64) float64 {
	return max(float64(n)*c.Issue(), float64(n)*c.VecSlowStartupCycles+arithmetic)
}

// Passes is the time of n calls over the same float32 elements, which together take some cycles for each repeat.
func (c Chip) Passes(n, elements int, perRepeat float64) float64 {
	return c.Calls(n, float64(perRepeat*float64(elements)/kit.Lanes))
}

const perBlock = isa.BlockBytes / 4

// twoSources is the mean time of a repeat whose sources meet in UB's banks now and then.
const twoSources = 1.5

// ByRow is the time of [kit.ByRow].
func (c Chip) ByRow(rows, cols int) float64 {
	pieces := ascendc.CeilDiv(cols, kit.Lanes)
	return c.Calls(min(pieces, rows+1), twoSources*float64(rows*pieces))
}

// Reduce is the time of [kit.ReduceByBlocks].
func (c Chip) Reduce(rows, cols int) (cycles float64) {
	for cols > 1 {
		switch pieces := ascendc.CeilDiv(cols, kit.Lanes); {
		case cols%kit.Lanes == 0 || pieces == 1:
			cycles, cols = cycles+c.BlockReduceStartupCycles+float64(rows*max(cols, perBlock))/kit.Lanes, ascendc.CeilDiv(cols, perBlock)
		case pieces <= 2*rows:
			cycles, cols = cycles+c.Calls(pieces-1, twoSources*float64(rows*(pieces-1))), kit.Lanes
		default:
			cycles, cols = cycles+float64(rows)*(c.BlockReduceStartupCycles+float64(pieces)), ascendc.CeilDiv(cols, perBlock)
		}
	}
	return cycles
}

// ReduceRows is the time of [kit.ReduceRows].
func (c Chip) ReduceRows(rows, cols int) float64 {
	pieces := ascendc.CeilDiv(cols, kit.Lanes)
	folds := pieces - 1
	if rows == 1 || cols >= isa.MaxRepeat*perBlock {
		folds = rows * bits.Len(uint(folds))
	}
	_, rate := isa.WholeReduceSum.Cost(4)
	return c.Calls(folds, float64(2*rows*(pieces-1))) + c.WholeReduceStartupCycles + float64(rate*rows)
}

// Quicker compares two estimates. It overlooks their last bits, which differ between hosts that fuse multiply-adds and
// those that do not, so that all choose alike.
func Quicker(cycles, than float64) bool { return cycles < than*(1-1e-9) }

// Best tries up to mostCores with each size, and returns the pair that takes the fewest cycles.
func Best(mostCores int, sizes []int, cycles func(cores, size int) float64) (cores, size int) {
	cores, size = mostCores, sizes[0]
	least := math.Inf(1)
	for n := mostCores; n > 0; n -= 1 + n/64 {
		for _, s := range sizes {
			if took := cycles(n, s); Quicker(took, least) {
				least, cores, size = took, n, s
			}
		}
	}
	return cores, size
}

// Sizes lists what [Best] should try for a tuning: the caller's value, or else most and the multiples of unit below it,
// a few percent apart.
func Sizes(c *sim.TilingContext, tuning string, most, unit int) []int {
	if tuned, ok := c.Tune[tuning]; ok {
		return []int{tuned}
	}
	sizes := []int{max(1, most)}
	for n := (most - 1) / unit; n > 0; n -= 1 + n/24 {
		sizes = append(sizes, n*unit)
	}
	return sizes
}
