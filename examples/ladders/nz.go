package main

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// toNZLadder rewrites an fp16 matrix of 8192 x 8192 as strips of 16 columns, on 48 vector cores.
// Measured by Huawei: asc-devkit, best practices, bank_conflict_nd2nz.
func toNZLadder() []step {
	return on("910B1", []step{
		{name: "to-nz-1", what: "strips in one bank group", design: toNZ{pitch: 144},
			measured: times{task: 151.42, core: 138, vec: 47.79, scalar: 6.586, mte2: 113.856, mte3: 76.76}},
		{name: "to-nz-2", what: "padded by a block", design: toNZ{pitch: 145},
			measured: times{task: 144, core: 131.44, vec: 7.133, scalar: 7.76, mte2: 115.405, mte3: 76.532}},
	})
}

// In a toNZ, the strips of a tile lie pitch blocks apart in UB.
type toNZ struct{ pitch int }

// The cores form a grid over the matrix.
const gridRows, gridColumns = 6, 8

func (n toNZ) build(shrink int) launch {
	height := side / shrink
	return launch{
		Kernel: sim.Kernel{BlockDim: gridRows * gridColumns, Main: func(k *Core) { n.kernel(k, height) }},
		args:   []sim.Arg{sim.In("x", placeholder(tensor.Float16, height, side)), sim.Out("z", placeholder(tensor.Float16, height, side))},
	}
}

func (n toNZ) kernel(k *Core, height int) {
	const tileRows, strips, tileColumns = 144, 8, 8 * fractal
	x, z := Global[Half](k, "x"), Global[Half](k, "z")
	inSize, outSize := tileRows*tileColumns, n.pitch*tileColumns
	var in, out [2]LocalTensor[Half]
	for id := range 2 {
		in[id] = NewLocalTensor[Half](k, "nd", VECIN, id*inSize*SizeOf[Half](), inSize)
		out[id] = NewLocalTensor[Half](k, "nz", VECOUT, (2*inSize+id*outSize)*SizeOf[Half](), outSize)
		k.SetFlag(V_MTE2, id)
		k.SetFlag(MTE3_V, id)
	}

	tilesDown := CeilDiv(height, tileRows)
	top := func(band int) int { return (band*(tilesDown/gridRows) + min(band, tilesDown%gridRows)) * tileRows }
	band, left := k.GetBlockIdx()/gridColumns, k.GetBlockIdx()%gridColumns*side/gridColumns
	for row, id := top(band), 0; row < top(band+1); row += tileRows {
		rows := min(tileRows, height-row)
		for column := left; column < left+side/gridColumns; column, id = column+tileColumns, 1-id {
			k.WaitFlag(V_MTE2, id)
			DataCopy(in[id], x.At(row*side+column), DataCopyParams{BlockCount: rows, BlockLen: strips, SrcGap: side/fractal - strips})
			k.SetFlag(MTE2_V, id)

			k.WaitFlag(MTE2_V, id)
			k.WaitFlag(MTE3_V, id)
			Copy(out[id], in[id], Repeat{Mask: tileColumns, Times: rows, Dst: Stride(n.pitch, 1)})
			k.SetFlag(V_MTE2, id)
			k.SetFlag(V_MTE3, id)

			k.WaitFlag(V_MTE3, id)
			DataCopy(z.At(column*height+row*fractal), out[id],
				DataCopyParams{BlockCount: strips, BlockLen: rows, SrcGap: n.pitch - rows, DstGap: height - rows})
			k.SetFlag(MTE3_V, id)
		}
	}

	for id := range 2 {
		k.WaitFlag(V_MTE2, id)
		k.WaitFlag(MTE3_V, id)
	}
}
