// Package pages tests the pages of runs and sweeps: their data, and then the pages themselves in Chromium and Firefox.
package pages

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces"
)

// A packedTrace is what these tests need of a page's timeline.
type packedTrace struct {
	TicksPerCycle int
	Texts         []string
	Lanes         []struct {
		Core, Pipe, Slices int
		Critical           []int
	}
	Queues []struct {
		Name         string
		Gaps, Levels []int
	}
	Columns struct{ Gap, Length, Latency, Name []int }
}

func written(t testing.TB, page traces.Page) []byte {
	var text bytes.Buffer
	require.NoError(t, traces.WriteHTML(&text, page))
	return text.Bytes()
}

func unpack(t *testing.T, page traces.Page) (trace packedTrace) {
	packed := regexp.MustCompile(`data-gzip="(.*?)"`).FindSubmatch(written(t, page))[1]
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(packed)))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(text).Decode(&trace))
	return trace
}

// An eventLog keeps the events of every pipe but the scalar unit, straight from the engine.
type eventLog []loggedEvent

type loggedEvent struct {
	core, pipe       int
	name             string
	start, end, done pipeline.Time
}

func (l *eventLog) Begin(*chip.Chip, []isa.Core) {}

func (l *eventLog) Event(e *pipeline.Event) {
	if e.Instr.Pipe != isa.S {
		*l = append(*l, loggedEvent{e.Core, int(e.Instr.Pipe), e.Instr.Name(), e.Start, e.End, e.Done})
	}
}

func TestSlicesHaveTheEnginesTimes(t *testing.T) {
	var events eventLog
	trace := unpack(t, small.page(t, square.withQueues, &events))
	tick := pipeline.Cycle / pipeline.Time(trace.TicksPerCycle)

	var want, got []string
	for _, e := range events {
		want = append(want, fmt.Sprint(e.core, e.pipe, e.name, int(e.start/tick), int(e.end/tick), int(e.done/tick)))
	}
	c, i := trace.Columns, 0
	for _, lane := range trace.Lanes {
		for end, last := 0, i+lane.Slices; i < last; i++ {
			require.GreaterOrEqual(t, min(c.Gap[i], c.Length[i]), 0, "the slices of a lane follow each other")
			start := end + c.Gap[i]
			if end = start + c.Length[i]; lane.Pipe != int(isa.S) {
				got = append(got, fmt.Sprint(lane.Core, lane.Pipe, trace.Texts[c.Name[i]], start, end, end+c.Latency[i]))
			}
		}
	}
	require.NotEmpty(t, want)
	assert.ElementsMatch(t, want, got)
}

func TestAQueueIsInUseFromItsCopyToItsLastReader(t *testing.T) {
	var events eventLog
	single := square{cores: 1, tiles: 3, tile: 8192, buffers: 1, queue: "in"}
	trace := unpack(t, single.page(t, square.withQueues, &events))
	tick := pipeline.Cycle / pipeline.Time(trace.TicksPerCycle)

	var want []int
	for _, e := range events {
		if e.pipe == int(isa.MTE2) && e.name == "DataCopy" {
			want = append(want, int(e.start/tick))
		} else if e.name == "Mul" {
			want = append(want, int(e.done/tick))
		}
	}
	slices.Sort(want)
	in := trace.Queues[0]
	assert.Equal(t, "in", in.Name)
	assert.Equal(t, []int{1, 0, 1, 0, 1, 0}, in.Levels)
	assert.Equal(t, want, runningSums(in.Gaps))

	assert.Equal(t, 2, slices.Max(unpack(t, small.page(t, square.withQueues)).Queues[0].Levels), "double buffering")
}

func runningSums(numbers []int) []int {
	sums := slices.Clone(numbers)
	for i := 1; i < len(sums); i++ {
		sums[i] += sums[i-1]
	}
	return sums
}

func TestTheCriticalPathCoversTheCoresTime(t *testing.T) {
	one := small
	one.cores = 1
	page := one.page(t, square.withQueues)
	trace := unpack(t, page)
	ticks := 0
	for _, lane := range trace.Lanes {
		for i := 1; i < len(lane.Critical); i += 2 {
			ticks += lane.Critical[i]
		}
	}
	assert.InDelta(t, page.Report.CoreUs*float64(page.Report.FreqMHz), ticks/trace.TicksPerCycle, 2)
}

func TestEqualRunsGiveEqualPagesWithNoPath(t *testing.T) {
	var pages [2]string
	for i := range pages {
		pages[i] = string(written(t, small.page(t, square.withRace)))
	}
	assert.Equal(t, pages[0], pages[1])

	directory, err := os.Getwd()
	require.NoError(t, err)
	assert.NotContains(t, pages[0], directory)
}

func TestSourceComesFromReadSource(t *testing.T) {
	page := small.page(t, square.withQueues)
	page.ReadSource = func(file string) ([]byte, error) { return []byte("carried " + path.Base(file)), nil }
	assert.Contains(t, string(written(t, page)), `"text":["carried kernels_test.go"]`)

	page.ReadSource = func(string) ([]byte, error) { return nil, os.ErrNotExist }
	assert.Contains(t, string(written(t, page)), `"text":[]`)
}

func TestErrors(t *testing.T) {
	assert.ErrorContains(t, traces.WriteHTML(io.Discard, traces.Page{}), "needs a report")
	page := small.page(t, square.withQueues)
	assert.ErrorContains(t, traces.WriteSeriesHTML(io.Discard, traces.Series{Whole: page.Report}), "launch 1 of 0")
	assert.ErrorContains(t, traces.WriteSeriesHTML(io.Discard, traces.Series{Whole: page.Report, Launches: []traces.Page{page, {}}}),
		"needs a report")

	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	assert.ErrorIs(t, traces.WriteHTML(writer, small.page(t, square.withQueues)), io.ErrClosedPipe)
}
