// Select with a mask of bytes, and DropOut, which internal/devkit/filter expands to instructions.
#pragma once

#include "aicoresim/library.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace aicoresim {

// A chip goes through all of src, whatever the shape says.
template <class T, class U>
void SelectByBytes(const View& dst, const AscendC::LocalTensor<T>& src, T scalar, const AscendC::LocalTensor<U>& mask,
                   const calls::FilterSelectParams& params) {
    UsesVector();
    if (src.GetSize() != params.info.firstAxis * params.info.srcLastAxis) {
        calls::FailKernel("Select: the size of src is not firstAxis * srcLastAxis", "give src that size with SetSize");
    }
    calls::SelectWithBytesMask(dst, src.view, ScalarOf<T>(scalar), mask.view, params);
}

}  // namespace aicoresim

namespace AscendC {

template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
    aicoresim::SelectByBytes(dst.view, src, scalar, mask,
                             {{info.firstAxis, info.srcLastAxis, info.maskLastAxis}, false, isReuseMask,
                              aicoresim::TmpOf(sharedTmpBuffer)});
}

template <class T, class U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, const LocalTensor<U>& mask,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
    Select<T, U, isReuseMask>(dst, src, scalar, mask, sharedTmpBuffer, info);
}

template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, T scalar, const LocalTensor<T>& src, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
    aicoresim::SelectByBytes(dst.view, src, scalar, mask,
                             {{info.firstAxis, info.srcLastAxis, info.maskLastAxis}, true, isReuseMask,
                              aicoresim::TmpOf(sharedTmpBuffer)});
}

template <class T, class U, bool isReuseMask = true>
void SelectWithBytesMask(const LocalTensor<T>& dst, T scalar, const LocalTensor<T>& src, const LocalTensor<U>& mask,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info) {
    Select<T, U, isReuseMask>(dst, scalar, src, mask, sharedTmpBuffer, info);
}

// The compare register is loaded whatever isInitBitMode says.
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
             const LocalTensor<uint8_t>& sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info) {
    aicoresim::UsesVector();
    aicoresim::calls::DropOut(dst.view, src.view, mask.view, keepProb,
                              {info.firstAxis, info.srcLastAxis, info.maskLastAxis}, dropOutMode,
                              aicoresim::TmpOf(sharedTmpBuffer));
}
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask, float keepProb,
             const DropOutShapeInfo& info) {
    DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, aicoresim::NoScratch(), keepProb, info);
}

}  // namespace AscendC
