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
		{name: "queue-add-1", what: "one core", design: queueAdd{elements: n, cores: 1, tile: 2048}, sample: 16,
			measured: times{task: 14975.22, core: 14974.34, vec: 1663.6, mte2: 12734, mte3: 5924}},
		{name: "queue-add-2", what: "8 cores", design: queueAdd{elements: n, cores: 8, tile: 2048}, sample: 4,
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

// doubleBufferLadder is queue-add's kernel with eight times the arithmetic. Measured by Huawei: msopprof,
// sample_double_buffer.
func doubleBufferLadder() []step {
	const n = 80 << 20
	return on("910B4", []step{
		{name: "double-buffer-1", what: "one buffer", design: queueAdd{elements: n, cores: 8, tile: 20480, adds: 8},
			measured: times{task: 1378.09, core: 1370.3, vec: 844.04, mte2: 509.3, mte3: 203.9}},
		{name: "double-buffer-2", what: "two of half the size", design: queueAdd{elements: n, cores: 8, tile: 10240, buffers: 2, adds: 8},
			measured: times{task: 959.62, core: 945.8, vec: 888.2, mte2: 793.4, mte3: 249.2}},
	})
}

// A queueAdd has one buffer in each queue and one Add for each tile, unless it says more.
type queueAdd struct{ elements, cores, tile, buffers, adds int }

func (a queueAdd) build(shrink int) launch {
	tiles := CeilDiv(a.elements/a.cores/a.tile, shrink)
	return launch{
		Kernel: sim.Kernel{BlockDim: a.cores, Main: func(k *Core) { a.kernel(k, tiles) }},
		args:   addArgs(a.cores * tiles * a.tile),
	}
}

func (a queueAdd) kernel(k *Core, tiles int) {
	x, y, z := Global[Half](k, "x"), Global[Half](k, "y"), Global[Half](k, "z")
	pipe, buffers, bytes := NewTPipe(k), max(1, a.buffers), a.tile*SizeOf[Half]()
	xQueue := NewTQue[Half](pipe, "x", VECIN, buffers, bytes)
	yQueue := NewTQue[Half](pipe, "y", VECIN, buffers, bytes)
	zQueue := NewTQue[Half](pipe, "z", VECOUT, buffers, bytes)

	for i := range tiles {
		at := (k.GetBlockIdx()*tiles + i) * a.tile

		xLocal, yLocal := xQueue.AllocTensor(), yQueue.AllocTensor()
		DataCopy(xLocal, x.At(at), a.tile)
		DataCopy(yLocal, y.At(at), a.tile)
		xQueue.EnQue(xLocal)
		yQueue.EnQue(yLocal)

		xLocal, yLocal = xQueue.DeQue(), yQueue.DeQue()
		zLocal := zQueue.AllocTensor()
		for range max(1, a.adds) {
			Add(zLocal, xLocal, yLocal, a.tile)
		}
		zQueue.EnQue(zLocal)
		xQueue.FreeTensor(xLocal)
		yQueue.FreeTensor(yLocal)

		zLocal = zQueue.DeQue()
		DataCopy(z.At(at), zLocal, a.tile)
		zQueue.FreeTensor(zLocal)
	}
}
