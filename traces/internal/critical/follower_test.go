package critical

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/traces/internal/record"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

type eagerFolder struct {
	*Follower
	every int64
}

func (f eagerFolder) Event(e *pipeline.Event) {
	if f.Follower.Event(e); e.Index%f.every == 0 {
		f.fold()
	}
}

func TestFollowerKeepsNoMoreOfALongerRun(t *testing.T) {
	kept := func(tiles int) int {
		x := &Follower{}
		tracetest.Timed(t, "910B3", tracetest.ExpTiles{Blocks: 2, Tiles: tiles, Buffers: 2}.Kernel(), x)
		x.fold()
		return len(x.cores[0].links) + len(x.cores[1].links)
	}
	assert.InEpsilon(t, kept(100), kept(3000), 0.1)
}

// wholeTimeline keeps every event of any launch.
func wholeTimeline() *record.Timeline {
	mostCores := 3 * chip.Default().AICores
	return &record.Timeline{Cores: slices.Repeat([]record.Track{{Shown: true}}, mostCores), To: record.Forever}
}

// Folding every few events loses whatever the follower wrongly takes for dead.
func TestPathIsUnbrokenHoweverOftenItIsFolded(t *testing.T) {
	for _, k := range tracetest.KernelsWithLongPaths() {
		t.Run(k.Name, func(t *testing.T) {
			rarely := &Follower{Timeline: wholeTimeline()}
			often := eagerFolder{&Follower{Timeline: wholeTimeline()}, 7}
			if k.Name == "long mixed" {
				often.every = 300
			}
			result := tracetest.Timed(t, k.Chip, k.Kernel, rarely, often)
			path := often.Path(result)
			require.Equal(t, rarely.Path(result), path)

			at := often.cores[path.Steps[0].Core].started
			for _, s := range path.Steps {
				require.Equal(t, at, s.From)
				require.Greater(t, s.To, s.From)
				at = s.To
			}
			assert.Equal(t, result.Cycles, int64((at+pipeline.Cycle-1)/pipeline.Cycle))
		})
	}
}
