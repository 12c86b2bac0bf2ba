package sweeppage

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/aicoresim/aicoresim/cli/internal/sweep"
	"github.com/aicoresim/aicoresim/sim"
)

func TestWhatAWrongValueCosts(t *testing.T) {
	remarks := func(search int) (found []string) {
		var passed []sweep.Point
		for i, p := range []struct {
			a, b, c string
			us      float64
		}{{"1", "1", "1", 100}, {"1", "2", "1", 110}, {"2", "1", "1", 150}, {"2", "3", "1", 153}, {"2", "3", "2", 153}} {
			choices := []sweep.Choice{{Name: "c", Value: p.c}, {Name: "b", Value: p.b}, {Name: "a", Value: p.a}}
			passed = append(passed, sweep.Point{Report: &sim.Report{Result: sim.Result{DurationUs: p.us}},
				Place: sweep.Place{Number: i + 1, Rank: i + 1, Search: search, Choices: choices}})
		}
		for _, a := range axesOf(passed, "UB") {
			found = append(found, a.Name+" "+a.Remark)
		}
		return found
	}
	assert.Equal(t, []string{"c up to +53.0%", "b up to +53.0%", "a up to +50.0%"}, remarks(0))
	assert.Equal(t, []string{"a up to +50.0%", "b up to +10.0%", "c up to +0.0%", "search in order"}, remarks(1),
		"a search tried b=3 and c=2 only beside a=2")
}
