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
	g.function(fmt.Sprint("packB", 8*size), "(dst, src, bits, lists *byte, eights int) (kept int)",
		"is Pack. lists has eight bytes for each value of a byte: the numbers of its set bits.")
	dst, src, bits, lists := g.param("dst"), g.param("src"), g.param("bits"), g.param("lists")
	set, kept, order, lanes := g.GP64(), g.GP64(), g.eightLanes(size), g.eightLanes(size)
	g.XORQ(kept, kept)
	g.countDown("eight", g.param("eights"), func() {
		g.MOVBQZX(at(bits, 0), set)
		if list := strided(lists, set, 8); size == 2 {
			g.VPMOVZXBW(list, order)
			g.VPMULLW(g.bits(0x02020202)[0], order, order) // lane i is bytes 2i and 2i+1
			g.VPADDW(g.bits(0x01000100)[0], order, order)
			g.VMOVUPS(at(src, 0), lanes)
			g.VPSHUFB(order, lanes, lanes)
		} else {
			g.VPMOVZXBD(list, order)
			g.VPERMD(at(src, 0), order, lanes)
		}
		g.VMOVUPS(lanes, strided(dst, kept, size)) // the next overwrite those that are not kept
		g.POPCNTQ(set, set)
		g.ADDQ(set, kept)
		g.INCQ(bits)
		g.advance(src, 8*size)
	})
	g.Store(kept, g.Return("kept"))
	g.ret()
}
