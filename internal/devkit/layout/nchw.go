// Package layout is the calls that put a tensor of several dimensions in another order: the Transposes, TransData,
// and DataCopy of slices or from NZ.
package layout

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/frame"
	"github.com/aicoresim/aicoresim/isa"
)

// Images are N of them, with C channels of H x W pixels each.
type Images struct{ N, C, H, W int }

// A transposition is one call. The vector unit transposes only whole tiles, so each element takes a detour: a tile
// spreads a block of the source over as many blocks, a copy puts that element's block in its row of another tile, and
// the first column of that tile is then a piece of the result.
type transposition struct {
	*frame.Call
	channels, pixels int
	// A tile has so many rows of one block, and each block so many elements.
	rows, perBlock int
}

// Transpose4D goes from NCHW to NHWC, or else back.
func Transpose4D(dst, src devkit.View, tmp frame.Tmp, shape Images, toNHWC bool) {
	c := frame.BeginUnmasked("Transpose4D", dst, src.DType())
	perBlock := isa.BlockBytes / src.DType().Size()
	t := transposition{Call: c, channels: shape.C, pixels: shape.H * shape.W, rows: max(isa.FractalRows, perBlock), perBlock: perBlock}
	const longest = 1<<12 - 1
	if min(shape.N, shape.C, shape.H, shape.W) < 0 || shape.N >= 1<<16 || max(shape.C, shape.H, shape.W, t.pixels) > longest {
		c.Refuse("", "the shape is %+v; N must be 0 to 65535, and C and H x W 0 to %d", shape, longest)
	}
	image := t.channels * t.pixels
	c.Operands(frame.Out("dst", dst, shape.N*image), frame.In("src", src, shape.N*image))
	switch {
	case shape.N*image == 0:
	case t.channels == 1:
		devkit.DataCopyCount(dst, src, shape.N*image)
	case t.pixels%perBlock != 0:
		c.Refuse("pad each channel", "H x W is %d; it must fill whole blocks, of %d elements", t.pixels, perBlock)
	default:
		for n := range shape.N {
			if scratch := c.Scratch(tmp); toNHWC {
				t.toNHWC(dst.At(n*image), src.At(n*image), &scratch)
			} else {
				t.toNCHW(dst.At(n*image), src.At(n*image), &scratch)
			}
		}
	}
}

// tiles takes scratch for each count of tiles.
func (t transposition) tiles(like devkit.View, scratch *frame.Scratch, counts [3]int) (views [3]devkit.View) {
	scratch.Need((counts[0] + counts[1] + counts[2]) * t.rows * isa.BlockBytes)
	for i, count := range counts {
		views[i] = scratch.Take(like.DType(), count*t.rows*t.perBlock)
	}
	return views
}

func (t transposition) toNHWC(dst, src devkit.View, scratch *frame.Scratch) {
	tiles := t.tiles(dst, scratch, [...]int{t.channels, 1, 1})
	spread, gathered, result := tiles[0], tiles[1], tiles[2]
	total := t.channels * t.pixels
	for i := range total {
		pixel, channel, row := i/t.channels, i%t.channels, i%t.rows
		if pixel%t.perBlock == 0 && channel == 0 {
			t.transpose(spread, src.At(pixel), 0, t.channels, t.pixels/t.perBlock)
		}
		t.copyBlock(gathered.AtBlock(row), t.spreadElement(spread.AtBlock(channel*t.rows), pixel%t.perBlock))
		if row == t.rows-1 || i == total-1 {
			t.transpose(result, gathered, 1, 1, 0)
			devkit.DataCopyCount(dst.At(i-row), result, row+1)
			t.Barrier()
		}
	}
}

func (t transposition) toNCHW(dst, src devkit.View, scratch *frame.Scratch) {
	tiles := t.tiles(dst, scratch, [...]int{1, t.channels, t.channels})
	spread, gathered, result := tiles[0], tiles[1], tiles[2]
	for i := range t.channels * t.pixels {
		pixel, channel := i/t.channels, i%t.channels
		row := pixel % t.rows
		if i%t.perBlock == 0 {
			t.transpose(spread, src.At(i), 0, 1, 0)
		}
		t.copyBlock(gathered.AtBlock(channel*t.rows+row), t.spreadElement(spread, i%t.perBlock))
		if channel < t.channels-1 || row < t.rows-1 && pixel < t.pixels-1 {
			continue
		}
		for channel := range t.channels {
			t.transpose(result.AtBlock(channel*t.rows), gathered.AtBlock(channel*t.rows), 1, 1, 0)
		}
		blocks := (row + 1) / t.perBlock
		devkit.DataCopy(dst.At(pixel-row), result, devkit.DataCopyParams{
			BlockCount: t.channels, BlockLen: blocks, SrcGap: t.rows - blocks, DstGap: t.pixels/t.perBlock - blocks,
		})
		t.Barrier()
	}
}

// spreadElement is the block that holds one element of a block that has been spread.
func (t transposition) spreadElement(tile devkit.View, element int) devkit.View {
	return tile.At(element * t.rows)
}

func (t transposition) copyBlock(dst, src devkit.View) {
	devkit.DataCopyCount(dst, src, t.perBlock)
	t.Barrier()
}

// transpose transposes a tile in each repeat. Its rows are rowBlocks apart, so 0 spreads one block. A tile of bytes is
// four quarters.
func (t transposition) transpose(dst, src devkit.View, rowBlocks, repeats, srcRepStride int) {
	p := devkit.TransDataTo5HDParams{RepeatTimes: repeats}
	if repeats > 1 {
		p.DstRepStride, p.SrcRepStride = t.rows, srcRepStride
	}
	for srcRow := 0; srcRow < t.rows; srcRow += isa.FractalRows {
		for dstRow := 0; dstRow < t.rows; dstRow += isa.FractalRows {
			var dstList, srcList [isa.FractalRows]devkit.View
			for i := range dstList {
				dstList[i], srcList[i] = dst.AtBlock(dstRow+i), src.AtBlock((srcRow+i)*rowBlocks)
			}
			p.DstHighHalf, p.SrcHighHalf = srcRow > 0, dstRow > 0
			devkit.TransDataTo5HD(dstList, srcList, p)
			t.Barrier()
		}
	}
}
