package shape

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// A PadTiling has the vendor's fields. [Pad] reads the shape and TmpBuffer1RowNum, from which the others follow.
type PadTiling struct {
	SrcHeight, SrcWidth, SrcOriWidth                                      int
	WidthWithoutLastBlock, BlocksPerRow                                   int
	HeightTiling, HeightFractal, HeightFractalTail                        int
	MainLoopOffset, TailBlockOffset                                       int
	TmpBuffer1BlockNum, TmpBuffer1RowNum, TmpBuffer2Offset                int
	WidthTiling, WidthFractal, WidthFractalTail, WidthFractalTailAlingned int
	BrcbTiling, BrcbFractal, BrcbFractalTail, MaxRepeatTimes              int
	BrcbTilingRepeatTimes, BrcbTilingRepeatTimesTail                      int
	BrcbFractalTailRepeatTimes, BrcbFractalTailRepeatTimesTail, Reserved  int
}

// An UnPadTiling has the vendor's fields. [UnPad] reads the shape and TmpBuffer1RowNum.
type UnPadTiling struct {
	SrcHeight, SrcWidth                                    int
	TmpBuffer1BlockNum, TmpBuffer1RowNum, TmpBuffer2Offset int
	WidthTiling, WidthFractal, WidthFractalTail            int
}

// Pad fills up each row to whole blocks. Rows that have those already get their last right elements from SrcOriWidth
// on overwritten. Others move apart, and get left and right elements of padding.
func Pad(dst, src devkit.View, left, right int, value devkit.Scalar, t PadTiling, tmp frame.Tmp) {
	c := frame.Begin("Pad", dst, src.DType())
	unit, count := frame.PerBlock(src), c.Elements(t.SrcHeight, t.SrcWidth)
	c.NeedsWholeBlocks("the size of src", src, count)
	to := frame.Rows{View: dst, Pitch: devkit.AlignUp(t.SrcWidth, unit)}
	isAligned := to.Pitch == t.SrcWidth
	c.Operands(frame.Out("dst", dst, t.SrcHeight*to.Pitch).InPlace(isAligned), frame.In("src", src, count))
	lastLanes := uint64(1)<<unit - 1 // of the last Duplicate, whose mask the vendor's leaves
	switch spare := t.SrcWidth - t.SrcOriWidth; {
	case isAligned && (left != 0 || right < 0 || right > spare || spare > unit):
		c.Refuse("", "rows of %d that are stored as %d take padding only on the right, within their last block; "+
			"it is %d and %d", t.SrcOriWidth, t.SrcWidth, left, right)
	case isAligned:
		devkit.DataCopyCount(dst, src, count)
		c.Barrier()
		lastLanes = (1<<right - 1) << (unit - spare)
		fillLastBlocks(to, t.SrcHeight, lastLanes, value)
	case left < 0 || right < 0 || left+t.SrcWidth+right != to.Pitch:
		c.Refuse("", "rows of %d with padding of %d and %d must come to %d", t.SrcWidth, left, right, to.Pitch)
	default:
		s := newStream(c, dst, src, count, t.TmpBuffer1RowNum, tmp)
		for row := range t.SrcHeight {
			s.fill(left, value)
			s.take(row*t.SrcWidth, t.SrcWidth)
			s.fill(right, value)
			s.flush()
		}
	}
	c.EndWithMask(0, lastLanes)
}

func fillLastBlocks(m frame.Rows, rows int, lanes uint64, value devkit.Scalar) {
	if lanes == 0 {
		return
	}
	most, r := isa.MaxRepeat, devkit.Repeat{MaskBits: [2]uint64{lanes}, Dst: devkit.Stride(1, m.RowBlocks())}
	if m.RowBlocks() > isa.MaxRepeat { // too far for a repeat stride
		most, r.Dst = 1, devkit.Strides{}
	}
	for row, times := range frame.Pieces(rows, most) {
		r.Times = times
		devkit.Duplicate(m.Element(row, m.Pitch-frame.PerBlock(m.View)), value, devkit.Repeats(&r))
	}
}

// UnPad drops the last right elements of each row, and closes the gaps.
func UnPad(dst, src devkit.View, right int, t UnPadTiling, tmp frame.Tmp) {
	c := frame.Begin("UnPad", dst, src.DType())
	count, kept := c.Elements(t.SrcHeight, t.SrcWidth), t.SrcWidth-right
	c.NeedsWholeBlocks("the length of a row", src, t.SrcWidth)
	if right < 0 || kept < 1 {
		c.Refuse("", "rightPad is %d; it must leave some of a row's %d elements", right, t.SrcWidth)
	}
	c.Operands(frame.Out("dst", dst, t.SrcHeight*kept), frame.In("src", src, count))
	if c.CanPackRows() {
		c.PackRows(dst, frame.Rows{View: src, Pitch: t.SrcWidth}, t.SrcHeight, kept)
	} else {
		if rest := t.SrcHeight * kept % tileSide; rest > tileSide-frame.PerBlock(src) {
			c.Refuse("give it a multiple of 16 rows", "dst has %d elements, and this chip leaves out some of the last %d",
				t.SrcHeight*kept, rest)
		}
		s := newStream(c, dst, src, count, t.TmpBuffer1RowNum, tmp)
		for row := range t.SrcHeight {
			s.take(row*t.SrcWidth, kept)
		}
		s.flush()
	}
	c.End()
}

// A stream moves elements by less than a block, which no instruction does. It gives each element of a window of the
// source a block of its own, copies those to their places, and transposes them back into elements.
type stream struct {
	*frame.Call
	dst, src devkit.View
	srcCount int
	// Each of the two has room for that many elements.
	window, pending devkit.View
	room            int
	// windowAt is the source's element at the start of the window, and queued the elements that are pending.
	windowAt, queued int
}

func newStream(c *frame.Call, dst, src devkit.View, srcCount, room int, tmp frame.Tmp) *stream {
	if room < tileSide || room%tileSide != 0 {
		c.Refuse("tile for at least the host's least scratch", "the tiling has room for %d elements; it needs a multiple of 16", room)
	}
	room = min(room, devkit.AlignUp(srcCount, tileSide), isa.MaxRepeat*tileSide)
	scratch, elements := c.Scratch(tmp), room*frame.PerBlock(src)
	return &stream{Call: c, dst: dst, src: src, srcCount: srcCount, room: room, windowAt: -room,
		window: scratch.Take(src.DType(), elements), pending: scratch.Take(src.DType(), elements)}
}

// queue appends n elements. write puts up to most of them, from the done one on, into blocks, and says how many.
func (s *stream) queue(n int, write func(blocks devkit.View, done, most int) int) {
	for done := 0; done < n; {
		if s.queued == s.room {
			s.flush()
		}
		written := write(s.pending.AtBlock(s.queued), done, min(n-done, s.room-s.queued))
		done, s.queued = done+written, s.queued+written
	}
}

func (s *stream) fill(n int, value devkit.Scalar) {
	s.queue(n, func(blocks devkit.View, _, most int) int {
		s.Over(most*frame.PerBlock(blocks)).NoBarrier().Duplicate(blocks, value)
		return most
	})
}

func (s *stream) take(from, n int) {
	s.queue(n, func(blocks devkit.View, done, most int) int {
		next := from + done
		if next >= s.windowAt+s.room {
			s.windowAt = next - next%s.room
			s.Barrier()
			spread(s.window, s.src.At(s.windowAt), min(s.room, s.srcCount-s.windowAt))
			s.Barrier()
		}
		most = min(most, s.windowAt+s.room-next)
		devkit.DataCopyCount(blocks, s.window.AtBlock(next-s.windowAt), most*frame.PerBlock(blocks))
		return most
	})
}

// flush writes the pending elements, up to the end of a block. Once transposed, they are the first row of each tile.
func (s *stream) flush() {
	unit := frame.PerBlock(s.dst)
	firstRows := frame.Rows{View: s.pending, Pitch: tileSide * unit}
	whole, rest := s.queued/tileSide, devkit.AlignUp(s.queued%tileSide, unit)
	s.Barrier()
	transposeTiles(s.pending.AtBlock, s.pending.AtBlock, devkit.CeilDiv(s.queued, tileSide), tileSide, tileSide)
	s.Barrier()
	frame.CopyRows(frame.Rows{View: s.dst, Pitch: tileSide}, firstRows, whole, tileSide)
	if rest > 0 {
		devkit.DataCopyCount(s.dst.At(whole*tileSide), firstRows.Element(whole, 0), rest)
	}
	s.Barrier()
	s.dst, s.queued = s.dst.At(s.queued), 0
}

// streamBytes is the scratch of an element of a stream.
const streamBytes = 2 * isa.BlockBytes

// PadSizes is the scratch of [Pad].
func PadSizes(shape tensor.Shape, elementBytes int) frame.Sizes {
	if !frame.IsShape(shape, 2, elementBytes) {
		return frame.Sizes{}
	}
	return frame.Sizes{MaxBytes: devkit.AlignUp(shape.Elements(), tileSide) * streamBytes, MinBytes: tileSide * streamBytes}
}

// UnPadSizes is the scratch of [UnPad].
func UnPadSizes(c *chip.Chip, shape tensor.Shape, elementBytes int) frame.Sizes {
	if isa.Has(c, isa.GatherMaskPerRepeat) {
		return frame.Sizes{}
	}
	return PadSizes(shape, elementBytes)
}

// TileUnPad is UnPadTilingFunc.
func TileUnPad(shape tensor.Shape, scratchBytes, elementBytes int) UnPadTiling {
	if !frame.IsShape(shape, 2, elementBytes) {
		return UnPadTiling{}
	}
	t := UnPadTiling{SrcHeight: shape[0], SrcWidth: shape[1]}
	if tiles := scratchBytes / streamBytes / tileSide; tiles > 0 {
		room := tiles * tileSide
		t.TmpBuffer1BlockNum, t.TmpBuffer1RowNum, t.TmpBuffer2Offset = tiles, room, room*isa.BlockBytes/elementBytes
		t.WidthTiling, t.WidthFractal, t.WidthFractalTail = room, devkit.CeilDiv(t.SrcWidth, room), (t.SrcWidth-1)%room+1
	}
	return t
}

// TilePad is PadTilingFunc.
func TilePad(shape, oriShape tensor.Shape, scratchBytes, elementBytes int) PadTiling {
	if !frame.IsShape(shape, 2, elementBytes) || !frame.IsShape(oriShape, 2, elementBytes) {
		return PadTiling{}
	}
	height, width, unit := shape[0], shape[1], isa.BlockBytes/elementBytes
	t := PadTiling{
		SrcHeight: height, SrcWidth: width, SrcOriWidth: oriShape[1],
		WidthWithoutLastBlock: width - unit, BlocksPerRow: width / unit,
		HeightTiling: isa.MaxRepeat, HeightFractal: height / isa.MaxRepeat, HeightFractalTail: height % isa.MaxRepeat,
		MainLoopOffset: isa.MaxRepeat * width, TailBlockOffset: (height-height%isa.MaxRepeat)*width + width - unit,
	}
	u := TileUnPad(shape, scratchBytes, elementBytes)
	if room, most := u.WidthTiling, isa.MaxRepeat-1; room > 0 {
		t.TmpBuffer1BlockNum, t.TmpBuffer1RowNum, t.TmpBuffer2Offset = u.TmpBuffer1BlockNum, room, u.TmpBuffer2Offset
		t.WidthTiling, t.WidthFractal, t.WidthFractalTail = room, width/room, width%room
		t.WidthFractalTailAlingned = devkit.AlignUp(t.WidthFractalTail, unit)
		t.BrcbTiling, t.BrcbFractal, t.BrcbFractalTail, t.MaxRepeatTimes = room, height*width/room, height*width%room, most
		t.BrcbTilingRepeatTimes, t.BrcbTilingRepeatTimesTail = room/8/most, room/8%most
		t.BrcbFractalTailRepeatTimes, t.BrcbFractalTailRepeatTimesTail = t.BrcbFractalTail/8/most, t.BrcbFractalTail/8%most
	}
	return t
}
