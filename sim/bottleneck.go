package sim

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// A Bottleneck is what most of a launch's time goes to.
type Bottleneck string

// The bottlenecks.
const (
	// BottleneckPipe is the work of the pipe that [Result.Bound] names.
	BottleneckPipe   Bottleneck = "pipe"
	BottleneckLaunch Bottleneck = "launch"
	// BottleneckUneven is the time for which the last core runs on after the mean one.
	BottleneckUneven Bottleneck = "uneven cores"
	// The last three are why the busiest pipe stands idle.
	BottleneckStalls     Bottleneck = "scalar stalls"
	BottleneckOtherCores Bottleneck = "cross-core waits"
	BottleneckTurns      Bottleneck = "pipes in turn"
)

// findBottleneck cuts the duration into four parts, on the mean core of the kind that has the busiest pipe, and takes the
// largest.
func (r *Result) findBottleneck(cores []isa.Core, stats *pipeline.Stats) {
	var busiest meanCore
	for _, kind := range []isa.CoreKind{isa.Coupled, isa.AIC, isa.AIV} {
		if mean := meanCoreOf(kind, cores, stats); mean.busy >= busiest.busy && mean.end > 0 {
			busiest = mean
		}
	}
	running := busiest.end - busiest.launch
	whileIdle := BottleneckTurns
	if 2*busiest.stalled >= running {
		whileIdle = BottleneckStalls
	} else if 2*busiest.awaitingCores >= running {
		whileIdle = BottleneckOtherCores
	}
	var longest pipeline.Time
	for _, part := range []struct {
		Bottleneck
		time pipeline.Time
	}{
		{BottleneckPipe, busiest.busy},
		{BottleneckLaunch, busiest.launch},
		{BottleneckUneven, busiest.lastEnd - busiest.end},
		{whileIdle, running - busiest.busy},
		{BottleneckOtherCores, stats.End - busiest.lastEnd}, // those of the other kind
	} {
		if part.time > longest {
			r.Bottleneck, longest = part.Bottleneck, part.time
		}
	}
}

// A meanCore has the mean times of the cores of one kind. busy is that of their busiest pipe.
type meanCore struct{ launch, end, lastEnd, busy, stalled, awaitingCores pipeline.Time }

func meanCoreOf(kind isa.CoreKind, cores []isa.Core, stats *pipeline.Stats) (mean meanCore) {
	var busy [isa.NumPipes]pipeline.Time
	var count pipeline.Time
	for i, c := range stats.Cores {
		if cores[i].Kind != kind {
			continue
		}
		count++
		mean.launch += c.Launched + c.Prologue + c.TilingData
		mean.end, mean.lastEnd = mean.end+c.Launched+c.Time, max(mean.lastEnd, c.Launched+c.Time)
		mean.stalled, mean.awaitingCores = mean.stalled+c.Stalled, mean.awaitingCores+c.AwaitingCores
		c.Busy[isa.S] -= c.Prologue // which the profiler counts as scalar work
		for p := range busy {
			busy[p] += c.Busy[p]
			mean.busy = max(mean.busy, busy[p])
		}
	}
	for _, sum := range []*pipeline.Time{&mean.launch, &mean.end, &mean.busy, &mean.stalled, &mean.awaitingCores} {
		*sum /= max(count, 1)
	}
	return mean
}
