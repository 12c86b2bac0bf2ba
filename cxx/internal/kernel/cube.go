package kernel

import (
	"github.com/aicoresim/aicoresim/diag"
	"github.com/aicoresim/aicoresim/internal/devkit"
	"github.com/aicoresim/aicoresim/isa"
	"github.com/aicoresim/aicoresim/tensor"
)

// The cube's calls. The devkit describes each.

func (*Block) LoadData(op isa.Op, dst, src devkit.View, params isa.LoadDataParams) {
	devkit.LoadData(op, dst, src, params)
}

func (*Block) LoadData3D(dst, src devkit.View, image devkit.Image, params isa.LoadData3DParams) {
	devkit.LoadData3D(dst, src, image, params)
}

func (*Block) LoadData3DV1(dst, src devkit.View, image devkit.Image, params devkit.LoadData3DParamsV1) {
	devkit.LoadData3DV1(dst, src, image, params)
}

func (b *Block) SetFmatrix(image isa.Fmatrix, right bool) { b.core.SetFmatrix(image, right) }

func (b *Block) SetLoadDataPaddingValue(value devkit.Scalar, dtype tensor.DType) {
	b.core.SetLoadDataPaddingValue(value, dtype)
}

func (b *Block) SetLoadDataBoundary(boundary int) { b.core.SetLoadDataBoundary(boundary) }

func (b *Block) SetLoadDataRepeat(params isa.LoadDataRepeatParam) { b.core.SetLoadDataRepeat(params) }

func (*Block) InitConstValue(dst devkit.View, value devkit.Scalar, params devkit.InitConstValueParams) {
	devkit.InitConstValue(dst, value, params)
}

func (*Block) BroadCastVecToMM(dst, src devkit.View, params devkit.DataCopyParams) {
	devkit.BroadCastVecToMM(dst, src, params)
}

// Mmad that is given no bias starts, with fromBiasTable, from the first row of that table. One whose bias is in L0C
// starts from what c holds.
func (b *Block) Mmad(c, left, right, bias devkit.View, fromBiasTable bool, params isa.MmadParams) {
	if bias.IsSet() && bias.Buffer().Space == isa.L0C && b.core.SpaceOf(devkit.C2) == isa.BT {
		bias = devkit.View{}
	} else if fromBiasTable && !bias.IsSet() && !params.CmatrixInitVal {
		bias = b.onChip(isa.BT, 0, c.DType())
	}
	devkit.Mmad(c, left, right, bias, params)
}

func (b *Block) SetHF32Mode(on bool) { b.core.SetHF32Mode(on) }

func (b *Block) SetHF32TransMode(tiesAway bool) { b.core.SetHF32TransMode(tiesAway) }

func (b *Block) SetMmadOrder() { b.core.SetMmadOrder() }

// Fixpipe that has a mode by column, but is given no scales, takes those of SetFixPipeConfig.
func (b *Block) Fixpipe(dst, src, scales devkit.View, mode devkit.QuantMode, params isa.FixpipeParams) {
	mode.Check(dst, src)
	switch {
	case scales.IsSet() && !mode.ByColumn():
		b.core.Fail(diag.Parameter, "choose VDEQF16, VQF322B8_PRE or VREQ8, or leave the tensor out",
			"Fixpipe is given a tensor of scales, and with quantPre %s it then moves nothing", mode)
	case scales.IsSet():
		devkit.FixpipeWithScales(dst, src, scales, params)
	case mode.ByColumn():
		b.core.SetFixpipeNz2ndFlag(devkit.Matrices{
			NdNum: params.NdNum, SrcNdStride: params.SrcNdStride, DstNdStride: params.DstNdStride,
		})
		devkit.DataCopyCO12Dst(dst, src, mode, params)
	default:
		devkit.Fixpipe(dst, src, params)
	}
}

func (*Block) DataCopyCO12Dst(dst, src devkit.View, mode devkit.QuantMode, params isa.FixpipeParams) {
	devkit.DataCopyCO12Dst(dst, src, mode, params)
}

func (b *Block) SetFixpipePreQuantFlag(scale isa.Scale) { b.core.SetFixpipePreQuantFlag(scale) }

func (b *Block) SetFixPipeConfig(scales devkit.View, clearUnitFlags bool) {
	b.core.SetFixPipeConfig(scales, clearUnitFlags)
}

func (b *Block) SetFixpipeNz2ndFlag(matrices devkit.Matrices) { b.core.SetFixpipeNz2ndFlag(matrices) }

// DataCopyEnhanced is a plain copy on the paths that do not meet L0C.
func (b *Block) DataCopyEnhanced(dst, src, scales devkit.View, params devkit.DataCopyParams, enhanced devkit.Enhanced) {
	if src.Buffer().Space != isa.L0C && dst.Buffer().Space != isa.L0C {
		b.DataCopy(dst, src, params)
		return
	}
	devkit.DataCopyEnhanced(dst, src, scales, params, enhanced)
}
