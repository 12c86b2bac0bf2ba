// Package tracetest has the kernels and the readers that the tests of traces and its views share.
package tracetest

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/sim/simtest"
	"github.com/aicoresim/aicoresim/tensor"
)

// Timed launches a kernel for its times alone, with float16 tensors x and y of 16 Mi elements.
func Timed(t testing.TB, chipName string, kernel sim.Kernel, listeners ...sim.Listener) *sim.Result {
	t.Helper()
	large := func() *tensor.Tensor { return tensor.Must(tensor.Placeholder(tensor.Float16, 1<<24)) }
	args := []sim.Arg{sim.In("x", large()), sim.InOut("y", large())}
	result, err := simtest.Device(t, chipName).Launch(t.Context(), kernel, args,
		sim.Options{TimingOnly: true, Checks: diag.Checks{Off: true}, Listeners: listeners})
	require.NoError(t, err)
	return result
}

// ExpTiles computes y = exp(x) through queues. Block 0 has extraTiles more than the others.
type ExpTiles struct {
	Blocks, Tiles, ExtraTiles, Buffers int
	Barrier                            bool
}

// Kernel returns the kernel.
func (e ExpTiles) Kernel() sim.Kernel { return sim.Kernel{BlockDim: e.Blocks, Main: e.main} }

func (e ExpTiles) main(k *Core) {
	const tile = 8192
	x, y, pipe := Global[Half](k, "x"), Global[Half](k, "y"), NewTPipe(k)
	in, out := NewTQue[Half](pipe, "in", VECIN, e.Buffers, 2*tile), NewTQue[Half](pipe, "out", VECOUT, e.Buffers, 2*tile)
	tiles := e.Tiles
	if k.GetBlockIdx() == 0 {
		tiles += e.ExtraTiles
	}
	for i := range tiles {
		at := (i*e.Blocks + k.GetBlockIdx()) * tile % (1 << 24)
		src := in.AllocTensor()
		DataCopy(src, x.At(at), tile)
		in.EnQue(src)
		src, dst := in.DeQue(), out.AllocTensor()
		for range 4 {
			Exp(dst, src, tile)
		}
		in.FreeTensor(src)
		out.EnQue(dst)
		dst = out.DeQue()
		DataCopy(y.At(at), dst, tile)
		out.FreeTensor(dst)
		if e.Barrier {
			k.PipeBarrier(PIPE_ALL)
		}
	}
}

// ProductThenExp has each cube core hand its products to its vector cores, if the kernel is mixed.
func ProductThenExp(kind sim.KernelType, rounds int) sim.Kernel {
	const side = 128
	return sim.Kernel{Type: kind, BlockDim: 3, Main: func(k *Core) {
		x, y := Global[Half](k, "x"), Global[Half](k, "y")
		if kind == sim.MixedKernel && k.IsAIV() {
			tile := NewLocalTensor[Half](k, "tile", VECIN, 0, side*side)
			for range rounds {
				k.CrossCoreWaitFlag(1)
				DataCopy(tile, y, side*side)
				k.SetWaitFlag(MTE2_V)
				Exp(tile, tile, side*side)
				k.CrossCoreSetFlag(WithinGroup, PIPE_V, 2)
			}
			return
		}
		shape := TCubeTiling{M: side, N: side, K: 4 * side, SingleCoreM: side, SingleCoreN: side, BaseM: 64, BaseN: 64, BaseK: 64}
		mm := NewMatmul[Half, Half](NewTPipe(k), GetMatmulTiling(k.Chip(), shape, MatmulLayout{}))
		for range rounds {
			mm.SetTensorA(x, false)
			mm.SetTensorB(x, false)
			mm.IterateAll(y, false)
			if kind == sim.MixedKernel {
				k.CrossCoreSetFlag(WithinGroup, PIPE_FIX, 1)
				k.CrossCoreWaitFlag(2)
			}
		}
		mm.End()
	}}
}

// jumble issues work, flags and barriers at random, in bursts long enough to fill a FIFO.
func jumble(seed uint64, blocks int) sim.Kernel {
	return sim.Kernel{BlockDim: blocks, Main: func(k *Core) {
		r := rand.New(rand.NewPCG(seed, uint64(k.GetBlockIdx())))
		x, y := Global[Half](k, "x"), Global[Half](k, "y")
		a, b := NewLocalTensor[Half](k, "a", VECIN, 0, 4096), NewLocalTensor[Half](k, "b", VECOUT, 8192, 4096)
		events, set := []HardEvent{MTE2_V, V_MTE2, V_MTE3, MTE3_MTE2, V_S, S_MTE2}, map[HardEvent]bool{}
		size := func() int { return 16 << r.IntN(9) }
		toggle := func() {
			e := events[r.IntN(len(events))]
			if set[e] = !set[e]; set[e] {
				k.SetFlag(e, 0)
			} else {
				k.WaitFlag(e, 0)
			}
		}
		calls := []func(){
			func() { DataCopy(a, x.At(16*r.IntN(1<<16)), size()) },
			func() { DataCopy(y.At(16*r.IntN(1<<16)), b, size()) },
			func() { Exp(b, a, size()) },
			func() { k.Scalar(1 + r.IntN(4)) },
			func() { x.GetValue(r.IntN(1 << 16)) },
			func() { k.PipeBarrier(PIPE_MTE2) },
			toggle, toggle,
		}
		for i := range 40 {
			call := calls[r.IntN(len(calls))]
			for range []int{1, 1, 3, 50}[r.IntN(4)] {
				call()
			}
			if r.IntN(30) == 0 {
				k.PipeBarrier(PIPE_ALL)
			}
			if i%16 == 15 && blocks <= k.Chip().VectorCores() {
				k.SyncAll()
			}
		}
	}}
}

// A NamedKernel is a kernel with the chip to run it on.
type NamedKernel struct {
	Name, Chip string
	sim.Kernel
}

// KernelsOfEachKind has a kernel for each way of using cores.
func KernelsOfEachKind() []NamedKernel {
	return []NamedKernel{
		{"vector", "910B3", ExpTiles{Blocks: 4, Tiles: 10, Buffers: 2}.Kernel()},
		{"cube", "910B3", ProductThenExp(sim.CubeKernel, 3)},
		{"mixed", "910B3", ProductThenExp(sim.MixedKernel, 3)},
		{"coupled", "310P3", ProductThenExp(sim.CubeKernel, 1)},
		{"rounds", "310B1", jumble(1, 4)},
		{"jumble", "910B3", jumble(2, 3)},
	}
}

// KernelsWithLongPaths adds to [KernelsOfEachKind] some whose critical path changes pipe and core often.
func KernelsWithLongPaths() []NamedKernel {
	kernels := append(KernelsOfEachKind(), NamedKernel{"long mixed", "910B3", ProductThenExp(sim.MixedKernel, 40)})
	for seed := range uint64(6) {
		kernels = append(kernels, NamedKernel{fmt.Sprint("jumble ", seed), "910B3", jumble(seed+10, 2)},
			NamedKernel{fmt.Sprint("rounds ", seed), "310B1", jumble(seed+30, 3)})
	}
	return kernels
}
