package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
)

// A comparison is a prediction beside its measurement.
type comparison struct {
	name, what string
	// group is the line of the summary that it counts in, and race the comparisons among which its order is checked.
	group, race string
	// orderOnly leaves it out of the errors, and perCall says that its task time is in cycles per call.
	orderOnly, perCall bool
	calibrated         bool
	// dramBound says that the chip spent most of the task on DRAM. Which pipe shows that wait is then a matter of chance.
	dramBound           bool
	measured, predicted times
}

type options struct {
	// figures change every chip, as aicoresim's --set does.
	figures map[string]string
	// sampled shortens the slow steps, for a fit.
	sampled     bool
	checks, fit bool
	plotFile    string
}

// chips returns a built-in chip, and that chip with the figures changed.
func (o options) chips(name string) (stock, changed *chip.Chip, err error) {
	if stock, err = chip.Lookup(name); err == nil {
		changed, err = stock.With(o.figures)
	}
	return stock, changed, err
}

func (s step) compare(ctx context.Context, o options) (comparison, error) {
	_, c, err := o.chips(s.chip)
	if err != nil {
		return comparison{}, err
	}
	shrink := max(1, s.steady)
	if o.sampled {
		shrink = max(1, s.sample)
	}
	result, err := s.runOn(ctx, c, shrink, o.checks)
	if err != nil {
		return comparison{}, err
	}
	predicted := timesOf(result)
	dramUs := float64(shrink) * float64(result.Traffic.DRAMBytes) / c.Timing.DRAMBudgetGBps / 1000
	for _, t := range predicted.columns() {
		*t *= float64(shrink)
	}
	if s.calls > 0 {
		predicted.task = predicted.core * float64(c.FreqMHz) / float64(s.calls)
	}
	return comparison{name: s.name, what: s.what, group: "ladders", race: s.ladder() + s.race, calibrated: true,
		orderOnly: s.orderOnly, perCall: s.calls > 0, dramBound: dramUs > s.measured.task*2/3,
		measured: s.measured, predicted: predicted}, nil
}

func (r row) compare(ctx context.Context, o options) (comparison, error) {
	stock, c, err := o.chips(r.chip)
	if err != nil {
		return comparison{}, err
	}
	result, err := r.runOn(ctx, c, o.checks)
	if err != nil {
		return comparison{}, err
	}
	group := r.op
	if !stock.Calibrated {
		group = stock.Name
	}
	return comparison{name: r.String(), group: group, calibrated: stock.Calibrated, measured: r.measured, predicted: timesOf(result)}, nil
}

// timesOf gives a result as the profiler does, which takes the pipes that both kinds of core have from the cube cores.
func timesOf(r *sim.Result) times {
	busy := func(p isa.Pipe) float64 { return r.Pipes[sim.PipeKey(p)].BusyUs }
	t := times{task: r.DurationUs, vec: busy(isa.V), cube: busy(isa.M), mte1: busy(isa.MTE1), fixpipe: busy(isa.FIX)}
	mean := func(kind isa.CoreKind, of func(sim.CoreResult) float64) float64 {
		var sum, n float64
		for _, c := range r.Cores {
			if c.Core.Kind == kind {
				sum, n = sum+of(c), n+1
			}
		}
		return sum / n
	}
	first, last := r.Cores[0].Core.Kind, r.Cores[len(r.Cores)-1].Core.Kind
	t.core = mean(first, func(c sim.CoreResult) float64 { return c.TimeUs })
	t.scalar = mean(first, func(c sim.CoreResult) float64 { return c.BusyUs[isa.S] })
	t.mte2 = mean(first, func(c sim.CoreResult) float64 { return c.BusyUs[isa.MTE2] })
	t.mte3 = mean(last, func(c sim.CoreResult) float64 { return c.BusyUs[isa.MTE3] })
	t.vecScalar = mean(last, func(c sim.CoreResult) float64 { return c.BusyUs[isa.S] })
	return t
}

func errorPercent(predicted, measured float64) float64 { return 100 * (predicted/measured - 1) }

// A spread is the sizes of some errors, in percent and in order.
type spread []float64

// errorsOf gathers the errors of the times that pick chooses, where they were published.
func errorsOf(all []comparison, pick ...func(times) float64) (s spread) {
	for _, c := range all {
		for _, of := range pick {
			if !c.orderOnly && of(c.measured) > 0 {
				s = append(s, math.Abs(errorPercent(of(c.predicted), of(c.measured))))
			}
		}
	}
	slices.Sort(s)
	return s
}

func taskTime(t times) float64 { return t.task }
func coreTime(t times) float64 { return t.core }
func mte2Time(t times) float64 { return t.mte2 }
func vecTime(t times) float64  { return t.vec }
func cubeTime(t times) float64 { return t.cube }

// pipes are the busy times that a profile gives.
var pipes = []struct {
	name string
	of   func(times) float64
}{
	{"vector", vecTime}, {"cube", cubeTime},
	{"scalar", func(t times) float64 { return t.scalar }}, {"vector's scalar", func(t times) float64 { return t.vecScalar }},
	{"MTE1", func(t times) float64 { return t.mte1 }}, {"MTE2", mte2Time},
	{"MTE3", func(t times) float64 { return t.mte3 }}, {"Fixpipe", func(t times) float64 { return t.fixpipe }},
}

func (s spread) median() float64 { return (s[(len(s)-1)/2] + s[len(s)/2]) / 2 }
func (s spread) p90() float64    { return s[len(s)*9/10] }
func (s spread) worst() float64  { return s[len(s)-1] }

func (s spread) mean() (mean float64) {
	for _, e := range s {
		mean += e / float64(len(s))
	}
	return mean
}

// checkOrder looks at the pairs of steps of one race that the chip tells apart, and names those that the model does
// not rank as the chip does.
func checkOrder(all []comparison) (pairs int, wrong []string) {
	const tie = 1.03
	for _, fast := range all {
		for _, slow := range all {
			if fast.race == "" || fast.race != slow.race || slow.measured.task <= tie*fast.measured.task {
				continue
			}
			if pairs++; fast.predicted.task >= slow.predicted.task {
				wrong = append(wrong, fmt.Sprintf("%s should beat %s", fast.name, slow.name))
			}
		}
	}
	return pairs, wrong
}
