package softmax

import (
	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/kit"
)

// tileOps is the scalar work of a tile: its size, and its place in four tensors.
const tileOps = 6

type rowSoftMax[T Element] struct {
	*tiling
	k                  *Core
	src, dst, max, sum GlobalTensor[T]
	// A buffer of statsQueue has a block for each row's max, and then one for each row's sum.
	srcQueue, dstQueue, statsQueue TQue[T]
	scratch                        LocalTensor[uint8]
	packer                         kit.Packer[T]
}

func kernel[T Element](k *Core, t *tiling) {
	k.GetTilingData()
	s := rowSoftMax[T]{tiling: t, k: k,
		src: kit.Input[T](k, "src", t.bypassL2), dst: Global[T](k, "dst"), max: Global[T](k, "max"), sum: Global[T](k, "sum")}
	pipe := NewTPipe(k)
	s.srcQueue = NewTQue[T](pipe, "src", VECIN, t.buffers, t.tileRows*t.pitch*SizeOf[T]())
	dstBytes := t.tileRows * t.pitch * SizeOf[T]()
	if t.pack {
		dstBytes = AlignUp(dstBytes, isa.RepeatBytes)
	}
	s.dstQueue = NewTQue[T](pipe, "dst", VECOUT, t.buffers, dstBytes)
	s.statsQueue = NewTQue[T](pipe, "max and sum", VECOUT, t.buffers, 2*t.tileRows*isa.BlockBytes)
	s.scratch = NewTBuf[uint8](pipe, "scratch", VECCALC, t.scratchBytes).Get()
	if t.pack {
		spare := s.dstQueue.AllocTensor()
		s.packer = kit.NewPacker(pipe, spare, t.tileRows, t.cols)
		s.dstQueue.FreeTensor(spare)
	}

	// Loads are issued ahead of their turn, because on some chips SoftMax holds up the scalar unit.
	from, to := kit.Share(k, t.rows, t.grain)
	loaded := from
	for first, rows := range kit.Steps(from, to, t.tileRows) {
		k.Scalar(tileOps)
		for ; loaded < min(to, first+t.buffers*t.tileRows); loaded += t.tileRows {
			s.copyIn(loaded, min(t.tileRows, to-loaded))
		}
		s.compute(rows)
		s.copyOut(first, rows)
	}
}

func (s *rowSoftMax[T]) tile(first, rows int) kit.Tile {
	return kit.Tile{Offset: first * s.cols, Rows: rows, Cols: s.cols, Stride: s.cols}
}

func (s *rowSoftMax[T]) copyIn(first, rows int) {
	src := s.srcQueue.AllocTensor()
	kit.Load(s.k, src, s.src, s.tile(first, rows))
	s.srcQueue.EnQue(src)
}

func (s *rowSoftMax[T]) compute(rows int) {
	src, dst, stats := s.srcQueue.DeQue(), s.dstQueue.AllocTensor(), s.statsQueue.AllocTensor()
	max, sum := s.split(stats)
	// A last tile is tiled on the core, which would halve a pass of 16384 elements to rows that may be no whole eights.
	isBasic := s.basicBlock && rows%8 == 0 && (rows == s.tileRows || rows*s.pitch < 16384)
	p := SoftMaxParams{
		ShapeInfo:       SoftMaxShapeInfo{SrcM: rows, SrcK: s.pitch, OriSrcM: rows, OriSrcK: s.cols},
		SharedTmpBuffer: s.scratch, IsBasicBlock: isBasic, IsDataFormatNZ: s.nz,
	}
	if s.nz {
		s.toNZ(dst, src, rows)
		SoftMax(src, sum, max, dst, s.softMax, p)
		s.toND(dst, src, rows)
	} else {
		SoftMax(dst, sum, max, src, s.softMax, p)
	}
	s.srcQueue.FreeTensor(src)
	if s.pack {
		s.packer.Pack(dst, rows)
	}
	s.dstQueue.EnQue(dst)

	if s.k.Chip().DataCopyPad { // packed, they leave in one burst
		BlockReduceMax(max, max, rows*kit.PerBlock[T]())
		BlockReduceMax(sum, sum, rows*kit.PerBlock[T]())
	}
	s.statsQueue.EnQue(stats)
}

func (s *rowSoftMax[T]) split(stats LocalTensor[T]) (max, sum LocalTensor[T]) {
	return stats, stats.At(s.tileRows * kit.PerBlock[T]())
}

func (s *rowSoftMax[T]) copyOut(first, rows int) {
	dst, to := s.dstQueue.DeQue(), s.tile(first, rows)
	if s.pack {
		to = kit.Span(to.Offset, rows*s.cols)
	}
	kit.Store(s.k, s.dst, dst, to)
	s.dstQueue.FreeTensor(dst)

	column := kit.Tile{Offset: first, Rows: rows, Cols: 1, Stride: 1}
	if s.k.Chip().DataCopyPad {
		column = kit.Span(first, rows)
	}
	stats := s.statsQueue.DeQue()
	max, sum := s.split(stats)
	kit.Store(s.k, s.max, max, column)
	kit.Store(s.k, s.sum, sum, column)
	s.statsQueue.FreeTensor(stats)
}

func (s *rowSoftMax[T]) toNZ(nz, nd LocalTensor[T], rows int) {
	for col, cols := range kit.Steps(0, kit.Pitch(s.dtype, s.cols), slabCols) {
		DataCopy(nz.At(col*rows), nd.At(col), s.slabCopy(rows, cols))
	}
}

func (s *rowSoftMax[T]) toND(nd, nz LocalTensor[T], rows int) {
	for col, cols := range kit.Steps(0, kit.Pitch(s.dtype, s.cols), slabCols) {
		p := s.slabCopy(rows, cols)
		p.SrcGap, p.DstGap = p.DstGap, p.SrcGap
		DataCopy(nd.At(col), nz.At(col*rows), p)
	}
}

// slabCopy moves some columns of every row into a slab.
func (s *rowSoftMax[T]) slabCopy(rows, cols int) DataCopyParams {
	block := kit.PerBlock[T]()
	return DataCopyParams{BlockCount: rows, BlockLen: cols / block,
		SrcGap: (kit.Pitch(s.dtype, s.cols) - cols) / block, DstGap: (slabCols - cols) / block}
}
