package kit

import (
	"math/bits"

	. "github.com/aicoresim/aicoresim/ascendc"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	// Lanes is the number of float32 in a repeat.
	Lanes          = isa.RepeatBytes / 4
	floatsPerBlock = isa.BlockBytes / 4
	maxRepStride   = 255
)

// A Matrix is rows of float32 in UB. Rows are Pitch elements apart, which is a whole number of blocks.
type Matrix struct {
	LocalTensor[float32]
	Rows, Cols, Pitch int
}

// rowByRow gives an operand a row for each repeat.
func (m Matrix) rowByRow() Strides { return Stride(1, m.Pitch/floatsPerBlock) }

// A Reduction turns a row into one value.
type Reduction uint8

// The reductions.
const (
	Sum Reduction = iota
	Greatest
	Least
)

// Combine is the element-wise form of a reduction: it joins src into acc.
func Combine[E Extent](how Reduction, acc, src LocalTensor[float32], e E) {
	combine(how, acc, src, acc, e)
}

func combine[E Extent](how Reduction, dst, a, b LocalTensor[float32], e E) {
	switch how {
	case Sum:
		Add(dst, a, b, e)
	case Greatest:
		Max(dst, a, b, e)
	case Least:
		Min(dst, a, b, e)
	}
}

// ReduceRows sets dst[r] to the reduction of row r, for up to 255 rows, and spoils them. It folds them down to a repeat
// each first, since a reducing instruction takes seven times as long as an element-wise one.
func ReduceRows(k *Core, how Reduction, dst LocalTensor[float32], m Matrix) {
	if how != Sum && !isa.Supports(k.Chip(), isa.WholeReduceMax, tensor.Float32) {
		extremesOnScalarUnit(how, dst, m)
		return
	}
	m = m.fold(how, Lanes)
	switch each := (Repeat{Mask: m.Cols, Times: m.Rows, Src0: m.rowByRow()}); how {
	case Sum:
		WholeReduceSum(dst, m.LocalTensor, each)
	case Greatest:
		WholeReduceMax(dst, m.LocalTensor, each, ORDER_ONLY_VALUE)
	case Least:
		WholeReduceMin(dst, m.LocalTensor, each, ORDER_ONLY_VALUE)
	}
}

func extremesOnScalarUnit(how Reduction, dst LocalTensor[float32], m Matrix) {
	m = m.fold(how, Lanes).fold(how, floatsPerBlock)
	pick := Scalar.Max
	if how == Least {
		pick = Scalar.Min
	}
	for r := range m.Rows {
		extreme := m.GetValue(r * m.Pitch)
		for i := 1; i < m.Cols; i++ {
			extreme = pick(extreme, m.GetValue(r*m.Pitch+i))
		}
		dst.SetValue(r, extreme)
	}
}

// fold combines each row's columns into its first width, which is a power of two from a block to a repeat.
func (m Matrix) fold(how Reduction, width int) Matrix {
	if m.Rows > 1 && m.hasRowStride() {
		rows := m.rowByRow()
		for col, n := range Steps(width, m.Cols, width) {
			Combine(how, m.LocalTensor, m.At(col), Repeat{Mask: n, Times: m.Rows, Dst: rows, Src0: rows, Src1: rows})
		}
	} else {
		for r := range m.Rows {
			halve(how, m.At(r*m.Pitch), m.Cols, width)
		}
	}
	m.Cols = min(m.Cols, width)
	return m
}

func halve(how Reduction, row LocalTensor[float32], cols, width int) {
	for cols > width {
		half := 1 << (bits.Len(uint(cols-1)) - 1)
		Combine(how, row, row.At(half), cols-half)
		cols = half
	}
}
