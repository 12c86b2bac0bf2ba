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
		{name: "read-1", what: "copies of 128 B", design: walk{width: n, rows: 1, columns: 64, band: n, passes: 1},
			measured: times{task: 564.84, mte2: 548.161}},
		{name: "read-2", what: "64 bursts of 128 B", design: walk{width: n, rows: 64, columns: 64, band: n, passes: 1},
			measured: times{task: 233.54, mte2: 220.772}},
		{name: "read-3", what: "64 bursts of 2 KB", design: walk{width: n, rows: 64, columns: 1024, band: n, passes: 1},
			measured: times{task: 215.82, mte2: 202.657}},
		{name: "read-4", what: "misaligned rows", design: walk{width: n - 1, rows: 64, columns: 1024, band: n, passes: 1},
			measured: times{task: 275.3, mte2: 259.047}},
		{name: "read-5", what: "four passes over all", design: walk{width: n, rows: 64, columns: 1024, band: n, passes: 4},
			measured: times{task: 828.06, core: 816.05}},
		{name: "read-6", what: "four passes per band", design: walk{width: n, rows: 64, columns: 1024, band: n / 4, passes: 4},
			measured: times{task: 365.74, core: 354.56}},
		{name: "read-7", what: "all read one block at once", design: sharedRead{},
			measured: times{task: 539.42, mte2: 474.717}},
		{name: "read-8", what: "each starts at its own", design: sharedRead{staggered: true},
			measured: times{task: 328.88, mte2: 307.38}},
	})
}

const readers = 48

// A walk gives each core its own rows. It reads them in tiles, one band of columns at a time.
type walk struct{ width, rows, columns, band, passes int }

func (w walk) build(shrink int) launch {
	height := max(w.rows, 256/shrink)
	return reading(readers*height, w.width, func(k *Core) {
		x := Global[Half](k, "x").At(k.GetBlockIdx() * height * w.width)
		tile := NewLocalTensor[Half](k, "tile", VECIN, 0, w.rows*w.columns)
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
			readTile(tile, band.At(row*w.width+column), w.rows, min(w.columns, width-column), w.width)
		}
	}
}

// In a sharedRead every core reads the whole of a small matrix, past L2.
type sharedRead struct{ staggered bool }

func (s sharedRead) build(shrink int) launch {
	const width, rows, columns = 512, 128, 64
	return reading(readers*rows, width, func(k *Core) {
		x := Global[Half](k, "x")
		x.SetL2CacheHint(CACHE_MODE_DISABLE)
		tile := NewLocalTensor[Half](k, "tile", VECIN, 0, rows*columns)
		for turn := range readers / shrink {
			block := turn
			if s.staggered {
				block = (turn + k.GetBlockIdx()) % readers
			}
			for column := 0; column < width; column += columns {
				readTile(tile, x.At(block*rows*width+column), rows, columns, width)
			}
		}
		k.PipeBarrier(PIPE_ALL)
	})
}

func readTile(tile LocalTensor[Half], x GlobalTensor[Half], rows, columns, width int) {
	size := SizeOf[Half]()
	DataCopyPad(tile, x, DataCopyExtParams{BlockCount: rows, BlockLen: columns * size, SrcStride: (width - columns) * size})
}

// reading launches a kernel whose tiles all land on one another, since nobody looks at them.
func reading(height, width int, kernel func(*Core)) launch {
	return launch{
		Kernel: sim.Kernel{BlockDim: readers, Main: kernel},
		args:   []sim.Arg{sim.In("x", placeholder(tensor.Float16, height, width))},
		unsafe: true,
	}
}
