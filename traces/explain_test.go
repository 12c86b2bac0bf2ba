package traces

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/traces/internal/tracetest"
)

func explained(t *testing.T, kernel sim.Kernel) *Explanation {
	t.Helper()
	x := NewExplainer(nil)
	return x.Explain(tracetest.Timed(t, "910B3", kernel, x))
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

// What is blamed on a design choice should be about what changing it gains.
func TestBlameIsWhatTheRemedyGains(t *testing.T) {
	good := explained(t, tracetest.ExpTiles{Blocks: 2, Tiles: 100, Buffers: 2}.Kernel())
	assert.Equal(t, "arithmetic", good.Causes[0].Name)
	assert.Zero(t, cyclesOf(good, "single buffer"))
	assert.NotContains(t, advised(good), "full barrier")

	for cause, kernel := range map[string]tracetest.ExpTiles{
		"single buffer": {Blocks: 2, Tiles: 100, Buffers: 1},
		"full barrier":  {Blocks: 2, Tiles: 100, Buffers: 2, Barrier: true},
		"uneven cores":  {Blocks: 2, Tiles: 50, ExtraTiles: 100, Buffers: 2},
	} {
		x := explained(t, kernel.Kernel())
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
	x := explained(t, tracetest.ProductThenExp(sim.MixedKernel, 10))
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
	kernel := tracetest.ExpTiles{Blocks: 40, Tiles: 500, Buffers: 2}.Kernel()
	run := func(name string, listeners ...sim.Listener) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tracetest.Timed(b, "910B3", kernel, listeners...)
			}
		})
	}
	run("none")
	run("recorder", recorderOf(b, RecordOptions{}))
	run("profiler", NewProfiler())
	run("explainer", NewExplainer(nil))
}

func TestLinesAddUpToCausesAndCausesToTheDuration(t *testing.T) {
	for _, k := range tracetest.KernelsWithLongPaths() {
		explainer := NewExplainer(nil)
		result := tracetest.Timed(t, k.Chip, k.Kernel, explainer)
		var total int64
		for _, c := range explainer.Explain(result).Causes {
			var lines int64
			for _, line := range c.Lines {
				lines += line.Cycles
			}
			assert.Equal(t, c.Cycles, lines, k.Name)
			total += c.Cycles
		}
		assert.Equal(t, result.Cycles, total, k.Name)
	}
}
