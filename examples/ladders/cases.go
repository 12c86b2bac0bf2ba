package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// These ladders are the Ascend C guide's cases of tuning the Matmul library, measured by Huawei. The pages name no chip
// and leave out parts of each design, which are guessed here. So only the order counts.

// tilingLadder gives the time of MTE2 for its last two steps, which is all that the guide has for them.
func tilingLadder() []step {
	c := matmulCase{m: 4096, n: 5120, k: 4096, coreM: 2048, coreN: 2560, base: [3]int{64, 64, 256}, stepKa: 1, stepKb: 1}
	steps := []step{c.step("tiling-1", "4 cores", 12045)}
	c.coreM, c.coreN = 1024, 1024
	steps = append(steps, c.step("tiling-2", "20 cores", 2532))
	c.base = [3]int{baseM, baseN, baseK}
	steps = append(steps, c.step("tiling-3", "blocks that fill L0C", 808))
	c.stepKa, c.stepKb = stepsA, stepsB
	return on("910B3", append(steps, c.step("tiling-4", "loads that fill L1", 591)))
}

func staggerLadder() []step {
	together := matmulCase{m: 768, n: 2048, k: 6144, coreM: 128, coreN: 512, base: [3]int{baseM, baseN, baseK},
		stepKa: stepsA, stepKb: stepsB}
	apart := together
	apart.reorderK = true
	return on("910B2", []step{
		together.step("stagger-1", "all cores start at K = 0", 98.72), apart.step("stagger-2", "each at its own K", 85.68),
	})
}

// shortKLadder gives the time of the slowest core. The guide has this product on three pages. The one with 20 cores has
// three times the others' times, and says nothing that explains it.
func shortKLadder() []step {
	c := matmulCase{m: 128, n: 30720, k: 64, coreM: 128, coreN: 1536, base: [3]int{baseM, baseN, baseK}, stepKa: 4, stepKb: 4}
	unit := c
	unit.unitFlag = true
	on20 := []step{c.step("short-k-1", "Fixpipe waits for Mmad", 37.39), unit.step("short-k-2", "unit flag", 34.66)}

	c.coreN = 1280
	constant := c
	constant.constant = true
	on24 := []step{c.step("short-k-3", "as 1, on 24 cores", 10.62), constant.step("short-k-4", "constant tiling", 7.87)}
	for i := range on24 {
		on24[i].race = " on 24 cores"
	}
	return append(on("910B4", on20), on("910B2", on24)...)
}

// A matmulCase multiplies row-major fp16 matrices into fp32, with a block of coreM x coreN on each core.
type matmulCase struct {
	m, n, k, coreM, coreN int
	// base is M, N and K of the base block. L1 has two buffers for each operand, of so many blocks along K.
	base                         [3]int
	stepKa, stepKb               int
	unitFlag, reorderK, constant bool
}

func (c matmulCase) step(name, what string, time float64) step {
	return step{name: name, what: what, design: c, orderOnly: true, measured: times{task: time}}
}

func (c matmulCase) build(shrink int) launch {
	depth, down := max(c.k/shrink, c.base[2]), c.m/c.coreM
	t := TCubeTiling{
		M: c.m, N: c.n, K: depth, SingleCoreM: c.coreM, SingleCoreN: c.coreN, SingleCoreK: depth,
		BaseM: c.base[0], BaseN: c.base[1], BaseK: c.base[2], DbL0AB: 2, DbL0C: 1, UnitFlag: c.unitFlag, Constant: c.constant,
		StepKa: c.stepKa, DepthA1: 2 * c.stepKa, StepKb: c.stepKb, DepthB1: 2 * c.stepKb,
	}
	// The samples copy their tiling from GM word by word: all of it, or with a constant one only the shapes.
	words := 50
	if c.constant {
		words = 8
	}
	return launch{
		Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: down * c.n / c.coreN, Main: func(k *Core) {
			for i := range words {
				Global[int32](k, "tiling").GetValue(i)
			}
			row, column := k.GetBlockIdx()%down*c.coreM, k.GetBlockIdx()/down*c.coreN
			mm := NewMatmulWith[Half, float32](NewTPipe(k), t, MatmulConfig{ReorderK: c.reorderK})
			mm.SetTensorA(Global[Half](k, "a").At(row*depth), false)
			mm.SetTensorB(Global[Half](k, "b").At(column), false)
			mm.IterateAll(Global[float32](k, "c").At(row*c.n+column), false)
			mm.End()
		}},
		args: []sim.Arg{
			sim.In("a", placeholder(tensor.Float16, c.m, depth)), sim.In("b", placeholder(tensor.Float16, depth, c.n)),
			sim.Out("c", placeholder(tensor.Float32, c.m, c.n)), sim.In("tiling", tensor.Must(tensor.New(tensor.Int32, words))),
		},
	}
}
