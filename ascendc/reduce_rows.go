package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/reduce"
	"github.com/aicoresim/aicoresim/tensor"
)

// A ReducePattern says which axis of a matrix is reduced. Its rows are padded to whole blocks.
type ReducePattern = reduce.Pattern

// PatternAR gives a result for each row, and PatternRA one for each column.
const (
	PatternAR = reduce.AR
	PatternRA = reduce.RA
)

func reduceByPattern[T Element](name string, dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, params []LibraryParams) {
	p := optional(dst.view, params)
	reduce.ByPattern(name, dst.view, src.view, pattern, rows, columns,
		reduce.PatternParams{Tmp: tmpOf(p.SharedTmpBuffer), IsReuseSource: p.IsReuseSource, SrcInnerPad: true})
}

// ReduceSumPattern gives the sum of each row or column.
func ReduceSumPattern[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceSum", dst, src, pattern, rows, columns, p)
}

// GetReduceSumMaxMinTmpSize gives the scratch of [ReduceSumPattern].
func GetReduceSumMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceSum", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceMean gives the mean of each row or column.
func ReduceMean[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceMean", dst, src, pattern, rows, columns, p)
}

// GetReduceMeanMaxMinTmpSize gives the scratch of [ReduceMean].
func GetReduceMeanMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceMean", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceMaxPattern gives the maximum of each row or column.
func ReduceMaxPattern[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceMax", dst, src, pattern, rows, columns, p)
}

// GetReduceMaxMaxMinTmpSize gives the scratch of [ReduceMaxPattern].
func GetReduceMaxMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceMax", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceMinPattern gives the minimum of each row or column.
func ReduceMinPattern[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceMin", dst, src, pattern, rows, columns, p)
}

// GetReduceMinMaxMinTmpSize gives the scratch of [ReduceMinPattern].
func GetReduceMinMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceMin", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceProd gives the product of each row or column.
func ReduceProd[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceProd", dst, src, pattern, rows, columns, p)
}

// GetReduceProdMaxMinTmpSize gives the scratch of [ReduceProd].
func GetReduceProdMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceProd", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceAny gives the or, of zeros and ones, of each row or column.
func ReduceAny[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceAny", dst, src, pattern, rows, columns, p)
}

// GetReduceAnyMaxMinTmpSize gives the scratch of [ReduceAny].
func GetReduceAnyMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceAny", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceAll gives the and, of zeros and ones, of each row or column.
func ReduceAll[T Element](dst, src LocalTensor[T], pattern ReducePattern, rows, columns int, p ...LibraryParams) {
	reduceByPattern("ReduceAll", dst, src, pattern, rows, columns, p)
}

// GetReduceAllMaxMinTmpSize gives the scratch of [ReduceAll].
func GetReduceAllMaxMinTmpSize(srcShape tensor.Shape, typeSize int, pattern ReducePattern, isReuseSource bool) (maxValue, minValue int) {
	return reduce.PatternSizes("ReduceAll", srcShape, typeSize, pattern, isReuseSource).MaxMin()
}

// ReduceXorSum sets dst[0] to the sum of src0 ^ src1, saturated. With IsReuseSource it overwrites src1.
func ReduceXorSum(dst, src0, src1 LocalTensor[int16], count int, params ...LibraryParams) {
	p := optional(dst.view, params)
	reduce.XorSum(dst.view, src0.view, src1.view, count, tmpOf(p.SharedTmpBuffer), p.IsReuseSource)
}

// GetReduceXorSumMaxMinTmpSize gives the scratch of [ReduceXorSum]. Ask for a multiple of 32 elements.
func GetReduceXorSumMaxMinTmpSize(srcShape tensor.Shape, isReuseSource bool) (maxValue, minValue int) {
	return reduce.XorSumSizes(srcShape.Elements(), isReuseSource).MaxMin()
}

// SumParams are Outter rows of N elements, which are padded to Inner, a whole number of blocks.
type SumParams struct{ Outter, Inner, N int }

// SumRows is the library's Sum. It gives the sum of each row, as a tree of neighbours in the type of the elements.
func SumRows[T Element](dst, src LocalTensor[T], rows SumParams, p ...LibraryParams) {
	reduce.SumRows(dst.view, src.view, reduce.RowsParams(rows), scratchOf(dst, p))
}

// GetSumMaxMinTmpSize gives the scratch of [SumRows] for rows of n.
func GetSumMaxMinTmpSize(n, typeSize int) (maxValue, minValue int) {
	return reduce.SumSizes(n, typeSize).MaxMin()
}

// MeanRows is the library's Mean. It gives the mean of each row. With inFloat32, it sums halves in float32.
func MeanRows[T Element](dst, src LocalTensor[T], rows SumParams, inFloat32 bool, p ...LibraryParams) {
	reduce.MeanRows(dst.view, src.view, reduce.RowsParams(rows), inFloat32, scratchOf(dst, p))
}

// GetMeanMaxMinTmpSize gives the vendor's figure for the scratch of [MeanRows]. It is too little for sums of more than 512
// float32 or 2048 halves, which take the scratch of [SumRows] on top.
func GetMeanMaxMinTmpSize(n, srcTypeSize, accTypeSize int) (maxValue, minValue int) {
	return reduce.MeanSizes(n, srcTypeSize, accTypeSize).MaxMin()
}
