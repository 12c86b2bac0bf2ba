package ascendc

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

// A SoftMaxTiling says how [SoftMax] goes through M rows of K elements in passes. Sizes count elements.
type SoftMaxTiling struct {
	SrcM, SrcK, SrcSize int
	// The shape of max and of sum.
	OutMaxM, OutMaxK, OutMaxSize int
	// One pass's part of the source, and of max and sum.
	SplitM, SplitK, SplitSize    int
	ReduceM, ReduceK, ReduceSize int
	// RangeM whole passes leave TailM rows for a last one.
	RangeM, TailM, TailSplitSize, TailReduceSize int
}

// GetSoftMaxMinTmpSize is the scratch, in bytes, with which [SoftMax] takes one row a pass. The last axis of srcShape
// is the row as stored. As the vendor's does, it gives more than float32 needs in ND, which is 288 B for any row.
func GetSoftMaxMinTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	_, k := rowsAndColumns(srcShape)
	return floatBytes * (isa.BlockBytes/max(1, dataTypeSize) + k + floatsPerRepeat)
}

// GetSoftMaxMaxTmpSize is the scratch, in bytes, beyond which [SoftMax] gets no faster. It may well exceed UB.
func GetSoftMaxMaxTmpSize(srcShape tensor.Shape, dataTypeSize int) int {
	m, _ := rowsAndColumns(srcShape)
	return m * GetSoftMaxMinTmpSize(srcShape, dataTypeSize)
}

// SoftMaxTilingFunc tiles [SoftMax] for a scratch of localWorkSpaceSize bytes, of which it allows a row
// [GetSoftMaxMinTmpSize]. SplitM is 0 if that holds no row.
func SoftMaxTilingFunc(srcShape tensor.Shape, dataTypeSize, localWorkSpaceSize int) SoftMaxTiling {
	m, k := rowsAndColumns(srcShape)
	b := isa.BlockBytes / max(1, dataTypeSize)
	rows := rowsOfPass(m, localWorkSpaceSize/GetSoftMaxMinTmpSize(srcShape, dataTypeSize))
	return tileSoftMax(m, k, b, rowsOfBasicPass(m, k, rows))
}

// IsBasicBlockInSoftMax reports whether a tiling has the row length of the basic-block path, and no last pass of fewer
// rows. The path also needs a multiple of 8 rows.
func IsBasicBlockInSoftMax(t SoftMaxTiling) bool {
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

// softMaxRowBytes is the scratch of one ND row: its b results, 64 lanes to fold it into, and for half a float32 copy.
func softMaxRowBytes(k, b, srcTypeSize int) int {
	if srcTypeSize == floatBytes {
		k = 0
	}
	return floatBytes * (b + k + floatsPerRepeat)
}

// rowsOfPass is all m rows if they fit, and otherwise whole eights if it can be.
func rowsOfPass(m, rowsThatFit int) int {
	r := max(0, min(rowsThatFit, m))
	if r > basicBlockRows && r < m {
		r -= r % basicBlockRows
	}
	return r
}

// rowsOfBasicPass lowers the r rows of a pass to what the basic-block path takes, if the shape allows that path.
func rowsOfBasicPass(m, k, r int) int {
	const passEnd = (isa.MaxRepeat + 1) * floatsPerRepeat
	if r > basicBlockRows && m%basicBlockRows == 0 && k%floatsPerRepeat == 0 {
		for m%r != 0 {
			r -= basicBlockRows
		}
		for r > 1 && r*k >= passEnd {
			r /= 2
		}
	}
	return r
}

// tileSoftMax describes passes of r rows.
func tileSoftMax(m, k, b, r int) SoftMaxTiling {
	t := SoftMaxTiling{
		SrcM: m, SrcK: k, SrcSize: m * k, OutMaxM: m, OutMaxK: b, OutMaxSize: m * b,
		SplitM: r, SplitK: k, SplitSize: r * k, ReduceM: r, ReduceK: b, ReduceSize: r * b,
	}
	if r > 0 {
		t.RangeM, t.TailM = m/r, m%r
		t.TailSplitSize, t.TailReduceSize = t.TailM*k, t.TailM*b
	}
	return t
}
