package main

func (g *gen) uniform() {
	g.function("fillUniform",
		"(dst *byte, blocks int, counters *[8]uint32, step, salt uint32, centre, radius, lowest, highest float32)",
		"hashes counters that advance by step, and maps them to a range.")
	dst, counters := g.param("dst"), g.load(vec{at(g.param("counters"), 0)})
	step, salt := g.paramInLanes("step"), g.paramInLanes("salt")
	centre, radius := g.paramInLanes("centre"), g.paramInLanes("radius")
	lowest, highest := g.paramInLanes("lowest"), g.paramInLanes("highest")
	g.countDown("block", g.param("blocks"), func() {
		x := g.addInt(g.mulInt(g.xor(counters, g.shiftRight(counters, 16)), g.bits(0x7feb352d)), salt)
		x = g.mulInt(g.xor(x, g.shiftRight(x, 15)), g.bits(0x846ca68b))
		v := g.add(g.mul(g.mul(g.toFloat(g.shiftSigned(x, 8)), g.float(0x1p-23)), radius), centre)
		g.VMOVUPS(g.greater(g.lesser(v, highest), lowest)[0], at(dst, 0))
		g.VPADDD(step[0], counters[0], counters[0])
		g.advance(dst, blockBytes)
	})
	g.ret()
}
