package main

import (
	"math"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// TopK's rows are whole groups. Scores, weights and indices all have wordBytes.
const group, wordBytes, perBlock = 32, 4, 8

type router struct {
	*tiling
	core                      *Core
	logitsQueue, weightsQueue TQue[float32]
	expertsQueue              TQue[int32]
	best                      LocalTensor[float32]
	scratch                   LocalTensor[uint8]
}

func (t *tiling) kernel(k *Core) {
	k.GetTilingData()
	pipe, resultBytes := NewTPipe(k), t.Outter*t.K*wordBytes
	r := router{tiling: t, core: k,
		logitsQueue:  NewTQue[float32](pipe, "logits", VECIN, 2, t.Outter*t.Inner*wordBytes),
		weightsQueue: NewTQue[float32](pipe, "weights", VECOUT, 2, resultBytes),
		expertsQueue: NewTQue[int32](pipe, "experts", VECOUT, 2, resultBytes),
		best:         NewTBuf[float32](pipe, "best", VECCALC, resultBytes).Get(),
		scratch:      NewTBuf[uint8](pipe, "scratch", VECCALC, t.scratchBytes).Get(),
	}
	// TopK may hold up the scalar unit, so each load is issued a tile ahead.
	from, to := kit.Share(k, t.tokens, 1)
	r.copyIn(from, min(t.Outter, to-from))
	for first, rows := range kit.Steps(from, to, t.Outter) {
		if next := first + rows; next < to {
			r.copyIn(next, min(t.Outter, to-next))
		}
		r.compute(rows)
		r.copyOut(first, rows)
	}
}

func (r *router) copyIn(first, rows int) {
	logits := r.logitsQueue.AllocTensor()
	DataCopyPad(logits, Global[float32](r.core, "logits").At(first*r.experts), DataCopyExtParams{
		BlockCount: rows, BlockLen: r.experts * wordBytes, DstStride: (r.Inner - r.experts) / perBlock})
	r.logitsQueue.EnQue(logits)
}

func (r *router) compute(rows int) {
	logits, weights, experts := r.logitsQueue.DeQue(), r.weightsQueue.AllocTensor(), r.expertsQueue.AllocTensor()
	// The padding loses even to an expert that is masked with -Inf, since equal scores keep their order.
	if real := r.experts % group; real != 0 {
		Duplicate(logits.At(r.Inner-group), math.Inf(-1),
			Repeat{MaskBits: [2]uint64{1<<group - 1<<real}, Times: rows, Dst: Stride(1, r.Inner/perBlock)})
	}
	TopK(r.best, experts, logits, r.K, r.topK,
		TopKParams{Outter: rows, Inner: r.Inner, N: r.Inner, IsSmall: r.IsSmall, SharedTmpBuffer: r.scratch})
	r.logitsQueue.FreeTensor(logits)
	r.expertsQueue.EnQue(experts)

	SoftMaxDstOnly(weights, r.best, r.softMax,
		SoftMaxParams{ShapeInfo: SoftMaxShapeInfo{SrcM: rows, SrcK: r.K, OriSrcM: rows, OriSrcK: r.chosen}, SharedTmpBuffer: r.scratch})
	r.weightsQueue.EnQue(weights)
}

func (r *router) copyOut(first, rows int) {
	tile := kit.Tile{Offset: first * r.chosen, Rows: rows, Cols: r.chosen, Stride: r.chosen}
	experts, weights := r.expertsQueue.DeQue(), r.weightsQueue.DeQue()
	kit.Store(r.core, Global[int32](r.core, "experts"), experts, tile)
	kit.Store(r.core, Global[float32](r.core, "weights"), weights, tile)
	r.expertsQueue.FreeTensor(experts)
	r.weightsQueue.FreeTensor(weights)
}
