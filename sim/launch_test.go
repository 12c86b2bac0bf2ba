package sim_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestLaunchesThatCannotStart(t *testing.T) {
	idle := func(*Core) {}
	for says, c := range map[string]struct {
		kernel sim.Kernel
		args   []sim.Arg
	}{
		"no Main":               {kernel: sim.Kernel{BlockDim: 1}},
		"BlockDim is 0":         {kernel: sim.Kernel{Main: idle}},
		"BlockDim is 65536":     {kernel: sim.Kernel{BlockDim: 65536, Main: idle}},
		"has 20 groups":         {kernel: sim.Kernel{Type: sim.MixedKernel, BlockDim: 21, Main: idle}},
		`"x" is nil`:            {sim.Kernel{BlockDim: 1, Main: idle}, []sim.Arg{sim.In("x", nil)}},
		`"x" has no data`:       {sim.Kernel{BlockDim: 1, Main: idle}, []sim.Arg{sim.In("x", tensor.Must(tensor.Placeholder(tensor.Int8, 1)))}},
		`tensors are named "x"`: {sim.Kernel{BlockDim: 1, Main: idle}, []sim.Arg{sim.In("x", floats(1)), sim.Out("x", floats(1))}},
	} {
		_, err := simtest.Device(t, "a2").Launch(t.Context(), c.kernel, c.args, sim.Options{})
		assert.ErrorContains(t, err, says)
	}
}

func TestEveryBlockRunsOnceUnderItsOwnNumber(t *testing.T) {
	seen := map[int]int{}
	result := simtest.Launch(t, "a2", sim.Kernel{BlockDim: 100, Main: func(k *Core) { seen[k.GetBlockIdx()] += k.GetBlockNum() }})
	assert.Len(t, result.Cores, 40)
	for block := range 100 {
		assert.Equal(t, 100, seen[block])
	}

	var cubes, vectors [][2]int
	simtest.Launch(t, "a2", sim.Kernel{Type: sim.MixedKernel, BlockDim: 2, Main: func(k *Core) {
		list := map[bool]*[][2]int{true: &cubes, false: &vectors}[k.IsAIC()]
		*list = append(*list, [2]int{k.GetBlockIdx(), k.GetSubBlockIdx()})
	}})
	assert.ElementsMatch(t, [][2]int{{0, 0}, {1, 0}}, cubes)
	assert.ElementsMatch(t, [][2]int{{0, 0}, {1, 1}, {2, 0}, {3, 1}}, vectors)
}

func TestKernelPanicBecomesAFindingAtItsLine(t *testing.T) {
	goroutines := runtime.NumGoroutine()
	var line int
	result, err := simtest.Device(t, "a2").Launch(t.Context(), sim.Kernel{BlockDim: 8, Main: func(k *Core) {
		if k.GetBlockIdx() == 7 {
			_, _, line, _ = runtime.Caller(0)
			k.Scalar([]int{1}[k.GetBlockIdx()])
		}
		k.SyncAll()
	}}, nil, sim.Options{})
	var finding *diag.Finding
	require.ErrorAs(t, err, &finding)
	assert.Equal(t, diag.Panic, finding.Kind)
	assert.Equal(t, line+1, finding.Site.Line)
	assert.Contains(t, finding.Message, "index out of range")
	assert.False(t, result.Completed)
	assert.Len(t, result.Diagnostics, 1)
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines, "the other cores have been stopped")
}

func TestStridedTensorsArePackedAndUnpacked(t *testing.T) {
	whole := tensor.Must(tensor.Of([]float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}))
	odd := tensor.Must(whole.Slice(0, 0, 16, 2))
	result := simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		gm, ub := Global[float32](k, "x"), NewLocalTensor[float32](k, "ub", VECIN, 0, 8)
		DataCopy(ub, gm, 8)
		k.SetWaitFlag(MTE2_V)
		Muls(ub, ub, -1, 8)
		k.SetWaitFlag(V_MTE3)
		DataCopy(gm, ub, 8)
	}}, sim.InOut("x", odd))
	assert.Equal(t, []float64{-1, 2, -3, 4}, whole.Floats()[:4])
	assert.Equal(t, []string{"x is not contiguous: it was packed on the host, which is not timed"}, result.Notes)
}

func TestTimingOnlyKnowsIndicesAndChangesNothing(t *testing.T) {
	counts := tensor.Must(tensor.Of([]int32{3, 0, 0, 0, 0, 0, 0, 0}))
	var printed strings.Builder
	_, err := simtest.Device(t, "a2").Launch(t.Context(), sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		gm, ub := Global[int32](k, "counts"), NewLocalTensor[int32](k, "ub", VECIN, 0, 16)
		DataCopy(ub, gm, 8)
		k.SetWaitFlag(MTE2_V)
		Adds(ub, ub, 4, 8)
		k.Printf("%d", ub.GetValue(0).Int())
		DumpTensor(ub, 2)

		x := ReinterpretCast[float32](ub.At(8))
		Muls(x, x, Global[float32](k, "x").GetValue(0).Sqrt(), 0)
		DumpTensor(x, 2)
		k.SetWaitFlag(V_MTE3)
		DataCopy(gm, ub, 8)
	}}, []sim.Arg{sim.InOut("counts", counts), sim.In("x", tensor.Must(tensor.Placeholder(tensor.Float32, 1<<30)))},
		sim.Options{TimingOnly: true, Print: &printed})
	require.NoError(t, err)
	assert.Regexp(t, `^\[aiv0 launch_test.go:\d+\] 7\n.* ub \(UB int32 2\):\n\[7 4\]\n.*\nnot computed`, printed.String())
	assert.EqualValues(t, 3, counts.Ints()[0])
}

func TestPrintingSaysWhenTheLaunchStartsAgain(t *testing.T) {
	var printed strings.Builder
	_, err := simtest.Device(t, "a2").Launch(t.Context(), sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		k.Printf("begun")
		k.Printf("%g", Global[float32](k, "x").GetValue(0).Sqrt().Float())
	}}, []sim.Arg{sim.In("x", tensor.Must(tensor.Of([]float32{9})))}, sim.Options{TimingOnly: true, Print: &printed})
	require.NoError(t, err)
	assert.Regexp(t, `^.* begun\n\[starting again with values, since launch_test.go:.*\n.* begun\n.* 3\n$`, printed.String())
}

func TestProgressIsToldEvenIfEveryBlockIsShort(t *testing.T) {
	var told []int64
	_, err := simtest.Device(t, "a2").Launch(t.Context(), sim.Kernel{BlockDim: 5000, Main: func(k *Core) {
		for range 10 {
			k.Scalar(1)
		}
	}}, nil, sim.Options{Progress: func(calls int64) { told = append(told, calls) }})
	require.NoError(t, err)
	require.Greater(t, len(told), 1)
	assert.IsIncreasing(t, told)
}

func TestAnEventThatDoesNotExistIsRefused(t *testing.T) {
	result := simtest.Try(t, "a2", sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		k.SetWaitFlag(MTE2_V)
		k.SetWaitFlag(64 + MTE2_V)
	}})
	require.Len(t, result.Diagnostics, 1)
	assert.Equal(t, diag.Parameter, result.Diagnostics[0].Kind)
}
