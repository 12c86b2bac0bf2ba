// The calls that compute each element from the same one of their sources. Each takes a count, or a mask with repeats.
#pragma once

#include "aicoresim/mask.h"

namespace AscendC {

// The overloads with a `requires` have the vendor's own signatures, for a kernel that takes a call's address.
#define AICORESIM_UNARY(name)                                                                                      \
    template <class T, class N> requires std::is_same_v<N, int32_t>                                                \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const N& count) {                              \
        aicoresim::calls::Unary(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view, aicoresim::Count(count));\
    }                                                                                                              \
    template <class T> void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word count) {    \
        aicoresim::calls::Unary(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view, aicoresim::Count(count)); \
    }                                                                                                              \
    template <class T, bool isSetMask = true>                                                                      \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Mask mask, aicoresim::Word times,   \
              const UnaryRepeatParams& params) {                                                                   \
        aicoresim::calls::Unary(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view,                          \
                                aicoresim::Repeats(mask, isSetMask, times, params));                               \
    }

#define AICORESIM_BINARY(name)                                                                                     \
    template <class T>                                                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                   \
              aicoresim::Word count) {                                                                             \
        aicoresim::calls::Binary(aicoresim::W(aicoresim::Op::k##name), dst.view, src0.view, src1.view,             \
                                 aicoresim::Count(count));                                                         \
    }                                                                                                              \
    template <class T, bool isSetMask = true>                                                                      \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                   \
              aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {                     \
        aicoresim::calls::Binary(aicoresim::W(aicoresim::Op::k##name), dst.view, src0.view, src1.view,             \
                                 aicoresim::Repeats(mask, isSetMask, times, params));                              \
    }                                                                                                              \
    template <class T, class N> requires std::is_same_v<N, int32_t>                                                \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const N& count) { \
        name<T>(dst, src0, src1, aicoresim::Word{count});                                                          \
    }                                                                                                              \
    template <class T, bool isSetMask = true, class M, class N>                                                    \
        requires std::is_same_v<M, uint64_t> && std::is_same_v<N, uint8_t>                                         \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, M mask, N times,  \
              const BinaryRepeatParams& params) {                                                                  \
        name<T, isSetMask>(dst, src0, src1, mask, aicoresim::Word{times}, params);                                 \
    }

#define AICORESIM_WITH_SCALAR(name)                                                                                \
    template <class T, bool isSetMask = true, class S>                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& scalar, aicoresim::Word count) {      \
        aicoresim::calls::WithScalar(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view,                     \
                                     aicoresim::ScalarOf<T>(scalar), aicoresim::Count(count));                     \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true>                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<U> scalar,                \
              aicoresim::Word count) {                                                                             \
        name<T, isSetMask>(dst, src, scalar, count);                                                               \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true>                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<U> scalar,                \
              aicoresim::Mask mask, aicoresim::Word times, const UnaryRepeatParams& params) {                      \
        name<T, isSetMask>(dst, src, scalar, mask, times, params);                                                 \
    }                                                                                                              \
    template <class T, bool isSetMask = true, class S>                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& scalar, aicoresim::Mask mask,         \
              aicoresim::Word times, const UnaryRepeatParams& params) {                                            \
        aicoresim::calls::WithScalar(aicoresim::W(aicoresim::Op::k##name), dst.view, src.view,                     \
                                     aicoresim::ScalarOf<T>(scalar),                                               \
                                     aicoresim::Repeats(mask, isSetMask, times, params));                          \
    }

#include "aicoresim/elementwise.inc"

#undef AICORESIM_UNARY
#undef AICORESIM_BINARY
#undef AICORESIM_WITH_SCALAR

// roundEn has no effect on unsigned elements.
template <class T, bool isSetMask = true, class S>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const S& scalar, aicoresim::Mask mask,
                aicoresim::Word times, const UnaryRepeatParams& params, bool roundEn) {
    const auto op = roundEn && std::is_signed_v<T> ? aicoresim::Op::kShiftRightRound : aicoresim::Op::kShiftRight;
    aicoresim::calls::WithScalar(aicoresim::W(op), dst.view, src.view, aicoresim::ScalarOf<T>(scalar),
                                 aicoresim::Repeats(mask, isSetMask, times, params));
}
template <class T, class U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<U> scalar, aicoresim::Mask mask,
                aicoresim::Word times, const UnaryRepeatParams& params, bool roundEn) {
    ShiftRight<T, isSetMask>(dst, src, scalar, mask, times, params, roundEn);
}

// The destination has another type than the sources, or may have.
#define AICORESIM_OF_TWO_TYPES(name)                                                                               \
    template <class T, class U>                                                                                    \
    void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                   \
              aicoresim::Word count) {                                                                             \
        aicoresim::calls::Binary(aicoresim::W(aicoresim::Op::k##name), dst.view, src0.view, src1.view,             \
                                 aicoresim::Count(count));                                                         \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true>                                                             \
    void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,                   \
              aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {                     \
        aicoresim::calls::Binary(aicoresim::W(aicoresim::Op::k##name), dst.view, src0.view, src1.view,             \
                                 aicoresim::Repeats(mask, isSetMask, times, params));                              \
    }

AICORESIM_OF_TWO_TYPES(MulAddDst)
AICORESIM_OF_TWO_TYPES(AddReluCast)
AICORESIM_OF_TWO_TYPES(SubReluCast)
AICORESIM_OF_TWO_TYPES(MulCast)

#undef AICORESIM_OF_TWO_TYPES

template <class T>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                     aicoresim::Word count) {
    MulAddRelu(dst, src0, src1, count);
}
template <class T, bool isSetMask = true>
void FusedMulAddRelu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                     aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {
    MulAddRelu<T, isSetMask>(dst, src0, src1, mask, times, params);
}

template <class T, class U, class S>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, aicoresim::Word count) {
    aicoresim::calls::WithScalar(aicoresim::W(aicoresim::Op::kAxpy), dst.view, src.view, aicoresim::ScalarOf<U>(scalar),
                                 aicoresim::Count(count));
}
template <class T, class U, bool isSetMask = true, class S>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const S& scalar, aicoresim::Mask mask,
          aicoresim::Word times, const UnaryRepeatParams& params) {
    aicoresim::calls::WithScalar(aicoresim::W(aicoresim::Op::kAxpy), dst.view, src.view, aicoresim::ScalarOf<U>(scalar),
                                 aicoresim::Repeats(mask, isSetMask, times, params));
}

template <class T, class S> void Duplicate(const LocalTensor<T>& dst, const S& scalar, aicoresim::Word count) {
    aicoresim::calls::Duplicate(dst.view, aicoresim::ScalarOf<T>(scalar), aicoresim::Count(count));
}
template <class T, bool isSetMask = true, class S>
void Duplicate(const LocalTensor<T>& dst, const S& scalar, aicoresim::Mask mask, aicoresim::Word times,
               aicoresim::Word dstBlkStride, aicoresim::Word dstRepStride) {
    aicoresim::calls::Duplicate(dst.view, aicoresim::ScalarOf<T>(scalar),
                                aicoresim::Repeats(mask, isSetMask, times, aicoresim::Strides{dstBlkStride, dstRepStride}));
}

template <class T, class S> void CreateVecIndex(const LocalTensor<T>& dst, const S& first, aicoresim::Word count) {
    aicoresim::calls::CreateVecIndex(dst.view, aicoresim::ScalarOf<T>(first), aicoresim::Count(count));
}
template <class T, class S>
void CreateVecIndex(const LocalTensor<T>& dst, const S& first, aicoresim::Mask mask, aicoresim::Word times,
                    aicoresim::Word dstBlkStride, aicoresim::Word dstRepStride) {
    aicoresim::calls::CreateVecIndex(dst.view, aicoresim::ScalarOf<T>(first),
                                     aicoresim::Repeats(mask, true, times, aicoresim::Strides{dstBlkStride, dstRepStride}));
}

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, aicoresim::Word count) {
    aicoresim::calls::Cast(dst.view, src.view, aicoresim::W(mode), aicoresim::Count(count));
}
template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, aicoresim::Mask mask,
          aicoresim::Word times, const UnaryRepeatParams& params) {
    aicoresim::calls::Cast(dst.view, src.view, aicoresim::W(mode), aicoresim::Repeats(mask, isSetMask, times, params));
}

}  // namespace AscendC
