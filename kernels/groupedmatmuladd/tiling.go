package groupedmatmuladd

import (
	"cmp"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/cube"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// libraryBuffers cuts L1 into many shallow loads, which waste less of it on the short last step of each group.
const libraryBuffers = 4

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

	// On a device only the kernel knows the list, so the tiling does not depend on it.
	x, weight := c.Tensors["x"], c.Tensors["weight"]
	t, mixed := tiling{groups: c.Tensors["group-list"].Elements()}, tuning.On(c, "mixed", false)
	t.Tiling = cube.Tune(c, cube.Problem{M: x.Shape()[1], N: weight.Shape()[1], K: x.Shape()[0], Products: t.groups,
		Grouped: true, CanSplit: !mixed && c.Chip.CrossCoreFlags, ResultBytes: SizeOf[float32](), Cores: c.Cores(sim.CubeKernel),
		MatmulLayout: MatmulLayout{TransposeA: true, DType: x.DType()},
	}, libraryBuffers)

	p := sim.Plan{Kernel: sim.Kernel{Type: sim.CubeKernel, BlockDim: t.UsedCoreNum, NoAutoSync: true}}
	half, bfloat16 := kernel[Half], kernel[BFloat16]
	if t.Slices > 1 {
		half, bfloat16 = splitKernel[Half], splitKernel[BFloat16]
	} else if mixed {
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
