package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const blocksPerRepeat = 8

// reducer emits one reduction of F32. A maximum is the negated minimum of the negated lanes, which is cheaper.
type reducer struct {
	*gen
	sum, whole bool
	on         vec         // a mask for each block of a repeat
	flips      operand.Mem // what to XOR into each lane: the sign, or +Inf where the lane is off and reads as 0
}

func (g *gen) reductions() {
	reducer{gen: g, sum: true, whole: true}.emit("sumRepeats")
	reducer{gen: g, sum: true}.emit("sumBlocks")
	reducer{gen: g, whole: true}.emit("minRepeats")
	reducer{gen: g}.emit("minBlocks")
}

func (r reducer) emit(name string) {
	params, doc := "dst, src, on *byte, dstRep, srcBlk, srcRep, repeats int", "is Reduce of the F32 lanes set in on."
	if !r.whole {
		params, doc = params+", written *byte", doc+" written selects the results."
	}
	if !r.sum {
		params, doc = params+", sign uint32", doc+" With the sign bit for sign, it is Max."
	}
	r.function(name, "("+params+") (finite bool)", doc)
	on := r.param("on")
	r.on = r.each(make(vec, blocksPerRepeat), func(j int, out reg.VecVirtual) { r.VMOVUPS(at(on, j*blockBytes), out) })
	var sign vec
	if !r.sum {
		sign, r.flips = r.paramInLanes("sign"), r.AllocLocal(blocksPerRepeat*blockBytes)
		for j := range blocksPerRepeat {
			r.VMOVUPS(r.replace(r.load(r.inf()), r.mask(j), sign)[0], r.flips.Offset(j*blockBytes))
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

func (r reducer) mask(block int) vec { return vec{r.on[block]} }

func (r reducer) combine(x, y vec) vec {
	if r.sum {
		return r.add(x, y)
	}
	return r.min(x, y)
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
		x := r.binary(fixed(r.VMASKMOVPS), r.mask(first), vec{blocks[first]}) // touches no lane that is off
		if r.sum {
			return x
		}
		return r.xor(x, vec{r.flips.Offset(first * blockBytes)})
	}
	x, y := r.tree(blocks, first, n/2), r.tree(blocks, first+n/2, n/2)
	if r.whole && !r.sum { // any order gives the same minimum
		return r.combine(x, y)
	}
	return r.combine(r.shuffle(x, y, 0b10_00_10_00), r.shuffle(x, y, 0b11_01_11_01))
}

func (r reducer) store(x vec, dst operand.Mem, finite watch) {
	x = r.oneNaN(x)
	if r.whole {
		finite.see(x)
		r.VMOVSS(low128(x[0]), dst)
		return
	}
	written := r.load(vec{at(r.param("written"), 0)})
	finite.see(r.and(x, written))
	r.VMASKMOVPS(x[0], written[0], dst)
}

// shuffle picks two lanes of x and then two of y, within each 128-bit half.
func (g *gen) shuffle(x, y vec, lanes int) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VSHUFPS(imm(lanes), y[i], x[i], out) })
}

// halves picks two of the four 128-bit halves of x and y.
func (g *gen) halves(x, y vec, which int) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VPERM2F128(imm(which), y[i], x[i], out) })
}
