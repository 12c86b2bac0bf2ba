package sorting

import (
	"fmt"

	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// A Problem is what TopK is tiled for.
type Problem struct {
	// Outter rows have Inner elements each, of DataTypeSize bytes.
	Inner, Outter, K, DataTypeSize int
	// IsInitIndex says that the kernel brings the indices.
	IsInitIndex bool
	// IsSmall is TOPK_NSMALL, and IsSmallest the reverse of isLargest.
	IsSmall, IsSmallest bool
}

// Rows are padded to a multiple of rowGranule, which is also their length in the small mode.
const rowGranule, longestRow = 32, 4096

// Check says what keeps TopK from solving the problem.
func (p Problem) Check() error {
	switch {
	case p.DataTypeSize != 2 && p.DataTypeSize != 4:
		return fmt.Errorf("an element has %d B; it must have 2 or 4", p.DataTypeSize)
	case p.IsSmall && p.Inner != rowGranule:
		return fmt.Errorf("inner is %d; in TOPK_NSMALL it must be %d", p.Inner, rowGranule)
	case p.Inner <= 0 || p.Inner > longestRow || p.Inner%rowGranule != 0:
		return fmt.Errorf("inner is %d; it must be a multiple of %d, up to %d", p.Inner, rowGranule, longestRow)
	case p.Outter <= 0 || p.Outter > 1<<16:
		return fmt.Errorf("outter is %d; it must be 1 or more, and the rows must fit UB", p.Outter)
	case p.K <= 0 || p.K > p.Inner:
		return fmt.Errorf("k is %d; it must be 1 to %d", p.K, p.Inner)
	}
	return nil
}

const (
	indexBytes = 4
	// patternBytes hold the bits that pick the first k scores of each row, and in a block of their own their indices.
	patternBytes = 2 * isa.BlockBytes
)

// TmpSize is both results of GetTopKMaxMinTmpSize, in bytes. It does not depend on k.
func (p Problem) TmpSize(c *chip.Chip) int {
	r := recordsOf(c, p.DataTypeSize)
	perElement, extra := 2*r.bytes, 0
	if p.IsSmall && r.arePairs {
		perElement, extra = r.bytes, patternBytes
		if p.IsSmallest {
			perElement += 4 // for the negated scores, of either type
		}
	}
	if r.arePairs && !p.IsInitIndex || !r.arePairs && !p.IsSmall {
		perElement += indexBytes
	}
	return p.atOnce()*perElement + extra
}

// atOnce is the number of scores that are sorted together.
func (p Problem) atOnce() int {
	if p.IsSmall {
		return p.Outter * p.Inner
	}
	return p.Inner
}

// pitch is the distance between the rows of a result.
func (p Problem) pitch(elementBytes int) int {
	if p.IsSmall {
		return p.K
	}
	return devkit.AlignUp(p.K, isa.BlockBytes/elementBytes)
}

// A Tiling has the fields of the vendor's TopkTiling that say what it is for. Sizes count elements.
type Tiling struct {
	// TmpLocalSize is the scratch, AllDataSize the source, and InnerDataSize the records that are sorted together.
	TmpLocalSize, AllDataSize, InnerDataSize int
	// These two are k, rounded up to a block of such elements.
	KAlignFourBytes, KAlignTwoBytes int
	// MaskOffset is the values of the result, and MaskVreducev2FourBytes twice k.
	MaskOffset, MaskVreducev2FourBytes int
}

// Tiling is TopKTilingFunc, for a problem that has passed its check.
func (p Problem) Tiling(c *chip.Chip) Tiling {
	return Tiling{
		TmpLocalSize:           p.TmpSize(c) / p.DataTypeSize,
		AllDataSize:            p.Outter * p.Inner,
		InnerDataSize:          SortLen(c, p.atOnce(), p.DataTypeSize),
		KAlignFourBytes:        devkit.AlignUp(p.K, isa.BlockBytes/4),
		KAlignTwoBytes:         devkit.AlignUp(p.K, isa.BlockBytes/2),
		MaskOffset:             p.Outter * p.pitch(p.DataTypeSize),
		MaskVreducev2FourBytes: 2 * p.K,
	}
}

// serves reports whether the vendor's kernel, which goes by the tiling, would solve the problem. One for more rows does.
func (t Tiling) serves(p Problem, c *chip.Chip) bool {
	want := p.Tiling(c)
	fitsRows := t.InnerDataSize == want.InnerDataSize || p.IsSmall && t.InnerDataSize > want.InnerDataSize
	return fitsRows && t.MaskVreducev2FourBytes == want.MaskVreducev2FourBytes && t.TmpLocalSize >= want.TmpLocalSize &&
		(t.MaskOffset >= want.MaskOffset || !p.IsSmallest)
}
