package main

import . "github.com/aicoresim/aicoresim/ascendc"

const (
	slotFull, slotFree = 0, 1 // their ids
)

// A tile is m x n elements of y. On its way there it lies in a slot of the workspace, as float32 with no gaps.
type tile struct {
	row, column, m, n int
	slot              GlobalTensor[float32]
}

// tiles lists the work of one group of cores. The groups take the tiles in turn.
func (t *tiling) tiles(k *Core, group int) (tiles []tile) {
	workspace, down := GetUserWorkspace[float32](k), CeilDiv(t.M, t.BaseM)
	for i := group; i < down*CeilDiv(t.N, t.BaseN); i += k.GetBlockNum() {
		row, column, slot := i%down*t.BaseM, i/down*t.BaseN, group*t.slots+len(tiles)%t.slots
		m, n := min(t.BaseM, t.M-row), min(t.BaseN, t.N-column)
		tiles = append(tiles, tile{row, column, m, n, workspace.At(slot * t.BaseM * t.BaseN)})
	}
	return tiles
}

func (t *tiling) kernel(k *Core) {
	k.GetTilingData()
	if k.IsAIC() {
		t.multiply(k, t.tiles(k, k.GetBlockIdx()))
	} else {
		t.activate(k, t.tiles(k, k.GetBlockIdx()/k.GetTaskRation()))
	}
}

// multiply is the cube core's part.
func (t *tiling) multiply(k *Core, tiles []tile) {
	x, w := Global[Half](k, "x"), Global[Half](k, "w")
	mm := NewMatmul[Half, float32](NewTPipe(k), t.TCubeTiling)
	for i, tile := range tiles {
		mm.SetOrgShape(t.M, t.N, t.K, tile.n)
		mm.SetSingleShape(tile.m, tile.n, t.K)
		mm.SetTensorA(x.At(tile.row*t.K), false)
		mm.SetTensorB(w.At(tile.column), false)
		mm.Iterate() // into L0C, so the slot need not be free yet
		if i >= t.slots {
			k.CrossCoreWaitFlag(slotFree)
		}
		mm.GetTensorC(tile.slot, false)
		k.CrossCoreSetFlag(WithinGroup, PIPE_FIX, slotFull)
	}
	mm.End()
}

// activate is a vector core's part: the upper or the lower half of each tile, some rows at a time.
func (t *tiling) activate(k *Core, tiles []tile) {
	y, pipe, size := Global[Half](k, "y"), NewTPipe(k), t.rows*t.BaseN
	inQueue := NewTQue[float32](pipe, "in", VECIN, t.buffers, size*SizeOf[float32]())
	outQueue := NewTQue[Half](pipe, "out", VECOUT, t.buffers, size*SizeOf[Half]())
	wide := NewTBuf[float32](pipe, "wide", VECCALC, size*SizeOf[float32]()).Get()

	for i, tile := range tiles {
		from, to := tile.m*k.GetSubBlockIdx()/2, tile.m*(k.GetSubBlockIdx()+1)/2
		k.CrossCoreWaitFlag(slotFull)
		for row := from; row < to; row += t.rows {
			rows := min(t.rows, to-row)

			in := inQueue.AllocTensor()
			DataCopy(in, tile.slot.At(row*tile.n), rows*tile.n)
			inQueue.EnQue(in)

			in = inQueue.DeQue()
			gelu(wide, in, rows*tile.n)
			inQueue.FreeTensor(in)
			out := outQueue.AllocTensor()
			Cast(out, wide, CAST_RINT, rows*tile.n)
			outQueue.EnQue(out)

			out = outQueue.DeQue()
			DataCopyPad(y.At((tile.row+row)*t.N+tile.column), out, DataCopyExtParams{
				BlockCount: rows, BlockLen: tile.n * SizeOf[Half](), DstStride: (t.N - tile.n) * SizeOf[Half]()})
			outQueue.FreeTensor(out)
		}
		if i+t.slots < len(tiles) {
			k.CrossCoreSetFlag(WithinGroup, PIPE_MTE2, slotFree) // as soon as the loads are done
		}
	}
}

// gelu sets y to x (1 + tanh u) / 2, which is x / (1 + exp(-2u)), where u = sqrt(2/π) (x + 0.044715 x³).
func gelu(y, x LocalTensor[float32], n int) {
	const minusTwoRoot = -1.5957691216057308
	Mul(y, x, x, n)
	Muls(y, y, minusTwoRoot*0.044715, n)
	Adds(y, y, minusTwoRoot, n)
	Mul(y, y, x, n)
	Exp(y, y, n)
	Adds(y, y, 1, n)
	Div(y, x, y, n)
}
