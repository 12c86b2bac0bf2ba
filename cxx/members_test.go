package cxx_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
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

func TestOnlyReadingACountOfGatherMaskWaitsForIt(t *testing.T) {
	inGo := func(reads bool) *sim.Result {
		return simtest.Launch(t, "910B3", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
			ub := NewLocalTensor[float32](k, "t", VECCALC, 0, 128)
			Duplicate(ub, 1, 64)
			keepEven := func() GatherCount {
				return GatherMask(ub.At(64), ub, 1, false, 0, GatherMaskParams{Src0BlockStride: 1, RepeatTimes: 1, Src0RepeatStride: 8})
			}
			count := keepEven()
			if keepEven(); reads {
				count.Get()
			}
		}})
	}
	dropped, read := inGo(false), inGo(true)
	require.Equal(t, dropped.Instructions+2, read.Instructions)

	program := buildKernels(t, "counts.asc", "910B3")
	launch := func(use string) *sim.Report {
		outcome, _ := program.run(t, sim.Options{}, use)
		require.NoError(t, outcome.Err(), use)
		return outcome.Launches[0]
	}
	for use, want := range map[string]*sim.Result{"dropped": dropped, "overwritten": dropped, "read": read, "both read": read} {
		got := launch(use)
		assert.Equal(t, want.Instructions, got.Instructions, use)
		assert.Equal(t, want.Cycles, got.Cycles, use)
	}
	const storeAndLoad = 2
	assert.Equal(t, read.Instructions+storeAndLoad, launch("copied").Instructions)
}
