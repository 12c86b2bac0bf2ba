package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// operation is an element-wise operation on float32.
type operation struct {
	name    string
	binary  func(a, b vec) vec
	ternary func(dst, a, b vec) vec
	unary   func(a vec) vec // with none of the three, the operation moves bits
	// together, where the chain of latency is long, interleaves several F32 blocks that lie in memory. It jumps to
	// the label unless all results are sure to be finite.
	together func(blocks vec, giveUp string) vec
	// costly operations gain nothing from being unrolled.
	costly bool
}

// operations are in the order of num.Op. All but the last leave it to the host which NaN they give.
func (g *gen) operations() []operation {
	return []operation{
		{name: "add", binary: g.add},
		{name: "sub", binary: g.sub},
		{name: "mul", binary: g.mul},
		{name: "div", binary: g.div},
		{name: "max", binary: g.max},
		{name: "min", binary: g.min},
		{name: "leakyRelu", binary: g.leakyRelu},
		{name: "mulAddDst", ternary: func(dst, a, b vec) vec { return g.add(dst, g.mul(a, b)) }},
		{name: "fusedMulAdd", ternary: func(dst, a, b vec) vec { return g.add(g.mul(a, dst), b) }},
		{name: "exp", unary: g.exp, together: g.expTogether, costly: true},
		{name: "ln", unary: g.ln, costly: true},
		{name: "sqrt", unary: g.sqrt},
		{name: "abs", unary: g.abs},
		{name: "relu", unary: g.relu},
		{name: "reciprocal", unary: g.reciprocal, costly: true},
		{name: "rsqrt", unary: g.rsqrt, costly: true},
		{name: "move"},
		{name: "oneNaN", unary: g.oneNaN, costly: true},
	}
}

func (g *gen) leakyRelu(a, b vec) vec {
	return g.replace(a, g.shiftSigned(a, 31), g.mul(a, b))
}

// relu lets a NaN or a -0 through the maximum, and then clears the sign.
func (g *gen) relu(a vec) vec { return g.abs(g.greater(g.like(a, g.float(0)), a)) }

// cursor walks one operand.
type cursor struct {
	repeat, block reg.Register // where the current ones start
	blkStride     reg.Register
	repStride     operand.Mem
}

func (g *gen) cursor(name string) cursor {
	return cursor{g.param(name), g.GP64(), g.param(name + "Blk"), g.paramInMemory(name + "Rep")}
}

// walker emits the loops of one function over repeats and blocks.
type walker struct {
	*gen
	t               floatType
	dst, a, b       cursor
	repeats, blocks reg.Register // those that are left
	lastMask        vec
	finite          watch
}

// apply emits one function for all operations. Calling through a table would make every operand escape to the heap.
func (g *gen) apply(t floatType) {
	g.function("apply"+t.name,
		"(op int, dst, a, b *byte, dstBlk, aBlk, bBlk, dstRep, aRep, bRep, repeats, blocks int, "+
			"lastMask *byte, dense bool) (finite bool)",
		"is Apply. lastMask selects bytes of each repeat's last block. "+
			"dense says that the blocks of dst and of a are adjacent, and that Exp may read ahead.")
	w := walker{
		gen: g, t: t, dst: g.cursor("dst"), a: g.cursor("a"), b: g.cursor("b"),
		repeats: g.param("repeats"), blocks: g.GP64(), lastMask: vec{at(g.param("lastMask"), 0)}, finite: g.watch(t),
	}
	code, ops := g.param("op"), g.operations()
	for i := 1; i < len(ops); i++ { // the first follows directly
		g.CMPQ(code, imm(i))
		g.JE(operand.LabelRef(ops[i].name))
	}
	for _, op := range ops {
		w.walk(op)
		g.JMP(operand.LabelRef("done"))
	}
	g.Label("done")
	w.finite.ret()
}

func (w walker) walk(op operation) {
	cursors := []cursor{w.dst, w.a}
	if op.binary != nil || op.ternary != nil {
		cursors = append(cursors, w.b)
	}
	w.countDown(op.name, w.repeats, func() {
		for _, c := range cursors {
			w.MOVQ(c.repeat, c.block)
			w.ADDQ(c.repStride, c.repeat)
		}
		w.MOVQ(w.paramInMemory("blocks"), w.blocks)
		if op.together != nil && w.t == f32 {
			w.interleaved(op)
		} else if !op.costly {
			w.inGroups(op, cursors)
		}
		w.blockByBlock(op, cursors)
	})
}

// blockByBlock finishes a repeat. The loop is entered in its middle, so that the last block, which is stored under a
// mask, shares the code that computes the others.
func (w walker) blockByBlock(op operation, cursors []cursor) {
	dst, compute, store := at(w.dst.block, 0), op.name+"Compute", op.name+"Store"
	w.JMP(operand.LabelRef(compute))

	result := vec{w.YMM()}
	w.countDown(store, w.blocks, func() {
		w.finishBlock(op, result, cursors)
		w.Label(compute)
		w.VMOVUPS(w.compute(op)[0], result[0])
	})

	mask := w.load(w.lastMask)
	if !op.moves() {
		w.finite.see(w.and(result, mask))
	}
	w.VMOVUPS(w.replace(w.load(vec{dst}), mask, result)[0], dst)
}

func (op operation) moves() bool { return op.unary == nil && op.binary == nil && op.ternary == nil }

// compute returns the result for the current block.
func (w walker) compute(op operation) vec {
	load := func(c cursor) vec { return w.loadBlock(w.t, at(c.block, 0)) }
	switch {
	case op.unary != nil:
		return w.narrow(w.t, op.unary(load(w.a)))
	case op.binary != nil:
		return w.narrow(w.t, op.binary(load(w.a), load(w.b)))
	case op.ternary != nil:
		return w.narrow(w.t, op.ternary(load(w.dst), load(w.a), load(w.b)))
	}
	return w.load(vec{at(w.a.block, 0)})
}

// group is the blocks that one round of a loop takes: as many as Exp has registers for.
const group = 6

// inGroups does the first blocks of a repeat several at a time, since a taken branch costs as much as a block.
func (w walker) inGroups(op operation, cursors []cursor) {
	w.inSteps(op.name+"Group", w.blocks, group, imm(group+1), func() {
		for range group {
			w.finishBlock(op, w.compute(op), cursors)
		}
	})
}

// interleaved is inGroups for an operation that does them together.
func (w walker) interleaved(op operation) {
	label := op.name + "Group"
	w.CMPB(w.paramInMemory("dense"), imm(0))
	w.JE(operand.LabelRef(label + "Done"))
	w.inSteps(label, w.blocks, group, imm(group+1), func() {
		for i, result := range op.together(blocksAt(w.a.block, group), label+"Done") {
			w.VMOVUPS(result, at(w.dst.block, i*blockBytes))
		}
		w.advance(w.dst.block, group*blockBytes)
		w.advance(w.a.block, group*blockBytes)
	})
}

// finishBlock stores a whole block, and goes on to the next.
func (w walker) finishBlock(op operation, result vec, cursors []cursor) {
	if !op.moves() {
		w.finite.see(result)
	}
	w.VMOVUPS(result[0], at(w.dst.block, 0))
	for _, c := range cursors {
		w.ADDQ(c.blkStride, c.block)
	}
}
