package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const stripRowBytes = 2 * blockBytes

// accumulate emits the product of row-major float32: C (m×16) += A (m×k) · B (k×16).
func (g *gen) accumulate(name string, fused bool) {
	g.function(name, "(c, a, b *byte, aStride, m, k int)", "adds a·b to a strip of 16 columns.")
	c, a, aStride, m := g.param("c"), g.param("a"), g.param("aStride"), g.param("m")
	// Six rows are 12 sums, as many as leave registers for a row of B, an element of A and a product.
	// Two are too few to hide the latency, so the last eight go as four and four.
	for _, step := range []struct{ height, least int }{{6, 9}, {4, 4}, {1, 1}} {
		height, label := step.height, fmt.Sprint("rows", step.height)
		g.inSteps(label, m, height, imm(step.least), func() {
			rows, pointers := g.rows(a, aStride, height)
			g.LEAQ(rows[height-1], a)
			g.ADDQ(aStride, a)
			g.tile(label+"Step", c, rows, pointers, fused)
			g.advance(c, height*stripRowBytes)
		})
	}
	g.ret()
}

// widenFractals emits the conversion of a row of zZ fractals to 16 rows of float32.
func (g *gen) widenFractals(t floatType) {
	g.function("widenFractals"+t.name, "(dst, src *byte, dstStride, fractals int)", "turns fractals that lie side by side into rows.")
	dst, src, stride, row := g.param("dst"), g.param("src"), g.param("dstStride"), g.GP64()
	g.countDown("fractal", g.param("fractals"), func() {
		g.MOVQ(dst, row)
		for _, block := range blocksAt(src, fractalRows) {
			for i, wide := range g.loadBlock(t, block.(operand.Mem)) {
				g.VMOVUPS(wide, at(row, i*blockBytes))
			}
			g.ADDQ(stride, row)
		}
		g.advance(src, fractalBytes)
		g.advance(dst, 2*blockBytes)
	})
	g.ret()
}

// tile keeps some rows of C in registers while it runs through k.
func (g *gen) tile(label string, c reg.Register, aRows vec, aPointers []reg.Register, fused bool) {
	inMemory := blocksAt(c, 2*len(aRows))
	sums, b := g.load(inMemory), g.param("b")
	for i := range aRows { // the next tile's
		g.PREFETCHT0(at(c, (len(aRows)+i)*stripRowBytes))
	}
	g.unrolled(label, g.param("k"), 4, func(steps int) {
		for step := range steps {
			bRow := g.load(blocksAt(b, 2*steps)[2*step:][:2])
			for i, row := range aRows {
				x := g.unary(g.VBROADCASTSS, vec{row.(operand.Mem).Offset(4 * step)})
				for j, sum := range sums[2*i : 2*i+2] {
					if fused {
						g.VFMADD231PS(bRow[j], x[0], sum)
					} else {
						g.VADDPS(g.mul(x, bRow[j:j+1])[0], sum, sum)
					}
				}
			}
		}
		g.advance(b, steps*stripRowBytes)
		for _, p := range aPointers {
			g.advance(p, 4*steps)
		}
	})
	nan := g.compare(sums[:1], unordered, sums[1:2])
	for i := 2; i < len(sums); i += 2 {
		nan = g.or(nan, g.compare(sums[i:i+1], unordered, sums[i+1:i+2]))
	}
	g.VTESTPS(nan[0], nan[0])
	g.JE(operand.LabelRef(label + "Store"))
	for _, sum := range sums {
		g.VMOVUPS(g.oneNaN(vec{sum})[0], sum)
	}
	g.Label(label + "Store")
	for i, sum := range sums {
		g.VMOVUPS(sum, inMemory[i])
	}
}
