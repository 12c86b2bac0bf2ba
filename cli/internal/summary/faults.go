package summary

import (
	"fmt"
	"math"
	"strings"

	"github.com/aicoresim/aicoresim/cli/internal/sources"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/format"
	"github.com/aicoresim/aicoresim/internal/verdict"
	"github.com/aicoresim/aicoresim/tensor"
)

func (s summary) values() {
	var lines []string
	for _, c := range s.Comparisons {
		against := verdict.Standard(c)
		if c.Result.OK() {
			tolerance := c.Result.Tolerance
			lines = append(lines, fmt.Sprintf("%s %s %s in %s (rtol %.3g, atol %.3g)",
				c.Output, s.Good("matches"), against, format.Counted(c.Result.Elements, "element"), tolerance.Rtol, tolerance.Atol))
		} else {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", c.Output, s.Bad("differs from"), against, c.Result))
			if nearZero(c.Result) {
				lines = append(lines, s.Dim("if terms cancel there, allow for it with --atol or the reference's Expected.Tolerance"))
			}
		}
	}
	switch {
	case len(lines) > 0:
	case s.Call.TimingOnly:
		lines = []string{"not computed"}
	case s.op.CanVerify():
		lines = []string{"computed, not compared (add --verify)"}
	default:
		lines = []string{"computed, not compared"}
	}
	s.field("values", lines...)
}

// nearZero reports whether the worst mismatch is a small error in a small value, as cancellation leaves.
func nearZero(c tensor.Comparison) bool {
	return math.Abs(c.Got-c.Want) < 1e-3 && math.Abs(c.Want) < 0.1
}

func (s summary) checks() { s.prose("checks", verdict.Checks(s.Report)) }

// finding colours the "error[kind]" with which a finding begins.
func (s summary) finding(f *diag.Finding) string {
	head, rest, _ := strings.Cut(f.RenderFrom(sources.Read), ":")
	if f.Severity == diag.Error {
		return s.Bad(head) + ":" + rest
	}
	return s.Caution(head) + ":" + rest
}
