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
	// FixpipeParams describe a copy of a result out of L0C.
	FixpipeParams = isa.FixpipeParams
)

// LoadData moves fractals from L1 or GM into L0A or L0B, or from GM into L1.
func LoadData[T Element, S Tensor[T]](dst LocalTensor[T], src S, p LoadDataParams) {
	devkit.LoadData(isa.LoadData, dst.view, viewOf[T](src), p)
}

// LoadDataWithTranspose moves squares from L1 into L0A or L0B, and transposes each. For 8-bit and 32-bit elements a
// square is two adjacent fractals.
func LoadDataWithTranspose[T Element](dst, src LocalTensor[T], p LoadDataParams) {
	devkit.LoadData(isa.LoadDataWithTranspose, dst.view, src.view, p)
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

// Fixpipe moves a result from L0C to GM, as rows unless p.NZ is set, and rounds it to the type of dst. Some chips can
// also send it to L1, with p.NZ and a 16-bit dst. No byte may be written twice.
func Fixpipe[T, C Element, D Tensor[T]](dst D, src LocalTensor[C], p FixpipeParams) {
	devkit.Fixpipe(viewOf[T](dst), src.view, p)
}

// DataCopyMatrix is DataCopy in BLOCK_MODE_MATRIX: how a result leaves L0C on chips without Fixpipe. It goes to UB on
// pipe V and stays zN; float32 may become half. BlockLen and SrcGap count fractals of 16 x 16, and DstGap blocks.
func DataCopyMatrix[T, C Element](dst LocalTensor[T], src LocalTensor[C], p DataCopyParams, relu bool) {
	devkit.DataCopyMatrix(dst.view, src.view, devkit.DataCopyParams(p), relu)
}
