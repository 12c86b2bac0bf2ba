// The activations and the maths functions, which internal/devkit/formula expands to instructions.
#pragma once

#include "aicoresim/library.h"

namespace AscendC {

template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
             aicoresim::Word count) {
    aicoresim::UsesVector();
    aicoresim::calls::Formula("Sigmoid", dst.view, src.view, count, {aicoresim::TmpOf(sharedTmpBuffer), isReuseSource});
}
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, aicoresim::Word count) {
    aicoresim::UsesVector();
    aicoresim::calls::Formula("Sigmoid", dst.view, src.view, count, {{}, isReuseSource});
}
template <class T, bool isReuseSource = false> void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
    Sigmoid<T, isReuseSource>(dst, src, src.GetSize());
}
template <class T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer) {
    Sigmoid<T, isReuseSource>(dst, src, sharedTmpBuffer, src.GetSize());
}

}  // namespace AscendC
