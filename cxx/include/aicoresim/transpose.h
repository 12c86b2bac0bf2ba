// The calls on tensors of several dimensions: Transpose, TransData, and DataCopy of slices or from NZ.
#pragma once

#include "aicoresim/library.h"
#include "aicoresim/rearrange.h"
#include "aicoresim/transpose_type.h"
#include "kernel_tiling/kernel_tiling.h"

namespace aicoresim {

template <class Shape> void PutSizes(Word* sizes, const Shape& shape) {
    if constexpr (std::tuple_size_v<Shape> != 0) {
        *sizes = static_cast<Word>(shape.first);
        PutSizes(sizes + 1, shape.rest);
    }
}

}  // namespace aicoresim

namespace AscendC {

struct TransposeParamsExt {
    using Word = aicoresim::Word;
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(Word n, Word c, Word h, Word w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

    Word nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
               const TransposeParamsExt& p) {
    const bool toNHWC = p.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
    if (toNHWC || p.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW) {
        aicoresim::UsesVector();
        // The 310P needs no scratch of the kernel's, which may then pass an empty tensor.
        const auto scratch = tmp.GetSize() == 0 ? aicoresim::NoScratch() : tmp;
        aicoresim::calls::Transpose4D(dst.view, src.view, aicoresim::TmpOf(scratch), {p.nSize, p.cSize, p.hSize, p.wSize},
                                      toNHWC);
    } else if (p.transposeType == TransposeType::TRANSPOSE_ND2ND_B16 && p.hSize == BLOCK_CUBE && p.wSize == BLOCK_CUBE) {
        Transpose(dst, src);
    } else if (p.transposeType != TransposeType::TRANSPOSE_TYPE_NONE) {
        aicoresim::calls::FailKernel("Transpose does nothing on a chip for this transposeType and shape",
                                     "use TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW, or TRANSPOSE_ND2ND_B16 on 16 x 16");
    }
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp, TransposeType type,
               const ConfusionTransposeTiling& tiling) {
    aicoresim::UsesVector();
#define AICORESIM_FIELD(name) tiling.name,
    aicoresim::calls::ConfusionTranspose(dst.view, src.view, aicoresim::TmpOf(tmp), aicoresim::W(type),
                                         {AICORESIM_TRANSPOSE_TILING_FIELDS(AICORESIM_FIELD)});
#undef AICORESIM_FIELD
}
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType type,
               const ConfusionTransposeTiling& tiling) {
    Transpose(dst, src, aicoresim::NoScratch(), type, tiling);
}
template <class T, class... Rest> void ConfusionTranspose(const LocalTensor<T>& dst, const Rest&... rest) {
    Transpose<T>(dst, rest...);
}

template <class SrcLayout, class DstLayout> struct TransDataParams {
    SrcLayout srcLayout;
    DstLayout dstLayout;
};

template <const TransDataConfig& config, class T, class SrcLayout, class DstLayout>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& tmp,
               const TransDataParams<SrcLayout, DstLayout>& p) {
    constexpr int kMostDims = 7;
    static_assert(std::tuple_size_v<std::remove_cvref_t<decltype(p.srcLayout.GetShape())>> <= kMostDims &&
                      std::tuple_size_v<std::remove_cvref_t<decltype(p.dstLayout.GetShape())>> <= kMostDims,
                  "a shape of TransData has 5, 6 or 7 dimensions");
    aicoresim::Word srcShape[kMostDims] = {};
    aicoresim::Word dstShape[kMostDims] = {};
    aicoresim::PutSizes(srcShape, p.srcLayout.GetShape());
    aicoresim::PutSizes(dstShape, p.dstLayout.GetShape());
    aicoresim::UsesVector();
    aicoresim::calls::TransData(dst.view, src.view, aicoresim::TmpOf(tmp), aicoresim::ConversionOf(config), srcShape,
                                dstShape);
}
template <const TransDataConfig& config, class T, class SrcLayout, class DstLayout>
void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const TransDataParams<SrcLayout, DstLayout>& p) {
    TransData<config>(dst, src, aicoresim::NoScratch(), p);
}

struct Nz2NdParamsFull {
    using Word = aicoresim::Word;
    Nz2NdParamsFull() = default;
    Nz2NdParamsFull(Word matrices, Word rows, Word columns, Word srcMatrix, Word srcStrip, Word dstRow, Word dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix), srcNStride(srcStrip),
          dstDStride(dstRow), dstNdMatrixStride(dstMatrix) {}

    Word ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0, dstNdMatrixStride = 1;
};

template <class T> void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& p) {
    aicoresim::calls::CopyNZ2ND(
        dst.view, src.view,
        {p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcNStride, p.dstDStride, p.dstNdMatrixStride});
}

struct SliceInfo {
    using Word = aicoresim::Word;
    SliceInfo() = default;
    SliceInfo(Word start, Word end, Word gap, Word blocks, Word size = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(size) {}

    Word startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;
};

// Without a shapeValue in the source's first slice, the sizes are those of each tensor's ShapeInfo.
template <class T>
void DataCopy(const aicoresim::Tensor<T>& dst, const aicoresim::Tensor<T>& src, const SliceInfo* dstSlices,
              const SliceInfo* srcSlices, aicoresim::Word dims = 1) {
    const auto onWire = [&](const aicoresim::Tensor<T>& tensor, const SliceInfo& slice, int dim) {
        const aicoresim::Word size = srcSlices[0].shapeValue == 0 ? tensor.GetShapeInfo().shape[dim] : slice.shapeValue;
        return aicoresim::calls::LayoutSlice{slice.startIndex, slice.endIndex, slice.stride, slice.burstLen, size};
    };
    aicoresim::calls::LayoutSlice to[K_MAX_DIM];
    aicoresim::calls::LayoutSlice from[K_MAX_DIM];
    for (int dim = 0; dim < dims && dim < K_MAX_DIM; dim++) {
        to[dim] = onWire(dst, dstSlices[dim], dim);
        from[dim] = onWire(src, srcSlices[dim], dim);
    }
    aicoresim::calls::CopySlices(dst.view, src.view, to, from, dims);
}

}  // namespace AscendC
