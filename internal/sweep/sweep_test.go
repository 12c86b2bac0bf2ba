package sweep

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/memory"
	"github.com/aicoresim/aicoresim/sim"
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

func TestGridHasEachCombinationOnce(t *testing.T) {
	g := Grid{Chips: []*chip.Chip{chip.Default()}, Cores: []int{1, 2},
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
	g := Grid{Chips: []*chip.Chip{chip.Default()}, Cores: make([]int, MaxPoints)}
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
	a.Build, b.Build = "old", "new"
	_, err := Merge([]Part{{"a.json", []Point{a}}, {"b.json", []Point{b}}})
	assert.ErrorContains(t, err, "b.json is from another build")
}

func TestPlotKeepsItsPointsInside(t *testing.T) {
	for _, times := range [][]float64{{0}, {5}, {5, 6, 30}, {0.5, 2000}, {0, 1e6}} {
		var rows []row
		for i, us := range times {
			rows = append(rows, row{Point: point(i, us, i*100_000)})
		}
		p := layOut(rows)
		assert.GreaterOrEqual(t, min(len(p.XTicks), len(p.YTicks)), 3, times)
		assert.False(t, strings.Contains(p.FrontPath, "NaN"))
		for i, r := range rows {
			assert.True(t, r.X >= plotLeft && r.X < plotRight && r.Y > plotTop && r.Y <= plotBottom, times)
			assert.True(t, i == 0 || r.Y < rows[i-1].Y, "slower is higher")
		}
	}
}
