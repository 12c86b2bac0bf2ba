package main

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
)

// A survey says how the steps' times move with each unknown, near the figures in use. A fit asks for thousands of
// predictions, and the survey answers them from two simulations for each unknown. It knows no measurement.
type survey struct {
	steps []step
	// whole has the steps at their full size, and sampled has them as they are probed.
	whole, sampled []comparison
	probes         []probe
}

// A probe has the sampled steps with one unknown a little below and a little above its value.
type probe struct {
	unknown
	at           float64
	below, above []comparison
}

const probeFactor = 1.2

// faint is the least change in a time for which a probe counts. Otherwise a figure that no remaining step really shows
// would be driven far off, to explain the model's other errors.
const faint = 0.01

func newSurvey(ctx context.Context, steps []step, o options) (s *survey, err error) {
	s = &survey{steps: steps}
	if s.whole, err = compareAll(ctx, steps, o); err != nil {
		return nil, err
	}
	o.sampled = true
	if s.sampled, err = compareAll(ctx, steps, o); err != nil {
		return nil, err
	}
	for _, u := range unknowns {
		s.probes = append(s.probes, probe{unknown: u})
	}
	_, c, err := o.chips(fittedChip)
	if err != nil {
		return nil, err
	}
	for i, value := range valuesOn(c, s.probes) {
		p := &s.probes[i]
		p.at = value
		if p.below, err = s.resample(ctx, p.unknown, o.with(p.key, value/probeFactor)); err != nil {
			return nil, err
		}
		if p.above, err = s.resample(ctx, p.unknown, o.with(p.key, value*probeFactor)); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func valuesOn(c *chip.Chip, probes []probe) []float64 {
	figures, values := c.Figures(), make([]float64, len(probes))
	for i, p := range probes {
		values[i] = figures[slices.IndexFunc(figures, func(f chip.Figure) bool { return f.Key == p.key })].Value.(float64)
	}
	return values
}

// settled is a step that a probe cannot move.
type settled comparison

func (s settled) compare(context.Context, options) (comparison, error) { return comparison(s), nil }

func (s *survey) resample(ctx context.Context, u unknown, o options) ([]comparison, error) {
	subjects := make([]subject, len(s.steps))
	for i, c := range s.sampled {
		if subjects[i] = s.steps[i]; u.unit != nil && u.unit(c.predicted) == 0 {
			subjects[i] = settled(c)
		}
	}
	return compareAll(ctx, subjects, o)
}

// estimate gives an observed time with the unknowns at some values. It takes the time for a sum of parts, each of which
// goes as an unknown does or, for a rate, as its inverse. A factor scales what the others make of it.
func (s *survey) estimate(o observation, values []float64) float64 {
	const least = 0.05 // parts that overlap add up to more than the whole
	sampled, sum, scale := o.of(s.sampled[o.step].predicted), 1.0, 1.0
	for i, p := range s.probes {
		ratio, probed, side := values[i]/p.at, probeFactor, p.above
		if ratio < 1 {
			probed, side = 1/probeFactor, p.below
		}
		if p.isRate() {
			ratio, probed = 1/ratio, 1/probed
		}
		change := o.of(side[o.step].predicted)/sampled - 1
		if p.isPerLaunch() {
			change /= float64(max(1, s.steps[o.step].sample)) // a sample's times are scaled up, and its start-up with them
		}
		if math.Abs(change) < faint {
			continue
		}
		change *= (ratio - 1) / (probed - 1)
		if strings.HasSuffix(p.key, "_factor") {
			scale *= max(1+change, least)
		} else {
			sum += change
		}
	}
	return o.of(s.whole[o.step].predicted) * max(sum, least) * scale
}

func (u unknown) isRate() bool {
	return strings.HasSuffix(u.key, "_bpc") || u.key == "requests_in_flight"
}

func (u unknown) isPerLaunch() bool { return u.key == "pipe_prologue_ns" }
