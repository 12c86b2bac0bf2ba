package cxx_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestMembersAndIntrinsics(t *testing.T) {
	file := filepath.Join(t.TempDir(), "tensor.bin")
	outcome, printed := buildKernels(t, "members.asc", "910B3").run(t, sim.Options{}, file)
	require.NoError(t, outcome.Err())
	assert.Contains(t, printed, "\n1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5\n0, 1, 2, 3, 4, 5, 6, 7\n")
	assert.Contains(t, printed, "] 10 of 1\n")
	assert.Contains(t, printed, "] 11 of 1\n")
	assert.NotContains(t, printed, "] 12 of")

	written, err := os.ReadFile(file)
	require.NoError(t, err)
	want := []float64{1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 0, 1, 2, 3, 4, 5, 6, 7}
	assert.Equal(t, tensor.Must(tensor.FromFloats(tensor.Float32, want)).Bytes(), written)
}
