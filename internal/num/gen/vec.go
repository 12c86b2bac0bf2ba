package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// vec is one or more independent 256-bit values. An operation is emitted for each in turn, which interleaves their
// chains of latency. The first operand of an operation must be in registers; a later one may be in memory, and may
// be a single value that serves for all.
type vec []operand.Op

func (v vec) at(i int) operand.Op { return v[i%len(v)] }

// each calls emit with a new register for every value of x, and returns those registers.
func (g *gen) each(x vec, emit func(i int, out reg.VecVirtual)) vec {
	result := make(vec, len(x))
	for i := range x {
		out := g.YMM()
		emit(i, out)
		result[i] = out
	}
	return result
}

// instruction is one of avo's methods. Those that AVX-512 extends are variadic; fixed adapts the rest.
type instruction func(...operand.Op)

func fixed(f func(y, x, out operand.Op)) instruction {
	return func(ops ...operand.Op) { f(ops[0], ops[1], ops[2]) }
}

func (g *gen) unary(f instruction, x vec) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { f(x[i], out) })
}

func (g *gen) binary(f instruction, x, y vec) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { f(y.at(i), x[i], out) })
}

func (g *gen) load(x vec) vec { return g.unary(g.VMOVUPS, x) }

func (g *gen) add(x, y vec) vec    { return g.binary(g.VADDPS, x, y) }
func (g *gen) sub(x, y vec) vec    { return g.binary(g.VSUBPS, x, y) }
func (g *gen) mul(x, y vec) vec    { return g.binary(g.VMULPS, x, y) }
func (g *gen) div(x, y vec) vec    { return g.binary(g.VDIVPS, x, y) }
func (g *gen) and(x, y vec) vec    { return g.binary(g.VANDPS, x, y) }
func (g *gen) or(x, y vec) vec     { return g.binary(g.VORPS, x, y) }
func (g *gen) xor(x, y vec) vec    { return g.binary(g.VXORPS, x, y) }
func (g *gen) addInt(x, y vec) vec { return g.binary(g.VPADDD, x, y) }
func (g *gen) subInt(x, y vec) vec { return g.binary(g.VPSUBD, x, y) }
func (g *gen) mulInt(x, y vec) vec { return g.binary(g.VPMULLD, x, y) }
func (g *gen) sqrt(x vec) vec      { return g.unary(g.VSQRTPS, x) }
func (g *gen) toFloat(x vec) vec   { return g.unary(g.VCVTDQ2PS, x) }
func (g *gen) abs(x vec) vec       { return g.and(x, g.bits(math.MaxInt32)) }

func (g *gen) shiftLeft(x vec, n int) vec   { return g.binary(g.VPSLLD, x, vec{imm(n)}) }
func (g *gen) shiftRight(x vec, n int) vec  { return g.binary(g.VPSRLD, x, vec{imm(n)}) }
func (g *gen) shiftSigned(x vec, n int) vec { return g.binary(g.VPSRAD, x, vec{imm(n)}) }

// lesser and greater are the host's minimum and maximum: they give y for a NaN and for two zeros.
func (g *gen) lesser(x, y vec) vec  { return g.binary(g.VMINPS, x, y) }
func (g *gen) greater(x, y vec) vec { return g.binary(g.VMAXPS, x, y) }

// min is the chip's minimum. Trying both orders brings out a NaN or a -0, and OR preserves either.
func (g *gen) min(x, y vec) vec { return g.or(g.lesser(x, y), g.lesser(y, x)) }

// max is the chip's maximum. AND prefers +0, but would lose a NaN.
func (g *gen) max(x, y vec) vec {
	return g.or(g.and(g.greater(x, y), g.greater(y, x)), g.compare(x, unordered, y))
}

// The predicates of VCMPPS.
const (
	equal      = 0
	less       = 1
	unordered  = 3
	notEqual   = 4
	notAtLeast = 9
)

// compare gives all ones, which is a NaN, in the lanes where the predicate holds.
func (g *gen) compare(x vec, predicate int, y vec) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VCMPPS(imm(predicate), y.at(i), x[i], out) })
}

// replace gives y in the bytes where mask is set, and x elsewhere.
func (g *gen) replace(x, mask, y vec) vec {
	return g.each(x, func(i int, out reg.VecVirtual) { g.VPBLENDVB(mask.at(i), y.at(i), x[i], out) })
}

// bits returns a constant in memory with v in every 32-bit lane.
func (g *gen) bits(v uint32) vec {
	if _, ok := g.splats[v]; !ok {
		g.splats[v] = g.StaticGlobal(fmt.Sprintf("x%08x", v))
		g.DataAttributes(attr.RODATA | attr.NOPTR)
		for range blockBytes / 8 {
			g.AppendDatum(operand.U64(uint64(v)<<32 | uint64(v)))
		}
	}
	return vec{g.splats[v]}
}

func (g *gen) float(v float32) vec { return g.bits(math.Float32bits(v)) }

// like loads a constant once, to serve as a first operand beside x.
func (g *gen) like(x, constant vec) vec {
	v, result := g.load(constant)[0], make(vec, len(x))
	for i := range result {
		result[i] = v
	}
	return result
}

func low128(v operand.Op) operand.Op { return v.(reg.VecVirtual).AsX() }
