package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/reg"
)

func (g *gen) moves() {
	g.broadcast(2, g.VPBROADCASTW)
	g.broadcast(4, g.VPBROADCASTD)
	g.transpose()
	g.scatter()
	g.copyRows()
	g.interleave()
}

func (g *gen) broadcast(size int, fill instruction) {
	g.function(fmt.Sprint("broadcastB", 8*size), "(dst, src *byte, dstBlk, dstRep, repeats int)", "is Broadcast.")
	dst, src := g.cursor("dst"), g.param("src")
	g.countDown("repeat", g.param("repeats"), func() {
		g.MOVQ(dst.repeat, dst.block)
		for j := range blocksPerRepeat {
			g.VMOVUPS(g.unary(fill, vec{at(src, j*size)})[0], at(dst.block, 0))
			g.ADDQ(dst.blkStride, dst.block)
		}
		g.ADDQ(dst.repStride, dst.repeat)
		g.advance(src, blocksPerRepeat*size)
	})
	g.ret()
}

func (g *gen) transpose() {
	const fractalBytes = 16 * blockBytes
	g.function("transposeB16", "(dst, src *[512]byte)", "is Transpose16.")
	dst, src := g.param("dst"), g.param("src")
	for line := range fractalBytes / lineBytes { // loads from L1 come to each fractal soon after its neighbour
		g.PREFETCHT0(at(src, fractalBytes+line*lineBytes))
	}
	held := g.AllocLocal(8 * blockBytes) // dst may be src, so nothing is stored until all is read
	for i, row := range g.eightColumns(src, 0) {
		g.VMOVUPS(row, held.Offset(i*blockBytes))
	}
	for i, row := range g.eightColumns(src, blockBytes/2) {
		g.VMOVUPS(g.load(vec{held.Offset(i * blockBytes)})[0], at(dst, i*blockBytes))
		g.VMOVUPS(row, at(dst, (8+i)*blockBytes))
	}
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
	line := func() {
		g.PREFETCHT0(strided(src, srcAhead, 1))
		g.PREFETCHT0(strided(dst, dstAhead, 1))
		for i, block := range g.load(vec{at(src, 0), at(src, blockBytes)}) {
			g.VMOVUPS(block, at(dst, i*blockBytes))
		}
	}
	g.countDown("row", g.param("rows"), func() {
		g.MOVQ(dstRow, dst)
		g.MOVQ(srcRow, src)
		left := g.param("bytes")
		g.inSteps("line", left, lineBytes, imm(lineBytes+1), func() {
			line()
			g.advance(dst, lineBytes)
			g.advance(src, lineBytes)
		})
		for _, p := range []reg.Register{dst, src} { // the last line ends with the row, and may overlap the one before
			g.LEAQ(strided(p, left, 1).Offset(-lineBytes), p)
		}
		line()
		g.ADDQ(g.paramInMemory("dstStride"), dstRow)
		g.ADDQ(g.paramInMemory("srcStride"), srcRow)
	})
	g.ret()
}

func (g *gen) interleave() {
	const rowsAhead = 8 // the host does not foresee strides of a page or more
	g.function("interleave", "(dst, src *byte, stripStride, rowStride, blocks int)", "is ToStrips of two rows.")
	dst, src, stripStride, rowStride := g.param("dst"), g.param("src"), g.param("stripStride"), g.param("rowStride")
	next := g.GP64()
	g.LEAQ(strided(src, rowStride, 1), next)
	g.countDown("strip", g.param("blocks"), func() {
		g.PREFETCHT0(at(dst, rowsAhead*blockBytes))
		for i, row := range []reg.Register{src, next} {
			g.PREFETCHT0(strided(row, rowStride, rowsAhead))
			g.VMOVUPS(g.load(vec{at(row, 0)})[0], at(dst, i*blockBytes))
			g.advance(row, blockBytes)
		}
		g.ADDQ(stripStride, dst)
	})
	g.ret()
}
