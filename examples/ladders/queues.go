package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
)

// queueAddLadder adds 80 Mi fp16 elements through queues of one buffer each. Measured by Huawei: msopprof,
// sample_inter_core_balance and sample_memory_access. Where that gives a range over the cores, this is its middle.
func queueAddLadder() []step {
	const n = 80 << 20
	return on("910B4", []step{
		{name: "queue-add-1", what: "one core", design: queueAdd{elements: n, cores: 1, tile: 2048},
			measured: times{task: 14975.22, core: 14974.34, vec: 1663.6, mte2: 12734, mte3: 5924}},
		{name: "queue-add-2", what: "8 cores", design: queueAdd{elements: n, cores: 8, tile: 2048},
			measured: times{task: 2049.78, core: 2027.9, vec: 207.9, mte2: 1748, mte3: 807}},
		{name: "queue-add-3", what: "larger tiles", design: queueAdd{elements: n, cores: 8, tile: 20480},
			measured: times{task: 892.02, core: 831.3, vec: 109.3, mte2: 713, mte3: 225}},
	})
}

// smallAddLadder is queue-add's kernel on so little data that its start-up shows. Measured by Huawei: msopprof,
// sample_overhead. Its two steps differ only in what the compiler makes of them, so the second stands for both.
func smallAddLadder() []step {
	return on("910B4", []step{
		{name: "small-add-2", what: "ten tiles of 1 KB", design: queueAdd{elements: 5120, cores: 1, tile: 512},
			measured: times{task: 5.18, core: 4.60, vec: 0.284, scalar: 2.58, mte2: 2.51, mte3: 1.62}},
	})
}

type queueAdd struct{ elements, cores, tile int }

func (a queueAdd) build(shrink int) launch {
	tiles := CeilDiv(a.elements/a.cores/a.tile, shrink)
	return launch{
		Kernel: sim.Kernel{BlockDim: a.cores, Main: func(k *Core) { a.kernel(k, tiles) }},
		args:   addArgs(a.cores * tiles * a.tile),
	}
}

func (a queueAdd) kernel(k *Core, tiles int) {
	x, y, z := Global[Half](k, "x"), Global[Half](k, "y"), Global[Half](k, "z")
	pipe, bytes := NewTPipe(k), a.tile*SizeOf[Half]()
	xQueue := NewTQue[Half](pipe, "x", VECIN, 1, bytes)
	yQueue := NewTQue[Half](pipe, "y", VECIN, 1, bytes)
	zQueue := NewTQue[Half](pipe, "z", VECOUT, 1, bytes)

	for i := range tiles {
		at := (k.GetBlockIdx()*tiles + i) * a.tile

		xLocal, yLocal := xQueue.AllocTensor(), yQueue.AllocTensor()
		DataCopy(xLocal, x.At(at), a.tile)
		DataCopy(yLocal, y.At(at), a.tile)
		xQueue.EnQue(xLocal)
		yQueue.EnQue(yLocal)

		xLocal, yLocal = xQueue.DeQue(), yQueue.DeQue()
		zLocal := zQueue.AllocTensor()
		Add(zLocal, xLocal, yLocal, a.tile)
		zQueue.EnQue(zLocal)
		xQueue.FreeTensor(xLocal)
		yQueue.FreeTensor(yLocal)

		zLocal = zQueue.DeQue()
		DataCopy(z.At(at), zLocal, a.tile)
		zQueue.FreeTensor(zLocal)
	}
}
