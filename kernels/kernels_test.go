package kernels_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/kernels"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

var update = flag.Bool("update", false, "rewrite testdata/runs.txt")

func smallJob(op *sim.Operator, scale int) sim.Job {
	shapes := map[string]map[string]tensor.Shape{
		"masked-softmax":     {"x": {4 * scale, 3, 20, 48}},
		"swiglu":             {"x": {90 * scale, 1024}},
		"grouped-matmul-add": {"x": {300 * scale, 70}, "weight": {300 * scale, 90}},
		"embedding-renorm":   {"self": {200 * scale, 100}},
		"softmax":            {"src": {200 * scale, 333}},
		"add":                {"x": {37 * scale, 1001}},
		"rmsnorm":            {"x": {150 * scale, 333}},
		"matmul":             {"a": {70, 300 * scale}, "b": {300 * scale, 96}},
	}[op.Name]
	job := sim.Job{Call: sim.Call{Tensors: shaped(shapes), MaxCores: 3}}
	if op.Name == "embedding-renorm" {
		job.Tensors["indices"] = tensor.Must(tensor.Placeholder(tensor.Int32, 100*scale))
	}
	return job
}

// The stored lines show no more than that nothing changed: the references show that the values are right. Their use is
// that hosts of every architecture, with SIMD and without, must give the same bits and the same cycles.
func TestEveryHostGivesTheSameValuesAndCycles(t *testing.T) {
	var runs strings.Builder
	for _, op := range kernels.All() {
		for _, chip := range []string{"a2", "310p", "310b", "910"} {
			if !op.Supports(simtest.Device(t, chip).Chip()) {
				continue
			}
			report, hash := simtest.Run(t, op, smallJob(op, 1), chip)[0], sha256.New()
			for _, out := range op.Outputs {
				hash.Write(report.Tensors[out.Name].Bytes())
			}
			fmt.Fprintf(&runs, "%-18s %-4s values %.8x, %d instructions, %d cycles\n", op.Name, chip, hash.Sum(nil), report.Instructions, report.Cycles)
		}
	}
	const path = "testdata/runs.txt"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(runs.String()), 0o644))
	}
	stored, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(stored), runs.String(), "if a kernel or the model changed, run go test ./kernels -update")
}

func TestTheSteadyStateAllocatesNothing(t *testing.T) {
	device := simtest.Device(t, "a2")
	for _, op := range kernels.All() {
		var tune map[string]int
		measure := func(scale int) (allocations, instructions float64) {
			allocations = testing.AllocsPerRun(1, func() {
				job := smallJob(op, scale)
				job.Tune = tune
				report, err := op.Run(t.Context(), device, job)
				require.NoError(t, err)
				if instructions = float64(report.Instructions); op.Name == "matmul" {
					tune = report.Tune // or the longer run may get a design with fewer instructions
				}
			})
			return allocations, instructions
		}
		warm := 100
		// The cache of decoded instructions is still filling: the one's copies all differ, and the other has few at all.
		// And matmul changes to copying row by row once K passes 65,535, so both runs must lie beyond that.
		if op.Name == "embedding-renorm" || op.Name == "grouped-matmul-add" || op.Name == "matmul" {
			warm = 300
		}
		few, short := measure(warm)
		many, long := measure(3 * warm)
		require.Greater(t, long, short, op.Name)
		// Logs and tables still double now and then.
		assert.Less(t, (many-few)/(long-short), 0.02, "%s: %v more allocations for %v more instructions", op.Name, many-few, long-short)
	}
}
