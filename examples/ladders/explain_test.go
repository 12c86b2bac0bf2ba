package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/traces"
)

// fewRows is flag-add's kernel on a few rows: its scalar loop is too long even at a sixteenth.
type fewRows struct{ design }

func (f fewRows) build(int) launch { return f.design.build(addWidth / 4) }

// The vendor's next step on each ladder shows what held this one back.
func TestExplanationPutsTheTrueCauseFirst(t *testing.T) {
	for _, c := range []struct {
		step   string
		shrink int
		// first are the largest causes, in order.
		first              []string
		advised, unadvised string
	}{
		{step: "flag-add-0", first: []string{"scalar unit"}, advised: "scalar unit", unadvised: "single buffer"},
		{step: "flag-add-3", shrink: 1, first: []string{"DRAM bandwidth"}, advised: "DRAM bandwidth", unadvised: "single buffer"},
		{step: "queue-add-1", shrink: 16, first: []string{"copy latency"}, advised: "copy latency", unadvised: "DRAM bandwidth"},
		{step: "read-1", shrink: 16, first: []string{"small copies"}, advised: "small copies", unadvised: "misalignment"},
		{step: "read-3", shrink: 1, first: []string{"DRAM bandwidth"}, advised: "DRAM bandwidth", unadvised: "misalignment"},
		{step: "read-4", shrink: 1, advised: "misalignment", unadvised: "small copies"},
		{step: "read-7", shrink: 4, advised: "channel conflicts", unadvised: "misalignment"},
		{step: "banks-1", shrink: 1, first: []string{"arithmetic"}, advised: "vector start-up", unadvised: "bank conflicts"},
		{step: "banks-2", shrink: 1, first: []string{"arithmetic", "bank conflicts"}, advised: "bank conflicts", unadvised: "single buffer"},
	} {
		t.Run(c.step, func(t *testing.T) {
			s := findSteps(c.step)[0]
			if c.step == "flag-add-0" {
				s.design = fewRows{s.design}
			}
			explainer := traces.NewExplainer(nil)
			result, err := s.run(t.Context(), c.shrink, explainer)
			require.NoError(t, err)
			x := explainer.Explain(result)

			for i, name := range c.first {
				assert.Equal(t, name, x.Causes[i].Name, "%s", x)
			}
			var advised []string
			for _, a := range x.Advice {
				advised = append(advised, a.Cause)
			}
			assert.Contains(t, advised, c.advised)
			assert.NotContains(t, advised, c.unadvised)
		})
	}
}
