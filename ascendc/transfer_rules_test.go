package ascendc_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
)

func onCube(main func(k *Core)) sim.Kernel {
	return sim.Kernel{Type: sim.CubeKernel, BlockDim: 1, Main: main}
}

func onVector(main func(k *Core)) sim.Kernel { return sim.Kernel{BlockDim: 1, Main: main} }

// placedAt is 8 KB at the start of a position's memory.
func placedAt[T Element](k *Core, position TPosition) LocalTensor[T] {
	return NewLocalTensor[T](k, position.String(), position, 0, 8<<10/SizeOf[T]())
}

func roomyWorkspace() sim.Arg { return sim.Workspace(tensorOf[uint8](make([]float64, 1<<16))) }

func TestBlockCountLeftOut(t *testing.T) {
	for _, call := range []func(k *Core){
		func(k *Core) {
			DataCopy(placedAt[Half](k, VECIN), GetUserWorkspace[Half](k), DataCopyParams{BlockLen: 2})
		},
		func(k *Core) {
			DataCopyPad(GetUserWorkspace[Half](k), placedAt[Half](k, VECOUT), DataCopyExtParams{BlockLen: 2})
		},
	} {
		requireFault(t, "a2", onVector(call), diag.ZeroField, "warning", "moves nothing", "BlockCount", "default is 1")
	}
	requireFault(t, "310p", onCube(func(k *Core) {
		DataCopyMatrix(placedAt[Half](k, CO2), placedAt[Half](k, CO1), DataCopyParams{BlockLen: 1}, false)
	}), diag.ZeroField, "DataCopyMatrix moves nothing")

	// With a length of 0, Ascend C's default moves nothing either.
	got := inUB[Half](t, "a2", counting(1, 32), func(_ *Core, ub LocalTensor[Half]) {
		DataCopy(ub, ub.At(16), 0)
		DataCopy(ub, ub.At(16), DataCopyParams{})
	})
	assert.Equal(t, counting(1, 32), got)
}
