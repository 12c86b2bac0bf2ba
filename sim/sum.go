package sim

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/memory"
)

// Sum gives one result for launches that follow one another, of which there must be some. Times, work and traffic add
// up. The blocks and each memory are those of the launch that takes the most, and the roof and the bottleneck those of the
// longest. Findings and notes are left to the caller.
func Sum(launches []*Report) Result {
	longest := slices.MaxFunc(launches, func(a, b *Report) int { return cmp.Compare(a.DurationUs, b.DurationUs) })
	sum := Result{
		Completed: true, FreqMHz: longest.FreqMHz, Calibrated: longest.Calibrated, Roof: longest.Roof,
		Bottleneck: longest.Bottleneck, Bound: longest.Bound, Pipes: map[string]PipeUse{}, Memory: map[string]memory.Usage{},
		Diagnostics: []diag.Finding{}, SkippedChecks: []diag.Kind{}, Notes: []string{},
	}
	for _, r := range launches {
		sum.add(&r.Result)
	}
	for key, use := range sum.Pipes {
		sum.Pipes[key] = PipeUse{use.BusyUs, rounded(min(1, use.BusyUs/max(sum.CoreUs, 1e-9)))}
	}
	for _, key := range slices.Sorted(maps.Keys(sum.Pipes)) {
		if sum.Pipes[key].BusyUs > sum.Pipes[sum.Bound].BusyUs {
			sum.Bound = key
		}
	}
	if sum.RooflineUs > 0 {
		sum.RooflineDistance = rounded(sum.DurationUs / sum.RooflineUs)
	}
	return sum
}

func (r *Result) add(next *Result) {
	r.Completed, r.Blocks = r.Completed && next.Completed, max(r.Blocks, next.Blocks)
	r.DurationUs, r.CoreUs = rounded(r.DurationUs+next.DurationUs), rounded(r.CoreUs+next.CoreUs)
	r.RooflineUs = rounded(r.RooflineUs + next.RooflineUs)
	r.Cycles += next.Cycles
	r.Instructions += next.Instructions
	r.CubeOps += next.CubeOps
	r.VectorOps += next.VectorOps
	r.Traffic.ReadBytes += next.Traffic.ReadBytes
	r.Traffic.WriteBytes += next.Traffic.WriteBytes
	r.Traffic.L2HitBytes += next.Traffic.L2HitBytes
	r.Traffic.DRAMBytes += next.Traffic.DRAMBytes
	for key, use := range next.Pipes {
		r.Pipes[key] = PipeUse{BusyUs: rounded(r.Pipes[key].BusyUs + use.BusyUs)}
	}
	for key, use := range next.Memory {
		if kept, ok := r.Memory[key]; !ok || use.PeakBytes > kept.PeakBytes {
			r.Memory[key] = use
		}
	}
	for _, kind := range next.SkippedChecks {
		if !slices.Contains(r.SkippedChecks, kind) {
			r.SkippedChecks = append(r.SkippedChecks, kind)
		}
	}
}
