package maskedsoftmax

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/kernels/internal/tuning"
	"github.com/aicoresim/aicoresim/kit"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

// The vendor's kernel has a queue for each tensor, calls the library's SoftMax, and stores row by row. The design in this
// file stands in for it.

// libraryRows leaves each core two tiles or more, so that copies overlap the arithmetic, and keeps the tiles even.
func (t *tiling) libraryRows(ubBytes, cores int) int {
	const eights = 8 // SoftMax works on rows so many at a time
	most := max(1, min(ubBytes/t.libraryBytesPerRow(), CeilDiv(t.rows(), 2*cores)))
	if most < 4*eights || most >= t.batchRows() {
		return t.evenRows(most)
	}
	return AlignUp(t.evenRows(most-most%eights), eights)
}

// libraryBytesPerRow is the UB that the kernel reserves for each row of a tile.
func (t *tiling) libraryBytesPerRow() int {
	copies, floatCopies := 2*t.buffers+1, 1 // x, out and bias; the addend
	if t.hasMask {
		copies++
	}
	if t.dtype != tensor.Float32 {
		floatCopies++
	}
	return t.pitch*(copies*t.dtype.Size()+floatCopies*4) + scratchPerRow
}

func (t *tiling) planLibrary(c *sim.TilingContext, cores int) sim.Kernel {
	t.buffers = c.Tuning("buffers", 2)
	t.bypassL2 = tuning.On(c, "bypass-l2", false)
	t.cut(c.Tuning("rows", t.libraryRows(c.Chip.UBTilingBytes, cores)))

	// The host function allows a row more than scratchPerRow, so it is told of the size at which it takes a whole tile.
	shape := tensor.Shape{min(t.tileRows, t.stripeRows), t.pitch}
	softMax := SoftMaxTilingFunc(shape, 4, GetSoftMaxMaxTmpSize(shape, 4))
	main := kit.ForType(t.dtype, libraryKernel[Half], libraryKernel[BFloat16], libraryKernel[float32])
	return sim.Kernel{BlockDim: min(cores, t.tiles()), Main: func(k *Core) { main(k, t, softMax) }}
}

func libraryKernel[T Element](k *Core, t *tiling, softMax SoftMaxTiling) {
	k.GetTilingData()
	s, pipe, size := newMaskedSoftMax[T](k, t), NewTPipe(k), t.tileRows*t.pitch
	s.xQueue = NewTQue[T](pipe, "x", VECIN, t.buffers, size*SizeOf[T]())
	s.outQueue = NewTQue[T](pipe, "out", VECOUT, t.buffers, size*SizeOf[T]())
	s.biasQueue = NewTQue[T](pipe, "bias", VECIN, 1, size*SizeOf[T]())
	if t.hasMask {
		s.maskQueue = NewTQue[T](pipe, "mask", VECIN, 1, size*SizeOf[T]())
	}
	s.addend = NewTBuf[float32](pipe, "addend", VECCALC, size*4).Get()
	scratch := NewTBuf[uint8](pipe, "scratch", VECCALC, t.tileRows*scratchPerRow).Get()
	if !kit.IsFloat32[T]() {
		s.wide = NewTBuf[float32](pipe, "wide", VECCALC, size*4).Get()
	}
	// That path divides with an instruction for every 64 columns, where long rows otherwise take one each.
	basicBlock := IsBasicBlockInSoftMax(softMax) && t.pitch/64 <= softMax.SplitM

	copyIn := func(at tile, withAddend bool) {
		k.Scalar(tileOps)
		if withAddend {
			s.copyInBias(at)
		}
		if withAddend && t.hasMask {
			s.copyInMask(at)
		}
		s.copyInX(at)
	}
	from, to := kit.Share(k, t.tiles(), 1)
	next, newAddend := t.tile(from), true
	copyIn(next, newAddend)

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
			copyIn(next, newAddend)
		}

		SoftMaxDstOnly(logits, logits, softMax, SoftMaxParams{
			ShapeInfo:       SoftMaxShapeInfo{SrcM: current.rows, SrcK: t.pitch, OriSrcM: current.rows, OriSrcK: t.s2},
			SharedTmpBuffer: scratch, IsBasicBlock: basicBlock && current.rows%8 == 0,
		})
		kit.Narrow(k, out, logits, n)
		s.copyOut(out, s.rowsFrom(current.first, current.rows))
	}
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
