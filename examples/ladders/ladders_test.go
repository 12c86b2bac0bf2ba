package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// These tests hold the model to the measurements that are quick to simulate. Each ladder's function credits its
// figures, and docs/accuracy.md those of kernels.csv. The command checks them all.

func TestQuickStepsMatchTheChip(t *testing.T) {
	subjects, err := choose(strings.Fields(`flag-add-1 flag-add-2 flag-add-3 flag-add-4 flag-add-5 flag-add-6
		queue-add small-add read-2 read-3 read-4 read-5 read-6 read-7 read-8 banks sum basic-matmul-1
		double-buffer read-l1-1 read-l1-2 read-l1-3 read-l1-4 read-l1-6 to-nz quant-matmul-1 quant-matmul-2 stagger short-k`))
	require.NoError(t, err)
	all, err := compareAll(t.Context(), subjects, options{})
	require.NoError(t, err)

	task := errorsOf(all, taskTime)
	assert.LessOrEqual(t, task.median(), 5.0)
	assert.LessOrEqual(t, task.worst(), 20.0)
	assert.LessOrEqual(t, errorsOf(all, vecTime, cubeTime).worst(), 10.0)
	pairs, wrong := checkOrder(all)
	assert.Greater(t, pairs, 50)
	assert.Empty(t, wrong)
}

func TestQuickRowsMatchTheChip(t *testing.T) {
	const longestUs = 250
	rows, err := allRows()
	require.NoError(t, err)
	var subjects []subject
	for _, r := range rows {
		if c, err := chip.Lookup(r.chip); assert.NoError(t, err) && c.Calibrated && r.measured.task < longestUs {
			subjects = append(subjects, r)
		}
	}
	all, err := compareAll(t.Context(), subjects, options{})
	require.NoError(t, err)

	task := errorsOf(all, taskTime)
	require.Greater(t, len(task), 100)
	assert.LessOrEqual(t, task.median(), 10.0)
	assert.LessOrEqual(t, task.mean(), 18.0)
	assert.LessOrEqual(t, task.p90(), 55.0)
	assert.LessOrEqual(t, errorsOf(all, vecTime, cubeTime).median(), 10.0)
}

func TestTheStockAddTunedAsQueueAdd(t *testing.T) {
	for _, s := range queueAddLadder() {
		c, err := chip.Lookup(s.chip)
		require.NoError(t, err)
		d, err := sim.NewDevice(c)
		require.NoError(t, err)
		design := s.design.(queueAdd)
		report, err := add.Operator().Run(t.Context(), d, sim.Job{Options: sim.Options{TimingOnly: true}, Call: sim.Call{
			Tensors:  map[string]*tensor.Tensor{"x": placeholder(tensor.Float16, design.elements)},
			MaxCores: design.cores, Tune: map[string]int{"buffers": 1, "tile": design.tile},
		}})
		require.NoError(t, err)
		assert.InEpsilon(t, s.measured.task, report.DurationUs, 0.2, s.name)
	}
}

func TestShortenedStepsHaveNoFaults(t *testing.T) {
	const shrink = 16
	for _, s := range allSteps() {
		if slices.Contains([]string{"flag-add-0", "library-matmul-0", "library-matmul-1", "tiling-1"}, s.name) {
			continue // millions of instructions even so; the steps after them are the same kernels
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			result, err := s.run(t.Context(), shrink)
			require.NoError(t, err)
			assert.True(t, result.Completed)
		})
	}
}

func TestTheOrderCheckIgnoresTiesAndOtherLadders(t *testing.T) {
	timed := func(name string, measured, predicted float64) comparison {
		return comparison{name: name, race: step{name: name}.ladder(), measured: times{task: measured}, predicted: times{task: predicted}}
	}
	pairs, wrong := checkOrder([]comparison{
		timed("read-1", 100, 105), timed("read-2", 102, 99), timed("read-3", 110, 104), timed("sum-1", 500, 1),
	})
	assert.Equal(t, 2, pairs)
	assert.Equal(t, []string{"read-1 should beat read-3"}, wrong)
}

func TestNoLadderOrStepIsNamedAsAChipOrAnOperator(t *testing.T) {
	names := ladderNames()
	for _, s := range allSteps() {
		names = append(names, s.name)
	}
	for _, name := range names {
		_, err := chip.Lookup(name)
		assert.Error(t, err, name)
	}
	for _, op := range kernels.All() {
		assert.Empty(t, findSteps(op.Name), op.Name)
	}
}

func TestTheReport(t *testing.T) {
	var out bytes.Buffer
	svg := filepath.Join(t.TempDir(), "plot.svg")
	require.NoError(t, report(t.Context(), &out, []string{"Small-Add-2", "banks-1"},
		options{figures: map[string]string{"vec_startup_cycles": "107"}, checks: true, plotFile: svg}))
	assert.Regexp(t, `banks-1 no conflict +\+100\.0% +172/86`, out.String(), "107 + 64 repeats + a barrier")
	assert.Regexp(t, `ladders +2 `, out.String())
	drawn, err := os.ReadFile(svg)
	require.NoError(t, err)
	assert.Contains(t, string(drawn), "small-add-2: measured 5.18")

	assert.ErrorContains(t, report(t.Context(), &out, []string{"flag-add-9"}, options{}), `"flag-add-9" is no step`)
	assert.ErrorContains(t, report(t.Context(), &out, []string{"small-add-2"},
		options{figures: map[string]string{"speed": "1"}}), "speed")
}
