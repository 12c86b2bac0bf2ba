// Comparisons, which write one bit for each lane, and Select, which reads them.
#pragma once

#include "aicoresim/mask.h"

namespace aicoresim {

template <class T> void Select(const Tensor<T>& dst, const View& bits, const Tensor<T>& src0,
                               const AscendC::LocalTensor<T>& src1, AscendC::SELMODE mode, const Extent& extent) {
    if (mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        calls::FailKernel("Select in VSEL_TENSOR_SCALAR_MODE is given a tensor", "use VSEL_TENSOR_TENSOR_MODE");
    }
    calls::Select(dst.view, bits, src0.view, src1.view, W(mode), extent);
}

template <class T> void Select(const Tensor<T>& dst, const View& bits, const Tensor<T>& src0,
                               std::type_identity_t<T> scalar, AscendC::SELMODE mode, const Extent& extent) {
    if (mode != AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        calls::FailKernel("Select is given a scalar in a mode for two tensors", "use VSEL_TENSOR_SCALAR_MODE");
    }
    calls::SelectScalar(dst.view, bits, src0.view, ScalarOf<T>(scalar), extent);
}

// BitsOf is a tensor of any type as the bytes of a comparison.
template <class T> View BitsOf(const AscendC::LocalTensor<T>& tensor) {
    return {tensor.view.base, tensor.view.offsetBytes, W(DType::k_uint8)};
}

}  // namespace aicoresim

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             aicoresim::Word count) {
    aicoresim::calls::Compare(aicoresim::BitsOf(dst), src0.view, src1.view, aicoresim::W(mode), aicoresim::Count(count));
}
template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {
    aicoresim::calls::Compare(aicoresim::BitsOf(dst), src0.view, src1.view, aicoresim::W(mode),
                              aicoresim::Repeats(mask, isSetMask, times, params));
}

#define AICORESIM_COMPARE_SCALAR(name)                                                                             \
    template <class T, class U>                                                                                    \
    void name(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalar, CMPMODE mode,  \
              aicoresim::Word count) {                                                                             \
        aicoresim::calls::CompareScalar(aicoresim::BitsOf(dst), src.view, aicoresim::ScalarOf<T>(scalar),          \
                                        aicoresim::W(mode), aicoresim::Count(count));                              \
    }                                                                                                              \
    template <class T, class U, bool isSetMask = true>                                                             \
    void name(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalar, CMPMODE mode,  \
              aicoresim::Mask mask, aicoresim::Word times, const UnaryRepeatParams& params) {                      \
        aicoresim::calls::CompareScalar(aicoresim::BitsOf(dst), src.view, aicoresim::ScalarOf<T>(scalar),          \
                                        aicoresim::W(mode), aicoresim::Repeats(mask, isSetMask, times, params));   \
    }

AICORESIM_COMPARE_SCALAR(CompareScalar)
AICORESIM_COMPARE_SCALAR(Compares)

#undef AICORESIM_COMPARE_SCALAR

// The second choice is a tensor or a scalar.
template <class T, class U, class Second>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const Second& src1,
            SELMODE mode, aicoresim::Word count) {
    aicoresim::Select<T>(dst, aicoresim::BitsOf(bits), src0, src1, mode, aicoresim::Count(count));
}
template <class T, class U, bool isSetMask = true, class Second>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, const Second& src1,
            SELMODE mode, aicoresim::Mask mask, aicoresim::Word times, const BinaryRepeatParams& params) {
    aicoresim::Select<T>(dst, aicoresim::BitsOf(bits), src0, src1, mode,
                         aicoresim::Repeats(mask, isSetMask, times, params));
}

// The forms that leave the compare register to the kernel. Those of Select use the core's mask.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, aicoresim::Mask mask,
             const BinaryRepeatParams& params) {
    aicoresim::calls::CompareToRegister(src0.view, src1.view, aicoresim::W(mode),
                                        aicoresim::Repeats(mask, isSetMask, 1, params));
}

template <class T> void SetCmpMask(const LocalTensor<T>& src) { aicoresim::calls::SetCmpMask(aicoresim::BitsOf(src)); }
template <class T> void GetCmpMask(const LocalTensor<T>& dst) { aicoresim::calls::GetCmpMask(aicoresim::BitsOf(dst)); }

template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, aicoresim::Word times,
            const BinaryRepeatParams& params) {
    aicoresim::calls::SelectByRegister(dst.view, src0.view, src1.view, aicoresim::W(mode),
                                       aicoresim::Repeats(0, false, times, params));
}
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src, aicoresim::Word times,
            const BinaryRepeatParams& params) {
    aicoresim::calls::SelectScalarByRegister(dst.view, aicoresim::BitsOf(bits), src.view,
                                             aicoresim::Repeats(0, false, times, params));
}

}  // namespace AscendC
