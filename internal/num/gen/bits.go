package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// byBits emits the routines in which each byte of bits rules eight lanes.
func (g *gen) byBits() {
	for _, size := range []int{2, 4} {
		g.blend(size)
		g.pack(size)
	}
}

// eightLanes returns a register that holds eight lanes of a size.
func (g *gen) eightLanes(size int) reg.VecVirtual {
	if size == 2 {
		return g.XMM()
	}
	return g.YMM()
}

func (g *gen) blend(size int) {
	ownBits := g.StaticGlobal(fmt.Sprint("ownBitsB", 8*size))
	g.DataAttributes(attr.RODATA | attr.NOPTR)
	for lane := range 8 {
		if size == 2 {
			g.AppendDatum(operand.U16(1 << lane))
		} else {
			g.AppendDatum(operand.U32(1 << lane))
		}
	}
	equal := g.VPCMPEQD
	if size == 2 {
		equal = g.VPCMPEQW
	}

	g.function(fmt.Sprint("blendB", 8*size), "(dst, a, b, bits *byte, eights int)", "is Blend.")
	dst, a, b, bits := g.param("dst"), g.param("a"), g.param("b"), g.param("bits")
	own, on, lanes := g.eightLanes(size), g.eightLanes(size), g.eightLanes(size)
	g.VMOVUPS(ownBits, own)
	g.countDown("eight", g.param("eights"), func() {
		g.VPBROADCASTB(at(bits, 0), on)
		g.VPAND(own, on, on)
		equal(own, on, on)
		g.VMOVUPS(at(b, 0), lanes)
		g.VPBLENDVB(on, at(a, 0), lanes, lanes)
		g.VMOVUPS(lanes, at(dst, 0))
		g.INCQ(bits)
		for _, p := range []reg.Register{dst, a, b} {
			g.advance(p, 8*size)
		}
	})
	g.ret()
}

func (g *gen) pack(size int) {
	g.function(fmt.Sprint("packB", 8*size), "(dst, src, bits *byte, orders *[256][16]byte, eights int) (kept int)",
		"is Pack. orders lists, for each byte of bits, the bytes that it keeps of eight 2-byte lanes.")
	dst, src, bits, orders := g.param("dst"), g.param("src"), g.param("bits"), g.param("orders")
	set, kept, order, lanes := g.GP64(), g.GP64(), g.eightLanes(size), g.eightLanes(size)
	g.XORQ(kept, kept)
	g.unrolled("eights", g.param("eights"), 4, func(eights int) {
		for i := range eights {
			g.MOVBQZX(at(bits, i), set)
			g.SHLQ(imm(4), set)
			if size == 2 {
				g.VMOVUPS(at(src, 8*size*i), lanes)
				g.VPSHUFB(strided(orders, set, 1), lanes, lanes)
			} else {
				g.VPMOVZXWD(strided(orders, set, 1), order)
				g.VPSRLD(imm(9), order, order) // from bytes 2i and 2i+1 to i
				g.VPERMD(at(src, 8*size*i), order, lanes)
			}
			g.VMOVUPS(lanes, strided(dst, kept, size)) // the next overwrite those that are not kept
			g.POPCNTQ(set, set)
			g.ADDQ(set, kept)
		}
		g.advance(bits, eights)
		g.advance(src, 8*size*eights)
	})
	g.Store(kept, g.Return("kept"))
	g.ret()
}
