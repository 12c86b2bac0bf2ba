package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// A step is one way to build a ladder's computation, with what the vendor measured for it.
type step struct {
	// name is the ladder's name, a hyphen and the step's number. No ladder is named as a chip or an operator is.
	name, what, chip string
	design           design
	measured         times
	// race groups the steps whose order is checked, where that is not the whole ladder.
	race string
	// orderOnly marks times that are fit for no more than that.
	orderOnly bool
	// calls, if set, turns the task time into cycles per call.
	calls int
	// steady, if set, is a shrink that changes nothing but the number of equal tiles, so the times are scaled up from it.
	// sample is the shrink at which a fit may probe the step.
	steady, sample int
}

// A design builds its launch for 1/shrink of the ladder's problem. shrink is a power of two: up to 16, or the
// step's sample.
type design interface{ build(shrink int) launch }

type launch struct {
	sim.Kernel
	args []sim.Arg
	// unsafe marks a microbenchmark that races, or reads what nobody wrote, on purpose.
	unsafe bool
}

// times are microseconds. All but the task's are means over the cores, and zero is a time that was not published.
type times struct {
	task, core, vec, cube, scalar, mte1, mte2, mte3, fixpipe float64
	// vecScalar is the scalar unit of a mixed kernel's vector cores.
	vecScalar float64
}

func (t *times) columns() []*float64 {
	return []*float64{&t.task, &t.core, &t.vec, &t.cube, &t.scalar, &t.mte1, &t.mte2, &t.mte3, &t.fixpipe, &t.vecScalar}
}

func allSteps() []step {
	return slices.Concat(flagAddLadder(), queueAddLadder(), smallAddLadder(), doubleBufferLadder(),
		readLadder(), readL1Ladder(), banksLadder(), toNZLadder(),
		libraryMatmulLadder(), basicMatmulLadder(), matmulGeluLadder(), quantMatmulLadder(),
		sumLadder(), tilingLadder(), staggerLadder(), shortKLadder())
}

// ladder is the step's name without its number.
func (s step) ladder() string { return s.name[:strings.LastIndex(s.name, "-")] }

func ladderNames() []string { return laddersOf(allSteps()) }

func laddersOf(steps []step) (names []string) {
	for _, s := range steps {
		names = append(names, s.ladder())
	}
	return slices.Compact(names)
}

// findSteps returns the step of that name, or all steps of the ladder of that name.
func findSteps(name string) []step {
	name = strings.ToLower(name)
	return slices.DeleteFunc(allSteps(), func(s step) bool { return s.name != name && s.ladder() != name })
}

// run times and checks the step on 1/shrink of its problem. Only the whole problem compares with the measurement.
func (s step) run(ctx context.Context, shrink int, listeners ...sim.Listener) (*sim.Result, error) {
	c, err := chip.Lookup(s.chip)
	if err != nil {
		return nil, err
	}
	return s.runOn(ctx, c, shrink, true, listeners...)
}

func (s step) runOn(ctx context.Context, c *chip.Chip, shrink int, check bool, listeners ...sim.Listener) (*sim.Result, error) {
	d, err := sim.NewDevice(c)
	if err != nil {
		return nil, err
	}
	l := s.design.build(shrink)
	checks := diag.Checks{Off: l.unsafe || !check}
	result, err := d.Launch(ctx, l.Kernel, l.args,
		sim.Options{TimingOnly: true, Checks: checks, MaxInstructions: math.MaxInt64, Listeners: listeners})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	return result, nil
}

func placeholder(t tensor.DType, shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.Placeholder(t, shape...))
}

// on puts a ladder's steps on their chip.
func on(chip string, steps []step) []step {
	for i := range steps {
		steps[i].chip = chip
	}
	return steps
}
