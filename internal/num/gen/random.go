package main

import "github.com/mmcloughlin/avo/reg"

func (g *gen) uniform() {
	g.function("fillUniform",
		"(dst *byte, blocks int, counters *[8]uint32, step, salt uint32, centre, radius, lowest, highest float32)",
		"hashes counters that advance by step, and maps them to a range.")
	dst, counters := g.param("dst"), g.load(vec{at(g.param("counters"), 0)})
	step, salt := g.paramInLanes("step"), g.paramInLanes("salt")
	centre, radius := g.paramInLanes("centre"), g.paramInLanes("radius")
	lowest, highest := g.paramInLanes("lowest"), g.paramInLanes("highest")
	g.unrolled("blocks", g.param("blocks"), 4, func(blocks int) {
		x := g.each(make(vec, blocks), func(_ int, out reg.VecVirtual) {
			g.VPXOR(g.shiftRight(counters, 16)[0], counters[0], out)
			g.VPADDD(step[0], counters[0], counters[0])
		})
		x = g.addInt(g.mulInt(x, g.bits(0x7feb352d)), salt)
		x = g.mulInt(g.xor(x, g.shiftRight(x, 15)), g.bits(0x846ca68b))
		v := g.add(g.mul(g.mul(g.toFloat(g.shiftSigned(x, 8)), g.float(0x1p-23)), radius), centre)
		for i, block := range g.greater(g.lesser(v, highest), lowest) {
			g.VMOVUPS(block, at(dst, i*blockBytes))
		}
		g.advance(dst, blocks*blockBytes)
	})
	g.ret()
}
