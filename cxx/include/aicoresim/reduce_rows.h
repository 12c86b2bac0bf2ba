// The reductions of a matrix along one axis, which internal/devkit/reduce expands to instructions.
#pragma once

#include "aicoresim/library.h"

namespace AscendC {

namespace Pattern::Reduce {

// AR gives a result for each row, and RA one for each column. These chips have no others.
struct AR {};
struct RA {};

}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner = 0;
    uint32_t n = 0;
};

#define AICORESIM_REDUCTION(Name)                                                                                      \
    template <class T, class Axes, bool isReuseSource = false>                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,       \
              const uint32_t srcShape[], bool srcInnerPad) {                                                           \
        constexpr bool kIsRA = std::is_same_v<Axes, Pattern::Reduce::RA>;                                              \
        static_assert(kIsRA || std::is_same_v<Axes, Pattern::Reduce::AR>, "the pattern must be AR or RA");             \
        aicoresim::UsesVector();                                                                                       \
        aicoresim::calls::ReduceByPattern(#Name, dst.view, src.view, kIsRA, srcShape[0], srcShape[1],                  \
                                          {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource, srcInnerPad});            \
    }                                                                                                                  \
    template <class T, class Axes, bool isReuseSource = false>                                                         \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[], bool srcInnerPad) {     \
        Name<T, Axes, isReuseSource>(dst, src, aicoresim::NoScratch(), srcShape, srcInnerPad);                         \
    }
AICORESIM_REDUCTION(ReduceSum)
AICORESIM_REDUCTION(ReduceMean)
AICORESIM_REDUCTION(ReduceMax)
AICORESIM_REDUCTION(ReduceMin)
AICORESIM_REDUCTION(ReduceProd)
AICORESIM_REDUCTION(ReduceAny)
AICORESIM_REDUCTION(ReduceAll)
#undef AICORESIM_REDUCTION

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t count) {
    aicoresim::UsesVector();
    aicoresim::calls::ReduceXorSum(dst.view, src0.view, src1.view, count, aicoresim::TmpOf(sharedTmpBuffer),
                                   isReuseSource);
}
template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
    ReduceXorSum<T, isReuseSource>(dst, src0, src1, aicoresim::NoScratch(), count);
}

// The parameters after T are reserved.
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
         const SumParams& params) {
    aicoresim::UsesVector();
    aicoresim::calls::SumRows(dst.view, src.view, {params.outter, params.inner, params.n},
                              aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params) {
    Sum<T, reduceDim, isReuseSource, isBasicBlock>(dst, src, aicoresim::NoScratch(), params);
}

// The parameters after the type of the sum are reserved.
template <class T, class Sum = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
          const MeanParams& params) {
    static_assert(std::is_same_v<Sum, T> || std::is_same_v<Sum, float>, "Mean sums in its own type, or in float");
    aicoresim::UsesVector();
    aicoresim::calls::MeanRows(dst.view, src.view, {params.outter, params.inner, params.n}, sizeof(Sum) > sizeof(T),
                               aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, class Sum = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params) {
    Mean<T, Sum, isReuseSource, isBasicBlock, reduceDim>(dst, src, aicoresim::NoScratch(), params);
}

}  // namespace AscendC
