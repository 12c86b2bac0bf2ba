package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/add"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// sum is the step z = x + y, through L2.
func sum(x, y, z string) sim.Step {
	return sim.Step{Name: z, Op: add.Operator(), Tensors: map[string]string{"x": x, "y": y, "z": z}, Tune: map[string]int{"bypass-l2": 0}}
}

func sequenceOf(t *testing.T, elements int, steps ...sim.Step) *sim.Operator {
	t.Helper()
	s := sim.Sequence{Name: "sums", Steps: steps}
	for _, name := range []string{"a", "b", "c", "d"} {
		s.Inputs = append(s.Inputs, sim.SequenceInput{Name: name, Shape: tensor.Shape{elements}})
	}
	op, err := s.Operator()
	require.NoError(t, err)
	return op
}

func listed(values ...float64) *tensor.Tensor {
	return tensor.Must(tensor.FromFloats(tensor.Float32, values))
}

func TestCallsShareTheirTensors(t *testing.T) {
	op := sequenceOf(t, 3, sum("a", "b", "ab"), sum("ab", "a", "aba"))
	job := sim.Job{Verify: true, Expect: map[string]*tensor.Tensor{"aba": listed(12, 24, 36)}}
	job.Tensors = map[string]*tensor.Tensor{"a": listed(1, 2, 3), "b": listed(10, 20, 30)}
	report := simtest.Run(t, op, job, "910B3")[0]
	assert.Equal(t, []float64{12, 24, 36}, report.Tensors["aba"].Floats())
	assert.Len(t, report.Comparisons, 3)
	assert.InDelta(t, report.Launches[0].DurationUs+report.Launches[1].DurationUs, report.DurationUs, 1e-4)

	// A generated tensor is the same for every call that reads it.
	made := simtest.Run(t, op, sim.Job{DType: tensor.Float32}, "910B3")[0].Tensors
	for i, a := range made["a"].Floats() {
		assert.InDelta(t, 2*a+made["b"].Floats()[i], made["aba"].Floats()[i], 1e-6)
	}
}

func TestCallsShareL2(t *testing.T) {
	const bytes = 8 << 20
	op := sequenceOf(t, bytes/2, sum("a", "b", "ab"), sum("c", "ab", "abc"), sum("a", "abc", "again"))
	hits := func(report *sim.Report) (all []int64) {
		for _, launch := range report.Launches {
			all = append(all, launch.Traffic.L2HitBytes)
		}
		return all
	}
	cold := timed(t, op, sim.Job{})
	assert.Equal(t, []int64{0, bytes, 2 * bytes}, hits(cold))
	assert.Equal(t, []int64{2 * bytes, 2 * bytes, 2 * bytes}, hits(timed(t, op, sim.Job{Options: sim.Options{WarmL2: true}})))
	twice := sequenceOf(t, bytes/2, sum("a", "b", "ab"), sum("ab", "ab", "twice"))
	assert.Equal(t, []int64{0, 2 * bytes}, hits(timed(t, twice, sim.Job{})))
	assert.Equal(t, cold.Cycles, simtest.Run(t, op, sim.Job{}, "910B3")[0].Cycles, "with values")
}

func TestALaterCallPaysForTheDirtyLinesOfAnEarlierOne(t *testing.T) {
	const bytes = 64 << 20 // so that one call fills L2
	report := timed(t, sequenceOf(t, bytes/2, sum("a", "b", "ab"), sum("c", "d", "cd")), sim.Job{})
	first, second := report.Launches[0], report.Launches[1]
	assert.EqualValues(t, 2*bytes, first.Traffic.DRAMBytes)
	assert.InEpsilon(t, 3*bytes, second.Traffic.DRAMBytes, 0.01)
	assert.Greater(t, second.DurationUs, 1.3*first.DurationUs)
}

func TestACallThatGoesByComputedValuesGetsThem(t *testing.T) {
	// No element of a + a is large, as made-up ones would be.
	op, err := sim.Sequence{
		Inputs: []sim.SequenceInput{
			{Name: "a", Shape: tensor.Shape{256, 16}, Low: -0.01, High: 0.01},
		},
		Steps: []sim.Step{sum("a", "a", "table"), {Op: branching(), Tensors: map[string]string{"x": "table"}}},
	}.Operator()
	require.NoError(t, err)
	report := timed(t, op, sim.Job{})
	assert.Equal(t, simtest.Run(t, op, sim.Job{}, "910B3")[0].Cycles, report.Cycles)
	assert.Contains(t, report.Notes[0], "values were computed after all")
}

// branching takes long if any of x's first elements is large.
func branching() *sim.Operator {
	return &sim.Operator{Name: "branching", Inputs: []sim.Input{{Name: "x"}}, Tiling: func(*sim.TilingContext) (sim.Plan, error) {
		return sim.Plan{Kernel: sim.Kernel{BlockDim: 1, Main: func(k *Core) {
			for i := range 32 {
				if Global[Half](k, "x").GetValue(i).Float() > 0.5 {
					k.Scalar(1000)
				}
			}
		}}}, nil
	}}
}

func TestASequenceEndsAtItsFirstRefusal(t *testing.T) {
	second := sum("ab", "c", "abc")
	second.Shapes = map[string]tensor.Shape{"x": {2, 8}}
	report, err := sequenceOf(t, 16, sum("a", "b", "ab"), second, sum("a", "abc", "never")).Run(t.Context(), simtest.Device(t, "a2"), sim.Job{})
	require.NoError(t, err)
	assert.Len(t, report.Launches, 2)
	assert.False(t, report.Completed)
	assert.ErrorContains(t, report.Err(), "call abc: ")
}

func TestSequencesThatMakeNoSense(t *testing.T) {
	inputs := []sim.SequenceInput{{Name: "a"}}
	with := func(change func(*sim.Step)) []sim.Step {
		step := sum("a", "a", "z")
		change(&step)
		return []sim.Step{step}
	}
	for says, steps := range map[string][]sim.Step{
		"needs a call":                 nil,
		"needs an operator":            {{}},
		`two calls are named "z"`:      slices.Repeat([]sim.Step{sum("a", "a", "z")}, 2),
		`"b" is no input`:              {sum("a", "b", "z")},
		`needs a new name, not "a"`:    {sum("a", "a", "a")},
		"input y is given no tensor":   with(func(s *sim.Step) { delete(s.Tensors, "y") }),
		`has no tensor "w"`:            with(func(s *sim.Step) { s.Tensors["w"] = "a" }),
		`has no tuning "tiles"`:        with(func(s *sim.Step) { s.Tune["tiles"] = 1 }),
		"z cannot take another shape":  with(func(s *sim.Step) { s.Shapes = map[string]tensor.Shape{"z": {1}} }),
		"x is given, and also omitted": with(func(s *sim.Step) { s.Omit = []string{"x"} }),
		"so give the type to that":     with(func(s *sim.Step) { s.DTypes = map[string]tensor.DType{"x": tensor.Float32} }),
		"a name cannot have a dot":     with(func(s *sim.Step) { s.Name = "a.b" }),
	} {
		_, err := sim.Sequence{Inputs: inputs, Steps: steps}.Operator()
		assert.ErrorContains(t, err, says)
	}
}
