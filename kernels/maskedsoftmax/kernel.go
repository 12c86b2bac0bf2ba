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
	// addend is mask + bias, and wide a tile as float32.
	addend, wide LocalTensor[float32]
	// values has one for each row. room is for finding them, and then has a block of each.
	values, room LocalTensor[float32]
}

func newMaskedSoftMax[T Element](k *Core, t *tiling) *maskedSoftMax[T] {
	s := &maskedSoftMax[T]{tiling: t, k: k,
		x: kit.Input[T](k, "x", t.bypassL2), bias: Global[T](k, "bias"), out: Global[T](k, "out")}
	if t.hasMask {
		s.mask = Global[T](k, "mask")
	}
	return s
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	s, pipe, bytes := newMaskedSoftMax[T](k, t), NewTPipe(k), t.layout(t.tileRows)
	s.wide = NewTBuf[float32](pipe, "wide", VECCALC, bytes.floats).Get()
	s.addend = NewTBuf[float32](pipe, "addend", VECCALC, bytes.floats).Get()
	s.xQueue = NewTQue[T](pipe, "x", VECIN, t.buffers, bytes.queue)
	s.maskQueue, s.biasQueue = s.xQueue, s.xQueue // they are seldom loaded, and larger tiles save more
	s.outQueue = NewTQue[T](pipe, "out", VECOUT, t.buffers, bytes.queue)
	s.room = NewTBuf[float32](pipe, "room", VECCALC, bytes.room).Get()
	s.values = NewTBuf[float32](pipe, "values", VECCALC, bytes.values).Get()
	var packer kit.Packer[T]
	if t.pack {
		packer = kit.NewPacker(pipe, ReinterpretCast[T](s.wide), t.tileRows, t.s2)
	}

	from, to := kit.Share(k, t.tiles(), 1)
	place, loaded := -1, false
	for i := from; i < to; i++ {
		k.Scalar(tileOps)
		at := t.tile(i)
		n := at.rows * t.pitch
		if t.byRows || at.place != place {
			s.loadAddend(at, loaded)
			place, loaded = at.place, false
		}
		if !loaded {
			s.copyInX(at)
		}
		s.scaleAndAdd(s.wide, n)
		// The next load is issued now, since the calls below are more than pipe V queues.
		if loaded = i+1 < to; loaded {
			if next := t.tile(i + 1); t.byRows || next.place != place {
				s.copyInBias(next)
			} else {
				s.copyInX(next)
			}
		}

		exps := kit.Matrix{LocalTensor: s.wide, Rows: at.rows, Cols: t.s2, Pitch: t.pitch}
		s.exponentials(exps)
		s.inverseSums(exps)
		out, rows := s.outQueue.AllocTensor(), s.rowsFrom(at.first, at.rows)
		kit.ByRow(Mul[float32, Repeat], kit.Wide(out, s.wide), exps, s.room)
		kit.Narrow(k, out, s.wide, n)
		if t.pack {
			packer.Pack(out, at.rows)
			rows = kit.Span(rows.Offset, at.rows*t.s2)
		}
		s.copyOut(out, rows)
	}
}

// loadAddend sets the addend to that of a tile, whose bias may be on its way already.
func (s *maskedSoftMax[T]) loadAddend(t tile, biasLoaded bool) {
	if !biasLoaded {
		s.copyInBias(t)
	}
	n, local := t.rows*s.pitch, s.biasQueue.DeQue()
	if bias := kit.Widen(s.addend, local, n); kit.IsFloat32[T]() {
		DataCopy(s.addend, bias, n)
	}
	s.biasQueue.FreeTensor(local)
	if s.hasMask {
		s.copyInMask(t)
		local = s.maskQueue.DeQue()
		Add(s.addend, s.addend, kit.Widen(s.wide, local, n), n)
		s.maskQueue.FreeTensor(local)
	}
}

// exponentials replaces each logit by exp(logit - its row's largest).
func (s *maskedSoftMax[T]) exponentials(m kit.Matrix) {
	kit.ReduceByBlocks(kit.Greatest, s.values, m, s.room)
	Brcb(s.room, s.values, CeilDiv(m.Rows, 8), Strides{})
	kit.ByRow(Sub[float32, Repeat], m.LocalTensor, m, s.room)
	Exp(m.LocalTensor, m.LocalTensor, m.Rows*m.Pitch)
}

// inverseSums leaves a block of 1 / sum for each row in room. Dividing every element would take four times as long as Mul.
func (s *maskedSoftMax[T]) inverseSums(m kit.Matrix) {
	kit.ReduceByBlocks(kit.Sum, s.values, m, s.room)
	Duplicate(s.room, 1, m.Rows)
	Div(s.values, s.room, s.values, m.Rows)
	Brcb(s.room, s.values, CeilDiv(m.Rows, 8), Strides{})
}

func (s *maskedSoftMax[T]) rowsFrom(first, rows int) kit.Tile {
	return kit.Tile{Offset: first * s.s2, Rows: rows, Cols: s.s2, Stride: s.s2}
}

func (s *maskedSoftMax[T]) copyInBias(t tile) {
	s.copyInRuns(s.biasQueue, s.bias, t, s.n*s.s1, func(int) int { return 0 })
}

func (s *maskedSoftMax[T]) copyInMask(t tile) {
	s.copyInRuns(s.maskQueue, s.mask, t, s.s1, func(row int) int { return row / (s.n * s.s1) % s.w })
}

func (s *maskedSoftMax[T]) copyInX(t tile) {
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

func (s *maskedSoftMax[T]) copyOut(out LocalTensor[T], to kit.Tile) {
	s.outQueue.EnQue(out)
	out = s.outQueue.DeQue()
	kit.Store(s.k, s.out, out, to)
	s.outQueue.FreeTensor(out)
}
