package softmax

import (
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

const (
	floatBytes      = 4
	floatsPerBlock  = isa.BlockBytes / floatBytes
	floatsPerRepeat = isa.RepeatBytes / floatBytes
	// The basic-block path takes rows in eights, shorter than this.
	basicBlockRows, basicBlockEndK = 8, 2048
	// Its passes have fewer elements than this.
	basicPassEnd = (isa.MaxRepeat + 1) * floatsPerRepeat
)

// A Tiling says how SoftMax goes through M rows of K elements in passes. Sizes count elements.
type Tiling struct {
	SrcM, SrcK, SrcSize int
	// The shape of max and of sum.
	OutMaxM, OutMaxK, OutMaxSize int
	// One pass's part of the source, and of max and sum.
	SplitM, SplitK, SplitSize    int
	ReduceM, ReduceK, ReduceSize int
	// RangeM whole passes leave TailM rows for a last one.
	RangeM, TailM, TailSplitSize, TailReduceSize int
}

// A Call is a member of the family, as far as their scratch differs.
type Call int

// LogSoftMax and SimpleSoftMax are sized as SoftMax is.
const (
	OfSoftMax Call = iota
	OfFlashV2
	OfFlashV3
	OfGrad
	OfGradFront
)

// A Sizing is what a call's scratch and tiling depend on, apart from the shape. The last axis of a shape is the row as
// stored.
type Sizing struct {
	Call Call
	// ElementBytes is the size of the source's elements, and StatBytes that of the sum's and the maximum's.
	ElementBytes, StatBytes int
	// Only SoftmaxFlashV2 is sized by these on the host.
	IsUpdate, IsBasicBlock, IsFlashOutputBrc bool
}

// HasFloatSizes reports whether the elements are as large as half or float.
func (z Sizing) HasFloatSizes() bool {
	return (z.ElementBytes == 2 || z.ElementBytes == floatBytes) && (z.StatBytes == 2 || z.StatBytes == floatBytes)
}

func (z Sizing) statsPerRow() int { return isa.BlockBytes / max(1, z.StatBytes) }

// floatsOnCore is the scratch of one row: its results, 64 lanes to fold it into, and the float32 copies of it.
func (z Sizing) floatsOnCore(k int, isNZ bool) int {
	isHalf, results, copies := z.ElementBytes != floatBytes, 1, 0
	switch {
	case z.Call == OfFlashV2 && isNZ:
		return 3*slabColumns + k
	case z.Call == OfSoftMax && isNZ:
		return slabColumns + k
	case z.Call == OfFlashV3:
		results, copies = 5, 2
	case z.Call == OfGrad && isHalf, z.Call == OfGradFront && isHalf:
		results, copies = 2, 3
	case z.Call == OfGrad, z.Call == OfGradFront && isNZ:
		results, copies = 2, 1
	case z.Call == OfFlashV2 && isHalf && !z.IsBasicBlock:
		results, copies = 2, 1
	case z.Call == OfGradFront, isHalf:
		copies = 1
	}
	return results*z.statsPerRow() + floatsPerRepeat + copies*k
}

// floatsOnHost is what the vendor's host functions allow a row, which can be more than it takes.
func (z Sizing) floatsOnHost(k int) int {
	const widelyFolded = 1024
	switch {
	case z.Call == OfSoftMax:
		return z.statsPerRow() + floatsPerRepeat + k
	case z.Call == OfFlashV2 && z.IsBasicBlock && k == widelyFolded:
		return z.floatsOnCore(k, false) + floatsPerRepeat
	}
	return z.floatsOnCore(k, false)
}

// within drops a wish for the basic-block path that the shape or the call rules out.
func (z Sizing) within(m, k int) Sizing {
	z.IsBasicBlock = z.IsBasicBlock && z.Call == OfFlashV2 && m%basicBlockRows == 0 && k%floatsPerRepeat == 0
	return z
}

// MinTmpSize is the scratch, in bytes, with which a call takes the fewest rows a pass that it can.
func (z Sizing) MinTmpSize(srcShape tensor.Shape) int {
	m, k := rowsAndColumns(srcShape)
	z, rows := z.within(basicBlockRows, k), 1
	if z.IsFlashOutputBrc {
		rows = min(m, isa.BlockBytes/max(1, z.ElementBytes))
	} else if z.IsBasicBlock {
		rows = basicBlockRows
	}
	return floatBytes * rows * z.floatsOnHost(k)
}

// MaxTmpSize is the scratch, in bytes, beyond which a call gets no faster. It may well exceed UB.
func (z Sizing) MaxTmpSize(srcShape tensor.Shape) int {
	m, k := rowsAndColumns(srcShape)
	z = z.within(m, k)
	for z.IsBasicBlock && m*k >= basicPassEnd {
		m /= 2
	}
	return floatBytes * m * z.floatsOnHost(k)
}

// Tiling tiles a call for a scratch of that many bytes. SplitM is 0 if that holds no row.
func (z Sizing) Tiling(srcShape tensor.Shape, scratchBytes int) Tiling {
	m, k := rowsAndColumns(srcShape)
	z = z.within(m, k)
	rows := rowsOfPass(m, scratchBytes/floatBytes/z.floatsOnHost(k))
	if z.IsBasicBlock || z.Call != OfFlashV2 && z.Call != OfFlashV3 {
		rows = rowsOfBasicPass(m, k, rows)
	}
	return z.passesOf(m, k, rows)
}

// IsBasicBlock reports whether a tiling has the row length of the basic-block path, and no last pass of fewer
// rows. The path also needs a multiple of 8 rows.
func IsBasicBlock(t Tiling) bool {
	return isBasicBlockK(t.SrcK, t.OutMaxK*isa.RepeatBytes/isa.BlockBytes) && t.SplitM > 0 && t.TailM == 0
}

// IsBasicShape reports whether the basic-block path takes m rows of k, given a tiling that suits it.
func IsBasicShape(m, k int, dtype tensor.DType) bool {
	return m%basicBlockRows == 0 && isBasicBlockK(k, isa.RepeatBytes/max(1, dtype.Size()))
}

func isBasicBlockK(k, lanes int) bool {
	return k%floatsPerRepeat == 0 && k >= max(1, lanes) && k < basicBlockEndK
}

func rowsAndColumns(shape tensor.Shape) (m, k int) {
	m, k = 1, 1
	for _, size := range shape {
		m, k = m*k, max(0, size)
	}
	return m, k
}

// rowsOfPass is all m rows if they fit, and otherwise whole eights if it can be.
func rowsOfPass(m, rowsThatFit int) int {
	rows := max(0, min(rowsThatFit, m))
	if rows > basicBlockRows && rows < m {
		rows -= rows % basicBlockRows
	}
	return rows
}

// rowsOfBasicPass lowers the rows of a pass to what the basic-block path takes, if the shape allows that path.
func rowsOfBasicPass(m, k, rows int) int {
	if rows > basicBlockRows && m%basicBlockRows == 0 && k%floatsPerRepeat == 0 {
		for m%rows != 0 {
			rows -= basicBlockRows
		}
		for rows > 1 && rows*k >= basicPassEnd {
			rows /= 2
		}
	}
	return rows
}

// passesOf describes passes of that many rows. SoftmaxFlashV2 lowers those to whole blocks of packed statistics.
func (z Sizing) passesOf(m, k, rows int) Tiling {
	unit, statsPerRow := basicBlockRows, z.statsPerRow()
	if z.IsFlashOutputBrc {
		unit = isa.BlockBytes / max(1, z.ElementBytes)
	}
	if z.Call == OfFlashV2 && rows > unit && rows < m {
		rows -= rows % unit
	}
	t := Tiling{
		SrcM: m, SrcK: k, SrcSize: m * k,
		OutMaxM: m, OutMaxK: statsPerRow, OutMaxSize: m * statsPerRow,
		SplitM: rows, SplitK: k, SplitSize: rows * k,
		ReduceM: rows, ReduceK: statsPerRow, ReduceSize: rows * statsPerRow,
	}
	if rows > 0 {
		t.RangeM, t.TailM = m/rows, m%rows
		t.TailSplitSize, t.TailReduceSize = t.TailM*k, t.TailM*statsPerRow
	}
	return t
}
