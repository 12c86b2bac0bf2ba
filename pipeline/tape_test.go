package pipeline_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/pipeline"
	"github.com/aicoresim/aicoresim/sim"
)

type taper struct{ tape pipeline.Tape }

func (*taper) Begin(*chip.Chip, []isa.Core) {}
func (*taper) Event(*pipeline.Event)        {}
func (t *taper) Tape() *pipeline.Tape       { return &t.tape }

// gain is what a relief saves of an experiment, in cycles.
func (e experiment) gain(t *testing.T, r pipeline.Relief, kernel func(k *Core, gm GlobalTensor[uint8])) float64 {
	var listener taper
	launch(t, e.chip(t), e.warm, e.kernel(kernel), &listener)
	return listener.tape.Gain(r).Cycles()
}

func TestReliefsOnPaper(t *testing.T) {
	type kernel = func(k *Core, gm GlobalTensor[uint8])
	twoCalls := func(k *Core, _ GlobalTensor[uint8]) {
		abs(k, 10)
		k.PipeBarrier(PIPE_V)
		abs(k, 10)
	}
	oneLoad := func(k *Core, gm GlobalTensor[uint8]) { load(k, gm, 16*kb) }
	for name, c := range map[string]struct {
		experiment
		pipeline.Relief
		kernel
		cycles float64
	}{
		"two start-ups":     {experiment{}, pipeline.NoVectorStartup, twoCalls, 2 * 20},
		"a barrier":         {experiment{set: "barrier_cycles=7"}, pipeline.NoFlagDelay, twoCalls, 7},
		"the first issue":   {experiment{set: "issue_cycles=5"}, pipeline.NoScalarWork, twoCalls, 5},
		"the launch":        {experiment{set: "launch_ns=300"}, pipeline.NoLaunch, twoCalls, 300},
		"a miss":            {experiment{}, pipeline.NoCopyLatency, oneLoad, 200},
		"a hit":             {experiment{warm: true}, pipeline.NoCopyLatency, oneLoad, 100},
		"a least time":      {experiment{set: "copy_min_cycles=1000"}, pipeline.NoSmallCopies, oneLoad, 1000 - 16*kb/64},
		"DRAM":              {experiment{set: "dram_budget_gbps=16"}, pipeline.NoDRAMLimit, oneLoad, 16*kb/16 - 16*kb/64},
		"what is not there": {experiment{}, pipeline.NoBankConflicts | pipeline.NoCubeStartup, oneLoad, 0},
		"a 33rd line": {experiment{}, pipeline.NoMisalignment,
			func(k *Core, gm GlobalTensor[uint8]) { load(k, gm.At(32), 16*kb) }, 512 / 64},
		"sources 512 B apart": {experiment{}, pipeline.NoBankConflicts,
			func(k *Core, _ GlobalTensor[uint8]) {
				Add(ub[float32](k, 64*kb), ub[float32](k, 0), ub[float32](k, 16*kb), 64*10)
			}, 10},
	} {
		assert.InDelta(t, c.cycles, c.gain(t, c.Relief, c.kernel), 0.1, name)
	}
}

func TestALaunchTooLongForItsTapeGainsInProportion(t *testing.T) {
	const calls = 9 << 20
	gain := experiment{kind: sim.VectorKernel}.gain(t, pipeline.NoVectorStartup, func(k *Core, _ GlobalTensor[uint8]) {
		to, from := ub[float32](k, 64*kb), ub[float32](k, 0)
		for range calls {
			Abs(to, from, 64*10)
		}
	})
	assert.InEpsilon(t, 20*calls, gain, 1e-3)
}
