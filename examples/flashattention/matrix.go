package main

import . "github.com/aicoresim/aicoresim/ascendc"

// The float32 values in a block, and in a repeat.
const perBlock, lanes = 8, 64

// A matrix lies in UB, row after row. A row is 1 to 8 whole repeats.
type matrix struct {
	LocalTensor[float32]
	rows, columns int
	// scratch has room for an eighth of the matrix, with its rows rounded up to 8.
	scratch LocalTensor[float32]
}

func (m matrix) size() int { return m.rows * m.columns }

// rowMax reduces each block to a value, which leaves a row short enough for one repeat.
func (m matrix) rowMax(dst LocalTensor[float32]) {
	BlockReduceMax(m.scratch, m.LocalTensor, m.size())
	WholeReduceMax(dst, m.scratch, m.reducedRows(), ORDER_ONLY_VALUE)
}

func (m matrix) rowSum(dst LocalTensor[float32]) {
	BlockReduceSum(m.scratch, m.LocalTensor, m.size())
	WholeReduceSum(dst, m.scratch, m.reducedRows())
}

func (m matrix) reducedRows() Repeat {
	return Repeat{Mask: m.columns / perBlock, Times: m.rows, Src0: Stride(1, m.columns/lanes)}
}

// byRow applies an instruction in place, with one value for each row as its second source.
func (m matrix) byRow(instruction func(dst, src0, src1 LocalTensor[float32], r Repeat), values LocalTensor[float32]) {
	Brcb(m.scratch, values, CeilDiv(m.rows, perBlock), Stride(1, 8))
	nextRow := Stride(1, m.columns/perBlock)
	strip := Repeat{Mask: lanes, Times: m.rows, Dst: nextRow, Src0: nextRow, Src1: Stride(0, 1)}
	for column := 0; column < m.columns; column += lanes {
		instruction(m.At(column), m.At(column), m.scratch, strip)
	}
}
