package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/fit"
)

// An unknown is a figure that the ladders are to settle.
type unknown struct {
	key string
	// guess is its value until they do. It owes nothing to any ladder: it is what no such cost would mean, or comes
	// from mskpp's tables or the manual, or is a round number.
	guess float64
	// unit, if set, spares the probes of the steps that do not use it.
	unit func(times) float64
}

var unknowns = []unknown{
	{"issue_cycles", 1, nil}, {"cube_issue_cycles", 1, cubeTime}, {"queue_call_cycles", 10, vecTime},
	{"operand_cycles", 10, vecTime}, {"scalar_op_cycles", 1, nil}, {"pipe_prologue_ns", 2185, vecTime},
	{"matmul_step_cycles", 100, cubeTime}, {"matmul_load_cycles", 100, cubeTime}, {"matmul_constant_factor", 1, cubeTime},

	{"vec_startup_cycles", 23, vecTime}, {"bank_read_write_cycles", 2, vecTime}, {"ub_shared_factor", 2, vecTime},

	{"l2_budget_bpc", 158, nil}, {"queue_ns", 10, nil}, {"l2_queue_ns", 10, nil},
	{"requests_in_flight", 100, nil}, {"nd2nz_bpc", 160, nil}, {"copy_min_cycles", 3, nil}, {"stride_line_cycles", 4, nil},
	{"burst_min_cycles", 1, nil}, {"write_back_factor", 1, nil}, {"bypass_short_factor", 1, nil}, {"shared_line_factor", 1.15, nil},

	{"l1_shared_factor", 1, cubeTime}, {"mmad_latency_cycles", 21, cubeTime},
}

// fittedChip stands for all of its architecture, which share the unknowns.
const fittedChip = "910B1"

// printFit fits the unknowns to the steps, and then times each ladder in full with figures that were fitted without it.
func printFit(ctx context.Context, w io.Writer, steps []step, o options) error {
	s, err := newSurvey(ctx, steps, o)
	if err != nil {
		return err
	}
	all, err := s.fitWithout("")
	if err != nil {
		return err
	}
	table := newTable(w, "Figure", "guess", "in use", "fitted", "")
	for i, f := range all.Figures {
		fmt.Fprintf(table, "%s\t%v\t%v\t%v\t%s\n", f.Key, f.From, s.probes[i].at, f.To, f.Verdict)
	}
	fmt.Fprintln(table, "\nLeft out\tfigures that are a third off without it")

	var heldOut []comparison
	for _, ladder := range laddersOf(steps) {
		rest, err := s.fitWithout(ladder)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t", ladder)
		without := o
		for i, f := range rest.Figures {
			if without = without.with(f.Key, f.To); math.Abs(math.Log(f.To/all.Figures[i].To)) > math.Log(4.0/3) {
				fmt.Fprintf(table, "%s=%v ", f.Key, f.To)
			}
		}
		fmt.Fprintln(table)
		its, err := compareAll(ctx, slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.ladder() != ladder }), without)
		if err != nil {
			return err
		}
		heldOut = append(heldOut, its...)
	}
	fmt.Fprintln(table, "\nEach ladder, on figures that were fitted without it.")
	if err := table.Flush(); err != nil {
		return err
	}
	return printComparisons(w, heldOut)
}

func (o options) with(key string, value float64) options {
	figures := map[string]string{}
	maps.Copy(figures, o.figures)
	figures[key] = strconv.FormatFloat(value, 'f', -1, 64)
	o.figures = figures
	return o
}

// An observation is one published time of a step.
type observation struct {
	step   int
	of     func(times) float64
	weight float64
}

// busyWeight is how much an error in a pipe's time counts beside one in the task's.
const busyWeight = 0.3

func observationsOf(all []comparison) (observations []observation) {
	for i, c := range all {
		observations = append(observations, observation{i, taskTime, 1})
		// The chip's task often ends some 10 us after its mean core, however long it is. Task times alone would
		// charge that to the rates. A step that only reads has its MTE2 time for the core's.
		switch m := c.measured; {
		case m.core > 0:
			observations = append(observations, observation{i, coreTime, 1})
		case m.mte2 > 0 && m.vec+m.cube == 0:
			observations = append(observations, observation{i, mte2Time, 1})
			continue
		}
		for _, p := range pipes {
			if p.of(c.measured) > 0 && !c.dramBound {
				observations = append(observations, observation{i, p.of, busyWeight})
			}
		}
	}
	return observations
}

// fitWithout fits the unknowns, from their guesses, to every ladder but one.
func (s *survey) fitWithout(ladder string) (*fit.Result, error) {
	var guesses options
	problem := fit.Problem{Noise: 0.03, Surveys: 8, MoveAll: true}
	for _, p := range s.probes {
		guesses, problem.Keys = guesses.with(p.key, p.guess), append(problem.Keys, p.key)
	}
	var err error
	if _, problem.Chip, err = guesses.chips(fittedChip); err != nil {
		return nil, err
	}

	// A power of a time weighs its error, which is a logarithm.
	observations := slices.DeleteFunc(observationsOf(s.whole), func(o observation) bool { return s.steps[o.step].ladder() == ladder })
	for _, o := range observations {
		problem.Rows = append(problem.Rows, fit.Row{Measured: math.Pow(o.of(s.whole[o.step].measured), o.weight)})
	}
	problem.Predict = func(c *chip.Chip) (predicted []float64, _ error) {
		values := valuesOn(c, s.probes)
		for _, o := range observations {
			predicted = append(predicted, math.Pow(s.estimate(o, values), o.weight))
		}
		return predicted, nil
	}
	fitter, err := fit.New(problem)
	if err != nil {
		return nil, err
	}
	return fitter.Solve()
}
