// Which elements a vector call works on: the mask, the repeats and their strides.
#pragma once

#include "aicoresim/constants.h"
#include "aicoresim/tensor.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
    using Word = aicoresim::Word;
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(Word dstBlk, Word srcBlk, Word dstRep, Word srcRep, bool highHalf = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(highHalf) {}

    Word dstBlkStride = 1, srcBlkStride = 1;
    Word dstRepStride = 8, srcRepStride = 8;
    // No call of the vendor's reads these. CastDequant goes by its template argument.
    Word blockNumber = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    using Word = aicoresim::Word;
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(Word dstBlk, Word src0Blk, Word src1Blk, Word dstRep, Word src0Rep, Word src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk),
          dstRepStride(dstRep), src0RepStride(src0Rep), src1RepStride(src1Rep) {}

    Word dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    Word dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    // No call of the vendor's reads these.
    Word blockNumber = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

inline void SetMaskCount() { aicoresim::calls::SetMaskCount(); }
inline void SetMaskNorm() { aicoresim::calls::SetMaskNorm(); }
inline void ResetMask() { aicoresim::calls::ResetMask(); }

template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(uint64_t high, uint64_t low) {
    aicoresim::calls::SetVectorMaskBits(aicoresim::W(high), aicoresim::W(low));
}
template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(aicoresim::Word lanes) {
    aicoresim::calls::SetVectorMask(lanes);
}

struct AscendCUtils {
    template <class T, bool isSetMask = true> static void SetMask(uint64_t high, uint64_t low) {
        if constexpr (isSetMask) {
            SetVectorMask<T>(high, low);
        }
    }
    template <class T, bool isSetMask = true> static void SetMask(aicoresim::Word lanes) {
        if constexpr (isSetMask) {
            SetVectorMask<T>(lanes);
        }
    }
    static void ResetMask() { AscendC::ResetMask(); }
    static void SetOverflow(uint64_t infNaN) { aicoresim::calls::SetOverflow(infNaN == 1); }
    static constexpr int32_t GetC0Size() { return 32; }
    static constexpr int32_t GetC0Count(int32_t elementBytes) { return GetC0Size() / elementBytes; }
};

}  // namespace AscendC

namespace aicoresim {

// A Mask is either of the two that Ascend C's calls take: a number of lanes, or an array of their bits.
struct Mask {
    // NOLINTBEGIN(google-explicit-constructor): one parameter stands for two overloads
    template <class T> requires std::is_arithmetic_v<T> || std::is_enum_v<T> Mask(T count) : lanes(W(count)) {}
    template <class T> Mask(const T* array) : bits{array[0], array[1]} {}
    // NOLINTEND(google-explicit-constructor)

    Word lanes = 0;
    uint64_t bits[2] = {};
};

inline Extent Count(Word count) {
    UsesVector();
    return {count};
}

inline Extent Repeats(const Mask& mask, bool isSetMask, Word times, Strides dst, Strides src0 = {}, Strides src1 = {}) {
    UsesVector();
    return {mask.lanes, true, {mask.bits[0], mask.bits[1]}, !isSetMask, times, dst, src0, src1};
}

inline Extent Repeats(const Mask& mask, bool isSetMask, Word times, const AscendC::UnaryRepeatParams& p) {
    return Repeats(mask, isSetMask, times, Strides{p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride});
}

inline Extent Repeats(const Mask& mask, bool isSetMask, Word times, const AscendC::BinaryRepeatParams& p) {
    return Repeats(mask, isSetMask, times, Strides{p.dstBlkStride, p.dstRepStride}, {p.src0BlkStride, p.src0RepStride},
                   {p.src1BlkStride, p.src1RepStride});
}

}  // namespace aicoresim
