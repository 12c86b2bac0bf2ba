// The vector calls that only put elements in another order.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {

struct CopyRepeatParams {
    using Word = aicoresim::Word;
    CopyRepeatParams() = default;
    CopyRepeatParams(Word dstBlk, Word srcBlk, Word dstRep, Word srcRep)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

    Word dstStride = 0, srcStride = 0;
    Word dstRepeatSize = 8, srcRepeatSize = 8;
};

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Mask mask, aicoresim::Word times,
          const CopyRepeatParams& p) {
    aicoresim::calls::Unary(
        aicoresim::W(aicoresim::Op::kCopy), dst.view, src.view,
        aicoresim::Repeats(mask, isSetMask, times, {p.dstStride, p.dstRepeatSize}, {p.srcStride, p.srcRepeatSize}));
}

struct BrcbRepeatParams {
    BrcbRepeatParams() = default;
    BrcbRepeatParams(aicoresim::Word dstBlk, aicoresim::Word dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

    aicoresim::Word dstBlkStride = 1, dstRepStride = 8;
};

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times, const BrcbRepeatParams& p) {
    aicoresim::UsesVector();
    aicoresim::calls::Brcb(dst.view, src.view, times, p.dstBlkStride, p.dstRepStride);
}

// The stride is that of the operand whose elements are in order. The other has none.
#define AICORESIM_BY_OFFSETS(name)                                                                                 \
    template <class T>                                                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,          \
              aicoresim::Word baseBytes, aicoresim::Word count) {                                                  \
        aicoresim::calls::ByOffsets(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view, offsets.view,        \
                                    baseBytes, aicoresim::Count(count));                                           \
    }                                                                                                              \
    template <class T>                                                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,          \
              aicoresim::Word baseBytes, aicoresim::Mask mask, aicoresim::Word times, aicoresim::Word repStride) { \
        const aicoresim::Strides strides{1, repStride};                                                            \
        aicoresim::calls::ByOffsets(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view, offsets.view,        \
                                    baseBytes, aicoresim::Repeats(mask, true, times, strides, strides));           \
    }

AICORESIM_BY_OFFSETS(Gather)
AICORESIM_BY_OFFSETS(Scatter)

#undef AICORESIM_BY_OFFSETS

struct GatherRepeatParams {
    using Word = aicoresim::Word;
    GatherRepeatParams() = default;
    GatherRepeatParams(Word dstBlk, Word dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

    Word dstBlkStride = 1, dstRepStride = 8;
    // The vendor has these without a meaning.
    Word blockNumber = 8, src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
             aicoresim::Word times, const GatherRepeatParams& p) {
    aicoresim::UsesVector();
    aicoresim::calls::Gatherb(dst.view, src.view, offsets.view, times, p.dstBlkStride, p.dstRepStride);
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
    using Word = aicoresim::Word;
    GatherMaskParams() = default;
    GatherMaskParams(Word src0Blk, Word times, Word src0Rep, Word src1Rep)
        : src0BlockStride(src0Blk), repeatTimes(times), src0RepeatStride(src0Rep), src1RepeatStride(src1Rep) {}

    Word src0BlockStride = 1, repeatTimes = 0, src0RepeatStride = 8, src1RepeatStride = 8;
};

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool reduceMode,
                aicoresim::Word mask, const GatherMaskParams& p, uint64_t& kept) {
    static_assert(mode == GatherMaskMode::VERSION_V2, "aicoresim lacks GatherMask in VERSION_V1");
    aicoresim::UsesVector();
    const uint64_t count = aicoresim::calls::GatherMask(
        dst.view, src.view, {0, pattern.view}, reduceMode, mask,
        {p.src0BlockStride, p.repeatTimes, p.src0RepeatStride, p.src1RepeatStride});
    aicoresim::DeliverCount(kept, count);
}
template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word pattern, bool reduceMode,
                aicoresim::Word mask, const GatherMaskParams& p, uint64_t& kept) {
    static_assert(mode == GatherMaskMode::VERSION_V2, "aicoresim lacks GatherMask in VERSION_V1");
    aicoresim::UsesVector();
    const uint64_t count = aicoresim::calls::GatherMask(
        dst.view, src.view, {pattern, {}}, reduceMode, mask,
        {p.src0BlockStride, p.repeatTimes, p.src0RepeatStride, p.src1RepeatStride});
    aicoresim::DeliverCount(kept, count);
}

template <class T> void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    aicoresim::UsesVector();
    aicoresim::calls::Transpose(dst.view, src.view);
}

struct TransDataTo5HDParams {
    using Word = aicoresim::Word;
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, Word times, Word dstRep, Word srcRep)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(times), dstRepStride(dstRep), srcRepStride(srcRep) {}

    bool dstHighHalf = false, srcHighHalf = false;
    Word repeatTimes = 1, dstRepStride = 0, srcRepStride = 0;
};

}  // namespace AscendC

namespace aicoresim {

template <class Row> void TransposeRows(const Row& dstRow, const Row& srcRow, const AscendC::TransDataTo5HDParams& p) {
    constexpr int kRows = 16;
    View dst[kRows];
    View src[kRows];
    for (int i = 0; i < kRows; i++) {
        dst[i] = dstRow[i];
        src[i] = srcRow[i];
    }
    UsesVector();
    calls::TransDataTo5HD(dst, src, {p.dstHighHalf, p.srcHighHalf, p.repeatTimes, p.dstRepStride, p.srcRepStride});
}

// Rows is a list of tensors, of pointers or of addresses in UB, or a tensor of such addresses.
template <class T, class List> struct Rows {
    View operator[](int i) const {
        if constexpr (!std::is_pointer_v<List>) {
            return PointedAt<T>(list.GetValue(i));
        } else if constexpr (std::is_class_v<std::remove_pointer_t<List>>) {
            return list[i].view;
        } else {
            return PointedAt<T>(list[i]);
        }
    }

    List list;
};

}  // namespace aicoresim

namespace AscendC {

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[16], const LocalTensor<T> (&src)[16], const TransDataTo5HDParams& p) {
    aicoresim::TransposeRows<aicoresim::Rows<T, const LocalTensor<T>*>>({dst}, {src}, p);
}
template <class T> void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& p) {
    aicoresim::TransposeRows<aicoresim::Rows<T, const uint64_t*>>({dst}, {src}, p);
}
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src, const TransDataTo5HDParams& p) {
    aicoresim::TransposeRows<aicoresim::Rows<T, LocalTensor<uint64_t>>>({dst}, {src}, p);
}
template <class T> void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& p) {
    aicoresim::TransposeRows<aicoresim::Rows<T, T* const*>>({dst}, {src}, p);
}

}  // namespace AscendC
