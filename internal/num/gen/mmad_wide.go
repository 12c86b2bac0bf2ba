package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// needsAVX512 ends the name of a routine that uses AVX-512F, in which a register holds one row of a strip.
const needsAVX512 = "AVX512"

// accumulatePair is accumulate for two strips at once, so that each element of A that it loads serves twice.
func (g *gen) accumulatePair(name string, fused bool) {
	g.function(name, "(c0, c1, a, b0, b1 *byte, aStride, m, k int)", "adds a·b0 and a·b1 to two strips of 16 columns.")
	strips := []reg.Register{g.param("c0"), g.param("c1")}
	a, aStride, m := g.param("a"), g.param("aStride"), g.param("m")
	for _, height := range []int{8, 4, 1} { // eight rows are 16 sums, twice what hides the latency
		label := fmt.Sprint("rows", height)
		g.inSteps(label, m, height, imm(height), func() {
			rows, pointers := g.rows(a, aStride, height)
			g.LEAQ(rows[height-1], a)
			g.ADDQ(aStride, a)
			g.wideTile(label+"Step", strips, rows, pointers, fused)
			for _, c := range strips {
				g.advance(c, height*stripRowBytes)
			}
		})
	}
	g.ret()
}

// wideTile keeps some rows of both strips in registers while it runs through k.
func (g *gen) wideTile(label string, strips []reg.Register, aRows vec, aPointers []reg.Register, fused bool) {
	var inMemory vec
	for i := range aRows {
		for _, c := range strips {
			inMemory = append(inMemory, at(c, i*stripRowBytes))
			g.PREFETCHT0(at(c, (len(aRows)+i)*stripRowBytes)) // the next tile's
		}
	}
	sums, b := g.wide(g.VMOVUPS, inMemory), []reg.Register{g.param("b0"), g.param("b1")}
	g.unrolled(label, g.param("k"), 4, func(steps int) {
		for step := range steps {
			bRows := g.wide(g.VMOVUPS, vec{at(b[0], step*stripRowBytes), at(b[1], step*stripRowBytes)})
			for i, row := range aRows {
				x := g.wide(g.VBROADCASTSS, vec{row.(operand.Mem).Offset(4 * step)})[0]
				for j, sum := range sums[2*i : 2*i+2] {
					if fused {
						g.VFMADD231PS(bRows[j], x, sum)
						continue
					}
					product := g.ZMM()
					g.VMULPS(bRows[j], x, product)
					g.VADDPS(product, sum, sum)
				}
			}
		}
		for _, p := range b {
			g.advance(p, steps*stripRowBytes)
		}
		for _, p := range aPointers {
			g.advance(p, 4*steps)
		}
	})
	oneNaN := g.wide(g.VBROADCASTSS, g.bits(0x7fc00000))[0]
	for i, sum := range sums {
		isNaN := g.K()
		g.VCMPPS(imm(unordered), sum, sum, isNaN)
		g.VBLENDMPS(oneNaN, sum, isNaN, sum)
		g.VMOVUPS(sum, inMemory[i])
	}
}

// wide is unary for registers of 512 bits.
func (g *gen) wide(f instruction, x vec) (results vec) {
	for i := range x {
		results = append(results, g.ZMM())
		f(x[i], results[i])
	}
	return results
}
