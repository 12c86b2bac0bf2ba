package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	blockBytes   = 32
	fractalRows  = 16
	fractalBytes = fractalRows * blockBytes
	lineBytes    = 64 // of the host's caches
)

// gen emits assembly.
type gen struct {
	*build.Context
	splats map[uint32]operand.Mem // the constants emitted so far
}

func (g *gen) function(name, signature, doc string) {
	g.Function(name)
	g.Pragma("noescape")
	g.SignatureExpr("func" + signature)
	g.Doc(name + " " + doc)
}

// param loads an integer or pointer parameter.
func (g *gen) param(name string) reg.Register { return g.Load(g.Param(name), g.GP64()) }

// paramInMemory refers to a parameter where it lies, which saves a register.
func (g *gen) paramInMemory(name string) operand.Mem {
	p, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}

// paramInLanes fills a register with a 32-bit parameter.
func (g *gen) paramInLanes(name string) vec {
	v := g.YMM()
	g.VBROADCASTSS(g.paramInMemory(name), v)
	return vec{v}
}

// countDown emits a loop that runs body n times, at least once.
func (g *gen) countDown(label string, n reg.Register, body func()) {
	g.Label(label)
	body()
	g.DECQ(n)
	g.JNZ(operand.LabelRef(label))
}

// inSteps emits a loop that runs body and takes step from n, for as long as n is at least the operand least.
func (g *gen) inSteps(label string, n reg.Register, step int, least operand.Op, body func()) {
	g.CMPQ(n, least)
	g.JL(operand.LabelRef(label + "Done"))
	g.Label(label)
	body()
	g.SUBQ(imm(step), n)
	g.CMPQ(n, least)
	g.JGE(operand.LabelRef(label))
	g.Label(label + "Done")
}

// unrolled emits a loop that does n steps. body does so many, and advances its pointers past them.
func (g *gen) unrolled(label string, n reg.Register, most int, body func(steps int)) {
	for _, steps := range []int{most, 1} {
		g.inSteps(fmt.Sprint(label, steps), n, steps, imm(steps), func() { body(steps) })
	}
}

// spill puts values on the stack, which frees their registers.
func (g *gen) spill(x vec) (held vec) {
	for _, v := range x {
		held = append(held, g.AllocLocal(blockBytes))
		g.VMOVUPS(v, held[len(held)-1])
	}
	return held
}

// blocksAt addresses n adjacent blocks.
func blocksAt(pointer reg.Register, n int) (blocks vec) {
	for i := range n {
		blocks = append(blocks, at(pointer, i*blockBytes))
	}
	return blocks
}

func (g *gen) advance(pointer reg.Register, bytes int) { g.ADDQ(operand.U32(bytes), pointer) }

func (g *gen) ret() {
	g.VZEROUPPER()
	g.RET()
}

func at(pointer reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: offset}
}

// strided addresses pointer + i·stride, for an i of 0, 1, 2, 4 or 8.
func strided(pointer, stride reg.Register, i int) operand.Mem {
	if i == 0 {
		return at(pointer, 0)
	}
	return operand.Mem{Base: pointer, Index: stride, Scale: uint8(i)}
}

// rows addresses n rows that lie stride apart, three to a register. It returns those registers too.
func (g *gen) rows(first, stride reg.Register, n int) (rows vec, pointers []reg.Register) {
	for i := range n {
		if i%3 == 0 {
			p := g.GP64()
			if i == 0 {
				g.MOVQ(first, p)
			} else {
				g.LEAQ(rows[i-1], p)
				g.ADDQ(stride, p)
			}
			pointers = append(pointers, p)
		}
		rows = append(rows, strided(pointers[i/3], stride, i%3))
	}
	return rows, pointers
}

func imm(v int) operand.Op { return operand.U8(v) }
