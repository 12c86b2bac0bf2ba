package fit

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
)

// toyTimes is a launch and the slower of two transfers, for 24 sizes. The rows show only the sum of launch_ns and a
// tenth of write_ns, and the last row alone shows flag_cycles.
func toyTimes(c *chip.Chip) []float64 {
	var times []float64
	for i := range 24 {
		bytes := math.Ldexp(1000, i*2/3)
		fromDRAM := float64(i%2) * bytes / c.Timing.DRAMBudgetGBps
		times = append(times, c.Timing.LaunchNs+c.Timing.WriteNs/10+max(fromDRAM, bytes/40/c.Timing.L2BudgetBpc))
	}
	times[23] += 2000 * c.Timing.FlagCycles
	return times
}

func with(t *testing.T, c *chip.Chip, figures map[string]string) *chip.Chip {
	t.Helper()
	c, err := c.With(figures)
	require.NoError(t, err)
	return c
}

// toyProblem has the times of a chip that differs from the start by these figures.
func toyProblem(t *testing.T, truth map[string]string) Problem {
	t.Helper()
	start := with(t, chip.Default(), map[string]string{
		"launch_ns": "600", "write_ns": "1200", "dram_budget_gbps": "1400", "l2_budget_bpc": "100", "flag_cycles": "7"})
	p := Problem{
		Chip:    start,
		Keys:    []string{"launch_ns", "write_ns", "dram_budget_gbps", "l2_budget_bpc", "flag_cycles", "read_hit_ns"},
		Predict: func(c *chip.Chip) ([]float64, error) { return toyTimes(c), nil },
	}
	for i, time := range toyTimes(with(t, start, truth)) {
		p.Rows = append(p.Rows, Row{time, strconv.Itoa(i % 3)})
	}
	return p
}

func solved(t *testing.T, p Problem) (*Result, map[string]Figure) {
	t.Helper()
	f, err := New(p)
	require.NoError(t, err)
	r, err := f.Solve()
	require.NoError(t, err)
	byKey := map[string]Figure{}
	for _, figure := range r.Figures {
		byKey[figure.Key] = figure
	}
	return r, byKey
}

func heldOut(t *testing.T, p Problem) []float64 {
	t.Helper()
	f, err := New(p)
	require.NoError(t, err)
	times, err := f.HeldOut()
	require.NoError(t, err)
	return times
}

var slowerChip = map[string]string{"launch_ns": "2000", "dram_budget_gbps": "350"}

func TestFindsTheFiguresThatDifferAndJudgesTheRest(t *testing.T) {
	p, predictions := toyProblem(t, slowerChip), 0
	p.Witnesses = 2
	p.Predict = func(c *chip.Chip) ([]float64, error) { predictions++; return toyTimes(c), nil }
	r, figures := solved(t, p)
	assert.Less(t, predictions, 4*len(p.Keys))
	assert.InEpsilon(t, 2000, r.Chip.Timing.LaunchNs, 0.02)
	assert.InEpsilon(t, 350, r.Chip.Timing.DRAMBudgetGBps, 0.02)
	assert.Equal(t, toyTimes(p.Chip), r.Before)
	assert.Equal(t, toyTimes(r.Chip), r.After)
	for key, verdict := range map[string]Verdict{"launch_ns": Moved, "dram_budget_gbps": Moved, "write_ns": Tied,
		"l2_budget_bpc": Confirmed, "flag_cycles": Weak, "read_hit_ns": Unfelt} {
		assert.Equal(t, verdict, figures[key].Verdict, key)
		assert.Equal(t, verdict == Moved, figures[key].From != figures[key].To, key)
	}
	assert.Equal(t, "launch_ns", figures["write_ns"].TiedTo)
	again, _ := solved(t, p)
	assert.Equal(t, r, again)
}

func TestNoiseAndStrayRowsMoveNothing(t *testing.T) {
	p, random := toyProblem(t, nil), rand.New(rand.NewPCG(1, 2))
	for i := range p.Rows {
		p.Rows[i].Measured *= 1 + 0.02*random.NormFloat64()
	}
	p.Rows[4].Measured *= 3
	p.Rows[19].Measured *= 2
	r, _ := solved(t, p)
	assert.Equal(t, r.Before, r.After)
}

func TestAFigureThatOnlyShowsAfterAMoveIsFound(t *testing.T) {
	p := toyProblem(t, nil)
	// The second limit hides behind the first, until that has been raised.
	times := func(c *chip.Chip) (times []float64) {
		for i := range p.Rows {
			times = append(times, max(1400/c.Timing.DRAMBudgetGBps, float64(i%2)*50/c.Timing.L2BudgetBpc))
		}
		return times
	}
	p.Predict = func(c *chip.Chip) ([]float64, error) { return times(c), nil }
	for i, time := range times(with(t, p.Chip, map[string]string{"dram_budget_gbps": "4200", "l2_budget_bpc": "80"})) {
		p.Rows[i].Measured = time
	}
	r, _ := solved(t, p)
	assert.InEpsilon(t, 4200, r.Chip.Timing.DRAMBudgetGBps, 0.03)
	assert.InEpsilon(t, 80, r.Chip.Timing.L2BudgetBpc, 0.03)
}

func TestOneRowMovesAFigureOnlyIfOneWitnessIsEnough(t *testing.T) {
	p := toyProblem(t, map[string]string{"flag_cycles": "21"})
	_, figures := solved(t, p)
	assert.InEpsilon(t, 21, figures["flag_cycles"].To, 0.03)
	p.Witnesses = 2
	_, figures = solved(t, p)
	assert.Equal(t, Weak, figures["flag_cycles"].Verdict)
}

func TestHeldOutRowsDoNotReachTheirFit(t *testing.T) {
	p := toyProblem(t, slowerChip)
	times := heldOut(t, p)
	for i, row := range p.Rows {
		assert.InEpsilon(t, row.Measured, times[i], 0.03, "row %d", i)
		if row.Group == "1" {
			p.Rows[i].Measured *= 1.5
		}
	}
	changed := heldOut(t, p)
	assert.NotEqual(t, times, changed)
	for i, row := range p.Rows {
		if row.Group == "1" {
			assert.InDelta(t, times[i], changed[i], 0, "row %d", i)
		}
	}
}

func TestKeysAreTheTimingThatIsNotKnown(t *testing.T) {
	keys := Keys(with(t, chip.Default(), map[string]string{"launch_ns": "1"}))
	assert.Contains(t, keys, "dram_budget_gbps")
	for _, key := range []string{"launch_ns", "freq_mhz", "gm_gbps", "l1_to_l0a_bpc"} {
		assert.NotContains(t, keys, key)
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	predicts := func(times []float64, err error) func(*Problem) {
		return func(p *Problem) { p.Predict = func(*chip.Chip) ([]float64, error) { return times, err } }
	}
	for message, spoil := range map[string]func(*Problem){
		"no row":                       func(p *Problem) { p.Rows = nil },
		"row 2 has the measured time":  func(p *Problem) { p.Rows[2].Measured = 0 },
		"of one group":                 func(p *Problem) { p.Rows = p.Rows[:1] },
		`no figure "speed"`:            func(p *Problem) { p.Keys = []string{"speed"} },
		"given twice":                  func(p *Problem) { p.Keys = append(p.Keys, p.Keys[0]) },
		"only a number above 0":        func(p *Problem) { p.Keys = []string{"bf16"} },
		"it failed":                    predicts(nil, errors.New("it failed")),
		"1 times were predicted":       predicts([]float64{1}, nil),
		"row 0 has the predicted time": predicts(make([]float64, 24), nil),
	} {
		p := toyProblem(t, nil)
		spoil(&p)
		f, err := New(p)
		if err == nil {
			_, err = f.HeldOut()
		}
		assert.ErrorContains(t, err, message)
	}
}

func TestMoveAllFollowsAChangeThatCouldBeChance(t *testing.T) {
	p := toyProblem(t, map[string]string{"flag_cycles": "7.5"})
	_, figures := solved(t, p)
	assert.NotEqual(t, Moved, figures["flag_cycles"].Verdict)

	p.MoveAll = true
	_, figures = solved(t, p)
	assert.InDelta(t, 7.5, figures["flag_cycles"].To, 0.1)
	assert.Equal(t, Unfelt, figures["read_hit_ns"].Verdict)
}
