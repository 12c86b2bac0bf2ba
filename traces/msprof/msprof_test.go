package msprof

import (
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/traces"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func TestInsightDialect(t *testing.T) {
	var executed tracetest.Events
	r, err := traces.NewRecorder(traces.RecordOptions{})
	require.NoError(t, err)
	tracetest.Timed(t, "910B3", tracetest.ProductThenExp(sim.MixedKernel, 1), r, &executed)
	text, events := tracetest.ReadTrace[string](t, func(w io.Writer) error { return WriteInsight(w, r) })
	assert.Contains(t, text[:strings.Index(text, "[")], `"profilingType":"op"`)

	phases, seen := map[string]int{}, map[string]bool{}
	for _, e := range events {
		phases[e.Ph]++
		detail, _ := e.Args["detail"].(string)
		seen[e.Pid+" "+e.Tid+" "+e.Name], seen[e.Cat], seen[detail] = true, true, true
	}
	assert.Equal(t, len(executed), phases["X"]+phases["B"])
	assert.Equal(t, phases["B"], phases["E"])
	assert.Equal(t, []int{tracetest.CountWaits(executed), tracetest.CountWaits(executed)}, []int{phases["s"], phases["t"]})
	for _, want := range []string{"core2.cubecore0 CUBE Mmad", "core2.veccore1 VECTOR Exp", "core0.veccore0 MTE2 SET_FLAG",
		"MTE2ToVECTOR", "PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,"} {
		assert.True(t, seen[want], want)
	}
}

func readTable(t *testing.T, write func(io.Writer) error) (header string, rows []map[string]string) {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, write(&b))
	records, err := csv.NewReader(&b).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, value := range record {
			row[records[0][i]] = value
		}
		rows = append(rows, row)
	}
	return strings.Join(records[0], ","), rows
}

func TestMsprofTablesOfAMixedKernel(t *testing.T) {
	c, result := simtest.Device(t, "910B3").Chip(), tracetest.Timed(t, "910B3", tracetest.ProductThenExp(sim.MixedKernel, 1))
	_, info := readTable(t, func(w io.Writer) error { return WriteOpBasicInfo(w, "=1+1, \"x\"", c, result) })
	assert.Equal(t, []map[string]string{{"Op Name": "'=1+1, \"x\"", "Op Type": "mix", "Block Dim": "3", "Mix Block Dim": "6",
		"Task Duration(us)": strconv.FormatFloat(result.DurationUs, 'f', 6, 64), "Device Id": "0", "Pid": "NA",
		"Current Freq": "1800", "Rated Freq": "1800"}}, info)

	_, rows := readTable(t, func(w io.Writer) error { return WritePipeUtilization(w, c, result) })
	require.Len(t, rows, 9)
	cube, vector := rows[3], rows[5]
	assert.Len(t, cube, 48)
	assert.Equal(t, []string{"1", "cube0", "NA"}, []string{cube["block_id"], cube["sub_block_id"], cube["aiv_time(us)"]})
	assert.Equal(t, []string{"1", "vector1", "NA", "NA"},
		[]string{vector["block_id"], vector["sub_block_id"], vector["aic_cube_ratio"], vector["aiv_icache_miss_rate"]})
	busyUs, err := strconv.ParseFloat(vector["aiv_vec_time(us)"], 64)
	require.NoError(t, err)
	// One Exp of 128 repeats, at 4 cycles each.
	assert.InDelta(t, (128*4+c.Timing.VecSlowStartupCycles)/1800, busyUs, 1e-6)
}

func TestMsprofTablesOf310P(t *testing.T) {
	c, result := simtest.Device(t, "310P3").Chip(), tracetest.Timed(t, "310P3", tracetest.ExpTiles{Blocks: 2, Tiles: 2, Buffers: 2}.Kernel())
	header, _ := readTable(t, func(w io.Writer) error { return WriteOpBasicInfo(w, "exp", c, result) })
	assert.Equal(t, "Op Name,Op Type,Task Duration(us),Block Dim,Device Id,Pid,Current Freq,Rated Freq", header)
	header, rows := readTable(t, func(w io.Writer) error { return WritePipeUtilization(w, c, result) })
	assert.Equal(t, "aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,aic_scalar_time(us),aic_scalar_ratio,"+
		"aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,aic_mte3_time(us),aic_mte3_ratio,"+
		"aic_icache_miss_rate,aic_vec_time(us),aic_vec_ratio", header)
	assert.Len(t, rows, 2)
}

func TestMsprofTakesNoLaunchAndReportsAFailedWrite(t *testing.T) {
	r, err := traces.NewRecorder(traces.RecordOptions{})
	require.NoError(t, err)
	tracetest.CheckWriter(t, func(w io.Writer) error { return WriteInsight(w, r) })
	tracetest.CheckWriter(t, func(w io.Writer) error { return WriteOpBasicInfo(w, "op", chip.Default(), &sim.Result{}) })
	tracetest.CheckWriter(t, func(w io.Writer) error { return WritePipeUtilization(w, chip.Default(), &sim.Result{}) })
}
