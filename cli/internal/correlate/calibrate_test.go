package correlate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
)

// measuredOn compares the stock 310P with the times of a chip that differs from it, for eight adds and some matmuls.
func measuredOn(t *testing.T, figures map[string]string, matmuls int, disturb func(i int, us float64) float64) *Result {
	t.Helper()
	var rows []string
	for i := range 8 {
		rows = append(rows, fmt.Sprintf("Add|%%f|'%d,64;%[1]d,64'|FLOAT;FLOAT", 1<<(i*3/2)))
	}
	for i := range matmuls {
		rows = append(rows, fmt.Sprintf("MatMul|%%f|'16,%d;%[1]d,48'|FLOAT16;FLOAT16|'16,48'", 64<<i))
	}
	o := defaults()
	o.L2 = Cold
	stock, err := chip.Lookup("310P3")
	require.NoError(t, err)
	o.Chip, err = stock.With(figures)
	require.NoError(t, err)
	for i, row := range compare(t, strings.ReplaceAll(profile(rows...), "%f", "1"), o).Rows {
		rows[i] = fmt.Sprintf(rows[i], disturb(i, row.PredictedUs))
	}
	o.Chip = stock
	return compare(t, profile(rows...), o)
}

func asItIs(_ int, us float64) float64 { return us }

func calibrated(t *testing.T, r *Result) *Calibration {
	t.Helper()
	c, err := r.Calibrate(t.Context(), FitOptions{Profile: "p.csv"})
	require.NoError(t, err)
	return c
}

var slowDRAM = map[string]string{"dram_budget_gbps": "25"}

func TestAProfileCalibratesAChip(t *testing.T) {
	c := calibrated(t, measuredOn(t, slowDRAM, 4, asItIs))
	assert.Equal(t, "dram_budget_gbps", c.Chip.Fit().Moved)
	assert.InEpsilon(t, 25, c.Chip.Timing.DRAMBudgetGBps, 0.05)
	assert.Greater(t, c.Before.MeanPercent, 15.0)
	assert.Less(t, c.HeldOut.MeanPercent, 3.0)
	assert.Empty(t, c.Shortfalls)
	assert.True(t, c.Chip.Calibrated)
}

func TestWhatDoesNotCalibrate(t *testing.T) {
	c := calibrated(t, measuredOn(t, slowDRAM, 0, asItIs))
	assert.False(t, c.Chip.Calibrated)
	assert.Equal(t, []string{"it takes 12 different calls, and there are 8", "it takes 2 different calls that use the cube"},
		c.Shortfalls)

	scattered := measuredOn(t, nil, 4, func(i int, us float64) float64 { return us * []float64{0.6, 1.7}[i%2] })
	scattered.Warnings = []string{"the clock differs"}
	c = calibrated(t, scattered)
	assert.False(t, c.Chip.Calibrated)
	assert.Equal(t, []string{"the profile contradicts the chip", "the median error is over 10%", "the 90th percentile is over 33%"},
		c.Shortfalls)
}

func TestAFitThatHelpsNoHeldOutCallIsRejected(t *testing.T) {
	// Only two calls differ, so a figure that they move loses its second witness whenever one of them is held out.
	r := measuredOn(t, nil, 2, func(i int, us float64) float64 { return us * float64(1+i/8) })
	c := calibrated(t, r)
	assert.NotEmpty(t, c.moved())
	assert.True(t, c.Rejected)
	assert.Equal(t, r.on.Timing, c.Chip.Timing)
	assert.Empty(t, c.Chip.Fit().Moved)
}

func TestEqualCallsCountOnceByTheirMedian(t *testing.T) {
	const row = "Add|%d|'64;64'|FLOAT;FLOAT"
	specimens := compare(t, profile(fmt.Sprintf(row, 90), fmt.Sprintf(row, 2), fmt.Sprintf(row, 3)), defaults()).specimens()
	require.Len(t, specimens, 1)
	assert.Equal(t, []any{[]int{2, 3, 4}, 3.0}, []any{specimens[0].lines, specimens[0].medianUs})
}

func TestALargeProfileIsThinnedEvenly(t *testing.T) {
	var specimens []specimen
	for _, n := range []int{100, 2, 50} {
		p := &prediction{call: &call{op: new(sim.Operator)}}
		for range n {
			specimens = append(specimens, specimen{prediction: p, lines: []int{len(specimens)}})
		}
	}
	var kept []int
	for _, s := range spread(specimens, 6) {
		kept = append(kept, s.lines...)
	}
	slices.Sort(kept)
	assert.Equal(t, []int{25, 75, 100, 101, 114, 139}, kept)
	assert.Len(t, spread(specimens, 200), len(specimens))
}

func TestCancellingAFit(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := measuredOn(t, nil, 0, asItIs).Calibrate(ctx, FitOptions{Progress: func(int) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}
