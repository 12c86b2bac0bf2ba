package traces

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
)

func explained(t *testing.T, kernel sim.Kernel) *Explanation {
	t.Helper()
	x := NewExplainer(nil)
	return x.Explain(timed(t, "910B3", kernel, x))
}

func cyclesOf(x *Explanation, name string) int64 {
	for _, c := range x.Causes {
		if c.Name == name {
			return c.Cycles
		}
	}
	return 0
}

func advised(x *Explanation) (causes []string) {
	for _, a := range x.Advice {
		causes = append(causes, a.Cause)
	}
	return causes
}

func TestSplitOnPaper(t *testing.T) {
	x := explained(t, sim.Kernel{BlockDim: 1, NoAutoSync: true, Main: func(k *Core) {
		a := NewLocalTensor[float32](k, "a", VECCALC, 0, 4096)
		b := NewLocalTensor[float32](k, "b", VECCALC, 0x4000, 4096)
		c := NewLocalTensor[float32](k, "c", VECCALC, 0x10000, 4096)
		k.Scalar(100)
		for range 10 {
			Add(c, a, b, 4096)
		}
	}})
	figures := simtest.Device(t, "910B3").Chip().Timing
	// 64 repeats a call, each a cycle longer since the sources are a multiple of 512 B apart.
	assert.EqualValues(t, 640, cyclesOf(x, "arithmetic"))
	assert.EqualValues(t, 640, cyclesOf(x, "bank conflicts"))
	assert.InDelta(t, 10*figures.VecStartupCycles, cyclesOf(x, "vector start-up"), 1)
	// Only the first call's issue holds anything up.
	assert.InDelta(t, 100*figures.ScalarOpCycles+figures.IssueCycles, cyclesOf(x, "scalar unit"), 1)
	assert.InDelta(t, figures.LaunchNs*1.8, cyclesOf(x, "launch"), 2)
	assert.Len(t, x.Causes, 5)
}

type eagerFolder struct {
	*Explainer
	every int64
}

func (f eagerFolder) Event(e *pipeline.Event) {
	if f.Explainer.Event(e); e.Index%f.every == 0 {
		f.fold()
	}
}

// Folding every few events loses whatever the explainer wrongly takes for dead.
func TestPathIsUnbrokenHoweverOftenItIsFolded(t *testing.T) {
	kernels := append(kernelsOfEachKind(), namedKernel{"long mixed", "910B3", productThenExp(sim.MixedKernel, 40)})
	for seed := range uint64(6) {
		kernels = append(kernels, namedKernel{fmt.Sprint("jumble ", seed), "910B3", jumble(seed+10, 2)},
			namedKernel{fmt.Sprint("rounds ", seed), "310B1", jumble(seed+30, 3)})
	}
	for _, k := range kernels {
		t.Run(k.name, func(t *testing.T) {
			timeline := recorderOf(t, RecordOptions{})
			rarely, often := NewExplainer(timeline), eagerFolder{NewExplainer(timeline), 7}
			if k.name == "long mixed" {
				often.every = 300
			}
			result := timed(t, k.chip, k.Kernel, timeline, rarely, often)
			x := often.Explain(result)
			want := rarely.Explain(result)
			require.Equal(t, want.String(), x.String())
			require.True(t, slices.Equal(want.path, x.path))

			at := often.cores[x.path[0].core].started
			for _, s := range x.path {
				require.Equal(t, at, s.from)
				require.Greater(t, s.to, s.from)
				at = s.to
			}
			assert.Equal(t, result.Cycles, int64((at+pipeline.Cycle-1)/pipeline.Cycle))

			var total int64
			for _, c := range x.Causes {
				var lines int64
				for _, line := range c.Lines {
					lines += line.Cycles
				}
				assert.Equal(t, c.Cycles, lines)
				total += c.Cycles
			}
			assert.Equal(t, result.Cycles, total)
		})
	}
}

func TestExplainerKeepsNoMoreOfALongerRun(t *testing.T) {
	kept := func(tiles int) int {
		x := NewExplainer(nil)
		timed(t, "910B3", expTiles{blocks: 2, tiles: tiles, buffers: 2}.kernel(), x)
		x.fold()
		return len(x.cores[0].links) + len(x.cores[1].links)
	}
	assert.InEpsilon(t, kept(100), kept(3000), 0.1)
}

// What is blamed on a design choice should be about what changing it gains.
func TestBlameIsWhatTheRemedyGains(t *testing.T) {
	good := explained(t, expTiles{blocks: 2, tiles: 100, buffers: 2}.kernel())
	assert.Equal(t, "arithmetic", good.Causes[0].Name)
	assert.Zero(t, cyclesOf(good, "single buffer"))
	assert.NotContains(t, advised(good), "full barrier")

	for cause, kernel := range map[string]expTiles{
		"single buffer": {blocks: 2, tiles: 100, buffers: 1},
		"full barrier":  {blocks: 2, tiles: 100, buffers: 2, barrier: true},
		"uneven cores":  {blocks: 2, tiles: 50, extraTiles: 100, buffers: 2},
	} {
		x := explained(t, kernel.kernel())
		assert.InEpsilon(t, x.Cycles-good.Cycles, cyclesOf(x, cause), 0.1, "%s\n%s", cause, x)
		assert.Contains(t, advised(x), cause)
	}
}

func TestPrologueBelongsToTheLaunch(t *testing.T) {
	x := explained(t, sim.Kernel{BlockDim: 40, Main: func(k *Core) {
		k.GetTilingData()
		NewTPipe(k)
	}})
	assert.InEpsilon(t, x.Cycles, cyclesOf(x, "launch"), 0.01)
	assert.Equal(t, []string{"launch"}, advised(x))
}

func TestPathCrossesCores(t *testing.T) {
	x := explained(t, productThenExp(sim.MixedKernel, 10))
	// A flag goes each way in every round.
	hop := simtest.Device(t, "910B3").Chip().Timing.CrossCoreFlagNs * 1.8
	assert.InEpsilon(t, 20*hop, cyclesOf(x, "cross-core flags"), 0.05)
}

func TestNothingLaunched(t *testing.T) {
	x := NewExplainer(nil).Explain(&sim.Result{})
	text, err := json.Marshal(x)
	require.NoError(t, err)
	assert.JSONEq(t, `{"cycles":0,"duration_us":0,"core":"","causes":[],"advice":[]}`, string(text))

	empty := explained(t, sim.Kernel{BlockDim: 1, Main: func(*Core) {}})
	assert.Equal(t, empty.Cycles, cyclesOf(empty, "launch"))
}

func BenchmarkListeners(b *testing.B) {
	kernel := expTiles{blocks: 40, tiles: 500, buffers: 2}.kernel()
	run := func(name string, listeners ...sim.Listener) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				timed(b, "910B3", kernel, listeners...)
			}
		})
	}
	run("none")
	run("recorder", recorderOf(b, RecordOptions{}))
	run("profiler", NewProfiler())
	run("explainer", NewExplainer(nil))
}
