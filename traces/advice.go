package traces

import (
	"fmt"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
)

const (
	// A cause gets advice from this share of the duration on.
	worthAdvice = 0.10
	// Every kernel has a launch, so that must be larger.
	shortKernel = 1.0 / 3
	// DRAM counts as saturated from this share of its budget on.
	dramSaturated = 0.80
)

// evidence is what advice rests on.
type evidence struct {
	*Explanation
	result *sim.Result
	chip   *chip.Chip
	kind   isa.CoreKind
}

// A remedy is the advice for one cause.
type remedy struct {
	// perCore says that it only makes cores ask for their bytes sooner, which gains nothing when those are the limit.
	perCore bool
	text    string
}

var remedies = map[string]remedy{
	critical.BankConflicts.String(): {true, "Operands meet in the same UB banks. " +
		"Pad the buffers so that the two sources do not lie a multiple of 512 B apart. If that changes nothing, " +
		"look at block strides, and at a destination in the bank of a source."},
	critical.VectorStartup.String(): {true, "Every vector call pays a start-up. Give each call more elements: " +
		"larger tiles, or several rows at once with repeats and strides."},
	critical.CubeStartup.String(): {true, "Every Mmad pays a start-up and a latency. " +
		"Use larger base blocks, and two halves of L0A and L0B so that Mmads follow each other."},
	critical.CopyLatency.String(): {true, "Each tile waits out the latency of its copies. " +
		"Make the tiles larger, or start the next tile's copies before waiting for this one's."},
	critical.SmallCopies.String(): {true, "The copies are too short to reach the full rate. " +
		"Move more with each, in bursts of 512 B or more: many rows in one call, or whole rows."},
	critical.ScalarUnit.String(): {true, "The pipes wait for the scalar unit. " +
		"Replace work on single elements by vector instructions, and make fewer, larger calls."},
	critical.SingleBuffer.String(): {true, "This buffer is used again by the very next tile, so copies and arithmetic take turns. " +
		"Double buffering would overlap them."},
	critical.FullBarrier.String(): {true, "This barrier drains every pipe in each round. " +
		"Use a queue, or a flag between just the two pipes that share the data."},
	critical.Flags.String(): {true, "Flags and barriers lie between short pieces of work. Do more between two of them."},
	critical.CrossCoreFlags.String(): {true, "Cores signal each other often. " +
		"Hand over larger pieces, or let the producer run a piece ahead."},
	critical.UnevenCores.String(): {true, "The last core runs longer than the mean. Share the work out more evenly, in smaller pieces."},
	critical.Misalignment.String(): {false, "Bursts are misaligned: they start inside 512 B lines, and pay for every line they touch. " +
		"Pad the rows in GM to a multiple of 512 B, or cut the tiles at such addresses. " +
		"Stores that are not whole blocks of 32 B also queue behind those of all cores: pack their rows in UB first."},
	critical.ChannelConflicts.String(): {false, "Copies take turns on the same memory channels. Pad rows that lie " +
		"a large power of two apart, and let cores that read the same data start at different places."},
	critical.L2Bandwidth.String(): {false, "The cores together ask for more than L2 delivers. " +
		"Keep what is used again in L1 or UB, with larger tiles."},
	critical.Launch.String(): {false, "The kernel is short beside its launch. " +
		"Fuse it with a neighbour, give it more work at a time, or try fewer cores, which start sooner."},
}

func advise(e evidence) []Advice {
	advice := []Advice{}
	if !e.result.Completed {
		return advice // the times are not those of the whole kernel
	}
	dramBound := e.Causes[0].Name == critical.DramBandwidth.String() ||
		e.dramUse() >= dramSaturated && e.shareOf(critical.DramBandwidth) >= worthAdvice
	if dramBound {
		advice = append(advice, Advice{
			Cause: critical.DramBandwidth.String(),
			Text:  e.dramAdvice(),
		})
	}
	bandwidthBound := dramBound || e.Causes[0].Name == critical.L2Bandwidth.String()
	short := e.shareOf(critical.Launch) >= shortKernel
	for _, c := range e.Causes {
		r, ok := remedies[c.Name]
		if c.Name == critical.Launch.String() && !short || r.perCore && bandwidthBound {
			continue
		}
		if ok && e.share(c.Cycles) >= worthAdvice {
			advice = append(advice, Advice{
				Cause: c.Name,
				Text:  r.text,
				At:    c.Lines[0].At,
				Site:  c.Lines[0].Site,
			})
		}
	}
	if used, there := e.coresInUse(); !bandwidthBound && 2*used <= there && !short {
		advice = append(advice, Advice{
			Cause: "idle cores",
			Text: fmt.Sprintf(
				"The launch uses %d of %d cores, and %.0f%% of DRAM's bandwidth. Spread the work over more blocks.",
				used, there, 100*e.dramUse()),
		})
	}
	return advice
}

func (e evidence) shareOf(c critical.Cause) float64 {
	i := slices.IndexFunc(e.Causes, func(found Cause) bool { return found.Name == c.String() })
	if i < 0 {
		return 0
	}
	return e.share(e.Causes[i].Cycles)
}

// dramGBps is DRAM's rate once the launch is over.
func (e evidence) dramGBps() float64 {
	runningUs := e.DurationUs * (1 - e.shareOf(critical.Launch))
	if runningUs == 0 {
		return 0
	}
	return min(float64(e.result.Traffic.DRAMBytes)/runningUs/1000, e.chip.Timing.DRAMBudgetGBps)
}

func (e evidence) dramUse() float64 { return e.dramGBps() / e.chip.Timing.DRAMBudgetGBps }

func (e evidence) dramAdvice() string {
	text := fmt.Sprintf("DRAM is the limit: %.1f MB cross it at %.0f GB/s, of at most %.0f. Move fewer bytes: "+
		"fuse with a neighbour, use a narrower type, or use data again while L2 still has it.",
		float64(e.result.Traffic.DRAMBytes)/1e6, e.dramGBps(), e.chip.Timing.DRAMBudgetGBps)
	if e.dramUse() < dramSaturated {
		text += " Write-backs from L2 take more of its time than reads, and it idles while the cores do other work."
	}
	return text
}

func (e evidence) coresInUse() (used, there int) {
	for _, c := range e.result.Cores {
		if c.Core.Kind == e.kind {
			used++
		}
	}
	if e.kind == isa.AIV {
		return used, e.chip.VectorCores()
	}
	return used, e.chip.AICores
}
