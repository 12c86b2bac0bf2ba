package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

// The cube's parameters. Package isa documents their fields, as in [isa.MmadParams].
type (
	// LoadDataParams describe a load of whole fractals of 512 B.
	LoadDataParams = isa.LoadDataParams
	// MmadParams describe a product of an M x K and a K x N matrix.
	MmadParams = isa.MmadParams
)

// LoadData moves fractals from L1 or GM into L0A or L0B, or from GM into L1.
func LoadData[T Element, S Tensor[T]](dst LocalTensor[T], src S, p LoadDataParams) {
	devkit.LoadData(isa.LoadData, dst.view, viewOf[T](src), p)
}

// LoadDataWithTranspose moves squares from L1 into L0A or L0B, and transposes each. For 8-bit and 32-bit elements a
// square is two adjacent fractals, and for int4 four.
func LoadDataWithTranspose[T Element](dst, src LocalTensor[T], p LoadDataParams) {
	devkit.LoadData(isa.LoadDataWithTranspose, dst.view, src.view, p)
}

// InitConstValueParams describe RepeatTimes bursts of BlockNum units, with gaps of DstGap units. A unit is a block in
// L1, and a fractal in L0. 310P and 910 heed only RepeatTimes, and fill 512 B each time.
type InitConstValueParams struct{ RepeatTimes, BlockNum, DstGap int }

// InitConstValue is Fill for L1, on pipe MTE2, and for L0A and L0B, on MTE1.
func InitConstValue[T Element, S ScalarArg](dst LocalTensor[T], value S, p InitConstValueParams) {
	devkit.InitConstValue(dst.view, scalarOf(value), devkit.InitConstValueParams(p))
}

// BroadCastVecToMM makes each 16 elements in UB all the rows of a fractal in L0C, on pipe V: a bias, on 310P.
// BlockLen and DstGap count fractals, and SrcGap blocks.
func BroadCastVecToMM[T Element](dst, src LocalTensor[T], p DataCopyParams) {
	devkit.BroadCastVecToMM(dst.view, src.view, devkit.DataCopyParams(p))
}

// Mmad adds the product of a (zZ, in L0A) and b (nZ, in L0B) to c (zN, in L0C). With M = 1 it reads a as K contiguous
// elements instead. Accumulating into fewer than 10 fractals needs PipeBarrier(PIPE_M) between the calls.
func Mmad[C, T Element](c LocalTensor[C], a, b LocalTensor[T], p MmadParams) {
	devkit.Mmad(c.view, a.view, b.view, devkit.View{}, p)
}

// MmadMixed is Mmad for an a and a b of two types. The one such pair is uint8 by int8, into int32.
func MmadMixed[C, A, B Element](c LocalTensor[C], a LocalTensor[A], b LocalTensor[B], p MmadParams) {
	devkit.Mmad(c.view, a.view, b.view, devkit.View{}, p)
}

// MmadWithBias is Mmad that starts every row of c from a row of N values in the bias table. With p.CmatrixInitVal it
// starts from zero, and ignores the bias.
func MmadWithBias[C, T Element](c LocalTensor[C], a, b LocalTensor[T], bias LocalTensor[C], p MmadParams) {
	devkit.Mmad(c.view, a.view, b.view, bias.view, p)
}

// DataCopyBias is DataCopy of a bias in half from L1 into the bias table, which holds it as float32. BlockLen counts
// 64 B of the source.
func DataCopyBias(dst LocalTensor[float32], src LocalTensor[Half], p DataCopyParams) {
	devkit.DataCopy(dst.view, src.view, devkit.DataCopyParams(p))
}

// SetHF32Mode makes the following Mmads round float32 operands to 11 bits of fraction, and run twice as fast.
func SetHF32Mode(k *Core, on bool) { k.kit().SetHF32Mode(on) }

// SetHF32TransMode chooses whether that rounding takes ties away from zero. Otherwise they go to even.
func SetHF32TransMode(k *Core, tiesAway bool) { k.kit().SetHF32TransMode(tiesAway) }

// SetMMRowMajor makes Mmad go along N first. That changes neither results nor the simulated time.
func SetMMRowMajor(k *Core) { k.kit().SetMmadOrder() }

// SetMMColumnMajor makes Mmad go along M first.
func SetMMColumnMajor(k *Core) { k.kit().SetMmadOrder() }

// DataCopyMatrix is DataCopy in BLOCK_MODE_MATRIX: how a result leaves L0C on chips without Fixpipe. It goes to UB on
// pipe V and stays zN; float32 may become half. BlockLen and SrcGap count fractals of 16 x 16, and DstGap blocks.
func DataCopyMatrix[T, C Element](dst LocalTensor[T], src LocalTensor[C], p DataCopyParams, relu bool) {
	devkit.DataCopyMatrix(dst.view, src.view, devkit.DataCopyParams(p), relu)
}

// DataCopyEnhancedParams are what the 310P's copy from L0C can do on the way.
type DataCopyEnhancedParams struct {
	// BlockModeVector takes only the first row of each fractal: all that a product with M = 1 has.
	BlockModeVector bool
	IsRelu          bool
	// int32 becomes half by one of these two. DeqTensor is in UB, and has 16 scales for each burst: one for each column.
	DeqValue  Scale
	DeqTensor LocalTensor[uint64]
}

// DataCopyEnhanced is [DataCopyMatrix] with those options. A scale replaces that of SetDeqScale.
func DataCopyEnhanced[T, C Element](dst LocalTensor[T], src LocalTensor[C], p DataCopyParams, e DataCopyEnhancedParams) {
	devkit.DataCopyEnhanced(dst.view, src.view, e.DeqTensor.view, devkit.DataCopyParams(p), devkit.Enhanced{
		FirstRows: e.BlockModeVector, Relu: e.IsRelu, Scaled: e.DeqValue != 0 || e.DeqTensor.view.IsSet(), DeqValue: e.DeqValue,
	})
}
