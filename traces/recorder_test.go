package traces

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func recorderOf(t testing.TB, o RecordOptions) *Recorder {
	t.Helper()
	r, err := NewRecorder(o)
	require.NoError(t, err)
	return r
}

func TestRecorderKeepsEveryInstruction(t *testing.T) {
	for _, k := range tracetest.KernelsOfEachKind() {
		var events tracetest.Events
		r := recorderOf(t, RecordOptions{})
		tracetest.Timed(t, k.Chip, k.Kernel, r) // a second launch starts afresh
		tracetest.Timed(t, k.Chip, k.Kernel, r, &events)
		cores := r.Timeline().Cores
		require.Equal(t, len(events), r.kept)
		for _, e := range events {
			s := cores[e.Core].Slices[e.Index]
			require.Equal(t, []any{e.Instr.Name(), e.Instr.Detail(), e.Instr.Site, e.Start, e.Done, e.Signal},
				[]any{s.Instr().Name(), s.Instr().Detail(), s.Shape.Site, s.Start, s.Done, s.Signal})
		}
		assert.Empty(t, r.Omitted())
	}
}

func TestRecorderPastItsMaximumHasNoHoles(t *testing.T) {
	kernel := tracetest.ExpTiles{Blocks: 12, Tiles: 50, Buffers: 2}.Kernel()
	for _, most := range []int{1, 100, 3000, 12000} {
		var events tracetest.Events
		r := recorderOf(t, RecordOptions{MaxEvents: most})
		tracetest.Timed(t, "910B3", kernel, r, &events)
		cores := r.Timeline().Cores
		assert.LessOrEqual(t, r.kept, most)
		assert.GreaterOrEqual(t, r.kept, most*2/3)
		assert.True(t, cores[0].Shown && cores[11].Shown)
		known := record.NewShapes()
		for _, e := range events {
			whole := record.NewSlice(&e, known)
			from, _ := whole.Span()
			_, found := r.timeline.Find(pipeline.Moment{Core: int32(e.Core), Index: e.Index, Phase: pipeline.Start})
			require.Equal(t, cores[e.Core].Shown && from < r.timeline.To, found)
		}
		assert.Contains(t, r.Omitted(), "the most it may hold is")
	}
}

func TestRecorderOptions(t *testing.T) {
	r := recorderOf(t, RecordOptions{Cores: []string{"AIV1", "3", "aic9"}, FromUs: 5, ToUs: 8})
	tracetest.Timed(t, "910B3", tracetest.ExpTiles{Blocks: 4, Tiles: 50, Buffers: 2}.Kernel(), r)
	for i, c := range r.Timeline().Cores {
		assert.Equal(t, i%2 == 1, len(c.Slices) > 0)
		assert.False(t, slices.ContainsFunc(c.Slices, func(s record.Slice) bool {
			from, to := s.Span()
			return to.Microseconds(1800) < 5 || from.Microseconds(1800) >= 8
		}))
	}
	assert.Regexp(t, `2 of 4 cores \(aiv1, aiv3\), from 5.00 to 8.00 of .* us; the launch has no core "aic9"`, r.Omitted())

	for _, bad := range []RecordOptions{{MaxEvents: -1}, {FromUs: -1}, {FromUs: 2, ToUs: 1}, {ToUs: math.NaN()}} {
		_, err := NewRecorder(bad)
		assert.Error(t, err, "%+v", bad)
	}
}
