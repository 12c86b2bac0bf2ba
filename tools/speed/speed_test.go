package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
)

// says makes the test's program a peer that prints the variable's value.
const says = "SPEED_TEST_SAYS"

func TestMain(m *testing.M) {
	if text := os.Getenv(says); text != "" {
		fmt.Println(text)
		return
	}
	m.Run()
}

func saying(text string) command {
	return command{args: []string{os.Args[0]}, env: []string{says + "=" + text}, timesItself: true}
}

func TestTableGivesRatiosAndVerdicts(t *testing.T) {
	ratios := func(best []sample) []ratio {
		return []ratio{times("a to b", best[0], best[1], atMost(2)), times("a to b again", best[0], best[1], atLeast(2))}
	}
	var table bytes.Buffer
	err := tabulate(t.Context(), &table, []benchmark{
		{"broken", []command{saying("done"), saying("1")}, ratios},
		{"work", []command{saying("warming up\n0.75"), saying("0.25")}, ratios},
	}, 1)
	if errors.Is(err, syscall.ENOEXEC) {
		t.Skip("under an emulator, a program cannot start itself")
	}
	assert.ErrorContains(t, err, `ends in "done"`)
	assert.ErrorContains(t, err, "work: a to b misses its target")
	assert.NotContains(t, table.String(), "broken")
	assert.Contains(t, table.String(), "| work | a to b | 0.750 s | 0.250 s | 3.00 | at most 2 | **no** |\n")
	assert.Contains(t, table.String(), "| work | a to b again | 0.750 s | 0.250 s | 3.00 | at least 2 | yes |\n")
}

func TestRowsNeedTheirPeer(t *testing.T) {
	alone := len(setup{}.benchmarks())
	assert.Len(t, setup{perfSim: "sim {}"}.benchmarks(), alone+4)
	assert.Len(t, setup{torch: "torch {}"}.benchmarks(), alone+len(workloads))
}

func TestEveryOperatorGrows(t *testing.T) {
	var growing []string
	for _, c := range growingCalls {
		growing = append(growing, c.op)
	}
	for _, op := range kernels.All() {
		assert.Contains(t, growing, op.Name)
	}
}

func TestWorkloadsStateTheirBytes(t *testing.T) {
	for _, op := range kernels.All() {
		for _, w := range workloads {
			if !op.Is(w.op) {
				continue
			}
			device, err := sim.NewDevice(chip.Default())
			require.NoError(t, err)
			job := w.job(op)
			job.TimingOnly = true
			report, err := op.Run(t.Context(), device, job)
			require.NoError(t, err)
			total := 0
			for _, tensor := range report.Tensors {
				total += tensor.SizeBytes()
			}
			assert.InDelta(t, w.bytes, total, 8, "%s, give or take its group list", w.op)
		}
	}
}
