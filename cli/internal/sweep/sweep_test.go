package sweep

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func point(number int, us float64, ubBytes int) Point {
	result := sim.Result{DurationUs: us, Memory: map[string]memory.Usage{"ub": {PeakBytes: ubBytes}}}
	return Point{&sim.Report{Schema: sim.Schema, Result: result}, Place{Format: Format, ID: "id", Number: number, Of: 100}}
}

func TestTiesAndFailures(t *testing.T) {
	points := []Point{point(1, 1, 1), point(2, 103.1, 1), point(3, 103, 9), point(4, 100, 9), point(5, 100, 8)}
	points[0].Failure = "overflow"
	rank(points)
	var got [][3]any
	for _, p := range points {
		got = append(got, [3]any{p.Number, p.Rank, p.Tie})
	}
	assert.Equal(t, [][3]any{{5, 1, true}, {4, 2, true}, {3, 3, true}, {2, 4, false}, {1, 0, false}}, got)
}

func TestFrontIsWhatNothingBeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var points []Point
		for n := range 1 + random.IntN(12) {
			points = append(points, point(n, float64(random.IntN(5)), random.IntN(5)))
		}
		rank(points)
		for _, p := range points {
			beaten := slices.ContainsFunc(points, func(q Point) bool {
				return q.DurationUs <= p.DurationUs && q.UBBytes() <= p.UBBytes() && (q.DurationUs < p.DurationUs || q.UBBytes() < p.UBBytes())
			})
			require.Equal(t, !beaten, p.Front)
		}
	}
}

func TestACubeKernelsFrontIsOnTheMemoryThatLimitsIt(t *testing.T) {
	points := []Point{point(1, 1, 0), point(2, 2, 0), point(3, 3, 0)}
	for i, l1 := range []int{90, 95, 40} {
		points[i].Memory["l1"] = memory.Usage{PeakBytes: l1, CapacityBytes: 100}
		points[i].Memory["l0a"] = memory.Usage{PeakBytes: 3 - i, CapacityBytes: 10}
		points[i].Memory["l0c"] = memory.Usage{PeakBytes: 10, CapacityBytes: 10} // no design spares any
	}
	rank(points)
	assert.Equal(t, "l1", points[0].Limiting)
	assert.Equal(t, []bool{true, false, true}, []bool{points[0].Front, points[1].Front, points[2].Front})
}

func TestGridHasEachCombinationOnce(t *testing.T) {
	g := Grid{Calls: []Call{{}}, Chips: []*chip.Chip{chip.Default()}, Cores: []int{1, 2},
		Tune: map[string][]int{"tile": {3, 4, 5}, "buffers": {6}}}
	var got [][3]int
	for i := range int(count(g.axes())) {
		d := designAt(g.axes(), i)
		got = append(got, [3]int{d.cores, d.tune["tile"], d.tune["buffers"]})
	}
	assert.Equal(t, [][3]int{{1, 3, 6}, {1, 4, 6}, {1, 5, 6}, {2, 3, 6}, {2, 4, 6}, {2, 5, 6}}, got)
	assert.Equal(t, []Choice{{"cores", "2"}, {"tile", "4"}}, designAt(g.axes(), 4).choices)
}

func TestTooManyPointsAreRefused(t *testing.T) {
	g := Grid{Calls: []Call{{}}, Chips: []*chip.Chip{chip.Default()}, Cores: make([]int, MaxPoints)}
	require.NoError(t, g.check())
	many := make([]int, 1<<16) // four of them overflow an int to zero
	g.Tune = map[string][]int{"a": many, "b": many, "c": many, "d": many}
	assert.ErrorContains(t, g.check(), "the most is 100000")
}

func TestCheckpointSurvivesATornLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	add := func(number int) (earlier []int) {
		c, err := OpenCheckpoint(path, "id", "build")
		require.NoError(t, err)
		require.NoError(t, c.Add(point(number, 1, 1)))
		require.NoError(t, c.Close())
		for _, p := range c.Done {
			earlier = append(earlier, p.Number)
		}
		return earlier
	}
	assert.Empty(t, add(1))
	assert.Equal(t, []int{1}, add(2))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(path, info.Size()-10))
	assert.Equal(t, []int{1}, add(3))
	assert.Equal(t, []int{1, 3}, add(4))
}

func TestOtherFilesAreNoCheckpoint(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.jsonl")
	for text, words := range map[string]string{
		"my notes":                 "not a sweep's checkpoint",
		`{"schema": 1}`:            "not a sweep's checkpoint",
		`{"sweep_checkpoint": 99}`: "newer aicoresim",
		`{"sweep_checkpoint": 1, "id": "other", "build": "build"}`: "another sweep",
		`{"sweep_checkpoint": 1, "id": "id", "build": "other"}`:    "another build",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
		_, err := OpenCheckpoint(path, "id", "build")
		assert.ErrorContains(t, err, words)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, text, string(after))
	}
}

func TestMergeRefusesShardsOfTwoBuilds(t *testing.T) {
	a, b := point(1, 1, 1), point(2, 1, 1)
	a.Build, b.Build, a.Shard, b.Shard = "old", "new", Shard{1, 2}, Shard{2, 2}
	_, err := Merge([]Part{{"a.json", []Point{a}}, {"b.json", []Point{b}}})
	assert.ErrorContains(t, err, "b.json is from another build")
}

func TestGateKeepsPointsFromCompeting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := newMemoryGate(func(bytes int) error {
			if bytes > 100 {
				return tensor.ErrHostMemory
			}
			return nil
		})
		require.ErrorIs(t, gate.enter(101), tensor.ErrHostMemory)
		require.NoError(t, gate.enter(20))
		require.NoError(t, gate.enter(20), "small points run side by side")

		entered := make(chan error, 1)
		go func() { entered <- gate.enter(90) }()
		for range 2 {
			synctest.Wait()
			require.Empty(t, entered, "a large one waits until it is alone")
			gate.leave(20)
		}
		assert.NoError(t, <-entered)
	})
}

// largestWrite is a writer that only measures.
type largestWrite int

func (w *largestWrite) Write(p []byte) (int, error) {
	*w = max(*w, largestWrite(len(p)))
	return len(p), nil
}

func TestResultIsWrittenPointByPoint(t *testing.T) {
	for _, points := range [][]Point{{}, {point(1, 1, 1)}, {point(1, 1, 1), point(2, 2, 2), point(3, 3, 3)}} {
		var text bytes.Buffer
		require.NoError(t, WriteJSON(&text, points))
		atOnce, err := json.MarshalIndent(points, "", "  ")
		require.NoError(t, err)
		assert.Equal(t, string(atOnce)+"\n", text.String())
		back, err := ReadJSON(&text)
		require.NoError(t, err)
		assert.ElementsMatch(t, points, back)
	}
	var one, many largestWrite
	require.NoError(t, WriteJSON(&one, []Point{point(1, 1, 1)}))
	require.NoError(t, WriteJSON(&many, slices.Repeat([]Point{point(1, 1, 1)}, 1000)))
	assert.Equal(t, one, many)
}

func TestOldResultShowsWhatTheHostCouldNotRun(t *testing.T) {
	points, err := ReadJSON(strings.NewReader(`[
		{"schema": 1, "comparisons": [{"against": "reference"}], "sweep": {"format": 1, "point": 1, "points": 2, "rank": 1}},
		{"schema": 1, "sweep": {"format": 1, "point": 2, "points": 2, "failure": "the reference: not enough host memory: 1.3 GiB needed"}}]`))
	require.NoError(t, err)
	assert.Equal(t, points[1:], NotRun(points))
	assert.Empty(t, Failed(points))
	assert.Equal(t, "Every ranked point is verified against the reference.", Verdict(points))
}

func TestStoredCheckpointStillOpens(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	c, err := OpenCheckpoint(filepath.Join(dir, "checkpoint-format-1.jsonl"), "e12f9a48b28cc619", "1ea07a58")
	require.NoError(t, err)
	require.NoError(t, c.Close())
	require.Len(t, c.Done, 3)
	assert.InDelta(t, 8.18, c.Done[1].DurationUs, 0.01)
	assert.Contains(t, c.Done[2].Failure, "capacity")
}
