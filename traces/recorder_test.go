package traces

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
)

// allEvents is the plain listener that a recorder is held against.
type allEvents []pipeline.Event

func (a *allEvents) Begin(*chip.Chip, []isa.Core) { *a = nil }
func (a *allEvents) Event(e *pipeline.Event)      { *a = append(*a, *e) }

func TestRecorderKeepsEveryInstruction(t *testing.T) {
	for _, k := range kernelsOfEachKind() {
		var events allEvents
		r := recorderOf(t, RecordOptions{})
		timed(t, k.chip, k.Kernel, r) // a second launch starts afresh
		timed(t, k.chip, k.Kernel, r, &events)
		cores := r.timeline()
		require.Equal(t, len(events), r.kept)
		for _, e := range events {
			s := cores[e.Core].slices[e.Index]
			require.Equal(t, []any{e.Instr.Name(), e.Instr.Detail(), e.Instr.Site, e.Start, e.Done, e.Signal},
				[]any{s.instr().Name(), s.instr().Detail(), s.shape.Site, s.start, s.done, s.signal})
		}
		assert.Empty(t, r.Omitted())
	}
}

func TestRecorderPastItsMaximumHasNoHoles(t *testing.T) {
	kernel := expTiles{blocks: 12, tiles: 50, buffers: 2}.kernel()
	for _, most := range []int{1, 100, 3000, 12000} {
		var events allEvents
		r := recorderOf(t, RecordOptions{MaxEvents: most})
		timed(t, "910B3", kernel, r, &events)
		cores := r.timeline()
		assert.LessOrEqual(t, r.kept, most)
		assert.GreaterOrEqual(t, r.kept, most*2/3)
		assert.True(t, cores[0].shown && cores[11].shown)
		for _, e := range events {
			from, _ := spanOf(e.Instr, e.IssueStart, e.Start, e.Done)
			_, found := r.find(pipeline.Moment{Core: int32(e.Core), Index: e.Index, Phase: pipeline.Start})
			require.Equal(t, cores[e.Core].shown && from < r.to, found)
		}
		assert.Contains(t, r.Omitted(), "the most it may hold is")
	}
}

func TestRecorderOptions(t *testing.T) {
	r := recorderOf(t, RecordOptions{Cores: []string{"AIV1", "3", "aic9"}, FromUs: 5, ToUs: 8})
	timed(t, "910B3", expTiles{blocks: 4, tiles: 50, buffers: 2}.kernel(), r)
	for i, c := range r.timeline() {
		assert.Equal(t, i%2 == 1, len(c.slices) > 0)
		assert.False(t, slices.ContainsFunc(c.slices, func(s slice) bool {
			from, to := s.span()
			return to.Microseconds(1800) < 5 || from.Microseconds(1800) >= 8
		}))
	}
	assert.Regexp(t, `2 of 4 cores \(aiv1, aiv3\), from 5.00 to 8.00 of .* us; the launch has no core "aic9"`, r.Omitted())

	for _, bad := range []RecordOptions{{MaxEvents: -1}, {FromUs: -1}, {FromUs: 2, ToUs: 1}, {ToUs: math.NaN()}} {
		_, err := NewRecorder(bad)
		assert.Error(t, err, "%+v", bad)
	}
}
