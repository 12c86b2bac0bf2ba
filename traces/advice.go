package traces

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/traces/internal/critical"
)

// Advice is a change, with what it gained when it was simulated.
type Advice struct {
	// Cause names the [Cause] that it would shorten, or is "idle cores", "L2 bypass" or "tuning".
	Cause string `json:"cause"`
	Text  string `json:"text"`
	// At is the Site as text: the line to look at, if there is one.
	At   string     `json:"at"`
	Site *diag.Site `json:"-"`
	// GainUs is what Flags save. If there are none, it is what the launch saves with the cause gone altogether.
	GainUs float64  `json:"gain_us"`
	Flags  []string `json:"flags"`
}

// Saving puts the gain into words, for a launch of some duration.
func (a Advice) Saving(durationUs float64) string {
	text := fmt.Sprintf("%s (%s)", format.Microseconds(a.GainUs), format.Percent(a.GainUs/durationUs))
	if len(a.Flags) == 0 {
		return "up to " + text
	}
	return text
}

// The advice that has no cause on the critical path.
const (
	idleCores = "idle cores"
	l2Bypass  = "L2 bypass"
)

// These are shares of the duration.
const (
	// worthTrying is what a cause must take. A change that can be made in full must gain as much.
	worthTrying = 0.03
	// worthAdvice is what most remedies must gain, since none takes its cause away altogether.
	worthAdvice = 0.05
	// Every kernel has a launch and moves its data, so those must gain more.
	worthFusing = 1.0 / 3
)

// An adviser tries remedies on the tape of a launch.
type adviser struct {
	*Explanation
	result *sim.Result
	chip   *chip.Chip
	tape   *pipeline.Tape
	path   *critical.Path
}

func (a adviser) advise() []Advice {
	advice := []Advice{}
	if !a.result.Completed {
		return advice // the times are not those of the whole kernel
	}
	add := func(tried Advice, least float64) {
		if tried.GainUs > least*a.DurationUs {
			advice = append(advice, tried)
		}
	}
	for _, r := range remedies {
		if a.shareOf(r.cause) >= worthTrying {
			add(a.at(r.cause, a.try(r.relief, r.cause.String(), r.text)), cmp.Or(r.least, worthAdvice))
		}
	}
	for _, tried := range a.tryOverlaps() {
		add(tried, worthAdvice)
	}
	add(a.tryMoreCores(), worthAdvice)
	add(a.tryBypass(false, pipeline.StreamPastL2, pastL2), worthTrying)
	add(a.tryBypass(true, pipeline.StreamThroughL2, throughL2), worthTrying)
	slices.SortStableFunc(advice, func(x, y Advice) int { return cmp.Compare(y.GainUs, x.GainUs) })
	return advice
}

func (a adviser) try(r pipeline.Relief, cause, text string) Advice {
	gainUs := a.tape.Gain(r).Microseconds(a.result.FreqMHz)
	return Advice{Cause: cause, Text: text, GainUs: math.Round(gainUs*1e4) / 1e4, Flags: []string{}}
}

// at points advice to the largest line of a cause, if the path has that.
func (a adviser) at(c critical.Cause, advice Advice) Advice {
	if found := a.cause(c); found != nil {
		advice.At, advice.Site = found.Lines[0].At, found.Lines[0].Site
	}
	return advice
}

func (a adviser) cause(c critical.Cause) *Cause {
	if i := slices.IndexFunc(a.Causes, func(found Cause) bool { return found.Name == c.String() }); i >= 0 {
		return &a.Causes[i]
	}
	return nil
}

func (a adviser) shareOf(c critical.Cause) float64 {
	if found := a.cause(c); found != nil {
		return a.share(found.Cycles)
	}
	return 0
}

// tryOverlaps is for what keeps the rounds of a loop apart. One such cause hides another, so each is tried whatever its
// own share, and a stall also together with a single buffer.
func (a adviser) tryOverlaps() (tried []Advice) {
	if a.shareOf(critical.FullBarrier) >= worthTrying {
		tried = append(tried, a.at(critical.FullBarrier, a.try(pipeline.NoFullBarriers, critical.FullBarrier.String(), againstBarrier)))
	}
	stalls, second := a.shareOf(critical.ScalarStalls) >= worthTrying, a.secondBuffers()
	var unstalled, doubled Advice
	if stalls {
		unstalled = a.at(critical.ScalarStalls, a.try(pipeline.NoScalarStalls, critical.ScalarStalls.String(), againstStall))
	}
	if second != 0 && (stalls || a.shareOf(critical.SingleBuffer) >= worthTrying) {
		doubled = a.try(second, critical.SingleBuffer.String(), againstSingleBuffer)
		doubled.Site = a.path.Singles[0].Site
		doubled.At = doubled.Site.String()
		doubled = a.at(critical.SingleBuffer, doubled)
	}
	if stalls && second != 0 {
		both := a.try(pipeline.NoScalarStalls|second, critical.ScalarStalls.String(),
			againstStall+" Most of the gain also needs a second buffer at "+doubled.At+".")
		if both.GainUs > 2*max(unstalled.GainUs, doubled.GainUs) {
			return append(tried, a.at(critical.ScalarStalls, both))
		}
	}
	return append(tried, unstalled, doubled)
}

// secondBuffers doubles the single buffers of each pipe, as far as the memories have room.
func (a adviser) secondBuffers() (r pipeline.Relief) {
	var added [isa.NumSpaces]int
	for pipe := range isa.All {
		with, fits := added, true
		for _, single := range a.path.Singles {
			if use := a.result.Memory[strings.ToLower(single.Space.String())]; single.Copies == pipe {
				with[single.Space] += single.Bytes
				fits = fits && use.PeakBytes+with[single.Space] <= use.CapacityBytes
			}
		}
		if fits && with != added {
			added, r = with, r|pipeline.SecondBuffer(pipe)
		}
	}
	return r
}

func (a adviser) tryMoreCores() Advice {
	used, there := 0, a.chip.AICores
	for _, c := range a.result.Cores {
		if c.Core.Kind == a.path.Core.Kind {
			used++
		}
	}
	if a.path.Core.Kind == isa.AIV {
		there = a.chip.VectorCores()
	}
	if used == there {
		return Advice{}
	}
	return a.try(pipeline.AllCores, idleCores, fmt.Sprintf("The launch uses %d of %d cores. Spread the work over more blocks.", used, there))
}

// tryBypass changes the way of the tensors that are read once, and that now go past L2 or else through it.
func (a adviser) tryBypass(goPast bool, other pipeline.Relief, text string) Advice {
	var names []string
	for _, tensor := range a.tape.Streamed(goPast) {
		names = append(names, tensor.Name)
	}
	if len(names) == 0 || !isa.Has(a.chip, isa.L2Bypass) {
		return Advice{}
	}
	return a.try(other, l2Bypass, fmt.Sprintf(text, strings.Join(names, ", ")))
}
