package faults_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A smallCall gives each core several tiles of a few bytes.
type smallCall struct {
	dtype  tensor.DType
	shapes map[string]tensor.Shape
	tune   map[string]int
	attrs  map[string]any
	// only, if set, is the one chip that has this form.
	only string
}

type (
	shapes = map[string]tensor.Shape
	tuning = map[string]int
)

var smallCalls = map[string][]smallCall{
	"add": {
		{dtype: tensor.Float16, shapes: shapes{"x": {1500}}, tune: tuning{"tile": 128, "buffers": 2}},
		{dtype: tensor.Float32, shapes: shapes{"x": {700}}, tune: tuning{"tile": 128, "buffers": 1}},
	},
	"swiglu": {
		{dtype: tensor.Float16, shapes: shapes{"x": {12, 256}}, tune: tuning{"tile": 128, "buffers": 2}},
		{dtype: tensor.Float32, shapes: shapes{"x": {7, 128}}, tune: tuning{"tile": 64, "buffers": 1}},
	},
	"softmax": {
		{dtype: tensor.Float16, shapes: shapes{"src": {24, 100}}, tune: tuning{"rows": 4}},
		{dtype: tensor.Float32, shapes: shapes{"src": {48, 64}}, tune: tuning{"rows": 8, "basic-block": 1}},
		{dtype: tensor.Float16, shapes: shapes{"src": {48, 32}}, tune: tuning{"rows": 16, "nz": 1}, only: a2},
	},
	"masked-softmax": {
		{dtype: tensor.Float16, shapes: shapes{"x": {4, 1, 4, 48}, "mask": {2, 4, 48}}, tune: tuning{"rows": 2}},
		{dtype: tensor.Float32, shapes: shapes{"x": {3, 1, 4, 64}}, tune: tuning{"rows": 2, "buffers": 1}},
	},
	"rmsnorm": {
		{dtype: tensor.Float16, shapes: shapes{"x": {12, 64}}, tune: tuning{"tile": 128, "buffers": 2}},
		{dtype: tensor.Float32, shapes: shapes{"x": {3, 320}}, tune: tuning{"tile": 128}},
	},
	"embedding-renorm": {
		{dtype: tensor.Float16, shapes: shapes{"self": {12, 64}, "indices": {16}}, tune: tuning{"tile": 128}},
		{dtype: tensor.Float32, shapes: shapes{"self": {4, 300}, "indices": {5}}, tune: tuning{"tile": 128}, attrs: map[string]any{"norm-type": 3.0}},
	},
	"matmul": {
		{dtype: tensor.Float16, shapes: shapes{"a": {32, 64}, "b": {64, 48}}, tune: smallCube(nil)},
		{dtype: tensor.Float16, shapes: shapes{"a": {32, 48}, "b": {48, 32}}, tune: smallCube(tuning{"unit-flag": 0, "buffers": 1, "l0c-buffers": 1})},
	},
	"grouped-matmul-add": {
		{dtype: tensor.Float16, shapes: shapes{"x": {64, 32}, "weight": {64, 32}, "group-list": {2}}, tune: smallCube(tuning{"mixed": 0})},
		{dtype: tensor.Float16, shapes: shapes{"x": {64, 32}, "weight": {64, 48}, "group-list": {3}}, tune: smallCube(tuning{"mixed": 1}), only: a2},
	},
}

func smallCube(more tuning) tuning {
	t := tuning{"base-m": 16, "base-n": 16, "base-k": 16, "step-ka": 2, "step-kb": 1}
	maps.Copy(t, more)
	return t
}

func (c smallCall) job() sim.Job {
	tensors := map[string]*tensor.Tensor{}
	for name, shape := range c.shapes {
		dtype := choose(name == "group-list" || name == "indices", tensor.Int64, c.dtype)
		tensors[name] = tensor.Must(tensor.Placeholder(dtype, shape...))
	}
	return sim.Job{Call: sim.Call{Tensors: tensors, Tune: c.tune, Attrs: c.attrs, MaxCores: 2}, Seed: 1}
}

// mutants lists what is dropped together: a barrier, or sets with the waits that need them.
func (p *program) mutants() (mutants [][]int) {
	bySet := map[int]int{}
	for i, s := range p.steps {
		switch {
		case s.Op == isa.PipeBarrier:
			mutants = append(mutants, []int{i})
		case s.awaits != nil:
			m, ok := bySet[s.awaits[0]]
			if !ok {
				m, mutants = len(mutants), append(mutants, slices.Clone(s.awaits))
				bySet[s.awaits[0]] = m
			}
			mutants[m] = append(mutants[m], i)
		}
	}
	return mutants
}

type tally struct{ racy, ordered int }

func (n tally) String() string {
	return fmt.Sprintf("%d mutants: %d get a race, %d are still ordered", n.racy+n.ordered, n.racy, n.ordered)
}

func mutate(t *testing.T, p *program, n *tally) {
	c, dropped := newSlowChecker(p), make([]bool, len(p.steps))
	require.Empty(t, c.requireAgreement(t, dropped, "as it stands"))
	for _, steps := range p.mutants() {
		for _, i := range steps {
			dropped[i] = true
		}
		if s := p.steps[steps[0]]; len(c.requireAgreement(t, dropped, fmt.Sprintf("without %s at %s", s.Op, s.Site))) > 0 {
			n.racy++
		} else {
			n.ordered++
		}
		clear(dropped)
	}
}

func TestDroppingAFlagOrBarrierIsFoundOrHarmless(t *testing.T) {
	var total tally
	for _, op := range kernels.All() {
		var n tally
		for _, chip := range []string{a2, atlas300, "310B1", "910A"} {
			for i, call := range smallCalls[op.Name] {
				if !op.Supports(simtest.Device(t, chip).Chip()) || call.only != "" && call.only != chip {
					continue
				}
				t.Run(fmt.Sprintf("%s/%s/%d", op.Name, chip, i), func(t *testing.T) {
					var r recorder
					job := call.job()
					job.Listeners = []sim.Listener{&r}
					simtest.Run(t, op, job, chip)
					mutate(t, r.program(t), &n)
				})
			}
		}
		assert.Positive(t, n.racy, "%s needs an entry in smallCalls", op.Name)
		t.Logf("%s: %s", op.Name, n)
		total = tally{total.racy + n.racy, total.ordered + n.ordered}
	}
	require.Positive(t, total.racy)
	t.Logf("in all: %s", total)
}
