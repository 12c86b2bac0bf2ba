package ascendc

import (
	"github.com/aicoresim/aicoresim/internal/devkit/layout"
	"github.com/aicoresim/aicoresim/tensor"
)

// Images are N of them, with C channels of H x W pixels each. A channel fills whole blocks.
type Images = layout.Images

// TransposeNCHW2NHWC is Transpose with TransposeParamsExt. It moves each element by a copy of its own, as the vendor's
// does, and needs C + 2 tiles of scratch: of 512 B each, or of 1024 B for 8-bit elements.
func TransposeNCHW2NHWC[T Element](dst, src LocalTensor[T], sharedTmpBuffer LocalTensor[uint8], shape Images) {
	layout.Transpose4D(dst.view, src.view, tmpOf(sharedTmpBuffer), shape, true)
}

// TransposeNHWC2NCHW is the reverse of [TransposeNCHW2NHWC], and needs 2C + 1 tiles.
func TransposeNHWC2NCHW[T Element](dst, src LocalTensor[T], sharedTmpBuffer LocalTensor[uint8], shape Images) {
	layout.Transpose4D(dst.view, src.view, tmpOf(sharedTmpBuffer), shape, false)
}

// A SliceInfo is what is taken of one dimension of ShapeValue elements. From StartIndex to EndIndex, which is included,
// pieces alternate with gaps of Stride. A piece is BurstLen blocks in the first dimension; in the others BurstLen is 1.
type SliceInfo = layout.Slice

// DataCopySlice is DataCopy with SliceInfo, between GM and UB. The innermost dimension comes first.
func DataCopySlice[T Element, D, S Tensor[T]](dst D, src S, dstSlices, srcSlices []SliceInfo) {
	layout.CopySlices(viewOf[T](dst), viewOf[T](src), dstSlices, srcSlices)
}

// Nz2NdParamsFull describe NdNum matrices of NValue rows and DValue columns, which lie in UB in strips of 16 columns.
// SrcNdMatrixStride counts 256 elements, SrcNStride 16, and the others one.
type Nz2NdParamsFull = layout.Nz2NdParams

// DataCopyNZ2ND is DataCopy with Nz2NdParamsFull. It stores by rows, with a copy for each strip.
func DataCopyNZ2ND[T Element](dst GlobalTensor[T], src LocalTensor[T], p Nz2NdParamsFull) {
	layout.CopyNZ2ND(dst.view, src.view, p)
}

// A TransDataConfig is the two formats of [TransData].
type TransDataConfig = layout.Conversion

// NDC1HWC0 is [N, D, C1, H, W, 16], and FRACTAL_Z_3D is [D, C1, H, W, N1, 16, 16].
const (
	NCDHW_TO_NDC1HWC0     = layout.ToNDC1HWC0
	NDC1HWC0_TO_NCDHW     = layout.FromNDC1HWC0
	NCDHW_TO_FRACTAL_Z_3D = layout.ToFractalZ3D
	FRACTAL_Z_3D_TO_NCDHW = layout.FromFractalZ3D
)

// TransData converts elements of 16 bits, and pads N and C with zeros. In NCDHW each plane of H x W takes a multiple of 16
// elements, which the shape does not show.
func TransData[T Element](dst, src LocalTensor[T], config TransDataConfig, srcShape, dstShape tensor.Shape, p ...LibraryParams) {
	layout.TransData(dst.view, src.view, tmpOf(optional(dst.view, p).SharedTmpBuffer), config, srcShape, dstShape)
}

// GetTransDataTmpSize is the bytes of scratch: both results of Ascend C's GetTransDataMaxMinTmpSize, which are equal.
func GetTransDataTmpSize(config TransDataConfig, srcShape, dstShape tensor.Shape) (int, error) {
	volumes, err := layout.VolumesOf(config, srcShape, dstShape)
	if err != nil {
		return 0, err
	}
	return volumes.TmpSize(config), nil
}

// A TransposeType is what [ConfusionTranspose] does.
type TransposeType = layout.TransposeType

// All but the last are tiled for the shape [B, N, S, D], and pad S and the last axis to 16. NZ is strips of 16 columns.
const (
	TRANSPOSE_NZ2ND_0213          = layout.NZ2ND0213        // [B, N, S, D] to [B, S, N, D]
	TRANSPOSE_NZ2NZ_0213          = layout.NZ2NZ0213        // the same
	TRANSPOSE_NZ2NZ_012_WITH_N    = layout.NZ2NZ012WithN    // [B, S, N * D] to [B, N, S, D]
	TRANSPOSE_NZ2ND_012_WITH_N    = layout.NZ2ND012WithN    // the same
	TRANSPOSE_NZ2ND_012_WITHOUT_N = layout.NZ2ND012WithoutN // [B, N, S, D] to [B, S, N * D]
	TRANSPOSE_NZ2NZ_012_WITHOUT_N = layout.NZ2NZ012WithoutN // the same
	TRANSPOSE_ND2ND_ONLY          = layout.ND2NDOnly        // [H, W] to [W, H], in multiples of 16
)

// A ConfusionTransposeTiling is what [GetTransposeTilingInfo] makes.
type ConfusionTransposeTiling = layout.Tiling

// ConfusionTranspose is Ascend C's Transpose with a tiling.
func ConfusionTranspose[T Element](dst, src LocalTensor[T], how TransposeType, tiling ConfusionTransposeTiling, p ...LibraryParams) {
	layout.Transpose(dst.view, src.view, tmpOf(optional(dst.view, p).SharedTmpBuffer), how, tiling)
}

// GetTransposeMaxMinTmpSize is the bytes of scratch beyond which [ConfusionTranspose] gets no faster, and those that it needs.
func GetTransposeMaxMinTmpSize(srcShape tensor.Shape, typeSize int, how TransposeType) (maxBytes, minBytes int, err error) {
	return layout.TransposeTmpSize(how, srcShape, typeSize)
}

// GetTransposeTilingInfo tiles [ConfusionTranspose] for that many bytes of scratch.
func GetTransposeTilingInfo(srcShape tensor.Shape, stackBufferSize, typeSize int, how TransposeType) (ConfusionTransposeTiling, error) {
	return layout.TransposeTiling(how, srcShape, stackBufferSize, typeSize)
}
