// Copies between memories. The two memories decide the pipe.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {

struct DataCopyParams {
    using Word = aicoresim::Word;
    DataCopyParams() = default;
    DataCopyParams(Word count, Word len, Word srcSkip, Word dstSkip)
        : blockCount(count), blockLen(len), srcStride(srcSkip), dstStride(dstSkip) {}

    Word blockCount = 1;
    Word blockLen = 0;
    // Each gap has two names.
    union {
        Word srcStride = 0;
        Word srcGap;
    };
    union {
        Word dstStride = 0;
        Word dstGap;
    };
};

struct DataCopyExtParams {
    using Word = aicoresim::Word;
    DataCopyExtParams() = default;
    DataCopyExtParams(Word count, Word lenBytes, Word srcSkip, Word dstSkip, Word reserved)
        : blockCount(count), blockLen(lenBytes), srcStride(srcSkip), dstStride(dstSkip), rsv(reserved) {}

    Word blockCount = 1, blockLen = 0;
    Word srcStride = 0, dstStride = 0;
    Word rsv = 0;
};

template <class T> struct DataCopyPadExtParams {
    using Word = aicoresim::Word;
    DataCopyPadExtParams() = default;
    DataCopyPadExtParams(bool pads, Word left, Word right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    Word leftPadding = 0, rightPadding = 0;
    T paddingValue = 0;
};

// Its value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct Nd2NzParams {
    using Word = aicoresim::Word;
    Nd2NzParams() = default;
    Nd2NzParams(Word matrices, Word rows, Word columns, Word srcMatrix, Word srcRow, Word dstStrip, Word dstRow,
                Word dstMatrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrix), srcDValue(srcRow),
          dstNzC0Stride(dstStrip), dstNzNStride(dstRow), dstNzMatrixStride(dstMatrix) {}

    Word ndNum = 0, nValue = 0, dValue = 0;
    Word srcNdMatrixStride = 0, srcDValue = 0;
    Word dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};

template <class T> void DataCopy(const aicoresim::Tensor<T>& dst, const aicoresim::Tensor<T>& src, aicoresim::Word count) {
    aicoresim::calls::DataCopyCount(dst.view, src.view, count);
}

template <class T> void DataCopy(const aicoresim::Tensor<T>& dst, const aicoresim::Tensor<T>& src, const DataCopyParams& p) {
    aicoresim::calls::DataCopy(dst.view, src.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride});
}

template <class T> void DataCopy(const LocalTensor<T>& dst, const aicoresim::Tensor<T>& src, const Nd2NzParams& p) {
    aicoresim::calls::DataCopyND2NZ(dst.view, src.view,
                                    {p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcDValue, p.dstNzC0Stride,
                                     p.dstNzNStride, p.dstNzMatrixStride});
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& p,
                 const DataCopyPadExtParams<std::type_identity_t<T>>& pad) {
    aicoresim::calls::DataCopyPad(dst.view, src.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride},
                                  {pad.isPad, pad.leftPadding, pad.rightPadding, aicoresim::ScalarOf<T>(pad.paddingValue)});
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& p,
                 const DataCopyPadParams& pad) {
    const T value = aicoresim::FromBits<T>(aicoresim::W(pad.paddingValue));
    DataCopyPad(dst, src, DataCopyExtParams(p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0),
                DataCopyPadExtParams<T>(pad.isPad, pad.leftPadding, pad.rightPadding, value));
}

template <class T> void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& p) {
    aicoresim::calls::DataCopyPad(dst.view, src.view, {p.blockCount, p.blockLen, p.srcStride, p.dstStride}, {});
}

template <class T> void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& p) {
    DataCopyPad(dst, src, DataCopyExtParams(p.blockCount, p.blockLen, p.srcStride, p.dstStride, 0));
}

template <class T, TPosition position = TPosition::MAX> void SetPadValue(T value) {
    aicoresim::calls::SetPadValue(aicoresim::ScalarOf<T>(value), aicoresim::W(aicoresim::kDType<T>));
}

// The library's inner name, which some kernels call.
template <class T, class Params, class Padding>
void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& p, const Padding& pad) {
    LocalTensor<T> local;
    GlobalTensor<T> global;
    local.view = aicoresim::PointedAt<T>(dst);
    global.SetGlobalBuffer(src);
    DataCopyPad(local, global, p, pad);
}

template <class T> void SetAtomicAdd() { aicoresim::calls::SetAtomicAdd(aicoresim::W(aicoresim::kDType<T>)); }
template <class T> void SetAtomicMax() { aicoresim::calls::SetAtomicMax(aicoresim::W(aicoresim::kDType<T>)); }
template <class T> void SetAtomicMin() { aicoresim::calls::SetAtomicMin(aicoresim::W(aicoresim::kDType<T>)); }
template <class T> void SetAtomicType() { aicoresim::calls::SetAtomicType(aicoresim::W(aicoresim::kDType<T>)); }
inline void SetAtomicNone() { aicoresim::calls::SetAtomicNone(); }
inline void DisableDmaAtomic() { SetAtomicNone(); }

}  // namespace AscendC
