package kit_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

func TestATileIsStoredAndNothingElse(t *testing.T) {
	for _, tile := range []kit.Tile{
		{Offset: 3, Rows: 1, Cols: 1, Stride: 1},
		{Offset: 1, Rows: 5, Cols: 7, Stride: 9},
		{Offset: 5, Rows: 4, Cols: 9, Stride: 9},
		{Offset: 2, Rows: 3, Cols: 31, Stride: 40},
		{Offset: 1, Rows: 3, Cols: 16, Stride: 19},
		{Offset: 8, Rows: 3, Cols: 16, Stride: 32},
		{Offset: 0, Rows: 4100, Cols: 8, Stride: 16},     // more bursts than one copy has
		{Offset: 0, Rows: 2, Cols: 8, Stride: 8 + 1<<19}, // a gap wider than its field
	} {
		for _, chipName := range []string{"a2", "310p", "310b", "910"} {
			t.Run(fmt.Sprint(chipName, tile), func(t *testing.T) {
				size := tile.Offset + tile.Rows*tile.Stride + 8
				src := tensor.Must(tensor.Random(tensor.Float32, 1, 1, 2, size))
				dst := tensor.Must(tensor.New(tensor.Float32, size))
				simtest.Launch(t, chipName, negate(tile), sim.In("src", src), sim.InOut("dst", dst))

				values, want := src.Floats(), make([]float64, size)
				for i := range tile.Rows * tile.Cols {
					at := tile.Offset + i/tile.Cols*tile.Stride + i%tile.Cols
					want[at] = -values[at]
				}
				assert.True(t, slices.Equal(want, dst.Floats()))
			})
		}
	}
}

func negate(tile kit.Tile) sim.Kernel {
	return sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		n := tile.Rows * kit.Pitch(tensor.Float32, tile.Cols)
		local := NewLocalTensor[float32](k, "tile", VECCALC, 0, n)
		kit.Load(k, local, Global[float32](k, "src"), tile)
		k.SetWaitFlag(MTE2_V)
		Muls(local, local, -1, n)
		k.SetWaitFlag(V_MTE3)
		kit.Store(k, Global[float32](k, "dst"), local, tile)
	}}
}

func TestTheFirstSharesAreLarger(t *testing.T) {
	shares := make([][2]int, 3)
	simtest.Launch(t, "a2", sim.Kernel{BlockDim: len(shares), Main: func(k *Core) {
		from, to := kit.Share(k, 26, 4)
		shares[k.GetBlockIdx()] = [2]int{from, to}
	}})
	assert.Equal(t, [][2]int{{0, 12}, {12, 20}, {20, 26}}, shares)
}

func TestNoPieceOfARowIsShorterThanABlock(t *testing.T) {
	var pieces [][2]int
	for col, cols := range kit.Columns[Half](65, 32) {
		pieces = append(pieces, [2]int{col, cols})
	}
	assert.Equal(t, [][2]int{{0, 32}, {32, 16}, {48, 17}}, pieces)
}

func TestPrefetchKeepsTheBuffersFull(t *testing.T) {
	order := ""
	kit.Prefetch(slices.Values([]string{"a", "b", "c"}), 2,
		func(tile string) { order += "+" + tile }, func(tile string) { order += "-" + tile })
	assert.Equal(t, "+a+b-a+c-b-c", order)
}
