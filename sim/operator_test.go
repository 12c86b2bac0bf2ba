package sim_test

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// scale multiplies 64 floats by an attribute, by way of a workspace. factorOf lets a test change the kernel's factor.
func scale(factorOf func(k *Core, x LocalTensor[float32], asked float64) float64) *sim.Operator {
	return &sim.Operator{
		Name: "scale", Aliases: []string{"aclnnScale"}, Families: []chip.Family{chip.FamilyA2},
		Inputs:  []sim.Input{{Name: "x", DType: tensor.Float32}},
		Outputs: []sim.Output{{Name: "y"}},
		Attrs:   []sim.Attr{{Name: "by", Default: 2.0}},
		Tunings: []sim.Tuning{{Name: "buffers", Min: 1, Max: 2}},
		Shapes:  func(*sim.Call) map[string]tensor.Shape { return map[string]tensor.Shape{"x": {64}} },
		Tiling: func(c *sim.TilingContext) (sim.Plan, error) {
			buffers, by := c.Tuning("buffers", 1), c.Float("by")
			return sim.Plan{WorkspaceBytes: 256, Kernel: sim.Kernel{BlockDim: c.Tensors["x"].Shape()[0] / 64, Main: func(k *Core) {
				x := NewTBuf[float32](NewTPipe(k), "x", VECCALC, 256*buffers).Get()
				DataCopy(x, Global[float32](k, "x"), 64)
				k.SetWaitFlag(MTE2_V)
				Muls(x, x, factorOf(k, x, by), 64)
				k.SetWaitFlag(V_MTE3)
				DataCopy(GetUserWorkspace[float32](k), x, 64)
				DataCopy(Global[float32](k, "y"), x, 64)
			}}}, nil
		},
		Reference: func(c *sim.Call) []sim.Expected {
			values := c.Tensors["x"].Floats()
			for i := range values {
				values[i] *= c.Float("by")
			}
			return []sim.Expected{{Name: "y", Values: values}}
		},
	}
}

func asAsked(_ *Core, _ LocalTensor[float32], asked float64) float64 { return asked }

func floats(shape ...int) *tensor.Tensor {
	return tensor.Must(tensor.Random(tensor.Float32, 1, 1, 2, shape...))
}

func call(x, y *tensor.Tensor) sim.Call {
	return sim.Call{Tensors: map[string]*tensor.Tensor{"x": x, "y": y}}
}

func TestPhaseOneRefuses(t *testing.T) {
	for says, c := range map[string]struct {
		chip   string
		call   sim.Call
		status sim.Status
	}{
		"x is required": {"a2", call(nil, floats(64)), sim.StatusParamNull},
		"y is required": {"a2", call(floats(64), nil), sim.StatusParamNull},
		"y must be float32 64, and is float32 63": {"a2", call(floats(64), floats(63)), sim.StatusTilingError},
		"Ascend310P3 is a 310P":                   {"310p", call(nil, nil), sim.StatusNoKernel},
		"Ascend310 has no Ascend C":               {"Ascend310", call(nil, nil), sim.StatusNoKernel},
	} {
		_, executor, err := scale(asAsked).GetWorkspaceSize(simtest.Device(t, c.chip), c.call)
		var refusal *sim.Refusal
		require.ErrorAs(t, err, &refusal, says)
		assert.Equal(t, c.status, refusal.Status, says)
		assert.Contains(t, refusal.Reason, says)
		assert.Nil(t, executor)
	}
}

func TestPhaseTwoNeedsItsWorkspaceAndRunsOnce(t *testing.T) {
	x, y := floats(64), floats(64)
	size, executor, err := scale(asAsked).GetWorkspaceSize(simtest.Device(t, "a2"), call(x, y))
	require.NoError(t, err)

	for _, short := range []*tensor.Tensor{nil, tensor.Must(tensor.New(tensor.Uint8, size-1))} {
		_, err = executor.Execute(t.Context(), short, sim.Options{})
		assert.ErrorContains(t, err, "needs 256 B")
	}
	assert.Equal(t, x.Floats(), y.Floats(), "nothing has been written")

	workspace := tensor.Must(tensor.New(tensor.Uint8, size))
	_, err = executor.Execute(t.Context(), workspace, sim.Options{})
	require.NoError(t, err)
	assert.Equal(t, 2*x.Floats()[5], y.Floats()[5])
	_, err = executor.Execute(t.Context(), workspace, sim.Options{})
	assert.ErrorContains(t, err, "has run already")
}

func TestJobsThatMakeNoSense(t *testing.T) {
	huge := tensor.Must(tensor.Placeholder(tensor.Float32, 1<<35))
	for says, job := range map[string]sim.Job{
		`no tensor "z"; it has x, y`:           {Omit: []string{"z"}},
		`no attribute "bye"; it has by`:        {Call: sim.Call{Attrs: map[string]any{"bye": 1}}},
		`by must be a number, not "true"`:      {Call: sim.Call{Attrs: map[string]any{"by": true}}},
		"buffers is 3; it must be 1 to 2":      {Call: sim.Call{Tune: map[string]int{"buffers": 3}}},
		"no values to compare":                 {Verify: true, Options: sim.Options{TimingOnly: true}},
		"has 68719476736 B of GM":              {Call: call(huge, nil)},
		"operator_test.go:32: Tiling of scale": {Call: call(floats(), nil)},
	} {
		_, err := scale(asAsked).Run(t.Context(), simtest.Device(t, "a2"), job)
		assert.ErrorContains(t, err, says)
	}
}

func TestVerifyNoticesWrongValues(t *testing.T) {
	for _, off := range []float64{0, 1.01} {
		wrong := scale(func(_ *Core, _ LocalTensor[float32], asked float64) float64 { return asked * off })
		report, err := wrong.Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Verify: true})
		require.NoError(t, err)
		assert.ErrorContains(t, report.Err(), "y against the reference")
		assert.Equal(t, 64, report.Comparisons[0].Result.Mismatches)
	}
}

func TestTimingOnlyFallsBackWhenGoLooksAtAValue(t *testing.T) {
	curious := scale(func(k *Core, x LocalTensor[float32], asked float64) float64 {
		k.Scalar(int(100 * math.Abs(x.GetValue(0).Float())))
		return asked
	})
	for _, warm := range []bool{false, true} {
		full := simtest.Run(t, curious, sim.Job{Options: sim.Options{WarmL2: warm}})[0]
		timed := simtest.Run(t, curious, sim.Job{Options: sim.Options{WarmL2: warm, TimingOnly: true}})[0]
		assert.Equal(t, full.Cycles, timed.Cycles)
		assert.Contains(t, strings.Join(timed.Notes, ""), "values were computed after all: operator_test.go")
		assert.False(t, timed.Tensors["y"].HasData())
	}

	plain := simtest.Run(t, scale(asAsked), sim.Job{Options: sim.Options{TimingOnly: true}})[0]
	assert.Empty(t, plain.Notes)
	assert.False(t, plain.Tensors["x"].HasData())
}

func TestReportsRepeatByteForByteAndReadBack(t *testing.T) {
	marshal := func(r *sim.Report) []byte {
		text, err := json.Marshal(r)
		require.NoError(t, err)
		return text
	}
	run := func(job sim.Job) []byte {
		report, err := scale(asAsked).Run(t.Context(), simtest.Device(t, "a2"), job)
		require.NoError(t, err)
		return marshal(report)
	}
	for _, job := range []sim.Job{{Verify: true}, {Omit: []string{"x"}}, {Call: sim.Call{Attrs: map[string]any{"by": math.Inf(1)}}, Verify: true}} {
		text := run(job)
		assert.Equal(t, text, run(job))
		assert.NotContains(t, string(text), ":null")
		dir, _ := os.Getwd()
		assert.NotContains(t, string(text), dir)

		back := &sim.Report{}
		require.NoError(t, json.Unmarshal(text, back))
		assert.JSONEq(t, string(text), string(marshal(back)))
	}
}

func TestCancelledJobGivesTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	endless := scale(func(k *Core, _ LocalTensor[float32], _ float64) float64 {
		for cancel(); ; {
			k.Scalar(1)
		}
	})
	_, err := endless.Run(ctx, simtest.Device(t, "a2"), sim.Job{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestOperatorsThatWouldPassWithoutDoingTheirJob(t *testing.T) {
	_, err := scale(asAsked).Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Call: call(floats(8), nil)})
	assert.ErrorContains(t, err, "a BlockDim of 0, so nothing would write y")

	lazy := scale(asAsked)
	lazy.Reference = func(*sim.Call) []sim.Expected { return nil }
	_, err = lazy.Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Verify: true})
	assert.ErrorContains(t, err, "leaves out y")

	x := floats(64)
	_, err = scale(asAsked).Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Call: call(x, x)})
	assert.ErrorContains(t, err, `"x" and "y" are the same memory`)
}

func TestExpectTakesTheOperatorsTolerance(t *testing.T) {
	x := floats(64)
	coarse := scale(func(_ *Core, _ LocalTensor[float32], asked float64) float64 { return asked * 1.001 })
	exact := coarse.Reference
	for tolerance, passes := range map[tensor.Tolerance]bool{{}: false, {Rtol: 0.01}: true} {
		coarse.Reference = func(c *sim.Call) []sim.Expected {
			return []sim.Expected{{Name: "y", Values: exact(c)[0].Values, Tolerance: tolerance}}
		}
		job := sim.Job{Call: call(x, nil), Expect: map[string]*tensor.Tensor{"y": x}}
		job.Attrs = map[string]any{"by": 1}
		report, err := coarse.Run(t.Context(), simtest.Device(t, "a2"), job)
		require.NoError(t, err)
		assert.Len(t, report.Comparisons, 1)
		assert.Equal(t, passes, report.Err() == nil)
	}
}

func TestAMisspeltNameInTilingIsAnErrorWithItsLine(t *testing.T) {
	for says, read := range map[string]func(*sim.TilingContext){
		`scale has no tuning "buffer"; it has buffers`:                        func(c *sim.TilingContext) { c.Tuning("buffer", 1) },
		`the attribute "factor" is not among \["by"\]`:                        func(c *sim.TilingContext) { c.Float("factor") },
		`the attribute "by" is read as int, but its Default makes it float64`: func(c *sim.TilingContext) { c.Int("by") },
	} {
		op := scale(asAsked)
		op.Tiling = func(c *sim.TilingContext) (sim.Plan, error) {
			read(c)
			return sim.Plan{}, nil
		}
		_, _, err := op.GetWorkspaceSize(simtest.Device(t, "a2"), call(floats(64), floats(64)))
		require.Error(t, err)
		assert.Regexp(t, `^operator_test.go:\d+: `+says+`$`, err.Error())
	}
}

func TestATuningThatIsNeverReadGetsANote(t *testing.T) {
	op := scale(asAsked)
	op.Tunings = append(op.Tunings, sim.Tuning{Name: "tile", Max: 64})
	report, err := op.Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Call: sim.Call{Tune: map[string]int{"tile": 8, "buffers": 2}}})
	require.NoError(t, err)
	assert.Equal(t, []string{"the tuning tile has no effect: Tiling did not ask for it"}, report.Notes)
}

func TestAToleranceKeepsTheDefaultOfAFieldLeftOut(t *testing.T) {
	op := scale(asAsked)
	reference := op.Reference
	op.Reference = func(c *sim.Call) []sim.Expected {
		expected := reference(c)
		expected[0].Tolerance.Atol = 1e-3
		return expected
	}
	report, err := op.Run(t.Context(), simtest.Device(t, "a2"), sim.Job{Verify: true})
	require.NoError(t, err)
	assert.Equal(t, tensor.Tolerance{Rtol: 2e-5, Atol: 1e-3}, report.Comparisons[0].Result.Tolerance)
}
