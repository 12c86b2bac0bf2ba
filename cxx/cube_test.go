package cxx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
)

func TestCubeOverloads(t *testing.T) {
	program := buildKernels(t, "cube.asc", "910B3")
	outcome, printed := program.run(t, sim.Options{})
	require.NoError(t, outcome.Err())
	for _, want := range []string{
		"halves: -64 -64 -128 -256 -128 -256 -32 -32 -128 -256\n", "bytes: -27 5\n",
		"sums: -16 32 160 32 64 80 272 288 21 37\n", "at byte 30 of L1, on aic0\n1, 2\n",
		"strips:" + strings.Repeat(" -64", 32) + strings.Repeat(" 0", 16) + strings.Repeat(" -64", 32) + "\n",
		"rounded: 4096 4098 4097\n",
		"64 of 32 B: -3\n", "\n1, -3, 7, 0, 1\n",
	} {
		assert.Contains(t, printed, want)
	}

	outcome, _ = program.run(t, sim.Options{}, "sparse")
	require.NotEmpty(t, outcome.Launches[0].Diagnostics)
	assert.Contains(t, outcome.Launches[0].Diagnostics[0].Message, "does not simulate sparse matrices")
}

func TestCopiesOutOfL0COn310P(t *testing.T) {
	outcome, printed := buildKernels(t, "matrix.asc", "310P3").run(t, sim.Options{})
	require.NoError(t, outcome.Err())
	for _, want := range []string{"rows: 2 4 6 ", " 30 32 -16 -34 ", " -496 34 36 ", " 62 64 -272 -306 ", " -992\n"} {
		assert.Contains(t, printed, want)
	}
}
