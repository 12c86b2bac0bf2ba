package maskedsoftmax

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kit"
)

// The scalar work of finding a tile, and a run of rows in mask or bias: divisions, remainders, a size and offsets.
const tileOps, runOps = 10, 6

type maskedSoftMax[T Element] struct {
	*tiling
	k                  *Core
	x, mask, bias, out GlobalTensor[T]

	xQueue, maskQueue, biasQueue, outQueue TQue[T]
	// addend is mask + bias. wide is for the 16-bit types, which are computed in float32.
	addend, wide LocalTensor[float32]
	scratch      LocalTensor[uint8]
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	s := newMaskedSoftMax[T](k, t)
	from, to := kit.Share(k, t.tiles(), 1)
	next, newAddend := t.tile(from), true
	s.copyIn(next, newAddend)

	for i := from; i < to; i++ {
		current, n := next, next.rows*t.pitch
		if newAddend {
			s.addMaskAndBias(n)
		}
		out := s.outQueue.AllocTensor()
		logits := kit.Wide(out, s.wide)
		s.scaleAndAdd(logits, n)

		// The inputs' buffers are free again, so the next loads run beside SoftMax.
		if i+1 < to {
			next = t.tile(i + 1)
			newAddend = t.byRows || next.place != current.place
			s.copyIn(next, newAddend)
		}

		SoftMaxDstOnly(logits, logits, t.softMax, SoftMaxParams{
			ShapeInfo:       SoftMaxShapeInfo{SrcM: current.rows, SrcK: t.pitch, OriSrcM: current.rows, OriSrcK: t.s2},
			SharedTmpBuffer: s.scratch, IsBasicBlock: t.basicBlock && current.rows%8 == 0,
		})
		kit.Narrow(k, out, logits, n)
		s.outQueue.EnQue(out)
		s.copyOut(current)
	}
}

func newMaskedSoftMax[T Element](k *Core, t *tiling) *maskedSoftMax[T] {
	s := &maskedSoftMax[T]{tiling: t, k: k, x: Global[T](k, "x"), bias: Global[T](k, "bias"), out: Global[T](k, "out")}
	pipe, n := NewTPipe(k), t.tileRows*t.pitch
	s.xQueue = NewTQue[T](pipe, "x", VECIN, t.buffers, n*SizeOf[T]())
	s.outQueue = NewTQue[T](pipe, "out", VECOUT, t.buffers, n*SizeOf[T]())
	s.biasQueue = NewTQue[T](pipe, "bias", VECIN, 1, n*SizeOf[T]())
	if t.hasMask {
		s.mask, s.maskQueue = Global[T](k, "mask"), NewTQue[T](pipe, "mask", VECIN, 1, n*SizeOf[T]())
	}
	s.addend = NewTBuf[float32](pipe, "addend", VECCALC, n*4).Get()
	s.scratch = NewTBuf[uint8](pipe, "scratch", VECCALC, t.tileRows*scratchPerRow).Get()
	if !kit.IsFloat32[T]() {
		s.wide = NewTBuf[float32](pipe, "wide", VECCALC, n*4).Get()
	}
	return s
}

func (s *maskedSoftMax[T]) rowsFrom(first, rows int) kit.Tile {
	return kit.Tile{Offset: first * s.s2, Rows: rows, Cols: s.s2, Stride: s.s2}
}

func (s *maskedSoftMax[T]) copyIn(t tile, withAddend bool) {
	s.k.Scalar(tileOps)
	windowRows := s.n * s.s1
	if withAddend {
		s.copyInRuns(s.biasQueue, s.bias, t, windowRows, func(int) int { return 0 })
	}
	if withAddend && s.hasMask {
		s.copyInRuns(s.maskQueue, s.mask, t, s.s1, func(row int) int { return row / windowRows % s.w })
	}
	x := s.xQueue.AllocTensor()
	kit.Load(s.k, x, s.x, s.rowsFrom(t.first, t.rows))
	s.xQueue.EnQue(x)
}

// copyInRuns loads a tile's rows of a tensor that x repeats. It is made of runs of runRows, and runOf picks a row's.
func (s *maskedSoftMax[T]) copyInRuns(queue TQue[T], src GlobalTensor[T], t tile, runRows int, runOf func(row int) int) {
	local := queue.AllocTensor()
	for done := 0; done < t.rows; {
		s.k.Scalar(runOps)
		row := t.first + done
		rows := min(t.rows-done, runRows-row%runRows)
		kit.Load(s.k, local.At(done*s.pitch), src, s.rowsFrom(runOf(row)*runRows+row%runRows, rows))
		done += rows
	}
	queue.EnQue(local)
}

func (s *maskedSoftMax[T]) addMaskAndBias(n int) {
	biasLocal := s.biasQueue.DeQue()
	bias := kit.Widen(s.addend, biasLocal, n)
	switch {
	case s.hasMask:
		maskLocal := s.maskQueue.DeQue()
		Add(s.addend, bias, kit.Widen(s.wide, maskLocal, n), n)
		s.maskQueue.FreeTensor(maskLocal)
	case kit.IsFloat32[T]():
		DataCopy(s.addend, bias, n)
	}
	s.biasQueue.FreeTensor(biasLocal)
}

func (s *maskedSoftMax[T]) scaleAndAdd(logits LocalTensor[float32], n int) {
	xLocal := s.xQueue.DeQue()
	x := kit.Widen(logits, xLocal, n)
	if s.scale != 1 {
		Muls(logits, x, s.scale, n)
		x = logits
	}
	Add(logits, x, s.addend, n)
	s.xQueue.FreeTensor(xLocal)
}

func (s *maskedSoftMax[T]) copyOut(t tile) {
	out := s.outQueue.DeQue()
	kit.Store(s.k, s.out, out, s.rowsFrom(t.first, t.rows))
	s.outQueue.FreeTensor(out)
}
