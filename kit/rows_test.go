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

// The shapes take each way to cover the rows: flat, a repeat each, by columns and by rows, with and without a tail.
func TestRowsAreReducedBroadcastAndPacked(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2040, 3}, {300, 49}, {9, 64}, {260, 65}, {7, 197}, {1, 200}, {3, 577}, {5, 2039},
		{3, 2050}, {2, 4096}, {1, 17001}} {
		for how, reduce := range map[kit.Reduction]func([]float64) float64{
			kit.Greatest: slices.Max[[]float64], kit.Least: slices.Min[[]float64],
			kit.Sum: func(row []float64) (sum float64) {
				for _, v := range row {
					sum += v
				}
				return sum
			},
		} {
			t.Run(fmt.Sprint(shape, how), func(t *testing.T) {
				rows, cols := shape[0], shape[1]
				values := tensor.Must(tensor.Random(tensor.Int32, 1, -500, 500, rows*cols)).Floats() // so sums are exact
				src, dst := tensor.Must(tensor.FromFloats(tensor.Float32, values)), tensor.Must(tensor.New(tensor.Float32, rows*cols))
				simtest.Launch(t, "a2", subtractReductions(how, rows, cols), sim.In("src", src), sim.Out("dst", dst))

				var want []float64
				for row := range slices.Chunk(values, cols) {
					reduced := reduce(row)
					for _, v := range row {
						want = append(want, v-reduced)
					}
				}
				assert.True(t, slices.Equal(want, dst.Floats()))
			})
		}
	}
}

func subtractReductions(how kit.Reduction, rows, cols int) sim.Kernel {
	return sim.Kernel{BlockDim: 1, Main: func(k *Core) {
		pipe, pitch := NewTPipe(k), kit.Pitch(tensor.Float32, cols)
		floats := func(name string, n int) LocalTensor[float32] { return NewTBuf[float32](pipe, name, VECCALC, 4*n).Get() }
		m := kit.Matrix{LocalTensor: floats("tile", AlignUp(rows*pitch, kit.Lanes)), Rows: rows, Cols: cols, Pitch: pitch}
		room, values := floats("room", kit.ReduceRoom(rows, cols)), floats("values", AlignUp(rows, 8))
		tile, packs := kit.Tile{Rows: rows, Cols: cols, Stride: cols}, kit.CanPack(k.Chip(), tensor.Float32, cols)
		var packer kit.Packer[float32]
		if packs {
			packer = kit.NewPacker(pipe, m.LocalTensor, rows, cols)
			k.SetWaitFlag(V_MTE2)
		}
		kit.Load(k, m.LocalTensor, Global[float32](k, "src"), tile)
		k.SetWaitFlag(MTE2_V)
		kit.ReduceByBlocks(how, values, m, room)
		Brcb(room, values, CeilDiv(rows, 8), Strides{})
		kit.ByRow(Sub[float32, Repeat], m.LocalTensor, m, room)
		if packs {
			packer.Pack(m.LocalTensor, rows)
			tile = kit.Span(0, rows*cols)
		}
		k.SetWaitFlag(V_MTE3)
		kit.Store(k, Global[float32](k, "dst"), m.LocalTensor, tile)
	}}
}
