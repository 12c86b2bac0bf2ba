package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// readLadder only reads an fp16 matrix, on 48 cores. Measured by Huawei: asc-devkit, best practices, data_copy.
func readLadder() []step {
	const n = 12288
	return on("910B1", []step{
		{name: "read-1", what: "copies of 128 B", design: walk{width: n, rows: 1, columns: 64, band: n, passes: 1}, sample: 16,
			measured: times{task: 564.84, mte2: 548.161}},
		{name: "read-2", what: "64 bursts of 128 B", design: walk{width: n, rows: 64, columns: 64, band: n, passes: 1}, sample: 4,
			measured: times{task: 233.54, mte2: 220.772}},
		{name: "read-3", what: "64 bursts of 2 KB", design: walk{width: n, rows: 64, columns: 1024, band: n, passes: 1}, sample: 4,
			measured: times{task: 215.82, mte2: 202.657}},
		{name: "read-4", what: "misaligned rows", design: walk{width: n - 1, rows: 64, columns: 1024, band: n, passes: 1}, sample: 4,
			measured: times{task: 275.3, mte2: 259.047}},
		{name: "read-5", what: "four passes over all", design: walk{width: n, rows: 64, columns: 1024, band: n, passes: 4},
			measured: times{task: 828.06, core: 816.05}},
		{name: "read-6", what: "four passes per band", design: walk{width: n, rows: 64, columns: 1024, band: n / 4, passes: 4},
			measured: times{task: 365.74, core: 354.56}},
		{name: "read-7", what: "all read one block at once", design: sharedRead{}, sample: 4,
			measured: times{task: 539.42, mte2: 474.717}},
		{name: "read-8", what: "each starts at its own", design: sharedRead{staggered: true}, sample: 4,
			measured: times{task: 328.88, mte2: 307.38}},
	})
}

// readL1Ladder is readLadder on 24 cube cores, whose copies turn rows into fractals. It is from the same sample.
func readL1Ladder() []step {
	const n = 12288
	tiles := func(width, columns, band, passes int) walk {
		return walk{reader: intoL1, width: width, rows: 64, columns: columns, band: band, passes: passes}
	}
	return on("910B1", []step{
		{name: "read-l1-1", what: "64 rows of 128 B", design: tiles(n, 64, n, 1), sample: 4,
			measured: times{task: 300.7, mte2: 283.508}},
		{name: "read-l1-2", what: "64 rows of 512 B", design: tiles(n, 256, n, 1), sample: 4,
			measured: times{task: 230.24, mte2: 214.519}},
		{name: "read-l1-3", what: "misaligned rows", design: tiles(n-1, 256, n, 1), sample: 4,
			measured: times{task: 438.76, mte2: 422.515}},
		{name: "read-l1-4", what: "four passes over all", design: tiles(n, 1024, n, 4),
			measured: times{task: 899.34, core: 872.19}},
		{name: "read-l1-5", what: "four passes per band", design: tiles(n, 1024, n/4, 4),
			measured: times{task: 414.96, core: 397.8}},
		{name: "read-l1-6", what: "all read one block at once", design: sharedRead{reader: intoL1}, sample: 4,
			measured: times{task: 278.56, mte2: 240.198}},
		{name: "read-l1-7", what: "each starts at its own", design: sharedRead{reader: intoL1, staggered: true}, sample: 4,
			measured: times{task: 221.34, mte2: 209.8}},
	})
}

// A reader is where the tiles go, which also settles the kind of core.
type reader int

const (
	intoUB reader = iota
	intoL1
)

func (r reader) cores() int { return [...]int{intoUB: 48, intoL1: 24}[r] }

func (r reader) newTile(k *Core, elements int) LocalTensor[Half] {
	return NewLocalTensor[Half](k, "tile", [...]TPosition{intoUB: VECIN, intoL1: A1}[r], 0, elements)
}

func (r reader) read(tile LocalTensor[Half], x GlobalTensor[Half], rows, columns, width int) {
	if r == intoL1 {
		DataCopy(tile, x, Nd2NzParams{NdNum: 1, NValue: rows, DValue: columns, SrcDValue: width, DstNzC0Stride: rows, DstNzNStride: 1})
		return
	}
	size := SizeOf[Half]()
	DataCopyPad(tile, x, DataCopyExtParams{BlockCount: rows, BlockLen: columns * size, SrcStride: (width - columns) * size})
}

// launch is of a kernel whose tiles all land on one another, since nobody looks at them.
func (r reader) launch(height, width int, kernel func(*Core)) launch {
	kind := [...]sim.KernelType{intoUB: sim.VectorKernel, intoL1: sim.CubeKernel}[r]
	return launch{
		Kernel: sim.Kernel{Type: kind, BlockDim: r.cores(), Main: kernel},
		args:   []sim.Arg{sim.In("x", placeholder(tensor.Float16, height, width))},
		unsafe: true,
	}
}

// A walk gives each core its own rows of 12288. It reads them in tiles, one band of columns at a time.
type walk struct {
	reader
	width, rows, columns, band, passes int
}

func (w walk) build(shrink int) launch {
	height := max(w.rows, 12288/w.cores()/shrink)
	return w.launch(w.cores()*height, w.width, func(k *Core) {
		x := Global[Half](k, "x").At(k.GetBlockIdx() * height * w.width)
		tile := w.newTile(k, w.rows*w.columns)
		for left := 0; left < w.width; left += w.band {
			for range w.passes {
				w.readBand(tile, x.At(left), height, min(w.band, w.width-left))
			}
		}
		k.PipeBarrier(PIPE_ALL)
	})
}

func (w walk) readBand(tile LocalTensor[Half], band GlobalTensor[Half], height, width int) {
	for row := 0; row < height; row += w.rows {
		for column := 0; column < width; column += w.columns {
			w.read(tile, band.At(row*w.width+column), w.rows, min(w.columns, width-column), w.width)
		}
	}
}

// In a sharedRead every core reads the whole of a small matrix, past L2.
type sharedRead struct {
	reader
	staggered bool
}

func (s sharedRead) build(shrink int) launch {
	const height, width, columns = 6144, 512, 64
	blocks, rows := s.cores(), height/s.cores()
	return s.launch(height, width, func(k *Core) {
		x := Global[Half](k, "x")
		x.SetL2CacheHint(CACHE_MODE_DISABLE)
		tile := s.newTile(k, rows*columns)
		for turn := range CeilDiv(blocks, shrink) {
			block := turn
			if s.staggered {
				block = (turn + k.GetBlockIdx()) % blocks
			}
			for column := 0; column < width; column += columns {
				s.read(tile, x.At(block*rows*width+column), rows, columns, width)
			}
		}
		k.PipeBarrier(PIPE_ALL)
	})
}
