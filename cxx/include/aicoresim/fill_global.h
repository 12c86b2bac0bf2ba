// Setting GM to a value.
#pragma once

#include "aicoresim/tensor.h"

namespace AscendC {

template <class T> void InitOutput(const GlobalTensor<T>& dst, aicoresim::Word count, std::type_identity_t<T> value = 0) {
    aicoresim::UsesVector();
    aicoresim::calls::InitOutput(dst.view, count, aicoresim::ScalarOf<T>(value));
}

template <class T> void InitGlobalMemory(const GlobalTensor<T>& dst, aicoresim::Word count, std::type_identity_t<T> value) {
    aicoresim::UsesVector();
    aicoresim::calls::InitGlobalMemory(dst.view, count, aicoresim::ScalarOf<T>(value));
}

template <class T> void Fill(const GlobalTensor<T>& dst, aicoresim::Word count, std::type_identity_t<T> value) {
    InitGlobalMemory(dst, count, value);
}

}  // namespace AscendC
