package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// floatType describes an element type. Its bit patterns are repeated to fill 32 bits.
type floatType struct {
	name           string
	size           int
	abs, maxFinite uint32
}

var (
	f16  = floatType{name: "F16", size: 2, abs: 0x7fff7fff, maxFinite: 0x7bff7bff}
	bf16 = floatType{name: "BF16", size: 2, abs: 0x7fff7fff, maxFinite: 0x7f7f7f7f}
	f32  = floatType{name: "F32", size: 4, abs: 0x7fffffff, maxFinite: 0x7f7fffff}
)

func (g *gen) inf() vec { return g.bits(0x7f800000) }

// oneNaN replaces every float32 NaN by the canonical one, which stays canonical when it is narrowed.
func (g *gen) oneNaN(x vec) vec { return g.replace(x, g.compare(x, unordered, x), g.bits(0x7fc00000)) }

// watch keeps the largest magnitude in each lane, which tells at the end whether all were finite.
// Compared as integers, NaNs follow infinity.
type watch struct {
	g       *gen
	t       floatType
	largest reg.VecVirtual
}

func (g *gen) watch(t floatType) watch {
	w := watch{g, t, g.YMM()}
	g.VPXOR(w.largest, w.largest, w.largest)
	return w
}

func (w watch) see(blocks vec) {
	for _, m := range w.g.and(blocks, w.g.bits(w.t.abs)) {
		if w.t.size == 2 {
			w.g.VPMAXUW(m, w.largest, w.largest)
		} else {
			w.g.VPMAXUD(m, w.largest, w.largest)
		}
	}
}

// ret returns from the function, whose result is named finite.
func (w watch) ret() {
	g, above := w.g, w.g.VPCMPGTD
	if w.t.size == 2 {
		above = g.VPCMPGTW
	}
	beyond, finite := g.binary(above, vec{w.largest}, g.bits(w.t.maxFinite))[0], g.GP8()
	g.VPTEST(beyond, beyond)
	g.SETEQ(finite)
	g.Store(finite, g.Return("finite"))
	g.ret()
}

// loadBlock reads one block as float32.
func (g *gen) loadBlock(t floatType, block operand.Mem) vec {
	halves := vec{block, block.Offset(blockBytes / 2)}
	switch t {
	case f16:
		return g.unary(g.VCVTPH2PS, halves)
	case bf16:
		return g.shiftLeft(g.unary(g.VPMOVZXWD, halves), 16)
	}
	return g.load(vec{block})
}

// narrow rounds float32 values to nearest even. Two registers make one block of a 2-byte type.
func (g *gen) narrow(t floatType, x vec) vec {
	if t == f32 {
		return x
	}
	block := g.YMM()
	if t == f16 {
		high := g.XMM()
		g.VCVTPS2PH(imm(0), x[0], block.AsX())
		g.VCVTPS2PH(imm(0), x[1], high)
		g.VINSERTI128(imm(1), high, block, block)
		return vec{block}
	}
	x = g.oneNaN(x) // the carry from rounding could turn another NaN into a number
	odd := g.and(g.shiftRight(x, 16), g.bits(1))
	x = g.shiftRight(g.addInt(g.addInt(x, g.bits(0x7fff)), odd), 16)
	g.VPACKUSDW(x[1], x[0], block)
	g.VPERMQ(imm(0b11_01_10_00), block, block) // packing works within 128-bit halves
	return vec{block}
}
