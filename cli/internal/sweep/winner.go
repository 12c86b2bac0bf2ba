package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/sim"
)

// verifyWinner runs the best of a call's ranked points with values, and the next for as long as that fails. A time says
// nothing of the values, and a kernel that leaves work out is the fastest. The points must be ranked again afterwards.
func (r *runner) verifyWinner(ctx context.Context, points []Point) error {
	for i := range points {
		p := &points[i]
		switch {
		case p.Verified:
			return nil
		case r.trustTimes:
			p.Unverified = "the sweep is timing-only"
			return nil
		case !r.op.CanVerify():
			p.Unverified = r.op.Name + " has no reference"
			return nil
		}
		if r.Verifying != nil {
			r.Verifying(*p)
		}
		if err := r.verify(ctx, p); err != nil || p.Failure == "" {
			return err
		}
	}
	return nil
}

// verify notes in a point how its run against the reference went.
func (r *runner) verify(ctx context.Context, p *Point) error {
	err := r.each(ctx, []*design{r.design(p.Number)}, verified, 1, func(checked Point) error {
		switch {
		case checked.Senseless(): // no verdict, so none is kept for a rerun
			p.Unverified = checked.Failure
			return nil
		case checked.Failure != "":
			*p = checked
		case !checked.Verified: // so the rest would fare no better
			p.Unverified = "there is no reference for the call " + strings.Join(checked.uncompared(), ", ")
			return nil
		default: // the timed report stays, so that a shard's winner can become an ordinary point again
			p.Verified = true
		}
		return r.Finished(*p)
	})
	if err != nil {
		p.Unverified = "the sweep was stopped"
	}
	return err
}

// forgetFormerWinners clears what a point was told only as the winner of a shard, which a whole sweep would not know.
// A point that proved wrong stays failed.
func forgetFormerWinners(points []Point) {
	for i := range points {
		if p := &points[i]; p.Rank != 1 {
			p.Verified, p.Unverified = p.comparedWell(), ""
		}
	}
}

// comparedWell reports whether the point's own report shows right values.
func (p Point) comparedWell() bool {
	return p.Failure == "" && len(p.Comparisons) > 0 && len(p.uncompared()) == 0
}

// uncompared names the calls of a sequence that had no reference, and that no expected tensor comes after.
func (p Point) uncompared() (steps []string) {
	for _, call := range p.Launches {
		if slices.ContainsFunc(call.Comparisons, func(c sim.Comparison) bool { return c.Against == "expected" }) {
			steps = nil
		} else if len(call.Comparisons) == 0 {
			steps = append(steps, call.Step)
		}
	}
	return steps
}

// Verdict says in a sentence whose values were compared, in one call. It is empty if no point passed.
func Verdict(points []Point) string {
	passed := Passed(points)
	if len(passed) == 0 {
		return ""
	}
	best := passed[0]
	switch {
	case !best.Verified && best.Unverified == "":
		return "The winner is unverified: its values were not compared."
	case !best.Verified:
		return "The winner is unverified: " + best.Unverified + "."
	case slices.ContainsFunc(passed, func(p Point) bool { return !p.Verified }):
		return "The winner is verified against " + best.against() + "; the values of the others were not compared."
	}
	return "Every ranked point is verified against " + best.against() + "."
}

func (p Point) against() string {
	isReference := func(c sim.Comparison) bool { return c.Against == "reference" }
	if len(p.Comparisons) == 0 || slices.ContainsFunc(p.Comparisons, isReference) {
		return "the reference"
	}
	return "the expected values"
}
