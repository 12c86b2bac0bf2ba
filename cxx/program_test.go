package cxx_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/cxx"
	"github.com/aicoresim/aicoresim/internal/tooltest"
	"github.com/aicoresim/aicoresim/sim"
)

// A testProgram is one of testdata/kernels.
type testProgram struct {
	*cxx.Program
	chip *chip.Chip
	path string
}

func buildKernels(t testing.TB, file, chipName string) testProgram {
	t.Helper()
	tooltest.NeedCompiler(t)
	c, err := chip.Lookup(chipName)
	require.NoError(t, err)
	path := filepath.Join("testdata", "kernels", file)
	program, err := cxx.Build(t.Context(), cxx.Source{Paths: []string{path}}, c)
	require.NoError(t, err)
	return testProgram{program, c, path}
}

func (p testProgram) device(t testing.TB) *sim.Device {
	device, err := sim.NewDevice(p.chip)
	require.NoError(t, err)
	return device
}

func (p testProgram) run(t testing.TB, o sim.Options, args ...string) (outcome *cxx.Outcome, printed string) {
	t.Helper()
	var output strings.Builder
	outcome, err := p.Run(t.Context(), p.device(t), cxx.Options{
		Args: args, Stdout: &output, Stderr: &output, Launch: func(string) sim.Options { return o },
	})
	require.NoError(t, err)
	return outcome, output.String()
}

// printedFloats reads what OnDevice::Print gives.
func printedFloats(t *testing.T, printed string) (values []float64) {
	t.Helper()
	for _, word := range strings.Fields(printed)[1:] {
		value, err := strconv.ParseFloat(word, 32)
		require.NoError(t, err)
		values = append(values, value)
	}
	return values
}
