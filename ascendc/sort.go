package ascendc

import (
	"github.com/aicoresim/aicoresim/chip"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/internal/devkit/sorting"
)

// These calls sort on every chip alike. A repeat is a group of 32 scores on A2 and A3, and of 16 on the 310P.

// Concat returns the scores in the form that [Sort] takes: src itself, or on the 310P tmp, of [GetConcatTmpSize] bytes.
func Concat[T Element](src, tmp LocalTensor[T], repeatTimes int) LocalTensor[T] {
	return LocalTensor[T]{sorting.Concat(src.view, tmp.view, repeatTimes)}
}

// Sort writes records of a score and its index, from the largest score down, and equal ones by their place. It orders each
// repeat's group or, with isFullSort, all of them, for which tmp needs [GetSortTmpSize] bytes.
func Sort[T Element](dst, concat LocalTensor[T], index LocalTensor[uint32], tmp LocalTensor[T], repeatTimes int, isFullSort bool) {
	sorting.Sort(dst.view, concat.view, index.view, tmp.view, repeatTimes, isFullSort)
}

// MrgSortLists is [MrgSort] or [MrgSort4], whichever the chip has. With suspension it returns [GetMrgSortResult].
func MrgSortLists[T Element](dst LocalTensor[T], lists MrgSortSrcList[T], p MrgSort4Info) (sortedNum [4]int) {
	return sorting.Merge(dst.view, lists.kit(), devkit.MrgSort4Info(p))
}

// Extract splits sorted records into their scores and their indices. Set the mask again after it.
func Extract[T Element](dstValue LocalTensor[T], dstIndex LocalTensor[uint32], sorted LocalTensor[T], repeatTimes int) {
	sorting.Extract(dstValue.view, dstIndex.view, sorted.view, repeatTimes)
}

// GetSortLen is the number of elements that count records take.
func GetSortLen[T Element](k *Core, count int) int {
	return sorting.SortLen(k.Chip(), count, SizeOf[T]())
}

// GetSortOffset is the element at which a record starts.
func GetSortOffset[T Element](k *Core, record int) int { return GetSortLen[T](k, record) }

// GetSortTmpSize is the bytes of tmp for a full [Sort] of count scores.
func GetSortTmpSize(c *chip.Chip, count, dataTypeSize int) int {
	return sorting.TmpSize(c, count, dataTypeSize)
}

// GetConcatTmpSize is the bytes of tmp for [Concat].
func GetConcatTmpSize(c *chip.Chip, count, dataTypeSize int) int {
	return sorting.ConcatTmpSize(c, count, dataTypeSize)
}

// A TopKProblem is what [TopK] is tiled for.
type TopKProblem struct {
	// Outter rows have Inner elements each, of DataTypeSize bytes. Inner is a multiple of 32, up to 4096.
	Inner, Outter, K, DataTypeSize int
	// IsInitIndex says that the call gets a SrcIndex.
	IsInitIndex bool
	// These are as in [TopKParams].
	IsSmall, IsSmallest bool
}

// A TopkTiling is what [TopKTilingFunc] makes. It also serves fewer rows.
type TopkTiling sorting.Tiling

// TopKTilingFunc tiles [TopK], or says why it cannot.
func TopKTilingFunc(c *chip.Chip, p TopKProblem) (TopkTiling, error) {
	if err := sorting.Problem(p).Check(); err != nil {
		return TopkTiling{}, err
	}
	return TopkTiling(sorting.Problem(p).Tiling(c)), nil
}

// GetTopKTmpSize is the bytes of scratch for [TopK]: both results of Ascend C's GetTopKMaxMinTmpSize, which are equal.
func GetTopKTmpSize(c *chip.Chip, p TopKProblem) int { return sorting.Problem(p).TmpSize(c) }

// TopKParams are the shape and the options of [TopK].
type TopKParams struct {
	// Each of Outter rows has N elements, and is padded to Inner with values that lose.
	Outter, Inner, N int
	// IsSmall is TOPK_NSMALL, which takes all rows at once. They must be 32 long. IsSmallest is isLargest = false.
	IsSmall, IsSmallest bool
	// SrcIndex, if set, has the indices of one row, or with IsSmall of all. Otherwise they count from 0.
	SrcIndex LocalTensor[int32]
	// Finish, if set, has a byte for each row. One that is not 0 makes all the row's indices N.
	Finish LocalTensor[uint8]
	// SharedTmpBuffer is the scratch. Without it, the call takes the UB that the kernel has left free.
	SharedTmpBuffer LocalTensor[uint8]
}

// TopK writes the k largest of each row in order, equal ones by their place, and their indices. Each row of a result starts
// on a block, except with IsSmall, where the rows follow one another.
func TopK[T Element](dstValue LocalTensor[T], dstIndex LocalTensor[int32], src LocalTensor[T], k int, tiling TopkTiling, p TopKParams) {
	sorting.TopK(dstValue.view, dstIndex.view, src.view, sorting.Tiling(tiling), sorting.TopKParams{
		K: k, Outter: p.Outter, Inner: p.Inner, N: p.N, IsSmall: p.IsSmall, IsSmallest: p.IsSmallest,
		SrcIndex: p.SrcIndex.view, Finish: p.Finish.view, Tmp: tmpOf(p.SharedTmpBuffer),
	})
}
