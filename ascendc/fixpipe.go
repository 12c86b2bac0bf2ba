package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
)

type (
	// FixpipeParams describe a copy of a result out of L0C. See [isa.FixpipeParams] for the fields.
	FixpipeParams = isa.FixpipeParams
	// A Scale says how Fixpipe quantises a column. In a tensor it is a uint64, whose bits [isa.Scale] gives.
	Scale = isa.Scale
	// A QuantMode is QuantMode_t.
	QuantMode = devkit.QuantMode
)

// The conversions of [DataCopyCO12Dst]. Those with a V have a scale for each column.
const (
	NoQuant      = devkit.NoQuant
	F322F16      = devkit.F322F16
	F322BF16     = devkit.F322BF16
	DEQF16       = devkit.DEQF16 // int32 to half
	VDEQF16      = devkit.VDEQF16
	QF322B8_PRE  = devkit.QF322B8_PRE // float32 to 8 bits
	VQF322B8_PRE = devkit.VQF322B8_PRE
	REQ8         = devkit.REQ8 // int32 to 8 bits
	VREQ8        = devkit.VREQ8
)

// NewScale multiplies by a factor, of whose fraction 10 bits count. An 8-bit result is then rounded, gets an offset of
// -256 to 255, and saturates as int8 if signed is set, or else as uint8.
func NewScale(factor float32, offset int, signed bool) Scale {
	return isa.NewScale(factor, offset, signed)
}

// Fixpipe moves a result from L0C to GM, as rows unless p.NZ is set, and converts it to the type of dst. From int32 to
// half, and to 8 bits, it scales by p.DeqScalar. Some chips can also send it to L1, with p.NZ and a dst of 8 or 16
// bits. No byte may be written twice.
func Fixpipe[T, C Element, D Tensor[T]](dst D, src LocalTensor[C], p FixpipeParams) {
	devkit.Fixpipe(viewOf[T](dst), src.view, p)
}

// FixpipeWithScales is Fixpipe with a [Scale] for each column. They are in L1, where pipe FIX reads them in whole
// units of 16. It overwrites the Fixpipe buffer.
func FixpipeWithScales[T, C Element, D Tensor[T]](dst D, src LocalTensor[C], scales LocalTensor[uint64], p FixpipeParams) {
	devkit.FixpipeWithScales(viewOf[T](dst), src.view, scales.view, p)
}

// DataCopyCO12Dst is DataCopy with DataCopyCO12DstParams: a Fixpipe whose scales and matrices are not those of p, but
// those that the next three calls have set.
func DataCopyCO12Dst[T, C Element, D Tensor[T]](dst D, src LocalTensor[C], mode QuantMode, p FixpipeParams) {
	devkit.DataCopyCO12Dst(viewOf[T](dst), src.view, mode, p)
}

// SetFixpipePreQuantFlag sets the scale of every column.
func SetFixpipePreQuantFlag(k *Core, scale Scale) { k.kit().SetFixpipePreQuantFlag(scale) }

// SetFixPipeConfig points at a scale for each column, in C2PIPE2GM. It can also clear all unit flags.
func SetFixPipeConfig(k *Core, scales LocalTensor[uint64], clearUnitFlags bool) {
	k.kit().SetFixPipeConfig(scales.view, clearUnitFlags)
}

// SetFixpipeNz2ndFlag sets the matrices that become rows, as the fields of [FixpipeParams] do.
func SetFixpipeNz2ndFlag(k *Core, ndNum, srcNdStride, dstNdStride int) {
	k.kit().SetFixpipeNz2ndFlag(devkit.Matrices{NdNum: ndNum, SrcNdStride: srcNdStride, DstNdStride: dstNdStride})
}
