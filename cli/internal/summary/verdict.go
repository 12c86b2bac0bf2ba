package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/format"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

var pipeWork = map[string]string{
	"scalar":  "issuing instructions",
	"vec":     "vector arithmetic",
	"mac":     "the cube",
	"mte1":    "copies from L1",
	"mte2":    "copies from GM",
	"mte3":    "copies to GM",
	"fixpipe": "results leaving L0C",
}

func (s summary) verdict() string {
	subject := s.Bold(s.Op + " on " + s.Chip)
	word := s.Good("PASS")
	switch {
	case s.Status != sim.StatusSuccess:
		return fmt.Sprintf("%s  %s", s.Bad("REFUSED"), subject)
	case s.Err() != nil:
		return fmt.Sprintf("%s  %s: %s; %s", s.Bad("FAIL"), subject, strings.Join(s.faults(), ", "), s.compared())
	case s.Blocks == 0:
		return fmt.Sprintf("%s  %s: nothing to launch; %s", word, subject, s.compared())
	case len(s.Diagnostics) > 0:
		word = s.Caution("PASS")
	}
	return fmt.Sprintf("%s  %s: %s, %s; %s", word, subject, s.duration(), s.limit(), s.compared())
}

// compared says what the outputs were held against, since a pass without that says nothing of their values.
func (s summary) compared() string {
	if len(s.Comparisons) == 0 {
		return "values not compared"
	}
	verb, others := "verified against", format.OutputNames(s.op)
	var standards []string
	for _, c := range s.Comparisons {
		if !c.Result.OK() {
			verb = "compared with"
		}
		standards = append(standards, standardOf(c))
		others = slices.DeleteFunc(others, func(name string) bool { return name == c.Output })
	}
	text := fmt.Sprintf("values %s %s", verb, strings.Join(slices.Compact(standards), " and "))
	if len(others) > 0 {
		text += ", but " + strings.Join(others, ", ") + " not compared"
	}
	return text
}

func standardOf(c sim.Comparison) string {
	if c.Against == "reference" {
		return "the reference"
	}
	return "the expected values"
}

// limit names the busiest pipe only if it is busy for most of the time.
func (s summary) limit() string {
	busyUs := s.Pipes[s.Bound].BusyUs
	if s.Bound == sim.PipeKey(isa.S) { // the profiler counts a TPipe's prologue as scalar work
		busyUs -= s.chip.Timing.PipePrologueNs / 1e3
	}
	if busyUs < s.DurationUs/2 {
		return "mostly launch and waiting (see --explain)"
	}
	return fmt.Sprintf("bound by %s (%s)", s.Bound, pipeWork[s.Bound])
}

func (s summary) faults() (names []string) {
	for _, f := range s.Diagnostics {
		if (f.Severity == diag.Error || s.Call.WarningsFail) && !slices.Contains(names, string(f.Kind)) {
			names = append(names, string(f.Kind))
		}
	}
	if slices.ContainsFunc(s.Comparisons, func(c sim.Comparison) bool { return !c.Result.OK() }) {
		names = append(names, "wrong values")
	}
	return names
}

func (s summary) duration() string {
	if s.Calibrated {
		return s.Bold(format.Microseconds(s.DurationUs))
	}
	return s.Bold(format.Microseconds(s.DurationUs)) + " " + s.Caution("uncalibrated")
}
