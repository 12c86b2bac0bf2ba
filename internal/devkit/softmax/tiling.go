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

// MinTmpSize is the scratch, in bytes, with which SoftMax takes one row a pass. The last axis of srcShape
// is the row as stored. As the vendor's does, it gives more than float32 needs in ND, which is 288 B for any row.
func MinTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	_, k := rowsAndColumns(srcShape)
	return floatBytes * (isa.BlockBytes/max(1, dataTypeSize) + k + floatsPerRepeat)
}

// MaxTmpSize is the scratch, in bytes, beyond which SoftMax gets no faster. It may well exceed UB.
func MaxTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	m, _ := rowsAndColumns(srcShape)
	return m * MinTmpSize(srcShape, dataTypeSize)
}

// NewTiling tiles SoftMax for a scratch of localWorkSpaceSize bytes, of which it allows a row
// [MinTmpSize]. SplitM is 0 if that holds no row.
func NewTiling(srcShape tensor.Shape, dataTypeSize, localWorkSpaceSize int) Tiling {
	m, k := rowsAndColumns(srcShape)
	statsPerRow := isa.BlockBytes / max(1, dataTypeSize)
	rows := rowsOfPass(m, localWorkSpaceSize/MinTmpSize(srcShape, dataTypeSize))
	return tilingOf(m, k, statsPerRow, rowsOfBasicPass(m, k, rows))
}

// IsBasicBlock reports whether a tiling has the row length of the basic-block path, and no last pass of fewer
// rows. The path also needs a multiple of 8 rows.
func IsBasicBlock(t Tiling) bool {
	return isBasicBlockK(t.SrcK, t.OutMaxK*isa.RepeatBytes/isa.BlockBytes) && t.SplitM > 0 && t.TailM == 0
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

// ndRowBytes is the scratch of one ND row: its results, 64 lanes to fold it into, and for half a float32 copy.
func ndRowBytes(k, statsPerRow, srcTypeSize int) int {
	if srcTypeSize == floatBytes {
		k = 0
	}
	return floatBytes * (statsPerRow + k + floatsPerRepeat)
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
	const passEnd = (isa.MaxRepeat + 1) * floatsPerRepeat
	if rows > basicBlockRows && m%basicBlockRows == 0 && k%floatsPerRepeat == 0 {
		for m%rows != 0 {
			rows -= basicBlockRows
		}
		for rows > 1 && rows*k >= passEnd {
			rows /= 2
		}
	}
	return rows
}

// tilingOf describes passes of that many rows.
func tilingOf(m, k, statsPerRow, rows int) Tiling {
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
