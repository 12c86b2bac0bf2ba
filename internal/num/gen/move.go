package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (g *gen) moves() {
	g.fillBlocks(2, g.VPBROADCASTW)
	g.fillBlocks(4, g.VPBROADCASTD)
	g.transpose()
	g.scatter()
	g.copyRows()
	g.streamRows()
	g.interleave()
}

func (g *gen) transpose() {
	g.function("transposeB16", "(dst, src *byte, dstStride, srcStride, count int)", "is Transpose16.")
	dst, src, srcStride := g.param("dst"), g.param("src"), g.param("srcStride")
	g.countDown("fractal", g.param("count"), func() {
		for line := range fractalBytes / lineBytes { // loads from L1 come to each fractal soon after its neighbour
			g.PREFETCHT0(at(src, fractalBytes+line*lineBytes))
		}
		// dst may be src, so nothing is stored until all is read.
		held := g.spill(g.eightColumns(src, 0))
		for i, row := range g.eightColumns(src, blockBytes/2) {
			g.VMOVUPS(g.load(held[i : i+1])[0], at(dst, i*blockBytes))
			g.VMOVUPS(row, at(dst, (8+i)*blockBytes))
		}
		g.ADDQ(g.paramInMemory("dstStride"), dst)
		g.ADDQ(srcStride, src)
	})
	g.ret()
}

// eightColumns returns the columns of a fractal from a byte offset on. Each 128-bit half of the registers holds an
// 8×8 square, which three perfect shuffles transpose.
func (g *gen) eightColumns(fractal reg.Register, offset int) vec {
	x := g.each(make(vec, 8), func(i int, out reg.VecVirtual) {
		g.VBROADCASTI128(at(fractal, i*blockBytes+offset), out)
		g.VINSERTI128(imm(1), at(fractal, (8+i)*blockBytes+offset), out, out)
	})
	for range 3 {
		var next vec
		for i := range 4 {
			upper, lower := vec{x[i]}, vec{x[4+i]}
			next = append(next, g.binary(g.VPUNPCKLWD, upper, lower)[0], g.binary(g.VPUNPCKHWD, upper, lower)[0])
		}
		x = next
	}
	return x
}

func (g *gen) scatter() {
	g.function("scatter", "(dst, src *byte, dstStride, srcStride, count int)", "is ScatterBlocks.")
	dst, src, dstStride, srcStride := g.param("dst"), g.param("src"), g.param("dstStride"), g.param("srcStride")
	g.countDown("block", g.param("count"), func() {
		g.VMOVUPS(g.load(vec{at(src, 0)})[0], at(dst, 0))
		g.ADDQ(srcStride, src)
		g.ADDQ(dstStride, dst)
	})
	g.ret()
}

func (g *gen) copyRows() {
	g.function("copyRows", "(dst, src *byte, dstStride, srcStride, rows, bytes, dstAhead, srcAhead int)",
		"is CopyRows, for rows of a line or more. It prefetches so many bytes ahead.")
	dstRow, srcRow, dstAhead, srcAhead := g.param("dst"), g.param("src"), g.param("dstAhead"), g.param("srcAhead")
	dst, src := g.GP64(), g.GP64()
	line := func(dst, src reg.Register) {
		g.PREFETCHT0(strided(src, srcAhead, 1))
		g.PREFETCHT0(strided(dst, dstAhead, 1))
		for i, block := range g.load(vec{at(src, 0), at(src, blockBytes)}) {
			g.VMOVUPS(block, at(dst, i*blockBytes))
		}
	}
	// The last line ends with the row, and may overlap the one before.
	last, rows := g.param("bytes"), g.param("rows")
	g.SUBQ(imm(lineBytes), last)
	endRow := func() {
		g.LEAQ(strided(dstRow, last, 1), dst)
		g.LEAQ(strided(srcRow, last, 1), src)
		line(dst, src)
		g.ADDQ(g.paramInMemory("dstStride"), dstRow)
		g.ADDQ(g.paramInMemory("srcStride"), srcRow)
	}
	g.CMPQ(last, imm(lineBytes))
	g.JG(operand.LabelRef("longRow"))
	g.unrolled("shortRows", rows, 2, func(rows int) {
		for range rows {
			line(dstRow, srcRow)
			endRow()
		}
	})
	g.ret()

	g.countDown("longRow", rows, func() {
		left := g.GP64()
		g.MOVQ(dstRow, dst)
		g.MOVQ(srcRow, src)
		g.MOVQ(last, left)
		g.inSteps("line", left, lineBytes, imm(1), func() {
			line(dst, src)
			g.advance(dst, lineBytes)
			g.advance(src, lineBytes)
		})
		endRow()
	})
	g.ret()
}

func (g *gen) streamRows() {
	g.function("streamRows", "(dst, src *byte, dstStride, srcStride, rows, lines int)", "is StreamRows, for whole lines of dst.")
	dstRow, srcRow, dst, src := g.param("dst"), g.param("src"), g.GP64(), g.GP64()
	g.countDown("row", g.param("rows"), func() {
		g.MOVQ(dstRow, dst)
		g.MOVQ(srcRow, src)
		g.unrolled("lines", g.param("lines"), 4, func(lines int) {
			for i, block := range g.load(blocksAt(src, 2*lines)) {
				g.VMOVNTPS(block, at(dst, i*blockBytes))
			}
			g.advance(dst, lines*lineBytes)
			g.advance(src, lines*lineBytes)
		})
		g.ADDQ(g.paramInMemory("dstStride"), dstRow)
		g.ADDQ(g.paramInMemory("srcStride"), srcRow)
	})
	g.SFENCE()
	g.ret()
}

func (g *gen) fillBlocks(size int, fill instruction) {
	g.function(fmt.Sprint("fillBlocksB", 8*size), "(dst, src *byte, dstStride, srcStride, count int)", "is FillBlocks.")
	dst, src, dstStride, srcStride := g.param("dst"), g.param("src"), g.param("dstStride"), g.param("srcStride")
	g.unrolled("blocks", g.param("count"), 8, func(blocks int) {
		for range blocks {
			g.VMOVUPS(g.unary(fill, vec{at(src, 0)})[0], at(dst, 0))
			g.ADDQ(srcStride, src)
			g.ADDQ(dstStride, dst)
		}
	})
	g.ret()
}

func (g *gen) interleave() {
	const rows = 8
	g.function("interleave", "(dst, src *byte, stripStride, rowStride, pairs int)", "is ToStrips of eight rows, and pairs of blocks.")
	dst, src, stripStride, rowStride := g.param("dst"), g.param("src"), g.param("stripStride"), g.param("rowStride")
	row := g.GP64()
	g.countDown("pair", g.param("pairs"), func() {
		g.MOVQ(src, row)
		for i := range rows {
			g.PREFETCHT1(strided(row, rowStride, rows)) // the host does not foresee strides of a page or more
			g.PREFETCHT0(strided(dst, stripStride, i%2).Offset(rows*blockBytes + i/2*lineBytes))
			for strip, block := range g.load(blocksAt(row, 2)) {
				g.VMOVUPS(block, strided(dst, stripStride, strip).Offset(i*blockBytes))
			}
			g.ADDQ(rowStride, row)
		}
		g.advance(src, 2*blockBytes)
		g.LEAQ(strided(dst, stripStride, 2), dst)
	})
	g.ret()
}
