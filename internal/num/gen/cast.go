package main

const castDoc = "converts groups of 16 elements. Only those that round to BF16 make NaNs canonical."

func (g *gen) casts() {
	for _, t := range []floatType{f16, bf16} {
		g.widening(t)
		g.widenFractals(t)
		g.narrowing(t, "Rint", func(x vec) vec { return x })
		g.narrowing(t, "Away", g.breakTies)
	}
	g.converting()
	for _, t := range []floatType{f16, bf16, f32} {
		g.allFinite(t)
	}
}

func (g *gen) widening(t floatType) {
	g.function("widen"+t.name, "(dst, src *byte, groups int) (finite bool)", castDoc)
	dst, src, finite := g.param("dst"), g.param("src"), g.watch(t)
	g.unrolled("groups", g.param("groups"), 4, func(groups int) {
		for i := range groups {
			finite.see(g.load(vec{at(src, i*blockBytes)}))
			for j, wide := range g.loadBlock(t, at(src, i*blockBytes)) {
				g.VMOVUPS(wide, at(dst, (2*i+j)*blockBytes))
			}
		}
		g.advance(src, groups*blockBytes)
		g.advance(dst, groups*2*blockBytes)
	})
	finite.ret()
}

func (g *gen) narrowing(t floatType, mode string, prepare func(vec) vec) {
	g.function("narrow"+t.name+mode, "(dst, src *byte, groups int) (finite bool)", castDoc)
	dst, src, finite := g.param("dst"), g.param("src"), g.watch(t)
	g.unrolled("groups", g.param("groups"), 4, func(groups int) {
		for i := range groups {
			x := g.narrow(t, prepare(g.load(blocksAt(src, 2*groups)[2*i:][:2])))
			finite.see(x)
			g.VMOVUPS(x[0], at(dst, i*blockBytes))
		}
		g.advance(src, groups*2*blockBytes)
		g.advance(dst, groups*blockBytes)
	})
	finite.ret()
}

func (g *gen) converting() {
	g.function("convertS32", "(dst *float32, src *int32, blocks int)", "is convertAll of whole blocks.")
	dst, src := g.param("dst"), g.param("src")
	g.countDown("block", g.param("blocks"), func() {
		g.VMOVUPS(g.toFloat(blocksAt(src, 1))[0], at(dst, 0))
		g.advance(src, blockBytes)
		g.advance(dst, blockBytes)
	})
	g.ret()
}

// breakTies sets the last bit of finite values. That moves a tie away from 0 and nothing else across one, so
// rounding to nearest even then rounds ties away.
func (g *gen) breakTies(x vec) vec {
	return g.or(x, g.shiftRight(g.compare(g.abs(x), less, g.inf()), 31))
}

func (g *gen) allFinite(t floatType) {
	g.function("allFinite"+t.name, "(src *byte, blocks int) (finite bool)", "is AllFinite of whole blocks.")
	src, finite := g.param("src"), g.watch(t)
	g.unrolled("blocks", g.param("blocks"), 4, func(blocks int) {
		finite.see(g.load(blocksAt(src, blocks)))
		g.advance(src, blocks*blockBytes)
	})
	finite.ret()
}
