package main

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// libraryMatmulLadder multiplies fp16 matrices with the Matmul library, and improves nothing but its tiling.
// Measured by Huawei: asc-devkit, best practices, matmul_high_performance. Its Fixpipe times are left out where they
// include waiting.
func libraryMatmulLadder() []step {
	// Each step changes the design of the one before.
	m := libraryMatmul{split: split{1, side, side}, tiling: TCubeTiling{DbL0AB: 2, DbL0C: 1}}
	t := &m.tiling
	var steps []step
	sample := 256
	add := func(name, what string, measured times) {
		steps = append(steps, step{name: name, what: what, design: m, sample: sample, measured: measured})
	}

	t.BaseM, t.BaseN, t.BaseK, t.StepKa, t.DepthA1, t.StepKb, t.DepthB1 = 64, 64, 64, 1, 1, 1, 1
	add("library-matmul-0", "small blocks, one core",
		times{task: 759363.98, core: 759363.46, cube: 141699.459, scalar: 508787.509, mte1: 162104.184, mte2: 582515.828})
	t.BaseM, t.BaseN, sample = baseM, baseN, 64
	add("library-matmul-1", "blocks that fill L0C",
		times{task: 249467.08, core: 249466.54, cube: 81477.188, scalar: 63608.818, mte1: 52003.703, mte2: 195613.432})
	m.split, sample = split{2, 4096, 683}, 16
	add("library-matmul-2", "2 x 12 cores",
		times{task: 12541.22, core: 12537.56, cube: 3462.802, scalar: 2987.47, mte1: 2260.551, mte2: 10177.798})
	m.split = split{4, 2048, 1536}
	add("library-matmul-3", "4 x 6 cores",
		times{task: 12283.84, core: 10870.96, cube: 3394.884, scalar: 2656.33, mte1: 2166.824, mte2: 8616.671})
	t.StepKa, t.DepthA1, t.StepKb, t.DepthB1 = 2, 4, 4, 8
	add("library-matmul-4", "double buffering in L1",
		times{task: 5039.86, core: 4487.89, cube: 3116.472, scalar: 2073.97, mte1: 2332.914, mte2: 4051.458, fixpipe: 44.749})
	t.StepKa, t.DepthA1 = 8, 16
	add("library-matmul-5", "loads that fill L1",
		times{task: 4156.76, core: 3925.61, cube: 3352.087, scalar: 1464.492, mte1: 2750.454, mte2: 3778.555, fixpipe: 47.853})
	m.split = split{4, 1024, 1536}
	add("library-matmul-6", "two passes, for L2",
		times{task: 4088.36, core: 3786.26, cube: 3254.31, scalar: 1753.463, mte1: 2680.849, mte2: 3625.42, fixpipe: 47.398})
	t.Constant = true
	add("library-matmul-7", "constant tiling",
		times{task: 4053.44, core: 3665.12, cube: 3163.682, scalar: 968.616, mte1: 2609.617, mte2: 3513.806, fixpipe: 45.76})
	t.UnitFlag = true
	add("library-matmul-8", "unit flag",
		times{task: 4012.44, core: 3559.06, cube: 3076.396, scalar: 1026.069, mte1: 2533.512, mte2: 3435.584})
	return on("910B1", steps)
}

type libraryMatmul struct {
	split
	tiling TCubeTiling
}

func (m libraryMatmul) build(shrink int) launch {
	t := m.tiling
	t.M, t.N, t.K, t.SingleCoreM, t.SingleCoreN, t.SingleCoreK = side, side, side, m.m, m.n, side
	return launch{args: matmulArgs(tensor.Float16, shrink), Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: m.cores(),
		Main: func(k *Core) {
			a, b, c := Global[Half](k, "a"), Global[Half](k, "b"), Global[Half](k, "c")
			mm := NewMatmul[Half, Half](NewTPipe(k), t)
			for part := range m.blocks(k.GetBlockIdx(), shrink) {
				mm.SetTensorA(a.At(part.row*side), false)
				mm.SetTensorB(b.At(part.column*side), true)
				mm.SetTail(part.m, part.n, part.depth)
				mm.IterateAll(c.At(part.row*side+part.column), false)
			}
			mm.End()
		}}}
}

// side is M, N and K of the product C = A Bᵀ.
const side = 8192

func matmulArgs(c tensor.DType, shrink int) []sim.Arg {
	output := sim.Out
	if shrink > 1 {
		output = sim.InOut // only part of it is written
	}
	return []sim.Arg{
		sim.In("a", placeholder(tensor.Float16, side, side)), sim.In("b", placeholder(tensor.Float16, side, side)),
		output("c", placeholder(c, side, side)),
	}
}

// A split gives blocks of m x n to a grid of cores that is rowBlocks high. It moves down until C is covered.
type split struct{ rowBlocks, m, n int }

type block struct{ row, column, m, n, depth int }

func (s split) cores() int { return s.rowBlocks * CeilDiv(side, s.n) }

// blocks gives those of a core. Shrinking cuts their rows, then their depth, then their columns: that keeps the strides,
// and much of the reuse.
func (s split) blocks(core, shrink int) iter.Seq[block] {
	rowCut := min(shrink, 4)
	depthCut := min(shrink/rowCut, 4)
	columnCut := shrink / rowCut / depthCut
	return func(yield func(block) bool) {
		column := core / s.rowBlocks * s.n
		for row := core % s.rowBlocks * s.m; row < side; row += s.rowBlocks * s.m {
			if !yield(block{row, column, s.m / rowCut, min(s.n, side-column) / columnCut, side / depthCut}) {
				return
			}
		}
	}
}
