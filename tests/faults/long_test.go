package faults_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/machine/check/hazard"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

const scatteredRows = 40_000

var scatterOrder = rand.New(rand.NewPCG(1, 2)).Perm(scatteredRows)

// scatter stores the rows in no pattern. Unless it is fixed, the very last one lands on the very first.
func scatter(k *Core, fixed bool) {
	t := buffer[float32](NewTPipe(k), "t", 16)
	Duplicate(t, k.GetBlockIdx(), 8)
	Duplicate(t.At(8), -1, 8)
	k.SetWaitFlag(V_MTE3)
	for i := k.GetBlockIdx(); i < scatteredRows-1; i += k.GetBlockNum() {
		DataCopy(GetUserWorkspace[float32](k).At(8*scatterOrder[i]), t, 8)
	}
	if k.GetBlockIdx() == k.GetBlockNum()-1 {
		last := scatterOrder[choose(fixed, scatteredRows-1, 0)]
		DataCopy(GetUserWorkspace[float32](k).At(8*last), t.At(8), 8) // <- scatterCollides, scatterCollidesWithItself
	}
}

// Races with an access that lies far back.
var ofLongRuns = []pair{
	{name: "scatterCollides", setup: setup{blocks: 2, gm: []gmTensor{workspace(32 * scatteredRows)}}, main: scatter,
		kind: diag.RaceCores, says: []string{"aiv0 and aiv1 both write"}},
	{name: "scatterCollidesWithItself", setup: setup{gm: []gmTensor{workspace(32 * scatteredRows)}}, main: scatter,
		kind: diag.RaceInPipe, says: []string{"WAW"}},
	{name: "columnsCollide", setup: setup{blocks: 2, gm: []gmTensor{workspace(4 * 32 * 3000)}}, kind: diag.RaceCores,
		says: []string{"aiv1 reads"},
		main: func(k *Core, fixed bool) {
			t, matrix := buffer[float32](NewTPipe(k), "t", 64), GetUserWorkspace[float32](k)
			Duplicate(t, 1, 32)
			k.SetWaitFlag(V_MTE3)
			for _, column := range scatterOrder {
				if column < 3000 && column%2 == k.GetBlockIdx() {
					DataCopy(matrix.At(8*column), t, DataCopyParams{BlockCount: 4, BlockLen: 1, DstGap: 2999})
				}
			}
			if k.PipeBarrier(PIPE_ALL); k.GetBlockIdx() == 1 {
				DataCopy(t.At(32), matrix.At(8*(2*3000+choose(fixed, 1235, 1234))), 8) // <- columnsCollide
			}
		}},
	{name: "oldTile", setup: setup{gm: []gmTensor{workspace(32 * 100)}}, kind: diag.RacePipes, says: []string{`RAW on "workspace"[352,384)`},
		main: func(k *Core, fixed bool) {
			t, scratch := ones(k, NewTPipe(k)), GetUserWorkspace[float32](k)
			for tile := range 100 {
				DataCopy(scratch.At(8*tile), t, 8) // <- oldTile note
				if k.PipeBarrier(PIPE_MTE3); tile == 10 {
					k.SetFlag(MTE3_MTE2, 0)
				}
			}
			k.WaitFlag(MTE3_MTE2, 0)
			DataCopy(t.At(8), scratch.At(8*choose(fixed, 10, 11)), 8) // <- oldTile
		}},
	{name: "oldTileOfAnotherCore", setup: setup{blocks: 2, gm: []gmTensor{workspace(128 * 10_000)}}, kind: diag.RaceCores,
		says: []string{`aiv1 reads "workspace"[1408,1440)`},
		main: func(k *Core, fixed bool) {
			t, scratch := buffer[float32](NewTPipe(k), "t", 64), GetUserWorkspace[float32](k)
			Duplicate(t, 1, 32)
			k.SetWaitFlag(V_MTE3)
			for tile := 0; tile < 10_000 && k.GetBlockIdx() == 0; tile++ {
				DataCopy(scratch.At(32*tile), t, 32)
				if k.PipeBarrier(PIPE_MTE3); tile == 10 {
					k.SetWaitFlag(MTE3_V)
				}
				if tile == 20 || tile > 20 && tile%2 == 0 {
					k.CrossCoreSetFlag(0, PIPE_V, 0) // which covers the tiles up to 10, and no more
					k.CrossCoreWaitFlag(0)
				}
			}
			if k.GetBlockIdx() == 1 {
				for range (10_000 - 20) / 2 {
					k.CrossCoreSetFlag(0, PIPE_V, 0)
					k.CrossCoreWaitFlag(0)
				}
				DataCopy(t.At(32), scratch.At(32*choose(fixed, 10, 11)), 8) // <- oldTileOfAnotherCore
			}
		}},
}

func TestPastTheLimit(t *testing.T) {
	t.Parallel()
	const rows = 2 * hazard.MaxEntries
	kernel := sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		t, scratch := ones(k, NewTPipe(k)), GetUserWorkspace[float32](k)
		for i := range hazard.MaxEntries + 10_000 {
			DataCopy(scratch.At(8*(2*rows-2*i)), t, 8) // downwards, which no entry joins
			k.PipeBarrier(PIPE_MTE3)
		}
	}}
	scratch := sim.Workspace(tensor.Must(tensor.Placeholder(tensor.Float32, 8*(2*rows+1))))
	result, err := simtest.Device(t, a2).Launch(t.Context(), kernel, []sim.Arg{scratch}, sim.Options{TimingOnly: true})
	require.ErrorContains(t, err, `error[check-limit]: "workspace" has over 1048576 accesses`)
	assert.Contains(t, result.SkippedChecks, diag.RaceCores)
}
