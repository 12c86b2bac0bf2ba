package traces

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

// A readEvent is a trace's record, with the type of ids that its dialect must have.
type readEvent[ID int | string] struct {
	Ph, Name, Cat string
	Pid, Tid      ID
	Ts, Dur       float64
	ID            int
	Args          map[string]any
}

func (e readEvent[ID]) nanoseconds() (from, to int) {
	from = int(math.Round(e.Ts * 1000))
	return from, from + int(math.Round(e.Dur*1000))
}

func readTrace[ID int | string](t *testing.T, r *Recorder, write func(io.Writer, *Recorder) error) (string, []readEvent[ID]) {
	t.Helper()
	var b bytes.Buffer
	require.NoError(t, write(&b, r))
	var trace struct{ TraceEvents []readEvent[ID] }
	require.NoError(t, json.Unmarshal(b.Bytes(), &trace))
	return b.String(), trace.TraceEvents
}

func countWaits(events allEvents) (n int) {
	for _, e := range events {
		if e.Instr.Op == isa.WaitFlag || e.Instr.Op == isa.CrossCoreWaitFlag {
			n++
		}
	}
	return n
}

func TestPerfettoSlicesNestAndArrowsJoinSetsToWaits(t *testing.T) {
	for _, k := range kernelsOfEachKind() {
		t.Run(k.name, func(t *testing.T) {
			var executed allEvents
			r := recorderOf(t, RecordOptions{})
			result := timed(t, k.chip, k.Kernel, r, &executed)
			_, events := readTrace[int](t, r, WritePerfetto)

			open := map[int][]int{} // the ends of each lane's enclosing slices
			ends := map[string]map[int]int{"s": {}, "f": {}}
			var bar readEvent[int]
			instructions := 0
			for _, e := range events {
				from, to := e.nanoseconds()
				switch e.Ph {
				case "X":
					stack := open[e.Tid]
					for len(stack) > 0 && stack[len(stack)-1] <= from {
						stack = stack[:len(stack)-1]
					}
					require.True(t, len(stack) == 0 || to <= stack[len(stack)-1], "%+v overlaps its neighbour", e)
					require.LessOrEqual(t, float64(to)/1000, result.DurationUs)
					if open[e.Tid], bar = append(stack, to), e; e.Cat != "issue" && e.Cat != "latency" {
						require.Regexp(t, `^kernels_test.go:\d+$|^$`, e.Args["at"])
						instructions++
					}
				case "s", "f":
					barFrom, barTo := bar.nanoseconds()
					require.True(t, e.Tid == bar.Tid && barFrom <= from && from < barTo)
					require.Equal(t, map[string]string{"s": "set", "f": "wait"}[e.Ph], bar.Cat)
					ends[e.Ph][e.ID] = from
				}
			}
			assert.Equal(t, len(executed), instructions)
			assert.Len(t, ends["s"], countWaits(executed))
			for id, from := range ends["s"] {
				require.GreaterOrEqual(t, ends["f"][id], from)
			}
		})
	}
}

func TestInsightDialect(t *testing.T) {
	var executed allEvents
	r := recorderOf(t, RecordOptions{})
	timed(t, "910B3", productThenExp(sim.MixedKernel, 1), r, &executed)
	text, events := readTrace[string](t, r, WriteInsight)
	assert.Contains(t, text[:strings.Index(text, "[")], `"profilingType":"op"`)

	phases, seen := map[string]int{}, map[string]bool{}
	for _, e := range events {
		phases[e.Ph]++
		detail, _ := e.Args["detail"].(string)
		seen[e.Pid+" "+e.Tid+" "+e.Name], seen[e.Cat], seen[detail] = true, true, true
	}
	assert.Equal(t, len(executed), phases["X"]+phases["B"])
	assert.Equal(t, phases["B"], phases["E"])
	assert.Equal(t, []int{countWaits(executed), countWaits(executed)}, []int{phases["s"], phases["t"]})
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
	c, result := simtest.Device(t, "910B3").Chip(), timed(t, "910B3", productThenExp(sim.MixedKernel, 1))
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
	c, result := simtest.Device(t, "310P3").Chip(), timed(t, "310P3", expTiles{blocks: 2, tiles: 2, buffers: 2}.kernel())
	header, _ := readTable(t, func(w io.Writer) error { return WriteOpBasicInfo(w, "exp", c, result) })
	assert.Equal(t, "Op Name,Op Type,Task Duration(us),Block Dim,Device Id,Pid,Current Freq,Rated Freq", header)
	header, rows := readTable(t, func(w io.Writer) error { return WritePipeUtilization(w, c, result) })
	assert.Equal(t, "aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,aic_scalar_time(us),aic_scalar_ratio,"+
		"aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,aic_mte3_time(us),aic_mte3_ratio,"+
		"aic_icache_miss_rate,aic_vec_time(us),aic_vec_ratio", header)
	assert.Len(t, rows, 2)
}

func TestProfileAgreesWithTheResult(t *testing.T) {
	p := NewProfiler()
	result := timed(t, "910B3", expTiles{blocks: 3, tiles: 20, buffers: 2}.kernel(), p)
	var b bytes.Buffer
	require.NoError(t, WritePprof(&b, p))
	read, err := profile.Parse(&b)
	require.NoError(t, err)

	busy, calls := map[string]int64{}, map[string]int64{}
	for _, s := range read.Sample {
		pipe, leaf := s.Label["pipe"][0], s.Location[0].Line[0].Function.Name
		assert.Equal(t, "pipe "+pipe, s.Location[len(s.Location)-1].Line[0].Function.Name)
		busy[pipe] += s.Value[0]
		calls[pipe+" "+leaf[strings.LastIndex(leaf, "/")+1:]] += s.Value[2]
	}
	assert.EqualValues(t, 3*20, calls["MTE2 ascendc.DataCopy[...]"])
	for _, pipe := range []isa.Pipe{isa.V, isa.MTE2, isa.MTE3} {
		assert.InDelta(t, 3*1800*result.Pipes[sim.PipeKey(pipe)].BusyUs, busy[pipe.String()], 2, pipe)
	}

	var onV float64
	for _, line := range p.lines() {
		onV += line.busy[isa.V].Cycles()
	}
	assert.InDelta(t, busy["V"], onV, 2)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWritersTakeNoLaunchAndReportAFailedWrite(t *testing.T) {
	r, p := recorderOf(t, RecordOptions{}), NewProfiler()
	for name, write := range map[string]func(io.Writer) error{
		"perfetto": func(w io.Writer) error { return WritePerfetto(w, r) },
		"insight":  func(w io.Writer) error { return WriteInsight(w, r) },
		"pprof":    func(w io.Writer) error { return WritePprof(w, p) },
		"info":     func(w io.Writer) error { return WriteOpBasicInfo(w, "op", chip.Default(), &sim.Result{}) },
		"pipes":    func(w io.Writer) error { return WritePipeUtilization(w, chip.Default(), &sim.Result{}) },
	} {
		assert.NoError(t, write(io.Discard), name)
		assert.ErrorIs(t, write(fullDisk{}), io.ErrShortWrite, name)
	}
}
