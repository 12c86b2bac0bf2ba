package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// buffers leaves room in L1 for deep loads, which GM delivers best where rows run along K.
const buffers = 2

type tiling struct {
	cube.Tiling
	transposeA, transposeB bool
	runs                   bool
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	m, n, k, err := validate(c)
	if err != nil {
		return sim.Plan{}, err
	}
	t := tiling{transposeA: c.Bool("transpose-a"), transposeB: c.Bool("transpose-b")}
	given := TCubeTiling{M: m, N: n, K: k, UsedCoreNum: c.Cores(sim.CubeKernel)}
	t.Tiling = cube.Tune(c, given, buffers, MatmulLayout{TransposeA: t.transposeA, TransposeB: t.transposeB})
	band, runs := t.order(c.Chip)
	t.Band, t.runs = c.Tuning("band", band), c.Tuning("runs", cube.Flag(runs)) == 1

	main := kernel[Half]
	if c.Tensors["a"].DType() == tensor.BFloat16 {
		main = kernel[BFloat16]
	}
	return sim.Plan{Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: min(t.UsedCoreNum, t.Tiles()), NoAutoSync: true,
		Main: func(k *Core) { main(k, &t) }}}, nil
}

// order keeps one input in L1 from tile to tile if all of its K fits there. Every core then passes over the other
// input at its own pace, so that one has to fit L2.
func (t *tiling) order(c *chip.Chip) (band int, runs bool) {
	fitsL2 := func(width int) bool { return width*t.K*SizeOf[Half]() <= c.L2Bytes/2 }
	keepsA := t.K <= t.DepthA1*t.BaseK && t.Across > 1 && fitsL2(t.N)
	keepsB := t.K <= t.DepthB1*t.BaseK && t.Down > 1 && fitsL2(t.M)
	switch {
	case t.Tiles() <= t.UsedCoreNum:
	case keepsB && (!keepsA || t.BaseN >= t.BaseM):
		return 1, true
	case keepsA:
		return t.Across, true
	}
	return t.Band, false
}
