package simtest_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// A recorder is a test whose failures are only written down.
type recorder struct {
	testing.TB
	failures, printed strings.Builder
	stopped           bool
}

func (r *recorder) Error(args ...any)                 { fmt.Fprintln(&r.failures, args...) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }
func (r *recorder) Output() io.Writer                 { return &r.printed }

func (r *recorder) Fatal(args ...any) {
	r.Error(args...)
	r.stopped = true
	runtime.Goexit()
}

func record(t *testing.T, test func(t testing.TB)) *recorder {
	r := &recorder{TB: t}
	var done sync.WaitGroup
	done.Go(func() { test(r) })
	done.Wait()
	return r
}

const elements = 8

// inPlace is a kernel that loads x, computes, and stores it again.
func inPlace(compute func(k *Core, x LocalTensor[float32])) sim.Kernel {
	return sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		x, local := Global[float32](k, "x"), NewTBuf[float32](NewTPipe(k), "x", VECCALC, elements*4).Get()
		DataCopy(local, x, elements)
		compute(k, local)
		k.SetWaitFlag(V_MTE3)
		DataCopy(x, local, elements)
	}}
}

func double(k *Core, x LocalTensor[float32]) {
	k.SetWaitFlag(MTE2_V)
	Muls(x, x, 2, elements)
}

func doubleTooSoon(_ *Core, x LocalTensor[float32]) {
	Add(x, x, x, elements)
}

func doubler(compute func(*Core, LocalTensor[float32])) *sim.Operator {
	return &sim.Operator{
		Name:    "double",
		Inputs:  []sim.Input{{Name: "x"}},
		Outputs: []sim.Output{{Name: "x"}},
		Tiling:  func(*sim.TilingContext) (sim.Plan, error) { return sim.Plan{Kernel: inPlace(compute)}, nil },
		Reference: func(c *sim.Call) []sim.Expected {
			x := c.Tensors["x"].Floats()
			for i := range x {
				x[i] *= 2
			}
			return []sim.Expected{{Name: "x", Values: x}}
		},
	}
}

func counting() *tensor.Tensor { return tensor.Must(tensor.Of([]float32{0, 1, 2, 3, 4, 5, 6, 7})) }

func job() sim.Job {
	return sim.Job{Call: sim.Call{Tensors: map[string]*tensor.Tensor{"x": counting()}}}
}

func TestRunGivesEachChipTheSameInput(t *testing.T) {
	job := job()
	reports := simtest.Run(t, doubler(double), job, "910B3", "310P3")
	require.Len(t, reports, 2)
	for i, name := range []string{"Ascend910B3", "Ascend310P3"} {
		assert.Equal(t, name, reports[i].Chip)
		assert.Equal(t, []float64{0, 2, 4, 6, 8, 10, 12, 14}, reports[i].Tensors["x"].Floats())
	}
	assert.Equal(t, counting().Floats(), job.Tensors["x"].Floats())
}

func TestAFindingFailsAtTheKernelsLine(t *testing.T) {
	for name, test := range map[string]func(testing.TB){
		"Run":    func(t testing.TB) { simtest.Run(t, doubler(doubleTooSoon), job()) },
		"Launch": func(t testing.TB) { simtest.Launch(t, "a2", inPlace(doubleTooSoon), sim.InOut("x", counting())) },
	} {
		failures := record(t, test).failures.String()
		assert.Contains(t, failures, "error[race-pipes]", name)
		assert.Regexp(t, `--> simtest_test\.go:\d+ .*\n +\d+ \| Add\(x, x, x, elements\)\n`, failures, name)
	}
}

func TestTryLeavesFindingsToTheCaller(t *testing.T) {
	result := simtest.Try(t, "a2", inPlace(doubleTooSoon), sim.InOut("x", counting()))
	assert.NotEmpty(t, result.Diagnostics)
}

func TestAMismatchFailsUnlessOnlyTimeIsAskedFor(t *testing.T) {
	quadruple := doubler(func(k *Core, x LocalTensor[float32]) {
		double(k, x)
		Muls(x, x, 2, elements)
	})
	failures := record(t, func(t testing.TB) { simtest.Run(t, quadruple, job(), "310P3") }).failures.String()
	assert.Contains(t, failures, "double on 310P3")
	assert.Contains(t, failures, "7 of 8")

	timed := job()
	timed.TimingOnly = true
	simtest.Run(t, quadruple, timed)
}

func TestARefusalFails(t *testing.T) {
	op := doubler(double)
	op.Tiling = func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{}, sim.Refuse(sim.StatusParamInvalid, "x is too short")
	}
	assert.Contains(t, record(t, func(t testing.TB) { simtest.Run(t, op, job()) }).failures.String(), "x is too short")
}

func TestWhatCannotRunStopsTheTest(t *testing.T) {
	mistuned := job()
	mistuned.Tune = map[string]int{"tiles": 1}
	for cause, test := range map[string]func(testing.TB){
		"nonesuch": func(t testing.TB) { simtest.Run(t, doubler(double), job(), "nonesuch") },
		"tiles":    func(t testing.TB) { simtest.Run(t, doubler(double), mistuned) },
		"Main":     func(t testing.TB) { simtest.Launch(t, "a2", sim.Kernel{BlockDim: 1}) },
		"values":   func(t testing.TB) { simtest.Close(t, counting(), []float64{0, 1}) },
	} {
		r := record(t, test)
		assert.True(t, r.stopped, cause)
		assert.Contains(t, r.failures.String(), cause)
	}
}

func TestCloseUsesTheToleranceOfTheType(t *testing.T) {
	third := func(dtype tensor.DType) *tensor.Tensor {
		return tensor.Must(tensor.FromFloats(dtype, []float64{1.0 / 3}))
	}
	simtest.Close(t, third(tensor.Float16), []float64{0.3333})
	r := record(t, func(t testing.TB) { simtest.Close(t, third(tensor.Float32), []float64{0.3333}) })
	assert.Contains(t, r.failures.String(), "1 of 1")
}

func TestAtMostCycles(t *testing.T) {
	result := &sim.Result{Cycles: 1000, Bound: "mte2"}
	simtest.AtMostCycles(t, result, 1000)
	r := record(t, func(t testing.TB) { simtest.AtMostCycles(t, result, 999) })
	assert.Contains(t, r.failures.String(), "took 1000 cycles, bound by mte2; at most 999")
}

func TestWhatAKernelPrintsGoesToTheTest(t *testing.T) {
	r := record(t, func(t testing.TB) {
		simtest.Run(t, doubler(func(k *Core, x LocalTensor[float32]) {
			double(k, x)
			DumpTensor(x, elements)
		}), job())
	})
	assert.Empty(t, r.failures.String())
	assert.Regexp(t, `(?s)aiv0.*simtest_test\.go:\d+.*12.*14`, r.printed.String())
}
