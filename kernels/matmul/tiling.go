package matmul

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// libraryBuffers leaves room in L1 for deep loads, which GM delivers best where rows run along K.
const libraryBuffers = 2

type tiling struct {
	cube.Tiling
	transposeA, transposeB bool
	hasBias                bool
	// batch is that of the result.
	batchA, batchB, batch tensor.Shape
}

func (t *tiling) allTiles() int { return t.batch.Elements() * t.Tiles() }

// inA and inB find an element of a matrix as it is multiplied, in the matrix as it is stored.
func (t *tiling) inA(row, k int) int {
	if t.transposeA {
		return k*t.M + row
	}
	return row*t.K + k
}

func (t *tiling) inB(k, column int) int {
	if t.transposeB {
		return column*t.K + k
	}
	return k*t.N + column
}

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
	t.Tiling = cube.Tune(c, cube.Problem{M: m, N: n, K: k, Products: t.batch.Elements(), Cores: cores,
		CanSplit:     c.Chip.CrossCoreFlags && a.DType().IsFloat() && t.batch.Elements() == 1,
		ResultBytes:  resultOf(a.DType()).Size(),
		MatmulLayout: MatmulLayout{TransposeA: t.transposeA, TransposeB: t.transposeB, DType: a.DType(), HasBias: t.hasBias},
	}, libraryBuffers)

	main, split := kernel[Half, float32, Half], splitKernel[Half, float32]
	switch {
	case a.DType() == tensor.BFloat16:
		main, split = kernel[BFloat16, float32, BFloat16], splitKernel[BFloat16, float32]
	case a.DType() == tensor.Int8:
		main = kernel[int8, int32, int32]
	case t.hasBias && bias.DType() == tensor.Float16:
		main, split = kernel[Half, Half, Half], splitKernel[Half, Half]
	}
	if t.Slices > 1 {
		return sim.Plan{WorkspaceBytes: t.usedSlices() * t.copyPitch() * SizeOf[float32](),
			Kernel: sim.Kernel{Type: sim.Mixed1To1Kernel, BlockDim: min(t.UsedCoreNum, t.usedSlices()*t.Tiles()),
				Main: func(k *Core) { split(k, &t) }}}, nil
	}
	t.Runs = tuning.On(c, "runs", t.Runs)
	return sim.Plan{Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: t.UsedCoreNum, NoAutoSync: true,
		Main: func(k *Core) { main(k, &t) }}}, nil
}
