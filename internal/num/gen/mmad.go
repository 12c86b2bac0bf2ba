package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/reg"
)

const stripRowBytes = 2 * blockBytes

// accumulate emits the product of row-major float32: C (m×16) += A (m×k) · B (k×16).
func (g *gen) accumulate(name string, fused bool) {
	g.function(name, "(c, a, b *byte, aStride, m, k int)", "adds a·b to a strip of 16 columns.")
	c, a, aStride, m := g.param("c"), g.param("a"), g.param("aStride"), g.param("m")
	// Six rows are 12 sums, as many as leave registers for a row of B, an element of A and a product.
	for _, height := range []int{6, 2, 1} {
		label := fmt.Sprint("rows", height)
		g.inSteps(label, m, height, imm(height), func() {
			rows, pointers := g.rows(a, aStride, height)
			g.LEAQ(rows[height-1], a)
			g.ADDQ(aStride, a)
			g.tile(label+"Step", c, rows, pointers, fused)
			g.advance(c, height*stripRowBytes)
		})
	}
	g.ret()
}

// tile keeps some rows of C in registers while it runs through k.
func (g *gen) tile(label string, c reg.Register, aRows vec, aPointers []reg.Register, fused bool) {
	var inMemory vec
	for i := range 2 * len(aRows) {
		inMemory = append(inMemory, at(c, i*blockBytes))
	}
	sums, b := g.load(inMemory), g.param("b")
	for i := range aRows { // the next tile's
		g.PREFETCHT0(at(c, (len(aRows)+i)*stripRowBytes))
	}
	g.countDown(label, g.param("k"), func() {
		bRow := g.load(vec{at(b, 0), at(b, blockBytes)})
		for i := range aRows {
			x := g.unary(g.VBROADCASTSS, aRows[i:i+1])
			for j, sum := range sums[2*i : 2*i+2] {
				if fused {
					g.VFMADD231PS(bRow[j], x[0], sum)
				} else {
					g.VADDPS(g.mul(x, bRow[j:j+1])[0], sum, sum)
				}
			}
		}
		g.advance(b, stripRowBytes)
		for _, p := range aPointers {
			g.advance(p, 4)
		}
	})
	for i, sum := range sums {
		g.VMOVUPS(g.oneNaN(vec{sum})[0], inMemory[i])
	}
}
