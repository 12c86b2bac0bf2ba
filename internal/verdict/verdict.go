// Package verdict sums a run up in words. The terminal and the page both show these, and so cannot disagree.
package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/sim"
)

// A Tone says how a run went.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Warning Tone = "warning"
	Error   Tone = "error"
)

// A Headline is the first line that a person reads of a run, such as "PASS  add on Ascend910B3: 2.50 us, bound by ...".
type Headline struct {
	Tone          Tone
	Word, Subject string
	// Duration is empty unless the run passed and took time. Rest is all that follows it.
	Duration     string
	Uncalibrated bool
	Rest         string
}

// Of gives the headline of one call. outputs are the operator's, as far as they are known.
func Of(r *sim.Report, outputs []string) Headline {
	values := compared(r, outputs)
	switch {
	case r.Status != sim.StatusSuccess:
		return Headline{Tone: Error, Word: "REFUSED", Subject: subject(r)}
	case r.Err() != nil:
		return Failed(r, values)
	case r.Blocks == 0:
		return Untimed(r, "nothing to launch; "+values)
	case r.Launches != nil:
		return Passed(r, " in "+format.Counted(len(r.Launches), "call")+"; "+values)
	}
	return Passed(r, ", "+Limit(r)+"; "+values)
}

// Failed names a report's faults, if it has any, and then ends with some words.
func Failed(r *sim.Report, ending string) Headline {
	if names := faults(r); len(names) > 0 {
		ending = strings.Join(names, ", ") + "; " + ending
	}
	return Headline{Tone: Error, Word: "FAIL", Subject: subject(r), Rest: ending}
}

// Passed gives a report's duration, and then the rest.
func Passed(r *sim.Report, rest string) Headline {
	h := Untimed(r, rest)
	h.Duration, h.Uncalibrated = format.Microseconds(r.DurationUs), !r.Calibrated
	return h
}

// Untimed is a pass with no duration.
func Untimed(r *sim.Report, rest string) Headline {
	h := Headline{Tone: Good, Word: "PASS", Subject: subject(r), Rest: rest}
	if len(r.Diagnostics) > 0 {
		h.Tone = Warning
	}
	return h
}

func subject(r *sim.Report) string { return r.Op + " on " + r.Chip }

// compared says what the outputs were held against, since a pass without that says nothing of their values.
func compared(r *sim.Report, outputs []string) string {
	if len(r.Comparisons) == 0 {
		return "values not compared"
	}
	verb, others := "verified against", slices.Clone(outputs)
	var standards []string
	for _, c := range r.Comparisons {
		if !c.Result.OK() {
			verb = "compared with"
		}
		standards = append(standards, Standard(c))
		others = slices.DeleteFunc(others, func(name string) bool { return name == c.Output })
	}
	text := fmt.Sprintf("values %s %s", verb, strings.Join(slices.Compact(standards), " and "))
	if len(others) > 0 {
		text += ", but " + strings.Join(others, ", ") + " not compared"
	}
	return text
}

// Standard names what an output was held against.
func Standard(c sim.Comparison) string {
	if c.Against == "reference" {
		return "the reference"
	}
	return "the expected values"
}

var pipeWork = map[string]string{
	"scalar":  "issuing instructions",
	"vec":     "vector arithmetic",
	"mac":     "the cube",
	"mte1":    "copies from L1",
	"mte2":    "copies from GM",
	"mte3":    "copies to GM",
	"fixpipe": "results leaving L0C",
}

var bottlenecks = map[sim.Bottleneck]string{
	sim.BottleneckLaunch:     "bound by its launch",
	sim.BottleneckUneven:     "bound by its slowest core (uneven work)",
	sim.BottleneckStalls:     "bound by stalls (the scalar unit waits for other pipes)",
	sim.BottleneckOtherCores: "bound by waits for other cores",
	sim.BottleneckTurns:      "bound by pipes that take turns",
}

// Limit says what bounds a launch.
func Limit(r *sim.Report) string {
	return cmp.Or(bottlenecks[r.Bottleneck], fmt.Sprintf("bound by %s (%s)", r.Bound, pipeWork[r.Bound]))
}

var roofs = map[sim.Roof]string{
	sim.RoofDRAM:   "DRAM's bandwidth",
	sim.RoofL2:     "L2's bandwidth",
	sim.RoofCube:   "the cube's peak rate",
	sim.RoofVector: "the vector unit's peak rate",
}

// Roofline says how far a run is from the chip's limit. It is empty if the report has no roofline.
func Roofline(r *sim.Report) string {
	if r.RooflineUs == 0 {
		return ""
	}
	roof := roofs[r.Roof]
	if len(r.Launches) > 1 {
		roof = "each call's own roof"
	}
	if r.RooflineUs < 0.01 {
		return "under 0.01 us at " + roof
	}
	return fmt.Sprintf("%s at %s; the run takes %.2f times that", format.Microseconds(r.RooflineUs), roof, r.RooflineDistance)
}

func faults(r *sim.Report) (names []string) {
	for _, f := range r.Diagnostics {
		if (f.Severity == diag.Error || r.Call.WarningsFail) && !slices.Contains(names, string(f.Kind)) {
			names = append(names, string(f.Kind))
		}
	}
	if slices.ContainsFunc(r.Comparisons, func(c sim.Comparison) bool { return !c.Result.OK() }) {
		names = append(names, "wrong values")
	}
	return names
}

// Checks counts the findings, and names the checks that did not run.
func Checks(r *sim.Report) string {
	errors := 0
	for _, f := range r.Diagnostics {
		if f.Severity == diag.Error {
			errors++
		}
	}
	var parts []string
	if errors > 0 {
		parts = append(parts, format.Counted(errors, "error"))
	}
	if warnings := len(r.Diagnostics) - errors; warnings > 0 {
		parts = append(parts, format.Counted(warnings, "warning"))
	}
	text := cmp.Or(strings.Join(parts, " and "), "no findings")
	if r.Call.ChecksOff {
		text += "; off: all but " + strings.Join(append([]string{"the fatal kinds"}, format.Texts(r.Call.Enable)...), ", ")
	} else if len(r.Call.Disable) > 0 {
		text += "; off: " + strings.Join(format.Texts(r.Call.Disable), ", ")
	}
	if len(r.SkippedChecks) > 0 {
		text += "; skipped: " + strings.Join(format.Texts(r.SkippedChecks), ", ")
	}
	return text
}
