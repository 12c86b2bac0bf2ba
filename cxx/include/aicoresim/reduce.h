// Reductions of each repeat, block or pair, and those of a whole tensor. The older names of those by block and by pair
// take the repeats before the mask.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {
enum class ReduceType : uint8_t { SUM, MAX, MIN };
}

namespace aicoresim {

// Reduce picks one of three instructions by the type. dstRepStride counts the results of one repeat.
template <AscendC::ReduceType type, class T, class U>
void Reduce(const Op (&ops)[3], const Tensor<T>& dst, const Tensor<U>& src, const Extent& extent,
            AscendC::ReduceOrder order = {}) {
    static_assert(std::is_same_v<T, U>, "on these chips a reduction's result has the type of its source");
    calls::Ordered(W(ops[W(type)]), dst.view, src.view, W(order), extent);
}

constexpr Op kWholeReductions[] = {Op::kWholeReduceSum, Op::kWholeReduceMax, Op::kWholeReduceMin};
constexpr Op kBlockReductions[] = {Op::kBlockReduceSum, Op::kBlockReduceMax, Op::kBlockReduceMin};
constexpr Op kPairReductions[3] = {Op::kPairReduceSum};

}  // namespace aicoresim

namespace AscendC {

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Mask mask, aicoresim::Word times,
                  aicoresim::Word dstRepStride, aicoresim::Word srcBlkStride, aicoresim::Word srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    const auto extent = aicoresim::Repeats(mask, isSetMask, times, {1, dstRepStride}, {srcBlkStride, srcRepStride});
    aicoresim::Reduce<type>(aicoresim::kWholeReductions, dst, src, extent, type == ReduceType::SUM ? ReduceOrder{} : order);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Mask mask, aicoresim::Word times,
                     aicoresim::Word dstRepStride, aicoresim::Word srcBlkStride, aicoresim::Word srcRepStride) {
    const auto extent = aicoresim::Repeats(mask, isSetMask, times, {1, dstRepStride}, {srcBlkStride, srcRepStride});
    aicoresim::Reduce<type>(aicoresim::kBlockReductions, dst, src, extent);
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, aicoresim::Mask mask, aicoresim::Word times,
                    aicoresim::Word dstRepStride, aicoresim::Word srcBlkStride, aicoresim::Word srcRepStride) {
    static_assert(type == ReduceType::SUM, "pairs can only be summed");
    const auto extent = aicoresim::Repeats(mask, isSetMask, times, {1, dstRepStride}, {srcBlkStride, srcRepStride});
    aicoresim::Reduce<type>(aicoresim::kPairReductions, dst, src, extent);
}

#define AICORESIM_WHOLE_REDUCE(name, type)                                                                           \
    template <class T, bool isSetMask = true>                                                                        \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Mask mask, aicoresim::Word times,     \
              aicoresim::Word dstRepStride, aicoresim::Word srcBlkStride, aicoresim::Word srcRepStride,              \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                                  \
        ReduceRepeat<ReduceType::type, T, T, isSetMask>(dst, src, mask, times, dstRepStride, srcBlkStride,           \
                                                        srcRepStride, order);                                        \
    }

#define AICORESIM_TIMES_FIRST(name, newer, type)                                                                     \
    template <class T, bool isSetMask = true>                                                                        \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times, aicoresim::Mask mask,     \
              aicoresim::Word dstRepStride, aicoresim::Word srcBlkStride, aicoresim::Word srcRepStride) {            \
        newer<ReduceType::type, T, T, isSetMask>(dst, src, mask, times, dstRepStride, srcBlkStride, srcRepStride);   \
    }

AICORESIM_WHOLE_REDUCE(WholeReduceSum, SUM)
AICORESIM_WHOLE_REDUCE(WholeReduceMax, MAX)
AICORESIM_WHOLE_REDUCE(WholeReduceMin, MIN)
AICORESIM_TIMES_FIRST(BlockReduceSum, ReduceDataBlock, SUM)
AICORESIM_TIMES_FIRST(BlockReduceMax, ReduceDataBlock, MAX)
AICORESIM_TIMES_FIRST(BlockReduceMin, ReduceDataBlock, MIN)
AICORESIM_TIMES_FIRST(PairReduceSum, ReducePairElem, SUM)

#undef AICORESIM_WHOLE_REDUCE
#undef AICORESIM_TIMES_FIRST

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word times, aicoresim::Word lanes,
                     aicoresim::Word /*dstBlkStride*/, aicoresim::Word srcBlkStride, aicoresim::Word dstRepStride,
                     aicoresim::Word srcRepStride) {
    WholeReduceSum<T, isSetMask>(dst, src, lanes, times, dstRepStride, srcBlkStride, srcRepStride);
}

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, aicoresim::Word count) {
    const aicoresim::Extent extent = aicoresim::Count(count);
    if constexpr (isSetMask) {
        aicoresim::calls::ReduceSum(dst.view, src.view, work.view, extent);
    } else {
        aicoresim::calls::ReduceSumUnderMask(dst.view, src.view, work.view, extent.count);
    }
}
template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, aicoresim::Mask mask,
               aicoresim::Word times, aicoresim::Word srcRepStride) {
    aicoresim::calls::ReduceSum(dst.view, src.view, work.view,
                                aicoresim::Repeats(mask, true, times, {1, 1}, {1, srcRepStride}));
}

#define AICORESIM_EXTREME(name)                                                                                      \
    template <class T>                                                                                               \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,                      \
              aicoresim::Word count, bool calIndex = false) {                                                        \
        aicoresim::calls::name(dst.view, src.view, work.view, calIndex, aicoresim::Count(count));                    \
    }                                                                                                                \
    template <class T>                                                                                               \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, aicoresim::Mask mask, \
              aicoresim::Word times, aicoresim::Word srcRepStride, bool calIndex = false) {                          \
        aicoresim::calls::name(dst.view, src.view, work.view, calIndex,                                              \
                               aicoresim::Repeats(mask, true, times, {1, 1}, {1, srcRepStride}));                    \
    }

AICORESIM_EXTREME(ReduceMax)
AICORESIM_EXTREME(ReduceMin)

#undef AICORESIM_EXTREME

// Without a type, it gives the bits of the sum.
template <class T = int64_t> T GetReduceRepeatSumSpr() {
    return aicoresim::FromBits<T>(aicoresim::calls::AccVal(aicoresim::W(aicoresim::kDType<T>)));
}
template <class T = int64_t> T GetAccVal() { return GetReduceRepeatSumSpr<T>(); }

// The results have the bits of the value and, if asked for, of its index. They are of the type T, or uint32_t.
template <class T = void, class Result, class... Index> void GetReduceRepeatMaxMinSpr(Result& value, Index&... index) {
    static_assert(sizeof...(index) <= 1, "GetReduceRepeatMaxMinSpr gives a value and an index");
    using Element = std::conditional_t<std::is_void_v<T>, Result, T>;
    const auto extreme = aicoresim::calls::ReduceExtreme(aicoresim::W(aicoresim::kDType<Element>), sizeof...(index) == 1);
    value = aicoresim::FromBits<Result>(extreme.bits);
    ((index = aicoresim::FromBits<Index>(extreme.index)), ...);
}
template <class T = void, class... Results> void GetReduceMaxMinCount(Results&... results) {
    GetReduceRepeatMaxMinSpr<T>(results...);
}

}  // namespace AscendC
