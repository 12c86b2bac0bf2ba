package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const blocksPerRepeat = 8

// reducer emits one reduction. A maximum is the negated minimum of the negated lanes, which is cheaper.
type reducer struct {
	*gen
	t          floatType
	sum, whole bool
	on         vec         // a mask for each block of a repeat
	flips      operand.Mem // what to XOR into each lane: the sign, or +Inf where the lane is off and reads as 0
}

func (g *gen) reductions() {
	for _, t := range []floatType{f16, f32} {
		reducer{gen: g, t: t, sum: true, whole: true}.emit("sumRepeats" + t.name)
		reducer{gen: g, t: t, sum: true}.emit("sumBlocks" + t.name)
		reducer{gen: g, t: t, whole: true}.emit("minRepeats" + t.name)
		reducer{gen: g, t: t}.emit("minBlocks" + t.name)
	}
}

func (r reducer) emit(name string) {
	params, doc := "dst, src, on *byte, dstRep, srcBlk, srcRep, repeats int", "is Reduce of the lanes set in on."
	if !r.whole {
		params, doc = params+", written *byte", doc+" written selects the results."
	}
	if !r.sum {
		params, doc = params+", sign uint32", doc+" With the sign bit for sign, it is Max."
	}
	r.function(name, "("+params+") (finite bool)", doc)
	on := r.param("on")
	if r.on = blocksAt(on, blocksPerRepeat); r.t == f32 {
		r.on = r.load(r.on)
	} else {
		for j := range r.on { // widening takes the registers
			r.on[j] = r.spill(r.load(r.on[j : j+1]))[0]
		}
	}
	var sign vec
	if !r.sum {
		sign, r.flips = r.paramInLanes("sign"), r.AllocLocal(blocksPerRepeat*blockBytes)
		inf, signs := r.inf(), sign
		if r.t == f16 {
			inf, signs = r.bits(0x7c007c00), r.or(sign, r.shiftRight(sign, 16))
		}
		for j := range blocksPerRepeat {
			r.VMOVUPS(r.replace(r.load(inf), r.mask(j), signs)[0], r.flips.Offset(j*blockBytes))
		}
	}
	blocks, pointers := r.rows(r.param("src"), r.param("srcBlk"), blocksPerRepeat)
	dst, finite := r.param("dst"), r.watch(f32)

	r.countDown("repeat", r.param("repeats"), func() {
		x := r.repeat(blocks)
		if !r.sum {
			x = r.xor(x, sign)
		}
		r.store(x, at(dst, 0), finite)
		r.ADDQ(r.paramInMemory("dstRep"), dst)
		for _, p := range pointers {
			r.ADDQ(r.paramInMemory("srcRep"), p)
		}
	})
	finite.ret()
}

func (r reducer) mask(block int) vec {
	if r.t == f16 {
		return r.load(vec{r.on[block]})
	}
	return vec{r.on[block]}
}

func (r reducer) combine(x, y vec) vec {
	switch {
	case !r.sum:
		return r.min(x, y)
	case r.t == f16:
		return r.unary(r.VCVTPH2PS, vec{r.halvesOf(r.add(x, y))})
	}
	return r.add(x, y)
}

// halvesOf rounds a register to eight F16.
func (r reducer) halvesOf(x vec) operand.Op {
	out := r.XMM()
	r.VCVTPS2PH(imm(0), x[0], out)
	return out
}

// neighbours combines those of x and of y. Each half of the result has two from x, and then two from y.
func (r reducer) neighbours(x, y vec) vec {
	return r.combine(r.shuffle(x, y, 0b10_00_10_00), r.shuffle(x, y, 0b11_01_11_01))
}

// leaf loads a block as eight float32. Of F16, those are the first level of the tree.
func (r reducer) leaf(block operand.Op, index int) vec {
	on := r.mask(index)
	words := on
	if r.t == f16 {
		words = r.or(on, r.shiftLeft(on, 16))
	}
	x := r.binary(fixed(r.VMASKMOVPS), words, vec{block}) // touches no block that is off
	if r.t == f16 {
		x = r.and(x, on)
	}
	if !r.sum {
		x = r.xor(x, vec{r.flips.Offset(index * blockBytes)})
	}
	if r.t == f32 {
		return x
	}
	high := r.XMM()
	r.VEXTRACTF128(imm(1), x[0], high)
	x = r.neighbours(r.unary(r.VCVTPH2PS, vec{low128(x[0])}), r.unary(r.VCVTPH2PS, vec{high}))
	return r.binary(r.VPERMPD, x, vec{imm(0b11_01_10_00)})
}

// repeat returns the result of each block, or that of the whole repeat in every lane.
func (r reducer) repeat(blocks vec) vec {
	first, second := r.tree(blocks, 0, 4), r.tree(blocks, 4, 4)
	x := r.combine(r.halves(first, second, 0x20), r.halves(first, second, 0x31))
	if r.whole {
		x = r.combine(x, r.shuffle(x, x, 0b10_11_00_01))
		x = r.combine(x, r.shuffle(x, x, 0b01_00_11_10))
		x = r.combine(x, r.halves(x, x, 0x01))
	}
	return x
}

// tree reduces n blocks to one register. For n = 4, lane i of each half is the result of that half of block i.
func (r reducer) tree(blocks vec, first, n int) vec {
	if n == 1 {
		return r.leaf(blocks[first], first)
	}
	x, y := r.tree(blocks, first, n/2), r.tree(blocks, first+n/2, n/2)
	if r.whole && !r.sum { // any order gives the same minimum
		return r.combine(x, y)
	}
	return r.neighbours(x, y)
}

// store reads and writes all eight results of a repeat's blocks. A masked store would take as long as the rest on AMD's
// processors, and AVX2 has none of 16 bits.
func (r reducer) store(x vec, dst operand.Mem, finite watch) {
	x = r.oneNaN(x)
	if r.whole {
		finite.see(x)
		if r.t == f16 {
			r.VPEXTRW(imm(0), r.halvesOf(x), dst)
		} else {
			r.VMOVSS(low128(x[0]), dst)
		}
		return
	}
	mask := at(r.param("written"), 0)
	written := r.load(vec{mask})
	finite.see(r.and(x, written))
	if r.t == f32 {
		r.VMOVUPS(r.replace(r.load(vec{dst}), written, x)[0], dst)
		return
	}
	halves, results := low128(written[0]), r.XMM()
	r.VPACKSSDW(mask.Offset(blockBytes/2), halves, halves)
	r.VMOVUPS(dst, results)
	r.VPBLENDVB(halves, r.halvesOf(x), results, results)
	r.VMOVUPS(results, dst)
}

// shuffle picks two lanes of x and then two of y, within each 128-bit half.
func (g *gen) shuffle(x, y vec, lanes int) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VSHUFPS(imm(lanes), y[i], x[i], out) })
}

// halves picks two of the four 128-bit halves of x and y.
func (g *gen) halves(x, y vec, which int) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VPERM2F128(imm(which), y[i], x[i], out) })
}
