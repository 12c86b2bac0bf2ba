package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// floatType describes an element type. Its bit patterns are repeated to fill 32 bits.
type floatType struct {
	name                     string
	size                     int
	abs, maxFinite, inf, nan uint32
}

var (
	f16  = floatType{name: "F16", size: 2, abs: 0x7fff7fff, maxFinite: 0x7bff7bff, inf: 0x7c007c00, nan: 0x7e007e00}
	bf16 = floatType{name: "BF16", size: 2, abs: 0x7fff7fff, maxFinite: 0x7f7f7f7f, inf: 0x7f807f80, nan: 0x7fc07fc0}
	f32  = floatType{name: "F32", size: 4, abs: 0x7fffffff, maxFinite: 0x7f7fffff, inf: 0x7f800000, nan: 0x7fc00000}
)

// above compares magnitudes as integers, in which order NaNs follow infinity.
func (g *gen) above(t floatType, magnitude vec, limit uint32) vec {
	if t.size == 2 {
		return g.binary(g.VPCMPGTW, magnitude, g.bits(limit))
	}
	return g.binary(g.VPCMPGTD, magnitude, g.bits(limit))
}

// oneNaN replaces every NaN in x by the canonical one. It also returns the magnitudes, for a watch.
func (g *gen) oneNaN(t floatType, x vec) (clean, magnitude vec) {
	magnitude = g.and(x, g.bits(t.abs))
	return g.replace(x, g.above(t, magnitude, t.inf), g.bits(t.nan)), magnitude
}

// watch keeps the largest magnitude seen in each lane, which tells at the end whether all were finite.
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

func (w watch) see(magnitude vec) {
	for _, m := range magnitude {
		if w.t.size == 2 {
			w.g.VPMAXUW(m, w.largest, w.largest)
		} else {
			w.g.VPMAXUD(m, w.largest, w.largest)
		}
	}
}

// ret returns from the function, whose result is named finite.
func (w watch) ret() {
	g := w.g
	beyond, finite := g.above(w.t, vec{w.largest}, w.t.maxFinite)[0], g.GP8()
	g.VPTEST(beyond, beyond)
	g.SETEQ(finite)
	g.Store(finite, g.Return("finite"))
	g.ret()
}

// widen converts 16-byte halves of blocks, in memory or registers, to float32.
func (g *gen) widen(t floatType, halves vec) vec {
	if t == bf16 {
		return g.shiftLeft(g.unary(g.VPMOVZXWD, halves), 16)
	}
	return g.unary(g.VCVTPH2PS, halves)
}

// loadBlock reads one block as float32.
func (g *gen) loadBlock(t floatType, block operand.Mem) vec {
	if t == f32 {
		return g.load(vec{block})
	}
	return g.widen(t, vec{block, block.Offset(blockBytes / 2)})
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
	x, _ = g.oneNaN(f32, x) // the carry from rounding could turn another NaN into a number
	odd := g.and(g.shiftRight(x, 16), g.bits(1))
	x = g.shiftRight(g.addInt(g.addInt(x, g.bits(0x7fff)), odd), 16)
	g.VPACKUSDW(x[1], x[0], block)
	g.VPERMQ(imm(0b11_01_10_00), block, block) // packing works within 128-bit halves
	return vec{block}
}
