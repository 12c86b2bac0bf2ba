package launches

import (
	"maps"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
)

// Sum gives one report for all the launches of a program, of which there must be some. Times, work and traffic add up.
// The blocks and each memory are those of the launch that takes the most, and the roof and the bottleneck the longest's.
func Sum(o *cxx.Outcome, name string) *sim.Report {
	sum := *o.Launches[0]
	sum.Op, sum.DurationUs, sum.Diagnostics = name, o.DurationUs, append(sum.Diagnostics[:0:0], Findings(o)...)
	sum.Pipes, sum.Memory = maps.Clone(sum.Pipes), maps.Clone(sum.Memory)
	longest := o.Launches[0]
	for _, r := range o.Launches[1:] {
		if r.DurationUs > longest.DurationUs {
			longest = r
		}
		sum.RooflineUs += r.RooflineUs
		sum.Tiling, sum.Completed, sum.Blocks = nil, sum.Completed && r.Completed, max(sum.Blocks, r.Blocks)
		sum.Instructions += r.Instructions
		sum.Cycles += r.Cycles
		sum.CoreUs += r.CoreUs
		sum.CubeOps += r.CubeOps
		sum.VectorOps += r.VectorOps
		sum.Traffic.ReadBytes += r.Traffic.ReadBytes
		sum.Traffic.WriteBytes += r.Traffic.WriteBytes
		sum.Traffic.L2HitBytes += r.Traffic.L2HitBytes
		sum.Traffic.DRAMBytes += r.Traffic.DRAMBytes
		addPipes(&sum, r)
		keepFullest(sum.Memory, r.Memory)
	}
	if sum.Roof, sum.Bottleneck = longest.Roof, longest.Bottleneck; sum.RooflineUs > 0 {
		sum.RooflineUs, sum.RooflineDistance = rounded(sum.RooflineUs), rounded(sum.DurationUs/sum.RooflineUs)
	}
	return Alone(&cxx.Outcome{ExitCode: o.ExitCode}, &sum)
}

func rounded(v float64) float64 { return math.Round(v*1e4) / 1e4 }

func addPipes(sum, r *sim.Report) {
	for _, key := range slices.Sorted(maps.Keys(r.Pipes)) {
		busyUs := sum.Pipes[key].BusyUs + r.Pipes[key].BusyUs
		if sum.Pipes[key] = (sim.PipeUse{BusyUs: busyUs, Ratio: min(1, busyUs/max(sum.CoreUs, 1e-9))}); busyUs > sum.Pipes[sum.Bound].BusyUs {
			sum.Bound = key
		}
	}
}

func keepFullest(kept, other map[string]memory.Usage) {
	for key, use := range other {
		if use.PeakBytes > kept[key].PeakBytes {
			kept[key] = use
		}
	}
}
