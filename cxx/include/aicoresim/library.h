// What the libraries' calls share. internal/devkit/frame has the other half.
#pragma once

#include "aicoresim/tensor.h"

namespace aicoresim {

// TmpOf offers a call its sharedTmpBuffer. An empty FrameTmp has it take the UB that the kernel's buffers leave.
template <class T> calls::FrameTmp TmpOf(const AscendC::LocalTensor<T>& shared) {
    return {shared.view, shared.GetLength()};
}

// NoScratch has the call take the UB that the kernel's buffers leave.
inline AscendC::LocalTensor<uint8_t> NoScratch() {
    AscendC::LocalTensor<uint8_t> none;
    none.view = {};
    return none;
}

}  // namespace aicoresim
