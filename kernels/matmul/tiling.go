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
	runs, hasBias          bool
	// batch is that of the result.
	batchA, batchB, batch tensor.Shape
}

func (t *tiling) allTiles() int { return t.batch.Elements() * t.Tiles() }

func plan(c *sim.TilingContext) (sim.Plan, error) {
	m, n, k, err := validate(c)
	if err != nil {
		return sim.Plan{}, err
	}
	a, bias, cores := c.Tensors["a"], c.Tensors["bias"], c.Cores(sim.CubeKernel)
	t := tiling{transposeA: c.Bool("transpose-a"), transposeB: c.Bool("transpose-b"), hasBias: bias != nil,
		batchA: batchOf(a), batchB: batchOf(c.Tensors["b"])}
	t.batch, _ = broadcast(t.batchA, t.batchB)
	switch products := t.batch.Elements(); {
	case products == 0:
		return sim.Plan{}, nil
	case t.batchB.Elements() == 1 && !t.transposeA && products*m <= cube.MaxSize: // they are one tall product
		m, t.batchA, t.batchB, t.batch = products*m, nil, nil, nil
	case products > 1 && !c.Chip.Fixpipe && n*resultOf(a.DType()).Size() < BlockBytes:
		cores = 1 // stores are whole blocks here, and one may reach into the next matrix
	}
	t.M, t.N, t.K = m, n, k
	if small := planSmall(c, &t, cores); small.BlockDim > 0 {
		return sim.Plan{Kernel: small}, nil
	}
	given := TCubeTiling{M: m, N: n, K: k, UsedCoreNum: CeilDiv(cores, t.batch.Elements())}
	t.Tiling = cube.Tune(c, given, buffers,
		MatmulLayout{TransposeA: t.transposeA, TransposeB: t.transposeB, DType: a.DType(), HasBias: t.hasBias})
	t.UsedCoreNum = min(cores, t.allTiles())
	band, runs := t.order(c.Chip, a.DType())
	t.Band, t.runs = c.Tuning("band", band), c.Tuning("runs", cube.Flag(runs)) == 1

	main := kernel[Half, float32, Half]
	switch {
	case a.DType() == tensor.BFloat16:
		main = kernel[BFloat16, float32, BFloat16]
	case a.DType() == tensor.Int8:
		main = kernel[int8, int32, int32]
	case t.hasBias && bias.DType() == tensor.Float16:
		main = kernel[Half, Half, Half]
	}
	return sim.Plan{Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: t.UsedCoreNum, NoAutoSync: true,
		Main: func(k *Core) { main(k, &t) }}}, nil
}

// order keeps one input in L1 from tile to tile if all of its K fits there. Every core then passes over the other
// input at its own pace, so that one has to fit L2.
func (t *tiling) order(c *chip.Chip, in tensor.DType) (band int, runs bool) {
	fitsL2 := func(width int) bool { return in.Bytes(width*t.K) <= c.L2Bytes/2 }
	keepsA := t.K <= t.DepthA1*t.BaseK && t.Across > 1 && fitsL2(t.N)
	keepsB := t.K <= t.DepthB1*t.BaseK && t.Down > 1 && fitsL2(t.M)
	switch {
	case t.allTiles() <= t.UsedCoreNum:
	case keepsB && (!keepsA || t.BaseN >= t.BaseM):
		return 1, true
	case keepsA:
		return t.Across, true
	}
	return t.Band, false
}
