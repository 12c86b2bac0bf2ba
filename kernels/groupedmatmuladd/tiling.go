package groupedmatmuladd

import (
	"cmp"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// buffers cuts L1 into many shallow loads, which waste less of it on the short last step of each group.
const buffers = 4

type tiling struct {
	cube.Tiling
	groups int
}

func plan(c *sim.TilingContext) (sim.Plan, error) {
	if err := cmp.Or(validateArguments(c), validateShapes(c)); err != nil {
		return sim.Plan{}, err
	}
	if rows, err := validateGroupList(c); err != nil || rows == 0 {
		return sim.Plan{}, err
	}

	// On a device only the kernel knows the list, so the tiles are chosen as if each group had its share of the cores.
	x, weight, cores := c.Tensors["x"], c.Tensors["weight"], c.Cores(sim.CubeKernel)
	t := tiling{groups: c.Tensors["group-list"].Elements()}
	sizes := TCubeTiling{M: x.Shape()[1], N: weight.Shape()[1], K: x.Shape()[0], UsedCoreNum: CeilDiv(cores, t.groups)}
	t.Tiling = cube.Tune(c, sizes, buffers, MatmulLayout{TransposeA: true})
	t.Band = c.Tuning("band", t.Band)

	p := sim.Plan{Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: min(cores, t.groups*t.Tiles()), NoAutoSync: true}}
	half, bfloat16 := kernel[Half], kernel[BFloat16]
	if c.Tuning("mixed", 0) == 1 {
		half, bfloat16 = mixedKernel[Half], mixedKernel[BFloat16]
		p.Kernel.Type, p.WorkspaceBytes = sim.MixedKernel, p.Kernel.BlockDim*slots*t.BaseM*t.BaseN*SizeOf[float32]()
	}
	main := half
	if x.DType() == tensor.BFloat16 {
		main = bfloat16
	}
	p.Kernel.Main = func(k *Core) { main(k, &t) }
	return p, nil
}
