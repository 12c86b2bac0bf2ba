package main

import (
	"iter"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/sim"
	"github.com/aicoresim/aicoresim/tensor"
)

func ladderM() []step { return nil }

// side is M, N and K of the product C = A Bᵀ. A shortened step has a smaller K.
const side = 8192

func matmulArgs(depth int, c tensor.DType) []sim.Arg {
	return []sim.Arg{
		sim.In("a", placeholder(tensor.Float16, side, depth)), sim.In("b", placeholder(tensor.Float16, side, depth)),
		sim.Out("c", placeholder(c, side, side)),
	}
}

// A split gives blocks of m x n to a grid of cores that is rowBlocks high. It moves down until C is covered.
type split struct{ rowBlocks, m, n int }

type block struct{ row, column, m, n int }

func (s split) cores() int { return s.rowBlocks * CeilDiv(side, s.n) }

func (s split) blocks(core int) iter.Seq[block] {
	return func(yield func(block) bool) {
		column := core / s.rowBlocks * s.n
		for row := core % s.rowBlocks * s.m; row < side; row += s.rowBlocks * s.m {
			if !yield(block{row, column, s.m, min(s.n, side-column)}) {
				return
			}
		}
	}
}
