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
	g.function("transposeB16", "(dst, src *[512]byte)", "is Transpose16.")
	dst, src := g.param("dst"), g.param("src")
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
