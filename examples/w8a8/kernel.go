package main

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// A tile is m x n elements of y. Its sums lie in a slot of the workspace, with no gaps.
type tile struct {
	row, column, m, n int
	slot              GlobalTensor[int32]
}

// tiles is the work of one vector core. They take the tiles in turn, first one of each group and then the other.
func (t *tiling) tiles(k *Core) iter.Seq[tile] {
	return func(yield func(tile) bool) {
		workspace, down := GetUserWorkspace[int32](k), CeilDiv(t.M, t.BaseM)
		first := k.GetSubBlockIdx()*k.GetBlockNum() + k.GetBlockIdx()/k.GetTaskRation()
		cores := k.GetBlockNum() * k.GetTaskRation()
		for i := first; i < down*CeilDiv(t.N, t.BaseN); i += cores {
			row, column, slot := i%down*t.BaseM, i/down*t.BaseN, first*t.slots+i/cores%t.slots
			if !yield(tile{row, column, min(t.BaseM, t.M-row), min(t.BaseN, t.N-column), workspace.At(slot * t.BaseM * t.BaseN)}) {
				return
			}
		}
	}
}

func (t *tiling) kernel(k *Core) {
	k.GetTilingData()
	pipe := NewTPipe(k)
	ServeMatmul(pipe, GlobalTensor[uint8]{}, func(cube MatmulService) {
		x, w, bias := Global[int8](k, "x"), Global[int8](k, "w"), Global[int32](k, "bias")
		mm, e := NewMatmulClient[int8, int32](cube, t.TCubeTiling, MatmulConfig{}), t.newEpilogue(k, pipe)
		kit.Prefetch(t.tiles(k), t.slots, func(tile tile) {
			mm.SetOrgShape(t.M, t.N, t.K, tile.n)
			mm.SetSingleShape(tile.m, tile.n, t.K)
			mm.SetTensorA(x.At(tile.row*t.K), false)
			mm.SetTensorB(w.At(tile.column*t.K), true)
			mm.SetBias(bias.At(tile.column))
			mm.IterateAllAsync(tile.slot, false)
		}, func(tile tile) {
			mm.WaitIterateAll()
			e.finish(tile)
		})
		mm.End()
	})
}

// An epilogue turns sums into y.
type epilogue struct {
	*tiling
	k                *Core
	sums             TQue[int32]
	channels, tokens TQue[float32]
	out              TQue[Half]
	wide, blocks     LocalTensor[float32]
}

func (t *tiling) newEpilogue(k *Core, pipe *TPipe) *epilogue {
	size, rows := t.rows*t.BaseN, AlignUp(t.rows, 8)
	return &epilogue{
		tiling: t, k: k,
		sums:     NewTQue[int32](pipe, "sums", VECIN, 2, size*SizeOf[int32]()),
		channels: NewTQue[float32](pipe, "w-scale", VECIN, 1, t.BaseN*SizeOf[float32]()),
		tokens:   NewTQue[float32](pipe, "x-scale", VECIN, 2, rows*SizeOf[float32]()),
		out:      NewTQue[Half](pipe, "out", VECOUT, 2, size*SizeOf[Half]()),
		wide:     NewTBuf[float32](pipe, "wide", VECCALC, size*SizeOf[float32]()).Get(),
		blocks:   NewTBuf[float32](pipe, "x-scale in blocks", VECCALC, rows*BlockBytes).Get(),
	}
}

// finish takes a tile some rows at a time.
func (e *epilogue) finish(tile tile) {
	k := e.k
	channels := load(k, e.channels, Global[float32](k, "w-scale").At(tile.column), tile.n)
	for row, rows := range kit.Steps(0, tile.m, e.rows) {
		sums := load(k, e.sums, tile.slot.At(row*tile.n), rows*tile.n)
		tokens := load(k, e.tokens, Global[float32](k, "x-scale").At(tile.row+row), rows)

		AscendDequant(e.wide, sums, PerChannel(channels), DequantParams{M: rows, N: tile.n, CalCount: tile.n})
		e.sums.FreeTensor(sums)
		e.scaleRows(tokens, rows, tile.n)
		e.tokens.FreeTensor(tokens)
		out := e.out.AllocTensor()
		Cast(out, e.wide, CAST_RINT, rows*tile.n)
		e.out.EnQue(out)

		out = e.out.DeQue()
		at := kit.Tile{Offset: (tile.row+row)*e.N + tile.column, Rows: rows, Cols: tile.n, Stride: e.N}
		kit.Store(k, Global[Half](k, "y"), out, at)
		e.out.FreeTensor(out)
	}
	e.channels.FreeTensor(channels)
}

// scaleRows spreads each scale over a block, which a stride of 0 then gives to a whole row.
func (e *epilogue) scaleRows(scales LocalTensor[float32], rows, n int) {
	Brcb(e.blocks, scales, CeilDiv(rows, 8), Strides{})
	nextRow := Stride(1, n/kit.PerBlock[float32]())
	for column, lanes := range kit.Steps(0, n, kit.Lanes) {
		strip := e.wide.At(column)
		Mul(strip, strip, e.blocks, Repeat{Mask: lanes, Times: rows, Dst: nextRow, Src0: nextRow, Src1: Stride(0, 1)})
	}
}

func load[T Element](k *Core, queue TQue[T], src GlobalTensor[T], n int) LocalTensor[T] {
	local := queue.AllocTensor()
	kit.Load(k, local, src, kit.Span(0, n))
	queue.EnQue(local)
	return queue.DeQue()
}
